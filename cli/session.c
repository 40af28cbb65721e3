#include "session.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void show_note(const char *text, void *user) {
  (void)user;
  report("%s", text);
}

rp_options running_options(const settings *chosen) {
  return (rp_options){.size = sizeof(rp_options),
                      .threads = chosen->threads,
                      .profile = chosen->profiles || chosen->trace,
                      .plugins = chosen->plugins.words,
                      .plugin_count = chosen->plugins.count,
                      .keep_tensors = chosen->keeps_tensors,
                      .backend = chosen->backend,
                      .allow_float16 = chosen->allows_float16,
                      .plain = chosen->is_plain,
                      .weight_cache = chosen->weight_cache};
}

static exit_code open_task(session *opened, rp_string labels, rp_string vocabulary) {
  const settings *chosen = opened->chosen;
  const rp_options running = running_options(chosen);
  rp_task_options options = {
      sizeof options,
      &running,
      &(rp_limits){sizeof(rp_limits), .folder = chosen->folder},
      chosen->signature,
      chosen->kind,
      labels,
      vocabulary,
      chosen->labels,
      chosen->vocabulary,
      chosen->locale,
      chosen->mean.count,
      chosen->deviation.count,
      .width = chosen->size.width,
      .height = chosen->size.height,
      .sample_rate = chosen->sample_rate,
      .top = chosen->top,
      .has_threshold = !isnan(chosen->threshold),
      .threshold =
          isnan(chosen->threshold) ? 0 : (float)RP_CLAMP(chosen->threshold, -FLT_MAX, FLT_MAX),
      .output_range = {chosen->output_range.values[0], chosen->output_range.values[1]},
      .keep_outputs = chosen->output_file || chosen->output_dir,
      .guess = chosen->guesses,
      .note = show_note,
      .spelling = RP_SPELL_FLAGS};
  memcpy(options.mean, chosen->mean.values, sizeof options.mean);
  memcpy(options.std, chosen->deviation.values, sizeof options.std);
  const uint64_t began = rp_nanoseconds();
  TRY(check_task(rp_task_open(chosen->model, &options, &opened->task), NULL));
  opened->startup_nanoseconds = rp_nanoseconds() - began;
  return SUCCESS;
}

exit_code session_open(session *opened, const settings *chosen) {
  *opened = (session){.chosen = chosen, .varying = -1};
  file_bytes labels = {0}, vocabulary = {0};
  const bool has_files =
      (!chosen->labels || read_file(chosen->labels, &labels) == SUCCESS) &&
      (!chosen->vocabulary || read_file(chosen->vocabulary, &vocabulary) == SUCCESS);
  const exit_code code =
      has_files ? open_task(opened, view_of(labels), view_of(vocabulary)) : BAD_USAGE;
  free(labels.data);
  free(vocabulary.data);
  TRY(code);
  opened->network = opened->task->network;
  opened->runner = rp_task_runner(opened->task);
  opened->sources = allocate((size_t)opened->network->input_count, sizeof *opened->sources);
  return opened->sources ? SUCCESS : SYSTEM_FAILURE;
}

void session_close(session *opened) {
  for (int i = 0; opened->sources && i < opened->network->input_count; i++) {
    media_close(&opened->sources[i].reader);
    if (*opened->sources[i].spool) remove(opened->sources[i].spool);
  }
  free(opened->sources);
  rp_task_destroy(opened->task);
  *opened = (session){0};
}

exit_code session_prepare(session *opened) {
  const rp_network *network = opened->network;
  TRY(check_task(rp_check_options_used(&opened->task->settings, RP_OPTION_LABELS), NULL));
  const uint64_t began = rp_nanoseconds();
  exit_code code = check(rp_runner_prepare(opened->runner), BAD_MODEL);
  opened->startup_nanoseconds += rp_nanoseconds() - began;
  for (int i = 0; code != SUCCESS && i < network->input_count; i++) {
    const rp_port *port = &network->inputs[i];
    const rp_shape *stored =
        &rp_tensor_at(network->model, network->subgraph, port->number).view->shape;
    if (rp_same_shape(&port->tensor->shape, stored)) continue;
    report("%s has shape %s, where the model has %s for input \"%s\"",
           opened->sources[i].path ? opened->sources[i].path : "--input_layer_shape",
           RP_SHAPE_STRING(&port->tensor->shape), RP_SHAPE_STRING(stored), port->name);
    if (code == BAD_MODEL) code = BAD_INPUT;
  }
  return code;
}

static void print_cpu_node(const rp_node_info *node, void *user) {
  (void)user;
  if (!node->cpu_reason) return;
  printf("%-17snode %d (", "on the CPU", node->node);
  rp_print_text(stdout, node->op);
  fputs("): ", stdout);
  rp_print_text(stdout, node->cpu_reason);
  putchar('\n');
}

exit_code print_placement(const session *opened) {
  const char *device = rp_interpreter_device(opened->network->interpreter);
  if (device) {
    printf("%-17s", "device");
    rp_print_text(stdout, device);
    putchar('\n');
  }
  return check(rp_runner_nodes(opened->runner, print_cpu_node, NULL), BAD_MODEL);
}
