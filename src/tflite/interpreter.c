/* The calls on a model's main graph. */
#include "tflite/c/redpoll_extensions.h"
#include "tflite/session.h"

/* The API has constant pointers where mirrors may still have to be opened. */
static rp_session *session_of(const TfLiteInterpreter *interpreter) {
  return interpreter ? (rp_session *)&interpreter->main : NULL;
}

static rp_tensor_list inputs_of(const TfLiteInterpreter *interpreter) {
  return interpreter ? interpreter->graphs->def->inputs : (rp_tensor_list){0};
}
static rp_tensor_list outputs_of(const TfLiteInterpreter *interpreter) {
  return interpreter ? interpreter->graphs->def->outputs : (rp_tensor_list){0};
}

static rp_tensor_list variables_of(const TfLiteInterpreter *interpreter) {
  return interpreter ? (rp_tensor_list){interpreter->variables->size, interpreter->variables->data}
                     : (rp_tensor_list){0};
}

static int32_t number_at(rp_tensor_list list, int32_t index) {
  return index >= 0 && index < list.count ? list.numbers[index] : -1;
}

TfLiteTensor *TfLiteInterpreterGetTensor(const TfLiteInterpreter *interpreter, int number) {
  return rp_session_tensor(session_of(interpreter), number);
}

int32_t RedpollInterpreterGetTensorCount(const TfLiteInterpreter *interpreter) {
  return interpreter ? interpreter->graphs->def->tensor_count : 0;
}

int32_t RedpollInterpreterGetNodeCount(const TfLiteInterpreter *interpreter) {
  return interpreter ? interpreter->graphs->def->node_count : 0;
}

const char *RedpollInterpreterGetOperatorName(const TfLiteInterpreter *interpreter, int32_t index) {
  rp_stored_node node = {.size = sizeof node};
  return interpreter && rp_model_node(interpreter->host.model, 0, index, &node) == RP_OK ? node.op
                                                                                         : NULL;
}

int32_t TfLiteInterpreterGetInputTensorCount(const TfLiteInterpreter *interpreter) {
  return inputs_of(interpreter).count;
}
const int *TfLiteInterpreterInputTensorIndices(const TfLiteInterpreter *interpreter) {
  return inputs_of(interpreter).numbers;
}
int32_t TfLiteInterpreterGetInputTensorIndex(const TfLiteInterpreter *interpreter, int32_t index) {
  return number_at(inputs_of(interpreter), index);
}
TfLiteTensor *TfLiteInterpreterGetInputTensor(const TfLiteInterpreter *interpreter, int32_t index) {
  return TfLiteInterpreterGetTensor(interpreter, number_at(inputs_of(interpreter), index));
}

int32_t TfLiteInterpreterGetOutputTensorCount(const TfLiteInterpreter *interpreter) {
  return outputs_of(interpreter).count;
}
const int *TfLiteInterpreterOutputTensorIndices(const TfLiteInterpreter *interpreter) {
  return outputs_of(interpreter).numbers;
}
int32_t TfLiteInterpreterGetOutputTensorIndex(const TfLiteInterpreter *interpreter, int32_t index) {
  return number_at(outputs_of(interpreter), index);
}
const TfLiteTensor *TfLiteInterpreterGetOutputTensor(const TfLiteInterpreter *interpreter,
                                                     int32_t index) {
  return TfLiteInterpreterGetTensor(interpreter, number_at(outputs_of(interpreter), index));
}

int32_t TfLiteInterpreterGetVariableTensorCount(const TfLiteInterpreter *interpreter) {
  return variables_of(interpreter).count;
}
TfLiteTensor *TfLiteInterpreterGetVariableTensor(const TfLiteInterpreter *interpreter,
                                                 int32_t index) {
  return TfLiteInterpreterGetTensor(interpreter, number_at(variables_of(interpreter), index));
}

TfLiteStatus TfLiteInterpreterResizeInputTensor(TfLiteInterpreter *interpreter, int32_t index,
                                                const int *dims, int32_t rank) {
  return rp_session_resize(session_of(interpreter), index, dims, rank);
}
TfLiteStatus TfLiteInterpreterAllocateTensors(TfLiteInterpreter *interpreter) {
  return rp_session_allocate(session_of(interpreter));
}
TfLiteStatus TfLiteInterpreterInvoke(TfLiteInterpreter *interpreter) {
  return rp_session_invoke(session_of(interpreter));
}
TfLiteStatus TfLiteInterpreterCancel(const TfLiteInterpreter *interpreter) {
  return rp_session_cancel(session_of(interpreter));
}

static rp_status reset_variables(rp_session *session) {
  RP_TRY(rp_session_open(session));
  rp_runner_reset_variables(session->runner);
  return RP_OK;
}

TfLiteStatus TfLiteInterpreterResetVariableTensors(TfLiteInterpreter *interpreter) {
  return RP_SESSION_CALL(session_of(interpreter), reset_variables(session_of(interpreter)));
}

/* Programs swap buffers between calls without allocating again, so a built plan is built anew. */
static rp_status bind(rp_session *session, int number, const TfLiteCustomAllocation *allocation,
                      int64_t flags) {
  RP_TRY(rp_session_open(session));
  RP_CHECK(allocation && allocation->data, "the allocation for tensor %d is NULL", number);
  RP_CHECK((flags & kTfLiteCustomAllocationFlagsSkipAlignCheck) ||
               (uintptr_t)allocation->data % RP_ALIGNMENT == 0,
           "the allocation for tensor %d is not aligned to %d bytes", number, RP_ALIGNMENT);
  const bool was_built = rp_runner_describe(session->runner).is_prepared;
  RP_TRY(rp_runner_bind(session->runner, number, allocation->data, allocation->bytes));
  return was_built ? rp_runner_prepare(session->runner) : RP_OK;
}

TfLiteStatus TfLiteInterpreterSetCustomAllocationForTensor(TfLiteInterpreter *interpreter,
                                                           int number,
                                                           const TfLiteCustomAllocation *allocation,
                                                           int64_t flags) {
  return RP_SESSION_CALL(session_of(interpreter),
                         bind(session_of(interpreter), number, allocation, flags));
}

/* ---- Buffer handles, which name a delegate's memory ---- */

TfLiteStatus TfLiteInterpreterSetBufferHandle(TfLiteInterpreter *interpreter, TfLiteTensor *tensor,
                                              TfLiteBufferHandle handle,
                                              TfLiteOpaqueDelegate *delegate) {
  (void)tensor, (void)delegate;
  if (handle == kTfLiteNullBufferHandle) return kTfLiteOk;
  return RP_SESSION_CALL(session_of(interpreter),
                         RP_FAIL(RP_UNSUPPORTED, "Redpoll's delegates have no buffer handles"));
}

TfLiteStatus TfLiteInterpreterEnsureTensorDataIsReadable(TfLiteInterpreter *interpreter,
                                                         int number) {
  return TfLiteInterpreterGetTensor(interpreter, number) ? kTfLiteOk : kTfLiteError;
}

TfLiteStatus TfLiteInterpreterGetBufferHandle(TfLiteInterpreter *interpreter, int number,
                                              TfLiteBufferHandle *handle,
                                              TfLiteOpaqueDelegate **delegate) {
  if (handle) *handle = kTfLiteNullBufferHandle;
  if (delegate) *delegate = NULL;
  return TfLiteInterpreterEnsureTensorDataIsReadable(interpreter, number);
}

void TfLiteSetAllowBufferHandleOutput(const TfLiteInterpreter *interpreter, bool is_allowed) {
  (void)interpreter, (void)is_allowed;
}
