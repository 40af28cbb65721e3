/* SUM, MEAN and REDUCE_PROD, _MAX, _MIN, _ANY and _ALL: fold a tensor along a set of axes. */
#include <float.h>

#include "ops/reduce/axes.h"
#include "ops/reduce/reducer.h"
#include "ops/support/lowering.h"

enum { INPUT, AXES };

/* The variant is an rp_fold_kind, or this. */
enum { MEAN = RP_FOLD_KINDS };

typedef struct reduce {
  bool keeps_dims;
  rp_axes axes;
  rp_reducer reducer;
} reduce;

static rp_status init(rp_op_context *context) {
  enum { KEEP_DIMS };
  reduce *self = context->state;
  self->keeps_dims = rp_fb_bool(rp_builtin_options(context, RP_OPTIONS_REDUCER), KEEP_DIMS, false);
  return rp_expect_types(context->inputs[AXES], "the axes", RP_INDEX_TYPES);
}

/* An axis may be named twice, and a scalar ignores them all. */
static rp_status infer(rp_op_context *context) {
  reduce *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *axes = context->inputs[AXES];
  uint32_t chosen = 0;
  for (size_t i = 0; input->shape.rank > 0 && i < rp_count(axes); i++) {
    int axis;
    RP_TRY(rp_resolve_axis(rp_integer_at(axes, i), input->shape.rank, &axis));
    chosen |= 1U << axis;
  }
  self->axes = rp_collapse_axes(&input->shape, chosen);
  rp_shape shape = {0};
  for (int axis = 0; axis < input->shape.rank; axis++) {
    const bool is_chosen = chosen >> axis & 1;
    if (!is_chosen || self->keeps_dims)
      shape.dims[shape.rank++] = is_chosen ? 1 : input->shape.dims[axis];
  }
  return rp_op_set_output(context, 0, input->type, &shape);
}

static rp_status prepare(rp_op_context *context) {
  reduce *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *output = context->outputs[0];
  const bool is_mean = rp_variant(context) == MEAN;
  const rp_fold_kind kind = is_mean ? RP_FOLD_SUM : (rp_fold_kind)rp_variant(context);
  self->reducer = rp_plain_reducer(context, kind, is_mean);
  if (rp_type_in(input->type, RP_QUANTIZED_TYPES)) {
    if (kind == RP_FOLD_MAX || kind == RP_FOLD_MIN) {
      RP_TRY(rp_expect_same_quantization(input, "the input", output));
    } else if (input->quantization || output->quantization) {
      RP_TRY(rp_rescale_reducer(context, &self->reducer, RP_MAX(self->axes.length, 1)));
    }
  }
  return rp_prepare_axes(context, &self->axes);
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const reduce *self = context->state;
  const rp_reducer *reducer = &self->reducer;
  RP_TRY(prepare(context));
  RP_SUPPORT(self->axes.length > 0, "its input is empty");
  const bool is_rescaled = reducer->epilogue == RP_REDUCE_REQUANTIZE;
  RP_SUPPORT(!is_rescaled || reducer->kind == RP_FOLD_SUM,
             "there is no kernel for a quantised product");
  if (is_rescaled) RP_TRY(rp_expect_lowerable(context->inputs[INPUT], RP_8_BIT_TYPES));
  RP_SUPPORT(is_rescaled || !rp_type_in(reducer->type, RP_8_BIT_TYPES) ||
                 reducer->kind == RP_FOLD_MAX || reducer->kind == RP_FOLD_MIN,
             "there is no kernel for 8-bit results that wrap around");
  rp_action *action = rp_add_action(context, into, RP_ACT_REDUCE);
  RP_HAVE(action);
  action->reduce.axes = self->axes.chosen;
  action->reduce.kind = reducer->kind;
  action->reduce.is_mean = reducer->is_mean && !is_rescaled;
  if (!is_rescaled) return RP_OK;
  const rp_byte_finish finish = rp_reducer_byte_finish(reducer, self->axes.length);
  action->reduce.zero = reducer->input_zero;
  rp_add_rounding(action, finish.scale, finish.format);
  return RP_OK;
}

/* LiteRT's extremes of nothing are finite, and TensorFlow's are not. */
static float empty_float_result(const rp_op_context *context, const rp_reducer *reducer) {
  const float most = rp_is_translated(rp_node_of(context)->origin.def) ? INFINITY : FLT_MAX;
  const float identities[RP_FOLD_KINDS] = {
      [RP_FOLD_MAX] = -most, [RP_FOLD_MIN] = most, [RP_FOLD_PRODUCT] = 1};
  return reducer->is_mean ? NAN : identities[reducer->kind];
}

static int64_t empty_integer_result(const rp_reducer *reducer, const rp_tensor *output) {
  const bool is_wide = output->type == RP_INT64;
  if (reducer->kind == RP_FOLD_MAX) return is_wide ? INT64_MIN : reducer->limits.min;
  if (reducer->kind == RP_FOLD_MIN) return is_wide ? INT64_MAX : reducer->limits.max;
  const int identity = reducer->kind == RP_FOLD_PRODUCT;
  if (reducer->epilogue != RP_REDUCE_REQUANTIZE) return identity;
  return rp_quantize_range(output, (rp_range){(float)identity, (float)identity}).min;
}

static void reduce_empty(const rp_op_context *context, const rp_reducer *reducer) {
  const rp_tensor *output = context->outputs[0];
  for (size_t i = 0, count = rp_count(output); i < count; i++) {
    if (output->type == RP_FLOAT32) {
      ((float *)output->data)[i] = empty_float_result(context, reducer);
    } else if (output->type == RP_FLOAT64) {
      ((double *)output->data)[i] = empty_float_result(context, reducer);
    } else {
      rp_write_integer(output->data, output->type, i, empty_integer_result(reducer, output));
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  const reduce *self = context->state;
  if (self->axes.length == 0) {
    reduce_empty(context, &self->reducer);
  } else {
    rp_fold_axes(context, &self->axes, rp_reducer_cycles(&self->reducer), rp_reduce,
                 &self->reducer);
  }
  return RP_OK;
}

static void run_tile(const rp_op_context *context, rp_interval rows) {
  const reduce *self = context->state;
  rp_fold_tile(context, &self->axes, rows, rp_reduce, &self->reducer);
}

static rp_tiling find_tiling(rp_op_context *context) {
  if (!rp_axes_keep_rows(context, &((const reduce *)context->state)->axes)) return (rp_tiling){0};
  return (rp_tiling){.run = run_tile,
                     .inputs = RP_INPUT(INPUT),
                     .cycles = (double)context->inputs[INPUT]->bytes / 20};
}

/* Float sums and all products would round differently in another order. */
static bool reorder(rp_op_context *context, const int *order, bool applies) {
  reduce *self = context->state;
  const rp_tensor *input = context->inputs[INPUT];
  const int kind = rp_variant(context);
  const rp_shape stored = rp_permuted_shape(&input->shape, order);
  uint32_t chosen = 0;
  for (int axis = 0; axis < stored.rank; axis++)
    chosen |= (self->axes.chosen >> order[axis] & 1) << axis;
  const rp_axes axes = rp_collapse_axes(&stored, chosen);
  if (applies) self->axes = axes;
  return !axes.is_scattered && kind != RP_FOLD_PRODUCT &&
         (!rp_type_in(input->type, RP_FLOAT_TYPES) || kind == RP_FOLD_MAX || kind == RP_FOLD_MIN);
}

static rp_meaning describe(const rp_op_context *context) {
  const rp_axes *axes = &((const reduce *)context->state)->axes;
  const bool has_rows =
      context->inputs[INPUT]->type == RP_FLOAT32 && axes->inner == 1 && !axes->is_scattered;
  if (has_rows && rp_variant(context) == MEAN) return (rp_meaning){.kind = RP_MEANS_ROW_MEAN};
  const bool sums = has_rows && rp_variant(context) == RP_FOLD_SUM;
  return (rp_meaning){.kind = sums ? RP_MEANS_ROW_SUM : RP_MEANS_OTHER};
}

#define NUMBERS (RP_T(FLOAT32) | RP_T(FLOAT64) | RP_INDEX_TYPES | RP_QUANTIZED_TYPES)
#define ORDERS(kind) ((int)(kind) == RP_FOLD_MAX || (int)(kind) == RP_FOLD_MIN)
#define REDUCTION(op_name, kind, accepted, text)                                         \
  {                                                                                      \
    .op = {.name = (op_name),                                                            \
           .inputs = "input; axes",                                                      \
           .outputs = "output",                                                          \
           .state_size = sizeof(reduce),                                                 \
           .init = init,                                                                 \
           .infer = infer,                                                               \
           .invoke = invoke},                                                            \
    .prepare = prepare, .lower = lower, .find_tiling = find_tiling, .types = (accepted), \
    .flags = ORDERS(kind) ? RP_OP_KEEPS_SUBNORMALS : 0, .shape_inputs = RP_INPUT(AXES),  \
    .describe = describe, .reorder = reorder, .variant = (kind), .notes = (text)         \
  }

static const char extreme_notes[] = "NaN is ignored. Both tensors have the same quantisation.";

const rp_operator rp_op_sum = REDUCTION("SUM", RP_FOLD_SUM, NUMBERS, NULL);
const rp_operator rp_op_mean =
    REDUCTION("MEAN", MEAN, NUMBERS, "A mean of plain integers rounds toward zero.");
const rp_operator rp_op_reduce_prod = REDUCTION("REDUCE_PROD", RP_FOLD_PRODUCT, NUMBERS, NULL);
const rp_operator rp_op_reduce_max =
    REDUCTION("REDUCE_MAX", RP_FOLD_MAX, NUMBERS | RP_T(BOOL), extreme_notes);
const rp_operator rp_op_reduce_min =
    REDUCTION("REDUCE_MIN", RP_FOLD_MIN, NUMBERS | RP_T(BOOL), extreme_notes);
const rp_operator rp_op_reduce_any = REDUCTION("REDUCE_ANY", RP_FOLD_MAX, RP_T(BOOL), NULL);
const rp_operator rp_op_reduce_all = REDUCTION("REDUCE_ALL", RP_FOLD_MIN, RP_T(BOOL), NULL);
