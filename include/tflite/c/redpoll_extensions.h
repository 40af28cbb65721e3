/* What Redpoll's C++ headers need beyond TensorFlow Lite's C API. LiteRT has none of these. */
#ifndef REDPOLL_TFLITE_C_REDPOLL_EXTENSIONS_H
#define REDPOLL_TFLITE_C_REDPOLL_EXTENSIONS_H

#include "tflite/c/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Tensors must be allocated again afterwards. */
TFL_CAPI_EXPORT TfLiteStatus RedpollInterpreterSetNumThreads(TfLiteInterpreter *interpreter,
                                                             int32_t threads);

/* These describe the main graph as the file has it. The name is NULL for an index out of range. */
TFL_CAPI_EXPORT int32_t RedpollInterpreterGetTensorCount(const TfLiteInterpreter *interpreter);
TFL_CAPI_EXPORT int32_t RedpollInterpreterGetNodeCount(const TfLiteInterpreter *interpreter);
TFL_CAPI_EXPORT const char *RedpollInterpreterGetOperatorName(const TfLiteInterpreter *interpreter,
                                                              int32_t index);

/* The number in the file of a signature's input or output, or -1. */
TFL_CAPI_EXPORT int32_t RedpollSignatureRunnerGetTensorIndex(const TfLiteSignatureRunner *runner,
                                                             bool is_input, const char *name);

#ifdef __cplusplus
}
#endif

#endif
