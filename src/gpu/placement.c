/* Gives a partition's tensors their places in device memory. Those that are uploaded or downloaded
 * lie together at the start of the working memory, and the rest share what follows according to
 * their lifetimes. Constants have memory of their own. */
#include "gpu/partition.h"
#include "runtime/arena_layout.h"

/* Appends room to the working memory. */
static rp_gpu_place reserve(rp_partition *partition, size_t bytes) {
  const size_t start = partition->working.bytes;
  partition->working.bytes = rp_size_add(start, rp_padded_bytes(bytes));
  return (rp_gpu_place){&partition->working, start};
}

static void place_transfers(rp_partition *partition, bool is_uploaded, bool is_downloaded) {
  for (int i = 0; i < partition->graph->value_count; i++) {
    rp_gpu_tensor *known = &partition->tensors[i];
    const rp_tensor *tensor = &partition->graph->values[i].view;
    if (known->is_uploaded != is_uploaded || known->is_downloaded != is_downloaded) continue;
    partition->transfers[partition->transfer_count++] =
        (struct rp_transfer){tensor, partition->working.bytes, is_uploaded, is_downloaded};
    known->place = reserve(partition, tensor->bytes);
  }
}

static rp_status lay_out_transfers(rp_partition *partition) {
  size_t count = 0;
  for (int i = 0; i < partition->graph->value_count; i++)
    count += partition->tensors[i].is_uploaded || partition->tensors[i].is_downloaded;
  partition->transfers =
      rp_arena_take(partition->graph->memory, count, sizeof *partition->transfers);
  RP_HAVE(partition->transfers);
  place_transfers(partition, true, false);
  partition->download_offset = partition->working.bytes;
  if (partition->may_fail) partition->working.bytes += RP_GPU_UNIT;
  place_transfers(partition, true, true);
  partition->upload_bytes = partition->working.bytes;
  place_transfers(partition, false, true);
  partition->download_bytes = partition->working.bytes - partition->download_offset;
  return RP_OK;
}

/* A result that is copied to its device buffer when the call ends keeps its place until then. */
static void place_late_results(rp_partition *partition) {
  for (int i = 0; i < partition->graph->value_count; i++) {
    rp_gpu_tensor *known = &partition->tensors[i];
    const rp_tensor *tensor = &partition->graph->values[i].view;
    if (partition->bound[i].source.memory != &partition->working) continue;
    if (!known->place.memory) known->place = reserve(partition, tensor->bytes);
    partition->bound[i].source = known->place;
  }
}

rp_status rp_place_bytes(rp_partition *partition, rp_string bytes, bool outlasts_plan,
                         rp_gpu_place *place) {
  return rp_device_constant(partition->device, rp_constants_for(partition, outlasts_plan),
                            &(rp_weight_key){{bytes}, .layout = "stored"}, bytes.size, NULL,
                            bytes.data, place);
}

/* Extends the tensor's lifetime to `step`. At its first use, it takes the buffer at `*next`. */
static rp_status use(rp_partition *partition, const rp_tensor *tensor, int step, rp_buffer **next) {
  if (!tensor) return RP_OK;
  rp_gpu_tensor *known = rp_gpu_tensor_of(partition, tensor);
  if (!known->place.memory && tensor->is_constant) {
    return rp_place_bytes(partition, (rp_string){tensor->data, tensor->bytes},
                          rp_outlasts_plan(tensor), &known->place);
  }
  if (!known->place.memory) {
    known->place.memory = &partition->working;
    known->buffer = (*next)++;
    known->buffer->bytes =
        rp_padded_bytes(rp_type_bytes(rp_stored_type(partition, tensor), rp_count(tensor)));
    known->buffer->first = step;
  }
  if (known->buffer) known->buffer->last = step;
  return RP_OK;
}

static rp_status lay_out_the_rest(rp_partition *partition, rp_buffer *buffers) {
  rp_buffer *next = buffers;
  int step = 0;
  for (const rp_action *action = partition->actions; action; action = action->next) {
    step += !action->is_joined;
    for (int i = 0; i < RP_ACTION_READS; i++)
      RP_TRY(use(partition, rp_read_of(action, i), step, &next));
    for (int i = 0; i < 2; i++) RP_TRY(use(partition, action->outputs[i], step, &next));
  }
  size_t bytes;
  RP_TRY(rp_lay_out_arena(buffers, (size_t)(next - buffers), &bytes));
  const size_t start = reserve(partition, bytes).offset;
  for (int i = 0; i < partition->graph->value_count; i++) {
    rp_gpu_tensor *known = &partition->tensors[i];
    if (known->buffer) known->place.offset = start + known->buffer->offset;
  }
  return rp_device_allocate(partition->device, &partition->working);
}

rp_status rp_place_tensors(rp_partition *partition) {
  RP_TRY(lay_out_transfers(partition));
  place_late_results(partition);
  rp_buffer *buffers = rp_allocate_zeroed((size_t)partition->graph->value_count, sizeof *buffers);
  RP_HAVE(buffers);
  const rp_status status = lay_out_the_rest(partition, buffers);
  rp_free(buffers);
  return status;
}
