/* ARG_MAX and ARG_MIN: the first position along an axis that holds the extreme value. */
#include "kernels/arg_max.h"

#include "base/half.h"
#include "ops/reduce/axes.h"
#include "ops/support/lowering.h"

enum { INPUT, AXIS };

static const double element_cycles = 0.3;

typedef struct arg_max {
  bool is_min;
  rp_type input_type, output_type;
  const rp_arg_max_kernels *kernels;
  rp_axes axes;
} arg_max;

static rp_status init(rp_op_context *context) {
  enum { OUTPUT_TYPE };
  arg_max *self = context->state;
  self->is_min = rp_variant(context) == RP_FOLD_MIN;
  const rp_fb_table options =
      rp_builtin_options(context, self->is_min ? RP_OPTIONS_ARG_MIN : RP_OPTIONS_ARG_MAX);
  const uint8_t type = rp_fb_byte(options, OUTPUT_TYPE, RP_FLOAT32);
  RP_CHECK(type == RP_INT32 || type == RP_INT64,
           "output_type is type number %d, but must be int32 or int64", type);
  self->input_type = context->inputs[INPUT]->type;
  self->output_type = (rp_type)type;
  self->kernels = RP_KERNELS(context, arg_max);
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  arg_max *self = context->state;
  const rp_shape *input = &context->inputs[INPUT]->shape;
  int axis;
  RP_TRY(rp_read_axis(context->inputs[AXIS], input, &axis));
  RP_CHECK(input->dims[axis] > 0, "axis %d of %s is empty", axis, RP_SHAPE_TEXT(input));
  self->axes = rp_collapse_axes(input, 1U << axis);
  rp_shape shape = {0};
  RP_TRY(rp_shape_extend(&shape, input, 0, axis));
  RP_TRY(rp_shape_extend(&shape, input, axis + 1, input->rank));
  return rp_op_set_output(context, 0, self->output_type, &shape);
}

/* Returns a key that is largest for the wanted element, in ARG_MIN as well as ARG_MAX. */
static int64_t key_at(const arg_max *self, const void *input, size_t at) {
  if (self->input_type == RP_FLOAT64) {
    const double real = ((const double *)input)[at];
    return rp_double_order(self->is_min ? -real : real);
  }
  const int64_t value = self->input_type == RP_INT32 ? ((const int32_t *)input)[at]
                                                     : rp_read_integer(input, self->input_type, at);
  return self->is_min ? ~value : value;
}

static void search_by_keys(const arg_max *self, const rp_fold *job) {
  for (size_t w = 0; w < job->windows; w++) {
    for (size_t c = 0; c < job->count; c++) {
      int64_t best = INT64_MIN, best_tap = 0;
      for (size_t tap = 0; tap < job->taps; tap++) {
        const int64_t rank =
            key_at(self, job->input, w * job->window_stride + tap * job->channels + c);
        if (rank > best) best_tap = (int64_t)tap;
        best = RP_MAX(best, rank);
      }
      rp_write_integer(job->output, self->output_type, w * job->channels + c, best_tap);
    }
  }
}

static void search(const void *opaque, const rp_fold *job) {
  const arg_max *self = opaque;
  const bool is_wide = self->output_type == RP_INT64;
  if (self->input_type == RP_FLOAT32) {
    self->kernels->floats(job, self->is_min, is_wide);
  } else if (rp_type_in(self->input_type, RP_8_BIT_TYPES)) {
    const uint8_t flip = self->input_type == RP_INT8 ? 0x80 : 0;
    self->kernels->bytes(job, self->is_min ? (uint8_t)~flip : flip, is_wide);
  } else {
    search_by_keys(self, job);
  }
}

static rp_status invoke(rp_op_context *context) {
  const arg_max *self = context->state;
  rp_fold_axes(context, &self->axes, element_cycles, search, self);
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  rp_action *action = rp_add_action(context, into, RP_ACT_REDUCE);
  RP_HAVE(action);
  action->reduce.axes = ((const arg_max *)context->state)->axes.chosen;
  action->reduce.kind = (rp_fold_kind)rp_variant(context);
  action->reduce.gives_position = true;
  return RP_OK;
}

static void run_tile(const rp_op_context *context, rp_interval rows) {
  const arg_max *self = context->state;
  rp_fold_tile(context, &self->axes, rows, search, self);
}

static rp_tiling find_tiling(rp_op_context *context) {
  if (!rp_axes_keep_rows(context, &((const arg_max *)context->state)->axes)) return (rp_tiling){0};
  return (rp_tiling){.run = run_tile,
                     .inputs = RP_INPUT(INPUT),
                     .cycles = element_cycles * (double)rp_count(context->inputs[INPUT])};
}

#define SEARCH(op_name, kind)                                                                  \
  {                                                                                            \
    .op = {.name = (op_name),                                                                  \
           .inputs = "input; axis",                                                            \
           .outputs = "output",                                                                \
           .state_size = sizeof(arg_max),                                                      \
           .init = init,                                                                       \
           .infer = infer,                                                                     \
           .invoke = invoke},                                                                  \
    .lower = lower, .find_tiling = find_tiling,                                                \
    .types = RP_T(FLOAT32) | RP_T(FLOAT64) | RP_INDEX_TYPES | RP_QUANTIZED_TYPES | RP_T(BOOL), \
    .flags = RP_OP_SETS_TYPES | RP_OP_KEEPS_SUBNORMALS, .shape_inputs = RP_INPUT(AXIS),        \
    .variant = (kind), .notes = "The first of equal values wins. NaN is ignored."              \
  }

const rp_operator rp_op_arg_max = SEARCH("ARG_MAX", RP_FOLD_MAX);
const rp_operator rp_op_arg_min = SEARCH("ARG_MIN", RP_FOLD_MIN);
