#include "base/allowance.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/cpu.h"
#include "base/machine.h"
#include "base/system.h"
#include "base/threads.h"

/* Gives 0 if the variable is not set. */
static rp_status read_count(const char *name, size_t *count) {
  const char *given = rp_setting(name);
  *count = 0;
  if (!given) return RP_OK;
  char *end;
  const long number = strtol(given, &end, 10);
  RP_CHECK(number > 0 && !*end, "%s is \"%.40s\", but must be a number above 0", name, given);
  *count = (size_t)number;
  return RP_OK;
}

rp_status rp_allowed_processors(size_t *count) {
  RP_TRY(read_count("REDPOLL_CPUS", count));
  if (!*count) *count = rp_machine_processors();
  return RP_OK;
}

static uint64_t allowed_memory;

static void find_allowed_memory(void) { allowed_memory = rp_machine_memory(); }

uint64_t rp_allowed_memory(void) {
  static rp_once once = RP_ONCE_INIT;
  rp_run_once(&once, find_allowed_memory);
  return allowed_memory;
}

static size_t l2_bytes;

static void find_l2_bytes(void) {
  enum { USUAL_BYTES = 512 << 10 };
  l2_bytes = rp_cpu_l2_bytes();
  if (!l2_bytes) l2_bytes = rp_machine_l2_bytes();
  if (!l2_bytes) l2_bytes = USUAL_BYTES;
}

/* An x86 cache above 1 MB may serve several small cores, and larger blocks gain little. */
rp_status rp_find_l2_bytes(size_t *bytes) {
  static rp_once once = RP_ONCE_INIT;
  size_t kb;
  RP_TRY(read_count("REDPOLL_L2_KB", &kb));
  if (!kb) rp_run_once(&once, find_l2_bytes);
  *bytes = kb ? rp_size_multiply(kb, 1024) : l2_bytes;
  *bytes = RP_CLAMP(*bytes, (size_t)128 << 10, (size_t)1 << 20);
  return RP_OK;
}

rp_status rp_find_mixed_cores(bool *are_mixed) {
  const char *given = rp_setting("REDPOLL_MIXED_CORES");
  RP_CHECK(!given || strcmp(given, "0") == 0 || strcmp(given, "1") == 0,
           "REDPOLL_MIXED_CORES is \"%.40s\", but must be 0 or 1", given);
  *are_mixed = given ? *given == '1' : rp_machine_has_mixed_cores();
  return RP_OK;
}
