/* The interface between rewrites and operators: an rp_meaning says what a node computes, and an
 * rp_fusion says what has been fused into it. */
#ifndef RP_GRAPH_FUSION_H
#define RP_GRAPH_FUSION_H

#include <math.h>

#include "base/status.h"
#include "kernels/row.h"

/* The limits of a clamp, infinite where there is none. */
typedef struct rp_range {
  float min, max;
} rp_range;

#define RP_UNBOUNDED ((rp_range){-INFINITY, INFINITY})

/* The one clamp that does what `first` and then `second` do. */
static inline rp_range rp_range_compose(rp_range first, rp_range second) {
  return (rp_range){fminf(fmaxf(first.min, second.min), second.max),
                    fminf(fmaxf(first.max, second.min), second.max)};
}

/* Real zeros around the height (0) and width (1) of an NHWC tensor. */
typedef struct rp_padding {
  int32_t before[2], after[2];
} rp_padding;

typedef enum rp_meaning_kind {
  RP_MEANS_OTHER,
  RP_MEANS_CLAMP,          /* float32: input 0 clamped to `range` */
  RP_MEANS_SUM,            /* float32: input 0 plus input 1, clamped to `range` */
  RP_MEANS_DIFFERENCE,     /* float32: input 0 minus input 1, clamped to `range` */
  RP_MEANS_NEGATION,       /* float32 */
  RP_MEANS_JOIN,           /* float32 or bool: the inputs, one after the other along some axis */
  RP_MEANS_PADDING,        /* input 0, of rank 4, with `padding` and the same quantisation */
  RP_MEANS_WIDENING,       /* float16 input 0 as float32 */
  RP_MEANS_DEQUANTIZATION, /* the real values of input 0 */
  RP_MEANS_PRODUCT,        /* float32: input 0 times input 1 */
  RP_MEANS_QUOTIENT,       /* float32: input 0 divided by input 1, clamped to `range` */
  RP_MEANS_SQUARED_DIFFERENCE, /* float32 */
  RP_MEANS_SQUARE,             /* float32 */
  RP_MEANS_RSQRT,              /* float32 */
  RP_MEANS_TANH,               /* float32 */
  RP_MEANS_SOFTMAX,            /* float32: along the last axis, with a beta of 1 */
  RP_MEANS_MATRIX_PRODUCT,     /* float32: of the last two axes, maybe with `transposes_right` */
  RP_MEANS_CONVOLUTION,        /* float32: by input 1, plus input 2, clamped to `range` */
  /* These are known only after infer. */
  RP_MEANS_PERMUTATION,  /* axis i is axis order[i] of input 0 */
  RP_MEANS_BOX,          /* float32: a box within input 0, of its rank, from element `offset` */
  RP_MEANS_TILING,       /* input 0, repeated as a whole along each axis to the output's shape */
  RP_MEANS_INTERLEAVING, /* likewise, but each position is repeated in turn; the ranks are equal */
  RP_MEANS_LOOKUP,       /* a row of a table for each element of input `indices` */
  RP_MEANS_SELECTION,    /* float32: input 1 where input 0 holds, else input 2; all broadcast */
  RP_MEANS_TRUTH,        /* each element is 1 where that of input 0 is not 0, and else 0 */
  RP_MEANS_ROW_SUM,      /* float32: over the last axes of input 0 */
  RP_MEANS_ROW_MEAN,     /* likewise */
  RP_MEANS_BYTE_MAP,     /* 8 bits: input 0 looked up in `table` */
  RP_MEANS_BYTE_PAIR,    /* 8 bits: `kernel` of inputs 0 and 1, which cannot fail */
} rp_meaning_kind;

typedef struct rp_meaning {
  rp_meaning_kind kind;
  rp_range range;
  rp_padding padding;
  bool transposes_right;
  const int *order;
  size_t offset;
  int indices;
  int channel_axis; /* where a filter has its output channels */
  const uint8_t *table;
  rp_row_kernel *kernel;
  const void *parameters;
} rp_meaning;

/* Work that rewrites have moved into a node. In order: `padding` surrounds input 0, the operator
 * runs with its own activation, `range` clamps, input `addend` is added, `sum_range` clamps. */
typedef struct rp_fusion {
  rp_padding padding;
  rp_range range;
  int addend; /* an input with the output's shape, or 0 for none */
  rp_range sum_range;
  /* For a function of one tensor: its float32 result is multiplied by that tensor, or these 256
   * bytes replace its table. */
  bool is_gated;
  const uint8_t *table;
  bool dequantizes_weights; /* input 1 stands for its real values; there is no dynamic range */
} rp_fusion;

#endif
