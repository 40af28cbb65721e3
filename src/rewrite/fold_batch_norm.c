/* Folds arithmetic with a constant for each channel into the weights of the convolution before it.
 * The converter does that for builtins, but leaves the batch norms and biases of Flex nodes. */
#include "graph/checks.h"
#include "graph/environment.h"
#include "rewrite/rules.h"

enum { FILTER = 1, BIAS };

/* A formula's weights are results of folded nodes, which the next build can compute again. */
static bool can_replace(const rp_value *value) {
  return value->view.is_constant && value->read_count == 1 && !value->is_kept &&
         !value->def->view.is_constant && !value->is_input;
}

/* An infinity would meet zeros in the sum that it did not meet before. */
static bool suits_channels(const rp_tensor *constant, const rp_tensor *result, bool divides) {
  const size_t count = rp_count(constant);
  if (!constant->is_constant || constant->shape.rank > result->shape.rank ||
      (count != 1 && (count != (size_t)rp_tensor_dim(constant, -1) ||
                      count != (size_t)rp_tensor_dim(result, -1))))
    return false;
  for (size_t i = 0; i < count; i++) {
    const float number = ((const float *)constant->data)[i];
    if (!isfinite(divides ? 1 / number : number)) return false;
  }
  return true;
}

/* Element i is in channel i / run % channels. */
static rp_status apply(const rp_node *convolution, int input, size_t run, rp_meaning_kind kind,
                       const rp_tensor *constant) {
  rp_value *value = rp_node_input(convolution, input), changed = {.view = value->view};
  RP_TRY(rp_value_allocate(&changed, &convolution->environment->blocks, value->view.bytes));
  const float *from = value->view.data, *numbers = constant->data;
  const size_t channels = rp_count(constant), count = rp_count(&value->view);
  float *to = changed.view.data;
  for (size_t first = 0, c = 0; first < count; first += run, c = c + 1 < channels ? c + 1 : 0) {
    const float scale = kind == RP_MEANS_PRODUCT    ? numbers[c]
                        : kind == RP_MEANS_QUOTIENT ? 1 / numbers[c]
                                                    : 1;
    const float offset = kind == RP_MEANS_SUM          ? numbers[c]
                         : kind == RP_MEANS_DIFFERENCE ? -numbers[c]
                                                       : 0;
    for (size_t i = first; i < first + run; i++) to[i] = from[i] * scale + offset;
  }
  rp_value_share(value, changed.block, to);
  rp_value_clear(&changed);
  rp_value_set_constancy(value, RP_FIXED_FOR_PLAN);
  return RP_OK;
}

rp_status rp_fold_batch_norm(rp_graph *graph, rp_node *node) {
  const rp_meaning_kind kind = rp_node_describe(node).kind;
  const bool scales = kind == RP_MEANS_PRODUCT || kind == RP_MEANS_QUOTIENT;
  if ((!scales && kind != RP_MEANS_SUM && kind != RP_MEANS_DIFFERENCE) || !rp_means(node, kind))
    return RP_OK;
  const int side =
      (kind == RP_MEANS_SUM || kind == RP_MEANS_PRODUCT) && node->context.inputs[0]->is_constant;
  const rp_tensor *constant = node->context.inputs[!side];
  rp_node *convolution = rp_private_producer(graph, rp_node_input(node, side));
  if (!rp_means(convolution, RP_MEANS_CONVOLUTION) || !rp_is_translated(convolution->origin.def) ||
      !can_replace(rp_node_input(convolution, FILTER)) ||
      !can_replace(rp_node_input(convolution, BIAS)) ||
      !suits_channels(constant, convolution->context.outputs[0], kind == RP_MEANS_QUOTIENT))
    return RP_OK;
  const rp_shape *filter = &convolution->context.inputs[FILTER]->shape;
  const size_t run =
      rp_shape_span(filter, rp_node_describe(convolution).channel_axis + 1, filter->rank);
  if (scales) RP_TRY(apply(convolution, FILTER, run, kind, constant));
  RP_TRY(apply(convolution, BIAS, 1, kind, constant));
  rp_absorb(convolution, node);
  return RP_OK;
}
