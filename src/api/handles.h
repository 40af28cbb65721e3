/* The definitions of the public handles, private to this folder. */
#ifndef RP_API_HANDLES_H
#define RP_API_HANDLES_H

#include "api/adapter.h"
#include "base/watched_file.h"
#include "runtime/plan.h"

struct rp_model {
  atomic_size_t references;
  rp_watched_file file; /* empty for a caller's buffer */
  rp_budget *budget;    /* its interpreters' too */
  rp_arena memory;
  rp_model_def def;
  rp_weight_cache weights;
};

/* The main graph has a runner with no signature. */
struct rp_runner {
  rp_interpreter *interpreter;
  const rp_signature_def *signature;
  rp_plan *plan; /* shared by the runners of one subgraph; NULL until the runner is asked for */
  rp_tensor_list inputs, outputs;
};

struct rp_interpreter {
  rp_model *model;
  rp_runtime runtime;
  rp_arena memory;
  const rp_operator *const *overrides; /* see rp_interpreter_override_operators; may be NULL */
  rp_plan **plans;                     /* for each subgraph */
  rp_runner *runners;                  /* the main graph's, then one for each signature */
  /* Whether a call reads the mapped file: for each subgraph's plan, and through what they share. */
  bool *plan_reads_file, state_reads_file;
  rp_value **variables; /* as rp_interpreter_count_variables last found them */
  int variable_count;
  atomic_bool is_busy;
  rp_budget *callers_budget; /* while it is busy */
};

/* These two bracket each call that changes an interpreter, so that a second one, from another
 * thread or from a callback, fails instead of corrupting it. The second returns `status`. */
static inline rp_status rp_enter(rp_interpreter *interpreter) {
  RP_TRY(rp_claim(&interpreter->is_busy));
  interpreter->callers_budget = rp_budget_switch(interpreter->model->budget);
  return RP_OK;
}

static inline rp_status rp_leave(rp_interpreter *interpreter, rp_status status) {
  rp_budget_switch(interpreter->callers_budget);
  atomic_store_explicit(&interpreter->is_busy, false, memory_order_release);
  return status;
}

/* For a call that has entered. The first gives a subgraph its plan unless it has one, and the
 * second builds and runs a plan. */
rp_status rp_open_subgraph(rp_interpreter *interpreter, int subgraph);
rp_status rp_invoke_plan(rp_interpreter *interpreter, rp_plan *plan);

/* Fails unless a pointer argument is there. */
#define RP_NEED(argument) RP_CHECK(argument, "%s: %s is NULL", __func__, #argument)

#endif
