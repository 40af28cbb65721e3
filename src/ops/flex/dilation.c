/* Dilation2D, of greyscale morphology: for each channel, the largest sum of input and filter. */
#include <float.h>

#include "ops/flex/sliding.h"

enum { INPUT, FILTER };

static rp_status init(rp_op_context *context) {
  return rp_read_sliding(context, 2, NULL, "rates", context->state);
}

static rp_status infer(rp_op_context *context) {
  rp_sliding *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *filter = context->inputs[FILTER];
  rp_shape shape;
  RP_TRY(rp_expect_rank(filter, "the filter", 3));
  for (int axis = 0; axis < 2; axis++) self->windows[axis].size = filter->shape.dims[axis];
  RP_TRY(rp_fit_sliding(self, input, &shape));
  RP_CHECK(input->shape.dims[3] == filter->shape.dims[2],
           "the input has %d channels, but the filter %d", input->shape.dims[3],
           filter->shape.dims[2]);
  RP_TRY(rp_shape_append(&shape, input->shape.dims[3]));
  return rp_op_set_shape(context, 0, &shape);
}

static void dilate_pixels(const void *job, size_t first, size_t end, size_t thread) {
  (void)thread;
  const rp_op_context *context = job;
  const rp_window *rows = ((const rp_sliding *)context->state)->windows, *columns = rows + 1;
  const size_t channels = (size_t)context->outputs[0]->shape.dims[3];
  const float *input = context->inputs[INPUT]->data, *filter = context->inputs[FILTER]->data;
  for (size_t pixel = first; pixel < end; pixel++) {
    const size_t row = pixel / (size_t)columns->output, image = row / (size_t)rows->output;
    const int32_t y = (int32_t)(row % (size_t)rows->output),
                  x = (int32_t)(pixel % (size_t)columns->output);
    float *best = (float *)context->outputs[0]->data + pixel * channels;
    int32_t top, bottom, left, right;
    rp_window_taps_inside(rows, y, &top, &bottom);
    rp_window_taps_inside(columns, x, &left, &right);
    for (size_t c = 0; c < channels; c++) best[c] = -FLT_MAX;
    for (int32_t i = top; i < bottom; i++) {
      const size_t line =
          (image * (size_t)rows->input + rp_tap_position(rows, y, i)) * (size_t)columns->input;
      for (int32_t j = left; j < right; j++) {
        const float *under = input + (line + rp_tap_position(columns, x, j)) * channels,
                    *tap = filter + ((size_t)i * (size_t)columns->size + (size_t)j) * channels;
        for (size_t c = 0; c < channels; c++) best[c] = RP_MAX(best[c], under[c] + tap[c]);
      }
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  rp_run_long_ranges(context, rp_shape_span(&context->outputs[0]->shape, 0, 3),
                     (double)rp_count(context->inputs[FILTER]), dilate_pixels, context);
  return RP_OK;
}

const rp_operator rp_op_dilation_2d = {
    .op = {.name = "Dilation2D",
           .attrs = "strides: list(int); rates: list(int); padding: {'SAME', 'VALID'}; T: type",
           .inputs = "input: T; filter: T",
           .outputs = "output: T",
           .state_size = sizeof(rp_sliding),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .types = RP_T(FLOAT32),
    .formula = "output = self(input, filter)",
};
