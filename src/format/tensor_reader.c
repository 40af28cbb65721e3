#include "format/tensor_reader.h"

#include "format/sparse.h"
#include "graph/quantization.h"
#include "graph/shape.h"
#include "graph/string_block.h"
#include "graph/type.h"

enum {
  TENSOR_SHAPE,
  TENSOR_TYPE,
  TENSOR_BUFFER,
  TENSOR_NAME,
  TENSOR_QUANTIZATION,
  TENSOR_IS_VARIABLE,
  TENSOR_SPARSITY,
  TENSOR_SHAPE_SIGNATURE,
  TENSOR_EXTERNAL_BUFFER = 10
};
enum { BUFFER_DATA, BUFFER_OFFSET };
enum { QUANT_SCALE = 2, QUANT_ZERO_POINT, QUANT_DETAILS_TAG, QUANT_DETAILS, QUANT_AXIS };
enum { DETAILS_BLOCKWISE = 2, DETAILS_MULTI_AXIS };
enum { BLOCKWISE_SCALES, BLOCKWISE_ZERO_POINTS, BLOCKWISE_SIZE };

rp_status rp_read_appended(rp_fb_table table, int offset_slot, const uint8_t **data,
                           size_t *bytes) {
  const uint64_t offset = (uint64_t)rp_fb_int64(table, offset_slot, 0);
  const uint64_t size = (uint64_t)rp_fb_int64(table, offset_slot + 1, 0);
  if (offset <= 1) return RP_OK;
  RP_CHECK(offset <= table.buffer.size && size <= table.buffer.size - offset,
           "its %llu bytes at offset %llu lie beyond the file's %zu; the file may be cut short",
           (unsigned long long)size, (unsigned long long)offset, table.buffer.size);
  *data = table.buffer.bytes + offset;
  *bytes = (size_t)size;
  return RP_OK;
}

static rp_status read_shapes(rp_fb_table tensor, const rp_limits *limits, rp_tensor_def *def) {
  const rp_fb_vector dims = rp_fb_vector_of(tensor, TENSOR_SHAPE, sizeof(int32_t));
  RP_TRY(rp_check_rank((int64_t)dims.count, limits));
  const rp_fb_vector signature = rp_fb_vector_of(tensor, TENSOR_SHAPE_SIGNATURE, sizeof(int32_t));
  rp_shape *shape = &def->view.shape;
  shape->rank = def->shape_signature.rank = (int32_t)dims.count;
  for (size_t axis = 0; axis < dims.count; axis++) {
    const int32_t dim = rp_fb_int32_at(dims, axis);
    const bool varies =
        dim == RP_UNKNOWN || (signature.count == dims.count && rp_fb_int32_at(signature, axis) < 0);
    /* Some converters leave -1 in the shape itself, where TensorFlow's writes 1. */
    shape->dims[axis] = dim == RP_UNKNOWN ? 1 : dim;
    def->shape_signature.dims[axis] = varies ? RP_UNKNOWN : dim;
  }
  return rp_shape_check(shape);
}

rp_status rp_read_buffer(rp_fb_vector buffers, uint32_t number, const uint8_t **data,
                         size_t *bytes) {
  if (number == 0) return RP_OK;
  RP_CHECK(number < buffers.count, "it uses buffer %u of %zu", number, buffers.count);
  const rp_fb_table buffer = rp_fb_table_at(buffers, number);
  const rp_fb_vector inside = rp_fb_vector_of(buffer, BUFFER_DATA, 1);
  *data = inside.data;
  *bytes = inside.count;
  return rp_read_appended(buffer, BUFFER_OFFSET, data, bytes);
}

static rp_status attach_data(rp_tensor *view, const uint8_t *data, size_t bytes, rp_arena *memory) {
  if (view->type == RP_STRING) {
    RP_TRY(rp_string_block_check(data, bytes, rp_shape_count(&view->shape)));
    view->bytes = bytes;
  }
  RP_CHECK(bytes >= view->bytes, "it has %zu bytes of data, but %s %s needs %zu", bytes,
           rp_type_name(view->type), RP_SHAPE_TEXT(&view->shape), view->bytes);
  /* Older converters align data to 4 bytes only, whatever its type. */
  const size_t alignment = RP_CLAMP(rp_type_bits(view->type) / 8, 1, sizeof(double));
  if ((uintptr_t)data % alignment == 0) {
    view->data = (void *)data;
    return RP_OK;
  }
  view->data = rp_arena_take(memory, view->bytes, 1);
  RP_HAVE(view->data);
  memcpy(view->data, data, view->bytes);
  return RP_OK;
}

static rp_status read_data(rp_fb_table tensor, rp_fb_vector buffers, rp_arena *memory,
                           rp_tensor *view) {
  const uint8_t *data = NULL;
  size_t bytes = 0;
  RP_SUPPORT(rp_fb_int32(tensor, TENSOR_EXTERNAL_BUFFER, 0) == 0,
             "its data is in a separate file, which is not supported");
  RP_TRY(rp_read_buffer(buffers, (uint32_t)rp_fb_int32(tensor, TENSOR_BUFFER, 0), &data, &bytes));
  const rp_fb_table sparsity = rp_fb_child(tensor, TENSOR_SPARSITY);
  if (sparsity.position) {
    RP_TRY(rp_densify(sparsity, data, bytes, memory, view));
  } else if (bytes > 0 && view->type != RP_VARIANT) {
    RP_TRY(attach_data(view, data, bytes, memory));
  }
  view->is_constant = view->data != NULL;
  return RP_OK;
}

static rp_status read_affine(rp_fb_table table, rp_arena *memory, rp_tensor *view) {
  const rp_fb_vector stored_scales = rp_fb_vector_of(table, QUANT_SCALE, sizeof(float));
  const rp_fb_vector stored_zeros = rp_fb_vector_of(table, QUANT_ZERO_POINT, sizeof(int64_t));
  const size_t count = stored_scales.count;
  if (count == 0) return RP_OK;
  RP_CHECK(stored_zeros.count == count || stored_zeros.count <= 1,
           "it has %zu scales but %zu zero points", count, stored_zeros.count);
  /* Old converters give a bias the axis of its filter. */
  const int32_t axis = count > 1 && view->shape.rank > 1 ? rp_fb_int32(table, QUANT_AXIS, 0) : 0;
  if (count > 1) {
    RP_CHECK(axis >= 0 && axis < view->shape.rank && (size_t)view->shape.dims[axis] == count,
             "it has %zu scales along axis %d of shape %s", count, axis,
             RP_SHAPE_TEXT(&view->shape));
  }
  rp_quantization *made = rp_arena_take(memory, 1, sizeof *made);
  float *scales = rp_arena_take(memory, count, sizeof *scales);
  int32_t *zero_points = rp_arena_take(memory, count, sizeof *zero_points);
  RP_HAVE(made && scales && zero_points);
  *made = (rp_quantization){
      .count = (int32_t)count, .axis = axis, .scales = scales, .zero_points = zero_points};
  view->quantization = made;
  for (size_t i = 0; i < count; i++) {
    const int64_t zero =
        stored_zeros.count ? rp_fb_int64_at(stored_zeros, i % stored_zeros.count) : 0;
    RP_CHECK(zero >= INT32_MIN && zero <= INT32_MAX, "its zero point %lld is beyond int32",
             (long long)zero);
    scales[i] = rp_fb_float_at(stored_scales, i);
    zero_points[i] = (int32_t)zero;
  }
  return RP_OK;
}

static rp_status find_block_list(const rp_tensor_def *defs, size_t def_count, int32_t number,
                                 rp_types types, size_t blocks, const rp_tensor **list) {
  RP_CHECK(number >= 0 && (size_t)number < def_count,
           "its blockwise quantisation uses tensor %d of %zu", number, def_count);
  *list = &defs[number].view;
  RP_CHECK((*list)->is_constant && rp_type_in((*list)->type, types) &&
               rp_shape_count(&(*list)->shape) == blocks,
           "its %zu quantisation blocks do not match tensor %d, %s %s", blocks, number,
           rp_type_name((*list)->type), RP_SHAPE_TEXT(&(*list)->shape));
  return RP_OK;
}

/* The scales and zero points are other tensors of the subgraph. */
static rp_status read_blockwise(rp_fb_table table, const rp_tensor_def *defs, size_t def_count,
                                rp_arena *memory, rp_tensor *view) {
  const int32_t block_size = rp_fb_int32(table, BLOCKWISE_SIZE, 0);
  const int last = view->shape.rank - 1;
  RP_CHECK(block_size > 0 && last >= 0 && view->shape.dims[last] % block_size == 0,
           "quantisation blocks of %d do not divide the rows of shape %s", block_size,
           RP_SHAPE_TEXT(&view->shape));
  const size_t blocks = rp_shape_count(&view->shape) / (size_t)block_size;
  if (blocks == 0) return RP_OK;
  const rp_tensor *stored_scales, *stored_zeros = NULL;
  RP_TRY(find_block_list(defs, def_count, rp_fb_int32(table, BLOCKWISE_SCALES, 0),
                         RP_HALF_TYPES | RP_T(FLOAT32), blocks, &stored_scales));
  /* A writer that has no zero points leaves the field out or stores -1. */
  const int32_t zeros_number = rp_fb_int32(table, BLOCKWISE_ZERO_POINTS, RP_NO_TENSOR);
  if (zeros_number != RP_NO_TENSOR) {
    RP_TRY(find_block_list(defs, def_count, zeros_number, RP_INTEGER_TYPES | RP_PACKED_TYPES,
                           blocks, &stored_zeros));
  }
  rp_quantization *made = rp_arena_take(memory, 1, sizeof *made);
  RP_HAVE(made);
  *made = (rp_quantization){.count = (int32_t)blocks,
                            .axis = last,
                            .block_size = block_size,
                            .block_scales = stored_scales,
                            .block_zero_points = stored_zeros};
  view->quantization = made;
  return RP_OK;
}

static rp_status read_quantization(rp_fb_table tensor, const rp_tensor_def *defs, size_t def_count,
                                   rp_arena *memory, rp_tensor *view) {
  const rp_fb_table table = rp_fb_child(tensor, TENSOR_QUANTIZATION);
  const uint8_t details = rp_fb_byte(table, QUANT_DETAILS_TAG, 0);
  RP_SUPPORT(details < DETAILS_MULTI_AXIS, "quantisation along several axes is not supported");
  if (details == DETAILS_BLOCKWISE) {
    RP_TRY(read_blockwise(rp_fb_child(table, QUANT_DETAILS), defs, def_count, memory, view));
  } else {
    RP_TRY(read_affine(table, memory, view));
  }
  if (view->quantization) {
    view->scale = rp_scale_at(view->quantization, 0);
    view->zero_point = rp_zero_point_at(view->quantization, 0);
  }
  return RP_OK;
}

static rp_status read_tensor(rp_fb_table tensor, rp_fb_vector buffers, const rp_limits *limits,
                             rp_arena *memory, rp_tensor_def *def) {
  rp_tensor *view = &def->view;
  view->name = rp_fb_string(tensor, TENSOR_NAME).data;
  const uint8_t type = rp_fb_byte(tensor, TENSOR_TYPE, RP_FLOAT32);
  RP_SUPPORT(type < RP_TYPE_COUNT, "its type, number %d, is not supported", type);
  view->type = (rp_type)type;
  RP_TRY(read_shapes(tensor, limits, def));
  view->bytes = rp_type_bytes(view->type, rp_shape_count(&view->shape));
  def->is_variable = rp_fb_bool(tensor, TENSOR_IS_VARIABLE, false);
  return read_data(tensor, buffers, memory, view);
}

static rp_status blame_tensor(const rp_tensor_def *defs, size_t number, rp_status status) {
  if (status != RP_OK) rp_error_prefix("tensor %zu (%.80s): ", number, defs[number].view.name);
  return status;
}

rp_status rp_read_tensors(rp_fb_vector tensors, rp_fb_vector buffers, const rp_limits *limits,
                          rp_arena *memory, rp_tensor_def *defs) {
  for (size_t i = 0; i < tensors.count; i++) {
    RP_TRY(blame_tensor(
        defs, i, read_tensor(rp_fb_table_at(tensors, i), buffers, limits, memory, &defs[i])));
  }
  for (size_t i = 0; i < tensors.count; i++) {
    RP_TRY(blame_tensor(
        defs, i,
        read_quantization(rp_fb_table_at(tensors, i), defs, tensors.count, memory, &defs[i].view)));
  }
  return RP_OK;
}
