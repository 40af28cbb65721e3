/* The tightest quotas of a process's control groups and their ancestors, in version 1 or 2; or
 * UINT64_MAX. `membership` is a file like /proc/self/cgroup, and `root` a folder like
 * /sys/fs/cgroup. A part of a processor counts as a whole one. */
#ifndef RP_BASE_LINUX_CONTROL_GROUPS_H
#define RP_BASE_LINUX_CONTROL_GROUPS_H

#include "base/status.h"

uint64_t rp_group_processors(const char *membership, const char *root);
uint64_t rp_group_memory(const char *membership, const char *root);

#endif
