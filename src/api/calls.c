/* Planning and running, and what surrounds both: the thread's floating-point mode, and the checks
 * that the model's file and the weight cache have not changed under them. */
#include "api/handles.h"
#include "graph/string_block.h"
#include "graph/weight_file.h"
#include "runtime/bound_memory.h"
#include "runtime/sequence.h"

static bool is_mapped(const rp_watched_file *file, const rp_tensor *tensor) {
  const rp_quantization *q = tensor->quantization;
  return rp_watched_file_maps(file, tensor->data) ||
         (q && q->block_scales && is_mapped(file, q->block_scales)) ||
         (q && q->block_zero_points && is_mapped(file, q->block_zero_points));
}

/* A subgraph can be planned while its parent runs, so all its constants count. */
static bool children_read_file(const rp_watched_file *file, const rp_plan *plan) {
  for (const rp_plan *child = plan->first_child; child; child = child->next_sibling) {
    for (int i = 0; i < child->opened.value_count; i++) {
      if (is_mapped(file, &child->opened.values[i].def->view)) return true;
    }
    if (children_read_file(file, child)) return true;
  }
  return false;
}

/* Most plans read only packed weights, and go on whatever happens to the file. A variable that is
 * given a constant points at it, and any signature may read that. */
static void find_file_readers(rp_interpreter *interpreter, const rp_plan *plan) {
  const rp_watched_file *file = &interpreter->model->file;
  bool *reads = &interpreter->plan_reads_file[plan->graph.subgraph];
  interpreter->state_reads_file |= children_read_file(file, plan);
  *reads = interpreter->runtime.backend != NULL;
  for (int i = 0; i < plan->graph.output_count; i++)
    *reads |= is_mapped(file, &plan->graph.outputs[i]->view);
  for (int position = 0; position < plan->graph.node_count; position++) {
    const rp_node *node = &plan->graph.nodes[position];
    for (int i = 0; rp_node_runs(node) && i < node->context.input_count; i++) {
      const rp_tensor *input = node->context.inputs[i];
      if (!input || rp_input_in(i, node->packed_inputs) || !is_mapped(file, input)) continue;
      *reads = true;
      interpreter->state_reads_file |= (node->op->flags & RP_OP_STATEFUL) != 0;
    }
  }
}

static rp_status in_float_mode(rp_status (*work)(rp_plan *), rp_plan *plan) {
  const uint64_t saved = rp_float_mode_enter();
  plan->runtime->environment.poll.callers_float_mode = saved;
  const rp_status status = work(plan);
  rp_float_mode_leave(saved);
  return status;
}

/* What was packed or folded from changed bytes is never used: the file stays changed, so no plan is
 * completed again. Variables may have such values too, so all of the interpreter's calls fail. */
static rp_status reading_file(rp_interpreter *interpreter, rp_status (*work)(rp_plan *),
                              rp_plan *plan) {
  const rp_watched_file *file = &interpreter->model->file;
  rp_file_reading reading;
  RP_TRY(rp_watched_file_begin(file, &reading));
  const rp_status status = in_float_mode(work, plan);
  const rp_status checked = rp_watched_file_end(file, reading);
  interpreter->state_reads_file |= checked != RP_OK;
  return checked == RP_OK ? status : checked;
}

static rp_status build(rp_interpreter *interpreter, rp_plan *plan) {
  if (plan->is_built) return RP_OK;
  RP_TRY(rp_watched_file_check(&interpreter->model->file));
  const rp_status status = reading_file(interpreter, rp_plan_build, plan);
  if (status != RP_OK) rp_plan_discard(plan);
  if (status == RP_OK && interpreter->model->file.watch) find_file_readers(interpreter, plan);
  return status;
}

static rp_status prepare(rp_interpreter *interpreter, rp_plan *plan) {
  rp_start_call(&plan->runtime->environment);
  return build(interpreter, plan);
}

/* A caller can write an input in place, and operators trust a string's offsets. */
static rp_status check_string_inputs(const rp_graph *graph) {
  for (int i = 0; i < graph->input_count; i++) {
    const rp_tensor *view = &graph->inputs[i]->view;
    if (view->type != RP_STRING ||
        rp_string_block_check(view->data, view->bytes, rp_shape_count(&view->shape)) == RP_OK)
      continue;
    rp_error_prefix("input %.80s: ", view->name);
    return RP_INVALID;
  }
  return RP_OK;
}

static rp_status invoke(rp_interpreter *interpreter, rp_plan *plan) {
  rp_start_call(&plan->runtime->environment);
  rp_thread_pool_revive(plan->runtime->environment.threads);
  /* Not in prepare: a caller who exchanges two memories may prepare between the two steps. */
  if (plan->is_built && plan->is_rebound && !rp_bound_places_hold(plan)) rp_plan_discard(plan);
  plan->is_rebound = false;
  RP_TRY(build(interpreter, plan));
  RP_TRY(check_string_inputs(&plan->graph));
  RP_TRY(rp_apply_sequence_length(plan));
  const bool reads_file =
      interpreter->state_reads_file || interpreter->plan_reads_file[plan->graph.subgraph];
  rp_backend *backend = interpreter->runtime.backend;
  if (backend) RP_TRY(backend->start_call(backend, &plan->graph));
  RP_TRY(reads_file ? reading_file(interpreter, rp_plan_run, plan)
                    : in_float_mode(rp_plan_run, plan));
  if (backend) RP_TRY(backend->end_call(backend, &plan->graph));
  rp_copy_late_results(plan);
  return RP_OK;
}

/* An invoke packs too, for nodes whose shapes depend on data. */
static rp_status with_weight_file(rp_status (*call)(rp_interpreter *, rp_plan *),
                                  const rp_runner *runner) {
  rp_interpreter *interpreter = runner->interpreter;
  rp_weight_file *file = interpreter->runtime.environment.weight_file;
  if (!file) return call(interpreter, runner->plan);
  rp_file_reading reading;
  RP_TRY(rp_weight_file_begin(file, &reading));
  const rp_status status = call(interpreter, runner->plan);
  if (status == RP_OK) rp_weight_file_save(file);
  RP_TRY(rp_weight_file_end(file, reading));
  return status;
}

rp_status rp_invoke_plan(rp_interpreter *interpreter, rp_plan *plan) {
  return with_weight_file(invoke, &(rp_runner){.interpreter = interpreter, .plan = plan});
}

rp_status rp_runner_prepare(rp_runner *runner) {
  RP_NEED(runner);
  RP_TRY(rp_enter(runner->interpreter));
  return rp_leave(runner->interpreter, with_weight_file(prepare, runner));
}

rp_status rp_runner_invoke(rp_runner *runner) {
  RP_NEED(runner);
  RP_TRY(rp_enter(runner->interpreter));
  return rp_leave(runner->interpreter, with_weight_file(invoke, runner));
}
