/* IF and STABLEHLO_CASE: the first input chooses a subgraph, which gets the others and runs once.
 */
#include "ops/control/child.h"

enum { FIRST_ARGUMENT = 1 };

typedef struct choice {
  rp_graph **branches;
  size_t count;
} choice;

static rp_status make_branches(rp_op_context *context, size_t count) {
  choice *self = context->state;
  *self = (choice){rp_node_memory(context, count, sizeof(rp_graph *)), count};
  RP_HAVE(self->branches);
  return RP_OK;
}

static rp_status open_branch(rp_op_context *context, size_t branch, int32_t subgraph) {
  const choice *self = context->state;
  return rp_child_open(context, subgraph, "a branch", context->input_count - FIRST_ARGUMENT,
                       context->output_count, &self->branches[branch]);
}

static rp_status infer(rp_op_context *context) {
  const choice *self = context->state;
  RP_TRY(rp_expect_count(context->inputs[0], "the input that chooses the branch", 1));
  for (size_t branch = 0; branch < self->count; branch++)
    RP_TRY(rp_child_plan_call(context, self->branches[branch], FIRST_ARGUMENT));
  return rp_infer_from_children(context, self->branches, self->count);
}

static rp_status run_branch(rp_op_context *context, size_t branch) {
  const choice *self = context->state;
  return rp_child_call(context, self->branches[branch], FIRST_ARGUMENT);
}

enum { THEN, ELSE, IF_BRANCH_COUNT };

static rp_status init_if(rp_op_context *context) {
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_IF);
  RP_TRY(make_branches(context, IF_BRANCH_COUNT));
  RP_TRY(open_branch(context, THEN, rp_fb_int32(options, THEN, 0)));
  return open_branch(context, ELSE, rp_fb_int32(options, ELSE, 0));
}

static rp_status invoke_if(rp_op_context *context) {
  bool holds;
  RP_TRY(rp_read_condition(context->inputs[0], &holds));
  return run_branch(context, holds ? THEN : ELSE);
}

const rp_operator rp_op_if = {
    .op = {.name = "IF",
           .inputs = "condition; arguments?: N * T",
           .outputs = "results?: M * T",
           .state_size = sizeof(choice),
           .init = init_if,
           .infer = infer,
           .invoke = invoke_if},
    .types = RP_T(BOOL),
    .flags = RP_OP_STATEFUL | RP_OP_CONTROL_FLOW,
    .notes = "The type is the condition's. The branches may give different shapes.",
};

static rp_status init_case(rp_op_context *context) {
  enum { BRANCHES };
  const rp_fb_vector numbers = rp_fb_vector_of(
      rp_builtin_options(context, RP_OPTIONS_STABLEHLO_CASE), BRANCHES, sizeof(int32_t));
  RP_CHECK(numbers.count > 0, "it has no branches");
  RP_TRY(make_branches(context, numbers.count));
  for (size_t branch = 0; branch < numbers.count; branch++)
    RP_TRY(open_branch(context, branch, rp_fb_int32_at(numbers, branch)));
  return RP_OK;
}

static rp_status invoke_case(rp_op_context *context) {
  const choice *self = context->state;
  const uint64_t index = (uint64_t)rp_integer_at(context->inputs[0], 0);
  return run_branch(context, (size_t)RP_MIN(index, self->count - 1));
}

const rp_operator rp_op_stablehlo_case = {
    .op = {.name = "STABLEHLO_CASE",
           .inputs = "index; arguments?: N * T",
           .outputs = "results?: M * T",
           .state_size = sizeof(choice),
           .init = init_case,
           .infer = infer,
           .invoke = invoke_case},
    .types = RP_INDEX_TYPES,
    .flags = RP_OP_STATEFUL | RP_OP_CONTROL_FLOW,
    .notes = "The type is the index's. An index out of range runs the last branch.",
};
