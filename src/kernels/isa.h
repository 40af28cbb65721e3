/* The instruction sets (ISAs) for which the kernels are compiled. To add one, give it a line here
 * and one in isa.cmake, and write its primitives in simd/. The kernel checker then tests it. */
#ifndef RP_KERNELS_ISA_H
#define RP_KERNELS_ISA_H

#include "base/cpu.h"

/* An ISA builds the kernel families that it has better instructions for. Each set includes those
 * before it: gemm_i8 alone, the rest of templates/dot/, and everything. */
enum { RP_MATRIX_FAMILIES, RP_DOT_FAMILIES, RP_ALL_FAMILIES };

/* Calls X(arg, ISA, public name, families, features needed) for each ISA, from the best to the
 * worst. The public name is a value of REDPOLL_ISA. The portable build needs nothing, and is not
 * listed. */
/* clang-format off */
#if defined(__aarch64__)
enum { RP_ARM_V8_2 = RP_CPU_NEON | RP_CPU_NEON_FP16 | RP_CPU_NEON_DOT };
#define RP_FOR_EACH_ISA(X, arg)                                        \
  X(arg, neoni8mm, "neoni8mm", MATRIX, RP_ARM_V8_2 | RP_CPU_NEON_I8MM) \
  X(arg, neondot,  "neondot",  DOT,    RP_ARM_V8_2)                    \
  X(arg, neon,     "neon",     ALL,    RP_CPU_NEON)
#elif defined(__arm__)
#define RP_FOR_EACH_ISA(X, arg) X(arg, neon, "neon", ALL, RP_CPU_NEON)
#elif defined(__wasm__)
#define RP_FOR_EACH_ISA(X, arg) X(arg, simd128, "simd128", ALL, RP_CPU_SIMD128)
#else
enum {
  RP_X86_V3 = RP_CPU_SSE4_1 | RP_CPU_AVX2 | RP_CPU_FMA,
  RP_X86_V4 = RP_X86_V3 | RP_CPU_AVX512_F | RP_CPU_AVX512_BW | RP_CPU_AVX512_DQ | RP_CPU_AVX512_VL
};
#define RP_FOR_EACH_ISA(X, arg)                                                           \
  X(arg, amx,        "amx",     MATRIX, RP_X86_V4 | RP_CPU_AVX512_VNNI | RP_CPU_AMX_INT8) \
  X(arg, avx512vnni, "avx512",  DOT,    RP_X86_V4 | RP_CPU_AVX512_VNNI)                   \
  X(arg, avx512,     "avx512",  ALL,    RP_X86_V4)                                        \
  X(arg, avxvnni,    "avxvnni", DOT,    RP_X86_V3 | RP_CPU_AVX_VNNI)                      \
  X(arg, avx2,       "avx2",    ALL,    RP_X86_V3)                                        \
  X(arg, sse4,       "sse4",    ALL,    RP_CPU_SSE4_1)
#endif
/* clang-format on */

#define RP_DEFINE_NEEDS(arg, isa, name, families, needs) RP_NEEDS_##isa = (needs),
#define RP_DEFINE_NUMBER(arg, isa, name, families, needs) RP_NUMBER_##isa,
enum { RP_FOR_EACH_ISA(RP_DEFINE_NEEDS, ) RP_NEEDS_portable = 0 };
enum { RP_FOR_EACH_ISA(RP_DEFINE_NUMBER, ) RP_NUMBER_portable };

/* The build leaves out the ISAs that its compiler lacks or its user does not want. It defines
 * RP_BUILT_ISAS as the sum of RP_BIT(isa) for the others. */
#define RP_BIT(isa) (1U << RP_NUMBER_##isa)
#define RP_IS_BUILT(isa) (((RP_BUILT_ISAS)&RP_BIT(isa)) != 0)

/* The processor's features, less those above the ISA that REDPOLL_ISA names. Fails if it names
 * none. */
rp_status rp_isa_choose(rp_cpu *cpu);

/* The public name of the best ISA whose needs are met. */
const char *rp_isa_name(rp_cpu cpu);

#endif
