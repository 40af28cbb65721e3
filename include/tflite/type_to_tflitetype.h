/* The tensor type of each C++ type. */
#ifndef REDPOLL_TFLITE_TYPE_TO_TFLITETYPE_H
#define REDPOLL_TFLITE_TYPE_TO_TFLITETYPE_H

#include <complex>
#include <cstdint>
#include <string>

#include "tflite/c/common.h"

namespace tflite {

template <class T>
constexpr TfLiteType typeToTfLiteType() {
  return kTfLiteNoType;
}

#define REDPOLL_TFLITE_TYPE(type, name)           \
  template <>                                     \
  constexpr TfLiteType typeToTfLiteType<type>() { \
    return kTfLite##name;                         \
  }
REDPOLL_TFLITE_TYPE(bool, Bool)
REDPOLL_TFLITE_TYPE(int8_t, Int8)
REDPOLL_TFLITE_TYPE(uint8_t, UInt8)
REDPOLL_TFLITE_TYPE(int16_t, Int16)
REDPOLL_TFLITE_TYPE(uint16_t, UInt16)
REDPOLL_TFLITE_TYPE(int32_t, Int32)
REDPOLL_TFLITE_TYPE(uint32_t, UInt32)
REDPOLL_TFLITE_TYPE(int64_t, Int64)
REDPOLL_TFLITE_TYPE(uint64_t, UInt64)
REDPOLL_TFLITE_TYPE(TfLiteFloat16, Float16)
REDPOLL_TFLITE_TYPE(TfLiteBFloat16, BFloat16)
REDPOLL_TFLITE_TYPE(float, Float32)
REDPOLL_TFLITE_TYPE(double, Float64)
REDPOLL_TFLITE_TYPE(std::complex<float>, Complex64)
REDPOLL_TFLITE_TYPE(std::complex<double>, Complex128)
REDPOLL_TFLITE_TYPE(std::string, String)
#undef REDPOLL_TFLITE_TYPE

}  // namespace tflite

#endif
