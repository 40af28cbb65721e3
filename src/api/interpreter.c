#include "api/handles.h"
#include "api/resolve.h"
#include "api/sized_struct.h"
#include "base/allowance.h"
#include "base/files.h"
#include "gpu/backend.h"
#include "graph/weight_file.h"
#include "kernels/isa.h"
#include "rewrite/rewrite.h"

static rp_status choose_backend(rp_backend_choice *choice) {
  RP_CHECK((unsigned)*choice <= RP_BACKEND_CUDA_ONLY, "options: backend is %d", *choice);
  const char *name = rp_setting("REDPOLL_BACKEND");
  if (*choice != RP_BACKEND_DEFAULT || !name) return RP_OK;
  for (rp_backend_choice each = RP_BACKEND_CPU; each <= RP_BACKEND_CUDA_ONLY; each++) {
    if (rp_backend_name(each) && strcmp(name, rp_backend_name(each)) == 0) *choice = each;
  }
  RP_CHECK(*choice != RP_BACKEND_DEFAULT,
           "REDPOLL_BACKEND is \"%.40s\", but must be cpu, gpu, cuda or opencl, the last three "
           "maybe with -only",
           name);
  return RP_OK;
}

rp_status rp_count_processors(int *count) {
  RP_NEED(count);
  size_t processors;
  RP_TRY(rp_allowed_processors(&processors));
  *count = (int)RP_MIN(processors, RP_MAX_THREADS);
  return RP_OK;
}

/* An interpreter keeps its first one. */
static rp_status open_weight_file(rp_interpreter *interpreter, const char *path) {
  rp_weight_file **file = &interpreter->runtime.environment.weight_file;
  if (!path || !*path) path = rp_setting("REDPOLL_WEIGHT_CACHE");
  if (!path || *file) return RP_OK;
  return rp_weight_file_open(path, &interpreter->model->file, rp_model_contents(interpreter->model),
                             file);
}

static rp_status set_checkpoint_folder(rp_interpreter *interpreter, const char *folder) {
  if (!folder || !*folder) folder = rp_setting("REDPOLL_CHECKPOINT_FOLDER");
  if (!folder) return RP_OK;
  RP_CHECK(rp_is_folder(folder), "the checkpoint folder %.400s is not a folder", folder);
  char *absolute = rp_arena_take(&interpreter->memory, RP_PATH_BYTES, 1);
  RP_HAVE(absolute);
  interpreter->runtime.environment.checkpoint_folder = absolute;
  return rp_absolute_path(folder, absolute);
}

rp_status rp_interpreter_set_processors(rp_interpreter *interpreter, const rp_options *options) {
  rp_runtime *runtime = &interpreter->runtime;
  rp_environment *environment = &runtime->environment;
  for (int i = 0; i < interpreter->model->def.subgraph_count; i++) {
    if (interpreter->plans[i]) rp_plan_discard(interpreter->plans[i]);
  }
  if (runtime->backend) runtime->backend->destroy(runtime->backend);
  runtime->backend = NULL;
  rp_thread_pool_destroy(environment->threads);
  environment->threads = NULL;
  environment->thread_count = 1;
  environment->has_mixed_cores = false;
  environment->allows_float16 = options->allow_float16;
  rp_backend_choice backend = options->backend;
  RP_TRY(choose_backend(&backend));
  RP_TRY(open_weight_file(interpreter, options->weight_cache));
  if (backend >= RP_BACKEND_OPENCL)
    RP_TRY(rp_open_gpu_backend(backend, options->allow_float16, &runtime->backend));
  size_t processors = 1;
  if (options->threads > 1) RP_TRY(rp_allowed_processors(&processors));
  if (processors == 1) return RP_OK;
  const size_t threads = RP_MIN((size_t)options->threads, processors);
  RP_TRY(rp_thread_pool_create(threads, &environment->threads));
  environment->thread_count = threads;
  return rp_find_mixed_cores(&environment->has_mixed_cores);
}

void rp_interpreter_override_operators(rp_interpreter *interpreter,
                                       const rp_operator *const *overrides) {
  interpreter->overrides = overrides;
  for (int i = 0; overrides && i < interpreter->model->def.opcode_count; i++) {
    if (overrides[i]) interpreter->runtime.operators[i] = overrides[i];
  }
}

rp_status rp_interpreter_set_custom_ops(rp_interpreter *interpreter, const rp_options *options) {
  RP_TRY(rp_resolve_operators(&interpreter->runtime, options, &interpreter->memory));
  rp_interpreter_override_operators(interpreter, interpreter->overrides);
  return RP_OK;
}

bool rp_interpreter_lacks_operators(const rp_interpreter *interpreter, int subgraph) {
  return rp_require_operators(&interpreter->runtime, subgraph) == RP_UNSUPPORTED;
}

const rp_value *rp_interpreter_values(const rp_interpreter *interpreter, int subgraph) {
  return interpreter->plans[subgraph] ? interpreter->plans[subgraph]->graph.values : NULL;
}

static rp_status set_up(rp_interpreter *interpreter, const rp_options *options) {
  rp_runtime *runtime = &interpreter->runtime;
  rp_environment *environment = &runtime->environment;
  const rp_model_def *def = &interpreter->model->def;
  environment->model = def;
  environment->model_weights = &interpreter->model->weights;
  environment->subgraphs = &rp_plan_subgraph_calls;
  runtime->keeps_tensors = options->keep_tensors;
  runtime->profiles = options->profile;
  interpreter->plans =
      rp_arena_take(&interpreter->memory, (size_t)def->subgraph_count, sizeof(rp_plan *));
  interpreter->runners =
      rp_arena_take(&interpreter->memory, (size_t)def->signature_count + 1, sizeof(rp_runner));
  interpreter->plan_reads_file =
      rp_arena_take(&interpreter->memory, (size_t)def->subgraph_count, sizeof(bool));
  RP_HAVE(interpreter->plans && interpreter->runners && interpreter->plan_reads_file);
  RP_TRY(rp_isa_choose(&environment->cpu));
  RP_TRY(rp_find_l2_bytes(&environment->l2_bytes));
  RP_TRY(rp_rewrites_to_skip(&runtime->skipped_rewrites));
  environment->skips_masked_keys = options->skips_masked_keys;
  environment->is_plain = options->plain;
  if (options->plain) {
    environment->cpu = (rp_cpu){0};
    runtime->skipped_rewrites = UINT32_MAX;
  }
  RP_TRY(set_checkpoint_folder(interpreter, options->checkpoint_folder));
  RP_TRY(rp_resolve_operators(runtime, options, &interpreter->memory));
  return rp_interpreter_set_processors(interpreter, options);
}

rp_status rp_interpreter_create(rp_model *model, const rp_options *options,
                                rp_interpreter **interpreter) {
  RP_NEED(interpreter);
  *interpreter = NULL;
  RP_NEED(model);
  rp_options chosen;
  RP_TRY(RP_READ_SIZED(rp_options, "options", options, &chosen));
  RP_CHECK(chosen.threads >= 0 && chosen.threads <= RP_MAX_THREADS,
           "options: threads is %d, outside 0 to %d", chosen.threads, RP_MAX_THREADS);
  rp_interpreter *made = rp_allocate_zeroed(1, sizeof *made);
  RP_HAVE(made);
  atomic_fetch_add(&model->references, 1);
  made->model = model;
  rp_weight_cache_init(&made->runtime.environment.folded_weights, NULL, 0);
  rp_budget *callers = rp_budget_switch(model->budget);
  const rp_status status = set_up(made, &chosen);
  rp_budget_switch(callers);
  if (status != RP_OK) {
    rp_interpreter_destroy(made);
    return status;
  }
  *interpreter = made;
  return RP_OK;
}

static void close_plan(rp_plan *plan) {
  if (!plan) return;
  rp_plan_discard(plan);
  for (int i = 0; i < plan->opened.value_count; i++)
    rp_device_buffer_release(plan->opened.values[i].device_buffer);
  rp_plan_close(plan);
}

void rp_interpreter_destroy(rp_interpreter *interpreter) {
  if (!interpreter) return;
  rp_environment *environment = &interpreter->runtime.environment;
  rp_thread_pool_destroy(environment->threads);
  for (int i = 0; interpreter->plans && i < interpreter->model->def.subgraph_count; i++)
    close_plan(interpreter->plans[i]);
  rp_backend *backend = interpreter->runtime.backend;
  if (backend) backend->destroy(backend);
  rp_resources_release(&environment->resources);
  rp_weight_file_close(environment->weight_file);
  rp_weight_cache_release(&environment->folded_weights);
  rp_block_pool_trim(&environment->blocks);
  rp_free(environment->scratch);
  rp_free(interpreter->variables);
  rp_arena_release(&environment->temporaries);
  rp_arena_release(&interpreter->memory);
  rp_model_release(interpreter->model);
  rp_free(interpreter);
}

const char *rp_interpreter_isa(const rp_interpreter *interpreter) {
  return interpreter ? rp_isa_name(interpreter->runtime.environment.cpu) : NULL;
}

const char *rp_interpreter_device(const rp_interpreter *interpreter) {
  return interpreter && interpreter->runtime.backend ? interpreter->runtime.backend->device_name
                                                     : NULL;
}

void rp_interpreter_reset(rp_interpreter *interpreter) {
  if (!interpreter || rp_enter(interpreter) != RP_OK) return;
  for (int i = 0; i < interpreter->model->def.subgraph_count; i++) {
    if (interpreter->plans[i]) rp_plan_reset_variables(interpreter->plans[i]);
  }
  rp_resources_reset(&interpreter->runtime.environment.resources);
  interpreter->variable_count = 0;
  rp_leave(interpreter, RP_OK);
}

void rp_interpreter_cancel(rp_interpreter *interpreter) {
  if (interpreter) atomic_store(&interpreter->runtime.environment.is_cancelled, true);
}

void rp_interpreter_set_poll(rp_interpreter *interpreter, bool (*poll)(void *user), void *user) {
  if (!interpreter || rp_enter(interpreter) != RP_OK) return;
  interpreter->runtime.environment.poll.should_cancel = poll;
  interpreter->runtime.environment.poll.user = user;
  rp_leave(interpreter, RP_OK);
}

static rp_status find_signature(const rp_model_def *def, const char *name, int *index) {
  for (*index = 0; *index < def->signature_count; ++*index) {
    if (strcmp(def->signatures[*index].name, name) == 0) return RP_OK;
  }
  rp_error_set("the model has no signature \"%.80s\"; it has", name);
  for (int i = 0; i < def->signature_count; i++)
    rp_error_append("%s \"%.80s\"", i ? "," : "", def->signatures[i].name);
  if (def->signature_count == 0) rp_error_append(" none");
  return RP_INVALID;
}

static rp_status check_bindings(const rp_graph *graph, rp_tensor_list bound,
                                const char *const *names, bool are_inputs) {
  for (int i = 0; i < bound.count; i++) {
    const int number = bound.numbers[i];
    RP_CHECK(number >= 0 && number < graph->value_count &&
                 (are_inputs ? graph->values[number].is_input : graph->values[number].is_output),
             "\"%.80s\" is tensor %d, which is not an %s of its subgraph", names[i], number,
             are_inputs ? "input" : "output");
  }
  return RP_OK;
}

rp_status rp_open_subgraph(rp_interpreter *interpreter, int subgraph) {
  if (interpreter->plans[subgraph]) return RP_OK;
  RP_TRY(rp_require_operators(&interpreter->runtime, subgraph));
  return rp_plan_open(&interpreter->runtime, subgraph, &interpreter->plans[subgraph]);
}

static rp_status open_signature(rp_interpreter *interpreter, const rp_signature_def *signature) {
  const int count = interpreter->model->def.subgraph_count;
  RP_CHECK(signature->subgraph >= 0 && signature->subgraph < count,
           "signature \"%.80s\": it runs subgraph %d of %d", signature->name, signature->subgraph,
           count);
  RP_TRY(rp_open_subgraph(interpreter, signature->subgraph));
  const rp_graph *graph = &interpreter->plans[signature->subgraph]->graph;
  if (check_bindings(graph, signature->inputs, signature->input_names, true) == RP_OK &&
      check_bindings(graph, signature->outputs, signature->output_names, false) == RP_OK)
    return RP_OK;
  rp_error_prefix("signature \"%.80s\": ", signature->name);
  return RP_INVALID;
}

static rp_status open_runner(rp_interpreter *interpreter, const char *signature,
                             rp_runner **runner) {
  const rp_model_def *def = &interpreter->model->def;
  int index = -1;
  if (signature) RP_TRY(find_signature(def, signature, &index));
  const rp_signature_def *found = signature ? &def->signatures[index] : NULL;
  RP_TRY(found ? open_signature(interpreter, found) : rp_open_subgraph(interpreter, 0));
  const int subgraph = found ? found->subgraph : 0;
  *runner = &interpreter->runners[index + 1];
  **runner = (rp_runner){.interpreter = interpreter,
                         .signature = found,
                         .plan = interpreter->plans[subgraph],
                         .inputs = found ? found->inputs : def->subgraphs[0].inputs,
                         .outputs = found ? found->outputs : def->subgraphs[0].outputs};
  return RP_OK;
}

rp_status rp_interpreter_runner(rp_interpreter *interpreter, const char *signature,
                                rp_runner **runner) {
  RP_NEED(runner);
  *runner = NULL;
  RP_NEED(interpreter);
  RP_TRY(rp_enter(interpreter));
  return rp_leave(interpreter, open_runner(interpreter, signature, runner));
}
