/* The nodes of an RMS or a layer normalisation along the last axes become one, together with the
 * scales and the bias that follow. It rounds exactly as they do (kernels/normalize.h).
 *
 * The match starts at the product with rsqrt(variance + epsilon), and goes back and then forward.
 */
#include "ops/nn/norm.h"
#include "rewrite/layout.h"
#include "rewrite/rules.h"

typedef struct match {
  const rp_graph *graph;
  const rp_value *x; /* before any reshapes */
  rp_norm norm;
  const rp_value *inputs[RP_NORM_INPUTS];
  int input_count;
  const rp_node *earliest;
} match;

/* A variable may have changed since it was reshaped. */
static const rp_value *before_reshapes(const match *it, const rp_value *value) {
  const rp_node *node;
  while ((node = rp_planned_producer(it->graph, value)) && (node->op->flags & RP_OP_VIEW) &&
         rp_only_rearranges(node) && !rp_node_input(node, 0)->def->is_variable)
    value = rp_node_input(node, 0);
  return value;
}

/* The node that computes a value, which may be NULL, unless the value is kept. */
static const rp_node *source_of(match *it, const rp_value *value) {
  const rp_node *node =
      value && !value->is_kept ? rp_planned_producer(it->graph, before_reshapes(it, value)) : NULL;
  if (node) it->earliest = RP_MIN(it->earliest, node);
  return node;
}

static bool is_x(const match *it, const rp_value *value) {
  return before_reshapes(it, value) == it->x;
}

/* Whether the node has the rows of x, and its input `side` has an element for each row or, if
 * `is_per_row` is false, for each column. */
static bool broadcasts(const match *it, const rp_node *node, int side, bool is_per_row) {
  const rp_shape *part = &node->context.inputs[side]->shape,
                 *whole = &node->context.outputs[0]->shape;
  size_t span = 1;
  for (int back = 1; back <= whole->rank; back++) {
    const int32_t dim = whole->dims[whole->rank - back],
                  own = back <= part->rank ? part->dims[part->rank - back] : 1;
    const bool is_in_row = span < it->norm.length;
    span *= (size_t)dim;
    if (own != (is_in_row == is_per_row ? 1 : dim) || (is_in_row && span > it->norm.length))
      return false;
  }
  return span == rp_count(&it->x->view) && rp_count(node->context.inputs[!side]) == span;
}

/* If `value` is a mean of each row, written as one or as a scaled sum, the rows' tensor. */
static const rp_value *take_average(match *it, const rp_value *value, rp_average *average) {
  const rp_node *node = source_of(it, value);
  *average = (rp_average){1, 1};
  const rp_value *sum = rp_with_scalar(node, RP_MEANS_PRODUCT, &average->factor);
  if (!sum) sum = rp_with_scalar(node, RP_MEANS_QUOTIENT, &average->divisor);
  if (sum) node = source_of(it, sum);
  const bool is_mean = !sum && rp_means(node, RP_MEANS_ROW_MEAN);
  if (!is_mean && !rp_means(node, RP_MEANS_ROW_SUM)) return NULL;
  const size_t count = rp_count(node->context.inputs[0]);
  if (count != rp_count(&it->x->view)) return NULL;
  const size_t length = count / rp_count(node->context.outputs[0]);
  if (it->norm.length && it->norm.length != length) return NULL;
  it->norm.length = length;
  if (is_mean) average->divisor = (float)length;
  return rp_node_input(node, 0);
}

/* Sets `mean` if the squares are those of the differences from it. */
static bool take_squares(match *it, const rp_value *squares, const rp_value **mean) {
  const rp_node *node = source_of(it, squares);
  if (rp_means(node, RP_MEANS_SQUARE)) return is_x(it, rp_node_input(node, 0));
  if (rp_means(node, RP_MEANS_PRODUCT))
    return is_x(it, rp_node_input(node, 0)) && is_x(it, rp_node_input(node, 1)) &&
           rp_count(&squares->view) == rp_count(&it->x->view);
  if (!rp_means(node, RP_MEANS_SQUARED_DIFFERENCE)) return false;
  const int side = is_x(it, rp_node_input(node, 0));
  *mean = before_reshapes(it, rp_node_input(node, side));
  if (!is_x(it, rp_node_input(node, !side)) || !broadcasts(it, node, side, true)) return false;
  const rp_value *rows = take_average(it, *mean, &it->norm.how.mean);
  return rows && is_x(it, rows);
}

/* The same where x, so far, is a difference from a mean. Its minuend then becomes x. */
static bool take_deviations(match *it, const rp_value *squares) {
  const rp_node *difference = source_of(it, it->x);
  if (!rp_means(difference, RP_MEANS_DIFFERENCE)) return false;
  const rp_value *mean = before_reshapes(it, rp_node_input(difference, 1)), *own_mean = NULL;
  const bool squares_the_difference = take_squares(it, squares, &own_mean) && !own_mean;
  it->inputs[0] = rp_node_input(difference, 0);
  it->x = before_reshapes(it, it->inputs[0]);
  if (!squares_the_difference && !(take_squares(it, squares, &own_mean) && own_mean == mean))
    return false;
  const rp_value *rows = take_average(it, mean, &it->norm.how.mean);
  return rows && is_x(it, rows) && broadcasts(it, difference, 1, true);
}

/* The node that alone reads the result of `node`, if it has that meaning and its other input
 * broadcasts in that way; and that input. */
static rp_node *take_reader(const match *it, const rp_node *node, rp_meaning_kind kind,
                            bool is_per_row, const rp_value **other) {
  const rp_value *result = rp_node_output(node, 0);
  rp_node *reader = rp_private_reader(it->graph, result);
  if (!rp_means(reader, kind)) return NULL;
  const int side = rp_node_input(reader, 0) == result;
  *other = rp_node_input(reader, side);
  return broadcasts(it, reader, side, is_per_row) ? reader : NULL;
}

/* Whether `value` is 0 - mean * factor, with an element for each row. */
static bool is_shift(match *it, const rp_value *value, const rp_value *mean,
                     const rp_value *factor) {
  const rp_node *difference = source_of(it, value);
  float zero;
  if (!rp_means(difference, RP_MEANS_DIFFERENCE) ||
      !rp_is_uniform(difference->context.inputs[0], &zero) || zero != 0 || signbit(zero) ||
      rp_count(difference->context.inputs[1]) != rp_count(&mean->view))
    return false;
  const rp_node *product = source_of(it, rp_node_input(difference, 1));
  if (!rp_means(product, RP_MEANS_PRODUCT)) return false;
  const rp_value *a = before_reshapes(it, rp_node_input(product, 0)),
                 *b = before_reshapes(it, rp_node_input(product, 1));
  return (a == mean && b == factor) || (a == factor && b == mean);
}

/* Returns the last node of the match, or NULL. Input `side` of the product is the rsqrt. */
static rp_node *find_match(match *it, rp_node *product, int side) {
  const rp_value *factor = rp_node_input(product, side), *mean = NULL, *other;
  const rp_node *root = source_of(it, factor);
  if (!rp_means(root, RP_MEANS_RSQRT)) return NULL;
  it->inputs[it->input_count++] = rp_node_input(product, !side);
  it->x = before_reshapes(it, it->inputs[0]);
  const rp_value *variance =
      rp_with_scalar(source_of(it, rp_node_input(root, 0)), RP_MEANS_SUM, &it->norm.how.epsilon);
  const rp_value *squares = take_average(it, variance, &it->norm.how.variance);
  const bool subtracts_first = it->norm.how.subtracts_first;
  if (!squares || it->norm.length < RP_SHORTEST_NORM || !broadcasts(it, product, side, true) ||
      !(subtracts_first ? take_deviations(it, squares) : take_squares(it, squares, &mean)))
    return NULL;
  rp_node *last = product, *next;
  it->norm.how.centres = mean || subtracts_first;
  if (mean) {
    last = take_reader(it, product, RP_MEANS_SUM, true, &other);
    if (!last || !is_shift(it, other, mean, rp_node_output(root, 0))) return NULL;
  }
  for (; it->norm.scale_count < RP_NORM_SCALES &&
         (next = take_reader(it, last, RP_MEANS_PRODUCT, false, &other));
       last = next, it->norm.scale_count++)
    it->inputs[it->input_count++] = other;
  next = take_reader(it, last, RP_MEANS_SUM, false, &other);
  if (next) it->inputs[it->input_count++] = other;
  return next ? next : last;
}

static rp_status fuse(const match *it, rp_node *node) {
  bool may_change = rp_may_change_between(it->x, it->earliest, node);
  for (int i = 1; i < it->input_count; i++)
    may_change |= rp_may_change_between(it->inputs[i], it->earliest, node);
  if (may_change) return RP_OK;
  RP_TRY(rp_node_set_inputs(node, it->inputs, it->input_count));
  return rp_replace_with_norm(node, &it->norm);
}

rp_status rp_fuse_norm(rp_graph *graph, rp_node *node) {
  if (!rp_means(node, RP_MEANS_PRODUCT) || node->context.outputs[0]->bytes == 0) return RP_OK;
  for (int attempt = 0; attempt < 4; attempt++) {
    match it = {.graph = graph, .norm.how.subtracts_first = attempt < 2, .earliest = node};
    rp_node *last = find_match(&it, node, attempt % 2);
    if (last) return fuse(&it, last);
  }
  return RP_OK;
}
