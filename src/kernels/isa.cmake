# How each ISA of isa.h is compiled. Only the kernels get these flags, so the library loads on any
# processor. The definitions choose the primitives in simd/. An ISA with an INSTRUCTION is left out
# if the assembler lacks that.

# Zig and Apple's Clang each read -march in their own way, but every Clang takes this. Zig turns
# off each feature that it was not asked for, so the list must have those that others imply.
function(clang_features result)
  list(TRANSFORM ARGN PREPEND "SHELL:-Xclang -target-feature -Xclang +")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

redpoll_add_isa(portable FAMILIES ALL VECTOR_BYTES 16)

if(EMSCRIPTEN)
  redpoll_add_isa(simd128 FAMILIES ALL VECTOR_BYTES 16 DEFINE RP_SIMD128)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(avx2_flags -mavx2 -mfma -mf16c -mprfchw)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  redpoll_add_isa(sse4 FAMILIES ALL VECTOR_BYTES 16 DEFINE RP_SSE4 FLAGS -msse4.1)
  redpoll_add_isa(avx2 FAMILIES ALL VECTOR_BYTES 32 DEFINE RP_AVX2 FLAGS ${avx2_flags})
  redpoll_add_isa(avxvnni FAMILIES DOT VECTOR_BYTES 32 DEFINE RP_AVX2 RP_VNNI FLAGS ${avx2_flags}
                  INSTRUCTION "{vex} vpdpbusd %ymm0, %ymm1, %ymm2")
  redpoll_add_isa(avx512 FAMILIES ALL VECTOR_BYTES 64 DEFINE RP_AVX512 FLAGS ${avx512_flags})
  redpoll_add_isa(avx512vnni FAMILIES DOT VECTOR_BYTES 64 DEFINE RP_AVX512 RP_VNNI
                  FLAGS ${avx512_flags} -mavx512vnni)
  redpoll_add_isa(amx FAMILIES MATRIX VECTOR_BYTES 64 DEFINE RP_AVX512 RP_VNNI RP_AMX
                  FLAGS ${avx512_flags} -mavx512vnni INSTRUCTION "tilerelease")
  # For x86, GCC does not interleave independent chains of instructions unless asked.
  set_property(SOURCE src/kernels/templates/unary.c PROPERTY COMPILE_OPTIONS
               $<$<C_COMPILER_ID:GNU>:-fschedule-insns>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # An in-order core stalls when each load reuses the register of the one before.
    set(neon_flags -frename-registers)
    # The GEMMs fill all 32 registers, and spill if GCC reorders them before allocating those.
    set_property(SOURCE src/kernels/templates/gemm_f32.c src/kernels/templates/dot/gemm_i8.c
                 src/kernels/templates/dot/gemm_f16.c
                 PROPERTY COMPILE_OPTIONS -fno-schedule-insns -fno-tree-ter)
    set(dot_flags -march=armv8.2-a+fp16+dotprod)
    set(i8mm_flags -march=armv8.2-a+fp16+dotprod+i8mm)
  else()
    clang_features(dot_flags fullfp16 dotprod)
    clang_features(i8mm_flags fullfp16 dotprod i8mm)
  endif()
  redpoll_add_isa(neon FAMILIES ALL VECTOR_BYTES 16 DEFINE RP_NEON FLAGS ${neon_flags})
  redpoll_add_isa(neondot FAMILIES DOT VECTOR_BYTES 16 DEFINE RP_NEON RP_NEON_DOT
                  FLAGS ${neon_flags} ${dot_flags})
  redpoll_add_isa(neoni8mm FAMILIES MATRIX VECTOR_BYTES 16 DEFINE RP_NEON RP_NEON_DOT RP_NEON_I8MM
                  FLAGS ${neon_flags} ${i8mm_flags} INSTRUCTION "smmla v0.4s, v1.16b, v2.16b")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^arm|aarch64" AND CMAKE_SIZEOF_VOID_P EQUAL 4
       AND CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
  # 32-bit NEON flushes subnormal numbers, so GCC uses it for float expressions only with the first
  # of `flags`; the others take back the rest of its meaning. Families that compare or convert must
  # keep subnormals, and do without. Only those that are all arithmetic get the definition.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set(neon_flags -march=armv7-a -marm -mfpu=neon-vfpv4 -fno-schedule-insns)
    set(flags -funsafe-math-optimizations -fno-associative-math -fno-reciprocal-math -fsigned-zeros
              -ftrapping-math)
  else()
    clang_features(neon_flags v7 neon d32 fp16 vfp3 vfp3sp vfp4 vfp4sp vfp4d16 vfp4d16sp)
    set(flags "")
  endif()
  redpoll_add_isa(neon FAMILIES ALL VECTOR_BYTES 16 DEFINE RP_NEON FLAGS ${neon_flags}
                  INSTRUCTION "vfma.f32 q0, q1, q2" HEADER arm_neon.h)
  set(in_neon "$<STREQUAL:$<TARGET_PROPERTY:NAME>,kernels_neon>")
  list(TRANSFORM flags REPLACE ".+" "$<${in_neon}:\\0>")
  set(sources ${ALL_sources})
  list(FILTER sources EXCLUDE REGEX "/(arg_max|convert|fold)\\.c$")
  set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS ${flags})
  list(FILTER sources EXCLUDE REGEX "/(binary|unary)\\.c$")
  set_property(SOURCE ${sources} PROPERTY COMPILE_DEFINITIONS $<${in_neon}:RP_FLUSHES_SUBNORMALS>)
endif()
