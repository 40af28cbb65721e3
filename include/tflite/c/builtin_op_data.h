/* The options that custom kernels borrow from convolutions and pooling, in LiteRT's layouts. */
#ifndef REDPOLL_TFLITE_C_BUILTIN_OP_DATA_H
#define REDPOLL_TFLITE_C_BUILTIN_OP_DATA_H

#include "tflite/c/common.h"

typedef enum TfLitePadding {
  kTfLitePaddingUnknown,
  kTfLitePaddingSame,
  kTfLitePaddingValid
} TfLitePadding;

/* An offset is what comes after the data in addition. */
typedef struct TfLitePaddingValues {
  int width, height, width_offset, height_offset;
} TfLitePaddingValues;

typedef enum TfLiteFusedActivation {
  kTfLiteActNone,
  kTfLiteActRelu,
  kTfLiteActReluN1To1,
  kTfLiteActRelu6,
  kTfLiteActTanh,
  kTfLiteActSignBit,
  kTfLiteActSigmoid
} TfLiteFusedActivation;

typedef struct TfLiteConvParams {
  TfLitePadding padding;
  int stride_width, stride_height;
  TfLiteFusedActivation activation;
  int dilation_width_factor, dilation_height_factor;
  TfLiteType quantized_bias_type;
} TfLiteConvParams;

typedef struct TfLiteTransposeConvParams {
  TfLitePadding padding;
  int stride_width, stride_height;
  TfLiteFusedActivation activation;
  TfLiteType quantized_bias_type;
} TfLiteTransposeConvParams;

typedef struct TfLitePoolParams {
  TfLitePadding padding;
  int stride_width, stride_height, filter_width, filter_height;
  TfLiteFusedActivation activation;
  struct {
    TfLitePaddingValues padding;
  } computed;
} TfLitePoolParams;

#endif
