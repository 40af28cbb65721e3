/* How much of the machine this process may use, after its affinity and its control groups. */
#ifndef RP_BASE_ALLOWANCE_H
#define RP_BASE_ALLOWANCE_H

#include "base/status.h"

/* At least 1. REDPOLL_CPUS replaces the count, and fails if it is no number. */
rp_status rp_allowed_processors(size_t *count);

/* The bytes of memory, as they were when this was first asked. */
uint64_t rp_allowed_memory(void);

/* The tightest quotas of a process's control groups and their ancestors, in version 1 or 2; or
 * UINT64_MAX. `membership` is a file like /proc/self/cgroup, and `root` a folder like
 * /sys/fs/cgroup. A part of a processor counts as a whole one. */
uint64_t rp_group_processors(const char *membership, const char *root);
uint64_t rp_group_memory(const char *membership, const char *root);

#endif
