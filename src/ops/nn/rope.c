#include "ops/nn/rope.h"

#include "kernels/attention.h"
#include "ops/support/lowering.h"

static rp_status prepare(rp_op_context *context) {
  rp_rope *self = context->state;
  const rp_shape *output = &context->outputs[0]->shape;
  self->rank = 0;
  self->dims[0] = 1;
  for (int back = 2; back <= output->rank; back++) {
    if (output->dims[output->rank - back] == 1) continue;
    for (int i = 0; i < RP_ROPE_INPUTS; i++) {
      const rp_shape *shape = &context->inputs[i]->shape;
      const int axis = shape->rank - back;
      self->strides[self->rank][i] =
          axis < 0 || shape->dims[axis] == 1 ? 0 : rp_shape_span(shape, axis + 1, shape->rank);
    }
    self->dims[self->rank++] = (size_t)output->dims[output->rank - back];
  }
  rp_node_of(context)->work.kernel = "rope";
  return RP_OK;
}

static size_t row_length(const rp_op_context *context) {
  const rp_shape *shape = &context->outputs[0]->shape;
  return (size_t)shape->dims[shape->rank - 1];
}

/* The rows differ along the innermost axis only. */
static void rotate_run(const rp_op_context *context, size_t first, size_t rows) {
  const rp_rope *self = context->state;
  const size_t length = row_length(context);
  size_t offsets[RP_ROPE_INPUTS];
  memcpy(offsets, self->first_columns, sizeof offsets);
  for (size_t axis = 0, rest = first; rest > 0; rest /= self->dims[axis++]) {
    for (size_t i = 0; i < RP_ROPE_INPUTS; i++)
      offsets[i] += rest % self->dims[axis] * self->strides[axis][i];
  }
  for (size_t half = 0; half < 2; half++) {
    rp_product_pairs job = {
        .rows = rows,
        .length = length / 2,
        .negates = {self->negates[2 * half], self->negates[2 * half + 1]},
        .output = (float *)context->outputs[0]->data + first * length + half * length / 2,
        .output_stride = length};
    for (size_t i = 0, input = half * RP_HALF_FACTORS; i < RP_HALF_FACTORS; i++, input++) {
      job.factors[i] = (const float *)context->inputs[input]->data + offsets[input];
      job.strides[i] = self->strides[0][input];
    }
    RP_KERNELS(context, attention)->add_pairs(&job);
  }
}

static void rotate_rows(const void *job, size_t first, size_t end, size_t thread) {
  enum { MOST_ROWS = 32 }; /* so that the second half finds them in the cache */
  (void)thread;
  const rp_op_context *context = job;
  const size_t run = ((const rp_rope *)context->state)->dims[0];
  for (size_t rows; first < end; first += rows) {
    rows = RP_MIN(RP_MIN(run - first % run, end - first), MOST_ROWS);
    rotate_run(context, first, rows);
  }
}

static rp_status invoke(rp_op_context *context) {
  const size_t length = row_length(context);
  rp_run_ranges(context, rp_count(context->outputs[0]) / length, (double)length / 2, rotate_rows,
                context);
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  RP_TRY(prepare(context));
  rp_action *action = rp_add_whole_node(context, into, RP_ACT_ROPE);
  RP_HAVE(action);
  action->rope = context->state;
  return RP_OK;
}

rp_status rp_replace_with_rope(rp_node *node, const rp_rope *rope) {
  static const rp_operator op = {
      .op = {.name = "ADD", .state_size = sizeof(rp_rope), .invoke = invoke},
      .prepare = prepare,
      .lower = lower};
  return rp_node_replace(node, &op, rope);
}
