#include "api/resolve.h"

#include "base/system.h"
#include "format/binding.h"
#include "format/opcodes.h"
#include "ops/control/callees.h"
#include "ops/registry.h"

static rp_status load_plugin(const char *path, rp_plugin *plugin) {
  rp_library *library;
  RP_TRY(rp_library_open_file(path, &library));
  const rp_plugin *(*describe)(void) =
      (const rp_plugin *(*)(void))rp_library_function(library, "redpoll_plugin");
  RP_CHECK(describe, "it has no function redpoll_plugin; build it with RP_PLUGIN");
  const rp_plugin *found = describe();
  RP_TRY(rp_check_plugin(found));
  *plugin = *found;
  return RP_OK;
}

/* Fills and checks `lists` in order of precedence: the caller's operators, then each plug-in. */
static rp_status gather_custom_ops(const rp_options *options, rp_plugin *lists) {
  lists[0] = (rp_plugin){RP_OP_INTERFACE, options->ops, options->op_count, NULL};
  rp_status status = rp_check_plugin(&lists[0]);
  if (status != RP_OK) rp_error_prefix("custom ");
  for (size_t i = 0; status == RP_OK && i < options->plugin_count; i++) {
    RP_CHECK(options->plugins[i], "options: plug-in %zu is NULL", i);
    status = load_plugin(options->plugins[i], &lists[i + 1]);
    if (status != RP_OK) rp_error_prefix("plug-in %.400s: ", options->plugins[i]);
  }
  return status;
}

static const rp_op *find_custom_op(const rp_plugin *lists, size_t count, const char *custom_name) {
  for (const rp_plugin *list = lists; list < lists + count; list++) {
    for (size_t i = 0; i < list->op_count; i++) {
      if (rp_op_serves(list->ops[i], custom_name)) return list->ops[i];
    }
  }
  return NULL;
}

rp_status rp_resolve_operators(rp_runtime *runtime, const rp_options *options, rp_arena *memory) {
  RP_CHECK(options->ops || options->op_count == 0, "options: op_count is %zu, but ops is NULL",
           options->op_count);
  RP_CHECK(options->plugins || options->plugin_count == 0,
           "options: plugin_count is %zu, but plugins is NULL", options->plugin_count);
  const size_t list_count = rp_size_add(options->plugin_count, 1);
  rp_plugin *lists = rp_arena_take(memory, list_count, sizeof *lists);
  RP_HAVE(lists);
  RP_TRY(gather_custom_ops(options, lists));
  const rp_model_def *model = runtime->environment.model;
  const rp_operator **operators =
      rp_arena_take(memory, (size_t)model->opcode_count, sizeof(rp_operator *));
  RP_HAVE(operators);
  for (int i = 0; i < model->opcode_count; i++) {
    const rp_opcode_def *opcode = &model->opcodes[i];
    const rp_op *custom =
        opcode->custom_name ? find_custom_op(lists, list_count, opcode->custom_name) : NULL;
    const rp_registration *own = rp_find_registration(opcode);
    if (custom) {
      rp_operator *wrapped = rp_arena_take(memory, 1, sizeof *wrapped);
      RP_HAVE(wrapped);
      *wrapped =
          (rp_operator){.op = *custom,
                        .flags = RP_OP_KEEPS_SUBNORMALS |
                                 (custom->is_stateful ? RP_OP_STATEFUL : RP_OP_CHECKS_EMPTY)};
      operators[i] = wrapped;
    } else if (own && opcode->version <= own->newest_version) {
      operators[i] = rp_operator_of(own, memory);
      RP_HAVE(operators[i]);
    }
  }
  runtime->operators = operators;
  return RP_OK;
}

typedef struct search {
  const rp_runtime *runtime;
  bool *is_queued; /* for each subgraph */
  int *queue;
  int queue_length;
  bool *is_missing; /* for each opcode */
} search;

static void enqueue(void *state, int64_t subgraph) {
  search *in = state;
  if (subgraph < 0 || subgraph >= in->runtime->environment.model->subgraph_count ||
      in->is_queued[subgraph])
    return;
  in->is_queued[subgraph] = true;
  in->queue[in->queue_length++] = (int)subgraph;
}

static bool decodes_pictures(const char *custom_name) {
  static const char *const names[] = {"DecodeAndCropJpeg", "DecodeBmp", "DecodeGif", "DecodeImage",
                                      "DecodeJpeg",        "DecodePng", "DecodeWebP"};
  for (size_t i = 0; i < RP_LENGTH(names); i++) {
    if (rp_op_serves(&(rp_op){.name = names[i]}, custom_name)) return true;
  }
  return false;
}

static void append_name(const rp_opcode_def *opcode) {
  const char *name = opcode->custom_name ? opcode->custom_name : rp_opcode_name(opcode->code);
  const rp_registration *own = rp_find_registration(opcode);
  if (own) {
    rp_error_append("%s version %d (the newest known is %d)", name, opcode->version,
                    own->newest_version);
  } else if (opcode->custom_name && strcmp(name, "edgetpu-custom-op") == 0) {
    rp_error_append(
        "%s (the model was compiled for an Edge TPU; use the one that went into "
        "edgetpu_compiler)",
        name);
  } else if (opcode->custom_name && decodes_pictures(name)) {
    rp_error_append(
        "%s (Redpoll's operators decode no pictures; convert the model from its pixels on, "
        "and redpoll.task or redpoll run will take the file)",
        name);
  } else if (name) {
    rp_error_append(opcode->custom_name ? "%.80s (custom)" : "%s", name);
  } else {
    rp_error_append("builtin operator %d", opcode->code);
  }
}

static rp_status report_missing(search *in, int subgraph) {
  RP_HAVE(in->is_queued && in->queue && in->is_missing);
  const rp_model_def *model = in->runtime->environment.model;
  bool found = false;
  enqueue(in, subgraph);
  for (int next = 0; next < in->queue_length; next++) {
    const rp_graph_def *graph = &model->subgraphs[in->queue[next]];
    for (const rp_node_def *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
      rp_visit_callees(model, node, enqueue, in);
      const ptrdiff_t opcode = node->opcode - model->opcodes;
      if (in->runtime->operators[opcode] || in->is_missing[opcode]) continue;
      if (!found) rp_error_set("unsupported operators: ");
      if (found) rp_error_append(", ");
      append_name(node->opcode);
      found = in->is_missing[opcode] = true;
    }
  }
  return found ? RP_UNSUPPORTED : RP_OK;
}

rp_status rp_require_operators(const rp_runtime *runtime, int subgraph) {
  const rp_model_def *model = runtime->environment.model;
  rp_arena memory = {0};
  search state = {.runtime = runtime,
                  .is_queued = rp_arena_take(&memory, (size_t)model->subgraph_count, sizeof(bool)),
                  .queue = rp_arena_take(&memory, (size_t)model->subgraph_count, sizeof(int)),
                  .is_missing = rp_arena_take(&memory, (size_t)model->opcode_count, sizeof(bool))};
  const rp_status status = report_missing(&state, subgraph);
  rp_arena_release(&memory);
  return status;
}
