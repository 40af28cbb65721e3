/* Each program's work-group size is timed on the device, once, and kept on disk. So a resize times
 * nothing, unless it needs a new program. No result depends on the sizes. */
#include "base/system.h"
#include "gpu/disk_cache.h"
#include "gpu/partition.h"

enum { LEAST_TUNED_ITEMS = 1024, REPEATS = 3, LARGEST_MULTIPLE = 8, LARGEST_BURST = 8 };

static rp_program *program_of(const rp_gpu_launch *launch) { return (rp_program *)launch->kernel; }

/* The best time of some launches in a row. On a GPU one alone would be lost in the wait. */
static rp_status time_launch(rp_device *device, rp_gpu_launch launch, size_t burst, int repeats,
                             uint64_t *best) {
  rp_gpu_launch launches[LARGEST_BURST];
  for (size_t i = 0; i < burst; i++) launches[i] = launch;
  void *recording = NULL;
  rp_status status = RP_DRIVE(device, record, launches, burst, &recording);
  *best = UINT64_MAX;
  for (int i = 0; status == RP_OK && i < repeats; i++) {
    const uint64_t start = rp_nanoseconds();
    status = rp_device_finish(device, RP_DRIVE(device, replay, recording));
    *best = RP_MIN(*best, rp_nanoseconds() - start);
  }
  if (recording) RP_DRIVE(device, forget, recording);
  return status;
}

static rp_status find_best_group(rp_device *device, rp_gpu_launch launch, size_t *chosen) {
  enum { SHORT_NANOSECONDS = 100 * 1000 };
  uint64_t best, time;
  RP_TRY(time_launch(device, launch, 1, REPEATS, &best));
  const size_t burst = best < SHORT_NANOSECONDS ? LARGEST_BURST : 1;
  if (burst > 1) RP_TRY(time_launch(device, launch, burst, REPEATS, &best));
  /* A CPU's driver compiles anew for each size, and gains little. */
  const size_t usual = launch.group, least = device->properties.is_gpu ? 1 : LARGEST_MULTIPLE;
  *chosen = usual;
  for (size_t multiple = least; multiple <= LARGEST_MULTIPLE; multiple *= 2) {
    launch.group = multiple * launch.kernel->group_multiple;
    if (launch.group == usual || launch.group == 0 || launch.group > launch.kernel->largest_group)
      continue;
    RP_TRY(time_launch(device, launch, burst, REPEATS, &time));
    if (time < best) *chosen = launch.group;
    best = RP_MIN(best, time);
  }
  return RP_OK;
}

static rp_status tune(rp_partition *partition, const rp_gpu_launch *launch) {
  rp_program *program = program_of(launch);
  size_t group = 0;
  const rp_string stored = rp_cache_read(program->key, RP_CACHED_TUNING, partition->graph->memory);
  if (stored.size == sizeof group) memcpy(&group, stored.data, sizeof group);
  if (group == 0) {
    RP_TRY(find_best_group(partition->device, *launch, &group));
    rp_cache_write(program->key, RP_CACHED_TUNING, (rp_string){(const char *)&group, sizeof group});
  }
  program->tuned_group = group;
  return RP_OK;
}

/* Whether it is the first of its program's largest launches that may be tried. */
static bool stands_for_program(const rp_partition *partition, const rp_gpu_launch *launch) {
  for (const rp_gpu_launch *other = partition->launches;
       other < partition->launches + partition->launch_count; other++) {
    if (other->kernel == launch->kernel && !other->has_effects &&
        other->common.items + (other < launch) > launch->common.items)
      return false;
  }
  return !launch->has_effects;
}

rp_status rp_tune_launches(rp_partition *partition) {
  rp_gpu_launch *const end = partition->launches + partition->launch_count;
  for (const rp_gpu_launch *launch = partition->launches; launch < end; launch++) {
    const rp_program *program = program_of(launch);
    const bool is_tuned = !launch->has_fixed_group && launch->common.items >= LEAST_TUNED_ITEMS;
    if (program->tuned_group || !stands_for_program(partition, launch)) continue;
    uint64_t unused;
    if (is_tuned) RP_TRY(tune(partition, launch));
    /* A CPU's driver finishes compiling at the first launch, and the cache should have that. */
    if (!program->is_on_disk && !partition->device->properties.is_gpu)
      RP_TRY(time_launch(partition->device, *launch, 1, 1, &unused));
  }
  for (rp_gpu_launch *launch = partition->launches; launch < end; launch++) {
    const size_t tuned = program_of(launch)->tuned_group;
    if (tuned && launch->common.items >= LEAST_TUNED_ITEMS) launch->group = tuned;
  }
  return RP_OK;
}
