/* WHILE: feeds a body its own results for as long as a condition holds. Both subgraphs are planned
 * once for the whole loop; only the variables whose shape the body changes are dynamic in them. */
#include "ops/control/child.h"
#include "ops/control/lifetime.h"

typedef struct variable {
  rp_promise promise;
  /* Its value after an iteration. The body's results are saved to `next` first, because they may
   * be other variables' current values. */
  rp_value current, next;
} variable;

typedef struct loop {
  rp_graph *condition, *body;
  variable *variables;
} loop;

static rp_status init(rp_op_context *context) {
  enum { CONDITION, BODY };
  loop *self = context->state;
  const int count = context->input_count;
  RP_CHECK(context->output_count == count, "it has %d inputs but %d outputs", count,
           context->output_count);
  self->variables = rp_node_memory(context, (size_t)count, sizeof(variable));
  RP_HAVE(self->variables);
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_WHILE);
  RP_TRY(rp_child_open(context, rp_fb_int32(options, CONDITION, 0), "the condition", count, 1,
                       &self->condition));
  return rp_child_open(context, rp_fb_int32(options, BODY, 0), "the body", count, count,
                       &self->body);
}

static bool is_invariant(const loop *self, int index) {
  return self->body->outputs[index] == self->body->inputs[index];
}

static rp_status plan_child(rp_op_context *context, rp_graph *child) {
  const loop *self = context->state;
  for (int i = 0; i < context->input_count; i++)
    RP_TRY(rp_child_declare(child, i, context->inputs[i], self->variables[i].promise));
  return rp_child_plan(context, child);
}

/* Marks as dynamic each variable whose shape the body changes. Returns true if there is none. */
static bool promises_hold(const rp_op_context *context) {
  const loop *self = context->state;
  bool hold = true;
  for (int i = 0; i < context->input_count; i++) {
    const rp_value *result = self->body->outputs[i];
    if (self->variables[i].promise == RP_PROMISE_NOTHING) continue;
    if (result->state != RP_VALUE_DYNAMIC &&
        rp_shape_equal(&result->view.shape, &context->inputs[i]->shape))
      continue;
    self->variables[i].promise = RP_PROMISE_NOTHING;
    hold = false;
  }
  return hold;
}

static rp_status plan_loop(rp_op_context *context) {
  const loop *self = context->state;
  int *replans_left = &rp_environment_of(context)->replans_left;
  for (int i = 0; i < context->input_count; i++)
    self->variables[i].promise = is_invariant(self, i) ? RP_PROMISE_VALUE : RP_PROMISE_SHAPE;
  for (;; --*replans_left) {
    for (int i = 0; *replans_left <= 0 && i < context->input_count; i++) {
      if (!is_invariant(self, i)) self->variables[i].promise = RP_PROMISE_NOTHING;
    }
    RP_TRY(plan_child(context, self->body));
    if (promises_hold(context)) return plan_child(context, self->condition);
  }
}

static rp_status infer(rp_op_context *context) {
  /* Replanning a body replans its inner loops, which is exponential in the nesting depth. So nested
   * loops share this many attempts, after which the shapes of their variables are dynamic. */
  enum { MAX_REPLANS = 128 };
  const loop *self = context->state;
  rp_environment *environment = rp_environment_of(context);
  if (environment->loops_in_planning++ == 0) environment->replans_left = MAX_REPLANS;
  const rp_status status = plan_loop(context);
  environment->loops_in_planning--;
  RP_TRY(status);
  for (int i = 0; i < context->input_count; i++) {
    const rp_tensor *initial = context->inputs[i];
    const rp_type result = self->body->outputs[i]->view.type;
    RP_CHECK(result == initial->type, "variable %d starts as %s, but the body gives %s", i,
             rp_type_name(initial->type), rp_type_name(result));
    const bool keeps_shape = self->variables[i].promise != RP_PROMISE_NOTHING;
    RP_TRY(rp_op_set_output(context, i, result,
                            keeps_shape ? &initial->shape : &(rp_shape){.rank = RP_UNKNOWN}));
  }
  return RP_OK;
}

static const rp_tensor *value_of(const rp_op_context *context, int index) {
  return &((const loop *)context->state)->variables[index].current.view;
}

static void bind_variables(const rp_op_context *context, rp_graph *child) {
  for (int i = 0; i < context->input_count; i++) rp_child_bind(child, i, value_of(context, i));
}

/* Moves the blocks from the inputs to the variables, so that the body can update them in place. */
static void take_inputs(const rp_op_context *context) {
  const loop *self = context->state;
  for (int i = 0; i < context->input_count; i++) {
    rp_value *current = &self->variables[i].current;
    current->view.type = context->inputs[i]->type;
    current->view.shape = context->inputs[i]->shape;
    rp_value_borrow(current, rp_value_of(context->inputs[i]));
  }
  rp_release_last_use_inputs(context);
}

static rp_status save_results(rp_op_context *context) {
  const loop *self = context->state;
  for (int i = 0; i < context->input_count; i++) {
    if (is_invariant(self, i)) continue;
    const rp_value *result = self->body->outputs[i];
    rp_value *next = &self->variables[i].next;
    next->view.type = result->view.type;
    next->view.shape = result->view.shape;
    RP_TRY(rp_value_take_data(next, &rp_environment_of(context)->blocks, result));
  }
  for (variable *v = self->variables; v < self->variables + context->input_count; v++) {
    if (!v->next.block) continue;
    rp_block_drop(v->current.block);
    v->current = v->next;
    v->next.block = NULL;
  }
  return RP_OK;
}

static rp_status run_condition(rp_op_context *context, bool *holds) {
  const loop *self = context->state;
  bind_variables(context, self->condition);
  RP_TRY(rp_child_run(context, self->condition));
  RP_TRY(rp_read_condition(&self->condition->outputs[0]->view, holds));
  rp_release_child(self->condition);
  return RP_OK;
}

static rp_status run_body(rp_op_context *context) {
  const loop *self = context->state;
  bind_variables(context, self->body);
  for (int i = 0; i < context->input_count; i++) {
    if (!is_invariant(self, i)) rp_value_clear(&self->variables[i].current);
  }
  RP_TRY(rp_child_run(context, self->body));
  RP_TRY(save_results(context));
  rp_release_child(self->body);
  return RP_OK;
}

static rp_status iterate(rp_op_context *context) {
  take_inputs(context);
  for (;;) {
    bool goes_on;
    RP_TRY(run_condition(context, &goes_on));
    if (!goes_on) break;
    RP_TRY(run_body(context));
  }
  for (int i = 0; i < context->output_count; i++)
    RP_TRY(rp_forward(context, i, value_of(context, i)));
  return RP_OK;
}

static rp_status invoke(rp_op_context *context) {
  const loop *self = context->state;
  const rp_status status = iterate(context);
  for (int i = 0; i < context->input_count; i++) {
    rp_value_clear(&self->variables[i].current);
    rp_value_clear(&self->variables[i].next);
  }
  return status;
}

const rp_operator rp_op_while = {
    .op = {.name = "WHILE",
           .inputs = "initial?: N * T",
           .outputs = "final?: N * T",
           .state_size = sizeof(loop),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .flags = RP_OP_STATEFUL | RP_OP_CONTROL_FLOW,
    .notes = "Variables may change shape from one iteration to the next.",
};
