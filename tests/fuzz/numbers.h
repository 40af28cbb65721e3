/* Numbers near the edges that code gets wrong. */
#ifndef TESTS_NUMBERS_H
#define TESTS_NUMBERS_H

#include "editor.h"

static inline int64_t odd_integer(editor *file, int64_t old) {
  static const int64_t edges[] = {127,       255,       1000,       32767,
                                  65535,     46341,     1 << 20,    1 << 30,
                                  INT32_MAX, INT32_MIN, UINT32_MAX, INT64_C(1) << 62,
                                  INT64_MAX, INT64_MIN};
  const uint64_t nudge = below(file, 3) - 1;
  switch (below(file, 8)) {
    case 0: return (int64_t)((uint64_t)ANY_OF(file, edges) + nudge);
    case 1: return (int64_t)((uint64_t)old + nudge);
    case 2: return -(int64_t)below(file, 6);
    case 3: return (int64_t)(((uint64_t)1 << below(file, 9)) + nudge);
    default: return (int64_t)below(file, 7);
  }
}

static inline uint32_t odd_float_bits(editor *file) {
  /* Zeros, infinities, a NaN, the least, the least normal, the greatest, 2^31, 2^63, 1 and -1. */
  static const uint32_t edges[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000,
                                   1,          0x00800000, 0x7f7fffff, 0xff7fffff, 0x4f000000,
                                   0x5f000000, 0x3f800000, 0xbf800000};
  const size_t exponent = below(file, 2) ? below(file, 255) : 110 + below(file, 24);
  return below(file, 2) ? ANY_OF(file, edges) : (uint32_t)(exponent << 23 | below(file, 2) << 22);
}

#endif
