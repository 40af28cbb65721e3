/* Reading and writing resource variables from outside the model. */
#include "api/handles.h"
#include "format/opcodes.h"
#include "graph/checks.h"
#include "graph/string_block.h"
#include "ops/control/call_once.h"
#include "ops/control/callees.h"
#include "ops/state/variable.h"

static void note_callee(void *subgraph, int64_t number) { *(int64_t *)subgraph = number; }

static rp_status run_initializer(rp_interpreter *interpreter, const rp_node_def *call) {
  const rp_model_def *model = &interpreter->model->def;
  int64_t subgraph = -1;
  bool *has_run;
  RP_CHECK(rp_visit_callees(model, call, note_callee, &subgraph) && subgraph >= 0 &&
               subgraph < model->subgraph_count,
           "a CALL_ONCE names no subgraph");
  RP_TRY(rp_find_call_record(&interpreter->runtime.environment.resources, (int32_t)subgraph,
                             &has_run));
  if (*has_run) return RP_OK;
  RP_TRY(rp_open_subgraph(interpreter, (int)subgraph));
  RP_TRY(rp_invoke_plan(interpreter, interpreter->plans[subgraph]));
  *has_run = true;
  return RP_OK;
}

static rp_status list_variables(rp_interpreter *interpreter) {
  const rp_model_def *model = &interpreter->model->def;
  for (int i = -1; i < model->signature_count; i++) {
    const int subgraph = i < 0 ? 0 : model->signatures[i].subgraph;
    if (subgraph < 0 || subgraph >= model->subgraph_count) continue;
    const rp_graph_def *graph = &model->subgraphs[subgraph];
    for (const rp_node_def *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
      if (node->opcode->code == RP_OPCODE_CALL_ONCE) RP_TRY(run_initializer(interpreter, node));
    }
  }
  const rp_resources *resources = &interpreter->runtime.environment.resources;
  rp_value **found = rp_allocate_zeroed((size_t)resources->count + 1, sizeof(rp_value *));
  RP_HAVE(found);
  rp_free(interpreter->variables);
  interpreter->variables = found;
  interpreter->variable_count = 0;
  for (int32_t number = 0; number < resources->count; number++) {
    found[interpreter->variable_count] = rp_named_variable(resources, number);
    interpreter->variable_count += found[interpreter->variable_count] != NULL;
  }
  return RP_OK;
}

rp_status rp_interpreter_count_variables(rp_interpreter *interpreter, int *count) {
  RP_NEED(interpreter);
  RP_NEED(count);
  RP_TRY(rp_enter(interpreter));
  const rp_status status = list_variables(interpreter);
  *count = interpreter->variable_count;
  return rp_leave(interpreter, status);
}

const rp_tensor *rp_interpreter_variable(const rp_interpreter *interpreter, int index) {
  const bool exists = interpreter && index >= 0 && index < interpreter->variable_count;
  return exists && interpreter->variables[index]->view.data ? &interpreter->variables[index]->view
                                                            : NULL;
}

/* The variable gets a new block, since results and the model's constants may share its old one. */
static rp_status replace(rp_interpreter *interpreter, int index, rp_type type, const void *data,
                         size_t bytes) {
  const rp_tensor *view = rp_interpreter_variable(interpreter, index);
  RP_CHECK(view, "there is no variable %d; the interpreter has %d", index,
           interpreter->variable_count);
  RP_CHECK(data || bytes == 0, "the data is NULL");
  RP_CHECK(type == view->type && (type == RP_STRING || bytes == view->bytes),
           "variable \"%.80s\" is %s %s, but got %zu bytes of %s", view->name,
           rp_type_name(view->type), RP_SHAPE_TEXT(&view->shape), bytes, rp_type_name(type));
  if (type == RP_STRING) RP_TRY(rp_string_block_check(data, bytes, rp_count(view)));
  rp_value changed = {.view = {.type = type}};
  RP_TRY(rp_value_allocate(&changed, &interpreter->runtime.environment.blocks, bytes));
  if (bytes) memcpy(changed.view.data, data, bytes);
  interpreter->variables[index]->view.bytes = bytes;
  rp_value_share(interpreter->variables[index], changed.block, changed.view.data);
  rp_value_clear(&changed);
  return RP_OK;
}

rp_status rp_interpreter_set_variable(rp_interpreter *interpreter, int index, rp_type type,
                                      const void *data, size_t bytes) {
  RP_NEED(interpreter);
  RP_TRY(rp_enter(interpreter));
  return rp_leave(interpreter, replace(interpreter, index, type, data, bytes));
}
