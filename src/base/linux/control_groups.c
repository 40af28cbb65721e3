#include "base/linux/control_groups.h"

#include <limits.h>
#include <stdlib.h>

#include "base/arithmetic.h"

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
