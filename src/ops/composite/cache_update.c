/* odml.cache_update: new keys and values replace a box in each of two caches of rank 4. An update
 * may first need its last two axes swapped. Starts are clamped, as in DYNAMIC_UPDATE_SLICE. */
#include "ops/composite/fused.h"

/* Each is followed by the same for the values. Input 2 only tells GPUs how full the cache is. */
enum { KEY_UPDATE, KEY_CACHE = 3, KEY_START = 5, INPUTS = 7 };
enum { KEYS, VALUES, CACHES, RANK = 4 };

static int update_axis(const rp_fused *self, int cache, int axis) {
  return self->transposes_update[cache] && axis >= 2 ? 5 - axis : axis;
}

static bool fit(const rp_op_context *context, rp_fused *self) {
  const rp_composite_attributes *given = &self->attributes;
  /* Without attributes the value cache has time last, and no update does. */
  self->transposes_update[KEYS] = (given->key_time_axis == 3) != (given->key_update_time_axis == 3);
  self->transposes_update[VALUES] =
      (given->value_time_axis != 2) != (given->value_update_time_axis == 3);
  for (int i = 0; i < CACHES; i++) {
    const rp_tensor *update = context->inputs[KEY_UPDATE + i],
                    *cache = context->inputs[KEY_CACHE + i],
                    *start = context->inputs[KEY_START + i];
    if (update->type != RP_FLOAT32 || cache->type != RP_FLOAT32 || update->shape.rank != RANK ||
        cache->shape.rank != RANK || !rp_type_in(start->type, RP_INDEX_TYPES) ||
        rp_count(start) != RANK)
      return false;
    for (int axis = 0; axis < RANK; axis++) {
      if (update->shape.dims[update_axis(self, i, axis)] > cache->shape.dims[axis]) return false;
    }
    self->output_shapes[i] = cache->shape;
  }
  /* A trial with small positions could not tell a ring from a line. */
  return !(given->is_ring > 0);
}

static rp_status prepare(rp_op_context *context, rp_fused *self) {
  (void)self;
  rp_node_of(context)->work.kernel = "cache-update";
  return RP_OK;
}

static void update_cache(const rp_op_context *context, const rp_fused *self, int i) {
  const rp_tensor *update = context->inputs[KEY_UPDATE + i], *old = context->inputs[KEY_CACHE + i];
  float *cache = context->outputs[i]->data;
  if (cache != old->data) memcpy(cache, old->data, old->bytes);
  size_t from[RP_MAX_RANK] = {0}, to[RP_MAX_RANK] = {0};
  rp_dense_strides(&update->shape, from);
  rp_dense_strides(&old->shape, to);
  rp_strided_copy copy;
  rp_copy_start(&copy, sizeof(float));
  for (int axis = RANK - 1; axis >= 0; axis--) {
    const int source = update_axis(self, i, axis);
    const int64_t length = update->shape.dims[source],
                  start = rp_integer_at(context->inputs[KEY_START + i], (size_t)axis);
    cache += (size_t)RP_CLAMP(start, 0, old->shape.dims[axis] - length) * to[axis];
    rp_copy_repeat(&copy, (ptrdiff_t)length, (ptrdiff_t)from[source], (ptrdiff_t)to[axis]);
  }
  rp_run_copy(context, &copy, cache, update->data);
}

static void run(const rp_op_context *context, const rp_fused *self) {
  for (int i = 0; i < CACHES; i++) update_cache(context, self, i);
}

const rp_fused_kernel rp_fused_cache_update = {
    "odml.cache_update", INPUTS, INPUTS, CACHES, fit, prepare, run, KEY_CACHE};
