/* The three kinds of kernels for products, among which encode_gemm.c chooses. */
#ifndef RP_GPU_GEMM_KERNELS_H
#define RP_GPU_GEMM_KERNELS_H

#include "gpu/gemm_weights.h"

/* With dynamic range, the elements of the input that share a step. */
static inline size_t rp_quantized_length(const rp_gemm_problem *problem) {
  return problem->quantizes_rows ? problem->weights.channels
                                 : rp_count(problem->input) / problem->images;
}

/* What the launches of a GEMM read: its input, maybe quantised into the partition's scratch memory.
 * What follows `scratch_bytes` there is free. */
typedef struct rp_gemm_source {
  rp_type type;
  rp_gpu_place values, steps;
  size_t scratch_bytes;
} rp_gemm_source;

/* Passes the input and the weights, and fills in all that does not depend on the tiles. */
rp_status rp_describe_gemm(rp_encoder *encoder, const rp_gemm_layout *how,
                           const rp_gemm_source *source);

rp_status rp_encode_gemv(rp_encoder *encoder, const rp_gemm_layout *first);
rp_status rp_encode_tiled_gemm(rp_encoder *encoder, const rp_gemm_layout *how,
                               const rp_gemm_source *source);

#endif
