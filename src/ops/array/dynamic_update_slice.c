/* DYNAMIC_UPDATE_SLICE: a tensor with one box replaced. */
#include "ops/array/lowered_moves.h"
#include "ops/array/moves.h"

enum { OPERAND, UPDATE, START };

static rp_status infer(rp_op_context *context) {
  const rp_tensor *operand = context->inputs[OPERAND], *update = context->inputs[UPDATE];
  const int rank = operand->shape.rank;
  RP_TRY(rp_expect_type(update, "the update", operand->type));
  RP_TRY(rp_expect_rank(update, "the update", rank));
  RP_TRY(rp_expect_integers(context->inputs[START], "start_indices", rank));
  for (int axis = 0; axis < rank; axis++) {
    RP_CHECK(update->shape.dims[axis] <= operand->shape.dims[axis],
             "an update of shape %s does not fit into shape %s", RP_SHAPE_TEXT(&update->shape),
             RP_SHAPE_TEXT(&operand->shape));
  }
  return rp_infer_like_input(context);
}

static rp_status replace_box(rp_op_context *context) {
  const rp_tensor *update = context->inputs[UPDATE], *output = context->outputs[0];
  rp_span spans[RP_MAX_RANK];
  for (int axis = 0; axis < output->shape.rank; axis++) {
    const int64_t length = update->shape.dims[axis], last = output->shape.dims[axis] - length;
    const int64_t start = rp_integer_at(context->inputs[START], (size_t)axis);
    spans[axis] = rp_span_of(length, 0, RP_CLAMP(start, 0, last));
  }
  rp_copy_operand(context);
  rp_copy_box(context, output, update, spans);
  return RP_OK;
}

static rp_status invoke(rp_op_context *context) { return rp_move_elements(context, replace_box); }

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  RP_TRY(rp_expect_lowerable(context->outputs[0], RP_PLAIN_TYPES));
  RP_TRY(rp_lower_whole_copy(context, into, context->outputs[0], context->inputs[OPERAND]));
  rp_action *action = rp_add_action(context, into, RP_ACT_UPDATE);
  RP_HAVE(action);
  action->inputs[0] = context->inputs[UPDATE];
  action->inputs[1] = context->inputs[START];
  return RP_OK;
}

const rp_operator rp_op_dynamic_update_slice = {
    .op = {.name = "DYNAMIC_UPDATE_SLICE",
           .inputs = "operand; update; start_indices",
           .outputs = "output",
           .infer = infer,
           .invoke = invoke},
    .lower = lower,
    .types = RP_DATA_TYPES,
    .flags = RP_OP_SETS_TYPES,
    .in_place_inputs = RP_INPUT(OPERAND),
    .notes = "The start is moved as far as needed for the update to fit.",
};
