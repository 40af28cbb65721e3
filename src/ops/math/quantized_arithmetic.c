/* Arithmetic on quantised numbers. For 16 bits, multipliers are worked out in the precision that
 * LiteRT uses, float or double, because the last bit of each shows in the results. */
#include "kernels/int16_activation.h"
#include "ops/math/arithmetic.h"
#include "ops/support/quantization.h"

static rp_status check_divisor(const rp_op_context *context) {
  return rp_check_divisor(context, context->inputs[1]->zero_point);
}

static rp_status choose_for_bytes(rp_op_context *context) {
  rp_arithmetic *self = context->state;
  const rp_tensor *a = context->inputs[0], *b = context->inputs[1], *out = context->outputs[0];
  double ratio = (double)b->scale / a->scale, scale = (double)a->scale / out->scale;
  switch (self->function) {
    case RP_BINARY_MUL: scale *= b->scale; break;
    case RP_BINARY_DIV: scale /= b->scale; break;
    case RP_BINARY_SQUARED_DIFFERENCE: scale *= a->scale; break;
    case RP_BINARY_PRELU: ratio = b->scale; break;
    default: break;
  }
  /* Scales in simple ratios cause many ties. This rounds them away from zero, as LiteRT does. */
  const double tie_breaker = 1 + 0x1p-22;
  self->bytes = (rp_byte_arithmetic){
      rp_byte_format_of(a, RP_UNBOUNDED), rp_byte_format_of(b, RP_UNBOUNDED),
      rp_byte_format_of(out, self->activation), (float)ratio, (float)(scale * tie_breaker)};
  return rp_use_kernel(context, RP_KERNELS(context, binary)->bytes[self->function], &self->bytes,
                       RP_VECTOR_COST * 1.5);
}

/* ---- 16 bits ---- */

static int16_t finish(const rp_arithmetic *self, int64_t result) {
  return (int16_t)RP_CLAMP(result + self->zero_out, self->int16.limits.min, self->int16.limits.max);
}

/* 2^31 / (1 + x / 2^31), by three steps of Newton's method with two integer bits. */
static int32_t one_over_one_plus(int32_t x) {
  const int32_t one = 1 << 29, half_divisor = x / 2 + (1 << 30);
  int32_t guess =
      (int32_t)(one * (48 / 17.0)) + rp_multiply_q31(half_divisor, (int32_t)(one * (-32 / 17.0)));
  for (int step = 0; step < 3; step++)
    guess += 4 * rp_multiply_q31(guess, one - rp_multiply_q31(half_divisor, guess));
  return rp_saturate_int32(2 * (int64_t)guess);
}

/* Both operands are normalised, and the divisor is replaced by its reciprocal. */
static int32_t divide(int32_t a, int32_t b, rp_multiplier by) {
  if (a == 0) return 0;
  if (b < 0) {
    a = -a;
    b = -b;
  }
  const int headroom_a = __builtin_clrsb(a), headroom_b = __builtin_clz((uint32_t)b);
  const int32_t reciprocal = one_over_one_plus((int32_t)((uint32_t)b << headroom_b & INT32_MAX));
  const int32_t quotient = rp_multiply_q31((int32_t)((uint32_t)a << headroom_a), reciprocal);
  by.exponent = RP_MAX(by.exponent - (31 - headroom_b) - headroom_a, -62);
  return rp_rescale(quotient, by);
}

static void divide_row(const void *parameters, const rp_row *row) {
  const rp_arithmetic *self = parameters;
  int16_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) {
    output[i] =
        finish(self, divide(RP_OPERAND(int16_t, row, 0, i) - self->zero_a,
                            RP_OPERAND(int16_t, row, 1, i) - self->zero_b, self->int16.out));
  }
}

static void prelu_row(const void *parameters, const rp_row *row) {
  const rp_arithmetic *self = parameters;
  int16_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) {
    const int32_t x = RP_OPERAND(int16_t, row, 0, i) - self->zero_a,
                  slope = RP_OPERAND(int8_t, row, 1, i) - self->zero_b;
    output[i] =
        finish(self, x < 0 ? rp_rescale(x * slope, self->int16.out) : rp_rescale(x, self->int16.a));
  }
}

static void squared_difference_row(const void *parameters, const rp_row *row) {
  const rp_arithmetic *self = parameters;
  int16_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) {
    const double difference = (RP_OPERAND(int16_t, row, 0, i) - self->zero_a) * self->unit_a -
                              (RP_OPERAND(int16_t, row, 1, i) - self->zero_b) * self->unit_b;
    output[i] = finish(self, (int32_t)fmin(difference * difference + 0.5, 1 << 20));
  }
}

/* Multiplies two Q15 numbers into a Q7 number. The scales are ignored. */
static void multiply_to_8_bit_row(const void *parameters, const rp_row *row) {
  const rp_arithmetic *self = parameters;
  uint8_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) {
    const int32_t product = RP_OPERAND(int16_t, row, 0, i) * RP_OPERAND(int16_t, row, 1, i);
    output[i] = (uint8_t)finish(self, rp_shift_rounded((product + (1 << 14)) >> 15, 8));
  }
}

static void set_sum_multipliers(rp_arithmetic *self, float a, float b, float out) {
  const float shift_a = rp_octave_of(a) - rp_octave_of(out),
              shift_b = rp_octave_of(b) - rp_octave_of(out);
  if (self->shifts_int16 && shift_a <= 0 && shift_b <= 0 && shift_a * shift_b == 0) {
    self->int16.a = rp_multiplier_of(exp2(shift_a - 15.0));
    self->int16.b = rp_multiplier_of(exp2(shift_b - 15.0));
    self->int16.out = rp_multiplier_of(1);
    return;
  }
  const double common = 2.0 * fmaxf(a, b);
  self->int16.a = rp_multiplier_of(a / common);
  self->int16.b = rp_multiplier_of(b / common);
  self->int16.out = rp_multiplier_of(common / (0x1p15 * out));
}

static rp_status choose_for_int16(rp_op_context *context) {
  rp_arithmetic *self = context->state;
  const rp_tensor *a = context->inputs[0], *b = context->inputs[1], *out = context->outputs[0];
  const rp_integer_range limits = rp_quantize_range(out, self->activation);
  self->int16 = (rp_int16_arithmetic){.limits = {limits.min, limits.max},
                                      .out = rp_multiplier_of(a->scale * b->scale / out->scale)};
  self->zero_a = a->zero_point;
  self->zero_b = b->zero_point;
  self->zero_out = out->zero_point;
  if (self->function == RP_BINARY_DIV) {
    self->int16.out = rp_multiplier_of(a->scale / (b->scale * out->scale));
    return rp_use_kernel(context, divide_row, self, RP_LIBM_COST);
  }
  if (self->function == RP_BINARY_PRELU) {
    self->int16.a = rp_multiplier_of(a->scale / out->scale);
    return rp_use_kernel(context, prelu_row, self, RP_SCALAR_COST);
  }
  if (self->function == RP_BINARY_SQUARED_DIFFERENCE) {
    self->unit_a = a->scale / sqrt((double)out->scale);
    self->unit_b = b->scale / sqrt((double)out->scale);
    return rp_use_kernel(context, squared_difference_row, self, RP_SCALAR_COST);
  }
  RP_TRY(rp_expect_symmetric(a, "input 0"));
  RP_TRY(rp_expect_symmetric(b, "input 1"));
  if (out->type != RP_INT16)
    return rp_use_kernel(context, multiply_to_8_bit_row, self, RP_SCALAR_COST);
  RP_TRY(rp_expect_symmetric(out, "the output"));
  if (self->function != RP_BINARY_MUL) set_sum_multipliers(self, a->scale, b->scale, out->scale);
  return rp_use_kernel(context, RP_KERNELS(context, binary)->int16[self->function], &self->int16,
                       RP_POLYNOMIAL_COST);
}

rp_status rp_choose_quantized_arithmetic(rp_op_context *context) {
  rp_arithmetic *self = context->state;
  RP_TRY(rp_expect_quantized(context->inputs[0], "input 0"));
  RP_TRY(rp_expect_quantized(context->inputs[1], "input 1"));
  RP_TRY(rp_expect_quantized(context->outputs[0], "the output"));
  if (self->function == RP_BINARY_DIV) self->elementwise.check = check_divisor;
  return context->inputs[0]->type == RP_INT16 ? choose_for_int16(context)
                                              : choose_for_bytes(context);
}
