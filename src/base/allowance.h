/* The processors, caches and memory that the runtime counts on: those of machine.h, unless a
 * setting overrides them. A call fails if its setting makes no sense. */
#ifndef RP_BASE_ALLOWANCE_H
#define RP_BASE_ALLOWANCE_H

#include "base/status.h"

/* At least 1. The setting is REDPOLL_CPUS. */
rp_status rp_allowed_processors(size_t *count);

/* The memory limit in bytes, cached at the first call. */
uint64_t rp_allowed_memory(void);

/* One core's share of the second-level cache, from 128 KB to 1 MB. The setting is REDPOLL_L2_KB. */
rp_status rp_find_l2_bytes(size_t *bytes);

/* Whether there are big and little cores. The setting is REDPOLL_MIXED_CORES. */
rp_status rp_find_mixed_cores(bool *are_mixed);

#endif
