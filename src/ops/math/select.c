/* SELECT and SELECT_V2: x where the condition holds, and y elsewhere. In SELECT_V2 all three
 * broadcast. In SELECT x and y have one shape, and the condition may be a scalar or pick whole
 * slices along their first axis. */
#include "kernels/binary.h"
#include "ops/math/elementwise.h"
#include "ops/support/elements.h"
#include "ops/support/lowering.h"

enum { CONDITION, X, Y };

static inline void select_sized(const rp_row *row, size_t size) {
  for (size_t i = 0; i < row->count; i++) {
    const int source = RP_OPERAND(uint8_t, row, CONDITION, i) ? X : Y;
    const size_t index = row->scalars >> source & 1 ? 0 : i;
    memmove((char *)row->output + i * size, (const char *)row->inputs[source] + index * size, size);
  }
}

static void select_row(const void *parameters, const rp_row *row) {
  const rp_broadcast *plan = parameters;
  switch (plan->output_size) {
    case 2: select_sized(row, 2); break;
    case 8: select_sized(row, 8); break;
    default: select_sized(row, plan->output_size);
  }
}

static rp_status choose(rp_op_context *context) {
  rp_elementwise *self = context->state;
  const rp_binary_kernels *kernels = RP_KERNELS(context, binary);
  RP_TRY(rp_expect_type(context->inputs[CONDITION], "the condition", RP_BOOL));
  RP_TRY(rp_expect_type(context->inputs[Y], "y", context->inputs[X]->type));
  switch (rp_item_size(context->inputs[X]->type)) {
    case 1: return rp_use_kernel(context, kernels->select_bytes, NULL, RP_VECTOR_COST / 4);
    case 4: return rp_use_kernel(context, kernels->select_words, NULL, RP_VECTOR_COST);
    default: return rp_use_kernel(context, select_row, &self->plan, RP_SCALAR_COST);
  }
}

/* If every input has one element, returns the output shape in the file; otherwise NULL. Converters
 * mix scalars and one-element vectors, and LiteRT then trusts the file. That shape is not used if
 * the file did not know an input's rank, as after a table lookup. */
static const rp_shape *shape_of_single(const rp_op_context *context) {
  if (rp_is_translated(rp_node_of(context)->origin.def)) return NULL;
  const rp_shape *stored = &rp_value_of(context->outputs[0])->def->view.shape;
  for (int i = 0; i < context->input_count; i++) {
    const rp_tensor *input = context->inputs[i];
    const bool rank_was_unknown =
        input->shape.rank > 0 && rp_value_of(input)->def->view.shape.rank == 0;
    if (rp_count(input) != 1 || rank_was_unknown) return NULL;
  }
  return rp_shape_count(stored) == 1 ? stored : NULL;
}

static rp_status plan_with(rp_op_context *context, const rp_shape *condition,
                           const rp_shape *shape) {
  RP_TRY(rp_op_set_output(context, 0, context->inputs[X]->type, shape));
  return rp_plan_elementwise(context, (const rp_shape *[]){condition, shape, shape}, choose);
}

static rp_status infer_select(rp_op_context *context) {
  const rp_shape *single = shape_of_single(context);
  if (single) return plan_with(context, single, single);
  const rp_shape *x = &context->inputs[X]->shape, *y = &context->inputs[Y]->shape;
  rp_shape condition = context->inputs[CONDITION]->shape;
  RP_CHECK(rp_shape_equal(x, y), "x is %s, but y is %s", RP_SHAPE_TEXT(x), RP_SHAPE_TEXT(y));
  const bool picks_slices = condition.rank == 1 && x->rank > 0 && condition.dims[0] == x->dims[0];
  RP_CHECK(picks_slices || condition.rank == 0 || rp_shape_equal(&condition, x),
           "a condition of shape %s cannot select from %s", RP_SHAPE_TEXT(&condition),
           RP_SHAPE_TEXT(x));
  while (condition.rank < x->rank) condition.dims[condition.rank++] = 1;
  return plan_with(context, &condition, x);
}

static rp_status infer_select_v2(rp_op_context *context) {
  const rp_shape *single = shape_of_single(context);
  return single ? plan_with(context, single, single)
                : rp_infer_elementwise(context, context->inputs[X]->type, choose);
}

static rp_status invoke(rp_op_context *context) {
  return rp_move_elements(context, rp_invoke_elementwise);
}

/* SELECT lines a smaller condition up with the first axis, which is not broadcasting. */
static bool broadcasts(const rp_op_context *context) {
  return rp_node_of(context)->op->op.infer == infer_select_v2 ||
         rp_count(context->inputs[CONDITION]) == rp_count(context->outputs[0]);
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const rp_shape *condition = &context->inputs[CONDITION]->shape;
  RP_SUPPORT(rp_node_of(context)->op->op.infer == infer_select_v2 || condition->rank == 0 ||
                 rp_shape_equal(condition, &context->outputs[0]->shape),
             "there is no kernel that selects whole slices");
  return rp_lower_typed_map(context, into, RP_TYPED_SELECT);
}

static rp_meaning describe(const rp_op_context *context) {
  const bool is_plain = broadcasts(context) && context->outputs[0]->type == RP_FLOAT32 &&
                        rp_count(context->outputs[0]) > 1;
  return (rp_meaning){.kind = is_plain ? RP_MEANS_SELECTION : RP_MEANS_OTHER};
}

#define OPERATOR(descriptor, text, infer_function)                              \
  const rp_operator descriptor = {.op = {.name = (text),                        \
                                         .inputs = "condition; x; y",           \
                                         .outputs = "output",                   \
                                         .state_size = sizeof(rp_elementwise),  \
                                         .infer = (infer_function),             \
                                         .invoke = invoke},                     \
                                  .lower = lower,                               \
                                  .describe = describe,                         \
                                  .types = RP_DATA_TYPES,                       \
                                  .typed_input = X,                             \
                                  .flags = RP_OP_SETS_TYPES,                    \
                                  .in_place_inputs = RP_INPUT(X) | RP_INPUT(Y), \
                                  .notes = "It copies stored values and ignores scales."}

OPERATOR(rp_op_select, "SELECT", infer_select);
OPERATOR(rp_op_select_v2, "SELECT_V2", infer_select_v2);
