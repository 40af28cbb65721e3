/* CALL_ONCE: runs a subgraph that initialises variables and tables, unless some node has already
 * run it since the interpreter was created or reset. */
#include "ops/control/call_once.h"

#include "ops/control/child.h"

static const rp_resource_kind record_kind = {"record of a call", sizeof(bool), NULL};

rp_status rp_find_call_record(rp_resources *resources, int32_t subgraph, bool **has_run) {
  void *record;
  RP_TRY(rp_resource_open(resources, &record_kind,
                          (rp_string){(const char *)&subgraph, sizeof subgraph}, &record));
  *has_run = record;
  return RP_OK;
}

typedef struct call_once {
  rp_graph *initializer;
  bool *has_run;
} call_once;

static rp_status init(rp_op_context *context) {
  enum { SUBGRAPH };
  call_once *self = context->state;
  const int32_t subgraph =
      rp_fb_int32(rp_builtin_options(context, RP_OPTIONS_CALL_ONCE), SUBGRAPH, 0);
  RP_TRY(rp_child_open(context, subgraph, "the initialiser", 0, 0, &self->initializer));
  return rp_find_call_record(&rp_environment_of(context)->resources, subgraph, &self->has_run);
}

static rp_status infer(rp_op_context *context) {
  const call_once *self = context->state;
  return rp_child_plan(context, self->initializer);
}

static rp_status invoke(rp_op_context *context) {
  const call_once *self = context->state;
  if (!*self->has_run) RP_TRY(rp_child_run(context, self->initializer));
  *self->has_run = true;
  return RP_OK;
}

const rp_operator rp_op_call_once = {
    .op = {.name = "CALL_ONCE",
           .inputs = "",
           .outputs = "",
           .state_size = sizeof(call_once),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .flags = RP_OP_STATEFUL,
    .notes = "All signatures share the one call. It runs again after a reset.",
};
