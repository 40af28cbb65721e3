/* float16 and bfloat16, held as their bits. Narrowing rounds to nearest, ties to even. */
#ifndef RP_BASE_HALF_H
#define RP_BASE_HALF_H

#include <stdint.h>
#include <string.h>

static inline uint32_t rp_float_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline float rp_float_from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Integers that are ordered as the numbers are. NaN is below all others. */
static inline int64_t rp_double_order(double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  if (value != value) return INT64_MIN;
  return value < 0 ? -(bits & INT64_MAX) : bits & INT64_MAX;
}

static inline float rp_float_from_half(uint16_t half) {
  const uint32_t sign = (uint32_t)(half & 0x8000) << 16, magnitude = half & 0x7fffU;
  if (magnitude < 0x400)
    return rp_float_from_bits(sign | rp_float_bits((float)magnitude * 0x1p-24F));
  const uint32_t exponent_shift = magnitude >= 0x7c00 ? 255 - 31 : 127 - 15;
  return rp_float_from_bits(sign | ((magnitude << 13) + (exponent_shift << 23)));
}

static inline uint16_t rp_half_from_float(float value) {
  const uint32_t bits = rp_float_bits(value), magnitude = bits & 0x7fffffffU;
  uint32_t half;
  if (magnitude > 0x7f800000U) {
    half = 0x7e00;
  } else if (magnitude >= rp_float_bits(65520.0F)) {
    half = 0x7c00;
  } else if (magnitude < rp_float_bits(0x1p-14F)) {
    /* Floats from 0.5 up are 2^-24 apart, as subnormal halves are, so the addition rounds. */
    half = rp_float_bits(rp_float_from_bits(magnitude) + 0.5F) - rp_float_bits(0.5F);
  } else {
    half = (magnitude - ((127U - 15U) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  }
  return (uint16_t)((bits >> 16 & 0x8000) | half);
}

static inline float rp_float_from_bfloat(uint16_t bfloat) {
  return rp_float_from_bits((uint32_t)bfloat << 16);
}

static inline uint16_t rp_bfloat_from_float(float value) {
  const uint32_t bits = rp_float_bits(value);
  if ((bits & 0x7fffffffU) > 0x7f800000U) return (uint16_t)(bits >> 16 | 0x40);
  return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

#endif
