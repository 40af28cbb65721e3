#include "runtime/sequence.h"

#include "graph/tiled_group.h"

size_t rp_sequence_positions(const rp_tensor *tensor) {
  for (int axis = 0; axis < tensor->shape.rank; axis++) {
    if (tensor->shape.dims[axis] != 1) return (size_t)tensor->shape.dims[axis];
  }
  return 1;
}

/* Union-find over the values. Each has the number of another in its set, or its own. */
static int find_set(const rp_graph *graph, int *parents, const rp_value *value) {
  int at = (int)(value - graph->values);
  while (parents[at] != at) at = parents[at] = parents[parents[at]];
  return at;
}

static bool works_by_rows(rp_node *node, size_t positions, uint32_t *inputs) {
  const rp_tiling tiling = rp_find_tiling(node);
  *inputs = tiling.inputs;
  return tiling.run && !tiling.reach && !tiling.is_by_columns && tiling.row_step <= 1 &&
         rp_row_count(node->context.outputs[0]) == positions;
}

/* The inputs whose positions are those of the output. */
static uint32_t linked_inputs(rp_node *node, size_t positions) {
  uint32_t inputs;
  if (node->state != RP_NODE_STATIC && node->state != RP_NODE_ALIASED) return 0;
  if (node->op->flags & RP_OP_VIEW) return RP_INPUT(0);
  const rp_meaning meaning = rp_node_describe(node);
  if (meaning.kind == RP_MEANS_LOOKUP) return RP_INPUT(meaning.indices);
  return works_by_rows(node, positions, &inputs) ? inputs : 0;
}

/* A group leaves out rows for all its members or for none. */
static void settle_group(const rp_tiled_group *group) {
  bool all_follow = true;
  for (int i = 0; i < group->count; i++) all_follow &= group->members[i].node->follows_sequence;
  for (int i = 0; i < group->count; i++) group->members[i].node->follows_sequence = all_follow;
}

static rp_status find_followers(rp_graph *graph, const rp_value *sequence) {
  const size_t positions = rp_sequence_positions(&sequence->view);
  int *parents = rp_allocate_zeroed((size_t)graph->value_count, sizeof *parents);
  RP_HAVE(parents);
  for (int i = 0; i < graph->value_count; i++) parents[i] = i;
  for (rp_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    const uint32_t inputs = linked_inputs(node, positions);
    for (int i = 0; inputs && i < node->context.input_count; i++) {
      if (!rp_input_in(i, inputs) || node->context.inputs[i]->is_constant) continue;
      const int joined = find_set(graph, parents, rp_node_output(node, 0));
      parents[find_set(graph, parents, rp_node_input(node, i))] = joined;
    }
  }
  const int wanted = find_set(graph, parents, sequence);
  for (rp_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    node->follows_sequence = works_by_rows(node, positions, &(uint32_t){0}) &&
                             find_set(graph, parents, rp_node_output(node, 0)) == wanted;
    if (rp_ends_group(node)) settle_group(node->group);
  }
  rp_free(parents);
  return RP_OK;
}

rp_status rp_apply_sequence_length(rp_plan *plan) {
  const bool is_padded =
      plan->sequence_length && plan->sequence_length < rp_sequence_positions(&plan->sequence->view);
  plan->graph.sequence_length = is_padded ? plan->sequence_length : 0;
  if (!is_padded || plan->followed == plan->sequence) return RP_OK;
  RP_TRY(find_followers(&plan->graph, plan->sequence));
  plan->followed = plan->sequence;
  return RP_OK;
}
