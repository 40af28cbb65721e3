/* Weights that are stored as integers but multiplied as real numbers, scale * (weight - zero). They
 * become floats only on their way into a product, whose results are those of gemm_float.
 *
 * A stored panel has gemm_float's lanes. Each block along the depth is a vector of scales, maybe
 * one of zeros as floats, and then steps of one signed byte for each lane. */
#ifndef RP_KERNELS_GEMM_WEIGHT_ONLY_H
#define RP_KERNELS_GEMM_WEIGHT_ONLY_H

#include "kernels/gemm.h"

typedef struct rp_stored_panels {
  size_t blocks, block_steps; /* neither is 0 */
  bool has_zeros;
  bool has_nibbles; /* a byte holds two weights, the first in its low half */
} rp_stored_panels;

static inline size_t rp_stored_panel_bytes(rp_stored_panels layout, size_t lanes) {
  return layout.blocks * lanes * ((1 + layout.has_zeros) * sizeof(float) + layout.block_steps);
}

typedef struct rp_gemm_weight_only_kernels {
  /* Makes `count` panels for gemm_float. */
  void (*widen)(float *panels, const void *stored, size_t count, rp_stored_panels layout);
  /* For one row of one segment, whose weights are stored panels. */
  void (*multiply_row)(const rp_gemm *job, rp_stored_panels layout);
} rp_gemm_weight_only_kernels;

RP_DECLARE_FAMILY(gemm_weight_only)

#endif
