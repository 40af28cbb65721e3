/* Helpers for portable operators (RP_PORTABLE in operators.def). These are built into Redpoll and
 * into libredpoll_ops.so, so they reach their host only through redpoll/op.h: they report with
 * RP_OP_CHECK and allocate with rp_op_allocate. Of the rest of Redpoll they may call only
 * graph/type.h, format/flatbuffer.h and the inline functions of the headers below. */
#ifndef RP_OPS_PORTABLE_PORTABLE_H
#define RP_OPS_PORTABLE_PORTABLE_H

#include "base/arithmetic.h"
#include "format/attr_value.h"
#include "graph/checks.h"
#include "graph/operator.h"
#include "graph/shape.h"

/* An array that grows within one callback. A zeroed list is an empty one. */
typedef struct rp_list {
  void *items;
  size_t count, capacity;
} rp_list;

/* Adds `count` items of `size` bytes, which may move the earlier ones. Items that were added stay
 * readable where they were until the callback returns, so an rp_string may point into a list. */
rp_status rp_list_extend(rp_op_context *context, rp_list *list, const void *items, size_t count,
                         size_t size);

static inline rp_status rp_list_add_int32(rp_op_context *context, rp_list *list, int32_t item) {
  return rp_list_extend(context, list, &item, 1, sizeof item);
}

static inline rp_status rp_list_add_int64(rp_op_context *context, rp_list *list, int64_t item) {
  return rp_list_extend(context, list, &item, 1, sizeof item);
}

static inline rp_status rp_list_add_string(rp_op_context *context, rp_list *list, rp_string item) {
  return rp_list_extend(context, list, &item, 1, sizeof item);
}

/* Writes the list's items, which have the output's type, to an output as a vector. */
static inline rp_status rp_list_output(rp_op_context *context, int index, const rp_list *list) {
  return rp_op_fill_vector(context, index, list->items, list->count);
}

/* A list of bytes serves as a string builder. */
static inline rp_status rp_bytes_append(rp_op_context *context, rp_list *bytes, rp_string text) {
  return rp_list_extend(context, bytes, text.data, text.size, 1);
}

/* Returns what has been appended since the list had `start` bytes. */
static inline rp_string rp_bytes_since(const rp_list *bytes, size_t start) {
  if (start == bytes->count) return (rp_string){"", 0};
  return (rp_string){(const char *)bytes->items + start, bytes->count - start};
}

static inline rp_string rp_text_between(rp_string text, size_t start, size_t end) {
  return (rp_string){text.data + start, end - start};
}

static inline rp_status rp_infer_same_shape(rp_op_context *context) {
  return rp_op_set_shape(context, 0, &context->inputs[0]->shape);
}

/* For the infer of an operator that TensorFlow can host: whether all inputs have their shapes. */
bool rp_inputs_are_known(const rp_op_context *context);

/* Reads an int attribute, and fails unless it lies between these limits. */
rp_status rp_read_bounded(rp_op_context *context, const char *name, int32_t least, int32_t most,
                          int32_t *value);

/* An element of a tensor of floats or integers. A number is truncated to become an integer. */
double rp_real_at(const rp_tensor *tensor, size_t index);
void rp_set_real(const rp_tensor *tensor, size_t index, double value);

/* NumPy's broadcasting, of known shapes: widens `shape` to hold `other` too. */
rp_status rp_broadcast_with(rp_op_context *context, rp_shape *shape, const rp_shape *other);

/* Which element of `part` goes into element `index` of the `whole` that it broadcasts to. */
size_t rp_broadcast_source(const rp_shape *part, const rp_shape *whole, size_t index);

static inline void rp_set_row_split(const rp_tensor *splits, size_t index, size_t value) {
  rp_write_integer(splits->data, splits->type, index, (int64_t)value);
}

/* Fails unless input `index` is a non-decreasing vector that starts at 0 and ends at `total`. */
rp_status rp_check_row_splits(rp_op_context *context, int index, size_t total);

/* The same for `depth` inputs from `first`, outermost first, where each partitions the next. */
rp_status rp_check_nested_splits(rp_op_context *context, int first, int depth, size_t total);

#endif
