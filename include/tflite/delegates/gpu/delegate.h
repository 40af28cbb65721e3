/* The GPU delegate's calls. Such a delegate selects Redpoll's GPU back end, which leaves to the
 * CPU what the device cannot run, or all if there is no device. */
#ifndef REDPOLL_TFLITE_DELEGATES_GPU_DELEGATE_H
#define REDPOLL_TFLITE_DELEGATES_GPU_DELEGATE_H

#include "tflite/c/common.h"

#ifdef __cplusplus
extern "C" {
#endif

enum TfLiteGpuInferenceUsage {
  TFLITE_GPU_INFERENCE_PREFERENCE_FAST_SINGLE_ANSWER,
  TFLITE_GPU_INFERENCE_PREFERENCE_SUSTAINED_SPEED,
  TFLITE_GPU_INFERENCE_PREFERENCE_BALANCED
};

enum TfLiteGpuInferencePriority {
  TFLITE_GPU_INFERENCE_PRIORITY_AUTO,
  TFLITE_GPU_INFERENCE_PRIORITY_MAX_PRECISION,
  TFLITE_GPU_INFERENCE_PRIORITY_MIN_LATENCY,
  TFLITE_GPU_INFERENCE_PRIORITY_MIN_MEMORY_USAGE
};

enum TfLiteGpuExperimentalFlags {
  TFLITE_GPU_EXPERIMENTAL_FLAGS_NONE = 0,
  TFLITE_GPU_EXPERIMENTAL_FLAGS_ENABLE_QUANT = 1,
  TFLITE_GPU_EXPERIMENTAL_FLAGS_CL_ONLY = 2,
  TFLITE_GPU_EXPERIMENTAL_FLAGS_GL_ONLY = 4,
  TFLITE_GPU_EXPERIMENTAL_FLAGS_ENABLE_SERIALIZATION = 8
};

/* Only the precision is read. float16 is allowed if `is_precision_loss_allowed` is positive, or if
 * it is -1 and the first priority is latency or memory. */
typedef struct TfLiteGpuDelegateOptionsV2 {
  int32_t is_precision_loss_allowed, inference_preference;
  int32_t inference_priority1, inference_priority2, inference_priority3;
  int64_t experimental_flags;
  int32_t max_delegated_partitions;
  const char *serialization_dir, *model_token;
} TfLiteGpuDelegateOptionsV2;

TFL_CAPI_EXPORT TfLiteGpuDelegateOptionsV2 TfLiteGpuDelegateOptionsV2Default(void);
/* `options` may be NULL. Both make the same delegate. */
TFL_CAPI_EXPORT TfLiteDelegate *TfLiteGpuDelegateV2Create(
    const TfLiteGpuDelegateOptionsV2 *options);
TFL_CAPI_EXPORT TfLiteDelegate *TfLiteGpuDelegateV2CreateAsync(
    const TfLiteGpuDelegateOptionsV2 *options);
TFL_CAPI_EXPORT void TfLiteGpuDelegateV2Delete(TfLiteDelegate *delegate);

#ifdef __cplusplus
}
#endif

#endif
