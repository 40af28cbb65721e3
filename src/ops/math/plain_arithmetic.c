/* Arithmetic on numbers that are not quantised. What has no vector kernel is done in int64 or in
 * double, so that one loop serves all types. */
#include "ops/math/arithmetic.h"

/* Stores `result`, an expression in `a` and `b`, for each element of the row. */
#define EACH(type, result)                                                       \
  for (size_t i = 0; i < row->count; i++) {                                      \
    const type a = RP_OPERAND(type, row, 0, i), b = RP_OPERAND(type, row, 1, i); \
    output[i] = (result);                                                        \
  }                                                                              \
  break

/* ---- Integers ---- */

static uint64_t power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent; exponent /= 2, base *= base) result *= exponent % 2 ? base : 1;
  return result;
}

/* INT64_MIN / -1 wraps around. 32-bit division is several times faster on many processors. */
static int64_t quotient(int64_t a, int64_t b) {
  if (b == -1) return (int64_t)(0 - (uint64_t)a);
  return a == (int32_t)a && b == (int32_t)b ? (int32_t)a / (int32_t)b : a / b;
}

static int64_t floor_quotient(int64_t a, int64_t b) {
  const int64_t truncated = quotient(a, b);
  return truncated - ((a < 0) != (b < 0) && (uint64_t)truncated * (uint64_t)b != (uint64_t)a);
}

static uint64_t floor_remainder(int64_t a, int64_t b) {
  return (uint64_t)a - (uint64_t)floor_quotient(a, b) * (uint64_t)b;
}

/* Truncates each result to the width of its type, and then applies the activation. */
static void clamp_integers(const rp_integer_arithmetic *how, uint64_t *results, size_t count) {
  const int spare = 64 - how->bits;
  for (size_t i = 0; i < count; i++) {
    const uint64_t top = results[i] << spare;
    const int64_t held = how->is_signed ? (int64_t)top >> spare : (int64_t)(top >> spare);
    results[i] = (uint64_t)RP_CLAMP(held, how->min, how->max);
  }
}

static void integer_row(const void *parameters, const rp_row *row) {
  const rp_integer_arithmetic *how = parameters;
  const uint64_t order = (uint64_t)how->is_signed << 63;
  const int bits = how->bits;
  uint64_t *output = row->output;
  switch (how->function) {
    case RP_BINARY_ADD: EACH(uint64_t, a + b);
    case RP_BINARY_SUB: EACH(uint64_t, a - b);
    case RP_BINARY_MUL: EACH(uint64_t, a * b);
    case RP_BINARY_DIV: EACH(int64_t, (uint64_t)quotient(a, b));
    case RP_BINARY_MAX: EACH(uint64_t, (a ^ order) > (b ^ order) ? a : b);
    case RP_BINARY_MIN: EACH(uint64_t, (a ^ order) < (b ^ order) ? a : b);
    case RP_BINARY_SQUARED_DIFFERENCE: EACH(uint64_t, (a - b) * (a - b));
    case RP_BINARY_PRELU: EACH(int64_t, (uint64_t)a * (a < 0 ? (uint64_t)b : 1));
    case RP_BINARY_POW: EACH(uint64_t, power(a, b));
    case RP_BINARY_FLOOR_DIV: EACH(int64_t, (uint64_t)floor_quotient(a, b));
    case RP_BINARY_FLOOR_MOD: EACH(int64_t, floor_remainder(a, b));
    case RP_BINARY_AND: EACH(uint64_t, a & b);
    case RP_BINARY_XOR: EACH(uint64_t, a ^ b);
    case RP_BINARY_SHIFT_LEFT: EACH(uint64_t, b < (uint64_t)bits ? a << b : 0);
    default: EACH(int64_t, (uint64_t)(a >> RP_CLAMP(b, 0, bits - 1)));
  }
  if (how->is_clamped) clamp_integers(how, output, row->count);
}

static bool is_zero_divisor(const rp_op_context *context, size_t index, int64_t zero) {
  const rp_tensor *b = context->inputs[1];
  switch (b->type) {
    case RP_INT32: return ((const int32_t *)b->data)[index] == 0;
    case RP_FLOAT32: return ((const float *)b->data)[index] == 0;
    case RP_FLOAT64: return ((const double *)b->data)[index] == 0;
    case RP_FLOAT16:
    case RP_BFLOAT16: return (((const uint16_t *)b->data)[index] & INT16_MAX) == 0;
    default: return rp_integer_at(b, index) == zero;
  }
}

rp_status rp_check_divisor(const rp_op_context *context, int32_t zero_point) {
  for (size_t i = 0, count = rp_count(context->inputs[1]); i < count; i++)
    RP_CHECK(!is_zero_divisor(context, i, zero_point),
             "division by zero: the divisor at position %zu", i);
  return RP_OK;
}

static rp_status check_plain_divisor(const rp_op_context *context) {
  return rp_check_divisor(context, 0);
}

static rp_status check_exponents(const rp_op_context *context) {
  for (size_t i = 0, count = rp_count(context->inputs[1]); i < count; i++) {
    const int64_t exponent = rp_integer_at(context->inputs[1], i);
    RP_CHECK(exponent >= 0, "the integer exponent at position %zu is %lld, which is negative", i,
             (long long)exponent);
  }
  return RP_OK;
}

static rp_status choose_for_integers(rp_op_context *context, const rp_binary_kernels *kernels) {
  rp_arithmetic *self = context->state;
  const rp_type type = context->inputs[0]->type;
  const rp_binary_function function = self->function;
  const rp_range range = self->activation;
  const int64_t min = isfinite(range.min) ? (int64_t)range.min : INT64_MIN,
                max = isfinite(range.max) ? (int64_t)range.max : INT64_MAX;
  if (function == RP_BINARY_DIV || function == RP_BINARY_FLOOR_DIV ||
      function == RP_BINARY_FLOOR_MOD)
    self->elementwise.check = check_plain_divisor;
  if (function == RP_BINARY_POW) self->elementwise.check = check_exponents;

  if (type == RP_INT32 && kernels->int32[function]) {
    self->int32 = (rp_int32_limits){rp_saturate_int32(min), rp_saturate_int32(max)};
    return rp_use_kernel(context, kernels->int32[function], &self->int32, RP_VECTOR_COST);
  }
  if (rp_type_bits(type) == 8 && (function == RP_BINARY_MAX || function == RP_BINARY_MIN)) {
    self->bytes.out = (rp_byte_format){.flip = type == RP_INT8 ? 0x80 : 0,
                                       .max = type == RP_BOOL ? 1 : UINT8_MAX};
    return rp_use_kernel(context, kernels->bytes[function], &self->bytes, RP_VECTOR_COST / 4);
  }
  self->integers = (rp_integer_arithmetic){
      .function = function,
      .bits = (int)rp_type_bits(type),
      .is_signed = rp_type_in(type, RP_T(INT8) | RP_T(INT16) | RP_INDEX_TYPES),
      .is_clamped = isfinite(range.min),
      .min = min,
      .max = max};
  return rp_use_wide_kernel(context, RP_INT64, RP_INT64, integer_row, &self->integers,
                            RP_SCALAR_COST);
}

/* ---- Floats ---- */

static double floor_modulo(double a, double b) {
  const double rest = fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static void double_row(const void *parameters, const rp_row *row) {
  const rp_arithmetic *self = parameters;
  double *output = row->output;
  switch (self->function) {
    case RP_BINARY_ADD: EACH(double, a + b);
    case RP_BINARY_SUB: EACH(double, a - b);
    case RP_BINARY_MUL: EACH(double, a *b);
    case RP_BINARY_DIV: EACH(double, a / b);
    case RP_BINARY_MAX: EACH(double, a > b ? a : b);
    case RP_BINARY_MIN: EACH(double, a < b ? a : b);
    case RP_BINARY_SQUARED_DIFFERENCE: EACH(double, (a - b) * (a - b));
    case RP_BINARY_PRELU: EACH(double, a < 0 ? a * b : a);
    case RP_BINARY_POW: EACH(double, pow(a, b));
    case RP_BINARY_FLOOR_DIV: EACH(double, floor(a / b));
    case RP_BINARY_FLOOR_MOD: EACH(double, floor_modulo(a, b));
    default: EACH(double, atan2(a, b));
  }
  for (size_t i = 0; i < row->count; i++)
    output[i] = RP_CLAMP(output[i], self->floats.min, self->floats.max);
}

/* Models mostly use small integer exponents, which repeated multiplication computes faster. Results
 * must not depend on how the tensor is cut into rows, so that is only for a scalar exponent. */
static void power_row(const void *parameters, const rp_row *row) {
  enum { MAX_MULTIPLIED_EXPONENT = 8 };
  const rp_arithmetic *self = parameters;
  const float exponent = *(const float *)row->inputs[1];
  const rp_broadcast *plan = &self->elementwise.plan;
  const bool is_uniform = plan->rank == 1 && plan->scalars == RP_INPUT(1);
  float *output = row->output;
  if (is_uniform && exponent >= 0 && exponent <= MAX_MULTIPLIED_EXPONENT &&
      exponent == (float)(int)exponent) {
    self->unary->power(row->inputs[0], output, row->count, (unsigned)exponent);
    return;
  }
  for (size_t i = 0; i < row->count; i++)
    output[i] = powf(RP_OPERAND(float, row, 0, i), RP_OPERAND(float, row, 1, i));
}

/* ---- Complex numbers ---- */

/* A division scales by the divisor's larger part, so that no square overflows. */
#define DEFINE_COMPLEX_ROW(name, part)                                                       \
  static void name(const void *parameters, const rp_row *row) {                              \
    typedef struct {                                                                         \
      part re, im;                                                                           \
    } number;                                                                                \
    number *output = row->output;                                                            \
    switch (((const rp_arithmetic *)parameters)->function) {                                 \
      case RP_BINARY_ADD: EACH(number, ((number){a.re + b.re, a.im + b.im}));                \
      case RP_BINARY_SUB: EACH(number, ((number){a.re - b.re, a.im - b.im}));                \
      case RP_BINARY_MUL:                                                                    \
        EACH(number, ((number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}));      \
      default:                                                                               \
        for (size_t i = 0; i < row->count; i++) {                                            \
          const number a = RP_OPERAND(number, row, 0, i), b = RP_OPERAND(number, row, 1, i); \
          const double scale = fmax(fabs((double)b.re), fabs((double)b.im));                 \
          const double re = b.re / scale, im = b.im / scale, norm = re * b.re + im * b.im;   \
          output[i] = (number){(part)((a.re * re + a.im * im) / norm),                       \
                               (part)((a.im * re - a.re * im) / norm)};                      \
        }                                                                                    \
    }                                                                                        \
  }
DEFINE_COMPLEX_ROW(complex64_row, float)
DEFINE_COMPLEX_ROW(complex128_row, double)

rp_status rp_choose_plain_arithmetic(rp_op_context *context) {
  rp_arithmetic *self = context->state;
  const rp_binary_kernels *kernels = RP_KERNELS(context, binary);
  const rp_type type = context->inputs[0]->type;
  if (rp_type_in(type, RP_COMPLEX_TYPES)) {
    RP_CHECK(isinf(self->activation.min), "complex numbers cannot have a fused activation");
    return rp_use_kernel(context, type == RP_COMPLEX64 ? complex64_row : complex128_row, self,
                         RP_SCALAR_COST);
  }
  if (!rp_type_in(type, RP_FLOAT_TYPES)) return choose_for_integers(context, kernels);

  self->floats = (rp_float_limits){self->activation.min, self->activation.max};
  self->unary = RP_KERNELS(context, unary);
  if (self->function == RP_BINARY_FLOOR_DIV) self->elementwise.check = check_plain_divisor;
  if (type == RP_FLOAT32 && self->function == RP_BINARY_POW)
    return rp_use_kernel(context, power_row, self, RP_SCALAR_COST);
  if (type == RP_FLOAT64 || !kernels->float32[self->function])
    return rp_use_wide_kernel(context, RP_FLOAT64, RP_FLOAT64, double_row, self, RP_LIBM_COST);
  return rp_use_wide_kernel(context, RP_FLOAT32, RP_FLOAT32, kernels->float32[self->function],
                            &self->floats, RP_VECTOR_COST);
}
