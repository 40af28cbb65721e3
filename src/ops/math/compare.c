/* EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER and GREATER_EQUAL, with broadcasting. */
#include "kernels/binary.h"
#include "ops/math/elementwise.h"
#include "ops/support/lowering.h"
#include "ops/support/quantization.h"

/* A comparison is a mask of the orderings for which it is true. */
enum { BELOW = 1 << 0, SAME = 1 << 1, ABOVE = 1 << 2 };

typedef struct comparison {
  rp_elementwise elementwise;
  unsigned outcomes;
  rp_multiplier scales[2];
  int32_t zeros[2];
} comparison;

static uint8_t holds(const comparison *self, int64_t a, int64_t b) {
  return self->outcomes >> ((a >= b) + (a > b)) & 1;
}

static void integer_row(const void *parameters, const rp_row *row) {
  uint8_t *output = row->output;
  for (size_t i = 0; i < row->count; i++)
    output[i] = holds(parameters, RP_OPERAND(int64_t, row, 0, i), RP_OPERAND(int64_t, row, 1, i));
}

/* Of a NaN only NOT_EQUAL holds. */
static void double_row(const void *parameters, const rp_row *row) {
  const comparison *self = parameters;
  uint8_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) {
    const double a = RP_OPERAND(double, row, 0, i), b = RP_OPERAND(double, row, 1, i);
    output[i] = isunordered(a, b) ? self->outcomes == (BELOW | ABOVE) : holds(self, a > b, a < b);
  }
}

/* Like LiteRT, this rounds real values to 8 fractional bits. */
static int32_t real_value(const comparison *self, const rp_row *row, int operand, size_t index) {
  return rp_rescale((RP_OPERAND(int32_t, row, operand, index) - self->zeros[operand]) * (1 << 8),
                    self->scales[operand]);
}

static void quantized_row(const void *parameters, const rp_row *row) {
  const comparison *self = parameters;
  uint8_t *output = row->output;
  for (size_t i = 0; i < row->count; i++)
    output[i] = holds(self, real_value(self, row, 0, i), real_value(self, row, 1, i));
}

static void string_row(const void *parameters, const rp_row *row) {
  uint8_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) {
    const rp_string a = RP_OPERAND(rp_string, row, 0, i), b = RP_OPERAND(rp_string, row, 1, i);
    output[i] = holds(parameters, a.size != b.size || memcmp(a.data, b.data, a.size) != 0, 0);
  }
}

static rp_status choose_for_quantized(rp_op_context *context) {
  comparison *self = context->state;
  for (int i = 0; i < 2; i++) {
    RP_TRY(rp_expect_quantized(context->inputs[i], i ? "input 1" : "input 0"));
    self->scales[i] = rp_multiplier_of(context->inputs[i]->scale);
    self->zeros[i] = context->inputs[i]->zero_point;
  }
  return rp_use_wide_kernel(context, RP_INT32, RP_BOOL, quantized_row, self, 2 * RP_SCALAR_COST);
}

static rp_status choose(rp_op_context *context) {
  static const unsigned outcomes[] = {
      [RP_COMPARE_EQUAL] = SAME,    [RP_COMPARE_NOT_EQUAL] = BELOW | ABOVE,
      [RP_COMPARE_LESS] = BELOW,    [RP_COMPARE_LESS_EQUAL] = BELOW | SAME,
      [RP_COMPARE_GREATER] = ABOVE, [RP_COMPARE_GREATER_EQUAL] = ABOVE | SAME};
  comparison *self = context->state;
  const rp_binary_kernels *kernels = RP_KERNELS(context, binary);
  const rp_comparison kind = rp_variant(context);
  const rp_type type = context->inputs[0]->type;
  RP_TRY(rp_expect_type(context->inputs[1], "input 1", type));
  self->outcomes = outcomes[kind];
  const bool is_equality = kind == RP_COMPARE_EQUAL || kind == RP_COMPARE_NOT_EQUAL;
  if (context->inputs[0]->quantization &&
      rp_type_in(type, is_equality ? RP_QUANTIZED_TYPES : RP_8_BIT_TYPES))
    return choose_for_quantized(context);
  if (type == RP_STRING) return rp_use_kernel(context, string_row, self, RP_LIBM_COST);
  if (type == RP_INT64 || type == RP_UINT32)
    return rp_use_wide_kernel(context, RP_INT64, RP_BOOL, integer_row, self, RP_SCALAR_COST);
  if (type == RP_FLOAT64) return rp_use_kernel(context, double_row, self, RP_SCALAR_COST);
  if (rp_type_in(type, RP_FLOAT_TYPES))
    return rp_use_wide_kernel(context, RP_FLOAT32, RP_BOOL, kernels->compare_float32[kind], NULL,
                              RP_VECTOR_COST);
  return rp_use_wide_kernel(context, RP_INT32, RP_BOOL, kernels->compare_int32[kind], NULL,
                            RP_VECTOR_COST);
}

static rp_status infer(rp_op_context *context) {
  return rp_infer_elementwise(context, RP_BOOL, choose);
}

static rp_status prepare(rp_op_context *context) {
  if (context->inputs[0]->type != RP_STRING) return RP_OK;
  const size_t count = rp_size_add(rp_count(context->inputs[0]), rp_count(context->inputs[1]));
  return rp_reserve_scratch(context, rp_size_multiply(count, sizeof(rp_string)));
}

static rp_status invoke(rp_op_context *context) {
  if (context->inputs[0]->type != RP_STRING) return rp_invoke_elementwise(context);
  rp_row whole = {.output = context->outputs[0]->data};
  rp_string *next = rp_scratch(context);
  for (int operand = 0; operand < 2; operand++) {
    whole.inputs[operand] = next;
    for (size_t i = 0, count = rp_count(context->inputs[operand]); i < count; i++)
      *next++ = rp_tensor_string(context->inputs[operand], i);
  }
  rp_run_elementwise(context, whole);
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  return rp_lower_typed_map(context, into, (rp_typed_function)rp_variant(context));
}

static rp_meaning describe(const rp_op_context *context) {
  const rp_tensor *left = context->inputs[0], *right = context->inputs[1];
  const bool tests_for_zero =
      rp_variant(context) == RP_COMPARE_NOT_EQUAL && left->type == RP_FLOAT32 &&
      right->is_constant && right->bytes == sizeof(float) &&
      memcmp(right->data, (const char[sizeof(float)]){0}, sizeof(float)) == 0;
  return (rp_meaning){.kind = tests_for_zero ? RP_MEANS_TRUTH : RP_MEANS_OTHER};
}

#define OPERATOR(descriptor, kind, accepted, remarks)                                 \
  const rp_operator descriptor = {.op = {.name = #kind,                               \
                                         .inputs = "a; b",                            \
                                         .outputs = "output",                         \
                                         .state_size = sizeof(comparison),            \
                                         .infer = infer,                              \
                                         .invoke = invoke},                           \
                                  .prepare = prepare,                                 \
                                  .lower = lower,                                     \
                                  .describe = describe,                               \
                                  .types = (accepted),                                \
                                  .flags = RP_OP_SETS_TYPES | RP_OP_KEEPS_SUBNORMALS, \
                                  .in_place_inputs = RP_INPUT(0) | RP_INPUT(1),       \
                                  .variant = RP_COMPARE_##kind,                       \
                                  .notes = (remarks)}

#define ORDERED (RP_FLOAT_TYPES | (RP_INTEGER_TYPES & ~RP_T(UINT64)) | RP_T(BOOL))
#define EQUALITY_NOTES "As in LiteRT, quantised values are first rounded to multiples of 1/256."
#define ORDER_NOTES \
  "As in LiteRT, 8-bit values are first rounded to multiples of 1/256, and int16 ignores scales."

OPERATOR(rp_op_equal, EQUAL, ORDERED | RP_T(STRING), EQUALITY_NOTES);
OPERATOR(rp_op_not_equal, NOT_EQUAL, ORDERED | RP_T(STRING), EQUALITY_NOTES);
OPERATOR(rp_op_less, LESS, ORDERED, ORDER_NOTES);
OPERATOR(rp_op_less_equal, LESS_EQUAL, ORDERED, ORDER_NOTES);
OPERATOR(rp_op_greater, GREATER, ORDERED, ORDER_NOTES);
OPERATOR(rp_op_greater_equal, GREATER_EQUAL, ORDERED, ORDER_NOTES);
