/* MaxPoolingWithArgmax2D, which also tells where in its window each maximum was, and
 * MaxUnpooling2D, which puts values back at such places. */
#include <float.h>

#include "ops/mediapipe/options.h"

enum { VALUES, INDICES };

enum { LANES = 4 };
typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t masks __attribute__((vector_size(sizeof(floats))));

/* Added to each index, so that it still truncates correctly if a GPU stores it in fewer bits. */
static const float index_margin = 0.1F;

static rp_shape image_shape(const rp_tensor *like, int32_t height, int32_t width) {
  return (rp_shape){4, {like->shape.dims[0], height, width, like->shape.dims[3]}};
}

static rp_status infer_pool(rp_op_context *context) {
  rp_mediapipe_options *self = context->state;
  const rp_tensor *input = context->inputs[0];
  bool is_known;
  RP_TRY(rp_expect_image(context, 0, &is_known));
  if (!is_known) return RP_OK;
  for (int axis = 0; axis < 2; axis++) {
    rp_window *window = &self->windows[axis];
    const int64_t length = input->shape.dims[1 + axis], stride = window->stride;
    const int64_t count = (length + stride - (self->is_same ? 1 : window->size)) / stride;
    RP_TRY(rp_place_window(context, window, length, count,
                           ((count - 1) * stride + window->size - length) / 2));
  }
  const rp_shape shape = image_shape(input, self->windows[0].output, self->windows[1].output);
  RP_TRY(rp_op_set_shape(context, VALUES, &shape));
  return rp_op_set_shape(context, INDICES, &shape);
}

/* The taps of a window along one axis that lie in the image. */
typedef struct extent {
  int32_t first, end;
  size_t stride; /* in elements */
  float index_step;
} extent;

typedef struct patch {
  const float *first;
  extent outer, inner;
} patch;

static inline floats splat(float x) { return x - (floats){0}; }

static inline floats blend(masks first, floats a, floats b) {
  return (floats)((first & (masks)a) | (~first & (masks)b));
}

/* `count` is a constant, up to LANES. */
static inline __attribute__((always_inline)) void search(rp_range range, const patch *in,
                                                         size_t channel, size_t count,
                                                         float *values, float *indices) {
  floats best = splat(-FLT_MAX), argmax = {0};
  for (int32_t i = in->outer.first; i < in->outer.end; i++) {
    const float *pixel = in->first + (size_t)(i - in->outer.first) * in->outer.stride + channel;
    float tap_index =
        (float)i * in->outer.index_step + (float)in->inner.first * in->inner.index_step;
    for (int32_t j = in->inner.first; j < in->inner.end; j++, pixel += in->inner.stride) {
      floats next = {0};
      memcpy(&next, pixel, count * sizeof(float));
      argmax = blend(next > best, splat(tap_index), argmax);
      best = blend(next > best, next, best);
      tap_index += in->inner.index_step;
    }
  }
  best = blend(best < range.min, splat(range.min), blend(best > range.max, splat(range.max), best));
  argmax += index_margin;
  memcpy(values + channel, &best, count * sizeof(float));
  memcpy(indices + channel, &argmax, count * sizeof(float));
}

static rp_status invoke_pool(rp_op_context *context) {
  const rp_mediapipe_options *self = context->state;
  const rp_window *rows = &self->windows[0], *columns = &self->windows[1];
  const rp_tensor *input = context->inputs[0], *output = context->outputs[VALUES];
  float *values = output->data, *indices = context->outputs[INDICES]->data;
  const size_t channels = (size_t)input->shape.dims[3];
  patch in;
  extent *down = rp_ties_go_by_columns(self) ? &in.inner : &in.outer;
  extent *across = down == &in.inner ? &in.outer : &in.inner;
  *down =
      (extent){.stride = rp_shape_span(&input->shape, 2, 4), .index_step = (float)columns->size};
  *across = (extent){.stride = channels, .index_step = 1};
  for (size_t row = 0; output->bytes && row < rp_shape_span(&output->shape, 0, 2); row++) {
    if (rp_op_must_stop(context)) break;
    const int32_t y = (int32_t)(row % (size_t)rows->output);
    rp_window_taps_inside(rows, y, &down->first, &down->end);
    const size_t top = row / (size_t)rows->output * (size_t)rows->input +
                       (size_t)(y * rows->stride - rows->padding + down->first);
    for (int32_t x = 0; x < columns->output; x++, values += channels, indices += channels) {
      rp_window_taps_inside(columns, x, &across->first, &across->end);
      in.first = rp_tensor_floats(input) + top * down->stride +
                 (size_t)(x * columns->stride - columns->padding + across->first) * channels;
      size_t c = 0;
      for (; c + LANES <= channels; c += LANES) search(self->range, &in, c, LANES, values, indices);
      for (; c < channels; c++) search(self->range, &in, c, 1, values, indices);
    }
  }
  return RP_OK;
}

const rp_operator rp_op_max_pooling_with_argmax = {
    .op = {.size = sizeof(rp_op),
           .name = "MaxPoolingWithArgmax2D",
           .attrs = RP_MEDIAPIPE_POOL_ATTRS,
           .inputs = "input: float",
           .outputs = "values: float; indices: float",
           .state_size = sizeof(rp_mediapipe_options),
           .init = rp_read_mediapipe_pool,
           .infer = infer_pool,
           .invoke = invoke_pool},
    .types = RP_T(FLOAT32),
    .flags = RP_OP_KEEPS_SUBNORMALS,
    .notes =
        "An index is the position within the window, plus 0.1. Of equal values the first wins: "
        "column by column where the stride is the window's size, and row by row otherwise.",
};

static rp_status infer_unpool(rp_op_context *context) {
  rp_mediapipe_options *self = context->state;
  const rp_tensor *input = context->inputs[VALUES], *indices = context->inputs[INDICES];
  bool is_known, are_indices_known;
  RP_TRY(rp_expect_image(context, VALUES, &is_known));
  RP_TRY(rp_expect_image(context, INDICES, &are_indices_known));
  if (!is_known || !are_indices_known) return RP_OK;
  RP_OP_CHECK(context, rp_shape_equal(&input->shape, &indices->shape),
              "the indices have another shape than the input");
  for (int axis = 0; axis < 2; axis++) {
    rp_window *window = &self->windows[axis];
    const int64_t count = input->shape.dims[1 + axis];
    const int64_t covered = count ? (count - 1) * window->stride + window->size : 0;
    const int64_t length = indices->type == RP_FLOAT32 ? count * window->size
                           : self->is_same             ? count * window->stride
                                                       : covered;
    RP_TRY(rp_place_window(context, window, length, count, (covered - length) / 2));
  }
  const rp_shape shape = image_shape(input, self->windows[0].input, self->windows[1].input);
  return rp_op_set_shape(context, 0, &shape);
}

static void unpool_by_window(const rp_mediapipe_options *self, size_t channels, const float *values,
                             const float *indices, float *image) {
  const rp_window rows = self->windows[0], columns = self->windows[1];
  const float taps = fminf((float)rows.size * (float)columns.size, 0x1p30F);
  for (int32_t y = 0; y < rows.output; y++) {
    for (int32_t x = 0; x < columns.output; x++, values += channels, indices += channels) {
      for (size_t c = 0; c < channels; c++) {
        if (!(indices[c] > -1 && indices[c] < taps)) continue;
        const uint32_t tap = (uint32_t)(int32_t)indices[c], width = (uint32_t)columns.size;
        const uint32_t down = (uint32_t)(y * rows.stride - rows.padding) + tap / width,
                       across = (uint32_t)(x * columns.stride - columns.padding) + tap % width;
        if (down < (uint32_t)rows.input && across < (uint32_t)columns.input)
          image[((size_t)down * (size_t)columns.input + across) * channels + c] = values[c];
      }
    }
  }
}

static rp_status invoke_unpool(rp_op_context *context) {
  const rp_tensor *input = context->inputs[VALUES], *indices = context->inputs[INDICES],
                  *output = context->outputs[0];
  if (output->bytes == 0) return RP_OK;
  const size_t from = rp_shape_span(&input->shape, 1, 4), to = rp_shape_span(&output->shape, 1, 4);
  for (size_t n = 0; n < (size_t)input->shape.dims[0]; n++) {
    const float *values = rp_tensor_floats(input) + n * from;
    float *image = memset(rp_tensor_floats(output) + n * to, 0, to * sizeof(float));
    if (indices->type == RP_FLOAT32) {
      unpool_by_window(context->state, (size_t)input->shape.dims[3], values,
                       rp_tensor_floats(indices) + n * from, image);
      continue;
    }
    for (size_t i = 0; i < from; i++) {
      const int32_t at = rp_tensor_int32s(indices)[n * from + i];
      RP_OP_CHECK(context, at >= 0 && (size_t)at < to,
                  "index %d is outside the %zu elements of an output image", at, to);
      image[at] = values[i];
    }
  }
  return RP_OK;
}

/* LiteRT has it under a second name. */
#define UNPOOLING(op_name)                                                                       \
  {                                                                                              \
    .op = {.size = sizeof(rp_op),                                                                \
           .name = (op_name),                                                                    \
           .attrs = RP_MEDIAPIPE_POOL_ATTRS "; Tindex: {float, int32}",                          \
           .inputs = "input: float; indices: Tindex",                                            \
           .outputs = "output: float",                                                           \
           .state_size = sizeof(rp_mediapipe_options),                                           \
           .init = rp_read_mediapipe_pool,                                                       \
           .infer = infer_unpool,                                                                \
           .invoke = invoke_unpool},                                                             \
    .types = RP_T(FLOAT32),                                                                      \
    .notes =                                                                                     \
        "float32 indices are positions within the window, and one outside it is skipped. int32 " \
        "indices are offsets within an output image."                                            \
  }

const rp_operator rp_op_max_unpooling = UNPOOLING("MaxUnpooling2D");
const rp_operator rp_op_litert_max_unpooling = UNPOOLING("LiteRtMaxUnpooling2D");
