/* The form in which a product's weights, biases and scales lie on a device. It does not depend on
 * the size of the input, so that they go up once and serve every shape. */
#ifndef RP_GPU_GEMM_WEIGHTS_H
#define RP_GPU_GEMM_WEIGHTS_H

#include "gpu/encoder.h"

typedef struct rp_gemm_layout {
  const rp_gemm_problem *problem;
  bool is_integer, is_dynamic_range;
  /* For the tiled GEMM and the GEMV, constant weights lie by columns: each tap's `channels` padded
   * to fours, and a column's `column_length` padded to 16 bytes. For the direct kernels they lie in
   * blocks of `lanes` columns. */
  bool is_by_columns, is_depthwise, interleaves_blocks;
  size_t matrices, columns, lanes; /* as the kernel sees them */
  ptrdiff_t column_stride;         /* where they are stored */
  size_t channels, column_length;
  rp_type type;       /* on the device */
  bool is_as_stored;  /* so they need no packing */
  rp_scale_runs runs; /* if integers stand for real weights there; or zeros */
  /* What packing takes from an integer weight, and the zero point that it then has. */
  int32_t weight_offset, weight_zero;
} rp_gemm_layout;

rp_gemm_layout rp_lay_out_gemm(const rp_partition *partition, const rp_action *action);

/* Uploads what is not there yet, and passes WEIGHTS and the tensors of kernels/gemm_terms.cl. Only
 * the launch's first part gives them their names. The direct kernels also get their ZEROS. */
rp_status rp_pass_weights(rp_encoder *encoder, const rp_gemm_layout *how, bool is_first_part);

/* Fills in the fields that start with weight_. */
void rp_describe_weights(const rp_gemm_layout *how, rp_gpu_gemm *to);

/* Defines what kernels/gemm_words.cl needs, and returns the zero point of the input's words. */
int rp_define_words(rp_encoder *encoder, const rp_gemm_layout *how, size_t per_word);

#endif
