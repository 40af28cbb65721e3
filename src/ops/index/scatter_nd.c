/* SCATTER_ND: zeros of a given shape, plus each slice of `updates` where its tuple of leading
 * indices points. The TensorScatter operators start from a tensor instead of zeros. */
#include "ops/array/moves.h"
#include "ops/index/combine.h"
#include "ops/index/slices.h"

enum { INDICES, UPDATES, SHAPE };

typedef struct scatter_nd {
  int depth;
  size_t slice_count, slice_length;
} scatter_nd;

static rp_status fit(rp_op_context *context, const rp_tensor *indices, const rp_tensor *updates,
                     rp_shape shape) {
  scatter_nd *self = context->state;
  RP_TRY(rp_expect_types(indices, "the indices", RP_POSITION_TYPES));
  rp_shape needed = indices->shape;
  RP_TRY(rp_tuple_depth(&indices->shape, &shape, &self->depth));
  needed.rank--;
  self->slice_count = rp_shape_count(&needed);
  self->slice_length = rp_shape_span(&shape, self->depth, shape.rank);
  RP_TRY(rp_shape_extend(&needed, &shape, self->depth, shape.rank));
  RP_CHECK(rp_shape_equal(&updates->shape, &needed),
           "the updates have shape %s, but indices %s into %s need %s",
           RP_SHAPE_TEXT(&updates->shape), RP_SHAPE_TEXT(&indices->shape), RP_SHAPE_TEXT(&shape),
           RP_SHAPE_TEXT(&needed));
  return rp_op_set_output(context, 0, updates->type, &shape);
}

static rp_status infer(rp_op_context *context) {
  rp_shape shape;
  RP_TRY(rp_read_shape(context->inputs[SHAPE], "the shape", &shape));
  return fit(context, context->inputs[INDICES], context->inputs[UPDATES], shape);
}

static rp_status prepare(rp_op_context *context) {
  const scatter_nd *self = context->state;
  return rp_reserve_positions(context, self->slice_count);
}

static rp_status scatter(rp_op_context *context, const rp_tensor *indices, const char *updates) {
  const scatter_nd *self = context->state;
  const rp_tensor *output = context->outputs[0];
  uint32_t *positions = rp_scratch(context);
  RP_TRY(rp_read_positions(indices, self->slice_count, output->shape.dims, self->depth, positions));
  rp_combiner *combine = rp_combiner_for((rp_combination)rp_variant(context), output->type);
  const size_t length = self->slice_length, bytes = rp_type_bytes(output->type, length);
  for (size_t i = 0; i < self->slice_count; i++)
    combine((char *)output->data + positions[i] * bytes, 1, updates + i * bytes, 1, length);
  return RP_OK;
}

static rp_status invoke(rp_op_context *context) {
  memset(context->outputs[0]->data, 0, context->outputs[0]->bytes);
  return scatter(context, context->inputs[INDICES], context->inputs[UPDATES]->data);
}

const rp_operator rp_op_scatter_nd = {
    .op = {.name = "SCATTER_ND",
           .inputs = "indices; updates; shape",
           .outputs = "output",
           .state_size = sizeof(scatter_nd),
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .types = RP_COMBINABLE_TYPES,
    .typed_input = UPDATES,
    .flags = RP_OP_SETS_TYPES | RP_OP_CHECKS_EMPTY,
    .shape_inputs = RP_INPUT(SHAPE),
    .variant = RP_COMBINE_SUM,
    .notes = "As in LiteRT, stored values are summed from 0 whatever their zero point.",
};

static rp_status infer_into(rp_op_context *context) {
  return fit(context, context->inputs[1 + INDICES], context->inputs[1 + UPDATES],
             context->inputs[0]->shape);
}

static rp_status invoke_into(rp_op_context *context) {
  rp_copy_operand(context);
  return scatter(context, context->inputs[1 + INDICES], context->inputs[1 + UPDATES]->data);
}

#define INTO_TENSOR(op_name, combination, accepted, statements)                                    \
  {                                                                                                \
    .op = {.name = (op_name),                                                                      \
           .attrs = "T: type",                                                                     \
           .inputs = "tensor: T; indices; updates: T",                                             \
           .outputs = "output: T",                                                                 \
           .state_size = sizeof(scatter_nd),                                                       \
           .infer = infer_into,                                                                    \
           .invoke = invoke_into},                                                                 \
    .prepare = prepare, .types = (accepted), .flags = RP_OP_CHECKS_EMPTY | RP_OP_KEEPS_SUBNORMALS, \
    .in_place_inputs = RP_INPUT(0), .variant = (combination), .formula = (statements)              \
  }

static const char combining_formula[] = "output = self(tensor, as_tuples(indices), updates)";

const rp_operator rp_op_tensor_scatter_add =
    INTO_TENSOR("TensorScatterAdd", RP_COMBINE_SUM, RP_COMBINABLE_TYPES, combining_formula);
const rp_operator rp_op_tensor_scatter_min =
    INTO_TENSOR("TensorScatterMin", RP_COMBINE_MINIMUM, RP_COMBINABLE_TYPES, combining_formula);
const rp_operator rp_op_tensor_scatter_max =
    INTO_TENSOR("TensorScatterMax", RP_COMBINE_MAXIMUM, RP_COMBINABLE_TYPES, combining_formula);

/* Strings have no fixed size, so their positions are scattered, and then gathered from. */
const rp_operator rp_op_tensor_scatter_update = INTO_TENSOR(
    "TensorScatterUpdate", RP_COMBINE_REPLACE, RP_PLAIN_TYPES,
    "output = if tensor is string {"
    "  chosen = self(positions(tensor), as_tuples(indices), positions(updates) + size(tensor));"
    "  GATHER(join(flat(tensor), flat(updates)), chosen)"
    "} else { self(tensor, as_tuples(indices), updates) }");
