/* Byte-pair encoding: merges the best pair of neighbours, until no pair makes a piece. */
#ifndef RP_TEXT_BPE_H
#define RP_TEXT_BPE_H

#include "ops/portable/portable.h"

typedef struct rp_symbol {
  int32_t id;
  uint32_t start, size; /* in the caller's units; the size is 0 once it is merged into another */
  uint32_t previous, next;
} rp_symbol;

/* Whether two neighbours make a piece. If so it sets that piece's id and score; the highest goes
 * first. */
typedef bool rp_merge_rule(const void *user, const rp_symbol *left, const rp_symbol *right,
                           int32_t *id, float *score);

/* Set the first three fields and zero the rest, which is scratch that every word uses again. */
typedef struct rp_bpe {
  rp_op_context *context;
  rp_merge_rule *rule;
  const void *user;
  rp_list symbols, heap;
} rp_bpe;

/* Adds a symbol to the word. Empty `symbols` to start another word. */
rp_status rp_bpe_add(rp_bpe *self, int32_t id, size_t size);

/* Leaves only the word's pieces in `symbols`. */
rp_status rp_bpe_merge(rp_bpe *self);

#endif
