/* Decides what crosses the bus, which views need no copy, and which results go straight into the
 * caller's device buffers. */
#include "gpu/partition.h"
#include "ops/nn/attention_problem.h"

static rp_bound_value *binding_of(const rp_partition *partition, const rp_value *value) {
  return &partition->bound[value - partition->graph->values];
}

static bool lies_in_its_buffer(const rp_partition *partition, const rp_value *value) {
  return value->device_buffer &&
         (value->is_input || binding_of(partition, value)->is_written_at_once);
}

static bool share_bytes(const rp_partition *partition, const rp_tensor *a, const rp_tensor *b) {
  if (!a || !b) return false;
  const rp_value *first = rp_value_of(rp_root_of(partition, a)),
                 *second = rp_value_of(rp_root_of(partition, b));
  return first == second || (first->device_buffer && first->device_buffer == second->device_buffer);
}

bool rp_action_reads(const rp_partition *partition, const rp_action *action,
                     const rp_tensor *tensor) {
  for (int i = 0; i < RP_ACTION_READS; i++) {
    if (share_bytes(partition, rp_read_of(action, i), tensor)) return true;
  }
  return false;
}

bool rp_action_writes(const rp_partition *partition, const rp_action *action,
                      const rp_tensor *tensor) {
  return share_bytes(partition, action->outputs[0], tensor) ||
         share_bytes(partition, action->outputs[1], tensor);
}

rp_type rp_stored_type(const rp_partition *partition, const rp_tensor *tensor) {
  const rp_gpu_tensor *known = rp_gpu_tensor_of(partition, tensor);
  const bool is_inner = !tensor->is_constant && !known->is_uploaded && !known->is_downloaded &&
                        !known->is_mask &&
                        !rp_value_of(rp_root_of(partition, tensor))->device_buffer;
  return tensor->type == RP_FLOAT32 && partition->allows_float16 && is_inner ? RP_FLOAT16
                                                                             : tensor->type;
}

static void place_in_buffer(rp_partition *partition, const rp_tensor *tensor) {
  *rp_gpu_tensor_of(partition, tensor) =
      (rp_gpu_tensor){.place = rp_start_of(rp_value_of(tensor)->device_buffer)};
}

static void note_read(rp_partition *partition, const rp_tensor *tensor) {
  if (!tensor || tensor->is_constant || rp_value_of(tensor)->producer >= partition->first) return;
  rp_gpu_tensor_of(partition, tensor)->is_uploaded = true;
  if (lies_in_its_buffer(partition, rp_value_of(tensor))) place_in_buffer(partition, tensor);
}

static void note_write(rp_partition *partition, const rp_tensor *tensor) {
  const rp_value *value = rp_value_of(tensor);
  if (!value) return;
  rp_gpu_tensor_of(partition, tensor)->is_downloaded = (value->is_kept && !value->device_buffer) ||
                                                       value->state == RP_VALUE_MUTABLE ||
                                                       value->last_reader > partition->last;
}

/* A view that must outlast the partition, or whose input is constant or rewritten, is a copy. */
static bool can_share(const rp_partition *partition, const rp_action *view) {
  const rp_gpu_tensor *source = rp_gpu_tensor_of(partition, view->inputs[0]);
  return !rp_gpu_tensor_of(partition, view->outputs[0])->is_downloaded &&
         !rp_value_of(view->outputs[0])->device_buffer && !view->inputs[0]->is_constant &&
         !(source->is_uploaded && source->is_downloaded);
}

void rp_find_transfers(rp_partition *partition) {
  for (const rp_action *action = partition->actions; action; action = action->next) {
    for (int i = 0; i < RP_ACTION_READS; i++) note_read(partition, rp_read_of(action, i));
    for (int i = 0; i < 2; i++) note_write(partition, action->outputs[i]);
    partition->may_fail |= action->kind == RP_ACT_GATHER;
  }
  for (rp_action **link = &partition->actions; *link;) {
    rp_action *action = *link;
    if (action->kind == RP_ACT_VIEW && can_share(partition, action)) {
      rp_gpu_tensor_of(partition, action->outputs[0])->viewed =
          rp_root_of(partition, action->inputs[0]);
      *link = action->next;
      continue;
    }
    if (action->kind == RP_ACT_VIEW) action->kind = RP_ACT_COPY;
    if (action->kind == RP_ACT_ATTENTION && action->attention->has_mask)
      rp_gpu_tensor_of(partition, action->inputs[RP_MASK])->is_mask = true;
    link = &action->next;
  }
}

/* Whether something still reads an input in this buffer, from `action` on. */
static bool is_still_read(const rp_partition *partition, const rp_action *action,
                          const rp_device_buffer *buffer) {
  const rp_graph *graph = partition->graph;
  for (int i = 0; i < graph->input_count; i++) {
    if (graph->inputs[i]->device_buffer == buffer &&
        graph->inputs[i]->last_reader > partition->last)
      return true;
  }
  for (; action; action = action->next) {
    for (int i = 0; i < RP_ACTION_READS; i++) {
      const rp_tensor *read = rp_read_of(action, i);
      const rp_value *value = read ? rp_value_of(rp_root_of(partition, read)) : NULL;
      if (value && value->is_input && value->device_buffer == buffer) return true;
    }
  }
  return false;
}

/* The copy before an update does nothing if what is updated lies in the result's buffer. */
static bool copies_onto_itself(const rp_partition *partition, const rp_action *action) {
  return action->next && action->next->kind == RP_ACT_UPDATE &&
         share_bytes(partition, action->inputs[0], action->outputs[0]);
}

void rp_place_bound_results(rp_partition *partition) {
  for (rp_action **link = &partition->actions; *link; link = &(*link)->next) {
    for (int i = 0; i < 2; i++) {
      const rp_tensor *result = (*link)->outputs[i];
      const rp_value *value = rp_value_of(result);
      if (!value || !value->device_buffer) continue;
      rp_bound_value *bound = binding_of(partition, value);
      /* Only the first action that writes a result decides. */
      if (bound->is_written_at_once || bound->source.memory) continue;
      const bool is_in_place = copies_onto_itself(partition, *link);
      if (bound->is_read_on_cpu ||
          is_still_read(partition, is_in_place ? (*link)->next : *link, value->device_buffer)) {
        bound->source.memory = &partition->working;
        continue;
      }
      bound->is_written_at_once = true;
      place_in_buffer(partition, result);
      if (is_in_place) *link = (*link)->next;
    }
  }
}
