/* Integer dot products, for the families in templates/dot/. All of them are exact.
 *
 * vi_dot(sum, a, w) adds DOT_DEPTH products to each lane. All lanes of `a` hold the same 4 bytes of
 * operands, and `w` is from dot_load_weights(p): DOT_DEPTH neighbouring int8 for each lane.
 *
 * In a loop, add_dot does the same to a running sum, which start_dot_sum and end_dot_sum convert.
 *
 * dot_store_operands(p, x) stores the bytes of `x`, less OPERAND_OFFSET, as operands.
 *
 * Except on NEON, vi_dot_pairs(sum, a, b) adds to each lane the products of its int16 halves. */
#ifndef RP_KERNELS_SIMD_DOT_H
#define RP_KERNELS_SIMD_DOT_H

#include "kernels/simd/vector.h"

#if defined(X86)

#include "kernels/simd/x86_dot.h"

#elif defined(RP_NEON)

#include "kernels/simd/neon_dot.h"

#elif defined(RP_SIMD128)

#include "kernels/simd/simd128_dot.h"

#else

typedef int16_t dot_operand;

RP_INLINE vi low_halves(vs x) { return (vi)((vu)x << 16) >> 16; }
RP_INLINE vi high_halves(vs x) { return (vi)x >> 16; }

RP_INLINE vi vi_dot_pairs(vi sum, vs a, vs b) {
  return (vi)((vu)sum + (vu)(low_halves(a) * low_halves(b)) +
              (vu)(high_halves(a) * high_halves(b)));
}

/* An operand times a weight fits 16 bits. */
RP_INLINE vi vi_dot(vi sum, vi a, vi w) {
  const vs products = (vs)a * (vs)w;
  return (vi)((vu)sum + (vu)(low_halves(products) + high_halves(products)));
}

RP_INLINE vi dot_load_weights(const int8_t *from) {
  int8_t __attribute__((vector_size(VECTOR_BYTES / 2))) narrow;
  memcpy(&narrow, from, sizeof narrow);
  return (vi) __builtin_convertvector(narrow, vs);
}

RP_INLINE void dot_store_operands(dot_operand *to, vb x) {
  for (size_t i = 0; i < VECTOR_BYTES; i++) to[i] = x[i];
}

#endif

/* Whether vi_dot is exact for any int16 operands and weights, and no slower for them. */
#ifndef DOT_TAKES_INT16
#define DOT_TAKES_INT16 0
#endif

#if !defined(RP_NEON)
#define OPERAND_OFFSET 0
#endif

#if !defined(RP_NEON) || defined(RP_NEON_DOT)
typedef vi dot_sum;
RP_INLINE dot_sum start_dot_sum(vi sum) { return sum; }
RP_INLINE vi end_dot_sum(dot_sum sum) { return sum; }
RP_INLINE dot_sum add_dot(dot_sum sum, vi a, vi w) { return vi_dot(sum, a, w); }
#endif

/* These dot products take one 32-bit lane of a row's operands in each step. */
#define ROW_STEP_BYTES sizeof(int32_t)
#define DOT_DEPTH (ROW_STEP_BYTES / sizeof(dot_operand))

/* Sums wrap around instead of being undefined. */
RP_INLINE vi vi_add(vi a, vi b) { return (vi)((vu)a + (vu)b); }
RP_INLINE vi vi_multiply(vi a, vi b) { return (vi)((vu)a * (vu)b); }

#endif
