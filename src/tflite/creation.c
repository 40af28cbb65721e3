/* Creates and deletes an interpreter, with the delegates and the kernels that its options bring. */
#include "base/thread_pool.h"
#include "tflite/c/redpoll_extensions.h"
#include "tflite/copy_guard.h"
#include "tflite/delegates.h"
#include "tflite/kernel.h"
#include "tflite/session.h"

static rp_status set_up(TfLiteInterpreter *self, rp_model *model,
                        const TfLiteInterpreterOptions *options) {
  RP_HAVE(self);
  self->main.interpreter = self;
  self->options = TfLiteInterpreterOptionsCopy(options);
  RP_HAVE(self->options);
  if (self->options->has_lost_addition)
    return RP_FAIL(RP_OUT_OF_MEMORY, "out of memory: the options lost a kernel or a delegate");
  self->host.reporter = self->options->reporter;
  self->tensor_reporter = rp_guarding_reporter(self);
  self->chosen = (rp_options){.size = sizeof(rp_options), .threads = self->options->threads};
  for (const rp_addition *each = self->options->additions; each; each = each->next) {
    if (each->delegate) RP_TRY(rp_take_delegate(each->delegate, &self->memory, &self->chosen));
  }
  RP_TRY(rp_interpreter_create(model, &self->chosen, &self->host.native));
  self->host.model = model;
  const rp_model_def *def = rp_model_definition(model);
  self->graphs = rp_arena_take(&self->memory, (size_t)def->subgraph_count, sizeof *self->graphs);
  self->variables = rp_list_variables(def->subgraphs);
  RP_HAVE(self->graphs && self->variables);
  for (int i = 0; i < def->subgraph_count; i++) self->graphs[i].def = &def->subgraphs[i];
  return rp_host_kernels(&self->host, self->options, &self->memory);
}

TfLiteInterpreter *TfLiteInterpreterCreate(const TfLiteModel *model,
                                           const TfLiteInterpreterOptions *options) {
  TfLiteInterpreter *interpreter = rp_allocate_zeroed(1, sizeof *interpreter);
  if (rp_report(options ? &options->reporter : NULL,
                set_up(interpreter, (rp_model *)model, options)) == kTfLiteOk)
    return interpreter;
  TfLiteInterpreterDelete(interpreter);
  return NULL;
}

TfLiteInterpreter *TfLiteInterpreterCreateWithSelectedOps(const TfLiteModel *model,
                                                          const TfLiteInterpreterOptions *options) {
  return TfLiteInterpreterCreate(model, options);
}

void TfLiteInterpreterDelete(TfLiteInterpreter *interpreter) {
  if (!interpreter) return;
  for (int i = 0;
       interpreter->graphs && i < rp_model_definition(interpreter->host.model)->subgraph_count; i++)
    rp_mirrored_graph_close(&interpreter->graphs[i]);
  rp_interpreter_destroy(interpreter->host.native);
  TfLiteInterpreterOptionsDelete(interpreter->options);
  rp_free(interpreter->variables);
  rp_arena_release(&interpreter->memory);
  rp_free(interpreter);
}

/* A plug-in's operators serve the graphs that are not open yet. */
static rp_status apply_delegate(TfLiteInterpreter *self, const TfLiteDelegate *delegate) {
  const size_t plugin_count = self->chosen.plugin_count;
  RP_TRY(rp_take_delegate(delegate, &self->memory, &self->chosen));
  return self->chosen.plugin_count == plugin_count
             ? rp_interpreter_set_processors(self->host.native, &self->chosen)
             : rp_interpreter_set_custom_ops(self->host.native, &self->chosen);
}

/* For a call that has discarded the plans of all subgraphs. */
static TfLiteStatus finish_for_all(TfLiteInterpreter *self, rp_status status) {
  for (int i = 1; i < rp_model_definition(self->host.model)->subgraph_count; i++) {
    const rp_status refreshed =
        rp_session_refresh(&(rp_session){.interpreter = self, .subgraph = i});
    if (status == RP_OK) status = refreshed;
  }
  return rp_session_finish(&self->main, status);
}

TfLiteStatus TfLiteInterpreterModifyGraphWithDelegate(const TfLiteInterpreter *interpreter,
                                                      TfLiteDelegate *delegate) {
  TfLiteInterpreter *self = (TfLiteInterpreter *)interpreter;
  const bool has_begun = rp_session_begin(self ? &self->main : NULL);
  if (!self || !has_begun) return kTfLiteDelegateError;
  return finish_for_all(self, apply_delegate(self, delegate)) == kTfLiteOk ? kTfLiteOk
                                                                           : kTfLiteDelegateError;
}

TfLiteStatus RedpollInterpreterSetNumThreads(TfLiteInterpreter *interpreter, int32_t threads) {
  const bool has_begun = rp_session_begin(interpreter ? &interpreter->main : NULL);
  if (!interpreter || !has_begun) return kTfLiteError;
  interpreter->chosen.threads = RP_CLAMP(threads, 0, RP_MAX_THREADS);
  return finish_for_all(
      interpreter, rp_interpreter_set_processors(interpreter->host.native, &interpreter->chosen));
}
