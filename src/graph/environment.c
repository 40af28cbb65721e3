#include "graph/environment.h"

/* A poll can block, as on Python's GIL. The interval grows with its duration, to cost about 2%. */
enum { WORK_PER_POLL = 50, LONGEST_POLL_NANOSECONDS = 250 * 1000 * 1000 };

void rp_poll_if_due(rp_environment *environment) {
  rp_poll *poll = &environment->poll;
  if (poll->caller != rp_this_thread() || rp_coarse_nanoseconds() < poll->due) return;
  if (environment->is_cancelled) return;
  const uint64_t start = rp_nanoseconds(), own_mode = rp_float_mode_enter();
  rp_float_mode_leave(poll->callers_float_mode);
  rp_budget *own_budget = rp_budget_switch(NULL);
  if (poll->should_cancel(poll->user)) environment->is_cancelled = true;
  rp_budget_switch(own_budget);
  rp_float_mode_leave(own_mode);
  const uint64_t end = rp_nanoseconds(), pause = (end - start) * WORK_PER_POLL;
  poll->due = end + RP_CLAMP(pause, RP_POLL_NANOSECONDS, LONGEST_POLL_NANOSECONDS);
}

rp_status rp_stop(const rp_environment *environment) {
  if (environment->is_cancelled) return RP_FAIL(RP_CANCELLED, "the call was cancelled");
  return RP_FAIL(RP_CANCELLED, "the call took longer than the limit of %llu milliseconds",
                 (unsigned long long)environment->model->limits.milliseconds);
}

rp_status rp_grow_scratch(rp_environment *environment, size_t bytes) {
  if (environment->scratch && bytes <= environment->scratch_bytes) return RP_OK;
  void *larger = rp_allocate(bytes);
  RP_HAVE(larger);
  rp_free(environment->scratch);
  environment->scratch = larger;
  environment->scratch_bytes = bytes;
  environment->scratch_stride = bytes / environment->thread_count / RP_ALIGNMENT * RP_ALIGNMENT;
  return RP_OK;
}
