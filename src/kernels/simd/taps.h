/* The dot products of a depthwise convolution, which run across TAPS vectors instead of along one.
 * A vector has a `tap_value` for each of TAP_CHANNELS channels: an int16 less its zero point, or
 * with SDOT a signed byte that still has it.
 *
 *   load_tap_values(p, format)   one vector of stored bytes
 *   zip_taps(x)                  TAPS vectors of inputs or weights, as add_taps takes them
 *   add_taps(sums, a, w)         adds TAPS products to each channel's sum
 *   load_in_sum_order(p)         a 32-bit number for each channel, in the order of the sums
 *   quantize_sums(q, parts)      four vectors in that order, as the bytes of 4 / TAPS pixels */
#ifndef RP_KERNELS_SIMD_TAPS_H
#define RP_KERNELS_SIMD_TAPS_H

#include "kernels/simd/dot.h"
#include "kernels/simd/lanes.h"

#if defined(RP_NEON_DOT)
typedef int8_t tap_value;
#else
typedef int16_t tap_value;
#endif

enum { TAPS = 4 / sizeof(tap_value), TAP_CHANNELS = VECTOR_BYTES / sizeof(tap_value) };

typedef struct taps {
  vi of[TAPS];
} taps;

#if defined(RP_NEON_DOT)

RP_INLINE vb load_tap_values(const uint8_t *from, rp_byte_format format) {
  return vb_load(from) ^ (uint8_t)(format.flip ^ OPERAND_OFFSET);
}

RP_INLINE taps zip_taps(taps x) {
  const uint8x16x2_t ac = vzipq_u8((vb)x.of[0], (vb)x.of[2]),
                     bd = vzipq_u8((vb)x.of[1], (vb)x.of[3]);
  const uint8x16x2_t low = vzipq_u8(ac.val[0], bd.val[0]), high = vzipq_u8(ac.val[1], bd.val[1]);
  return (taps){{(vi)low.val[0], (vi)low.val[1], (vi)high.val[0], (vi)high.val[1]}};
}

RP_INLINE taps add_taps(taps sums, taps a, taps w) {
  RP_UNROLL
  for (size_t i = 0; i < TAPS; i++)
    sums.of[i] = vdotq_s32(sums.of[i], (int8x16_t)a.of[i], (int8x16_t)w.of[i]);
  return sums;
}

#elif defined(RP_NEON)

RP_INLINE vb load_tap_values(const uint8_t *from, rp_byte_format format) {
  return (vb)vsubl_u8(vld1_u8(from) ^ vdup_n_u8(format.flip), vdup_n_u8(format.zero));
}

RP_INLINE taps zip_taps(taps x) { return x; }

RP_INLINE taps add_taps(taps sums, taps a, taps w) {
  RP_UNROLL
  for (size_t i = 0; i < TAPS; i++) {
    sums.of[0] = vmlal_s16(sums.of[0], vget_low_s16((vs)a.of[i]), vget_low_s16((vs)w.of[i]));
    sums.of[1] = vmlal_high_s16(sums.of[1], (vs)a.of[i], (vs)w.of[i]);
  }
  return sums;
}

#else

RP_INLINE vb load_tap_values(const uint8_t *from, rp_byte_format format) {
#if defined(X86) || defined(RP_SIMD128)
  const vs bytes = vs_load_u8(from);
#else
  uint8_t __attribute__((vector_size(TAP_CHANNELS))) narrow;
  memcpy(&narrow, from, sizeof narrow);
  const vs bytes = __builtin_convertvector(narrow, vs);
#endif
  return (vb)((bytes ^ vs_splat(format.flip)) - vs_splat(format.zero));
}

/* A shuffle is cheap only within 16 bytes. So of each 8 channels, the first vector gets 4 and the
 * second gets the others. */
#define ZIPPED(half, lane) \
  (lane) / 4 * 8 + (half)*4 + (lane) % 4, (lane) / 4 * 8 + (half)*4 + (lane) % 4 + TAP_CHANNELS

RP_INLINE taps zip_taps(taps x) {
  const vs a = (vs)x.of[0], b = (vs)x.of[1];
  return (taps){{(vi)__builtin_shufflevector(a, b, EACH_LANE(ZIPPED, 0)),
                 (vi)__builtin_shufflevector(a, b, EACH_LANE(ZIPPED, 1))}};
}

RP_INLINE taps add_taps(taps sums, taps a, taps w) {
  RP_UNROLL
  for (size_t i = 0; i < TAPS; i++) sums.of[i] = vi_dot_pairs(sums.of[i], (vs)a.of[i], (vs)w.of[i]);
  return sums;
}

#endif

#if VECTOR_BYTES == 16

RP_INLINE taps load_in_sum_order(const void *from) {
  taps loaded;
  RP_UNROLL
  for (size_t i = 0; i < TAPS; i++) loaded.of[i] = vi_load((const char *)from + i * VECTOR_BYTES);
  return loaded;
}

RP_INLINE vb quantize_sums(const quantizer *q, const vf *parts) {
  return vb_quantize(q, parts[0], parts[1], parts[2], parts[3]);
}

#else

#define SUM_CHANNEL(half, lane) ((lane) / 4 * 8 + (half)*4 + (lane) % 4)

RP_INLINE taps load_in_sum_order(const void *from) {
  const vi a = vi_load(from), b = vi_load((const char *)from + VECTOR_BYTES);
  return (taps){{__builtin_shufflevector(a, b, EACH_LANE(SUM_CHANNEL, 0)),
                 __builtin_shufflevector(a, b, EACH_LANE(SUM_CHANNEL, 1))}};
}

/* The packs work within 16 bytes too, which undoes the zip but leaves the pixels alternating. */
#define UNZIPPED(unused, lane) \
  ((lane) % (LANES / 2) / 2 * 4 + (lane) / (LANES / 2) * 2 + (lane) % 2)

RP_INLINE vb quantize_sums(const quantizer *q, const vf *parts) {
  x86_integers pixels[2];
  RP_UNROLL
  for (size_t i = 0; i < 2; i++)
    pixels[i] = X86(adds_epi16)(
        X86(packs_epi32)((x86_integers)vi_round(vf_at_most(parts[2 * i], q->highest)),
                         (x86_integers)vi_round(vf_at_most(parts[2 * i + 1], q->highest))),
        (x86_integers)q->zero);
  const vi bytes = (vi)(vb_max((vb)X86(packus_epi16)(pixels[0], pixels[1]), q->min) ^ q->flip);
  return (vb)__builtin_shufflevector(bytes, bytes, EACH_LANE(UNZIPPED, 0));
}

#endif

#endif
