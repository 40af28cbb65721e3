/* A partition: consecutive nodes that the device executes with one upload, one recording of
 * launches and one download. This header has its data and the passes that build it;
 * partition_runner.c calls them. */
#ifndef RP_GPU_PARTITION_H
#define RP_GPU_PARTITION_H

#include "gpu/device_buffer.h"
#include "ops/support/lowering.h"

/* What the partitions of a graph share about one of its values that is bound to a device buffer. */
typedef struct rp_bound_value {
  bool is_read_on_cpu;
  /* For a result. It is written into its buffer at once if no later read of an input can notice.
   * Otherwise it is copied when the call ends: from `source`, or from the host if that is unset. */
  bool is_written_at_once;
  rp_gpu_place source;
} rp_bound_value;

/* What a partition knows of one value of its graph. */
typedef struct rp_gpu_tensor {
  const rp_tensor *viewed; /* whose bytes it shares, or NULL; all else is then that one's */
  bool is_uploaded, is_downloaded;
  bool is_mask; /* in float16 its closed keys would be infinite, and a row of those gives NaN */
  rp_gpu_place place;       /* without memory until it is placed */
  struct rp_buffer *buffer; /* during placement, if it shares the working memory by its lifetime */
} rp_gpu_tensor;

typedef struct rp_partition {
  struct rp_partition *next;
  rp_device *device;
  bool allows_float16;
  rp_graph *graph;
  rp_bound_value *bound; /* for each of the graph's values */
  const bool *is_alone;  /* for each node: its actions take on no other's work; may be NULL */
  int first, last;       /* positions of its nodes */
  rp_action *actions;
  rp_gpu_tensor *tensors; /* for each of the graph's values; only while it is built */

  /* The working memory starts with what is only uploaded, then what goes both ways, then what is
   * only downloaded. `transfers` lists those tensors. */
  struct rp_transfer {
    const rp_tensor *tensor;
    size_t offset;
    bool is_uploaded, is_downloaded;
  } * transfers;
  size_t transfer_count;
  size_t upload_bytes, download_offset, download_bytes;
  bool may_fail; /* then a word at download_offset is 1 + the number of a node that has, or 0 */
  char *staging;

  rp_gpu_memory working, scratch; /* the second is for what one action's launches hand on */
  rp_gpu_constants constants;     /* those that hold for this plan only */
  rp_gpu_launch *launches;        /* only while it is built */
  size_t launch_count;
  void *recording;
} rp_partition;

/* Fails, with the reason, if no kernel supports the action. */
rp_status rp_check_action(const rp_action *action);

/* The passes, in order. They fuse elementwise maps into their producers, find what crosses the bus,
 * fuse norms into GEMVs, decide which results go straight into device buffers, join actions that
 * one launch can do, give the other tensors their memory, turn each action into launches, and tune
 * work-group sizes. */
void rp_fuse_epilogues(rp_partition *partition);
void rp_find_transfers(rp_partition *partition);
void rp_fuse_norms(rp_partition *partition);
void rp_place_bound_results(rp_partition *partition);
void rp_join_actions(rp_partition *partition);
rp_status rp_place_tensors(rp_partition *partition);
rp_status rp_encode(rp_partition *partition, const rp_action *action);
rp_status rp_tune_launches(rp_partition *partition);

enum { RP_LAUNCHES_PER_ACTION = 3, RP_ACTION_READS = RP_ACTION_INPUTS + RP_MAX_EPILOGUE_STEPS };

/* The inputs and then the epilogue's operands, up to RP_ACTION_READS. Any may be NULL. */
static inline const rp_tensor *rp_read_of(const rp_action *action, int index) {
  if (index < RP_ACTION_INPUTS) return action->inputs[index];
  index -= RP_ACTION_INPUTS;
  return index < action->step_count ? action->epilogue[index].operand : NULL;
}

static inline bool rp_is_alone(const rp_partition *partition, const rp_action *action) {
  return partition->is_alone && partition->is_alone[action->node - partition->graph->nodes];
}

/* The tensor whose bytes this one has: itself, unless it is a view. */
static inline const rp_tensor *rp_root_of(const rp_partition *partition, const rp_tensor *tensor) {
  const rp_tensor *viewed =
      partition->tensors[rp_value_of(tensor) - partition->graph->values].viewed;
  return viewed ? viewed : tensor;
}

static inline rp_gpu_tensor *rp_gpu_tensor_of(const rp_partition *partition,
                                              const rp_tensor *tensor) {
  return &partition->tensors[rp_value_of(rp_root_of(partition, tensor)) - partition->graph->values];
}

/* float32 that stays within the partition may be stored as float16. */
rp_type rp_stored_type(const rp_partition *partition, const rp_tensor *tensor);

/* Whether the action reads, or writes, the bytes of this tensor or its device buffer. */
bool rp_action_reads(const rp_partition *partition, const rp_action *action,
                     const rp_tensor *tensor);
bool rp_action_writes(const rp_partition *partition, const rp_action *action,
                      const rp_tensor *tensor);

/* Such a constant, or an absent one, is kept with the device, so that a resize finds it there. */
static inline bool rp_outlasts_plan(const rp_tensor *constant) {
  return !constant || rp_value_of(constant)->constancy >= RP_FIXED_FOR_INTERPRETER;
}

static inline rp_gpu_constants *rp_constants_for(rp_partition *partition, bool outlasts_plan) {
  return outlasts_plan ? &partition->device->weights : &partition->constants;
}

/* Uploads these bytes as they are, unless they are there. They must stay while they are. */
rp_status rp_place_bytes(rp_partition *partition, rp_string bytes, bool outlasts_plan,
                         rp_gpu_place *place);

#endif
