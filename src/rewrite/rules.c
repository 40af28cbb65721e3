#include "rewrite/rules.h"

#include "graph/tiled_group.h"

bool rp_means(const rp_node *node, rp_meaning_kind kind) {
  if (!node) return false;
  const rp_meaning meaning = rp_node_describe(node);
  const bool has_range = kind == RP_MEANS_SUM || kind == RP_MEANS_DIFFERENCE ||
                         kind == RP_MEANS_PRODUCT || kind == RP_MEANS_QUOTIENT ||
                         kind == RP_MEANS_CONVOLUTION;
  return meaning.kind == kind && (!has_range || rp_is_unbounded(meaning.range)) &&
         rp_is_unbounded(node->fusion.range) && rp_is_unbounded(node->fusion.sum_range);
}

bool rp_is_uniform(const rp_tensor *tensor, float *number) {
  if (!tensor->is_constant || tensor->bytes == 0) return false;
  const float *elements = tensor->data;
  if (memcmp(tensor->data, elements + 1, tensor->bytes - sizeof *elements) != 0) return false;
  *number = elements[0];
  return true;
}

const rp_value *rp_with_scalar(const rp_node *node, rp_meaning_kind kind, float *number) {
  if (!rp_means(node, kind)) return NULL;
  const rp_tensor *const *inputs = node->context.inputs;
  for (int side = 0; side < (kind == RP_MEANS_QUOTIENT ? 1 : 2); side++) {
    if (inputs[side]->bytes == node->context.outputs[0]->bytes &&
        rp_is_uniform(inputs[!side], number))
      return rp_node_input(node, side);
  }
  return NULL;
}

void rp_graph_index(rp_graph *graph) {
  for (int i = 0; i < graph->value_count; i++) {
    rp_value *value = &graph->values[i];
    value->producer = value->last_reader = -1;
    value->read_count = 0;
  }
  for (int position = 0; position < graph->node_count; position++) {
    const rp_node *node = &graph->nodes[position];
    if (!rp_node_runs(node)) continue;
    for (int i = 0; i < node->context.input_count; i++) {
      rp_value *input = rp_node_input(node, i);
      if (!input) continue;
      input->last_reader =
          RP_MAX(input->last_reader, node->group ? node->group->position : position);
      input->read_count++;
    }
    for (int i = 0; i < node->context.output_count; i++)
      rp_node_output(node, i)->producer = position;
  }
}
