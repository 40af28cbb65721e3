/* Entry `index` of any quantisation, whether it has lists or blocks. */
#ifndef RP_GRAPH_QUANTIZATION_H
#define RP_GRAPH_QUANTIZATION_H

#include "base/half.h"
#include "graph/type.h"

static inline float rp_scale_at(const rp_quantization *quantization, size_t index) {
  const rp_tensor *list = quantization->block_scales;
  if (!list) return quantization->scales[index];
  if (list->type == RP_FLOAT32) return ((const float *)list->data)[index];
  const uint16_t bits = ((const uint16_t *)list->data)[index];
  return list->type == RP_FLOAT16 ? rp_float_from_half(bits) : rp_float_from_bfloat(bits);
}

static inline int32_t rp_zero_point_at(const rp_quantization *quantization, size_t index) {
  if (!quantization->block_size) return quantization->zero_points[index];
  const rp_tensor *list = quantization->block_zero_points;
  return list ? (int32_t)rp_read_integer(list->data, list->type, index) : 0;
}

#endif
