/* ImageProjectiveTransformV3, behind Keras's random rotations, zooms and shifts. Eight numbers map
 * each pixel of the output to the point of the input that it shows. */
#include <math.h>

#include "ops/portable/portable.h"

enum { IMAGES, TRANSFORMS, OUTPUT_SHAPE, FILL_VALUE };
enum { CONSTANT = 'C', REFLECT = 'R', WRAP = 'W' }; /* the modes' first letters */
enum { TERMS = 8 };

typedef struct sampler {
  const rp_tensor *images;
  size_t image;
  char mode;
  bool is_nearest;
  float fill;
} sampler;

/* Brings a coordinate into the image, unless the mode is CONSTANT. TensorFlow counts the turns of
 * WRAP by one pixel less than it moves. */
static float fold_in(float at, int32_t pixels, char mode) {
  const float length = (float)pixels, last = length - 1;
  if (mode == CONSTANT || (at >= 0 && at <= last)) return at;
  if (pixels <= 1) return 0;
  if (mode == REFLECT) {
    at = fmodf(at, 2 * length);
    at = at < -length   ? at + 2 * length
         : at < 0       ? -at - 1
         : at >= length ? 2 * length - at - 1
                        : at;
  } else if (mode == WRAP) {
    at -= length * (truncf(at / last) - (at < 0 ? 1.0F : 0));
  }
  return fminf(fmaxf(at, 0), last);
}

static double pixel_at(const sampler *self, float y, float x, size_t channel) {
  const int32_t *dims = self->images->shape.dims;
  if (!(y >= 0 && (double)y < dims[1] && x >= 0 && (double)x < dims[2])) return self->fill;
  const size_t pixel = (self->image * (size_t)dims[1] + (size_t)y) * (size_t)dims[2] + (size_t)x;
  return rp_real_at(self->images, pixel * (size_t)dims[3] + channel);
}

static double sample(const sampler *self, float y, float x, size_t channel) {
  if (self->is_nearest) return pixel_at(self, roundf(y), roundf(x), channel);
  const float top = floorf(y), left = floorf(x);
  float rows[2];
  for (int i = 0; i < 2; i++) {
    rows[i] = (left + 1 - x) * (float)pixel_at(self, top + (float)i, left, channel) +
              (x - left) * (float)pixel_at(self, top + (float)i, left + 1, channel);
  }
  return (top + 1 - y) * rows[0] + (y - top) * rows[1];
}

static void transform_row(const sampler *self, const float *t, int32_t row,
                          const rp_tensor *output) {
  const int32_t *dims = output->shape.dims, *given = self->images->shape.dims;
  size_t next = (self->image * (size_t)dims[1] + (size_t)row) * (size_t)dims[2] * (size_t)dims[3];
  for (int32_t column = 0; column < dims[2]; column++) {
    const float u = (float)column, v = (float)row, depth = t[6] * u + t[7] * v + 1;
    const float x = fold_in((t[0] * u + t[1] * v + t[2]) / depth, given[2], self->mode),
                y = fold_in((t[3] * u + t[4] * v + t[5]) / depth, given[1], self->mode);
    for (size_t channel = 0; channel < (size_t)dims[3]; channel++)
      rp_set_real(output, next++, depth == 0 ? self->fill : sample(self, y, x, channel));
  }
}

static rp_status find_shape(rp_op_context *context, rp_shape *shape) {
  const rp_tensor *size = context->inputs[OUTPUT_SHAPE];
  *shape = context->inputs[IMAGES]->shape;
  for (size_t i = 0; i < 2; i++) {
    shape->dims[1 + i] = (int32_t)rp_integer_at(size, i);
    RP_OP_CHECK(context, shape->dims[1 + i] > 0, "the output's size must be positive");
  }
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  const rp_shape *transforms = &context->inputs[TRANSFORMS]->shape;
  RP_TRY(rp_op_expect_rank(context, IMAGES, 4));
  RP_TRY(rp_op_expect_rank(context, TRANSFORMS, 2));
  RP_OP_CHECK(context,
              transforms->dims[1] == TERMS &&
                  (transforms->dims[0] == 1 ||
                   transforms->dims[0] == context->inputs[IMAGES]->shape.dims[0]),
              "there must be 8 numbers for all images, or for each");
  RP_OP_CHECK(context, rp_count(context->inputs[OUTPUT_SHAPE]) == 2,
              "the output's size must be 2 numbers");
  RP_OP_CHECK(context, rp_count(context->inputs[FILL_VALUE]) == 1,
              "the fill value must be 1 number");
  if (!context->inputs[OUTPUT_SHAPE]->is_constant) return RP_OK;
  rp_shape shape;
  RP_TRY(find_shape(context, &shape));
  return rp_op_set_shape(context, 0, &shape);
}

static rp_status invoke(rp_op_context *context) {
  const rp_tensor *transforms = context->inputs[TRANSFORMS];
  rp_string interpolation, mode;
  rp_shape shape;
  RP_TRY(rp_op_attr_string(context, "interpolation", &interpolation));
  RP_TRY(rp_op_attr_string(context, "fill_mode", &mode));
  RP_TRY(find_shape(context, &shape));
  RP_TRY(rp_op_allocate_output(context, 0, &shape));
  sampler self = {context->inputs[IMAGES], 0, mode.data[0], interpolation.data[0] == 'N',
                  *(const float *)context->inputs[FILL_VALUE]->data};
  if (rp_type_in(self.images->type, RP_INTEGER_TYPES)) self.fill = truncf(self.fill);
  for (; shape.dims[3] > 0 && self.image < (size_t)shape.dims[0]; self.image++) {
    const float *terms =
        (const float *)transforms->data + (transforms->shape.dims[0] > 1 ? self.image * TERMS : 0);
    for (int32_t row = 0; row < shape.dims[1]; row++)
      transform_row(&self, terms, row, context->outputs[0]);
  }
  return RP_OK;
}

const rp_operator rp_op_image_projective_transform = {
    .op = {.size = sizeof(rp_op),
           .name = "ImageProjectiveTransformV3",
           .attrs = "dtype: {uint8, int32, int64, half, bfloat16, float, double}; "
                    "interpolation: {'NEAREST', 'BILINEAR'}; "
                    "fill_mode: {'CONSTANT', 'REFLECT', 'WRAP', 'NEAREST'} = 'CONSTANT'",
           .inputs = "images: dtype; transforms: float; output_shape: int32; fill_value: float",
           .outputs = "transformed_images: dtype",
           .infer = infer,
           .invoke = invoke},
    .types = RP_FLOAT_TYPES | RP_INDEX_TYPES | RP_T(UINT8),
};
