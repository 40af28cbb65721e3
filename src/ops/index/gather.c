/* GATHER: the slices of `params` along one axis that `indices` name. The first `batch_dims` axes of
 * both go together, so each batch has indices of its own. */
#include "ops/index/slices.h"
#include "ops/support/lowering.h"

enum { PARAMS, INDICES };

typedef struct gather {
  rp_slices sizes;
  int32_t axis, batch_dims; /* as stored: either may count from the end */
} gather;

static rp_status init(rp_op_context *context) {
  enum { AXIS, BATCH_DIMS };
  gather *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_GATHER);
  self->axis = rp_fb_int32(options, AXIS, 0);
  self->batch_dims = rp_fb_int32(options, BATCH_DIMS, 0);
  return rp_expect_types(context->inputs[INDICES], "the indices", RP_POSITION_TYPES);
}

static rp_status infer(rp_op_context *context) {
  gather *self = context->state;
  const rp_shape *params = &context->inputs[PARAMS]->shape,
                 *indices = &context->inputs[INDICES]->shape;
  int axis;
  RP_TRY(rp_resolve_axis(self->axis, params->rank, &axis));
  const int batch_dims = self->batch_dims < 0 ? self->batch_dims + indices->rank : self->batch_dims;
  RP_CHECK(batch_dims >= 0 && batch_dims <= indices->rank,
           "batch_dims %d is out of range for indices of rank %d", self->batch_dims, indices->rank);
  RP_CHECK(batch_dims <= axis, "batch_dims %d is above axis %d", batch_dims, axis);
  for (int i = 0; i < batch_dims; i++) {
    RP_CHECK(params->dims[i] == indices->dims[i],
             "params %s and indices %s differ in batch dimension %d", RP_SHAPE_TEXT(params),
             RP_SHAPE_TEXT(indices), i);
  }
  self->sizes.batches = rp_shape_span(params, 0, batch_dims);
  self->sizes.outer = rp_shape_span(params, batch_dims, axis);
  self->sizes.length = (size_t)params->dims[axis];
  self->sizes.inner = rp_shape_span(params, axis + 1, params->rank);
  self->sizes.picks = rp_shape_span(indices, batch_dims, indices->rank);

  rp_shape shape = {0};
  RP_TRY(rp_shape_extend(&shape, params, 0, axis));
  RP_TRY(rp_shape_extend(&shape, indices, batch_dims, indices->rank));
  RP_TRY(rp_shape_extend(&shape, params, axis + 1, params->rank));
  return rp_op_set_output(context, 0, context->inputs[PARAMS]->type, &shape);
}

static rp_status invoke(rp_op_context *context) {
  const gather *self = context->state;
  const rp_tensor *indices = context->inputs[INDICES];
  const int32_t length = (int32_t)self->sizes.length;
  RP_TRY(rp_read_positions(indices, rp_count(indices), &length, 1, rp_scratch(context)));
  return rp_copy_slices(context, &self->sizes, context->inputs[PARAMS]);
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const rp_slices *sizes = &((const gather *)context->state)->sizes;
  RP_SUPPORT(sizes->length > 0, "its table is empty");
  rp_action *action = rp_add_action(context, into, RP_ACT_GATHER);
  RP_HAVE(action);
  action->inputs[1] = context->inputs[INDICES];
  action->gather.outer = sizes->outer;
  action->gather.length = sizes->length;
  action->gather.inner = sizes->inner;
  action->gather.picks = sizes->picks;
  return RP_OK;
}

/* Indices such as 0, 0, 1, 1 are how some converters repeat keys and values for grouped heads. */
static rp_meaning describe(const rp_op_context *context) {
  const rp_slices *sizes = &((const gather *)context->state)->sizes;
  const rp_tensor *indices = context->inputs[INDICES];
  bool repeats = indices->is_constant && indices->shape.rank == 1 && sizes->length > 0 &&
                 sizes->picks == rp_count(indices) && sizes->picks % sizes->length == 0 &&
                 context->outputs[0]->shape.rank == context->inputs[PARAMS]->shape.rank;
  for (size_t i = 0; repeats && i < sizes->picks; i++)
    repeats = rp_integer_at(indices, i) == (int64_t)(i / (sizes->picks / sizes->length));
  if (!indices->is_constant && sizes->batches == 1 && sizes->outer == 1)
    return (rp_meaning){RP_MEANS_LOOKUP, RP_UNBOUNDED, .indices = INDICES};
  return (rp_meaning){.kind = repeats ? RP_MEANS_INTERLEAVING : RP_MEANS_OTHER};
}

const rp_operator rp_op_gather = {
    .op = {.name = "GATHER",
           .inputs = "params; indices",
           .outputs = "output",
           .state_size = sizeof(gather),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .prepare = rp_prepare_slices,
    .lower = lower,
    .describe = describe,
    .types = RP_DATA_TYPES,
    .flags = RP_OP_SETS_TYPES | RP_OP_CHECKS_EMPTY,
    .notes = "Indices are int16, int32 or int64; a negative one is an error.",
};
