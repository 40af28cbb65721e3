/* Reports on a runner's plan: nodes, times and memory. */
#include "api/handles.h"
#include "graph/tiled_group.h"

static void visit_times(const rp_plan *plan, void (*visit)(const rp_node_time *, void *),
                        void *user) {
  for (int i = 0; i < plan->graph.node_count; i++) {
    const rp_node *node = &plan->graph.nodes[i];
    if (node->calls)
      visit(&(rp_node_time){plan->graph.subgraph, rp_outermost_origin(node)->number,
                            node->op->op.name, node->calls, node->nanoseconds, node->work.kernel,
                            node->work.multiply_adds},
            user);
  }
  for (const rp_plan *child = plan->first_child; child; child = child->next_sibling)
    visit_times(child, visit, user);
}

rp_status rp_runner_profile(const rp_runner *runner, void (*visit)(const rp_node_time *, void *),
                            void *user) {
  RP_NEED(runner);
  RP_NEED(visit);
  RP_CHECK(runner->plan->runtime->profiles, "the interpreter was made without the profile option");
  visit_times(runner->plan, visit, user);
  return RP_OK;
}

/* A tensor that the file's subgraph does not have counts as the first result of the file's node
 * that makes it. It is RP_NO_TENSOR if that is node `reader` itself, or if no node makes it. */
static int32_t public_number(const rp_plan *plan, const rp_value *value, int reader) {
  const rp_graph_def *def = &plan->runtime->environment.model->subgraphs[plan->graph.subgraph];
  if (value && value - plan->graph.values < def->tensor_count)
    return (int32_t)(value - plan->graph.values);
  if (!value || value->producer < 0) return RP_NO_TENSOR;
  const rp_origin *maker = rp_outermost_origin(&plan->graph.nodes[value->producer]);
  const rp_tensor_list results = def->nodes[maker->number].outputs;
  return maker->number == reader || results.count == 0 ? RP_NO_TENSOR : results.numbers[0];
}

/* Appends what the parts read or write. Of several parts, those that do not run add nothing. */
static rp_tensor_list list_tensors(const rp_plan *plan, const rp_node *first, const rp_node *end,
                                   bool are_read, int32_t *numbers) {
  int count = 0;
  const bool is_whole = end == first + 1 && !first->origin.caller;
  for (const rp_node *part = first; part < end; part++) {
    const rp_op_context *context = &part->context;
    for (int i = 0; i < (are_read ? context->input_count : context->output_count); i++) {
      const rp_value *value = are_read ? rp_node_input(part, i) : rp_node_output(part, i);
      numbers[count] = public_number(plan, value, rp_outermost_origin(part)->number);
      count += is_whole || (rp_node_runs(part) && numbers[count] != RP_NO_TENSOR);
    }
  }
  return (rp_tensor_list){count, numbers};
}

/* The parts are the nodes, maybe none, that the file's node has been expanded to. */
static rp_status visit_node(const rp_plan *plan, int number, const rp_node *first,
                            const rp_node *end, void (*visit)(const rp_node_info *, void *),
                            void *user) {
  const rp_model_def *model = plan->runtime->environment.model;
  const rp_node_def *def = &model->subgraphs[plan->graph.subgraph].nodes[number];
  rp_node_info info = {.node = number,
                       .op = plan->runtime->operators[def->opcode - model->opcodes]->op.name,
                       .output_count = def->outputs.count,
                       .outputs = def->outputs.numbers,
                       .chain = -1};
  size_t room = 1;
  for (const rp_node *part = first; part < end; part++) {
    room += (size_t)part->context.input_count + (size_t)part->context.output_count;
    info.is_on_device |= part->state == RP_NODE_OFFLOADED || part->state == RP_NODE_PARTITION;
    info.runs |= rp_node_runs(part);
    if (part->cpu_reason) info.cpu_reason = part->cpu_reason;
    if (part->group)
      info.chain = rp_outermost_origin(&plan->graph.nodes[part->group->position])->number;
  }
  info.is_on_device &= !info.cpu_reason;
  int32_t *numbers = rp_allocate_zeroed(room, sizeof *numbers);
  RP_HAVE(numbers);
  info.reads = list_tensors(plan, first, end, true, numbers);
  info.writes = list_tensors(plan, first, end, false, numbers + info.reads.count);
  visit(&info, user);
  rp_free(numbers);
  return RP_OK;
}

rp_status rp_runner_nodes(rp_runner *runner, void (*visit)(const rp_node_info *node, void *user),
                          void *user) {
  RP_NEED(visit);
  RP_TRY(rp_runner_prepare(runner));
  const rp_graph *graph = &runner->plan->graph;
  const rp_node *end = graph->nodes;
  for (int i = 0; i < runner->interpreter->model->def.subgraphs[graph->subgraph].node_count; i++) {
    const rp_node *first = end;
    while (end < graph->nodes + graph->node_count && rp_outermost_origin(end)->number == i) end++;
    RP_TRY(visit_node(runner->plan, i, first, end, visit, user));
  }
  return RP_OK;
}

void rp_runner_observe(rp_runner *runner, void (*after)(int node, void *user), void *user) {
  if (!runner) return;
  runner->plan->after_node = after;
  runner->plan->observer = user;
}

static size_t arena_bytes(const rp_plan *plan) {
  size_t bytes = plan->arena_bytes;
  for (const rp_plan *child = plan->first_child; child; child = child->next_sibling)
    bytes += arena_bytes(child);
  return bytes;
}

static bool has_state(const rp_plan *plan) {
  const rp_graph *graph = &plan->opened;
  bool found = false;
  for (int i = 0; i < graph->value_count; i++) found |= graph->values[i].def->is_variable;
  for (int i = 0; i < graph->node_count; i++)
    found |= (graph->nodes[i].op->flags & (RP_OP_STATEFUL | RP_OP_CONTROL_FLOW)) == RP_OP_STATEFUL;
  for (const rp_plan *child = plan->first_child; child; child = child->next_sibling)
    found |= has_state(child);
  return found;
}

bool rp_runner_has_state(const rp_runner *runner) { return runner && has_state(runner->plan); }

size_t rp_runner_working_bytes(const rp_runner *runner) {
  return runner ? arena_bytes(runner->plan) + runner->plan->runtime->environment.scratch_bytes : 0;
}
