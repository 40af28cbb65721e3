#include "ops/support/lowering.h"

#include "graph/quantization.h"

rp_action *rp_add_action(rp_op_context *context, rp_lowering *into, rp_action_kind kind) {
  rp_action *action = rp_arena_take(into->memory, 1, sizeof *action);
  if (!action) return NULL;
  action->kind = kind;
  action->node = rp_node_of(context);
  action->inputs[0] = context->inputs[0];
  action->outputs[0] = context->outputs[0];
  *into->end = action;
  into->end = &action->next;
  return action;
}

rp_status rp_expect_lowerable(const rp_tensor *tensor, rp_types types) {
  RP_SUPPORT(rp_type_in(tensor->type, types), "there is no kernel for it with %s",
             rp_type_name(tensor->type));
  return RP_OK;
}

rp_status rp_add_map(rp_op_context *context, rp_lowering *into, rp_types types, rp_action **map) {
  RP_TRY(rp_expect_lowerable(context->inputs[0], types));
  RP_TRY(rp_expect_lowerable(context->outputs[0], types));
  *map = rp_add_action(context, into, RP_ACT_MAP);
  RP_HAVE(*map);
  (*map)->inputs[0] = NULL;
  rp_add_epilogue_step(*map,
                       (rp_epilogue_step){.kind = RP_EPILOGUE_LOAD, .operand = context->inputs[0]});
  return RP_OK;
}

rp_action *rp_add_whole_node(rp_op_context *context, rp_lowering *into, rp_action_kind kind) {
  rp_action *action = rp_add_action(context, into, kind);
  for (int i = 0; action && i < context->input_count; i++) action->inputs[i] = context->inputs[i];
  return action;
}

rp_status rp_lower_typed_map(rp_op_context *context, rp_lowering *into,
                             rp_typed_function function) {
  for (int i = 0; i < context->input_count; i++)
    RP_TRY(rp_expect_lowerable(context->inputs[i], RP_T(FLOAT32) | RP_INDEX_TYPES | RP_T(BOOL)));
  rp_action *action = rp_add_whole_node(context, into, RP_ACT_TYPED_MAP);
  RP_HAVE(action);
  action->function = function;
  return RP_OK;
}

bool rp_find_scale_runs(const rp_tensor *tensor, rp_scale_runs *runs) {
  const rp_quantization *q = tensor->quantization;
  if (!rp_type_in(tensor->type, RP_T(INT8) | RP_T(INT4)) || !q || q->count < 1 ||
      q->block_size == RP_BY_BLOCK_SHAPE || rp_has_zero_points(q))
    return false;
  const size_t count = (size_t)q->count, length = rp_count(tensor) / count;
  *runs = q->block_size
              ? (rp_scale_runs){length, count, q->block_scales->data, q->block_scales->type}
              : (rp_scale_runs){length, count, q->scales, RP_FLOAT32};
  const size_t stated = q->block_size ? (size_t)q->block_size
                        : count == 1
                            ? length
                            : rp_shape_span(&tensor->shape, q->axis + 1, tensor->shape.rank);
  return length > 0 && length == stated && length * count == rp_count(tensor) &&
         runs->type != RP_BFLOAT16;
}

void rp_add_clamp(rp_action *action, rp_range range) {
  if (range.min != -INFINITY || range.max != INFINITY)
    rp_add_epilogue_step(
        action, (rp_epilogue_step){.kind = RP_EPILOGUE_CLAMP, .numbers = {range.min, range.max}});
}

void rp_add_rounding(rp_action *action, float scale, rp_byte_format format) {
  rp_add_epilogue_step(action, (rp_epilogue_step){.kind = RP_EPILOGUE_ROUND,
                                                  .numbers = {scale, rp_stored_zero(format),
                                                              (float)(format.min - format.flip),
                                                              (float)(format.max - format.flip)}});
}

const float *rp_lower_table(rp_lowering *into, const rp_byte_table *table, rp_type type) {
  float *results = rp_arena_take(into->memory, sizeof table->results, sizeof(float));
  for (size_t i = 0; results && i < sizeof table->results; i++)
    results[i] = (float)rp_read_integer(table->results, type, i);
  return results;
}

rp_status rp_lower_look_up(rp_op_context *context, rp_lowering *into, const rp_byte_table *table) {
  rp_action *map;
  RP_TRY(rp_add_map(context, into, RP_8_BIT_TYPES, &map));
  const float *results = rp_lower_table(into, table, context->outputs[0]->type);
  RP_HAVE(results);
  rp_add_epilogue_step(map, (rp_epilogue_step){.kind = RP_EPILOGUE_TABLE, .table = results});
  return RP_OK;
}
