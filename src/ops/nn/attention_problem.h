/* What an attention node computes; see attention.h. */
#ifndef RP_OPS_NN_ATTENTION_PROBLEM_H
#define RP_OPS_NN_ATTENTION_PROBLEM_H

#include "kernels/attention.h"
#include "ops/support/builtin.h"

/* A tensor seen as one matrix for each head. Heads are numbered through `dims`, the last of which
 * varies fastest. Strides count elements, and are 0 where a matrix or a row repeats. */
typedef struct rp_head_view {
  int rank;
  size_t dims[RP_MAX_RANK], strides[RP_MAX_RANK];
  size_t row_stride, column_stride;
} rp_head_view;

/* In the order of the node's inputs. */
enum { RP_QUERIES, RP_KEYS, RP_VALUES, RP_MASK, RP_ATTENDED, RP_ATTENTION_VIEWS };

enum { RP_MOST_SCORE_STEPS = 4 };

typedef struct rp_attention {
  /* None is 0. Each `group` neighbouring heads have the same keys and values. */
  size_t heads, group, queries, keys, depth, value_depth;
  /* Each this many groups have their keys interleaved at even distances, and their values too. */
  size_t interleaved_groups;
  /* Keys and values have a row for each key, and a stride of 1 along either axis. The others have a
   * row for each query, and a column stride of 1. The last is output 0. */
  rp_head_view views[RP_ATTENTION_VIEWS];
  float query_scale, key_scale;
  rp_score_step steps[RP_MOST_SCORE_STEPS]; /* before the mask */
  size_t step_count;
  bool has_mask;
  rp_mask_rule mask;
  /* It gives the very bits of the separate operators. Otherwise it may add and scale in another
   * order, and does not read the keys that the mask closes at either end if they get no weight. */
  bool is_exact;
  /* If all heads have one mask, this may hold each query's open keys. Nodes share it, and the first
   * of them that runs on the CPU fills it in each call. */
  struct rp_open_keys {
    bool has_finder;
    rp_interval *of_query;
  } * open_keys;
  bool finds_open_keys;
  struct rp_attention_plan {
    size_t block_queries, parts;
    bool is_shared, copies_keys, copies_values;
    size_t open_keys_at, queries_at, scores_at, results_at, keys_at, values_at, thread_bytes;
  } plan;
} rp_attention;

#endif
