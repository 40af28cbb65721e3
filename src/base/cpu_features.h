/* The instruction sets that a processor may have. */
#ifndef RP_BASE_CPU_FEATURES_H
#define RP_BASE_CPU_FEATURES_H

#include <stdint.h>

/* A set of these bits. A bit is set only if the operating system also saves the registers. Those of
 * better instruction sets are higher. */
typedef uint32_t rp_cpu_features;
enum {
  RP_CPU_SSE4_1 = 1 << 0,
  RP_CPU_AVX2 = 1 << 1,
  RP_CPU_FMA = 1 << 2,
  RP_CPU_AVX_VNNI = 1 << 3,
  RP_CPU_AVX512_F = 1 << 4,
  RP_CPU_AVX512_BW = 1 << 5,
  RP_CPU_AVX512_DQ = 1 << 6,
  RP_CPU_AVX512_VL = 1 << 7,
  RP_CPU_AVX512_VNNI = 1 << 8,
  RP_CPU_AMX_INT8 = 1 << 9, /* only after rp_cpu_enable */
  RP_CPU_NEON = 1 << 10,    /* in 32 bits, with VFPv4's fused multiply-add */
  RP_CPU_NEON_FP16 = 1 << 11,
  RP_CPU_NEON_DOT = 1 << 12,
  RP_CPU_NEON_I8MM = 1 << 13,
  RP_CPU_SIMD128 = 1 << 14
};

#endif
