#include "graph/graph.h"

rp_status rp_node_set_input(rp_graph *graph, rp_node *node, int index, const rp_value *value) {
  rp_op_context *context = &node->context;
  const int count = RP_MAX(context->input_count, index + 1);
  const rp_tensor **inputs = rp_arena_take(graph->memory, (size_t)count, sizeof(rp_tensor *));
  RP_HAVE(inputs);
  for (int i = 0; i < context->input_count; i++) inputs[i] = context->inputs[i];
  inputs[index] = &value->view;
  context->inputs = inputs;
  context->input_count = count;
  return RP_OK;
}

rp_status rp_node_set_inputs(rp_node *node, const rp_value *const *values, int count) {
  const rp_tensor **inputs = rp_arena_take(node->graph->memory, (size_t)count, sizeof(rp_tensor *));
  RP_HAVE(inputs);
  for (int i = 0; i < count; i++) inputs[i] = &values[i]->view;
  node->context.inputs = inputs;
  node->context.input_count = count;
  return RP_OK;
}

rp_status rp_node_replace(rp_node *node, const rp_operator *op, const void *state) {
  void *copy = rp_arena_take(node->graph->memory, 1, op->op.state_size);
  RP_HAVE(copy);
  node->graph->replaced_count++;
  node->op = op;
  node->context.state = state ? memcpy(copy, state, op->op.state_size) : copy;
  return RP_OK;
}

bool rp_node_can_overwrite(const rp_node *node, int input) {
  const rp_op_context *context = &node->context;
  const rp_tensor *old = context->inputs[input];
  if (!old || !rp_input_in(input, node->op->in_place_inputs)) return false;
  for (int i = 0; i < context->input_count; i++) {
    if (context->inputs[i] == old && !rp_input_in(i, node->op->in_place_inputs)) return false;
  }
  return old->bytes == context->outputs[0]->bytes &&
         rp_shape_count(&old->shape) == rp_shape_count(&context->outputs[0]->shape);
}

rp_meaning rp_node_describe(const rp_node *node) {
  return node->op->describe ? node->op->describe(&node->context)
                            : (rp_meaning){.kind = RP_MEANS_OTHER};
}

void rp_prefix_origin(const rp_origin *origin) {
  rp_error_prefix("node %d (%s): ", origin->number, origin->op);
  if (origin->subgraph != 0) rp_error_prefix("subgraph %d, ", origin->subgraph);
}

rp_status rp_node_blame(const rp_node *node, rp_status status) {
  for (const rp_origin *at = &node->origin; at && status != RP_OK; at = at->caller)
    rp_prefix_origin(at);
  return status;
}

void rp_clear_unneeded_rows(const rp_node *node) {
  if (!rp_needed_rows(node)) return;
  const rp_tensor *output = node->context.outputs[0];
  const size_t kept = output->bytes / rp_row_count(output) * rp_needed_rows(node);
  memset((char *)output->data + kept, 0, output->bytes - kept);
}
