/* A machine of which only sysconf tells. In WebAssembly it gives one processor unless the module
 * has threads, and the memory to which the module may grow. */
#include "base/machine.h"

#include <unistd.h>

#include "base/arithmetic.h"
#include "base/pages.h"

size_t rp_machine_processors(void) {
  const long count = sysconf(_SC_NPROCESSORS_ONLN);
  return (size_t)RP_MAX(count, 1);
}

uint64_t rp_machine_memory(void) { return (uint64_t)sysconf(_SC_PHYS_PAGES) * rp_page_bytes(); }

size_t rp_machine_l2_bytes(void) { return 0; }

bool rp_machine_has_mixed_cores(void) { return false; }

/* NEON is a part of 64-bit Arm. */
rp_cpu_features rp_machine_arm_features(void) { return sizeof(void *) == 8 ? RP_CPU_NEON : 0U; }

bool rp_machine_permits_amx(void) { return false; }
