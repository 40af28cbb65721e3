/* The parameters that custom kernels borrow from LiteRT's convolutions and pooling. */
#ifndef REDPOLL_TFLITE_KERNELS_INTERNAL_TYPES_H
#define REDPOLL_TFLITE_KERNELS_INTERNAL_TYPES_H

#include <algorithm>
#include <cstdint>

#include "tflite/kernels/internal/runtime_shape.h"

namespace tflite {

enum class FusedActivationFunctionType : uint8_t { kNone, kRelu6, kRelu1, kRelu };
enum class PaddingType : uint8_t { kNone, kSame, kValid };

struct PaddingValues {
  int16_t width, height, width_offset, height_offset;
};

struct ConvParams {
  PaddingType padding_type;
  PaddingValues padding_values;
  int16_t stride_width, stride_height, dilation_width_factor, dilation_height_factor;
  int32_t input_offset, weights_offset, output_offset, output_multiplier;
  int output_shift;
  int32_t quantized_activation_min, quantized_activation_max;
  float float_activation_min, float_activation_max;
};

struct PoolParams {
  FusedActivationFunctionType activation;
  PaddingType padding_type;
  PaddingValues padding_values;
  int stride_height, stride_width, filter_height, filter_width;
  int32_t quantized_activation_min, quantized_activation_max;
  float float_activation_min, float_activation_max;
};

template <class T>
T ActivationFunctionWithMinMax(T value, T least, T most) {
  return std::min(std::max(value, least), most);
}

}  // namespace tflite

#endif
