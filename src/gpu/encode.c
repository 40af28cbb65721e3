/* Turns an action into a launch with the encoder of its kind. The smallest encoders are here. */
#include "gpu/encoder.h"
#include "gpu/sources.h"

_Static_assert(sizeof(rp_gpu_arguments) + 2 * sizeof(uint64_t) <= 1024, "OpenCL promises no more");
_Static_assert(sizeof(rp_gpu_window) == sizeof(rp_window), "one is copied into the other");

static rp_status encode_map(rp_encoder *encoder) {
  /* A vector may span only results along which every operand has one stride. Each innermost axis of
   * a walk spans whole axes of the output, so the shortest divides the rest. */
  size_t width = rp_count(encoder->action->outputs[0]);
  for (int i = 0; i < RP_GPU_MAX_OPERANDS; i++) {
    const int length = encoder->arguments->operands[i].walk.lengths[0];
    if (length) width = RP_MIN(width, (size_t)length);
  }
  encoder->kernel = rp_source_map;
  encoder->lanes = rp_choose_lanes(encoder, width);
  encoder->arguments->width = (int)width;
  encoder->arguments->blocks = (int)rp_divide_up(width, (size_t)encoder->lanes);
  encoder->items =
      rp_count(encoder->action->outputs[0]) / width * (size_t)encoder->arguments->blocks;
  return RP_OK;
}

static rp_status encode_resize(rp_encoder *encoder) {
  const rp_action *action = encoder->action;
  const int32_t *from = action->inputs[0]->shape.dims, *to = action->outputs[0]->shape.dims;
  rp_gpu_arguments *arguments = encoder->arguments;
  arguments->rows = (rp_gpu_window){.input = from[1], .output = to[1]};
  arguments->columns = (rp_gpu_window){.input = from[2], .output = to[2]};
  rp_define(encoder, "METHOD", action->resize.blends ? "BILINEAR" : "NEAREST");
  RP_TRY(rp_copy_constant(encoder->partition, action->resize.rows,
                          (size_t)to[1] * sizeof(rp_sample), &arguments->samples[0]));
  return rp_copy_constant(encoder->partition, action->resize.columns,
                          (size_t)to[2] * sizeof(rp_sample), &arguments->samples[1]);
}

static rp_status encode_image(rp_encoder *encoder) {
  const rp_action *action = encoder->action;
  const rp_shape *shape = &action->outputs[0]->shape;
  rp_gpu_arguments *arguments = encoder->arguments;
  encoder->kernel = rp_source_image;
  encoder->lanes = rp_choose_lanes(encoder, (size_t)shape->dims[3]);
  arguments->channels = shape->dims[3];
  arguments->blocks = (int)rp_divide_up((size_t)shape->dims[3], (size_t)encoder->lanes);
  encoder->items = rp_shape_span(shape, 0, 3) * (size_t)arguments->blocks;
  if (action->kind == RP_ACT_RESIZE) return encode_resize(encoder);
  memcpy(&arguments->rows, &action->pool.windows[0], sizeof(rp_window));
  memcpy(&arguments->columns, &action->pool.windows[1], sizeof(rp_window));
  const bool unpools = action->kind == RP_ACT_UNPOOL;
  const char *mean = action->inputs[0]->type == RP_FLOAT32 ? "MEAN" : "BYTE_MEAN";
  const char *const methods[RP_FOLD_KINDS] = {
      [RP_FOLD_SUM] = mean, [RP_FOLD_MAX] = "MAXIMUM", [RP_FOLD_NORM] = "NORM"};
  rp_define(encoder, "METHOD", unpools ? "UNPOOL" : methods[action->pool.kind]);
  rp_define_number(encoder, "BY_COLUMNS", action->pool.goes_by_columns);
  if (unpools || action->outputs[1])
    rp_define(encoder, "INDEX",
              rp_opencl_type((unpools ? encoder->input_types : encoder->output_types)[1]));
  return RP_OK;
}

static rp_status encode_lstm_cell(rp_encoder *encoder) {
  const rp_tensor *output = encoder->action->outputs[0];
  encoder->kernel = rp_source_lstm_cell;
  encoder->items = rp_count(output);
  encoder->arguments->channels = output->shape.dims[1];
  rp_define(encoder, "LAST", rp_opencl_type(encoder->input_types[1]));
  rp_define(encoder, "NEXT", rp_opencl_type(encoder->output_types[1]));
  return RP_OK;
}

static bool is_move(const rp_action *action) {
  return action->kind == RP_ACT_VIEW || action->kind == RP_ACT_COPY ||
         action->kind == RP_ACT_GATHER;
}

rp_status rp_check_action(const rp_action *action) {
  /* Kernels index with 32 bits, and look a little past the last element. */
  const size_t most_elements = INT32_MAX / 2;
  const rp_tensor *const tensors[] = {action->inputs[0], action->inputs[1], action->outputs[0]};
  for (size_t i = 0; i < RP_LENGTH(tensors); i++) {
    RP_SUPPORT(!tensors[i] || (rp_count(tensors[i]) > 0 && rp_count(tensors[i]) <= most_elements),
               "a tensor of shape %s is empty or too large", RP_SHAPE_TEXT(&tensors[i]->shape));
  }
  if (action->kind == RP_ACT_POOL) {
    const rp_window *windows = action->pool.windows;
    RP_SUPPORT((int64_t)windows[0].size * windows[1].size <= RP_MOST_SUMMED_BYTES,
               "its window is too large");
  }
  if (action->kind == RP_ACT_REDUCE)
    RP_TRY(rp_expect_lowerable(action->inputs[0],
                               RP_EPILOGUE_TYPES | RP_INDEX_TYPES | RP_T(INT16) | RP_T(BOOL)));
  return is_move(action) ? rp_check_move(action) : rp_check_epilogue(action);
}

static rp_status encode_kind(rp_encoder *encoder) {
  if (is_move(encoder->action)) return rp_encode_move(encoder);
  if (encoder->action->kind == RP_ACT_GEMM && encoder->action->gemm.is_dynamic_range) {
    encoder->input_types[0] = RP_INT16;
    encoder->arguments->inputs[0] = encoder->partition->quantized_place;
  }
  rp_define(encoder, "INPUT", rp_opencl_type(encoder->input_types[0]));
  rp_define(encoder, "OUTPUT", rp_opencl_type(encoder->output_types[0]));
  if (rp_has_epilogue(encoder->action)) RP_TRY(rp_encode_epilogue(encoder));
  switch (encoder->action->kind) {
    case RP_ACT_MAP: return encode_map(encoder);
    case RP_ACT_GEMM: return rp_encode_gemm(encoder);
    case RP_ACT_SOFTMAX:
    case RP_ACT_QUANTIZE:
    case RP_ACT_REDUCE: return rp_encode_reduction(encoder);
    case RP_ACT_LSTM_CELL: return encode_lstm_cell(encoder);
    default: return encode_image(encoder);
  }
}

rp_status rp_encode(rp_partition *partition, const rp_action *action, rp_launch *launch) {
  rp_gpu_arguments *arguments = &launch->arguments;
  rp_encoder encoder = {
      .partition = partition, .action = action, .arguments = arguments, .lanes = 4};
  for (int i = 0; i < 2; i++) {
    if (action->inputs[i])
      RP_TRY(
          rp_locate(partition, action->inputs[i], &arguments->inputs[i], &encoder.input_types[i]));
    if (action->outputs[i])
      RP_TRY(rp_locate(partition, action->outputs[i], &arguments->outputs[i],
                       &encoder.output_types[i]));
  }
  RP_TRY(encode_kind(&encoder));
  rp_define_number(&encoder, "LANES", encoder.lanes);
  RP_SUPPORT(encoder.length < sizeof encoder.definitions && encoder.items <= INT32_MAX,
             "it is too large for one kernel");
  arguments->items = (int)encoder.items;
  const char *const pieces[] = {encoder.definitions, rp_source_arguments, rp_source_common,
                                encoder.kernel};
  RP_TRY(rp_device_program(partition->device, pieces, RP_LENGTH(pieces), &launch->program));
  const rp_program *program = launch->program;
  RP_SUPPORT(encoder.team <= program->largest_group,
             "the device cannot run %zu work-items together", encoder.team);
  launch->has_fixed_group = encoder.team > 0;
  launch->group = encoder.team ? encoder.team
                               : RP_CLAMP(2 * program->group_multiple, 1, program->largest_group);
  return RP_OK;
}
