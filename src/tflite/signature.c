/* The calls on a signature, whose inputs and outputs go by name. */
#include <stdlib.h>

#include "tflite/c/redpoll_extensions.h"
#include "tflite/session.h"

typedef struct binding {
  const char *name;
  int index, number; /* among the runner's, and in the file */
} binding;

typedef struct binding_list {
  binding *items; /* in the order of their names */
  size_t count;
} binding_list;

struct TfLiteSignatureRunner {
  rp_session session;
  binding_list inputs, outputs;
};

static rp_session *session_of(TfLiteSignatureRunner *runner) {
  return runner ? &runner->session : NULL;
}

int32_t TfLiteInterpreterGetSignatureCount(const TfLiteInterpreter *interpreter) {
  return interpreter ? rp_model_signature_count(interpreter->host.model) : 0;
}

const char *TfLiteInterpreterGetSignatureKey(const TfLiteInterpreter *interpreter, int32_t index) {
  return interpreter ? rp_model_signature_name(interpreter->host.model, index) : NULL;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(((const binding *)a)->name, ((const binding *)b)->name);
}

static rp_status list_bindings(const rp_runner *runner, rp_tensor_list tensors,
                               const char *(*name_at)(const rp_runner *, int), binding_list *list) {
  list->items = rp_allocate_zeroed((size_t)tensors.count, sizeof(binding));
  RP_HAVE(list->items);
  for (int i = 0; i < tensors.count; i++)
    list->items[list->count++] = (binding){name_at(runner, i), i, tensors.numbers[i]};
  qsort(list->items, list->count, sizeof(binding), compare_names);
  return RP_OK;
}

static rp_status set_up(TfLiteSignatureRunner *self, TfLiteInterpreter *interpreter,
                        const char *key) {
  RP_CHECK(interpreter, "the interpreter is NULL");
  RP_HAVE(self);
  self->session =
      (rp_session){.interpreter = interpreter,
                   .signature = key ? key : TfLiteInterpreterGetSignatureKey(interpreter, 0)};
  RP_TRY(rp_session_open(&self->session));
  const rp_runner *runner = self->session.runner;
  const rp_runner_details details = rp_runner_describe(runner);
  self->session.subgraph = details.subgraph;
  RP_TRY(list_bindings(runner, details.inputs, rp_runner_input_name, &self->inputs));
  return list_bindings(runner, details.outputs, rp_runner_output_name, &self->outputs);
}

TfLiteSignatureRunner *TfLiteInterpreterGetSignatureRunner(const TfLiteInterpreter *interpreter,
                                                           const char *key) {
  TfLiteSignatureRunner *runner = rp_allocate_zeroed(1, sizeof *runner);
  if (rp_report(interpreter ? &interpreter->host.reporter : NULL,
                set_up(runner, (TfLiteInterpreter *)interpreter, key)) == kTfLiteOk)
    return runner;
  TfLiteSignatureRunnerDelete(runner);
  return NULL;
}

void TfLiteSignatureRunnerDelete(TfLiteSignatureRunner *runner) {
  if (!runner) return;
  rp_free(runner->inputs.items);
  rp_free(runner->outputs.items);
  rp_free(runner);
}

size_t TfLiteSignatureRunnerGetInputCount(const TfLiteSignatureRunner *runner) {
  return runner ? runner->inputs.count : 0;
}
size_t TfLiteSignatureRunnerGetOutputCount(const TfLiteSignatureRunner *runner) {
  return runner ? runner->outputs.count : 0;
}

const char *TfLiteSignatureRunnerGetInputName(const TfLiteSignatureRunner *runner, int32_t index) {
  return (size_t)index < TfLiteSignatureRunnerGetInputCount(runner)
             ? runner->inputs.items[index].name
             : NULL;
}

const char *TfLiteSignatureRunnerGetOutputName(const TfLiteSignatureRunner *runner, int32_t index) {
  return (size_t)index < TfLiteSignatureRunnerGetOutputCount(runner)
             ? runner->outputs.items[index].name
             : NULL;
}

/* NULL after reporting that there is none. */
static const binding *find(const TfLiteSignatureRunner *runner, bool is_input, const char *name) {
  if (!runner || !name) {
    rp_report(NULL, RP_FAIL(RP_INVALID, "the runner or the name is NULL"));
    return NULL;
  }
  const binding_list *list = is_input ? &runner->inputs : &runner->outputs;
  const binding *found =
      bsearch(&(binding){.name = name}, list->items, list->count, sizeof(binding), compare_names);
  if (!found)
    rp_report(&runner->session.interpreter->host.reporter,
              RP_FAIL(RP_INVALID, "the signature has no %s \"%.80s\"",
                      is_input ? "input" : "output", name));
  return found;
}

int32_t RedpollSignatureRunnerGetTensorIndex(const TfLiteSignatureRunner *runner, bool is_input,
                                             const char *name) {
  const binding *found = find(runner, is_input, name);
  return found ? found->number : -1;
}

TfLiteTensor *TfLiteSignatureRunnerGetInputTensor(TfLiteSignatureRunner *runner, const char *name) {
  const binding *found = find(runner, true, name);
  return found ? rp_session_tensor(&runner->session, found->number) : NULL;
}

const TfLiteTensor *TfLiteSignatureRunnerGetOutputTensor(const TfLiteSignatureRunner *runner,
                                                         const char *name) {
  const binding *found = find(runner, false, name);
  return found ? rp_session_tensor(&runner->session, found->number) : NULL;
}

TfLiteStatus TfLiteSignatureRunnerResizeInputTensor(TfLiteSignatureRunner *runner, const char *name,
                                                    const int *dims, int32_t rank) {
  const binding *found = find(runner, true, name);
  return found ? rp_session_resize(&runner->session, found->index, dims, rank) : kTfLiteError;
}

TfLiteStatus TfLiteSignatureRunnerAllocateTensors(TfLiteSignatureRunner *runner) {
  return rp_session_allocate(session_of(runner));
}
TfLiteStatus TfLiteSignatureRunnerInvoke(TfLiteSignatureRunner *runner) {
  return rp_session_invoke(session_of(runner));
}
TfLiteStatus TfLiteSignatureRunnerCancel(TfLiteSignatureRunner *runner) {
  return rp_session_cancel(session_of(runner));
}
