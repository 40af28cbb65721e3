/* Gives a partition's tensors their offsets in device memory. Those that are uploaded or downloaded
 * lie together at the start of the working buffer, and the rest share what follows according to
 * their lifetimes. */
#include "gpu/partition.h"
#include "runtime/arena_layout.h"

static size_t padded_bytes(size_t bytes) {
  return rp_size_add(rp_aligned_size(bytes), RP_GPU_UNIT);
}

static rp_status check_buffer_size(const rp_partition *partition, size_t bytes,
                                   const char *content) {
  const uint64_t limit =
      RP_MIN(partition->device->largest_buffer, (uint64_t)RP_GPU_CONSTANT * RP_GPU_UNIT);
  RP_SUPPORT(bytes <= limit, "%zu bytes of %s are above the device's limit of %llu", bytes, content,
             (unsigned long long)limit);
  return RP_OK;
}

static void note_read(rp_partition *partition, const rp_tensor *tensor) {
  if (!tensor || tensor->is_constant) return;
  rp_gpu_tensor *known = rp_gpu_tensor_of(partition, tensor);
  const int producer = rp_value_of(tensor)->producer;
  known->is_uploaded = producer < partition->first;
}

static void note_write(rp_partition *partition, const rp_tensor *tensor) {
  const rp_value *value = rp_value_of(tensor);
  if (!value) return;
  rp_gpu_tensor_of(partition, tensor)->is_downloaded =
      value->is_kept || value->state == RP_VALUE_MUTABLE || value->last_reader > partition->last;
}

static void find_transfers(rp_partition *partition) {
  for (const rp_action *action = partition->actions; action; action = action->next) {
    for (size_t i = 0; i < RP_LENGTH(action->inputs); i++) note_read(partition, action->inputs[i]);
    for (int i = 0; i < action->step_count; i++) note_read(partition, action->epilogue[i].operand);
    for (size_t i = 0; i < RP_LENGTH(action->outputs); i++)
      note_write(partition, action->outputs[i]);
    partition->may_fail |= action->kind == RP_ACT_GATHER;
  }
}

/* Appends room to the working buffer, and returns its place. */
static unsigned reserve(rp_partition *partition, size_t bytes) {
  const size_t start = partition->working_bytes;
  partition->working_bytes = rp_size_add(start, padded_bytes(bytes));
  return (unsigned)(start / RP_GPU_UNIT);
}

static void place_transfers(rp_partition *partition, bool is_uploaded, bool is_downloaded) {
  for (int i = 0; i < partition->graph->value_count; i++) {
    rp_gpu_tensor *known = &partition->tensors[i];
    const rp_tensor *tensor = &partition->graph->values[i].view;
    if (known->is_uploaded != is_uploaded || known->is_downloaded != is_downloaded) continue;
    partition->transfers[partition->transfer_count++] =
        (struct rp_transfer){tensor, partition->working_bytes, is_uploaded, is_downloaded};
    known->is_placed = true;
    known->type = tensor->type;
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
  partition->download_offset = partition->working_bytes;
  if (partition->may_fail) partition->working_bytes += RP_GPU_UNIT;
  place_transfers(partition, true, true);
  partition->upload_bytes = partition->working_bytes;
  place_transfers(partition, false, true);
  partition->download_bytes = partition->working_bytes - partition->download_offset;
  return RP_OK;
}

/* Extends the tensor's lifetime to `step`. At its first use, it takes the buffer at `*next`. */
static void use(rp_partition *partition, const rp_tensor *tensor, int step, rp_buffer **next) {
  if (!tensor || tensor->is_constant) return;
  rp_gpu_tensor *known = rp_gpu_tensor_of(partition, tensor);
  if (!known->is_placed) {
    const bool is_narrowed = tensor->type == RP_FLOAT32 && partition->settings.stores_half;
    known->is_placed = true;
    known->type = is_narrowed ? RP_FLOAT16 : tensor->type;
    known->buffer = (*next)++;
    known->buffer->bytes = padded_bytes(rp_type_bytes(known->type, rp_count(tensor)));
    known->buffer->first = step;
  }
  if (known->buffer) known->buffer->last = step;
}

/* A view that must be downloaded, or whose input is constant or rewritten later, is a copy. */
static void share_or_copy(rp_partition *partition, rp_action *view) {
  const rp_gpu_tensor *source = rp_gpu_tensor_of(partition, view->inputs[0]);
  rp_gpu_tensor *known = rp_gpu_tensor_of(partition, view->outputs[0]);
  if (known->is_downloaded || view->inputs[0]->is_constant ||
      (source->is_uploaded && source->is_downloaded)) {
    view->kind = RP_ACT_COPY;
  } else {
    *known = (rp_gpu_tensor){
        .is_placed = true, .type = source->type, .place = source->place, .buffer = source->buffer};
  }
}

static rp_status lay_out_the_rest(rp_partition *partition, rp_buffer *buffers) {
  rp_buffer *next = buffers;
  int step = 0;
  for (rp_action *action = partition->actions; action; action = action->next, step++) {
    for (int i = 0; i < 2; i++) use(partition, action->inputs[i], step, &next);
    for (int i = 0; i < action->step_count; i++)
      use(partition, action->epilogue[i].operand, step, &next);
    if (action->kind == RP_ACT_VIEW) share_or_copy(partition, action);
    for (int i = 0; i < 2; i++) use(partition, action->outputs[i], step, &next);
  }
  size_t bytes;
  RP_TRY(rp_lay_out_arena(buffers, (size_t)(next - buffers), &bytes));
  const unsigned start = reserve(partition, bytes);
  for (int i = 0; i < partition->graph->value_count; i++) {
    rp_gpu_tensor *known = &partition->tensors[i];
    if (known->buffer) known->place = start + (unsigned)(known->buffer->offset / RP_GPU_UNIT);
  }
  return check_buffer_size(partition, partition->working_bytes, "tensors");
}

static void place_quantized_inputs(rp_partition *partition) {
  size_t elements = 0, scales = 0;
  for (const rp_action *action = partition->actions; action; action = action->next) {
    if (action->kind != RP_ACT_QUANTIZE) continue;
    elements = RP_MAX(elements, rp_count(action->inputs[0]));
    scales = RP_MAX(scales, rp_count(action->inputs[0]) / action->quantize.length);
  }
  partition->quantized_place = reserve(partition, elements * sizeof(int16_t));
  partition->scales_place = reserve(partition, scales * sizeof(float));
}

rp_status rp_place_tensors(rp_partition *partition) {
  find_transfers(partition);
  RP_TRY(lay_out_transfers(partition));
  place_quantized_inputs(partition);
  rp_buffer *buffers = rp_allocate_zeroed((size_t)partition->graph->value_count, sizeof *buffers);
  RP_HAVE(buffers);
  const rp_status status = lay_out_the_rest(partition, buffers);
  rp_free(buffers);
  return status;
}

/* ---- Constants ---- */

void *rp_add_constant(rp_partition *partition, size_t count, size_t size, unsigned *place) {
  const size_t start = partition->constant_bytes,
               bytes = padded_bytes(rp_size_multiply(count, size));
  const size_t end = rp_size_add(start, bytes);
  if (check_buffer_size(partition, end, "constants") != RP_OK) return NULL;
  if (end > partition->constant_capacity) {
    const size_t capacity = RP_MAX(end, rp_size_multiply(partition->constant_capacity, 2));
    char *larger = rp_allocate(capacity);
    if (!larger) return NULL;
    if (start) memcpy(larger, partition->constants, start);
    rp_free(partition->constants);
    partition->constants = larger;
    partition->constant_capacity = capacity;
  }
  partition->constant_bytes = end;
  *place = (unsigned)(start / RP_GPU_UNIT) | RP_GPU_CONSTANT;
  return memset(partition->constants + start, 0, bytes);
}

rp_status rp_copy_constant(rp_partition *partition, const void *bytes, size_t size,
                           unsigned *place) {
  void *room = rp_add_constant(partition, size, 1, place);
  RP_HAVE(room);
  memcpy(room, bytes, size);
  return RP_OK;
}

rp_status rp_locate(rp_partition *partition, const rp_tensor *tensor, unsigned *place,
                    rp_type *type) {
  rp_gpu_tensor *known = rp_gpu_tensor_of(partition, tensor);
  if (!known->is_placed) {
    RP_TRY(rp_copy_constant(partition, tensor->data, tensor->bytes, &known->place));
    known->is_placed = true;
    known->type = tensor->type;
  }
  *place = known->place;
  *type = known->type;
  return RP_OK;
}
