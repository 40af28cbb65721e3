/* A product, maybe a sum with a mask, a softmax and a second product become one node, in which the
 * scores exist only for a few queries at a time. It reads and writes through the transpositions
 * around it. */
#include "kernels/gemm.h"
#include "ops/nn/attention.h"
#include "rewrite/rules.h"

enum { MOST_PARTS = 32 };

typedef struct match {
  rp_graph *graph;
  rp_attention attention;
  const rp_value *inputs[RP_ATTENDED];
  /* The nodes that it replaces, beside the second product. */
  rp_node *parts[MOST_PARTS];
  int part_count;
} match;

/* The nearest node that makes `*value` for it alone and is no view, or NULL. All become parts. */
static rp_node *take_source(match *it, const rp_value *value) {
  rp_node *node;
  while (it->part_count < MOST_PARTS && (node = rp_private_producer(it->graph, value))) {
    it->parts[it->part_count++] = node;
    if (!(node->op->flags & RP_OP_VIEW)) return node;
    value = rp_node_input(node, 0);
  }
  return NULL;
}

static bool means(const rp_node *node, rp_meaning_kind kind) {
  return node && rp_node_describe(node).kind == kind && rp_is_unbounded(node->fusion.range) &&
         rp_is_unbounded(node->fusion.sum_range);
}

static size_t dim_from_end(const rp_tensor *tensor, int back) {
  return (size_t)tensor->shape.dims[tensor->shape.rank - back];
}

static bool has_matrices(const rp_tensor *tensor, size_t heads, size_t rows, size_t columns) {
  return tensor->shape.rank >= 2 && dim_from_end(tensor, 2) == rows &&
         dim_from_end(tensor, 1) == columns &&
         rp_shape_span(&tensor->shape, 0, tensor->shape.rank - 2) == heads;
}

static rp_head_view dense_view(const rp_tensor *tensor) {
  size_t strides[RP_MAX_RANK];
  rp_dense_strides(&tensor->shape, strides);
  return rp_head_view_of(&tensor->shape, strides);
}

/* Takes an operand of a product from before its transposition, where that can be done. */
static bool take_operand(match *it, int role, const rp_value *operand, size_t rows, size_t columns,
                         bool swaps) {
  if (!has_matrices(&operand->view, it->attention.heads, rows, columns)) return false;
  rp_head_view view = dense_view(&operand->view);
  const int part_count = it->part_count;
  const rp_node *source = take_source(it, operand);
  it->inputs[role] = operand;
  if (means(source, RP_MEANS_PERMUTATION) &&
      has_matrices(source->context.outputs[0], it->attention.heads, rows, columns)) {
    size_t dense[RP_MAX_RANK], strides[RP_MAX_RANK];
    rp_dense_strides(&source->context.inputs[0]->shape, dense);
    rp_permute_strides(source, dense, strides);
    const rp_head_view through = rp_head_view_of(&source->context.outputs[0]->shape, strides);
    if (through.column_stride == 1 || (role != RP_QUERIES && through.row_stride == 1)) {
      it->inputs[role] = rp_node_input(source, 0);
      view = through;
    }
  }
  if (it->inputs[role] == operand) it->part_count = part_count;
  it->attention.views[role] = view;
  if (swaps) it->attention.views[role].row_stride = view.column_stride;
  if (swaps) it->attention.views[role].column_stride = view.row_stride;
  return true;
}

static bool take_mask(match *it, const rp_value *mask, const rp_tensor *scores) {
  const rp_attention *shape = &it->attention;
  it->inputs[RP_MASK] = mask;
  it->attention.has_mask = true;
  return has_matrices(scores, shape->heads, shape->queries, shape->keys) &&
         rp_view_mask(&mask->view.shape, &scores->shape, &it->attention.views[RP_MASK]);
}

/* The first product, behind any sum. */
static rp_node *take_scores(match *it, const rp_node *softmax) {
  rp_node *node = take_source(it, rp_node_input(softmax, 0));
  if (!means(node, RP_MEANS_SUM)) {
    const int addend = node ? node->fusion.addend : 0;
    return !addend || take_mask(it, rp_node_input(node, addend), node->context.outputs[0]) ? node
                                                                                           : NULL;
  }
  const rp_tensor *sum = node->context.outputs[0];
  const int side = rp_count(node->context.inputs[0]) != rp_count(sum);
  if (!rp_is_unbounded(rp_node_describe(node).range) || node->fusion.addend ||
      rp_count(node->context.inputs[side]) != rp_count(sum) ||
      !take_mask(it, rp_node_input(node, !side), sum))
    return NULL;
  node = take_source(it, rp_node_input(node, side));
  return node && !node->fusion.addend ? node : NULL;
}

/* A product with fewer columns than a vector has lanes may add in another order. */
static bool find_match(match *it, const rp_node *second) {
  if (!means(second, RP_MEANS_MATRIX_PRODUCT) || second->fusion.addend) return false;
  const rp_tensor *result = second->context.outputs[0], *weights = second->context.inputs[0];
  rp_attention *to = &it->attention;
  *to = (rp_attention){.heads = rp_shape_span(&result->shape, 0, result->shape.rank - 2),
                       .group = 1,
                       .queries = dim_from_end(result, 2),
                       .keys = dim_from_end(weights, 1),
                       .value_depth = dim_from_end(result, 1),
                       .scale = 1,
                       .interleaved_groups = 1,
                       .is_stepwise = true};
  if (result->bytes == 0 || RP_MIN(to->keys, to->value_depth) <= RP_GEMM_MAX_LANES ||
      !has_matrices(weights, to->heads, to->queries, to->keys))
    return false;
  const rp_node *softmax = take_source(it, rp_value_of(weights));
  if (!means(softmax, RP_MEANS_SOFTMAX) || dim_from_end(softmax->context.inputs[0], 1) != to->keys)
    return false;
  const rp_node *first = take_scores(it, softmax);
  if (!means(first, RP_MEANS_MATRIX_PRODUCT) ||
      !has_matrices(first->context.outputs[0], to->heads, to->queries, to->keys))
    return false;
  to->depth = dim_from_end(first->context.inputs[0], 1);
  to->views[RP_ATTENDED] = dense_view(result);
  const bool keys_are_rows = rp_node_describe(first).transposes_right,
             values_are_columns = rp_node_describe(second).transposes_right;
  return to->depth > 0 &&
         take_operand(it, RP_QUERIES, rp_node_input(first, 0), to->queries, to->depth, false) &&
         take_operand(it, RP_KEYS, rp_node_input(first, 1), keys_are_rows ? to->keys : to->depth,
                      keys_are_rows ? to->depth : to->keys, !keys_are_rows) &&
         take_operand(it, RP_VALUES, rp_node_input(second, 1),
                      values_are_columns ? to->value_depth : to->keys,
                      values_are_columns ? to->keys : to->value_depth, values_are_columns);
}

/* The one node that reads `value`, if nothing else needs it. */
static rp_node *private_reader(const rp_graph *graph, const rp_value *value) {
  if (value->read_count != 1 || value->is_kept) return NULL;
  rp_node *node = &graph->nodes[value->last_reader];
  return node->is_dynamic || node->is_removed || rp_node_input(node, 0) != value ? NULL : node;
}

/* Writes the result where a transposition that follows, maybe behind a view, would put it. */
static rp_status absorb_transposition(rp_graph *graph, rp_node *node, rp_attention *attention) {
  rp_node *next = private_reader(graph, rp_node_output(node, 0)), *view = NULL;
  if (next && (next->op->flags & RP_OP_VIEW)) {
    view = next;
    next = private_reader(graph, rp_node_output(view, 0));
  }
  if (!means(next, RP_MEANS_PERMUTATION) || rp_node_output(next, 0)->bound.data) return RP_OK;
  const rp_tensor *input = next->context.inputs[0];
  const int last = input->shape.rank - 1;
  const rp_meaning meaning = rp_node_describe(next);
  if (!has_matrices(input, attention->heads, attention->queries, attention->value_depth) ||
      meaning.order[last] != last)
    return RP_OK;
  size_t dense[RP_MAX_RANK], strides[RP_MAX_RANK];
  rp_dense_strides(&next->context.outputs[0]->shape, dense);
  for (int axis = 0; axis <= last; axis++) strides[meaning.order[axis]] = dense[axis];
  attention->views[RP_ATTENDED] = rp_head_view_of(&input->shape, strides);
  if (view) view->is_removed = true;
  return rp_absorb(graph, node, next);
}

static rp_status fuse(const match *it, rp_node *node) {
  const int input_count = RP_MASK + it->attention.has_mask;
  const rp_node *earliest = node;
  for (int i = 0; i < it->part_count; i++) earliest = RP_MIN(earliest, it->parts[i]);
  for (int i = 0; i < input_count; i++) {
    if (rp_may_change_between(it->inputs[i], earliest, node)) return RP_OK;
  }
  rp_attention *attention = rp_arena_take(it->graph->memory, 1, sizeof *attention);
  RP_HAVE(attention);
  *attention = it->attention;
  for (int i = 0; i < input_count; i++)
    RP_TRY(rp_node_set_input(it->graph, node, i, it->inputs[i]));
  for (int i = 0; i < it->part_count; i++) it->parts[i]->is_removed = true;
  node->op = &rp_op_attention;
  node->context.state = attention;
  return absorb_transposition(it->graph, node, attention);
}

rp_status rp_fuse_attention(rp_graph *graph) {
  for (rp_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->is_removed || node->is_dynamic || !means(node, RP_MEANS_MATRIX_PRODUCT)) continue;
    match it = {.graph = graph};
    if (find_match(&it, node)) RP_TRY(fuse(&it, node));
  }
  return RP_OK;
}
