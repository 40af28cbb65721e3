/* Control groups and cores, in folders made up here, and affinity. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_setaffinity and nftw */
#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/handles.h"
#include "base/allowance.h"
#include "base/linux/control_groups.h"
#include "base/linux/topology.h"
#include "opened.h"

static void write_file(const char *path, const char *text) {
  char folder[PATH_MAX];
  for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
    snprintf(folder, sizeof folder, "%.*s", (int)(end - path), path);
    mkdir(folder, S_IRWXU);
  }
  FILE *file = fopen(path, "w");
  REQUIRE(file, "cannot write %s", path);
  fputs(text, file);
  fclose(file);
}

TEST(the_tightest_ancestor_counts_in_version_2) {
  write_file("own", "0::/outer/inner\n");
  write_file("two/outer/inner/cpu.max", "max 100000\n");
  write_file("two/outer/inner/memory.max", "max\n");
  assert_true(rp_group_processors("own", "two") == UINT64_MAX);
  assert_true(rp_group_memory("own", "two") == UINT64_MAX);
  write_file("two/outer/cpu.max", "250000 100000\n");
  write_file("two/cpu.max", "800000 100000\n");
  write_file("two/outer/inner/memory.max", "1048576\n");
  write_file("two/outer/memory.max", "4194304\n");
  assert_int_equal(rp_group_processors("own", "two"), 3);
  assert_int_equal(rp_group_memory("own", "two"), 1048576);
}

TEST(a_container_finds_its_group_at_the_root_in_version_1) {
  write_file("own", "5:cpuset:/other\n4:cpu,cpuacct:/docker/f00\n3:memory:/docker/f00\n");
  write_file("one/cpu/other/cpu.cfs_quota_us", "1000\n");
  write_file("one/cpu/cpu.cfs_period_us", "50000\n");
  write_file("one/cpu/cpu.cfs_quota_us", "-1\n");
  assert_true(rp_group_processors("own", "one") == UINT64_MAX);
  write_file("one/cpu/cpu.cfs_quota_us", "100000\n");
  write_file("one/memory/memory.limit_in_bytes", "8192\n");
  assert_int_equal(rp_group_processors("own", "one"), 2);
  assert_int_equal(rp_group_memory("own", "one"), 8192);
  assert_true(rp_group_processors("missing", "one") == UINT64_MAX);
}

TEST(a_shared_cache_is_divided_among_its_cores) {
  assert_int_equal(rp_listed_l2_bytes("board"), 0);
  write_file("board/system/cpu/cpu0/cache/index2/size", "1024K\n");
  assert_int_equal(rp_listed_l2_bytes("board"), 1 << 20);
  write_file("board/system/cpu/cpu0/cache/index2/shared_cpu_list", "0-2,7\n");
  assert_int_equal(rp_listed_l2_bytes("board"), 256 << 10);
}

TEST(little_cores_are_told_by_their_capacity_or_their_list) {
  assert_false(rp_listed_cores_differ("arm", 0, 7));
  write_file("arm/system/cpu/cpu0/cpu_capacity", "397\n");
  write_file("arm/system/cpu/cpu4/cpu_capacity", "1024\n");
  write_file("arm/system/cpu/cpu7/cpu_capacity", "1024\n");
  assert_true(rp_listed_cores_differ("arm", 0, 7));
  assert_false(rp_listed_cores_differ("arm", 4, 7));
  write_file("intel/cpu_atom/cpus", "12-19\n");
  assert_true(rp_listed_cores_differ("intel", 0, 19));
  assert_false(rp_listed_cores_differ("intel", 0, 11));
  assert_false(rp_listed_cores_differ("intel", 12, 19));
}

static size_t threads_for(int wanted) {
  const opened it = open_model(read_file(DEMO_MODEL),
                               &(rp_options){.size = sizeof(rp_options), .threads = wanted});
  const size_t count = it.interpreter->runtime.environment.thread_count;
  close_model(&it);
  return count;
}

TEST(no_more_threads_start_than_may_run) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
  set_variable("REDPOLL_CPUS", NULL);
  assert_int_equal(threads_for(5), 1);
  set_variable("REDPOLL_CPUS", "3");
  assert_int_equal(threads_for(5), 3);
  assert_int_equal(threads_for(2), 2);
  set_variable("REDPOLL_CPUS", "all");
  size_t count;
  assert_fails(rp_allowed_processors(&count), RP_INVALID, "REDPOLL_CPUS is \"all\"");
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
  (void)about, (void)kind, (void)place;
  return remove(path);
}

int main(void) {
  char folder[] = P_tmpdir "/redpoll-groups-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
  const int failures = run_tests();
  return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 || failures;
}
