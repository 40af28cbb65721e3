/* What a launch passes to its kernel: a pointer for each tensor, an rp_gpu_common, and the struct
 * of the kernel's own family. This file is C, OpenCL C and CUDA at once, so it includes nothing and
 * has only 32-bit fields. Sizes and strides count elements. */
#ifndef RP_GPU_KERNELS_ARGUMENTS_H
#define RP_GPU_KERNELS_ARGUMENTS_H

/* Tensors start at multiples of this many bytes. At least one more unit follows each, so a vector
 * may be read from its last element. */
#define RP_GPU_UNIT 64

enum {
  RP_GPU_MAX_TENSORS = 24,
  RP_GPU_MAX_AXES = 6,
  RP_GPU_MAX_OPERANDS = 5,
  RP_GPU_MAX_NUMBERS = 32,
  /* How many actions one launch may join. Each is a part of it. */
  RP_GPU_GEMV_PARTS = 3,
  RP_GPU_MOVE_PARTS = 2,
  RP_GPU_ROPE_AXES = 4
};

/* Turns a position among `lengths` into an offset. Axis 0 is the innermost. */
typedef struct rp_gpu_walk {
  int lengths[RP_GPU_MAX_AXES], strides[RP_GPU_MAX_AXES];
} rp_gpu_walk;

typedef struct rp_gpu_common {
  int items;                            /* work-items beyond these do nothing */
  unsigned offsets[RP_GPU_MAX_TENSORS]; /* in units, from each pointer to its tensor */
  /* The epilogue's. A walk leads from a position in the output to an operand's element. */
  rp_gpu_walk operands[RP_GPU_MAX_OPERANDS];
  float numbers[RP_GPU_MAX_NUMBERS];
} rp_gpu_common;

/* As rp_window. */
typedef struct rp_gpu_window {
  int size, stride, dilation, input, output, padding;
} rp_gpu_window;

/* Rows of `width` results, which are `blocks` vectors. */
typedef struct rp_gpu_map {
  int width, blocks;
} rp_gpu_map;

typedef struct rp_gpu_typed_map {
  rp_gpu_walk inputs[3];
} rp_gpu_typed_map;

typedef struct rp_gpu_image {
  int channels, blocks;
  rp_gpu_window rows, columns;
} rp_gpu_image;

typedef struct rp_gpu_gemm {
  rp_gpu_window rows, columns;
  int groups, channels, width; /* each group has `channels` inputs and `width` results */
  int tiles, blocks;           /* how many tiles cover the GEMM's rows, and its columns */
  int input_zero, weight_zero;
  int input_image, input_pixel, input_channel;
  int weight_first, weight_matrix, weight_block, weight_column, weight_row, weight_tap,
      weight_channel;
  int output_first, output_image, output_row, output_pixel;
  /* For gemm_tiled.cl: `batches` GEMMs of `length` rows. Each of the `splits` of the depth takes
   * `steps` turns through local memory. */
  int batches, length, splits, steps;
} rp_gpu_gemm;

/* As rp_standardization. */
typedef struct rp_gpu_norm {
  float mean_divisor, mean_factor, variance_divisor, variance_factor, epsilon;
} rp_gpu_norm;

/* A row of weights is `chunks` times 16 bytes. Each row of the input has `blocks` work-groups,
 * whose teams take `turns` columns each. */
typedef struct rp_gpu_gemv {
  int depth, chunks, blocks, turns, input_zero;
  int widths[RP_GPU_GEMV_PARTS], weight_zeros[RP_GPU_GEMV_PARTS];
  rp_gpu_norm norm;
} rp_gpu_gemv;

typedef struct rp_gpu_copy {
  int input_first, output_first;
  rp_gpu_walk from, to;
  unsigned item[2]; /* the bits of a fill, the low ones first */
} rp_gpu_copy;

/* As rp_slices. Each `run` elements of a quantised table share a scale. */
typedef struct rp_gpu_gather {
  int outer, length, inner, picks, run;
  unsigned node;
} rp_gpu_gather;

/* The box has the lengths of `to`, and may start at up to `last_starts`. */
typedef struct rp_gpu_update {
  int items[RP_GPU_MOVE_PARTS], last_starts[RP_GPU_MOVE_PARTS][RP_GPU_MAX_AXES];
  rp_gpu_walk to[RP_GPU_MOVE_PARTS];
} rp_gpu_update;

/* `to` leads to the first of a result's `length` elements, and `from` among them. */
typedef struct rp_gpu_reduction {
  int results, length, input_zero;
  float parameter;
  rp_gpu_walk from, to;
  rp_gpu_norm norm;
} rp_gpu_reduction;

/* As rp_rope, with an item for each pair of results. */
typedef struct rp_gpu_rope {
  int items[RP_GPU_MOVE_PARTS], half_lengths[RP_GPU_MOVE_PARTS];
  int dims[RP_GPU_MOVE_PARTS][RP_GPU_ROPE_AXES], first_columns[RP_GPU_MOVE_PARTS][8],
      strides[RP_GPU_MOVE_PARTS][RP_GPU_ROPE_AXES][8];
} rp_gpu_rope;

/* As rp_head_view. */
typedef struct rp_gpu_heads {
  rp_gpu_walk heads;
  int row, column;
} rp_gpu_heads;

typedef struct rp_gpu_attention {
  int queries, keys, blocks; /* a head's queries take `blocks` work-groups */
  rp_gpu_heads query, key, value, mask, output;
  float scale, numbers[4];
  float fill;         /* the score of a key that a bool closes */
  float closed_score; /* the most that a closed key can score */
} rp_gpu_attention;

#endif
