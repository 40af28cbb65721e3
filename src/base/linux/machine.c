/* For sched_getaffinity. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/machine.h"

#include <sched.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/linux/control_groups.h"
#include "base/linux/topology.h"
#include "base/pages.h"

static const char own_membership[] = "/proc/self/cgroup", groups[] = "/sys/fs/cgroup",
                  devices[] = "/sys/devices";

size_t rp_machine_processors(void) {
  /* The call fails on a machine with more processors than the set holds. */
  cpu_set_t set;
  const int usable = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : CPU_SETSIZE;
  const uint64_t quota = rp_group_processors(own_membership, groups);
  return (size_t)RP_MIN((uint64_t)usable, quota);
}

uint64_t rp_machine_memory(void) {
  const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * rp_page_bytes(),
                 quota = rp_group_memory(own_membership, groups);
  return RP_MIN(installed, quota);
}

size_t rp_machine_l2_bytes(void) { return rp_listed_l2_bytes(devices); }

/* Cores of one kind are numbered together. */
bool rp_machine_has_mixed_cores(void) {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0 || CPU_COUNT(&set) < 2) return false;
  int first = 0, last = CPU_SETSIZE - 1;
  while (!CPU_ISSET(first, &set)) first++;
  while (!CPU_ISSET(last, &set)) last--;
  return rp_listed_cores_differ(devices, first, last);
}

/* The bits are those of <asm/hwcap.h>, of which musl has none, and older systems only some. */
#if defined(__aarch64__)
rp_cpu_features rp_machine_arm_features(void) {
  enum { ASIMDHP = 1 << 10, ASIMDDP = 1 << 20, I8MM = 1 << 13 };
  const unsigned long found = getauxval(AT_HWCAP);
  return RP_CPU_NEON | (found & ASIMDDP ? RP_CPU_NEON_DOT : 0U) |
         (found & ASIMDHP ? RP_CPU_NEON_FP16 : 0U) |
         (getauxval(AT_HWCAP2) & I8MM ? RP_CPU_NEON_I8MM : 0U);
}
#elif defined(__arm__)
rp_cpu_features rp_machine_arm_features(void) {
  enum { NEON_AND_VFPV4 = 1 << 12 | 1 << 16 };
  return (getauxval(AT_HWCAP) & NEON_AND_VFPV4) == NEON_AND_VFPV4 ? RP_CPU_NEON : 0U;
}
#elif defined(__x86_64__)
/* Linux refuses if it is older than 5.16, or if a thread's signal stack is too small for tiles. */
bool rp_machine_permits_amx(void) {
  enum { REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
  return syscall(SYS_arch_prctl, REQUEST_PERMISSION, (long)TILE_DATA) == 0;
}
#endif
