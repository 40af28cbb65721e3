#include "tflite/mirror.h"

#include "graph/shape.h"

TfLiteIntArray *rp_make_int_array(const int32_t *numbers, int count) {
  TfLiteIntArray *array = TfLiteIntArrayCreate(count);
  if (!array) rp_error_set("out of memory: cannot allocate %d numbers", count);
  for (int i = 0; array && i < count; i++) array->data[i] = numbers[i];
  return array;
}

rp_status rp_shape_from_dims(const int *dims, int rank, rp_shape *shape) {
  RP_CHECK(dims || rank <= 0, "the dimensions are NULL");
  *shape = (rp_shape){.rank = rank};
  for (int axis = 0; axis < RP_MIN(rank, RP_MAX_RANK); axis++) shape->dims[axis] = dims[axis];
  return rp_shape_check(shape);
}

static rp_status open_quantization(TfLiteTensor *mirror, const rp_quantization *given) {
  if (!given || given->block_size) return RP_OK;
  if (given->count == 1)
    mirror->params = (TfLiteQuantizationParams){given->scales[0], given->zero_points[0]};
  TfLiteAffineQuantization *affine = rp_allocate_for_others(sizeof *affine);
  RP_HAVE(affine);
  mirror->quantization = (TfLiteQuantization){kTfLiteAffineQuantization, affine};
  affine->quantized_dimension = given->axis;
  affine->zero_point = rp_make_int_array(given->zero_points, given->count);
  affine->scale = (TfLiteFloatArray *)rp_make_int_array(given->zero_points, given->count);
  RP_HAVE(affine->zero_point && affine->scale);
  memcpy(affine->scale->data, given->scales, (size_t)given->count * sizeof(float));
  return RP_OK;
}

rp_status rp_mirror_open(TfLiteTensor *mirror, const rp_tensor_def *def,
                         const rp_reporter *reporter) {
  const rp_tensor *view = &def->view;
  const bool is_constant = view->is_constant && !def->is_variable;
  *mirror = (TfLiteTensor){
      .type = rp_tflite_type(view->type),
      .data.data = is_constant ? view->data : NULL,
      .dims = rp_make_int_array(view->shape.dims, view->shape.rank),
      .dims_signature = rp_make_int_array(def->shape_signature.dims, view->shape.rank),
      .allocation_type = is_constant        ? kTfLiteMmapRo
                         : def->is_variable ? kTfLiteArenaRwPersistent
                                            : kTfLiteArenaRw,
      .bytes = view->bytes,
      /* Opaque to callers, and all that the tensor functions have to go by. */
      .allocation = reporter,
      .name = view->name,
      .buffer_handle = kTfLiteNullBufferHandle,
      .is_variable = def->is_variable};
  RP_HAVE(mirror->dims && mirror->dims_signature);
  return open_quantization(mirror, view->quantization);
}

/* The caller may have replaced the array, so it has no room beyond its size. */
rp_status rp_mirror_set_shape(TfLiteTensor *mirror, const rp_shape *shape) {
  if (mirror->dims && mirror->dims->size == shape->rank) {
    for (int axis = 0; axis < shape->rank; axis++) mirror->dims->data[axis] = shape->dims[axis];
    return RP_OK;
  }
  TfLiteIntArray *dims = rp_make_int_array(shape->dims, shape->rank);
  RP_HAVE(dims);
  TfLiteIntArrayFree(mirror->dims);
  mirror->dims = dims;
  return RP_OK;
}

rp_status rp_mirror_update(TfLiteTensor *mirror, const rp_value *value, bool has_data) {
  const rp_tensor *view = &value->view;
  if (rp_mirror_owns_data(mirror)) return RP_OK;
  /* A folded result is read-only too: it can lie in the mapped file. */
  if (!mirror->is_variable)
    mirror->allocation_type = view->is_constant   ? kTfLiteMmapRo
                              : value->bound.data ? kTfLiteCustom
                                                  : kTfLiteArenaRw;
  mirror->type = rp_tflite_type(view->type);
  mirror->data.data = has_data ? view->data : NULL;
  mirror->bytes = view->bytes;
  return rp_mirror_set_shape(mirror, &view->shape);
}
