#include "gpu/division.h"

#include <stdio.h>

#include "gpu/partition_runner.h"
#include "graph/environment.h"
#include "ops/array/lowered_moves.h"

/* ---- Nodes ---- */

static bool makes_nothing(const rp_node *node) {
  for (int i = 0; i < node->context.output_count; i++) {
    const rp_value *output = rp_node_output(node, i);
    if (output->state == RP_VALUE_DYNAMIC || rp_shape_count(&output->view.shape) > 0) return false;
  }
  return node->context.output_count > 0;
}

static rp_status lower_view(rp_op_context *context, rp_lowering *into) {
  RP_SUPPORT(context->inputs[0]->type == context->outputs[0]->type,
             "there is no kernel that reinterprets bytes");
  RP_TRY(rp_expect_lowerable(context->outputs[0], RP_PLAIN_TYPES));
  RP_TRY(rp_lower_whole_copy(context, into, context->outputs[0], context->inputs[0]));
  into->first->kind = RP_ACT_VIEW;
  return RP_OK;
}

static rp_status lower_node(const rp_division_rules *rules, rp_node *node, rp_lowering *into) {
  const bool is_view = node->op->flags & RP_OP_VIEW;
  RP_SUPPORT(!rules->absence, "%s", rules->absence);
  RP_SUPPORT(node->op->lower || is_view, "there is no kernel for this operator");
  for (int i = 0; i < node->context.output_count; i++)
    RP_SUPPORT(rp_node_output(node, i)->state != RP_VALUE_DYNAMIC, "its shapes depend on data");
  RP_TRY((is_view ? lower_view : node->op->lower)(&node->context, into));
  for (const rp_action *action = into->first; action; action = action->next)
    RP_TRY(rp_check_action(action));
  return RP_OK;
}

/* Gives each node its list of actions, or a reason. */
static rp_status lower_nodes(const rp_division *self, rp_lowering *lowerings) {
  rp_graph *graph = self->graph;
  for (int i = 0; i < graph->node_count; i++) {
    rp_node *node = &graph->nodes[i];
    rp_lowering *into = &lowerings[i];
    *into = (rp_lowering){graph->memory, NULL, &into->first};
    if (!rp_node_runs(node) || node->cpu_reason || makes_nothing(node)) continue;
    const rp_status status = lower_node(self->rules, node, into);
    if (status == RP_OK) continue;
    if (status == RP_OUT_OF_MEMORY || (status == RP_INVALID && self->rules->strict_name))
      return rp_node_blame(node, status);
    into->first = NULL;
    RP_HAVE(node->cpu_reason = rp_keep_message(graph->memory));
  }
  return RP_OK;
}

static rp_status refuse_cpu_nodes(const rp_division *self) {
  const rp_graph *graph = self->graph;
  bool found = false;
  for (const rp_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (!node->cpu_reason) continue;
    if (!found)
      rp_error_set("the back end is %s, but the device cannot run", self->rules->strict_name);
    rp_error_append("%s node %d (%s): %s", found ? ";" : "", rp_outermost_origin(node)->number,
                    node->origin.op, node->cpu_reason);
    found = true;
  }
  return found ? RP_UNSUPPORTED : RP_OK;
}

/* An input in a device buffer gets memory on the host only if a node there reads it. */
static rp_status find_cpu_reads(rp_division *self, const rp_lowering *lowerings) {
  const rp_graph *graph = self->graph;
  memset(self->bound, 0, (size_t)graph->value_count * sizeof *self->bound);
  for (int position = 0; position < graph->node_count; position++) {
    const rp_node *node = &graph->nodes[position];
    if (!rp_node_runs(node) || lowerings[position].first) continue;
    for (int i = 0; i < node->context.input_count; i++) {
      rp_value *input = rp_node_input(node, i);
      if (!input || !input->device_buffer) continue;
      self->bound[input - graph->values].is_read_on_cpu = true;
      if (input->is_input && !input->view.data)
        RP_TRY(rp_value_allocate(input, &node->environment->blocks, input->view.bytes));
    }
  }
  return RP_OK;
}

/* ---- Failures ---- */

void rp_report_device_failure(rp_division_rules *rules, const char *consequence) {
  if (!rules->has_reported_failure)
    fprintf(stderr, "redpoll: %s, because %s\n", consequence, rp_error_message());
  rules->has_reported_failure = true;
}

/* A limit is a reason like any other, but a driver that fails is an error that nobody expects. */
static rp_status leave_to_cpu(rp_division *self, int first, int last, rp_status status) {
  if (status == RP_SYSTEM_ERROR)
    rp_report_device_failure(self->rules, "a part of the model runs on the CPU");
  const char *reason = rp_keep_message(self->graph->memory);
  RP_HAVE(reason);
  for (rp_node *node = &self->graph->nodes[first]; node <= &self->graph->nodes[last]; node++) {
    if (rp_node_runs(node)) node->cpu_reason = reason;
  }
  self->is_stale = true;
  return RP_OK;
}

/* The fault may lie in what was fused into the action, so its node is first tried without that. */
static rp_status handle_failure(void *user, const rp_action *action, rp_status status) {
  rp_division *self = user;
  const int position = (int)(action->node - self->graph->nodes);
  if (action->is_fused) {
    self->is_alone[position] = self->is_stale = true;
    return RP_OK;
  }
  if (self->rules->strict_name) return rp_node_blame(action->node, status);
  return leave_to_cpu(self, position, position, status);
}

/* ---- Partitions ---- */

static rp_status build_partition(rp_division *self, rp_partition *partition) {
  if (!partition) return RP_OK;
  partition->next = self->partitions;
  self->partitions = partition;
  const rp_status status = rp_partition_build(partition, handle_failure, self);
  if (status == RP_OK || self->rules->strict_name) return status;
  return leave_to_cpu(self, partition->first, partition->last, status);
}

static rp_status build_partitions(rp_division *self, const rp_lowering *lowerings) {
  rp_graph *graph = self->graph;
  rp_partition *open = NULL;
  for (int i = 0; i < graph->node_count; i++) {
    if (!rp_node_runs(&graph->nodes[i])) continue;
    if (!lowerings[i].first) {
      RP_TRY(build_partition(self, open));
      open = NULL;
    } else if (open) {
      *lowerings[open->last].end = lowerings[i].first;
      open->last = i;
    } else {
      RP_HAVE(open = rp_arena_take(graph->memory, 1, sizeof *open));
      *open = (rp_partition){.device = self->rules->device,
                             .allows_float16 = self->rules->allows_float16,
                             .graph = graph,
                             .bound = self->bound,
                             .is_alone = self->is_alone,
                             .first = i,
                             .last = i,
                             .actions = lowerings[i].first};
    }
  }
  return build_partition(self, open);
}

static rp_status invoke_partition(rp_op_context *context) {
  return rp_partition_run(*(rp_partition **)context->state);
}

/* A driver may run kernels on the calling thread, so that thread must not flush subnormals. */
#define PARTITION_OPERATOR(text)                                                              \
  {                                                                                           \
    .op = {.name = (text), .state_size = sizeof(rp_partition *), .invoke = invoke_partition}, \
    .flags = RP_OP_STATEFUL | RP_OP_KEEPS_SUBNORMALS                                          \
  }

/* Replaces the partition's last node by one that runs the whole partition. */
static rp_status install(rp_partition *partition) {
  static const rp_operator opencl = PARTITION_OPERATOR("OpenCL"), cuda = PARTITION_OPERATOR("CUDA");
  rp_graph *graph = partition->graph;
  const size_t count = partition->transfer_count;
  const rp_tensor **inputs = rp_arena_take(graph->memory, 2 * count, sizeof(rp_tensor *));
  RP_HAVE(inputs);
  rp_node *last = &graph->nodes[partition->last];
  rp_op_context context = {last->context.host, NULL, inputs, inputs + count, 0, 0};
  for (const struct rp_transfer *each = partition->transfers; each < partition->transfers + count;
       each++) {
    if (each->is_uploaded) inputs[context.input_count++] = each->tensor;
    if (!each->is_uploaded) inputs[count + (size_t)context.output_count++] = each->tensor;
  }
  for (rp_node *node = &graph->nodes[partition->first]; node < last; node++) {
    if (rp_node_runs(node)) node->state = RP_NODE_OFFLOADED;
  }
  last->state = RP_NODE_PARTITION;
  last->context = context;
  const bool is_cuda = partition->device->properties.kind == RP_DEVICE_CUDA;
  return rp_node_replace(last, is_cuda ? &cuda : &opencl, (const void *)&partition);
}

rp_status rp_divide(rp_division *self) {
  const rp_graph *graph = self->graph;
  const size_t count = (size_t)graph->node_count;
  rp_lowering *lowerings = rp_arena_take(graph->memory, count, sizeof *lowerings);
  self->is_alone = rp_arena_take(graph->memory, count, sizeof *self->is_alone);
  self->bound = rp_arena_take(graph->memory, (size_t)graph->value_count, sizeof *self->bound);
  RP_HAVE(lowerings && self->is_alone && self->bound);
  do {
    rp_division_release(self);
    self->is_stale = false;
    RP_TRY(lower_nodes(self, lowerings));
    if (self->rules->is_preview) return RP_OK;
    if (self->rules->strict_name) RP_TRY(refuse_cpu_nodes(self));
    RP_TRY(find_cpu_reads(self, lowerings));
    RP_TRY(build_partitions(self, lowerings));
  } while (self->is_stale);
  for (rp_partition *partition = self->partitions; partition; partition = partition->next)
    RP_TRY(install(partition));
  return RP_OK;
}

void rp_division_release(rp_division *self) {
  for (; self->partitions; self->partitions = self->partitions->next)
    rp_partition_release(self->partitions);
}
