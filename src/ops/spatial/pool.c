/* AVERAGE_POOL_2D, MAX_POOL_2D and L2_POOL_2D: reduce a window that slides over an NHWC tensor.
 * Padded positions are ignored, also in the divisor of an average. */
#include "ops/reduce/axes.h"
#include "ops/reduce/reducer.h"
#include "ops/support/lowering.h"
#include "ops/support/window.h"

typedef struct pool {
  bool is_same;
  rp_range activation;
  rp_window rows, columns;
  rp_reducer reducer;
} pool;

static rp_status init(rp_op_context *context) {
  enum { PADDING, STRIDE_W, STRIDE_H, FILTER_WIDTH, FILTER_HEIGHT, ACTIVATION };
  pool *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_POOL_2D);
  self->rows = (rp_window){.size = rp_fb_int32(options, FILTER_HEIGHT, 0),
                           .stride = rp_fb_int32(options, STRIDE_H, 0),
                           .dilation = 1};
  self->columns = (rp_window){.size = rp_fb_int32(options, FILTER_WIDTH, 0),
                              .stride = rp_fb_int32(options, STRIDE_W, 0),
                              .dilation = 1};
  RP_TRY(rp_read_padding(options, PADDING, &self->is_same));
  return rp_read_activation(options, ACTIVATION, &self->activation);
}

static rp_status infer(rp_op_context *context) {
  pool *self = context->state;
  const rp_tensor *input = context->inputs[0];
  RP_TRY(rp_expect_rank(input, "the input", 4));
  const int32_t *dims = input->shape.dims;
  RP_TRY(rp_fit_window(&self->rows, "height", self->is_same, dims[1], 0, 0));
  RP_TRY(rp_fit_window(&self->columns, "width", self->is_same, dims[2], 0, 0));
  return rp_op_set_output(
      context, 0, input->type,
      &(rp_shape){4, {dims[0], self->rows.output, self->columns.output, dims[3]}});
}

static rp_status prepare(rp_op_context *context) {
  pool *self = context->state;
  const rp_tensor *output = context->outputs[0];
  const rp_fold_kind kind = (rp_fold_kind)rp_variant(context);
  self->reducer = rp_plain_reducer(context, kind, kind != RP_FOLD_MAX);
  if (kind == RP_FOLD_SUM) self->reducer.epilogue = RP_REDUCE_AVERAGE;
  if (output->type == RP_FLOAT32) {
    self->reducer.range = rp_range_compose(self->activation, rp_fusion_of(context)->range);
  } else if (isfinite(self->activation.min)) {
    RP_TRY(rp_expect_quantized(output, "the output"));
    self->reducer.limits = rp_quantize_range(output, self->activation);
  }
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const pool *self = context->state;
  RP_TRY(rp_expect_lowerable(context->inputs[0], RP_EPILOGUE_TYPES));
  RP_TRY(prepare(context));
  rp_action *action = rp_add_action(context, into, RP_ACT_POOL);
  RP_HAVE(action);
  action->pool.windows[0] = self->rows;
  action->pool.windows[1] = self->columns;
  action->pool.kind = self->reducer.kind;
  const rp_integer_range limits = self->reducer.limits;
  rp_add_clamp(action, self->reducer.type == RP_FLOAT32
                           ? self->reducer.range
                           : (rp_range){(float)limits.min, (float)limits.max});
  return RP_OK;
}

typedef struct job {
  const pool *self;
  const rp_tensor *input, *output;
  size_t channels, element_size;
} job;

/* The part of an output's window that lies in the input. SAME and VALID leave none empty. */
typedef struct extent {
  size_t first, count;
} extent;

static extent extent_of(const rp_window *window, size_t output) {
  const int64_t start = (int64_t)output * window->stride - window->padding;
  const int64_t first = RP_MAX(start, 0), end = RP_MIN(start + window->size, window->input);
  return (extent){(size_t)first, (size_t)(end - first)};
}

/* Adjacent outputs whose windows lie fully inside the input share one call of the reducer. */
static void pool_row(const job *work, size_t row) {
  const rp_window *rows = &work->self->rows, *columns = &work->self->columns;
  const size_t width = (size_t)columns->input, pixel = work->channels * work->element_size;
  const extent down = extent_of(rows, row % (size_t)rows->output);
  const size_t top = row / (size_t)rows->output * (size_t)rows->input + down.first;
  rp_fold fold = {.input_end = (const char *)work->input->data + work->input->bytes,
                  .window_stride = (size_t)columns->stride * work->channels,
                  .row_stride = width * work->channels,
                  .channels = work->channels,
                  .count = work->channels};
  for (size_t x = 0; x < (size_t)columns->output; x += fold.windows) {
    const extent across = extent_of(columns, x);
    const size_t whole = (width - across.first - across.count) / (size_t)columns->stride + 1;
    fold.windows =
        across.count == (size_t)columns->size ? RP_MIN(whole, (size_t)columns->output - x) : 1;
    fold.input = (const char *)work->input->data + (top * width + across.first) * pixel;
    fold.output = (char *)work->output->data + (row * (size_t)columns->output + x) * pixel;
    /* Rows of the full width follow each other in memory. */
    fold.rows = across.count == width ? 1 : down.count;
    fold.taps = across.count == width ? down.count * width : across.count;
    rp_reduce(&work->self->reducer, &fold);
  }
}

static void pool_rows(const void *work, size_t first, size_t end, size_t thread) {
  (void)thread;
  for (size_t row = first; row < end; row++) pool_row(work, row);
}

static job make_job(const rp_op_context *context) {
  const rp_tensor *input = context->inputs[0];
  return (job){context->state, input, context->outputs[0], (size_t)input->shape.dims[3],
               rp_type_bits(input->type) / 8};
}

static size_t count_taps(const pool *self) {
  return (size_t)RP_MIN(self->rows.size, self->rows.input) *
         (size_t)RP_MIN(self->columns.size, self->columns.input);
}

static rp_status invoke(rp_op_context *context) {
  const pool *self = context->state;
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  const job work = make_job(context);
  const double cycles = rp_reducer_cycles(&self->reducer);
  const size_t taps = count_taps(self);
  if (self->rows.output == 1 && self->columns.output == 1 &&
      extent_of(&self->rows, 0).count * extent_of(&self->columns, 0).count ==
          rp_shape_span(&input->shape, 1, 3)) {
    /* A global pool has too few rows to share, so threads share its channels. */
    const rp_axes axes = {
        .outer = (size_t)input->shape.dims[0], .length = taps, .inner = work.channels};
    rp_fold_axes(context, &axes, cycles, rp_reduce, &self->reducer);
  } else {
    rp_run_long_ranges(context, rp_shape_span(&output->shape, 0, 2),
                       cycles * (double)(taps + 1) * (double)rp_shape_span(&output->shape, 2, 4),
                       pool_rows, &work);
  }
  return RP_OK;
}

static void run_tile(const rp_op_context *context, rp_interval rows) {
  const job work = make_job(context);
  pool_rows(&work, rows.first, rows.end, 0);
}

static rp_interval reach(const rp_op_context *context, rp_interval rows) {
  return rp_window_reach(&((const pool *)context->state)->rows, rows);
}

static rp_tiling find_tiling(rp_op_context *context) {
  const pool *self = context->state;
  const rp_tensor *output = context->outputs[0];
  if (self->rows.output == 1) return (rp_tiling){0};
  return (rp_tiling){.run = run_tile,
                     .inputs = RP_INPUT(0),
                     .reach = reach,
                     .cycles = (double)output->bytes * (double)(count_taps(self) + 1) / 20};
}

#define POOL(op_name, kind, accepted, text)                                              \
  {                                                                                      \
    .op = {.name = (op_name),                                                            \
           .inputs = "input",                                                            \
           .outputs = "output",                                                          \
           .state_size = sizeof(pool),                                                   \
           .init = init,                                                                 \
           .infer = infer,                                                               \
           .invoke = invoke},                                                            \
    .prepare = prepare, .lower = lower, .find_tiling = find_tiling, .types = (accepted), \
    .flags = RP_OP_FUSES_CLAMP | ((kind) == RP_FOLD_MAX ? RP_OP_KEEPS_SUBNORMALS : 0),   \
    .variant = (kind), .notes = (text)                                                   \
  }

static const char stored_notes[] = "It works on stored values and does not requantise.";

const rp_operator rp_op_average_pool_2d =
    POOL("AVERAGE_POOL_2D", RP_FOLD_SUM, RP_T(FLOAT32) | RP_QUANTIZED_TYPES, stored_notes);
const rp_operator rp_op_max_pool_2d =
    POOL("MAX_POOL_2D", RP_FOLD_MAX, RP_T(FLOAT32) | RP_QUANTIZED_TYPES, stored_notes);
const rp_operator rp_op_l2_pool_2d = POOL("L2_POOL_2D", RP_FOLD_NORM, RP_T(FLOAT32), NULL);
