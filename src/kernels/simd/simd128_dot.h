/* Integer dot products in WebAssembly, which has them for int16 only. Included by dot.h, which
 * states the contracts. */
#ifndef RP_KERNELS_SIMD_SIMD128_DOT_H
#define RP_KERNELS_SIMD_SIMD128_DOT_H

typedef int16_t dot_operand;
#define DOT_TAKES_INT16 1

RP_INLINE vs vs_load_s8(const void *from) { return (vs)wasm_i16x8_load8x8(from); }
RP_INLINE vs vs_load_u8(const void *from) { return (vs)wasm_u16x8_load8x8(from); }

RP_INLINE vi vi_dot_pairs(vi sum, vs a, vs b) {
  return wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8((vi)a, (vi)b));
}
RP_INLINE vi vi_dot(vi sum, vi a, vi w) { return vi_dot_pairs(sum, (vs)a, (vs)w); }

RP_INLINE vi dot_load_weights(const int8_t *from) { return (vi)vs_load_s8(from); }

RP_INLINE void dot_store_operands(dot_operand *to, vb x) {
  vi_store(to, wasm_u16x8_extend_low_u8x16((vi)x));
  vi_store(to + 2 * LANES, wasm_u16x8_extend_high_u8x16((vi)x));
}

#endif
