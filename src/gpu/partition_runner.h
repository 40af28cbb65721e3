/* Builds a partition's memory and launches, and runs them. */
#ifndef RP_GPU_PARTITION_RUNNER_H
#define RP_GPU_PARTITION_RUNNER_H

#include "gpu/partition.h"

/* Hears of an action that has got no launch, with the message set. Returning RP_OK lets the build
 * go on to find the others. */
typedef rp_status rp_failure_handler(void *user, const rp_action *action, rp_status status);

/* Needs the fields up to `actions`. If `on_failure` was called, the partition cannot run. It may be
 * NULL. Release the partition whether or not this succeeds. */
rp_status rp_partition_build(rp_partition *partition, rp_failure_handler *on_failure, void *user);
void rp_partition_release(rp_partition *partition);
rp_status rp_partition_run(rp_partition *partition);

#endif
