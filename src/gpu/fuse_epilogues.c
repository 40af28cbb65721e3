/* Fuses a map (an elementwise action) into the epilogue of the actions that produce its input. This
 * covers residual additions and whole sequences of elementwise operators. */
#include "gpu/encoder.h"

static bool writes(const rp_action *action, const rp_tensor *tensor) {
  return action->outputs[0] == tensor || action->outputs[1] == tensor;
}

static bool has_room(const rp_action *producer, const rp_action *map) {
  const rp_epilogue_needs own = rp_needs_of(producer), more = rp_needs_of(map);
  /* The map's load step is dropped. */
  return producer->step_count + map->step_count - 1 <= RP_MAX_EPILOGUE_STEPS &&
         own.operands + more.operands - 1 <= RP_GPU_MAX_OPERANDS &&
         own.numbers + more.numbers <= RP_GPU_MAX_NUMBERS;
}

static bool is_private(const rp_tensor *tensor) {
  const rp_value *value = rp_value_of(tensor);
  return value->read_count == 1 && !value->is_kept && value->state != RP_VALUE_MUTABLE;
}

/* What `map` loads, before any view that nothing else reads. */
static const rp_tensor *find_source(const rp_partition *partition, const rp_action *map) {
  const rp_tensor *loaded = map->epilogue[0].operand;
  for (const rp_action *view = partition->actions; view != map; view = view->next) {
    if (view->kind == RP_ACT_VIEW && view->outputs[0] == loaded && is_private(loaded))
      return view->inputs[0];
  }
  return loaded;
}

/* A vector of results lies within a row, and only these kernels ask nothing else of their shape. */
static bool suits_shape(const rp_action *producer, const rp_tensor *result) {
  const rp_tensor *own = producer->outputs[0];
  return rp_shape_equal(&own->shape, &result->shape) ||
         ((producer->kind == RP_ACT_GEMM || producer->kind == RP_ACT_NORM) &&
          rp_count(own) == rp_count(result) && own->shape.rank > 0 && result->shape.rank > 0 &&
          rp_tensor_dim(own, -1) == rp_tensor_dim(result, -1));
}

/* The first action that writes what `map` loads, if all that do can take the map's steps. */
static rp_action *find_producer(const rp_partition *partition, const rp_action *map) {
  const rp_tensor *loaded = find_source(partition, map);
  if (!is_private(loaded)) return NULL;
  rp_action *first = NULL;
  for (rp_action *action = partition->actions; action != map; action = action->next) {
    if (writes(action, loaded)) {
      if (!rp_has_epilogue(action) || action->outputs[0] != loaded || !has_room(action, map) ||
          !suits_shape(action, map->outputs[0]) || rp_is_alone(partition, action))
        return NULL;
      if (!first) first = action;
    }
    for (int i = 1; first && i < map->step_count; i++) {
      if (map->epilogue[i].operand && writes(action, map->epilogue[i].operand)) return NULL;
    }
  }
  return first;
}

/* Makes a map load the other operand of its first function. Doing it twice changes nothing. */
static void swap_operands(rp_action *map) {
  rp_epilogue_step *load = &map->epilogue[0], *next = &map->epilogue[1];
  if (map->step_count < 2 ||
      (next->kind != RP_EPILOGUE_BINARY && next->kind != RP_EPILOGUE_CENTRED))
    return;
  const rp_epilogue_step was = *next;
  *next = (rp_epilogue_step){was.kind,
                             was.function,
                             !was.is_reversed,
                             was.is_gated,
                             {was.numbers[2], was.numbers[3], was.numbers[0], was.numbers[1]},
                             load->operand,
                             NULL,
                             NULL};
  load->operand = was.operand;
}

static void absorb(rp_action *producer, const rp_action *map) {
  for (int i = 0; i < producer->step_count; i++) {
    rp_epilogue_step *step = &producer->epilogue[i];
    if (!step->frame) step->frame = &producer->outputs[0]->shape;
  }
  for (int i = 1; i < map->step_count; i++) rp_add_epilogue_step(producer, map->epilogue[i]);
  producer->outputs[0] = map->outputs[0];
  producer->is_fused = true;
}

static bool fuse(const rp_partition *partition, rp_action *map) {
  rp_action *first = find_producer(partition, map);
  if (!first) {
    swap_operands(map);
    first = find_producer(partition, map);
  }
  if (!first) {
    swap_operands(map);
    return false;
  }
  const rp_tensor *source = first->outputs[0];
  for (rp_action *action = first; action != map; action = action->next) {
    if (action->outputs[0] == source) absorb(action, map);
    const rp_action *next = action->next;
    if (next->kind == RP_ACT_VIEW && next->inputs[0] == source) action->next = next->next;
  }
  return true;
}

void rp_fuse_epilogues(rp_partition *partition) {
  for (rp_action *action = partition->actions; action; action = action->next) {
    if (action->kind != RP_ACT_MAP || !fuse(partition, action)) continue;
    rp_action *before = partition->actions;
    while (before->next != action) before = before->next;
    before->next = action->next;
  }
}
