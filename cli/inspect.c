/* redpoll inspect: says what is in a model, and what it takes to run it. */
#include "commands.h"
#include "contents.h"
#include "graph_drawing.h"
#include "inputs.h"
#include "language.h"
#include "tensor_text.h"

static void add_multiply_adds(const rp_node_time *time, void *user) {
  *(uint64_t *)user += time->calls * time->multiply_adds;
}

static void count_cpu_nodes(const rp_node_info *node, void *user) {
  *(int *)user += node->cpu_reason != NULL;
}

/* Loops and shapes that depend on data only show in a call. */
static exit_code print_costs(session *opened) {
  TRY(fill_inputs(opened));
  TRY(check(rp_runner_invoke(opened->runner), RUN_FAILURE));
  uint64_t multiply_adds = 0;
  TRY(check(rp_runner_profile(opened->runner, add_multiply_adds, &multiply_adds), RUN_FAILURE));
  printf("%-17s%s\n", "working memory", BYTES_TEXT(rp_runner_working_bytes(opened->runner)));
  printf("%-17s%s\n", "multiply-adds", COUNT_TEXT(multiply_adds));
  return SUCCESS;
}

static exit_code print_gpu_obstacles(session *preview, const settings *chosen) {
  TRY(session_open(preview, chosen));
  TRY(fill_inputs(preview));
  int count = 0;
  TRY(check(rp_runner_nodes(preview->runner, count_cpu_nodes, &count), BAD_MODEL));
  if (count == 0) {
    printf("%-17s%s\n", "with a GPU", "every node runs on it");
    return SUCCESS;
  }
  printf("%-17s%d node%s off it\n", "with a GPU", count, count == 1 ? " stays" : "s stay");
  return print_placement(preview);
}

/* A model that cannot run can still be inspected, so its errors are shown but are not fatal. */
static exit_code print_needs(session *opened) {
  fflush(stdout);
  exit_code code = session_open(opened, opened->chosen);
  if (code == SUCCESS) {
    settings variant = *opened->chosen;
    variant.backend = RP_BACKEND_OPENCL_PREVIEW;
    session preview = {0};
    code = print_costs(opened);
    if (code == SUCCESS || code == RUN_FAILURE) code = print_gpu_obstacles(&preview, &variant);
    session_close(&preview);
  }
  const bool is_models_fault = code == BAD_MODEL || code == UNSUPPORTED_MODEL;
  return is_models_fault && !opened->chosen->is_fused ? SUCCESS : code;
}

/* Gives the task's own message for a file that is neither a model nor a bundle. */
static exit_code inspect_bundle(session *opened, settings *chosen) {
  chosen->kind = RP_KIND_ANY;
  TRY(session_open(opened, chosen));
  if (chosen->graph || chosen->input_count)
    return FAIL(BAD_USAGE, "a bundle's models are only listed; unzip it for more");
  for (int i = 0; i < opened->task->network_count; i++) {
    printf("%s%-17s%d of %d\n", i ? "\n" : "", "model", i + 1, opened->task->network_count);
    TRY(print_contents(opened->task->networks[i].model));
  }
  return SUCCESS;
}

static exit_code inspect(session *opened) {
  if (rp_is_language_bundle(opened->chosen->model)) return inspect_language_model(opened->chosen);
  static settings own;
  own = *opened->chosen;
  own.profiles = true;
  own.backend = RP_BACKEND_CPU;
  opened->chosen = &own;
  rp_model *model;
  const rp_limits limits = {sizeof limits, .folder = own.folder};
  if (rp_model_open_within(own.model, &limits, &model) != RP_OK)
    return inspect_bundle(opened, &own);
  exit_code code = print_contents(model);
  if (code == SUCCESS) code = print_needs(opened);
  if (code == SUCCESS && own.graph) code = draw_graph(opened, model);
  rp_model_release(model);
  return code;
}

const command inspect_command = {
    .name = "inspect",
    .summary = "say what is in a model, and what it takes to run it",
    .operands = "MODEL [[NAME=]INPUT...]",
    .description =
        "Lists the metadata, inputs, outputs, signatures and operators. Memory and multiply-adds\n"
        "are those of one call, on the inputs given or else on made-up ones.\n",
    .examples =
        "  redpoll inspect model.tflite\n"
        "  redpoll inspect model.tflite --graph fused.svg --fused\n",
    .options = MODEL_OPTIONS | INSPECT_OPTIONS,
    .run = inspect,
};
