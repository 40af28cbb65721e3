/* WordPiece, for the operator and for src/text.
 *
 * The model is the automaton of Song et al., "Fast WordPiece Tokenization" (2021): a trie of the
 * vocabulary in which a node that cannot go on has pieces to give out, its pops, and a failure
 * link to the node for the bytes that they leave over. No byte is read twice. */
#ifndef RP_OPS_TOKENIZERS_WORDPIECE_AUTOMATON_H
#define RP_OPS_TOKENIZERS_WORDPIECE_AUTOMATON_H

#include "ops/portable/portable.h"
#include "ops/tokenizers/trie.h"

/* A piece in the tables is a flag, an id and its size less 1, without the suffix indicator. Pops
 * are an index into their pool and their number less 1. */
enum { RP_WORDPIECE_SUFFIX_FLAG = 1 << 30, RP_WORDPIECE_COUNT_BITS = 8 };

#define RP_WORDPIECE_NO_LINK UINT32_MAX

typedef struct rp_wordpiece_failure {
  uint32_t link, pops;
} rp_wordpiece_failure;

typedef struct rp_wordpiece_automaton {
  rp_trie trie;
  rp_fb_vector failures, pops;
  rp_fb_vector indicator_pieces; /* for the word that is just the suffix indicator */
  /* The two nodes at which no byte is left over. */
  uint32_t suffix_root, after_punctuation;
  rp_string suffix_indicator, unknown_token;
  int32_t unknown_id;
  size_t max_word_bytes;
  bool is_end_to_end;
} rp_wordpiece_automaton;

typedef struct rp_wordpiece_token {
  int32_t id;
  uint32_t start, end;
  bool continues_word;
} rp_wordpiece_token;

typedef struct rp_wordpiece_tokenizer {
  rp_op_context *context;
  rp_wordpiece_automaton model;
  rp_list tokens;
  size_t settled; /* later tokens are replaced by one if their word is unknown */
  rp_string text;
  /* The current word starts at `start`. Tokens cover it up to `covered`, and the bytes from there
   * to `at` lead to `node`. */
  size_t start, covered, at;
  uint32_t node;
} rp_wordpiece_tokenizer;

/* Adds the text's pieces to `tokens`. Unless the model is end to end, the text is one word. */
rp_status rp_wordpiece_tokenize(rp_wordpiece_tokenizer *t, rp_string text);

/* Whether BERT takes this character for a word of its own. */
bool rp_stands_alone(int32_t character);

#endif
