#include "graph/environment.h"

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
