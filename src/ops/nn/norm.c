#include "ops/nn/norm.h"

#include "ops/support/lowering.h"

static rp_status prepare(rp_op_context *context) {
  const rp_norm *self = context->state;
  rp_node_of(context)->work.kernel = self->how.centres ? "layer-norm" : "rms-norm";
  return RP_OK;
}

static size_t row_count(const rp_op_context *context) {
  return rp_count(context->outputs[0]) / ((const rp_norm *)context->state)->length;
}

static double row_cycles(const rp_norm *self) { return 40 + (double)self->length / 3; }

static void normalize_rows(const void *job, size_t first, size_t end, size_t thread) {
  (void)thread;
  const rp_op_context *context = job;
  const rp_norm *self = context->state;
  rp_standardization how = self->how;
  for (int i = 0; i < self->scale_count; i++) how.scales[i] = context->inputs[1 + i]->data;
  if (context->input_count > 1 + self->scale_count)
    how.bias = context->inputs[1 + self->scale_count]->data;
  const rp_rows rows = {(const float *)context->inputs[0]->data + first * self->length,
                        (float *)context->outputs[0]->data + first * self->length, end - first,
                        self->length};
  RP_KERNELS(context, normalize)->standardize(rows, &how);
}

static rp_status invoke(rp_op_context *context) {
  rp_run_ranges(context, row_count(context), row_cycles(context->state), normalize_rows, context);
  return RP_OK;
}

static void run_tile(const rp_op_context *context, rp_interval tile) {
  const rp_interval rows = rp_items_of_rows(context, tile, row_count(context));
  normalize_rows(context, rows.first, rows.end, 0);
}

static rp_tiling find_tiling(rp_op_context *context) {
  const size_t tiled_rows = rp_row_count(context->outputs[0]);
  if (tiled_rows == 1 || row_count(context) % tiled_rows != 0) return (rp_tiling){0};
  return (rp_tiling){.run = run_tile,
                     .inputs = RP_INPUT(0),
                     .cycles = (double)row_count(context) * row_cycles(context->state)};
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const rp_norm *self = context->state;
  rp_action *action = rp_add_action(context, into, RP_ACT_NORM);
  RP_HAVE(action);
  for (int i = 0; i < context->input_count - 1; i++)
    action->inputs[RP_FIRST_NORM_TERM + (i < self->scale_count ? i : RP_NORM_SCALES)] =
        context->inputs[1 + i];
  action->norm.length = self->length;
  action->norm.how = self->how;
  return RP_OK;
}

rp_status rp_replace_with_norm(rp_node *node, const rp_norm *norm) {
  static const rp_operator op = {
      .op = {.name = "MUL", .state_size = sizeof(rp_norm), .invoke = invoke},
      .prepare = prepare,
      .lower = lower,
      .find_tiling = find_tiling};
  return rp_node_replace(node, &op, norm);
}
