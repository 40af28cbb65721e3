/* The state of the operators in arithmetic.c, and the kernels that they choose from. */
#ifndef RP_OPS_MATH_ARITHMETIC_H
#define RP_OPS_MATH_ARITHMETIC_H

#include "kernels/binary.h"
#include "kernels/unary.h"
#include "ops/math/elementwise.h"

/* Integers of any type, widened to 64 bits. */
typedef struct rp_integer_arithmetic {
  rp_binary_function function;
  int bits;
  bool is_signed, is_clamped;
  int64_t min, max;
} rp_integer_arithmetic;

typedef struct rp_arithmetic {
  rp_elementwise elementwise;
  rp_binary_function function;
  rp_range activation;
  bool shifts_int16; /* where scales are powers of two, ADD and SUB shift instead of multiplying */
  const rp_unary_kernels *unary;
  union {
    rp_float_limits floats;
    rp_int32_limits int32;
    rp_integer_arithmetic integers;
    rp_byte_arithmetic bytes;
    struct {
      rp_int16_arithmetic int16;
      int32_t zero_a, zero_b, zero_out;
      double unit_a, unit_b; /* the scales, over the root of the output's */
    };
  };
} rp_arithmetic;

/* Kernel selectors for types without quantisation, and for quantised ones. */
rp_status rp_choose_plain_arithmetic(rp_op_context *context);
rp_status rp_choose_quantized_arithmetic(rp_op_context *context);

/* Refuses an input 1 that holds a zero or, if it is an integer of up to 16 bits, `zero_point`. */
rp_status rp_check_divisor(const rp_op_context *context, int32_t zero_point);

#endif
