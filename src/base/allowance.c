#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/allowance.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/system.h"

static const char own_membership[] = "/proc/self/cgroup", usual_root[] = "/sys/fs/cgroup";

/* Reads one or two numbers. "max", -1 and a missing file all mean that there is no quota. */
static bool read_quota(const char *folder, const char *name, uint64_t numbers[2]) {
  char path[PATH_MAX], text[64] = "";
  FILE *file =
      snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
  if (!file) return false;
  const bool has_line = fgets(text, sizeof text, file);
  fclose(file);
  char *end;
  numbers[0] = strtoull(text, &end, 10);
  numbers[1] = strtoull(end, NULL, 10);
  return has_line && text[0] != '-' && numbers[0] > 0;
}

typedef uint64_t quota_reader(const char *folder, bool is_unified);

static uint64_t processors_in(const char *folder, bool is_unified) {
  uint64_t quota[2], period[2];
  if (!read_quota(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", quota)) return UINT64_MAX;
  if (!is_unified && read_quota(folder, "cpu.cfs_period_us", period)) quota[1] = period[0];
  return quota[1] ? (quota[0] - 1) / quota[1] + 1 : UINT64_MAX;
}

static uint64_t memory_in(const char *folder, bool is_unified) {
  uint64_t quota[2];
  return read_quota(folder, is_unified ? "memory.max" : "memory.limit_in_bytes", quota)
             ? quota[0]
             : UINT64_MAX;
}

/* A container sees its own group at the root, whatever the path says; the walk ends there. */
static uint64_t tightest_above(const char *root, const char *hierarchy, const char *group,
                               quota_reader *read) {
  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%s/%s%s", root, hierarchy, group) >= PATH_MAX)
    return UINT64_MAX;
  char *below_root = folder + strlen(folder) - strlen(group);
  uint64_t tightest = UINT64_MAX;
  for (char *end = strchr(below_root, 0); end; end = strrchr(below_root, '/')) {
    *end = 0;
    const uint64_t quota = read(folder, !*hierarchy);
    tightest = RP_MIN(tightest, quota);
  }
  return tightest;
}

static bool lists(char *names, const char *wanted) {
  for (char *name; (name = strsep(&names, ","));) {
    if (strcmp(name, wanted) == 0) return true;
  }
  return false;
}

/* Each line is "NUMBER:CONTROLLERS:PATH", without controllers in version 2. */
static uint64_t tightest_quota(const char *membership, const char *root, const char *controller,
                               quota_reader *read) {
  uint64_t tightest = UINT64_MAX;
  FILE *file = fopen(membership, "re");
  for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    const char *group = strsep(&rest, "\n");
    const bool is_unified = group && !*controllers;
    if (!group || !(is_unified || lists(controllers, controller))) continue;
    const uint64_t quota = tightest_above(root, is_unified ? "" : controller, group, read);
    tightest = RP_MIN(tightest, quota);
  }
  if (file) fclose(file);
  return tightest;
}

uint64_t rp_group_processors(const char *membership, const char *root) {
  return tightest_quota(membership, root, "cpu", processors_in);
}

uint64_t rp_group_memory(const char *membership, const char *root) {
  return tightest_quota(membership, root, "memory", memory_in);
}

rp_status rp_allowed_processors(size_t *count) {
  const char *given = rp_setting("REDPOLL_CPUS");
  if (given) {
    char *end;
    const long number = strtol(given, &end, 10);
    RP_CHECK(number > 0 && !*end, "REDPOLL_CPUS is \"%.40s\", but must be a number above 0", given);
    *count = (size_t)number;
    return RP_OK;
  }
  /* The call fails on a machine with more processors than the set holds. */
  cpu_set_t set;
  const int usable = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : CPU_SETSIZE;
  const uint64_t quota = rp_group_processors(own_membership, usual_root);
  *count = (size_t)RP_MIN((uint64_t)usable, quota);
  return RP_OK;
}

static uint64_t allowed_memory;

static void find_allowed_memory(void) {
  const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
                 quota = rp_group_memory(own_membership, usual_root);
  allowed_memory = RP_MIN(installed, quota);
}

uint64_t rp_allowed_memory(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_allowed_memory);
  return allowed_memory;
}
