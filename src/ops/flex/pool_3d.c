/* MaxPool3D and AvgPool3D on NDHWC tensors. For each output row, the window is reduced along depth
 * and height into one line, and that line along the width. Padded positions are ignored. */
#include <math.h>

#include "kernels/fold.h"
#include "ops/flex/sliding.h"

enum { DEPTH, ROWS, COLUMNS, AXES };

static rp_status init(rp_op_context *context) {
  return rp_read_pooling(context, AXES, context->state);
}

static rp_status infer(rp_op_context *context) {
  rp_sliding *self = context->state;
  rp_shape shape;
  RP_TRY(rp_fit_sliding(self, context->inputs[0], &shape));
  RP_TRY(rp_shape_append(&shape, context->inputs[0]->shape.dims[4]));
  return rp_op_set_shape(context, 0, &shape);
}

static size_t line_length(const rp_op_context *context) {
  return rp_shape_span(&context->inputs[0]->shape, 3, 5);
}

static rp_status prepare(rp_op_context *context) {
  return rp_reserve_thread_scratch(context, rp_size_multiply(line_length(context), sizeof(float)));
}

/* Returns how many taps of an output lie in the input (at least one), and the first's position. */
static size_t taps_of(const rp_window *window, size_t output, size_t *position) {
  int32_t first, end;
  rp_window_taps_inside(window, (int32_t)output, &first, &end);
  *position = rp_tap_position(window, (int32_t)output, first);
  return (size_t)(end - first);
}

static void run_fold(const rp_op_context *context, const rp_fold *fold, size_t divisor) {
  RP_KERNELS(context, fold)
      ->floats[rp_variant(context)](fold, (rp_float_finish){(float)divisor, -INFINITY, INFINITY});
}

/* Returns how many input lines went into `line`. `row` counts through depth and batch. */
static size_t fold_into_line(const rp_op_context *context, size_t row, float *line) {
  const rp_window *windows = ((const rp_sliding *)context->state)->windows;
  const rp_tensor *input = context->inputs[0];
  const size_t length = line_length(context), height = (size_t)windows[ROWS].input;
  const size_t z = row / (size_t)windows[ROWS].output, depth = (size_t)windows[DEPTH].output;
  size_t front, top;
  rp_fold fold = {.input_end = (const char *)input->data + input->bytes,
                  .windows = 1,
                  .rows = taps_of(&windows[DEPTH], z % depth, &front),
                  .row_stride = height * length,
                  .taps = taps_of(&windows[ROWS], row % (size_t)windows[ROWS].output, &top),
                  .channels = length,
                  .count = length};
  front += z / depth * (size_t)windows[DEPTH].input;
  fold.input = (const float *)input->data + (front * height + top) * length;
  fold.output = line;
  run_fold(context, &fold, 1);
  return fold.rows * fold.taps;
}

/* Adjacent outputs whose windows lie fully inside the input share one kernel call. */
static void pool_row(const rp_op_context *context, size_t row, float *line) {
  const rp_window *columns = &((const rp_sliding *)context->state)->windows[COLUMNS];
  const size_t channels = (size_t)context->inputs[0]->shape.dims[4];
  const size_t width = (size_t)columns->output, stride = (size_t)columns->stride;
  const size_t lines = fold_into_line(context, row, line);
  rp_fold fold = {.input_end = line + line_length(context),
                  .window_stride = stride * channels,
                  .rows = 1,
                  .channels = channels,
                  .count = channels};
  for (size_t x = 0, left; x < width; x += fold.windows) {
    fold.taps = taps_of(columns, x, &left);
    const size_t whole = ((size_t)columns->input - left - fold.taps) / stride + 1;
    fold.windows = fold.taps == (size_t)columns->size ? RP_MIN(whole, width - x) : 1;
    fold.input = line + left * channels;
    fold.output = (float *)context->outputs[0]->data + (row * width + x) * channels;
    run_fold(context, &fold, lines * fold.taps);
  }
}

static void pool_rows(const void *job, size_t first, size_t end, size_t thread) {
  const rp_op_context *context = job;
  float *line = (float *)rp_thread_scratch(context, thread);
  for (size_t row = first; row < end; row++) pool_row(context, row, line);
}

static rp_status invoke(rp_op_context *context) {
  const rp_window *windows = ((const rp_sliding *)context->state)->windows;
  const double taps = (double)windows[DEPTH].size * windows[ROWS].size + windows[COLUMNS].size;
  rp_run_long_ranges(context, rp_shape_span(&context->outputs[0]->shape, 0, 3),
                     0.2 * taps * (double)line_length(context), pool_rows, context);
  return RP_OK;
}

#define POOL(op_name, kind)                                                              \
  {                                                                                      \
    .op = {.name = (op_name),                                                            \
           .attrs = RP_POOLING_ATTRS RP_FORMAT_3D "; T: type",                           \
           .inputs = "input: T",                                                         \
           .outputs = "output: T",                                                       \
           .state_size = sizeof(rp_sliding),                                             \
           .init = init,                                                                 \
           .infer = infer,                                                               \
           .invoke = invoke},                                                            \
    .formula = "output = channels_back(self(channels_last(input)))", .prepare = prepare, \
    .types = RP_T(FLOAT32), .flags = (kind) == RP_FOLD_MAX ? RP_OP_KEEPS_SUBNORMALS : 0, \
    .variant = (kind),                                                                   \
    .notes =                                                                             \
        "SAME windows with gaps between "                                                \
        "them are centred, as in TensorFlow without oneDNN."                             \
  }

const rp_operator rp_op_avg_pool_3d = POOL("AvgPool3D", RP_FOLD_SUM);
const rp_operator rp_op_max_pool_3d = POOL("MaxPool3D", RP_FOLD_MAX);
