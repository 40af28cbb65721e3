#include "base/machine.h"

#include <sys/sysctl.h>

#include "base/arithmetic.h"

/* A value has 32 or 64 bits, and all of Apple's processors are little-endian. 0 if it is unknown.
 */
static uint64_t read_value(const char *name) {
  uint64_t value = 0;
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, NULL, 0) == 0 ? value : 0;
}

size_t rp_machine_processors(void) {
  const uint64_t count = read_value("hw.activecpu");
  return (size_t)RP_MAX(count, 1);
}

uint64_t rp_machine_memory(void) {
  const uint64_t installed = read_value("hw.memsize");
  return installed ? installed : UINT64_MAX;
}

/* Level 0 is that of the fastest cores. */
size_t rp_machine_l2_bytes(void) {
  const uint64_t sharers = read_value("hw.perflevel0.cpusperl2");
  return sharers ? (size_t)(read_value("hw.perflevel0.l2cachesize") / sharers) : 0;
}

bool rp_machine_has_mixed_cores(void) { return read_value("hw.nperflevels") > 1; }

rp_cpu_features rp_machine_arm_features(void) {
  return RP_CPU_NEON | (read_value("hw.optional.arm.FEAT_DotProd") ? RP_CPU_NEON_DOT : 0U) |
         (read_value("hw.optional.arm.FEAT_FP16") ? RP_CPU_NEON_FP16 : 0U) |
         (read_value("hw.optional.arm.FEAT_I8MM") ? RP_CPU_NEON_I8MM : 0U);
}

bool rp_machine_permits_amx(void) { return false; }
