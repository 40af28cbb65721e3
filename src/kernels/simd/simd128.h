/* The vector layer on WebAssembly's SIMD128. Included by vector.h, which states the contracts.
 *
 * An engine translates each instruction for the processor at hand, so these avoid the ones that x86
 * needs long sequences for: f32x4.min, f32x4.max, and conversions to integers where they can. */
#ifndef RP_KERNELS_SIMD_SIMD128_H
#define RP_KERNELS_SIMD_SIMD128_H

#include <wasm_simd128.h>

/* Of x86's, an engine keeps one or two for itself; see STRIP_ROWS. */
enum { VECTOR_REGISTERS = 16 };

RP_INLINE vf vf_select(vi mask, vf a, vf b) { return (vf)wasm_v128_bitselect((vi)a, (vi)b, mask); }
RP_INLINE bool vi_any(vi mask) { return wasm_v128_any_true(mask); }
RP_INLINE vf vf_fma(vf a, vf b, vf c) { return a * b + c; }
RP_INLINE vf vf_min(vf a, vf b) { return (vf)wasm_f32x4_pmin((vi)b, (vi)a); }
RP_INLINE vf vf_max(vf a, vf b) { return (vf)wasm_f32x4_pmax((vi)b, (vi)a); }
RP_INLINE vi vi_min(vi a, vi b) { return wasm_i32x4_min(a, b); }
RP_INLINE vi vi_max(vi a, vi b) { return wasm_i32x4_max(a, b); }
RP_INLINE vb vb_min(vb a, vb b) { return (vb)wasm_u8x16_min((vi)a, (vi)b); }
RP_INLINE vb vb_max(vb a, vb b) { return (vb)wasm_u8x16_max((vi)a, (vi)b); }
RP_INLINE vb vb_add_saturated(vb a, vb b) { return (vb)wasm_u8x16_add_sat((vi)a, (vi)b); }
RP_INLINE vf vf_sqrt(vf x) { return (vf)wasm_f32x4_sqrt((vi)x); }
RP_INLINE vf vf_floor(vf x) { return (vf)wasm_f32x4_floor((vi)x); }
RP_INLINE vf vf_ceil(vf x) { return (vf)wasm_f32x4_ceil((vi)x); }
RP_INLINE vf vf_round(vf x) { return (vf)wasm_f32x4_nearest((vi)x); }
RP_INLINE vi vi_round(vf x) { return wasm_i32x4_trunc_sat_f32x4((vi)vf_round(x)); }

RP_INLINE vi vi_multiply_q31(vi a, vi b) {
  const vi half = wasm_i64x2_splat(1 << 30);
  const vi low = wasm_i64x2_shl(wasm_i64x2_add(wasm_i64x2_extmul_low_i32x4(a, b), half), 1),
           high = wasm_i64x2_shl(wasm_i64x2_add(wasm_i64x2_extmul_high_i32x4(a, b), half), 1);
  return __builtin_shufflevector(low, high, 1, 3, 5, 7);
}

#include "kernels/simd/fallbacks.h"

RP_INLINE vi vi_load_u8(const void *from) {
  return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
}
RP_INLINE vi vi_load_s8(const void *from) {
  return wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(wasm_v128_load32_zero(from)));
}
RP_INLINE vi vi_load_s16(const int16_t *from) { return wasm_i32x4_load16x4(from); }
RP_INLINE vf vf_load_half(const uint16_t *from) { return load_half_by_bits(from); }

RP_INLINE vb vb_load_part(const void *from, size_t count) {
  vb result = {0};
  copy_short(&result, from, count);
  return result;
}

RP_INLINE void vb_store_part(void *to, vb x, size_t count) { copy_short(to, &x, count); }

RP_INLINE vf vf_load_part(const float *from, size_t count) {
  if (count == LANES) return vf_load(from);
  vf result = count > 1 ? (vf)wasm_v128_load64_zero(from)
              : count   ? (vf)wasm_v128_load32_zero(from)
                        : vf_splat(0);
  if (count > 2) result[2] = from[2];
  return result;
}

RP_INLINE void vf_store_part(float *to, vf x, size_t count) {
  copy_short(to, &x, count * sizeof(float));
}

RP_INLINE vb vb_pack(vi a, vi b, vi c, vi d, vs zero) {
  return (vb)wasm_u8x16_narrow_i16x8(wasm_i16x8_add_sat(wasm_i16x8_narrow_i32x4(a, b), (vi)zero),
                                     wasm_i16x8_add_sat(wasm_i16x8_narrow_i32x4(c, d), (vi)zero));
}

RP_INLINE vb vb_shuffle(const uint8_t *table, vb index) {
  return (vb)wasm_i8x16_swizzle((vi)vb_load(table), (vi)(index & 0x8f));
}

#endif
