/* Turns an action into launches with the encoder of its kind. The smallest encoders are here. */
#include "gpu/encoder.h"
#include "gpu/sources.h"

_Static_assert(sizeof(rp_gpu_window) == sizeof(rp_window), "one is copied into the other");

static rp_status encode_map(rp_encoder *encoder) {
  RP_TRY(rp_add_epilogues(encoder));
  /* A vector may span only results along which every operand has one stride. Each innermost axis of
   * a walk spans whole axes of the output, so the shortest divides the rest. */
  const size_t count = rp_count(encoder->action->outputs[0]);
  size_t width = count;
  for (int i = 0; i < RP_GPU_MAX_OPERANDS; i++) {
    const int length = encoder->launch->common.operands[i].lengths[0];
    if (length) width = RP_MIN(width, (size_t)length);
  }
  rp_use_lanes(encoder, rp_choose_lanes(encoder->device, width), width);
  const size_t blocks = rp_divide_up(width, (size_t)encoder->lanes);
  encoder->launch->own.map = (rp_gpu_map){(int)width, (int)blocks};
  encoder->items = count / width * blocks;
  return RP_END_LAUNCH(encoder, map, rp_source_map);
}

static rp_status add_resizing(rp_encoder *encoder, rp_gpu_image *own) {
  const rp_action *action = encoder->action;
  const int32_t *from = action->inputs[0]->shape.dims, *to = action->outputs[0]->shape.dims;
  own->rows = (rp_gpu_window){.input = from[1], .output = to[1]};
  own->columns = (rp_gpu_window){.input = from[2], .output = to[2]};
  rp_define(encoder, "METHOD", action->resize.blends ? "BILINEAR" : "NEAREST");
  RP_TRY(rp_pass_table(encoder, "ROW_SAMPLES", "sample", action->resize.rows,
                       (size_t)to[1] * sizeof(rp_sample)));
  return rp_pass_table(encoder, "COLUMN_SAMPLES", "sample", action->resize.columns,
                       (size_t)to[2] * sizeof(rp_sample));
}

static void add_pooling(rp_encoder *encoder, rp_gpu_image *own) {
  const rp_action *action = encoder->action;
  memcpy(&own->rows, &action->pool.windows[0], sizeof(rp_window));
  memcpy(&own->columns, &action->pool.windows[1], sizeof(rp_window));
  const bool unpools = action->kind == RP_ACT_UNPOOL;
  const char *mean = action->inputs[0]->type == RP_FLOAT32 ? "MEAN" : "BYTE_MEAN";
  const char *const methods[RP_FOLD_KINDS] = {
      [RP_FOLD_SUM] = mean, [RP_FOLD_MAX] = "MAXIMUM", [RP_FOLD_NORM] = "NORM"};
  rp_define(encoder, "METHOD", unpools ? "UNPOOL" : methods[action->pool.kind]);
  rp_define_number(encoder, "BY_COLUMNS", action->pool.goes_by_columns);
  const rp_tensor *index = unpools ? action->inputs[1] : action->outputs[1];
  if (index) rp_pass_tensor(encoder, "INDEX", index);
}

static rp_status encode_image(rp_encoder *encoder) {
  const rp_action *action = encoder->action;
  const rp_shape *shape = &action->outputs[0]->shape;
  const size_t channels = (size_t)shape->dims[3];
  rp_gpu_image *own = &encoder->launch->own.image;
  rp_use_lanes(encoder, rp_choose_lanes(encoder->device, channels), channels);
  own->channels = (int)channels;
  own->blocks = (int)rp_divide_up(channels, (size_t)encoder->lanes);
  encoder->items = rp_shape_span(shape, 0, 3) * (size_t)own->blocks;
  rp_pass_tensor(encoder, "INPUT", action->inputs[0]);
  if (action->kind == RP_ACT_RESIZE) RP_TRY(add_resizing(encoder, own));
  if (action->kind != RP_ACT_RESIZE) add_pooling(encoder, own);
  RP_TRY(rp_add_epilogues(encoder));
  return RP_END_LAUNCH(encoder, image, rp_source_image);
}

static rp_status encode_lstm_cell(rp_encoder *encoder) {
  const rp_action *action = encoder->action;
  encoder->items = rp_count(action->outputs[0]);
  encoder->launch->own.map.width = action->outputs[0]->shape.dims[1];
  rp_pass_tensor(encoder, "INPUT", action->inputs[0]);
  rp_pass_tensor(encoder, "LAST", action->inputs[1]);
  rp_pass_tensor(encoder, "OUTPUT", action->outputs[0]);
  rp_pass_tensor(encoder, "NEXT", action->outputs[1]);
  return RP_END_LAUNCH(encoder, map, rp_source_lstm_cell);
}

static rp_status check_size(const rp_tensor *tensor) {
  /* Kernels index with 32 bits, and look a little past the last element. */
  RP_SUPPORT(!tensor || (rp_count(tensor) > 0 && rp_count(tensor) <= INT32_MAX / 2),
             "a tensor of shape %s is empty or too large", RP_SHAPE_TEXT(&tensor->shape));
  return RP_OK;
}

rp_status rp_check_action(const rp_action *action) {
  for (int i = 0; i < RP_ACTION_INPUTS; i++) RP_TRY(check_size(action->inputs[i]));
  RP_TRY(check_size(action->outputs[0]));
  if (action->kind == RP_ACT_POOL) {
    const rp_window *windows = action->pool.windows;
    RP_SUPPORT((int64_t)windows[0].size * windows[1].size <= RP_MOST_SUMMED_BYTES,
               "its window is too large");
  }
  if (action->kind == RP_ACT_REDUCE)
    RP_TRY(rp_expect_lowerable(action->inputs[0],
                               RP_EPILOGUE_TYPES | RP_INDEX_TYPES | RP_T(INT16) | RP_T(BOOL)));
  switch (action->kind) {
    case RP_ACT_VIEW:
    case RP_ACT_COPY:
    case RP_ACT_GATHER:
    case RP_ACT_UPDATE: return rp_check_move(action);
    case RP_ACT_TYPED_MAP: return rp_check_typed_map(action);
    case RP_ACT_ATTENTION: return rp_check_attention(action);
    case RP_ACT_ROPE: return rp_check_rope(action);
    default: return rp_check_epilogue(action);
  }
}

rp_status rp_encode(rp_partition *partition, const rp_action *action) {
  rp_encoder encoder;
  rp_start_launch(partition, action, &encoder);
  switch (action->kind) {
    case RP_ACT_MAP: return encode_map(&encoder);
    case RP_ACT_GEMM: return rp_encode_gemm(&encoder);
    case RP_ACT_POOL:
    case RP_ACT_UNPOOL:
    case RP_ACT_RESIZE: return encode_image(&encoder);
    case RP_ACT_SOFTMAX:
    case RP_ACT_NORM:
    case RP_ACT_REDUCE: return rp_encode_reduction(&encoder);
    case RP_ACT_TYPED_MAP: return rp_encode_typed_map(&encoder);
    case RP_ACT_ATTENTION: return rp_encode_attention(&encoder);
    case RP_ACT_ROPE: return rp_encode_rope(&encoder);
    case RP_ACT_LSTM_CELL: return encode_lstm_cell(&encoder);
    default: return rp_encode_move(&encoder);
  }
}
