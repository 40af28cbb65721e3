/* odml.scaled_dot_product_attention, whose tensors are [batch, time, heads, depth]. Keys and values
 * may have fewer heads than the queries. The mask is added to the scores. */
#include "ops/nn/attention.h"

enum { BATCH, TIME, HEADS, DEPTH, RANK };

typedef struct attention {
  float scale, cap; /* each is absent unless it is positive */
  rp_attention heads;
} attention;

static rp_status init(rp_op_context *context) {
  attention *self = context->state;
  RP_TRY(rp_op_attr_float(context, "scale", &self->scale));
  return rp_op_attr_float(context, "logit_cap", &self->cap);
}

static rp_status infer(rp_op_context *context) {
  static const char *const roles[] = {"the queries", "the keys", "the values", "the mask"};
  for (int i = 0; i <= RP_MASK; i++) RP_TRY(rp_expect_rank(context->inputs[i], roles[i], RANK));
  const rp_shape *queries = &context->inputs[RP_QUERIES]->shape,
                 *keys = &context->inputs[RP_KEYS]->shape,
                 *values = &context->inputs[RP_VALUES]->shape,
                 *mask = &context->inputs[RP_MASK]->shape;
  const int32_t *q = queries->dims, *k = keys->dims;
  RP_CHECK(k[TIME] > 0 && k[HEADS] > 0 && k[DEPTH] > 0 && k[BATCH] == q[BATCH] &&
               k[DEPTH] == q[DEPTH] && q[HEADS] % k[HEADS] == 0 &&
               memcmp(k, values->dims, DEPTH * sizeof *k) == 0,
           "queries %s cannot attend to keys %s and values %s", RP_SHAPE_TEXT(queries),
           RP_SHAPE_TEXT(keys), RP_SHAPE_TEXT(values));
  const rp_shape scores = {RANK, {q[BATCH], q[HEADS], q[TIME], k[TIME]}};
  for (int axis = 0; axis < RANK; axis++) {
    RP_CHECK(mask->dims[axis] == scores.dims[axis] || (mask->dims[axis] == 1 && axis < RANK - 1),
             "a mask of shape %s does not fit scores of shape %s", RP_SHAPE_TEXT(mask),
             RP_SHAPE_TEXT(&scores));
  }
  return rp_op_set_output(context, 0, RP_FLOAT32,
                          &(rp_shape){RANK, {q[BATCH], q[TIME], q[HEADS], values->dims[DEPTH]}});
}

/* Each of the tensor's heads is shared by `group` query heads (grouped-query attention). */
static rp_head_view view_heads(const rp_tensor *tensor, size_t group) {
  const int32_t *dims = tensor->shape.dims;
  size_t strides[RP_MAX_RANK] = {0};
  rp_dense_strides(&tensor->shape, strides);
  return (rp_head_view){3,
                        {(size_t)dims[BATCH], (size_t)dims[HEADS], group},
                        {strides[BATCH], strides[HEADS], 0},
                        strides[TIME],
                        1};
}

/* The mask is [batch, heads, queries, keys], and repeats along an axis of length 1. */
static rp_head_view view_mask(const rp_shape *mask, const int32_t *query_dims) {
  size_t strides[RP_MAX_RANK] = {0};
  rp_dense_strides(mask, strides);
  for (int axis = 0; axis < RANK; axis++) strides[axis] *= mask->dims[axis] != 1;
  return (rp_head_view){2,
                        {(size_t)query_dims[BATCH], (size_t)query_dims[HEADS]},
                        {strides[0], strides[1]},
                        strides[2],
                        1};
}

static rp_attention *view_as_heads(rp_op_context *context) {
  attention *self = context->state;
  const rp_tensor *const *inputs = context->inputs;
  const int32_t *q = inputs[RP_QUERIES]->shape.dims, *v = inputs[RP_VALUES]->shape.dims;
  const size_t group = (size_t)(q[HEADS] / v[HEADS]);
  self->heads = (rp_attention){
      .heads = (size_t)q[BATCH] * (size_t)q[HEADS],
      .group = group,
      .queries = (size_t)q[TIME],
      .keys = (size_t)v[TIME],
      .depth = (size_t)q[DEPTH],
      .value_depth = (size_t)v[DEPTH],
      .interleaved_groups = (size_t)v[HEADS],
      .views = {view_heads(inputs[RP_QUERIES], 1), view_heads(inputs[RP_KEYS], group),
                view_heads(inputs[RP_VALUES], group), view_mask(&inputs[RP_MASK]->shape, q),
                view_heads(context->outputs[0], 1)},
      .query_scale = self->scale > 0 ? self->scale : 1 / sqrtf((float)q[DEPTH]),
      .key_scale = 1,
      .steps = {{RP_SCORES_OVER, self->cap}, {RP_SCORES_TANH, 0}, {RP_SCORES_TIMES, self->cap}},
      .step_count = self->cap > 0 ? 3 : 0,
      .has_mask = true};
  return &self->heads;
}

static rp_status prepare(rp_op_context *context) {
  return rp_attention_prepare(context, view_as_heads(context));
}

static rp_status lower(rp_op_context *context, struct rp_lowering *into) {
  return rp_attention_lower(context, into, view_as_heads(context));
}

static rp_status invoke(rp_op_context *context) {
  rp_attention_run(context, &((const attention *)context->state)->heads);
  return RP_OK;
}

const rp_operator rp_op_scaled_dot_product_attention = {
    .op = {.name = "odml.scaled_dot_product_attention",
           .attrs = "scale: float = 0; logit_cap: float = 0",
           .inputs = "queries: float; keys: float; values: float; mask: float",
           .outputs = "output: float",
           .state_size = sizeof(attention),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .lower = lower,
    .types = RP_T(FLOAT32),
    .notes = "Keys and values may have fewer heads. The default scale is 1 / sqrt(depth).",
};
