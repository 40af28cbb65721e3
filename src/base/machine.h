/* What the system says of the machine. allowance.h has the answers that the runtime goes by. */
#ifndef RP_BASE_MACHINE_H
#define RP_BASE_MACHINE_H

#include "base/cpu_features.h"
#include "base/status.h"

/* The processors that this thread may use, at least 1, and the memory that this process may use. */
size_t rp_machine_processors(void);
uint64_t rp_machine_memory(void);

/* One core's share of the second-level cache, or 0 if the system does not tell. */
size_t rp_machine_l2_bytes(void);

/* Whether the processors that this thread may use are big and little ones. */
bool rp_machine_has_mixed_cores(void);

/* On Arm, where only the system knows them: the features that all cores have. */
rp_cpu_features rp_machine_arm_features(void);

/* On x86: asks for the use of AMX's tiles, and tells whether that is granted. */
bool rp_machine_permits_amx(void);

#endif
