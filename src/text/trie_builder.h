/* Builds the double-array trie that ops/tokenizers/trie.h walks. */
#ifndef RP_TEXT_TRIE_BUILDER_H
#define RP_TEXT_TRIE_BUILDER_H

#include "ops/tokenizers/trie.h"
#include "text/context.h"

/* A longer key is left out, and so is one that is empty or holds NUL. */
enum { RP_LONGEST_KEY = 255 };

typedef struct rp_trie_key {
  rp_string text;
  uint32_t value; /* below 2^31; of equal keys, the one with the highest counts */
} rp_trie_key;

/* A node, with the keys that pass through it. */
typedef struct rp_trie_visit {
  uint32_t node, parent, first_key, end_key;
  uint8_t label, depth;
} rp_trie_visit;

/* Reorders the keys. The trie is in `arena`. `visits` gets its nodes in breadth-first order, in the
 * memory of `scratch`. */
rp_status rp_build_trie(rp_arena *arena, rp_text_context *scratch, rp_trie_key *keys, size_t count,
                        rp_trie *trie, rp_list *visits);

/* The value of a whole key, or -1. */
int32_t rp_trie_find(rp_trie trie, rp_string key);

#endif
