/* A tensor's data and shape for a kernel's loops. An absent tensor has neither. */
#ifndef REDPOLL_TFLITE_KERNELS_INTERNAL_TENSOR_H
#define REDPOLL_TFLITE_KERNELS_INTERNAL_TENSOR_H

#include <vector>

#include "tflite/c/common.h"
#include "tflite/kernels/internal/types.h"

namespace tflite {

template <class T>
T *GetTensorData(TfLiteTensor *tensor) {
  return tensor ? static_cast<T *>(tensor->data.data) : nullptr;
}

template <class T>
const T *GetTensorData(const TfLiteTensor *tensor) {
  return tensor ? static_cast<const T *>(tensor->data.data) : nullptr;
}

inline RuntimeShape GetTensorShape(const TfLiteTensor *tensor) {
  return tensor ? RuntimeShape(tensor->dims->size, tensor->dims->data) : RuntimeShape();
}

inline RuntimeShape GetTensorShape(const std::vector<int32_t> &dims) {
  return RuntimeShape(static_cast<int>(dims.size()), dims.data());
}

}  // namespace tflite

#endif
