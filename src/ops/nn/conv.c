/* Convolutions, which differ in how their filter is stored:
 *
 *   CONV_2D            [output channels, height, width, input channels of a group]
 *   DEPTHWISE_CONV_2D  [1, height, width, output channels]; each input channel is a group
 *   CONV_3D            [depth, height, width, input channels, output channels] */
#include "ops/nn/layer.h"

enum { INPUT, FILTER, BIAS };
enum { CONV_2D, DEPTHWISE, CONV_3D };

typedef struct conv {
  rp_gemm_plan *plan;
  rp_convolution convolution;
} conv;

static rp_status init(rp_op_context *context) {
  static const rp_convolution_slots slots_2d = {
      {RP_NO_SLOT, 2, 1}, {RP_NO_SLOT, 5, 4}, .activation = 3, .sum_type = 6};
  /* The stored depth multiplier is not read: the shapes say it, and old files have it wrong. */
  static const rp_convolution_slots slots_depthwise = {
      {RP_NO_SLOT, 2, 1}, {RP_NO_SLOT, 6, 5}, .activation = 4, .sum_type = RP_NO_SLOT};
  rp_convolution *convolution = &((conv *)context->state)->convolution;
  switch (rp_variant(context)) {
    case CONV_2D: return rp_read_convolution(context, RP_OPTIONS_CONV_2D, &slots_2d, convolution);
    case DEPTHWISE:
      return rp_read_convolution(context, RP_OPTIONS_DEPTHWISE_CONV_2D, &slots_depthwise,
                                 convolution);
    default:
      return rp_read_convolution(context, RP_OPTIONS_CONV_3D, &rp_conv_3d_slots, convolution);
  }
}

/* Each of these fills in a view that has its tensor, for an input with that many channels. */
static rp_status view_2d_filter(int32_t channels, rp_weights_view *view) {
  const int32_t *dims = view->tensor->shape.dims, groups = channels / dims[3];
  RP_CHECK(channels % dims[3] == 0, "the input has %d channels, but the filter %s takes %d",
           channels, RP_SHAPE_TEXT(&view->tensor->shape), dims[3]);
  RP_CHECK(dims[0] % groups == 0, "the filter's %d output channels do not divide into %d groups",
           dims[0], groups);
  const ptrdiff_t columns = dims[0] / groups, depth = (ptrdiff_t)dims[1] * dims[2] * dims[3];
  *view = (rp_weights_view){.tensor = view->tensor,
                            .matrices = (size_t)groups,
                            .columns = (size_t)columns,
                            .channels = (size_t)dims[3],
                            .matrix_stride = columns * depth,
                            .column_stride = depth,
                            .tap_strides = {0, (ptrdiff_t)dims[2] * dims[3], dims[3]},
                            .channel_stride = 1};
  return RP_OK;
}

static rp_status view_depthwise_filter(int32_t channels, rp_weights_view *view) {
  const int32_t *dims = view->tensor->shape.dims, multiplier = dims[3] / channels;
  RP_CHECK(dims[0] == 1, "the filter %s does not start with 1",
           RP_SHAPE_TEXT(&view->tensor->shape));
  RP_CHECK(dims[3] % channels == 0, "the filter's %d channels are not a multiple of the input's %d",
           dims[3], channels);
  *view = (rp_weights_view){.tensor = view->tensor,
                            .matrices = (size_t)channels,
                            .columns = (size_t)multiplier,
                            .channels = 1,
                            .matrix_stride = multiplier,
                            .column_stride = 1,
                            .tap_strides = {0, (ptrdiff_t)dims[2] * dims[3], dims[3]},
                            .channel_stride = 1,
                            .column_axis = 3};
  return RP_OK;
}

static rp_status view_3d_filter(int32_t channels, rp_weights_view *view) {
  const int32_t *dims = view->tensor->shape.dims;
  RP_CHECK(channels == dims[3], "the input has %d channels, but the filter %s takes %d", channels,
           RP_SHAPE_TEXT(&view->tensor->shape), dims[3]);
  const ptrdiff_t tap = (ptrdiff_t)dims[3] * dims[4];
  *view = (rp_weights_view){.tensor = view->tensor,
                            .matrices = 1,
                            .columns = (size_t)dims[4],
                            .channels = (size_t)dims[3],
                            .column_stride = 1,
                            .tap_strides = {tap * dims[2] * dims[1], tap * dims[2], tap},
                            .channel_stride = dims[4],
                            .column_axis = 4};
  return RP_OK;
}

/* Also follows the rewrites, which can have replaced the input by one without padding. */
static rp_status fit(rp_op_context *context, rp_weights_view *view) {
  conv *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *filter = context->inputs[FILTER];
  const int kind = rp_variant(context), rank = kind == CONV_3D ? 5 : 4;
  RP_TRY(rp_expect_rank(input, "the input", rank));
  RP_TRY(rp_expect_rank(filter, "the filter", rank));
  const int32_t channels = input->shape.dims[rank - 1];
  RP_CHECK(channels > 0, "the input %s has no channels", RP_SHAPE_TEXT(&input->shape));
  RP_CHECK(rp_count(filter) > 0, "the filter %s is empty", RP_SHAPE_TEXT(&filter->shape));
  view->tensor = filter;
  RP_TRY((kind == CONV_2D     ? view_2d_filter
          : kind == DEPTHWISE ? view_depthwise_filter
                              : view_3d_filter)(channels, view));
  return rp_fit_convolution(context, &self->convolution, &input->shape,
                            filter->shape.dims + (kind != CONV_3D));
}

static rp_status infer(rp_op_context *context) {
  const conv *self = context->state;
  rp_weights_view view;
  RP_TRY(fit(context, &view));
  return rp_set_convolution_output(context, &self->convolution, context->inputs[INPUT],
                                   (int32_t)(view.matrices * view.columns));
}

static bool has_one_scale(const rp_quantization *quantization) {
  for (int32_t i = 1; quantization && i < quantization->count; i++) {
    if (rp_scale_at(quantization, (size_t)i) != rp_scale_at(quantization, 0)) return false;
  }
  return true;
}

static rp_status make_problem(rp_op_context *context, rp_gemm_problem *problem) {
  const conv *self = context->state;
  rp_weights_view view;
  RP_TRY(fit(context, &view));
  if (view.tensor->quantization && view.tensor->quantization->block_shape)
    RP_TRY(rp_expect_scales(view.tensor, "the filter"));
  *problem = rp_convolution_problem(context, &self->convolution, context->inputs[INPUT],
                                    context->inputs[BIAS]);
  problem->weights = view;
  problem->has_groups = true;
  /* With so few taps, real weights are faster and closer than dynamic range. */
  problem->has_real_weights = rp_variant(context) == DEPTHWISE;
  /* No option says so: LiteRT goes by the filter. */
  problem->quantizes_symmetrically = view.matrices == 1 && has_one_scale(view.tensor->quantization);
  return RP_OK;
}

static rp_status lower(rp_op_context *context, struct rp_lowering *into) {
  rp_gemm_problem problem;
  struct rp_action *action;
  RP_SUPPORT(rp_variant(context) != CONV_3D, "there is no kernel for three dimensions");
  RP_TRY(make_problem(context, &problem));
  return rp_lower_gemm(context, into, &problem, &action);
}

static rp_status prepare(rp_op_context *context) {
  rp_gemm_problem problem;
  RP_TRY(make_problem(context, &problem));
  return rp_gemm_prepare(context, &problem, 0, &((conv *)context->state)->plan);
}

static rp_status invoke(rp_op_context *context) {
  rp_gemm_run(context, ((const conv *)context->state)->plan, rp_layer_call(context));
  return RP_OK;
}

static rp_interval reach(const rp_op_context *context, rp_interval rows) {
  return rp_window_reach(&((const conv *)context->state)->convolution.windows[RP_HEIGHT_AXIS],
                         rows);
}

static rp_tiling find_tiling(rp_op_context *context) {
  rp_gemm_problem problem;
  if (rp_variant(context) == CONV_3D || make_problem(context, &problem) != RP_OK)
    return (rp_tiling){0};
  const rp_window *rows = &problem.windows[RP_HEIGHT_AXIS];
  rp_tiling tiling = rp_find_layer_tiling(context, &problem);
  if (rows->size > 1 || rows->stride > 1 || rows->input != rows->output) tiling.reach = reach;
  return tiling;
}

static rp_meaning describe(const rp_op_context *context) {
  static const int channel_axes[] = {[CONV_2D] = 0, [DEPTHWISE] = 3, [CONV_3D] = 4};
  const rp_tensor *const *inputs = context->inputs;
  const bool is_plain = inputs[INPUT]->type == RP_FLOAT32 && inputs[FILTER]->type == RP_FLOAT32 &&
                        inputs[BIAS] && inputs[BIAS]->type == RP_FLOAT32;
  return (rp_meaning){.kind = is_plain ? RP_MEANS_CONVOLUTION : RP_MEANS_OTHER,
                      .range = ((const conv *)context->state)->convolution.range,
                      .channel_axis = channel_axes[rp_variant(context)]};
}

#define CONV(op_name, kind, input_types, fusions, text)                                       \
  {                                                                                           \
    .op = {.name = (op_name),                                                                 \
           .inputs = "input; filter; bias?",                                                  \
           .outputs = "output",                                                               \
           .state_size = sizeof(conv),                                                        \
           .init = init,                                                                      \
           .infer = infer,                                                                    \
           .invoke = invoke},                                                                 \
    .prepare = prepare, .lower = lower, .find_tiling = find_tiling, .types = (input_types),   \
    .flags = RP_OP_FUSES_CLAMP | (fusions), .half_inputs = RP_INPUT(FILTER) | RP_INPUT(BIAS), \
    .block_shape_inputs = RP_INPUT(FILTER), .describe = describe, .variant = (kind),          \
    .notes = (text)                                                                           \
  }

const rp_operator rp_op_conv_2d = CONV(
    "CONV_2D", CONV_2D, RP_T(FLOAT32) | RP_QUANTIZED_TYPES, RP_OP_FUSES_SUM | RP_OP_FUSES_PADDING,
    "Grouped and dilated too. The filter may be int8 or int4 for any input.");
const rp_operator rp_op_depthwise_conv_2d =
    CONV("DEPTHWISE_CONV_2D", DEPTHWISE, RP_T(FLOAT32) | RP_QUANTIZED_TYPES, RP_OP_FUSES_PADDING,
         "The filter may be int8 or int4 for any input; a float32 input is then not quantised.");
const rp_operator rp_op_conv_3d = CONV("CONV_3D", CONV_3D, RP_T(FLOAT32), RP_OP_FUSES_SUM, NULL);
