/* Reading a mapped page beyond the end of a truncated file raises SIGBUS. In guarded memory such
 * a read gives zeros instead, and the guard records it. Any other SIGBUS goes to the previous
 * handler. */
#ifndef RP_BASE_LINUX_BUS_GUARD_H
#define RP_BASE_LINUX_BUS_GUARD_H

#include "base/watched_file.h"

typedef struct rp_bus_guard rp_bus_guard;

/* Guards whole pages. The first guard installs the process's handler, and keeps this library loaded
 * from then on. NULL and a message if memory is short. */
rp_bus_guard *rp_bus_guard_create(const void *memory, size_t bytes);

/* Call it before the memory is unmapped. NULL is allowed. */
void rp_bus_guard_release(rp_bus_guard *guard);

/* Names the pages that no file backs, which are never replaced by zeros. The extents ascend, and
 * outlive the guard. No other thread may be reading the memory yet. */
void rp_bus_guard_spare(rp_bus_guard *guard, const rp_extent *extents, size_t count);

bool rp_bus_guard_has_faulted(const rp_bus_guard *guard);

/* Whether no other SIGBUS handler was installed after ours, and would treat a guarded fault as a
 * crash. */
bool rp_bus_guard_comes_first(void);

/* Blocks or unblocks SIGBUS in this thread, and returns whether it was blocked. A fault kills a
 * thread that blocks it, without calling any handler. */
bool rp_block_bus_errors(bool blocks);

#endif
