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

/* The first action that writes what `map` loads, if all that do can take the map's steps. */
static rp_action *find_producer(const rp_partition *partition, const rp_action *map) {
  const rp_tensor *loaded = map->epilogue[0].operand;
  const rp_value *value = rp_value_of(loaded);
  if (value->read_count != 1 || value->is_kept || value->state == RP_VALUE_MUTABLE ||
      !rp_shape_equal(&loaded->shape, &map->outputs[0]->shape))
    return NULL;
  rp_action *first = NULL;
  for (rp_action *action = partition->actions; action != map; action = action->next) {
    if (writes(action, loaded)) {
      if (!rp_has_epilogue(action) || action->outputs[0] != loaded || !has_room(action, map))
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
                             NULL};
  load->operand = was.operand;
}

static bool fuse(const rp_partition *partition, rp_action *map) {
  rp_action *first = find_producer(partition, map);
  if (!first) {
    swap_operands(map);
    first = find_producer(partition, map);
  }
  if (!first) swap_operands(map);
  for (rp_action *action = first; action && action != map; action = action->next) {
    if (action->outputs[0] != map->epilogue[0].operand) continue;
    for (int i = 1; i < map->step_count; i++) rp_add_epilogue_step(action, map->epilogue[i]);
    action->outputs[0] = map->outputs[0];
  }
  return first;
}

void rp_fuse_actions(rp_partition *partition) {
  for (rp_action **link = &partition->actions; *link;) {
    if ((*link)->kind == RP_ACT_MAP && fuse(partition, *link)) {
      *link = (*link)->next;
    } else {
      link = &(*link)->next;
    }
  }
}
