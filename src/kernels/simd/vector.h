/* clang-format off */
/* The vector layer. Types are GCC vectors, so arithmetic, bit operations, shifts, comparisons
 * (which give a vi of 0 or -1), lane access and casts that keep the bits are plain C.
 *
 *   vf       LANES floats
 *   vi, vu   LANES int32, uint32
 *   vs       2 * LANES int16
 *   vb       4 * LANES uint8
 *
 * Each ISA's header supplies these primitives:
 *
 *   vf_fma(a, b, c)             a * b + c, rounded once where the hardware can
 *   vf_min(a, b), vf_max        b if either is NaN
 *   vi_min, vi_max, vb_min, vb_max, vb_add_saturated, vf_sqrt, vf_floor, vf_ceil
 *   vf_round(x)                 to the nearest, ties to even
 *   vi_round(x)                 the same for x < 2^31; INT32_MIN below the range of int32
 *   vf_select(mask, a, b)       a where the mask is -1, b where it is 0
 *   vi_any(mask)                whether a lane is -1
 *   vi_load_u8, vi_load_s8,     LANES narrow elements, widened
 *   vi_load_s16, vf_load_half
 *   vi_multiply_q31(a, b)       a * b / 2^31 to the nearest, ties upward; not for two INT32_MIN
 *   vf_load_part(p, n),         the first n elements, then zeros; n may be 0 or all
 *   vb_load_part
 *   vf_store_part(p, x, n),     stores only the first n elements
 *   vb_store_part
 *   vb_pack(a, b, c, d, zero)   the lanes of a to d plus `zero`, each saturated to 0 to 255
 *   vb_shuffle(table, index)    table[index & 15], or 0 where index >= 128; not on NEON
 *
 * The x86 headers also define X86(name), the intrinsic of that name for their width. The tests
 * define RP_EMULATION_HEADER, which replaces the instructions that their processor lacks. */
/* clang-format on */
#ifndef RP_KERNELS_SIMD_VECTOR_H
#define RP_KERNELS_SIMD_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/arithmetic.h"
#include "kernels/byte_format.h"

/* An RP_INLINE body is specialised by calling it with constants. RP_UNROLL is for a loop whose
 * count is such a constant, at most 32. A sanitized build does neither: with its checks in every
 * copy, the kernels take many minutes to compile. RP_SMALL_KERNELS asks for the same, to save
 * space. */
#if defined(RP_SMALL_KERNELS) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define RP_INLINE static inline
#define RP_UNROLL
#else
#define RP_INLINE static inline __attribute__((always_inline))
#if defined(__clang__)
#define RP_UNROLL _Pragma("clang loop unroll(full)")
#else
#define RP_UNROLL _Pragma("GCC unroll 32")
#endif
#endif

/* For a short loop that is not worth its code unrolled. Clang reads this spelling too. */
#define RP_KEEP_LOOP _Pragma("GCC unroll 1")

#define VECTOR_BYTES RP_VECTOR_BYTES
#define LANES ((size_t)VECTOR_BYTES / 4)

typedef float vf __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t vi __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t vu __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t vs __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t vb __attribute__((vector_size(VECTOR_BYTES)));

/* Subtracting zero keeps every value, negative zero included, so compilers drop it. */
RP_INLINE vf vf_splat(float x) { return x - (vf){0}; }
RP_INLINE vi vi_splat(int32_t x) { return x + (vi){0}; }
RP_INLINE vs vs_splat(int16_t x) { return x + (vs){0}; }
RP_INLINE vb vb_splat(uint8_t x) { return x + (vb){0}; }

typedef uint8_t unaligned_vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
RP_INLINE vb vb_load(const void *from) { return *(const unaligned_vector *)from; }
RP_INLINE vf vf_load(const float *from) { return (vf)vb_load(from); }
RP_INLINE vi vi_load(const void *from) { return (vi)vb_load(from); }
RP_INLINE void vb_store(void *to, vb x) { *(unaligned_vector *)to = x; }
RP_INLINE void vf_store(float *to, vf x) { vb_store(to, (vb)x); }
RP_INLINE void vi_store(void *to, vi x) { vb_store(to, (vb)x); }

RP_INLINE vf vf_from_int(vi x) { return __builtin_convertvector(x, vf); }
RP_INLINE vi vi_truncate(vf x) { return __builtin_convertvector(x, vi); }
RP_INLINE vf vf_abs(vf x) { return (vf)((vi)x & INT32_MAX); }

RP_INLINE void copy_both_ends(void *to, const void *from, size_t bytes, size_t piece) {
  memcpy(to, from, piece);
  memcpy((char *)to + bytes - piece, (const char *)from + bytes - piece, piece);
}

/* memcpy of at most 64 bytes and at most two vectors, as two moves that may overlap each other. GCC
 * does not unroll a loop over these sizes. */
RP_INLINE void copy_short(void *to, const void *from, size_t bytes) {
  if (VECTOR_BYTES >= 32 && bytes >= 32) {
    copy_both_ends(to, from, bytes, 32);
  } else if (bytes >= 16) {
    copy_both_ends(to, from, bytes, 16);
  } else if (bytes >= 8) {
    copy_both_ends(to, from, bytes, 8);
  } else if (bytes >= 4) {
    copy_both_ends(to, from, bytes, 4);
  } else if (bytes >= 2) {
    copy_both_ends(to, from, bytes, 2);
  } else if (bytes) {
    memcpy(to, from, 1);
  }
}

#if defined(RP_AVX512)
#include "kernels/simd/avx512.h"
#elif defined(RP_AVX2)
#include "kernels/simd/avx2.h"
#elif defined(RP_SSE4)
#include "kernels/simd/sse4.h"
#elif defined(RP_NEON)
#include "kernels/simd/neon.h"
#elif defined(RP_SIMD128)
#include "kernels/simd/simd128.h"
#else
#include "kernels/simd/portable.h"
#endif

/* What stands for x in a comparison with `other`. 32-bit NEON takes subnormal numbers for zero, so
 * where both are that small, their bits are compared as whole numbers. */
RP_INLINE vf vf_comparable(vf x, vf other) {
#if defined(RP_NEON) && !defined(__aarch64__)
  const vi size = (vi)vf_abs(x), sign = (vi)x >> 31;
  return vf_select((size | (vi)vf_abs(other)) >> 23 == 0, vf_from_int((size ^ sign) - sign), x);
#else
  (void)other;
  return x;
#endif
}

/* Makes the compiler finish a variable's value here, in a register. */
#if defined(X86) && !defined(RP_EMULATION_HEADER)
#define KEEP_IN_REGISTER(variable) __asm__("" : "+v"(variable))
#else
#define KEEP_IN_REGISTER(variable) (void)(variable)
#endif

/* Makes Clang on Arm finish a variable's value before any later load. It would do all the loads of
 * a GEMM's step first, and spill. */
#if defined(RP_NEON) && defined(__clang__)
#define FINISH_BEFORE_LOADS(variable) __asm__ volatile("" : "+w"(variable) : : "memory")
#else
#define FINISH_BEFORE_LOADS(variable) (void)(variable)
#endif

/* Keeps a loaded value in a register; GCC would otherwise load it again for each use. */
RP_INLINE vf vf_in_register(vf x) {
  KEEP_IN_REGISTER(x);
  return x;
}

/* vf_fma with one factor for all lanes. vf_clamp lets NaN through, and vf_at_most turns a quiet one
 * into the limit. No limit is NaN, and a zero at a limit of zero may get either sign. */
#if defined(RP_NEON) && defined(__aarch64__)
RP_INLINE vf vf_fma_scalar(float a, vf b, vf c) { return vfmaq_n_f32(c, b, a); }
RP_INLINE vf vf_clamp(vf x, vf low, vf high) { return vminq_f32(high, vmaxq_f32(low, x)); }
RP_INLINE vf vf_at_most(vf x, vf limit) { return vminnmq_f32(x, limit); }
#elif defined(RP_FLUSHES_SUBNORMALS)
RP_INLINE vf vf_fma_scalar(float a, vf b, vf c) { return vf_fma(vf_splat(a), b, c); }
RP_INLINE vf vf_clamp(vf x, vf low, vf high) {
  return (vf)vminq_f32((float32x4_t)high, vmaxq_f32((float32x4_t)low, (float32x4_t)x));
}
RP_INLINE vf vf_at_most(vf x, vf limit) { return vf_min(x, limit); }
#else
RP_INLINE vf vf_fma_scalar(float a, vf b, vf c) { return vf_fma(vf_splat(a), b, c); }
RP_INLINE vf vf_clamp(vf x, vf low, vf high) { return vf_min(high, vf_max(low, x)); }
RP_INLINE vf vf_at_most(vf x, vf limit) { return vf_min(x, limit); }
#endif

RP_INLINE float vf_sum(vf x) {
  RP_UNROLL
  for (size_t half = LANES / 2; half > 0; half /= 2) {
    RP_UNROLL
    for (size_t lane = 0; lane < half; lane++) x[lane] += x[lane + half];
  }
  return x[0];
}

/* Turns real values, already divided by the scale, into stored bytes. Every ISA rounds alike: to
 * the nearest, ties to even. */
typedef struct quantizer {
  vf highest;
  vs zero;
  vb min, flip;
} quantizer;

RP_INLINE quantizer make_quantizer(rp_byte_format format) {
  return (quantizer){vf_splat((float)(format.max - format.zero)), vs_splat(format.zero),
                     vb_splat(format.min), vb_splat(format.flip)};
}

/* A value that is too low for any byte may give any other that is as low as the lowest. */
RP_INLINE vi round_for_bytes(const quantizer *q, vf x) {
#if defined(RP_SIMD128)
  /* Adding this leaves the rounded number in the low bits. */
  const vf shift = vf_splat(0x1.8p23F);
  return (vi)(vf_max(vf_at_most(x, q->highest), vf_splat(-UINT8_MAX)) + shift) - (vi)shift;
#else
  return vi_round(vf_at_most(x, q->highest));
#endif
}

RP_INLINE vb vb_quantize(const quantizer *q, vf a, vf b, vf c, vf d) {
  const vb packed = vb_pack(round_for_bytes(q, a), round_for_bytes(q, b), round_for_bytes(q, c),
                            round_for_bytes(q, d), q->zero);
  return vb_max(packed, q->min) ^ q->flip;
}

#endif
