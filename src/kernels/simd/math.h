/* Elementary functions of a vector of floats, each within 3 units in the last place. NaN gives NaN,
 * and infinities give the function's limits. The polynomials are minimax fits. */
#ifndef RP_KERNELS_SIMD_MATH_H
#define RP_KERNELS_SIMD_MATH_H

#include "kernels/simd/vector.h"

/* The coefficients start with the highest power's. */
RP_INLINE vf vf_polynomial(vf x, const float *coefficients, size_t count) {
  vf sum = vf_splat(coefficients[0]);
  RP_UNROLL
  for (size_t i = 1; i < count; i++) sum = vf_fma(sum, x, vf_splat(coefficients[i]));
  return sum;
}

/* `size`, which is not negative, with the sign of `sign`. */
RP_INLINE vf vf_with_sign(vf size, vf sign) { return (vf)((vi)size | ((vi)sign & INT32_MIN)); }

/* sum + n * ln 2. The first part of the constant is short enough for an exact product. */
RP_INLINE vf vf_add_ln2_times(vf sum, vf n) {
  return vf_fma(n, vf_splat(-2.12194440e-4F), vf_fma(n, vf_splat(0.693359375F), sum));
}

/* e^x = 2 * half_power * (1 + rest * twice_slope / 2), where half_power is a power of two. */
typedef struct exp_parts {
  vf half_power, rest, twice_slope;
} exp_parts;

/* For x from -87.5 to 89. At the low end half_power is 0. */
RP_INLINE exp_parts split_exp(vf x) {
  static const float twice_slope[] = {0.00276304408F, 0.0167374983F, 0.083336763F,
                                      0.333330392F,   0.99999988F,   2};
  /* Adding this rounds to a whole number, and leaves a biased exponent in the low bits. */
  const vf magic = vf_splat(0x1.8p23F + 126);
  const vf shifted = vf_fma(x, vf_splat(1.44269504F), magic);
  const vf rest = vf_add_ln2_times(x, magic - shifted);
  return (exp_parts){(vf)((vu)shifted << 23), rest,
                     vf_polynomial(rest, twice_slope, RP_LENGTH(twice_slope))};
}

RP_INLINE vf join_exp(exp_parts parts) {
  return parts.half_power * vf_fma(parts.rest, parts.twice_slope, vf_splat(2));
}

/* Results below 2e-38 may be 0: making a subnormal number is very slow on many processors. */
RP_INLINE vf vf_exp(vf x) {
  return join_exp(split_exp(vf_clamp(x, vf_splat(-87.5F), vf_splat(89))));
}

/* e^x - 1, for x from -87.5 to 88. */
RP_INLINE vf vf_exp_minus_1(vf x) {
  const exp_parts parts = split_exp(x);
  return vf_fma(parts.half_power, parts.rest * parts.twice_slope,
                vf_fma(parts.half_power, vf_splat(2), vf_splat(-1)));
}

RP_INLINE vf vf_logistic(vf x) { return 1 / (1 + vf_exp(-x)); }

RP_INLINE vf vf_tanh(vf x) {
  const vf size = vf_min(vf_splat(10), vf_abs(x));
  const vf grown = vf_exp_minus_1(size + size);
  return vf_with_sign(grown / (grown + 2), x);
}

RP_INLINE vf vf_log(vf x) {
  static const float curve[] = {-0.129483387F, 0.140048712F,  -0.121672928F,
                                0.140011385F,  -0.166822955F, 0.200107485F,
                                -0.249997184F, 0.333332092F,  -0.5F};
  const vi is_tiny = x < 0x1p-126F;
  const vf normal = vf_select(is_tiny, x * 0x1p23F, x);
  const vu bits = (vu)normal;
  /* x = 2^exponent * (1 + z), with 1 + z from 2/3 to 4/3. */
  const vi exponent = (vi)(bits - (vu)vf_splat(2.0F / 3)) >> 23;
  const vf z = (vf)(bits - ((vu)exponent << 23)) - 1;
  const vf near_one = vf_fma(z * z, vf_polynomial(z, curve, RP_LENGTH(curve)), z);
  const vf result =
      vf_fma(vf_from_int(exponent - (is_tiny & 23)), vf_splat(0.693147181F), near_one);
  const vf special = vf_select(x == 0, vf_splat(-INFINITY), vf_select(x < 0, vf_splat(NAN), x));
  return vf_select((normal > 0) & (normal < INFINITY), result, special);
}

/* Below 1 this fits erf(x) / x in x^2; from there to 4, where it reaches 1, log(erfc(x)) / x. */
RP_INLINE vf vf_erf(vf x) {
  static const float centre[] = {7.88912002e-05F, -0.000802084163F, 0.00518953567F, -0.0268544443F,
                                 0.112836003F,    -0.37612626F,     1.12837911F};
  static const float tail[] = {-1.41337077e-05F, 0.000352330797F, -0.00376465451F, 0.0240254961F,
                               -0.106549092F,    -0.634958327F,   -1.12869716F};
  const vf size = vf_min(vf_splat(4), vf_abs(x));
  const vf near = size * vf_polynomial(size * size, centre, RP_LENGTH(centre));
  const vf far = 1 - join_exp(split_exp(size * vf_polynomial(size, tail, RP_LENGTH(tail))));
  return vf_with_sign(vf_select(size < 1, near, far), x);
}

#endif
