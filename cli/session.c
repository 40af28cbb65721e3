#include "session.h"

#include <stdlib.h>

#include "inputs/vocabulary.h"
#include "tensor_text.h"

rp_stored_graph stored_graph(const rp_model *model, int subgraph) {
  rp_stored_graph stored = {.size = sizeof stored};
  rp_model_subgraph(model, subgraph, &stored);
  return stored;
}

rp_stored_tensor stored_tensor(const rp_model *model, int subgraph, int number) {
  static const rp_tensor absent = {.name = "(absent)"};
  rp_stored_tensor stored = {.size = sizeof stored, .view = &absent};
  rp_model_tensor(model, subgraph, number, &stored);
  return stored;
}

rp_stored_node stored_node(const rp_model *model, int subgraph, int number) {
  rp_stored_node stored = {.size = sizeof stored, .op = ""};
  rp_model_node(model, subgraph, number, &stored);
  return stored;
}

/* False if the model lacks the signature. */
static bool find_graph(session *opened) {
  const char *name = opened->chosen->signature;
  rp_stored_signature found = {.size = sizeof found};
  if (!name) {
    const rp_stored_graph graph = stored_graph(opened->model, 0);
    opened->inputs = graph.inputs;
    opened->outputs = graph.outputs;
    return true;
  }
  for (int i = 0; rp_model_signature(opened->model, i, &found) == RP_OK; i++) {
    if (strcmp(name, rp_model_signature_name(opened->model, i)) != 0) continue;
    opened->subgraph = found.subgraph;
    opened->inputs = found.inputs;
    opened->outputs = found.outputs;
    return true;
  }
  return false;
}

exit_code session_open_model(session *opened, const settings *chosen) {
  *opened = (session){.chosen = chosen};
  const uint64_t began = rp_nanoseconds();
  const rp_status status = rp_model_open(chosen->model, &opened->model);
  opened->startup_nanoseconds = rp_nanoseconds() - began;
  return check(status == RP_SYSTEM_ERROR ? RP_INVALID : status, BAD_MODEL);
}

exit_code session_open_runner(session *opened) {
  const settings *chosen = opened->chosen;
  const uint64_t began = rp_nanoseconds();
  const rp_options options = {.size = sizeof options,
                              .threads = chosen->threads,
                              .profile = chosen->profiles || chosen->trace,
                              .plugins = chosen->plugins,
                              .plugin_count = chosen->plugin_count,
                              .keep_tensors = chosen->keeps_tensors,
                              .backend = chosen->backend,
                              .allow_float16 = chosen->allows_float16,
                              .plain = chosen->is_plain,
                              .weight_cache = chosen->weight_cache};
  TRY(check(rp_interpreter_create(opened->model, &options, &opened->interpreter), BAD_USAGE));
  const bool is_found = find_graph(opened);
  TRY(check(rp_interpreter_runner(opened->interpreter, chosen->signature, &opened->runner),
            is_found ? BAD_MODEL : BAD_USAGE));
  opened->startup_nanoseconds += rp_nanoseconds() - began;

  opened->sources = allocate((size_t)opened->inputs.count, sizeof *opened->sources);
  if (!opened->sources) return SYSTEM_FAILURE;
  for (int i = 0; i < opened->inputs.count; i++) {
    const int number = opened->inputs.numbers[i];
    opened->sources[i] =
        (input_source){.archive_position = -1,
                       .stored = stored_tensor(opened->model, opened->subgraph, number),
                       .notes = notes_on_tensor(opened->model, opened->subgraph, number, false)};
  }
  return SUCCESS;
}

exit_code session_open(session *opened, const settings *chosen) {
  TRY(session_open_model(opened, chosen));
  return session_open_runner(opened);
}

void session_close(session *opened) {
  for (int i = 0; opened->sources && i < opened->inputs.count; i++) {
    free(opened->sources[i].original.rgb);
    free(opened->sources[i].sound.samples);
    vocabulary_free(opened->sources[i].vocabulary);
  }
  free(opened->sources);
  archive_close(opened->packed_files);
  rp_interpreter_destroy(opened->interpreter);
  rp_model_release(opened->model);
  *opened = (session){0};
}

/* The archive lies in the mapped file, so what was read from it may be another model's. */
static exit_code if_file_is_unchanged(const session *opened, exit_code code) {
  TRY(check(rp_model_check_file(opened->model, rp_model_contents(opened->model).data), BAD_MODEL));
  return code;
}

exit_code open_packed_files(session *opened) {
  if (opened->packed_files) return SUCCESS;
  return if_file_is_unchanged(
      opened, archive_open(opened->chosen->model, rp_model_contents(opened->model), BAD_MODEL,
                           &opened->packed_files));
}

exit_code read_packed_file(session *opened, const char *name, file_bytes *contents) {
  *contents = (file_bytes){0};
  TRY(open_packed_files(opened));
  if (opened->packed_files)
    return if_file_is_unchanged(opened, archive_read(opened->packed_files, name, contents));
  return FAIL(BAD_MODEL, "the model's metadata names %s, but the model has no packed files", name);
}

bool same_shape(const rp_shape *a, const rp_shape *b) {
  return a->rank == b->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) == 0;
}

exit_code session_prepare(session *opened) {
  const uint64_t began = rp_nanoseconds();
  exit_code code = check(rp_runner_prepare(opened->runner), BAD_MODEL);
  opened->startup_nanoseconds += rp_nanoseconds() - began;
  for (int i = 0; code != SUCCESS && i < rp_runner_input_count(opened->runner); i++) {
    const input_source *source = &opened->sources[i];
    const rp_shape *shape = &rp_runner_input(opened->runner, i)->shape;
    const rp_shape *stored =
        &stored_tensor(opened->model, opened->subgraph, opened->inputs.numbers[i]).view->shape;
    if (same_shape(shape, stored)) continue;
    report("%s has shape %s, where the model has %s for input \"%s\"",
           source->path ? source->path : "--input_layer_shape", SHAPE_TEXT(shape),
           SHAPE_TEXT(stored), rp_runner_input_name(opened->runner, i));
    if (code == BAD_MODEL) code = BAD_INPUT;
  }
  return code;
}

static void print_cpu_node(const rp_node_info *node, void *user) {
  (void)user;
  if (!node->cpu_reason) return;
  printf("%-17snode %d (", "on the CPU", node->node);
  print_text(stdout, node->op);
  fputs("): ", stdout);
  print_text(stdout, node->cpu_reason);
  putchar('\n');
}

exit_code print_placement(const session *opened) {
  const char *device = rp_interpreter_device(opened->interpreter);
  if (device) {
    printf("%-17s", "device");
    print_text(stdout, device);
    putchar('\n');
  }
  return check(rp_runner_nodes(opened->runner, print_cpu_node, NULL), BAD_MODEL);
}
