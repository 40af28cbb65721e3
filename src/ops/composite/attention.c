/* odml.scaled_dot_product_attention, whose tensors are [batch, time, heads, depth], and
 * odml.sdpa_transposed, whose tensors are [batch, heads, time, depth] or, for a cache, maybe
 * [batch, heads, depth, time]. Keys and values may have fewer heads than the queries. */
#include "ops/composite/fused.h"

enum { BATCH, HEADS, TIME, DEPTH, RANK };

/* For each of those, the tensor's axis. */
typedef struct layout {
  int axes[RANK];
} layout;

static const layout time_first = {{0, 2, 1, 3}}, heads_first = {{0, 1, 2, 3}},
                    time_last = {{0, 1, 3, 2}};

/* Returns the dimensions in the order of the enum. */
static rp_shape view_as(const rp_shape *stored, layout order, rp_head_view *view) {
  size_t dense[RP_MAX_RANK], strides[RANK];
  rp_shape shape = {.rank = RANK};
  rp_dense_strides(stored, dense);
  for (int axis = 0; axis < RANK; axis++) {
    shape.dims[axis] = stored->dims[order.axes[axis]];
    strides[axis] = dense[order.axes[axis]];
  }
  *view = rp_head_view_of(&shape, strides);
  return shape;
}

static bool fit_layouts(const rp_op_context *context, rp_fused *self, const layout *layouts,
                        float scale) {
  rp_attention *to = &self->attention;
  *to = (rp_attention){.has_mask = context->input_count > RP_MASK,
                       .scale = scale,
                       .cap = self->attributes.cap > 0 ? self->attributes.cap : 0};
  rp_shape shapes[RP_MASK];
  for (int i = 0; i < RP_MASK; i++) {
    if (context->inputs[i]->type != RP_FLOAT32 || context->inputs[i]->shape.rank != RANK)
      return false;
    shapes[i] = view_as(&context->inputs[i]->shape, layouts[i], &to->views[i]);
  }
  const int32_t *q = shapes[RP_QUERIES].dims, *k = shapes[RP_KEYS].dims,
                *v = shapes[RP_VALUES].dims;
  if (k[BATCH] != q[BATCH] || q[HEADS] % k[HEADS] != 0 || k[DEPTH] != q[DEPTH] ||
      memcmp(k, v, DEPTH * sizeof *k) != 0)
    return false;
  to->heads = (size_t)q[BATCH] * (size_t)q[HEADS];
  to->group = (size_t)(q[HEADS] / k[HEADS]);
  to->interleaved_groups = layouts[RP_KEYS].axes[HEADS] == TIME ? (size_t)k[HEADS] : 1;
  to->queries = (size_t)q[TIME];
  to->keys = (size_t)k[TIME];
  to->depth = (size_t)q[DEPTH];
  to->value_depth = (size_t)v[DEPTH];
  for (int i = RP_KEYS; i <= RP_VALUES; i++) to->views[i].dims[to->views[i].rank++] = to->group;
  rp_shape *output = &self->output_shapes[0];
  *output = context->inputs[RP_QUERIES]->shape;
  output->dims[DEPTH] = v[DEPTH];
  view_as(output, layouts[RP_QUERIES], &to->views[RP_ATTENDED]);
  if (!to->has_mask) return true;
  const rp_tensor *mask = context->inputs[RP_MASK];
  return rp_type_in(mask->type, RP_T(FLOAT32) | RP_T(BOOL)) &&
         rp_view_mask(&mask->shape, &(rp_shape){RANK, {q[BATCH], q[HEADS], q[TIME], k[TIME]}},
                      &to->views[RP_MASK]);
}

static bool fit_time_first(const rp_op_context *context, rp_fused *self) {
  const float given = self->attributes.scale,
              depth = (float)context->inputs[RP_QUERIES]->shape.dims[DEPTH];
  return fit_layouts(context, self, (layout[]){time_first, time_first, time_first},
                     isnan(given) ? 1 / sqrtf(depth) : given);
}

/* The queries are scaled already. A fifth input only tells GPUs how full the cache is. */
static bool fit_transposed(const rp_op_context *context, rp_fused *self) {
  const rp_composite_attributes *given = &self->attributes;
  return fit_layouts(context, self,
                     (layout[]){heads_first, given->key_time_axis == 3 ? time_last : heads_first,
                                given->value_time_axis == 2 ? heads_first : time_last},
                     1);
}

static rp_status prepare(rp_op_context *context, rp_fused *self) {
  return rp_attention_prepare(context, &self->attention);
}

static void run(const rp_op_context *context, const rp_fused *self) {
  rp_attention_run(context, &self->attention);
}

const rp_fused_kernel rp_fused_attention = {
    "odml.scaled_dot_product_attention", 3, 4, 1, fit_time_first, prepare, run, 0};
const rp_fused_kernel rp_fused_transposed_attention = {"odml.sdpa_transposed", 4,       5,   1,
                                                       fit_transposed,         prepare, run, 0};
