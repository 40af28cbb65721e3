/* The tensors of an attention, as some neighbouring heads see them. Where queries or scores are
 * laid out in a row each, all those of one head come before the next head's. */
#ifndef RP_OPS_NN_ATTENTION_HEADS_H
#define RP_OPS_NN_ATTENTION_HEADS_H

#include "ops/nn/attention_problem.h"

typedef struct rp_heads {
  const rp_op_context *context;
  const rp_attention *of;
  const rp_attention_kernels *kernels;
  size_t first, count;
} rp_heads;

/* Of all heads, taken `count` at a time, those with this number. */
static inline rp_heads rp_heads_of(const rp_op_context *context, const rp_attention *attention,
                                   size_t number, size_t count) {
  return (rp_heads){context, attention, RP_KERNELS(context, attention), number * count, count};
}

static inline size_t rp_float_bytes(size_t rows, size_t columns) {
  return rp_size_multiply(rp_size_multiply(rows, columns), sizeof(float));
}

/* Keys or values: element (key, i) is data[key * key_stride + i * item_stride]. */
typedef struct rp_key_table {
  const float *data;
  size_t key_stride, item_stride;
} rp_key_table;

/* In elements. */
size_t rp_head_offset(const rp_head_view *view, size_t head);

/* The first head's. */
rp_key_table rp_key_table_of(const rp_heads *heads, int input);

/* Fills in `open_keys`. */
void rp_list_open_keys(const rp_op_context *context, const rp_attention *attention);

/* The keys that must be read for these queries. There is at least one. */
rp_interval rp_find_open_keys(const rp_heads *heads, rp_interval queries);

/* Whether a query with this score gives the keys that its mask closes a weight of exactly 0. A
 * float mask is trusted to do so to any score below half its size. */
static inline bool rp_outweighs_closed_keys(const rp_attention *attention, float score) {
  const float underflow = 104; /* e^-104 rounds to 0 */
  return score - (attention->mask.is_bool ? attention->mask.fill : RP_CLOSED_MASK / 2) > underflow;
}

/* Copies and scales them, with the keys' scale too unless the attention is exact. */
void rp_gather_queries(const rp_heads *heads, rp_interval queries, float *to);

/* Applies the steps and the mask. */
void rp_limit_scores(const rp_heads *heads, rp_interval queries, rp_interval keys, float *scores);

/* In the output. `head` counts from the first. */
float *rp_attended_row(const rp_heads *heads, size_t head, size_t query);

#endif
