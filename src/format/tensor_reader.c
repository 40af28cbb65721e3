#include "format/tensor_reader.h"

#include "format/known_fields.h"
#include "format/quantization_reader.h"
#include "format/sparse.h"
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
  TENSOR_EXTERNAL_BUFFER = 10,
  TENSOR_SLOTS
};
enum { BUFFER_DATA, BUFFER_OFFSET, BUFFER_SLOTS = 3 };

rp_status rp_read_appended(rp_fb_table table, int offset_slot, rp_fb_vector *bytes) {
  const uint64_t offset = (uint64_t)rp_fb_int64(table, offset_slot, 0);
  const uint64_t size = (uint64_t)rp_fb_int64(table, offset_slot + 1, 0);
  if (offset <= 1) return RP_OK;
  RP_CHECK(offset <= table.buffer.size && size <= table.buffer.size - offset,
           "its %llu bytes at offset %llu lie beyond the file's %zu; the file may be cut short",
           (unsigned long long)size, (unsigned long long)offset, table.buffer.size);
  *bytes = (rp_fb_vector){table.buffer, table.buffer.bytes + offset, (size_t)size};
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

rp_status rp_read_buffer(rp_fb_vector buffers, uint32_t number, rp_fb_vector *bytes) {
  *bytes = (rp_fb_vector){.buffer = buffers.buffer};
  if (number == 0) return RP_OK;
  RP_CHECK(number < buffers.count, "it uses buffer %u of %zu", number, buffers.count);
  const rp_fb_table buffer = rp_fb_table_at(buffers, number);
  RP_TRY(rp_expect_known_fields(buffer, "Buffer", BUFFER_SLOTS));
  *bytes = rp_fb_vector_of(buffer, BUFFER_DATA, 1);
  return rp_read_appended(buffer, BUFFER_OFFSET, bytes);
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

static rp_status read_data(rp_fb_table tensor, const rp_buffers *buffers, rp_arena *memory,
                           rp_tensor *view) {
  rp_fb_vector stored;
  RP_TRY(rp_read_buffer(buffers->own, (uint32_t)rp_fb_int32(tensor, TENSOR_BUFFER, 0), &stored));
  const uint32_t id = (uint32_t)rp_fb_int32(tensor, TENSOR_EXTERNAL_BUFFER, 0);
  if (id) {
    rp_string bytes;
    RP_TRY(rp_find_external_buffer(&buffers->external, id, &bytes));
    RP_CHECK(!stored.count, "it has data both in the model and in an external buffer");
    RP_CHECK(bytes.size || !view->bytes, "its external buffer is empty");
    stored.data = (const uint8_t *)bytes.data;
    stored.count = bytes.size;
  }
  const rp_fb_table sparsity = rp_fb_child(tensor, TENSOR_SPARSITY);
  if (sparsity.position) {
    RP_TRY(rp_densify(sparsity, stored.data, stored.count, memory, view));
  } else if (stored.count > 0 && view->type != RP_VARIANT) {
    RP_TRY(attach_data(view, stored.data, stored.count, memory));
  }
  view->is_constant = view->data != NULL;
  return RP_OK;
}

static rp_status read_tensor(rp_fb_table tensor, const rp_buffers *buffers, const rp_limits *limits,
                             rp_arena *memory, rp_tensor_def *def) {
  rp_tensor *view = &def->view;
  view->name = rp_fb_string(tensor, TENSOR_NAME).data;
  RP_TRY(rp_expect_known_fields(tensor, "Tensor", TENSOR_SLOTS));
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

rp_status rp_read_tensors(rp_fb_vector tensors, const rp_buffers *buffers, const rp_limits *limits,
                          rp_arena *memory, rp_tensor_def *defs) {
  for (size_t i = 0; i < tensors.count; i++) {
    RP_TRY(blame_tensor(
        defs, i, read_tensor(rp_fb_table_at(tensors, i), buffers, limits, memory, &defs[i])));
  }
  for (size_t i = 0; i < tensors.count; i++) {
    const rp_fb_table table = rp_fb_child(rp_fb_table_at(tensors, i), TENSOR_QUANTIZATION);
    RP_TRY(blame_tensor(defs, i,
                        rp_read_quantization(table, defs, tensors.count, memory, &defs[i].view)));
  }
  return RP_OK;
}
