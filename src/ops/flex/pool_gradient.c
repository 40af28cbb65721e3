/* The gradients of pooling in two and three dimensions, and MaxPoolWithArgmax, which finds the same
 * positions. Of equal values in a window the first counts. */
#include "ops/flex/sliding.h"

enum { AXES = 3 };
enum { AXES_MASK = 3, AVERAGE = 4, MAXIMUM = 8, ARGMAX = 16 };

/* The first input is the pool's own or, for an average, its shape. The last is the gradient. */
typedef struct pooling {
  rp_sliding sliding;
  rp_window windows[AXES];
  size_t channels, input_pixels, output_pixels; /* of one image */
  bool counts_images;
} pooling;

static rp_status init(rp_op_context *context) {
  pooling *self = context->state;
  if (!(rp_variant(context) & ARGMAX))
    return rp_read_pooling(context, rp_variant(context) & AXES_MASK, &self->sliding);
  RP_TRY(rp_op_attr_bool(context, "include_batch_in_index", &self->counts_images));
  return rp_read_sliding(context, 2, "ksize", NULL, &self->sliding);
}

static rp_status infer(rp_op_context *context) {
  pooling *self = context->state;
  rp_tensor input = *context->inputs[0];
  rp_shape pooled;
  if (rp_variant(context) & AVERAGE)
    RP_TRY(rp_read_shape(context->inputs[0], "the input's shape", &input.shape));
  RP_TRY(rp_fit_sliding(&self->sliding, &input, &pooled));
  const int axes = self->sliding.axes;
  self->windows[0] = (rp_window){1, 1, 1, 1, 1, 0};
  memcpy(self->windows + AXES - axes, self->sliding.windows, (size_t)axes * sizeof(rp_window));
  self->channels = (size_t)rp_tensor_dim(&input, -1);
  self->input_pixels = rp_shape_span(&input.shape, 1, axes + 1);
  self->output_pixels = rp_shape_span(&pooled, 1, axes + 1);
  RP_TRY(rp_shape_append(&pooled, (int64_t)self->channels));
  if (rp_variant(context) & ARGMAX) {
    RP_TRY(rp_op_set_shape(context, 0, &pooled));
    return rp_op_set_shape(context, 1, &pooled);
  }
  const rp_shape *gradient = &context->inputs[context->input_count - 1]->shape;
  RP_CHECK(rp_shape_equal(gradient, &pooled), "the gradient is %s, but pooling gives %s",
           RP_SHAPE_TEXT(gradient), RP_SHAPE_TEXT(&pooled));
  return rp_op_set_shape(context, 0, &input.shape);
}

static rp_status prepare(rp_op_context *context) {
  const size_t channels = ((const pooling *)context->state)->channels;
  return rp_reserve_thread_scratch(context,
                                   rp_size_multiply(channels, sizeof(float) + sizeof(uint32_t)));
}

/* The part of a window that lies in the input. */
typedef struct box {
  size_t first[AXES], lengths[AXES], count;
} box;

static box box_of(const pooling *self, size_t pixel) {
  box found = {.count = 1};
  for (int axis = AXES - 1; axis >= 0; axis--) {
    const rp_window *window = &self->windows[axis];
    const int32_t output = (int32_t)(pixel % (size_t)window->output);
    int32_t first, end;
    rp_window_taps_inside(window, output, &first, &end);
    found.first[axis] = rp_tap_position(window, output, first);
    found.count *= found.lengths[axis] = (size_t)(end - first);
    pixel /= (size_t)window->output;
  }
  return found;
}

/* Where in its image a row of the box starts, in elements. */
static size_t start_of(const pooling *self, const box *in, size_t plane, size_t row) {
  const size_t z = in->first[0] + plane, y = in->first[1] + row;
  return ((z * (size_t)self->windows[1].input + y) * (size_t)self->windows[2].input +
          in->first[2]) *
         self->channels;
}

/* Here the rows of all planes are counted together. */
static size_t row_start(const pooling *self, const box *in, size_t row) {
  return start_of(self, in, row / in->lengths[1], row % in->lengths[1]);
}

static void spread(const pooling *self, const box *in, const float *restrict gradient,
                   float *restrict image) {
  const float share = 1 / (float)in->count;
  for (size_t row = 0; row < in->lengths[0] * in->lengths[1]; row++) {
    float *pixel = image + row_start(self, in, row);
    for (size_t x = 0; x < in->lengths[2]; x++, pixel += self->channels) {
      for (size_t c = 0; c < self->channels; c++) pixel[c] += gradient[c] * share;
    }
  }
}

/* Gives each channel's maximum, and where its pixel starts. It has no branches, since they could
 * not be predicted. */
static void find_maxima(const pooling *self, const box *in, const float *restrict image,
                        float *restrict best, uint32_t *restrict places) {
  const size_t channels = self->channels, corner = start_of(self, in, 0, 0);
  for (size_t c = 0; c < channels; c++) {
    best[c] = image[corner + c];
    places[c] = (uint32_t)corner;
  }
  for (size_t row = 0; row < in->lengths[0] * in->lengths[1]; row++) {
    const size_t start = row_start(self, in, row);
    for (size_t x = row == 0; x < in->lengths[2]; x++) {
      const size_t at = start + x * channels;
      for (size_t c = 0; c < channels; c++) {
        const float value = image[at + c];
        places[c] += ((uint32_t)at - places[c]) & -(uint32_t)(value > best[c]);
        best[c] = value > best[c] ? value : best[c];
      }
    }
  }
}

static void run_image(const rp_op_context *context, size_t image, char *scratch) {
  const pooling *self = context->state;
  const int kind = rp_variant(context);
  const size_t channels = self->channels, size = self->input_pixels * channels;
  const float *last_input = context->inputs[context->input_count - 1]->data;
  float *output = context->outputs[0]->data, *best = (float *)scratch;
  uint32_t *places = (uint32_t *)(best + channels);
  if (!(kind & ARGMAX)) memset(output + image * size, 0, size * sizeof *output);
  for (size_t pixel = 0; pixel < self->output_pixels && !rp_op_must_stop(context); pixel++) {
    const size_t at = (image * self->output_pixels + pixel) * channels;
    const box in = box_of(self, pixel);
    if (kind & AVERAGE) {
      spread(self, &in, last_input + at, output + image * size);
      continue;
    }
    find_maxima(self, &in, (const float *)context->inputs[0]->data + image * size,
                kind & ARGMAX ? output + at : best, places);
    for (size_t c = 0; (kind & MAXIMUM) && c < channels; c++)
      output[image * size + places[c] + c] += last_input[at + c];
    for (size_t c = 0; (kind & ARGMAX) && c < channels; c++) {
      rp_write_integer(context->outputs[1]->data, context->outputs[1]->type, at + c,
                       (int64_t)(self->counts_images * image * size + places[c] + c));
    }
  }
}

static void run_images(const void *job, size_t first, size_t end, size_t thread) {
  for (size_t image = first; image < end; image++)
    run_image(job, image, rp_thread_scratch(job, thread));
}

static rp_status invoke(rp_op_context *context) {
  const pooling *self = context->state;
  rp_run_ranges(context, (size_t)context->outputs[0]->shape.dims[0],
                2 * (double)self->input_pixels * (double)self->channels, run_images, context);
  return RP_OK;
}

#define OPERATOR(op_name, kind, declared_attrs, declared_inputs, declared_outputs, statements) \
  {                                                                                            \
    .op = {.name = (op_name),                                                                  \
           .attrs = declared_attrs "; T: type",                                                \
           .inputs = (declared_inputs),                                                        \
           .outputs = (declared_outputs),                                                      \
           .state_size = sizeof(pooling),                                                      \
           .init = init,                                                                       \
           .infer = infer,                                                                     \
           .invoke = invoke},                                                                  \
    .prepare = prepare, .types = RP_T(FLOAT32), .typed_input = ((kind)&AVERAGE) != 0,          \
    .shape_inputs = (kind)&AVERAGE ? RP_INPUT(0) : 0, .flags = RP_OP_KEEPS_SUBNORMALS,         \
    .variant = (kind), .formula = (statements)                                                 \
  }

#define AVERAGE_INPUTS "orig_input_shape: int32; grad: T"
#define MAXIMUM_INPUTS "orig_input: T; orig_output: T; grad: T"

static const char average_formula[] =
    "output = channels_back(self(sizes_last(orig_input_shape), channels_last(grad)))";

const rp_operator rp_op_avg_pool_grad =
    OPERATOR("AvgPoolGrad", AVERAGE | 2, RP_POOLING_ATTRS RP_FORMAT_2D, AVERAGE_INPUTS, "output: T",
             average_formula);
const rp_operator rp_op_avg_pool_3d_grad =
    OPERATOR("AvgPool3DGrad", AVERAGE | 3, RP_POOLING_ATTRS RP_FORMAT_3D, AVERAGE_INPUTS,
             "output: T", average_formula);
const rp_operator rp_op_max_pool_grad =
    OPERATOR("MaxPoolGrad", MAXIMUM | 2,
             "ksize: list(int); strides: list(int); padding: {'SAME', 'VALID', 'EXPLICIT'}; "
             "explicit_paddings: list(int) = []; " RP_FORMAT_2D,
             MAXIMUM_INPUTS, "output: T",
             "x = channels_last(orig_input); dy = channels_last(grad);"
             "output = channels_back(unpadded(self(padded(x, -inf), dy, dy), shape(x)))");
const rp_operator rp_op_max_pool_3d_grad = OPERATOR(
    "MaxPool3DGrad", MAXIMUM | 3, RP_POOLING_ATTRS RP_FORMAT_3D, MAXIMUM_INPUTS, "output: T",
    "dy = channels_last(grad); output = channels_back(self(channels_last(orig_input), dy, dy))");
const rp_operator rp_op_max_pool_with_argmax = OPERATOR(
    "MaxPoolWithArgmax", ARGMAX | 2,
    RP_POOLING_ATTRS "include_batch_in_index: bool = false; Targmax: {int32, int64}", "input: T",
    "output: T; argmax: Targmax", "output, argmax = self(input) -> (input, argmax)");
