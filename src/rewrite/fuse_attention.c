/* Fuses scaled dot-product attention. A matmul, optional scaling, soft cap and mask, a softmax and
 * a second matmul become one node, in which the scores exist only for a few queries at a time. It
 * reads and writes through the transposes around it, and through the repetition of keys and values
 * for grouped-query attention.
 *
 * The match starts at the second matmul and goes backwards. */
#include "kernels/gemm.h"
#include "ops/nn/attention.h"
#include "rewrite/layout.h"
#include "rewrite/rules.h"

enum { MOST_REARRANGEMENTS = 12, LARGEST_GROUP = 48 };

typedef struct match {
  rp_graph *graph;
  rp_attention attention;
  const rp_value *inputs[RP_ATTENDED];
  /* How many heads' queries the matmuls see as the rows of one matrix. */
  size_t packed_heads;
  const rp_node *earliest; /* of the nodes that it replaces */
} match;

static size_t dim_from_end(const rp_tensor *tensor, int back) {
  return (size_t)tensor->shape.dims[tensor->shape.rank - back];
}

/* The layout as matrices that each serve `repeats` heads, if each matrix axis has one stride. */
static bool view_as_matrices(rp_layout layout, size_t repeats, size_t rows, size_t columns,
                             rp_head_view *view) {
  rp_layout across, down;
  if (!rp_layout_split(&layout, columns, &across) || !rp_layout_split(&layout, rows, &down) ||
      across.rank > 1 || down.rank > 1 || !rp_layout_append(&layout, repeats, 0) ||
      layout.rank > RP_MAX_RANK)
    return false;
  *view = (rp_head_view){layout.rank, .row_stride = down.rank ? down.strides[0] : 0,
                         .column_stride = across.rank ? across.strides[0] : 1};
  memcpy(view->dims, layout.lengths, (size_t)layout.rank * sizeof(size_t));
  memcpy(view->strides, layout.strides, (size_t)layout.rank * sizeof(size_t));
  return true;
}

/* An input of the attention, as the node that reads it sees it. */
typedef struct operand {
  int role;
  const rp_value *value;
  rp_shape shape; /* to which it is broadcast */
  size_t rows, columns;
  bool is_transposed; /* its columns are the rows of its role */
} operand;

/* Some converters pack the queries of a group into one matrix, and repeat the mask's rows for each
 * head. Returns how often the rows repeat. */
static size_t count_packed_heads(rp_layout mask, size_t rows, size_t columns) {
  rp_layout across, down;
  const bool repeats = rp_layout_split(&mask, columns, &across) &&
                       rp_layout_split(&mask, rows, &down) && down.rank == 2 &&
                       down.strides[0] == 0 && down.lengths[0] <= LARGEST_GROUP;
  return repeats ? down.lengths[0] : 1;
}

/* Tries to read the operand from `source`, of which the first `count` nodes make it, last first. */
static bool read_from(match *it, const operand *wanted, const rp_value *source,
                      const rp_node *const *nodes, int count) {
  rp_layout layout = rp_dense_layout(&source->view);
  float scale = 1;
  for (int i = count - 1; i >= 0; i--) {
    if (!rp_only_rearranges(nodes[i])) {
      rp_with_scalar(nodes[i], RP_MEANS_PRODUCT, &scale);
    } else if (!rp_layout_follow(&layout, nodes[i])) {
      return false;
    }
  }
  if (source->view.type != wanted->value->view.type ||
      !rp_layout_tile(&layout, &wanted->value->view.shape, &wanted->shape))
    return false;
  const bool is_table = wanted->role == RP_KEYS || wanted->role == RP_VALUES;
  const size_t packed =
      wanted->role == RP_MASK ? count_packed_heads(layout, wanted->rows, wanted->columns) : 1;
  rp_head_view view;
  if (!view_as_matrices(layout, is_table ? it->packed_heads : 1, wanted->rows / packed,
                        wanted->columns, &view) ||
      (view.column_stride != 1 && !(is_table && view.row_stride == 1)))
    return false;
  it->packed_heads *= packed;
  it->attention.heads *= packed;
  it->attention.queries /= packed;
  rp_head_view *kept = &it->attention.views[wanted->role];
  *kept = view;
  if (wanted->is_transposed) kept->row_stride = view.column_stride;
  if (wanted->is_transposed) kept->column_stride = view.row_stride;
  if (wanted->role == RP_QUERIES) it->attention.query_scale = scale;
  if (wanted->role == RP_KEYS) it->attention.key_scale = scale;
  if (count > 0) it->earliest = RP_MIN(it->earliest, nodes[count - 1]);
  it->inputs[wanted->role] = source;
  return true;
}

/* Reads the operand from as far back as strides can reach. Queries and keys may be scaled once on
 * the way, and a mask of bools may be turned into numbers and back. All layers may share a mask. */
static bool take_operand(match *it, const operand *wanted) {
  const rp_node *nodes[MOST_REARRANGEMENTS];
  const rp_value *sources[MOST_REARRANGEMENTS + 1] = {wanted->value};
  bool may_scale = wanted->role == RP_QUERIES || wanted->role == RP_KEYS;
  int count = 0;
  for (; count < MOST_REARRANGEMENTS; count++) {
    const rp_node *node = nodes[count] = wanted->role == RP_MASK
                                             ? rp_planned_producer(it->graph, sources[count])
                                             : rp_private_producer(it->graph, sources[count]);
    if (!node) break;
    float scale;
    const rp_value *scaled = may_scale ? rp_with_scalar(node, RP_MEANS_PRODUCT, &scale) : NULL;
    const bool keeps_truth = wanted->value->view.type == RP_BOOL && rp_means(node, RP_MEANS_TRUTH);
    if (!scaled && !keeps_truth && !rp_only_rearranges(node)) break;
    may_scale &= !scaled;
    sources[count + 1] = scaled ? scaled : rp_node_input(node, 0);
  }
  while (count >= 0 && !read_from(it, wanted, sources[count], nodes, count)) count--;
  return count >= 0;
}

static bool take_side(match *it, int role, const rp_node *matmul, int side, bool is_transposed) {
  const rp_value *value = rp_node_input(matmul, side);
  const size_t rows = dim_from_end(&value->view, 2), columns = dim_from_end(&value->view, 1);
  operand wanted = {role, value, matmul->context.outputs[0]->shape, rows, columns, is_transposed};
  wanted.shape.dims[wanted.shape.rank - 2] = (int32_t)rows;
  wanted.shape.dims[wanted.shape.rank - 1] = (int32_t)columns;
  if (role == RP_QUERIES) wanted.rows /= it->packed_heads;
  return take_operand(it, &wanted);
}

static bool take_mask(match *it, const rp_node *node, int input) {
  it->attention.has_mask = true;
  return take_operand(
      it, &(operand){RP_MASK, rp_node_input(node, input), node->context.outputs[0]->shape,
                     it->attention.queries, it->attention.keys, false});
}

/* The node that makes the scores, or NULL if others read them too or they are broadcast. */
static const rp_node *scores_from(match *it, const rp_value *scores) {
  const rp_attention *of = &it->attention;
  const rp_node *node = rp_private_producer(it->graph, scores);
  while (node && (node->op->flags & RP_OP_VIEW) && rp_only_rearranges(node))
    node = rp_private_producer(it->graph, rp_node_input(node, 0));
  if (!node || rp_count(&scores->view) != of->heads * of->queries * of->keys) return NULL;
  it->earliest = RP_MIN(it->earliest, node);
  return node;
}

/* If the node applies a mask, takes that and returns the node before. Otherwise returns the node.
 * The result is NULL if nothing can match. In a sum, the scores are taken to be input `side`. */
static const rp_node *take_masking(match *it, const rp_node *node, int side) {
  if (rp_means(node, RP_MEANS_SUM))
    return take_mask(it, node, !side) ? scores_from(it, rp_node_input(node, side)) : NULL;
  if (!rp_means(node, RP_MEANS_SELECTION)) return node;
  enum { CONDITION, IF_TRUE, IF_FALSE };
  rp_mask_rule *rule = &it->attention.mask;
  rule->is_bool = true;
  rule->closes_if_true = !rp_is_uniform(node->context.inputs[IF_FALSE], &rule->fill);
  if (rule->closes_if_true && !rp_is_uniform(node->context.inputs[IF_TRUE], &rule->fill))
    return NULL;
  if (!take_mask(it, node, CONDITION)) return NULL;
  return scores_from(it, rp_node_input(node, rule->closes_if_true ? IF_FALSE : IF_TRUE));
}

/* Takes the scaling and the soft cap, and returns the node before them, or NULL. */
static const rp_node *take_score_steps(match *it, const rp_node *node) {
  rp_attention *to = &it->attention;
  for (; node && to->step_count < RP_MOST_SCORE_STEPS; to->step_count++) {
    rp_score_step step = {RP_SCORES_TIMES, 0};
    const rp_value *input = rp_with_scalar(node, RP_MEANS_PRODUCT, &step.number);
    if (!input) {
      step.function = RP_SCORES_OVER;
      input = rp_with_scalar(node, RP_MEANS_QUOTIENT, &step.number);
    }
    if (!input && rp_means(node, RP_MEANS_TANH)) {
      step.function = RP_SCORES_TANH;
      input = rp_node_input(node, 0);
    }
    if (!input) break;
    memmove(to->steps + 1, to->steps, to->step_count * sizeof step);
    to->steps[0] = step;
    node = scores_from(it, input);
  }
  return node;
}

/* The first matmul, with all that lies between it and the softmax; or NULL. */
static const rp_node *take_scores(match *it, const rp_node *softmax, int side) {
  const rp_attention *of = &it->attention;
  const rp_node *first =
      take_score_steps(it, take_masking(it, scores_from(it, rp_node_input(softmax, 0)), side));
  if (!rp_means(first, RP_MEANS_MATRIX_PRODUCT) ||
      dim_from_end(first->context.outputs[0], 2) != of->queries * it->packed_heads ||
      dim_from_end(first->context.outputs[0], 1) != of->keys)
    return NULL;
  /* An earlier rewrite may have moved the sum with the mask into the matmul. */
  const int addend = first->fusion.addend;
  return !addend || (!of->has_mask && !of->step_count && take_mask(it, first, addend)) ? first
                                                                                       : NULL;
}

/* How many neighbouring heads share their matrices. */
static size_t repeats_in(const rp_head_view *view) {
  return view->rank > 0 && view->strides[view->rank - 1] == 0 ? view->dims[view->rank - 1] : 1;
}

static void find_groups(rp_attention *to) {
  const rp_head_view *keys = &to->views[RP_KEYS], *values = &to->views[RP_VALUES];
  to->group = LARGEST_GROUP;
  while (repeats_in(keys) % to->group || repeats_in(values) % to->group) to->group--;
  to->interleaved_groups = 1;
  if (repeats_in(keys) != to->group || repeats_in(values) != to->group) return;
  const int key_axis = keys->rank - 1 - (to->group > 1),
            value_axis = values->rank - 1 - (to->group > 1);
  if (key_axis >= 0 && value_axis >= 0 && keys->strides[key_axis] < keys->row_stride &&
      values->dims[value_axis] % keys->dims[key_axis] == 0)
    to->interleaved_groups = keys->dims[key_axis];
}

static bool are_in_one_composite(const rp_node *a, const rp_node *b) {
  return rp_outermost_origin(a) == rp_outermost_origin(b);
}

static bool find_match(match *it, const rp_node *second, int side) {
  const rp_tensor *result = second->context.outputs[0], *weights = second->context.inputs[0];
  if (result->bytes == 0 || weights->bytes == 0 || second->fusion.addend) return false;
  rp_attention *to = &it->attention;
  *to = (rp_attention){.heads = rp_shape_span(&result->shape, 0, result->shape.rank - 2),
                       .queries = dim_from_end(result, 2),
                       .keys = dim_from_end(weights, 1),
                       .value_depth = dim_from_end(result, 1)};
  const rp_node *softmax = scores_from(it, rp_value_of(weights));
  if (!rp_means(softmax, RP_MEANS_SOFTMAX) ||
      dim_from_end(softmax->context.inputs[0], 1) != to->keys)
    return false;
  const rp_node *first = take_scores(it, softmax, side);
  if (!first) return false;
  to->depth = dim_from_end(first->context.inputs[0], 1);
  to->is_exact = !second->environment->skips_masked_keys && !are_in_one_composite(first, second);
  /* A matmul with fewer columns than a vector has lanes may add in another order. */
  if (to->depth == 0 || (to->is_exact && RP_MIN(to->keys, to->value_depth) <= RP_GEMM_MAX_LANES))
    return false;
  if (!take_side(it, RP_QUERIES, first, 0, false) ||
      !take_side(it, RP_KEYS, first, 1, !rp_node_describe(first).transposes_right) ||
      !take_side(it, RP_VALUES, second, 1, rp_node_describe(second).transposes_right))
    return false;
  find_groups(to);
  return view_as_matrices(rp_dense_layout(result), 1, to->queries, to->value_depth,
                          &to->views[RP_ATTENDED]);
}

/* Writes the result where a transpose that follows, maybe behind a view, would put it. */
static void absorb_transpose(rp_graph *graph, rp_node *node, rp_attention *attention) {
  rp_node *next = rp_private_reader(graph, rp_node_output(node, 0)), *view = NULL;
  if (next && (next->op->flags & RP_OP_VIEW) && rp_only_rearranges(next)) {
    view = next;
    next = rp_private_reader(graph, rp_node_output(view, 0));
  }
  if (!rp_means(next, RP_MEANS_PERMUTATION) || rp_node_output(next, 0)->bound.data) return;
  const rp_shape *shape = &next->context.inputs[0]->shape;
  const int *order = rp_node_describe(next).order;
  size_t dense[RP_MAX_RANK] = {0}, strides[RP_MAX_RANK];
  rp_dense_strides(&next->context.outputs[0]->shape, dense);
  for (int axis = 0; axis < shape->rank; axis++) strides[order[axis]] = dense[axis];
  rp_layout layout = {0};
  for (int axis = 0; axis < shape->rank; axis++)
    rp_layout_append(&layout, (size_t)shape->dims[axis], strides[axis]);
  rp_head_view through;
  if (!view_as_matrices(layout, 1, attention->queries, attention->value_depth, &through) ||
      through.column_stride != 1)
    return;
  attention->views[RP_ATTENDED] = through;
  if (view) view->state = RP_NODE_FUSED;
  rp_absorb(node, next);
}

/* The layers of a network mostly share one mask, which only the first of them then searches. */
static rp_status share_open_keys(match *it, const rp_node *node) {
  enum { FURTHEST_BACK = 2000 };
  rp_attention *to = &it->attention;
  const rp_head_view *mask = &to->views[RP_MASK];
  for (int axis = 0; axis < mask->rank; axis++) {
    if (mask->strides[axis]) return RP_OK;
  }
  for (const rp_node *earlier = node;
       earlier-- > it->graph->nodes && node - earlier < FURTHEST_BACK;) {
    const rp_attention *other = rp_attention_in(earlier);
    if (!other || !other->open_keys || rp_node_input(earlier, RP_MASK) != it->inputs[RP_MASK])
      continue;
    if (other->queries == to->queries && other->keys == to->keys &&
        other->views[RP_MASK].row_stride == mask->row_stride &&
        other->mask.closes_if_true == to->mask.closes_if_true &&
        other->mask.is_bool == to->mask.is_bool &&
        !rp_may_change_between(it->inputs[RP_MASK], earlier, node))
      to->open_keys = other->open_keys;
    break;
  }
  if (to->open_keys) return RP_OK;
  RP_HAVE(to->open_keys = rp_arena_take(it->graph->memory, 1, sizeof *to->open_keys));
  RP_HAVE(to->open_keys->of_query =
              rp_arena_take(it->graph->memory, to->queries, sizeof(rp_interval)));
  return RP_OK;
}

static rp_status fuse(match *it, rp_node *node) {
  const int input_count = RP_MASK + it->attention.has_mask;
  for (int i = 0; i < input_count; i++) {
    if (rp_may_change_between(it->inputs[i], it->earliest, node)) return RP_OK;
  }
  if (it->attention.has_mask && !it->attention.is_exact) RP_TRY(share_open_keys(it, node));
  absorb_transpose(it->graph, node, &it->attention);
  RP_TRY(rp_node_set_inputs(node, it->inputs, input_count));
  return rp_replace_with_attention(node, &it->attention);
}

rp_status rp_fuse_attention(rp_graph *graph, rp_node *node) {
  for (int side = 0; side < 2 && rp_means(node, RP_MEANS_MATRIX_PRODUCT); side++) {
    match it = {.graph = graph, .packed_heads = 1, .earliest = node};
    if (find_match(&it, node, side)) return fuse(&it, node);
  }
  return RP_OK;
}
