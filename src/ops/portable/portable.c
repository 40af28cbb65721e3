#include "ops/portable/portable.h"

#include <math.h>

#include "base/half.h"

rp_status rp_list_extend(rp_op_context *context, rp_list *list, const void *items, size_t count,
                         size_t size) {
  if (count == 0) return RP_OK;
  const size_t needed = rp_size_add(list->count, count);
  if (needed > list->capacity) {
    RP_OP_CHECK(context, needed <= INT32_MAX, "a result of %zu items is too large", needed);
    const size_t capacity = RP_MAX(needed, 2 * list->capacity + 32);
    void *larger = rp_op_allocate(context, capacity, size);
    RP_HAVE(larger);
    if (list->count) memcpy(larger, list->items, list->count * size);
    list->items = larger;
    list->capacity = capacity;
  }
  memcpy((char *)list->items + list->count * size, items, count * size);
  list->count = needed;
  return RP_OK;
}

bool rp_inputs_are_known(const rp_op_context *context) {
  for (int i = 0; i < context->input_count; i++) {
    if (!rp_shape_is_known(&context->inputs[i]->shape)) return false;
  }
  return true;
}

rp_status rp_read_bounded(rp_op_context *context, const char *name, int32_t least, int32_t most,
                          int32_t *value) {
  int64_t stored;
  RP_TRY(rp_op_attr_int(context, name, &stored));
  RP_OP_CHECK(context, stored >= least && stored <= most, "%s is %lld, outside %d to %d", name,
              (long long)stored, least, most);
  *value = (int32_t)stored;
  return RP_OK;
}

double rp_real_at(const rp_tensor *tensor, size_t index) {
  switch (tensor->type) {
    case RP_FLOAT32: return ((const float *)tensor->data)[index];
    case RP_FLOAT64: return ((const double *)tensor->data)[index];
    case RP_FLOAT16: return rp_float_from_half(((const uint16_t *)tensor->data)[index]);
    case RP_BFLOAT16: return rp_float_from_bfloat(((const uint16_t *)tensor->data)[index]);
    default: return (double)rp_integer_at(tensor, index);
  }
}

void rp_set_real(const rp_tensor *tensor, size_t index, double value) {
  void *data = tensor->data;
  switch (tensor->type) {
    case RP_FLOAT32: ((float *)data)[index] = (float)value; break;
    case RP_FLOAT64: ((double *)data)[index] = value; break;
    case RP_FLOAT16: ((uint16_t *)data)[index] = rp_half_from_float((float)value); break;
    case RP_BFLOAT16: ((uint16_t *)data)[index] = rp_bfloat_from_float((float)value); break;
    default:
      rp_write_integer(data, tensor->type, index, (int64_t)fmin(fmax(value, -0x1p62), 0x1p62));
  }
}

rp_status rp_broadcast_with(rp_op_context *context, rp_shape *shape, const rp_shape *other) {
  const rp_shape own = *shape;
  double count = 1;
  shape->rank = RP_MAX(own.rank, other->rank);
  for (int back = 1; back <= shape->rank; back++) {
    const int32_t a = back <= own.rank ? own.dims[own.rank - back] : 1,
                  b = back <= other->rank ? other->dims[other->rank - back] : 1;
    RP_OP_CHECK(context, a == b || a == 1 || b == 1, "lengths %d and %d do not broadcast", a, b);
    count *= RP_MAX(a == 1 ? b : a, 1);
    shape->dims[shape->rank - back] = a == 1 ? b : a;
  }
  RP_OP_CHECK(context, count <= INT32_MAX, "a result of %.0f elements is too large", count);
  return RP_OK;
}

size_t rp_broadcast_source(const rp_shape *part, const rp_shape *whole, size_t index) {
  size_t source = 0, stride = 1;
  for (int back = 1; back <= part->rank; back++) {
    const size_t own = (size_t)part->dims[part->rank - back],
                 length = (size_t)whole->dims[whole->rank - back];
    source += own == 1 ? 0 : index % length * stride;
    stride *= own;
    index /= length;
  }
  return source;
}

rp_status rp_check_row_splits(rp_op_context *context, int index, size_t total) {
  const rp_tensor *splits = context->inputs[index];
  RP_TRY(rp_op_expect_rank(context, index, 1));
  const size_t count = (size_t)splits->shape.dims[0];
  RP_OP_CHECK(context, count > 0, "the row splits in input %d are empty", index);
  int64_t previous = rp_integer_at(splits, 0);
  RP_OP_CHECK(context, previous == 0, "the row splits in input %d start at %lld, not at 0", index,
              (long long)previous);
  for (size_t i = 1; i < count; i++) {
    const int64_t next = rp_integer_at(splits, i);
    RP_OP_CHECK(context, next >= previous, "the row splits in input %d fall from %lld to %lld",
                index, (long long)previous, (long long)next);
    previous = next;
  }
  RP_OP_CHECK(context, (uint64_t)previous == total,
              "the row splits in input %d end at %lld, but there are %zu values", index,
              (long long)previous, total);
  return RP_OK;
}

rp_status rp_check_nested_splits(rp_op_context *context, int first, int depth, size_t total) {
  for (int index = first + depth - 1; index >= first; index--) {
    RP_TRY(rp_check_row_splits(context, index, total));
    total = (size_t)context->inputs[index]->shape.dims[0] - 1;
  }
  return RP_OK;
}
