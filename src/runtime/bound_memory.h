/* Tensors in the caller's memory. A result may share that memory with inputs. It is then written
 * there at once if no later read can notice, as when a cache is updated in place, and is otherwise
 * made in the arena and copied when the call ends. */
#ifndef RP_RUNTIME_BOUND_MEMORY_H
#define RP_RUNTIME_BOUND_MEMORY_H

#include "runtime/plan.h"

/* Whether the plan puts a value into the caller's memory. */
static inline bool rp_lies_in_bound_memory(const rp_value *value) {
  return value->bound.data && !value->bound.is_copied_late;
}

/* For a build, before the arena is laid out. */
rp_status rp_place_bound_values(rp_plan *plan);

/* Whether a built plan still suits the memories, after some were exchanged. */
bool rp_bound_places_hold(const rp_plan *plan);

/* Ends a call. */
void rp_copy_late_results(const rp_plan *plan);

#endif
