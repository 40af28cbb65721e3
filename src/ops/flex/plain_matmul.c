/* Matrix products in the types that have no GEMM. The axes before the last two broadcast, and
 * integers wrap around. */
#include "gemm/problem.h"
#include "ops/support/builtin.h"

enum { LEFT, RIGHT };

static rp_status infer(rp_op_context *context) {
  const rp_tensor *left = context->inputs[LEFT], *right = context->inputs[RIGHT];
  rp_shape shape = left->shape, other = right->shape;
  RP_CHECK(
      shape.rank >= 2 && other.rank >= 2 && rp_tensor_dim(left, -1) == rp_tensor_dim(right, -2),
      "%s and %s are not matrices that can be multiplied", RP_SHAPE_TEXT(&shape),
      RP_SHAPE_TEXT(&other));
  shape.rank -= 2;
  other.rank -= 2;
  RP_TRY(rp_shape_broadcast(&shape, &other, &shape));
  RP_TRY(rp_shape_append(&shape, rp_tensor_dim(left, -2)));
  RP_TRY(rp_shape_append(&shape, rp_tensor_dim(right, -1)));
  return rp_op_set_shape(context, 0, &shape);
}

/* Adds a row of the right matrix, times one element of the left, to a row of sums. */
typedef void row_update(void *sums, const void *factor, const void *row, size_t count);

#define DEFINE_UPDATE(name, type, parts)                                            \
  static void name(void *sums, const void *factor, const void *row, size_t count) { \
    typedef type part;                                                              \
    part *restrict to = sums;                                                       \
    const part *restrict a = factor, *restrict b = row;                             \
    for (size_t i = 0; i < count * (parts); i++) to[i] += a[0] * b[i];              \
    for (size_t i = 0; (parts) == 2 && i < 2 * count; i += 2) {                     \
      to[i] -= a[1] * b[i + 1];                                                     \
      to[i + 1] += a[1] * b[i];                                                     \
    }                                                                               \
  }
DEFINE_UPDATE(update_float64, double, 1)
DEFINE_UPDATE(update_int32, uint32_t, 1)
DEFINE_UPDATE(update_int64, uint64_t, 1)
DEFINE_UPDATE(update_complex64, float, 2)
DEFINE_UPDATE(update_complex128, double, 2)

static void multiply_rows(const void *job, size_t first, size_t end, size_t thread) {
  (void)thread;
  static row_update *const updates[RP_TYPE_COUNT] = {
      [RP_FLOAT64] = update_float64,     [RP_INT32] = update_int32,
      [RP_INT64] = update_int64,         [RP_UINT64] = update_int64,
      [RP_COMPLEX64] = update_complex64, [RP_COMPLEX128] = update_complex128};
  const rp_op_context *context = job;
  const rp_tensor *left = context->inputs[LEFT], *right = context->inputs[RIGHT],
                  *output = context->outputs[0];
  const size_t rows = (size_t)rp_tensor_dim(left, -2), depth = (size_t)rp_tensor_dim(left, -1),
               columns = (size_t)rp_tensor_dim(right, -1), size = rp_type_bytes(output->type, 1);
  for (size_t row = first; row < end; row++) {
    const size_t a = (rp_batch_source(left, output, row / rows) * rows + row % rows) * depth,
                 b = rp_batch_source(right, output, row / rows) * depth;
    char *sums = memset((char *)output->data + row * columns * size, 0, columns * size);
    for (size_t k = 0; k < depth; k++) {
      updates[output->type](sums, (const char *)left->data + (a + k) * size,
                            (const char *)right->data + (b + k) * columns * size, columns);
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  const rp_tensor *output = context->outputs[0];
  rp_run_long_ranges(context, rp_shape_span(&output->shape, 0, output->shape.rank - 1),
                     (1.0 + rp_tensor_dim(context->inputs[LEFT], -1)) * rp_tensor_dim(output, -1),
                     multiply_rows, context);
  return RP_OK;
}

const rp_operator rp_op_plain_matmul = {
    .op = {.name = "Redpoll>PlainMatMul",
           .attrs = "T: type",
           .inputs = "a: T; b: T",
           .outputs = "product: T",
           .infer = infer,
           .invoke = invoke},
    .types = RP_T(FLOAT64) | RP_INDEX_TYPES | RP_T(UINT64) | RP_COMPLEX_TYPES,
    .notes = "For formulas: a matrix product in a type that has no GEMM.",
};
