/* Turns an opened plan into a list of steps for the shapes that its inputs now have. */
#include "rewrite/rewrite.h"
#include "runtime/memory_plan.h"
#include "runtime/shapes.h"
#include "runtime/step.h"
#include "runtime/tiled_run.h"

static rp_backend *backend_of(const rp_plan *plan) {
  return plan->parent ? NULL : plan->runtime->backend;
}

void rp_plan_discard(rp_plan *plan) {
  rp_backend *backend = backend_of(plan);
  if (backend) backend->discard(backend, &plan->graph);
  for (int i = 0; i < plan->graph.node_count; i++) rp_arena_release(&plan->graph.nodes[i].memory);
  rp_arena_release(&plan->build_memory);
  for (int i = 0; i < plan->opened.value_count; i++) {
    rp_value *value = &plan->opened.values[i];
    if (value->is_input || value->state == RP_VALUE_MUTABLE ||
        value->constancy >= RP_FIXED_FOR_INTERPRETER)
      continue;
    rp_value_clear(value);
    rp_value_set_constancy(value, RP_VARIES);
    value->sized_by_invoke = false;
  }
  rp_free(plan->arena);
  plan->arena = NULL;
  plan->arena_bytes = 0;
  plan->step_count = 0;
  plan->is_built = false;
  plan->followed = NULL;
  plan->graph = plan->opened;
  plan->graph.nodes = NULL;
  plan->graph.node_count = 0;
  plan->graph.memory = &plan->build_memory;
}

static rp_status copy_nodes(rp_plan *plan) {
  const size_t count = (size_t)plan->opened.node_count;
  rp_node *nodes = rp_arena_take(&plan->build_memory, count, sizeof(rp_node));
  plan->steps = rp_arena_take(&plan->build_memory, count, sizeof(rp_node *));
  RP_HAVE(nodes && plan->steps);
  for (size_t i = 0; i < count; i++) {
    nodes[i] = plan->opened.nodes[i];
    nodes[i].memory = (rp_arena){0};
  }
  plan->graph.nodes = nodes;
  plan->graph.node_count = (int)count;
  return RP_OK;
}

static bool uses_blocks(const rp_node *node) {
  for (int i = 0; i < node->context.input_count; i++) {
    const rp_value *input = rp_node_input(node, i);
    if (input && input->producer >= 0 && !rp_value_has_fixed_address(input)) return true;
  }
  for (int i = 0; i < node->context.output_count; i++) {
    if (!rp_value_has_fixed_address(rp_node_output(node, i))) return true;
  }
  return node->state == RP_NODE_DYNAMIC;
}

static rp_status prepare_steps(rp_plan *plan) {
  for (int i = 0; i < plan->graph.node_count; i++) {
    rp_node *node = &plan->graph.nodes[i];
    if (!rp_node_runs(node)) continue;
    if (rp_must_stop(node->environment)) return rp_stop(node->environment);
    const rp_status status = node->state == RP_NODE_DYNAMIC ? RP_OK : rp_step_prepare(node);
    RP_TRY(node->group ? rp_node_blame(node, status) : rp_fail_or_defer(plan, node, status));
    if (rp_ends_group(node)) RP_TRY(rp_prepare_tiled_group(node->group));
    if (node->group && node->group->position != i) continue;
    node->uses_blocks = !node->group && uses_blocks(node);
    if (node->uses_blocks || !node->is_idle) plan->steps[plan->step_count++] = node;
  }
  return RP_OK;
}

static rp_status build(rp_plan *plan, bool forms_groups) {
  rp_plan_discard(plan);
  const uint32_t skipped = plan->runtime->skipped_rewrites;
  if (rp_must_stop(&plan->runtime->environment)) return rp_stop(&plan->runtime->environment);
  RP_TRY(copy_nodes(plan));
  RP_TRY(rp_propagate_shapes(plan));
  RP_TRY(rp_rewrite(&plan->graph, RP_AFTER_SHAPES, skipped));
  rp_backend *backend = backend_of(plan);
  if (backend) RP_TRY(backend->claim(backend, &plan->graph));
  if (forms_groups) RP_TRY(rp_rewrite(&plan->graph, RP_BEFORE_MEMORY, skipped));
  RP_TRY(rp_plan_memory(plan));
  return prepare_steps(plan);
}

rp_status rp_plan_build(rp_plan *plan) {
  rp_status status = build(plan, true);
  /* In a subgraph an invalid node fails only when it is reached, which a group cannot wait for. */
  if (status == RP_INVALID && plan->parent) status = build(plan, false);
  if (status != RP_OK) rp_plan_discard(plan);
  plan->is_built = status == RP_OK;
  return status;
}
