#include "gpu/partition_runner.h"

static rp_status prepare_to_run(rp_partition *partition) {
  rp_device *device = partition->device;
  if (partition->scratch.bytes) RP_TRY(rp_device_allocate(device, &partition->scratch));
  if (partition->transfer_count != 2 || partition->may_fail ||
      partition->transfers[0].is_downloaded || partition->transfers[1].is_uploaded) {
    partition->staging = rp_arena_take(partition->graph->memory,
                                       partition->download_offset + partition->download_bytes, 1);
    RP_HAVE(partition->staging);
  }
  RP_TRY(rp_tune_launches(partition));
  rp_device_save_programs(device);
  if (partition->launch_count == 0) return RP_OK;
  return RP_DRIVE(device, record, partition->launches, partition->launch_count,
                  &partition->recording);
}

static rp_status build(rp_partition *partition, rp_failure_handler *on_failure, void *user) {
  rp_fuse_epilogues(partition);
  rp_find_transfers(partition);
  rp_fuse_norms(partition);
  rp_place_bound_results(partition);
  rp_join_actions(partition);
  RP_TRY(rp_place_tensors(partition));
  size_t count = 0;
  for (const rp_action *action = partition->actions; action; action = action->next) count++;
  partition->launches = rp_allocate_zeroed(count * RP_LAUNCHES_PER_ACTION, sizeof(rp_gpu_launch));
  RP_HAVE(partition->launches);
  bool is_whole = true;
  for (const rp_action *action = partition->actions; action; action = action->next) {
    const rp_status status = action->is_joined ? RP_OK : rp_encode(partition, action);
    if (status != RP_OK) RP_TRY(on_failure ? on_failure(user, action, status) : status);
    is_whole &= status == RP_OK;
  }
  return is_whole ? prepare_to_run(partition) : RP_OK;
}

rp_status rp_partition_build(rp_partition *partition, rp_failure_handler *on_failure, void *user) {
  partition->tensors =
      rp_allocate_zeroed((size_t)partition->graph->value_count, sizeof(rp_gpu_tensor));
  RP_HAVE(partition->tensors);
  const rp_status status = build(partition, on_failure, user);
  rp_free(partition->tensors);
  rp_free(partition->launches);
  partition->tensors = NULL;
  partition->launches = NULL;
  return status;
}

void rp_partition_release(rp_partition *partition) {
  rp_device *device = partition->device;
  if (partition->recording) RP_DRIVE(device, forget, partition->recording);
  rp_device_free(device, &partition->working);
  rp_device_free(device, &partition->scratch);
  rp_release_constants(device, &partition->constants);
}

/* Without staging there is one tensor each way, which is transferred directly. */
static rp_status transfer_and_launch(rp_partition *partition) {
  rp_device *device = partition->device;
  const struct rp_transfer *direct = partition->staging ? NULL : partition->transfers;
  if (partition->upload_bytes) {
    RP_TRY(RP_DRIVE(device, upload, (rp_gpu_place){&partition->working, 0},
                    direct ? direct[0].tensor->data : partition->staging,
                    direct ? direct[0].tensor->bytes : partition->upload_bytes));
  }
  if (partition->recording) RP_TRY(RP_DRIVE(device, replay, partition->recording));
  if (!partition->download_bytes) return RP_OK;
  return RP_DRIVE(device, download,
                  direct ? direct[1].tensor->data : partition->staging + partition->download_offset,
                  (rp_gpu_place){&partition->working, partition->download_offset},
                  direct ? direct[1].tensor->bytes : partition->download_bytes);
}

rp_status rp_partition_run(rp_partition *partition) {
  const struct rp_transfer *first = partition->transfers,
                           *end = first + (partition->staging ? partition->transfer_count : 0);
  for (const struct rp_transfer *each = first; each < end; each++) {
    if (each->is_uploaded)
      memcpy(partition->staging + each->offset, each->tensor->data, each->tensor->bytes);
  }
  uint32_t failure = 0;
  char *reported = partition->may_fail && partition->staging
                       ? partition->staging + partition->download_offset
                       : NULL;
  if (reported) memcpy(reported, &failure, sizeof failure);
  RP_TRY(rp_device_finish(partition->device, transfer_and_launch(partition)));
  if (reported) memcpy(&failure, reported, sizeof failure);
  RP_CHECK(!failure, "an index of node %u is out of range", failure - 1);
  for (const struct rp_transfer *each = first; each < end; each++) {
    if (each->is_downloaded)
      memcpy(each->tensor->data, partition->staging + each->offset, each->tensor->bytes);
  }
  return RP_OK;
}
