/* The operators by which the face mesh takes a closer look at eyes and lips (Grishchenko and
 * others, "Attention mesh"). One finds the affine map from a crop to the picture, one samples that
 * crop, and one maps the crop's landmarks back. The map is the first two rows of a 4 by 4 matrix.
 */
#include <math.h>

#include "ops/portable/portable.h"

enum { INPUT, MATRIX };
enum { MATRIX_ELEMENTS = 16, LANDMARK_AXES = 3 };

#define SIZE_ATTRS "output_height: int; output_width: int"

typedef struct point {
  float x, y;
} point;

static point mapped(const float *matrix, point at) {
  return (point){matrix[0] * at.x + matrix[1] * at.y + matrix[3],
                 matrix[4] * at.x + matrix[5] * at.y + matrix[7]};
}

static rp_status read_size(rp_op_context *context, int32_t *height, int32_t *width) {
  RP_TRY(rp_read_bounded(context, "output_height", 1, INT32_MAX, height));
  return rp_read_bounded(context, "output_width", 1, INT32_MAX, width);
}

/* ---- Landmarks2TransformMatrix ---- */

static rp_status infer_matrix(rp_op_context *context) {
  return rp_op_set_shape(context, 0, &(rp_shape){3, {1, 4, 4}});
}

static rp_status find_landmark(rp_op_context *context, int64_t index, point *found) {
  const size_t count = rp_count(context->inputs[INPUT]) / LANDMARK_AXES;
  RP_OP_CHECK(context, (uint64_t)index < count, "it names landmark %lld of %zu", (long long)index,
              count);
  memcpy(found, rp_tensor_floats(context->inputs[INPUT]) + index * LANDMARK_AXES, sizeof *found);
  return RP_OK;
}

/* How far the crop is turned, so that the line through two landmarks has a given angle in it. */
static rp_status find_angle(rp_op_context *context, float *angle) {
  static const char *const names[] = {"left_rotation_idx", "right_rotation_idx"};
  point ends[2];
  for (int i = 0; i < 2; i++) {
    int64_t index;
    RP_TRY(rp_op_attr_int(context, names[i], &index));
    RP_TRY(find_landmark(context, index, &ends[i]));
  }
  RP_TRY(rp_op_attr_float(context, "target_rotation_radians", angle));
  *angle = atan2f(ends[1].y - ends[0].y, ends[1].x - ends[0].x) - *angle;
  return RP_OK;
}

/* The crop is the turned box around some landmarks, enlarged about its centre. */
static rp_status invoke_matrix(rp_op_context *context) {
  const int64_t *subset;
  size_t count;
  int32_t height, width;
  float angle;
  point scale, low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
  RP_TRY(rp_op_attr_int_list(context, "subset_idxs", &subset, &count));
  RP_TRY(rp_op_attr_float(context, "scale_x", &scale.x));
  RP_TRY(rp_op_attr_float(context, "scale_y", &scale.y));
  RP_TRY(read_size(context, &height, &width));
  RP_TRY(find_angle(context, &angle));
  const float c = cosf(angle), s = sinf(angle);
  for (size_t i = 0; i < count; i++) {
    point each;
    RP_TRY(find_landmark(context, subset[i], &each));
    each = (point){c * each.x + s * each.y, c * each.y - s * each.x};
    low = (point){fminf(low.x, each.x), fminf(low.y, each.y)};
    high = (point){fmaxf(high.x, each.x), fmaxf(high.y, each.y)};
  }
  const point size = {scale.x * (high.x - low.x), scale.y * (high.y - low.y)},
              step = {size.x / (float)width, size.y / (float)height},
              corner = {(low.x + high.x - size.x) / 2, (low.y + high.y - size.y) / 2};
  const float matrix[4][4] = {{c * step.x, -s * step.y, 0, c * corner.x - s * corner.y},
                              {s * step.x, c * step.y, 0, s * corner.x + c * corner.y},
                              {0, 0, 1, 0},
                              {0, 0, 0, 1}};
  memcpy(context->outputs[0]->data, matrix, sizeof matrix);
  return RP_OK;
}

/* ---- TransformTensorBilinear and TransformLandmarks ---- */

static rp_status expect_one_matrix(rp_op_context *context, int rank) {
  RP_TRY(rp_op_expect_rank(context, INPUT, rank));
  RP_OP_CHECK(context,
              context->inputs[INPUT]->shape.dims[0] == 1 &&
                  rp_count(context->inputs[MATRIX]) == MATRIX_ELEMENTS,
              "it takes a batch of 1 and one matrix of 4 by 4");
  return RP_OK;
}

static rp_status infer_crop(rp_op_context *context) {
  if (!rp_inputs_are_known(context)) return RP_OK;
  rp_shape shape = context->inputs[INPUT]->shape;
  RP_TRY(expect_one_matrix(context, 4));
  RP_TRY(read_size(context, &shape.dims[1], &shape.dims[2]));
  return rp_op_set_shape(context, 0, &shape);
}

/* A point beyond the centres of the outer pixels gives zeros. */
static void sample(const rp_tensor *image, point at, float *restrict pixel) {
  const int32_t *dims = image->shape.dims;
  const size_t channels = (size_t)dims[3], line = (size_t)dims[2] * channels;
  if (!(at.x >= 0 && at.y >= 0 && (double)at.x <= dims[2] - 1 && (double)at.y <= dims[1] - 1)) {
    memset(pixel, 0, channels * sizeof *pixel);
    return;
  }
  const float across = at.x - floorf(at.x), down = at.y - floorf(at.y);
  const float *top = rp_tensor_floats(image) + (size_t)at.y * line + (size_t)at.x * channels,
              *bottom = top + (down > 0 ? line : 0);
  const size_t right = across > 0 ? channels : 0;
  for (size_t c = 0; c < channels; c++) {
    pixel[c] = (1 - down) * ((1 - across) * top[c] + across * top[c + right]) +
               down * ((1 - across) * bottom[c] + across * bottom[c + right]);
  }
}

/* The map takes pixels' centres to pixels' centres. */
static rp_status invoke_crop(rp_op_context *context) {
  const int32_t *dims = context->outputs[0]->shape.dims;
  float *pixel = context->outputs[0]->data;
  for (int32_t y = 0; dims[3] > 0 && y < dims[1]; y++) {
    for (int32_t x = 0; x < dims[2]; x++, pixel += dims[3]) {
      const point at =
          mapped(context->inputs[MATRIX]->data, (point){(float)x + 0.5F, (float)y + 0.5F});
      sample(context->inputs[INPUT], (point){at.x - 0.5F, at.y - 0.5F}, pixel);
    }
  }
  return RP_OK;
}

static rp_status infer_landmarks(rp_op_context *context) {
  if (!rp_inputs_are_known(context)) return RP_OK;
  RP_TRY(expect_one_matrix(context, 3));
  RP_OP_CHECK(context, context->inputs[INPUT]->shape.dims[2] >= 2,
              "a landmark must have an x and a y");
  return rp_infer_same_shape(context);
}

/* A depth stays as it is. */
static rp_status invoke_landmarks(rp_op_context *context) {
  const rp_tensor *input = context->inputs[INPUT];
  float *output = context->outputs[0]->data;
  if (input->bytes) memcpy(output, input->data, input->bytes);
  for (size_t i = 0; i < rp_count(input); i += (size_t)input->shape.dims[2]) {
    const point at = mapped(context->inputs[MATRIX]->data, (point){output[i], output[i + 1]});
    memcpy(output + i, &at, sizeof at);
  }
  return RP_OK;
}

const rp_operator rp_op_landmarks_to_transform = {
    .op = {.size = sizeof(rp_op),
           .name = "Landmarks2TransformMatrix",
           .attrs = SIZE_ATTRS
           "; subset_idxs: list(int) >= 1; left_rotation_idx: int; right_rotation_idx: int; "
           "target_rotation_radians: float; scale_x: float; scale_y: float",
           .inputs = "landmarks: float",
           .outputs = "matrix: float",
           .infer = infer_matrix,
           .invoke = invoke_matrix},
    .types = RP_T(FLOAT32),
    .notes = "Only version 2 is supported.",
};

const rp_operator rp_op_transform_tensor = {
    .op = {.size = sizeof(rp_op),
           .name = "TransformTensorBilinear",
           .attrs = SIZE_ATTRS,
           .inputs = "input: float; matrix: float",
           .outputs = "crop: float",
           .infer = infer_crop,
           .invoke = invoke_crop},
    .types = RP_T(FLOAT32),
    .notes = "Only version 2 is supported.",
};

const rp_operator rp_op_transform_landmarks = {
    .op = {.size = sizeof(rp_op),
           .name = "TransformLandmarks",
           .inputs = "landmarks: float; matrix: float",
           .outputs = "mapped: float",
           .infer = infer_landmarks,
           .invoke = invoke_landmarks},
    .types = RP_T(FLOAT32),
    .notes = "Only version 2 is supported.",
};
