#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>

#include "redpoll/redpoll.h"

enum { MOST_SIGNATURES = 3 };
enum {
  WITH_THREADS = 1,
  PLAIN = 2,
  WATCHED = 4,
  FOR_A_DEVICE = 8,
  BELOW_AVX512 = 16,
  IN_BANDS = 32,
  RESIZED = 128
};

static const rp_limits limits = {.size = sizeof limits,
                                 .memory_bytes = 8 << 20,
                                 .milliseconds = 30,
                                 .nodes = 2000,
                                 .folder = "tests/fuzz/regressions"};

static bool works(rp_status status) {
  if (status == RP_OK || (status != RP_NOT_YET && *rp_error_message())) return status == RP_OK;
  fprintf(stderr, "status %d with the message \"%s\"\n", status, rp_error_message());
  abort();
}

static void read_tensor(const rp_tensor *tensor) {
  touch(tensor->name, strlen(tensor->name));
  if (!tensor->data) return;
  touch(tensor->data, tensor->bytes);
  const size_t strings = tensor->type == RP_STRING ? rp_shape_count(&tensor->shape) : 0;
  for (size_t i = 0; i < strings; i++)
    touch(rp_tensor_string(tensor, i).data, rp_tensor_string(tensor, i).size);
}

static void describe(const rp_model *model) {
  rp_stored_graph graph = {.size = sizeof graph};
  for (int g = 0; g < rp_model_subgraph_count(model); g++) {
    if (!works(rp_model_subgraph(model, g, &graph))) continue;
    rp_stored_tensor tensor = {.size = sizeof tensor};
    for (int i = 0; i < graph.tensor_count; i++) {
      if (works(rp_model_tensor(model, g, i, &tensor))) read_tensor(tensor.view);
    }
    rp_stored_node node = {.size = sizeof node};
    for (int i = 0; i < graph.node_count; i++) {
      if (works(rp_model_node(model, g, i, &node))) touch(node.op, strlen(node.op));
    }
  }
  const char *name;
  for (int i = 0; (name = rp_model_metadata_name(model, i)); i++)
    touch(rp_model_metadata(model, name).data, rp_model_metadata(model, name).size);
}

static void feed(const rp_model *model, int subgraph, rp_tensor_list inputs, rp_runner *runner) {
  rp_stored_tensor stored = {.size = sizeof stored};
  for (int i = 0; i < inputs.count; i++) {
    if (works(rp_model_tensor(model, subgraph, inputs.numbers[i], &stored)) && stored.view->data)
      works(
          rp_runner_set_input(runner, i, stored.view->type, stored.view->data, stored.view->bytes));
  }
}

/* The outputs are read after a failure too, as a careless caller would. */
static bool call(rp_runner *runner) {
  const bool has_run = works(rp_runner_invoke(runner));
  for (int i = 0; i < rp_runner_output_count(runner); i++) read_tensor(rp_runner_output(runner, i));
  return has_run;
}

static void grow_inputs(rp_runner *runner) {
  for (int i = 0; i < rp_runner_input_count(runner); i++) {
    rp_shape shape = rp_runner_input(runner, i)->shape;
    shape.dims[0] += shape.dims[0] < INT32_MAX;
    works(rp_runner_resize(runner, i, &shape));
  }
}

static void see_node(const rp_node_info *node, void *user) {
  (void)user;
  if (node->cpu_reason) touch(node->cpu_reason, strlen(node->cpu_reason));
}

static void see_time(const rp_node_time *time, void *user) {
  (void)user;
  touch(time->op, strlen(time->op));
}

static void run(const rp_model *model, rp_interpreter *interpreter, int subgraph,
                rp_tensor_list inputs, const char *signature, unsigned choices) {
  rp_runner *runner;
  if (!works(rp_interpreter_runner(interpreter, signature, &runner))) return;
  feed(model, subgraph, inputs, runner);
  if (!call(runner) && !(choices & RESIZED)) return;
  works(rp_runner_nodes(runner, see_node, NULL));
  if (choices & WATCHED) works(rp_runner_profile(runner, see_time, NULL));
  if (choices & RESIZED) {
    grow_inputs(runner);
    rp_interpreter_reset(interpreter);
  }
  call(runner);
}

static void set_variable(const char *name, const char *value, bool is_set) {
  (void)(is_set ? setenv(name, value, 1) : unsetenv(name));
}

static void interpret(rp_model *model) {
  rp_stored_graph main_graph = {.size = sizeof main_graph};
  if (!works(rp_model_subgraph(model, 0, &main_graph))) return;
  const unsigned choices = (uint8_t)main_graph.name[0];
  set_variable("REDPOLL_CPUS", "3", true);
  set_variable("REDPOLL_ISA", "avx2", choices & BELOW_AVX512);
  set_variable("REDPOLL_BAND_ROWS", "2", choices & IN_BANDS);
  const rp_options options = {
      .size = sizeof options,
      .threads = choices & WITH_THREADS ? 3 : 1,
      .plain = choices & PLAIN,
      .profile = choices & WATCHED,
      .keep_tensors = choices & WATCHED,
      .backend = choices & FOR_A_DEVICE ? RP_BACKEND_OPENCL_PREVIEW : RP_BACKEND_CPU};
  rp_interpreter *interpreter;
  if (!works(rp_interpreter_create(model, &options, &interpreter))) return;
  run(model, interpreter, 0, main_graph.inputs, NULL, choices);
  rp_stored_signature stored = {.size = sizeof stored};
  for (int i = 0; i < rp_model_signature_count(model) && i < MOST_SIGNATURES; i++) {
    if (works(rp_model_signature(model, i, &stored)))
      run(model, interpreter, stored.subgraph, stored.inputs, rp_model_signature_name(model, i),
          choices);
  }
  rp_interpreter_destroy(interpreter);
}

void exercise_model(const uint8_t *data, size_t size) {
  /* At an odd address the constants are misaligned, so each gets a copy that the sanitizer guards.
   */
  uint8_t *block = malloc(size + 1);
  if (!block) abort();
  memcpy(block + 1, data, size);
  rp_model *model;
  if (works(rp_model_from_buffer_within(block + 1, size, &limits, &model))) {
    describe(model);
    interpret(model);
    rp_model_release(model);
  }
  free(block);
}
