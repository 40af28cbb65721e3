#include "graph/node_memory.h"

#include "base/pages.h"

#include "graph/tasks.h"
#include "graph/tiled_group.h"
#include "graph/weight_file.h"

rp_status rp_reserve_scratch(rp_op_context *context, size_t bytes) {
  rp_tiled_group *group = rp_node_of(context)->group;
  if (!group) return rp_grow_scratch(rp_environment_of(context), bytes);
  group->node_scratch_bytes = RP_MAX(group->node_scratch_bytes, bytes);
  return RP_OK;
}

typedef struct packing {
  const rp_op_context *context;
  size_t bytes;
  rp_packer *pack;
  const void *job;
} packing;

static void prefault_range(const void *memory, size_t first, size_t end, size_t thread) {
  (void)thread;
  rp_prefault((char *)memory + first, end - first);
}

static void prefault_and_pack(const void *opaque, void *packed) {
  const packing *work = opaque;
  /* Threads that ask for short ranges wait for each other in the system. */
  rp_run_ranges(work->context, work->bytes, 0.1, prefault_range, packed);
  work->pack(work->job, packed);
}

const void *rp_pack_constant(rp_op_context *context, const rp_tensor *constant, rp_weight_key key,
                             size_t bytes, rp_packer *pack, const void *job) {
  rp_environment *environment = rp_environment_of(context);
  const rp_constancy constancy = rp_value_of(constant)->constancy;
  int index = RP_MIN(context->input_count, 32) - 1;
  while (index >= 0 && context->inputs[index] != constant) index--;
  if (index >= 0) rp_node_of(context)->packed_inputs |= RP_INPUT(index);
  if (constancy != RP_FIXED_FOR_MODEL && constancy != RP_FIXED_FOR_INTERPRETER) {
    void *packed = rp_node_memory(context, 1, rp_aligned_size(bytes));
    if (packed) pack(job, packed);
    return packed;
  }
  key.sources[0] = (rp_string){constant->data, constant->bytes};
  rp_weight_file *file = environment->weight_file;
  const uint64_t name = file ? rp_weight_file_name(file, &key, bytes) : 0;
  const void *packed = file ? rp_weight_file_find(file, name, bytes) : NULL;
  if (packed) return packed;
  packed = rp_weight_cache_get(
      constancy == RP_FIXED_FOR_MODEL ? environment->model_weights : &environment->folded_weights,
      &key, bytes, prefault_and_pack, &(packing){context, bytes, pack, job});
  return packed && file && rp_weight_file_add(file, name, packed, bytes) != RP_OK ? NULL : packed;
}
