/* How a custom kernel finds and measures its node's tensors. */
#ifndef REDPOLL_TFLITE_KERNELS_KERNEL_UTIL_H
#define REDPOLL_TFLITE_KERNELS_KERNEL_UTIL_H

#include <cstdint>
#include <limits>

#include "tflite/c/builtin_op_data.h"
#include "tflite/c/common.h"

namespace tflite {

namespace redpoll {

inline TfLiteTensor *Listed(const TfLiteContext *context, const TfLiteIntArray *numbers,
                            int index) {
  const bool is_there = numbers && index >= 0 && index < numbers->size &&
                        numbers->data[index] != kTfLiteOptionalTensor;
  return is_there ? &context->tensors[numbers->data[index]] : nullptr;
}

template <class Tensor>
TfLiteStatus Require(const TfLiteContext *context, const TfLiteIntArray *numbers, const char *role,
                     int index, Tensor **tensor) {
  *tensor = Listed(context, numbers, index);
  if (*tensor) return kTfLiteOk;
  context->ReportError(const_cast<TfLiteContext *>(context), "the node has no %s %d", role, index);
  return kTfLiteError;
}

}  // namespace redpoll

inline int NumInputs(const TfLiteNode *node) { return node->inputs ? node->inputs->size : 0; }
inline int NumOutputs(const TfLiteNode *node) { return node->outputs ? node->outputs->size : 0; }

/* These give null for a tensor that is absent. */
inline const TfLiteTensor *GetInput(const TfLiteContext *context, const TfLiteNode *node,
                                    int index) {
  return redpoll::Listed(context, node->inputs, index);
}
inline const TfLiteTensor *GetOptionalInputTensor(const TfLiteContext *context,
                                                  const TfLiteNode *node, int index) {
  return GetInput(context, node, index);
}
inline TfLiteTensor *GetVariableInput(TfLiteContext *context, const TfLiteNode *node, int index) {
  TfLiteTensor *tensor = redpoll::Listed(context, node->inputs, index);
  return tensor && tensor->is_variable ? tensor : nullptr;
}
inline TfLiteTensor *GetOutput(TfLiteContext *context, const TfLiteNode *node, int index) {
  return redpoll::Listed(context, node->outputs, index);
}
inline TfLiteTensor *GetTemporary(TfLiteContext *context, const TfLiteNode *node, int index) {
  return redpoll::Listed(context, node->temporaries, index);
}

/* And these report it. */
inline TfLiteStatus GetInputSafe(const TfLiteContext *context, const TfLiteNode *node, int index,
                                 const TfLiteTensor **tensor) {
  return redpoll::Require(context, node->inputs, "input", index, tensor);
}
inline TfLiteStatus GetOutputSafe(const TfLiteContext *context, const TfLiteNode *node, int index,
                                  TfLiteTensor **tensor) {
  return redpoll::Require(context, node->outputs, "output", index, tensor);
}
inline TfLiteStatus GetTemporarySafe(const TfLiteContext *context, const TfLiteNode *node,
                                     int index, TfLiteTensor **tensor) {
  return redpoll::Require(context, node->temporaries, "temporary", index, tensor);
}

inline int NumDimensions(const TfLiteTensor *tensor) { return tensor->dims->size; }
inline int SizeOfDimension(const TfLiteTensor *tensor, int axis) {
  return tensor->dims->data[axis];
}
inline bool HaveSameShapes(const TfLiteTensor *a, const TfLiteTensor *b) {
  return TfLiteIntArrayEqual(a->dims, b->dims);
}

inline int64_t NumElements(const TfLiteIntArray *dims) {
  int64_t count = 1;
  for (int axis = 0; axis < dims->size; axis++) count *= dims->data[axis];
  return count;
}
inline int64_t NumElements(const TfLiteTensor *tensor) { return NumElements(tensor->dims); }

inline bool IsConstantTensor(const TfLiteTensor *tensor) {
  return tensor->allocation_type == kTfLiteMmapRo;
}
inline bool IsConstantOrPersistentTensor(const TfLiteTensor *tensor) {
  return IsConstantTensor(tensor) || tensor->allocation_type == kTfLitePersistentRo;
}
inline bool IsDynamicTensor(const TfLiteTensor *tensor) {
  return tensor->allocation_type == kTfLiteDynamic;
}

/* For an output that invoke will resize. */
inline void SetTensorToDynamic(TfLiteTensor *tensor) {
  if (IsDynamicTensor(tensor)) return;
  TfLiteTensorDataFree(tensor);
  tensor->allocation_type = kTfLiteDynamic;
  tensor->data.data = nullptr;
}

template <class T>
void CalculateActivationRange(TfLiteFusedActivation activation, T *least, T *most) {
  const bool is_relu = activation == kTfLiteActRelu || activation == kTfLiteActRelu6;
  const bool is_unit = activation == kTfLiteActReluN1To1;
  *least = is_relu ? T(0) : is_unit ? T(-1) : std::numeric_limits<T>::lowest();
  *most = activation == kTfLiteActRelu6 ? T(6) : is_unit ? T(1) : std::numeric_limits<T>::max();
}

}  // namespace tflite

#endif
