/* The processor's features, and its floating-point mode. */
#ifndef RP_BASE_CPU_H
#define RP_BASE_CPU_H

#include "base/cpu_features.h"
#include "base/status.h"

typedef struct rp_cpu {
  rp_cpu_features features;
} rp_cpu;

rp_cpu rp_cpu_detect(void);

/* Asks the system for the features that a process must ask for, and drops those that it refuses.
 * AMX makes signal frames larger for the whole process, so this comes after any cap. */
rp_cpu rp_cpu_enable(rp_cpu cpu);

static inline bool rp_cpu_has(rp_cpu cpu, rp_cpu_features all) { return !(all & ~cpu.features); }

/* The processor without the best of these features, of which there is at least one. */
static inline rp_cpu rp_cpu_below(rp_cpu cpu, rp_cpu_features features) {
  cpu.features &= ~(0x80000000U >> __builtin_clz(features));
  return cpu;
}

/* The size of this core's second-level cache, or 0 if the processor does not tell. */
size_t rp_cpu_l2_bytes(void);

/* Whether weights of this size, which these threads read on every invocation, should be
 * prefetched non-temporally. At twice the last-level cache they cannot stay there, and only
 * evict other data. */
bool rp_cpu_should_bypass_caches(size_t bytes, size_t threads);

/* Makes this thread round to nearest and flush subnormals to zero, as XNNPACK does: they can slow a
 * kernel a hundredfold. Returns the mode to give to rp_float_mode_leave. */
uint64_t rp_float_mode_enter(void);

/* The same, but subnormals are kept. */
uint64_t rp_float_mode_enter_exact(void);

/* This thread's mode, which rp_float_mode_leave can give to another. */
uint64_t rp_float_mode(void);

void rp_float_mode_leave(uint64_t saved);

/* For the body of a spin loop. */
static inline void rp_cpu_relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  /* YIELD does nothing on a core with one thread; this stalls for tens of cycles. */
  __asm__ volatile("isb");
#endif
}

#endif
