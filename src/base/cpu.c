#include "base/cpu.h"

#include "base/arithmetic.h"
#include "base/machine.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <xmmintrin.h>

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

static rp_cpu_features feature_if(unsigned bits, int bit, rp_cpu_features feature) {
  return bits >> bit & 1 ? feature : 0U;
}

/* Every processor with AVX2 and FMA has F16C, and accepts PREFETCHW at least as a no-op. */
static rp_cpu_features read_features(unsigned last_leaf) {
  enum { XSAVE_AND_AVX = 3 << 27, YMM_STATE = 0x6, ZMM_STATE = 0xe0, TILE_STATE = 3 << 17 };
  enum { AMX_TILE_AND_INT8 = 3 << 24 };
  unsigned a, b, c, d, saved = 0;
  __cpuid(1, a, b, c, d);
  rp_cpu_features found = feature_if(c, 19, RP_CPU_SSE4_1);
  if (has_all(c, XSAVE_AND_AVX)) __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (last_leaf < 7 || !has_all(saved, YMM_STATE)) return found;
  found |= feature_if(c, 12, RP_CPU_FMA);
  __cpuid_count(7, 0, a, b, c, d);
  found |= feature_if(b, 5, RP_CPU_AVX2);
  if (has_all(saved, ZMM_STATE))
    found |= feature_if(b, 16, RP_CPU_AVX512_F) | feature_if(b, 17, RP_CPU_AVX512_DQ) |
             feature_if(b, 30, RP_CPU_AVX512_BW) | feature_if(b, 31, RP_CPU_AVX512_VL) |
             feature_if(c, 11, RP_CPU_AVX512_VNNI);
  if (has_all(saved, TILE_STATE) && has_all(d, AMX_TILE_AND_INT8)) found |= RP_CPU_AMX_INT8;
  if (a < 1) return found;
  __cpuid_count(7, 1, a, b, c, d);
  return found | feature_if(a, 4, RP_CPU_AVX_VNNI);
}

enum { IS_KNOWN = 1 << 30, IS_AMD = 1 << 29 };

/* The features and those two bits. CPUID can cost tens of microseconds in a virtual machine, so it
 * is read once. __builtin_cpu_supports would link Zig's runtime, whose memcpy and expf then hide
 * the C library's faster ones. */
static uint32_t identity(void) {
  static _Atomic uint32_t cached;
  if (!cached) {
    unsigned last_leaf, vendor, c, d;
    __cpuid(0, last_leaf, vendor, c, d);
    cached = IS_KNOWN | (vendor == signature_AMD_ebx ? IS_AMD : 0U) | read_features(last_leaf);
  }
  return cached;
}

/* Loading the library pays for CPUID, and not the first model. */
__attribute__((constructor)) static void identify_early(void) { identity(); }

rp_cpu rp_cpu_detect(void) { return (rp_cpu){identity() & ~(uint32_t)(IS_KNOWN | IS_AMD)}; }

rp_cpu rp_cpu_enable(rp_cpu cpu) {
  if (rp_cpu_has(cpu, RP_CPU_AMX_INT8) && !rp_machine_permits_amx())
    cpu.features &= ~(rp_cpu_features)RP_CPU_AMX_INT8;
  return cpu;
}

/* Every x86-64 processor has this leaf. */
size_t rp_cpu_l2_bytes(void) {
  unsigned a, b, cache, d;
  __cpuid(0x80000006U, a, b, cache, d);
  return (size_t)(cache >> 16) * 1024;
}

/* Returns the KiB of the last-level cache << 12 | the number of threads that share it, less 1.
 * The answer is cached, because CPUID is slow in a virtual machine. */
static uint64_t find_amd_cache(void) {
  enum { TOPOLOGY = 0x1D, LAST_LEVEL = 3 };
  static _Atomic uint64_t cached;
  uint64_t known = cached;
  if (known) return known;
  unsigned kind, layout, sets, flags;
  known = UINT64_MAX;
  if (__get_cpuid_count(0x80000000U + TOPOLOGY, LAST_LEVEL, &kind, &layout, &sets, &flags) &&
      kind) {
    const uint64_t bytes = (uint64_t)((layout >> 22) + 1) * ((layout >> 12 & 0x3ff) + 1) *
                           ((layout & 0xfff) + 1) * ((uint64_t)sets + 1);
    known = bytes / 1024 << 12 | (kind >> 14 & 0xfff);
  }
  cached = known;
  return known;
}

/* Only on AMD: PREFETCHNTA differs between vendors, and its gain was measured only on a Zen 2. */
bool rp_cpu_should_bypass_caches(size_t bytes, size_t threads) {
  enum { SMALLEST_CACHE = 4 << 20 };
  if (bytes <= SMALLEST_CACHE || !(identity() & IS_AMD)) return false;
  const uint64_t cache = find_amd_cache();
  return bytes / 2 / 1024 / rp_divide_up(threads, (cache & 0xfff) + 1) > cache >> 12;
}

uint64_t rp_float_mode_enter(void) {
  enum { SUBNORMALS_READ_AS_ZERO = 0x40 };
  const unsigned saved = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | SUBNORMALS_READ_AS_ZERO);
  return saved;
}

uint64_t rp_float_mode_enter_exact(void) {
  const unsigned saved = _mm_getcsr();
  _mm_setcsr(_MM_MASK_MASK | (saved & _MM_EXCEPT_MASK));
  return saved;
}

uint64_t rp_float_mode(void) { return _mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK; }

void rp_float_mode_leave(uint64_t saved) { _mm_setcsr((unsigned)saved); }

#elif defined(__aarch64__) || (defined(__arm__) && defined(__ARM_FP))

rp_cpu rp_cpu_detect(void) { return (rp_cpu){rp_machine_arm_features()}; }

#if defined(__aarch64__)
static void set_fpcr(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

uint64_t rp_float_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
#else
/* FPSCR has FPCR's controls in the same bits, and flags beside them. */
static void set_fpcr(uint64_t mode) {
  __asm__ volatile("vmsr fpscr, %0" : : "r"((uint32_t)mode) : "memory");
}

uint64_t rp_float_mode(void) {
  enum { CONTROLS = 0x07ff9f00 };
  uint32_t mode;
  __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
  return mode & CONTROLS;
}
#endif

/* FPCR.FZ flushes both operands and results, and does not affect float16, as on x86. */
uint64_t rp_float_mode_enter(void) {
  enum { FLUSH_TO_ZERO = 1 << 24 };
  const uint64_t saved = rp_float_mode();
  set_fpcr(FLUSH_TO_ZERO);
  return saved;
}

uint64_t rp_float_mode_enter_exact(void) {
  const uint64_t saved = rp_float_mode();
  set_fpcr(0);
  return saved;
}

void rp_float_mode_leave(uint64_t saved) { set_fpcr(saved); }

#else
#include <fenv.h>

/* A WebAssembly engine refuses a whole module whose instructions it lacks. */
rp_cpu rp_cpu_detect(void) {
#if defined(__wasm_simd128__)
  return (rp_cpu){RP_CPU_SIMD128};
#else
  return (rp_cpu){0};
#endif
}

/* Standard C cannot flush subnormals. */
uint64_t rp_float_mode_enter(void) {
  const int saved = fegetround();
  fesetround(FE_TONEAREST);
  return (uint64_t)saved;
}

uint64_t rp_float_mode_enter_exact(void) { return rp_float_mode_enter(); }

uint64_t rp_float_mode(void) { return (uint64_t)fegetround(); }

void rp_float_mode_leave(uint64_t saved) { fesetround((int)saved); }
#endif

#if !defined(__x86_64__)
rp_cpu rp_cpu_enable(rp_cpu cpu) { return cpu; }

size_t rp_cpu_l2_bytes(void) { return 0; }

bool rp_cpu_should_bypass_caches(size_t bytes, size_t threads) {
  (void)bytes;
  (void)threads;
  return false;
}
#endif
