/* Caches and kinds of cores, from a folder like /sys/devices. */
#ifndef RP_BASE_LINUX_TOPOLOGY_H
#define RP_BASE_LINUX_TOPOLOGY_H

#include "base/status.h"

/* One core's share of the second-level cache, or 0 if the folder does not tell. */
size_t rp_listed_l2_bytes(const char *devices);

bool rp_listed_cores_differ(const char *devices, int first_processor, int last_processor);

#endif
