/* Normalisations of float32 rows. The output may be the input itself, and no size is 0. */
#ifndef RP_KERNELS_NORMALIZE_H
#define RP_KERNELS_NORMALIZE_H

#include "kernels/family.h"

typedef struct rp_rows {
  const float *input;
  float *output;
  size_t count, length;
} rp_rows;

/* x * (bias + alpha * the sum of squares within `radius` of x) ^ -beta */
typedef struct rp_local_response {
  size_t radius; /* below the length */
  float bias, alpha, beta;
} rp_local_response;

/* sum / divisor * factor */
typedef struct rp_average {
  float divisor, factor;
} rp_average;

/* Shorter rows are summed in another order by kernels/fold.h. */
enum { RP_SHORTEST_NORM = 5, RP_NORM_SCALES = 2 };

/* With r = 1 / sqrt(variance + epsilon), a row x becomes x * r + (0 - mean * r) if it is centred,
 * or (x - mean) * r if it also subtracts first, and else x * r with the mean taken as 0. The scales
 * and then the bias follow; each has an element for each column, or is NULL. Every step is rounded,
 * and sums are taken as in kernels/fold.h, so the result has the bits of those operators run one by
 * one. */
typedef struct rp_standardization {
  bool centres, subtracts_first;
  rp_average mean, variance;
  float epsilon;
  const float *scales[RP_NORM_SCALES], *bias;
} rp_standardization;

typedef void rp_normalizer(rp_rows rows, float parameter);

typedef struct rp_normalize_kernels {
  rp_cpu_features needs;
  rp_normalizer *softmax;     /* of the input times the parameter */
  rp_normalizer *log_softmax; /* likewise */
  rp_normalizer *unit_length; /* divides by the L2 norm, or by the parameter if that is larger */
  /* `squares` has room for length + 2 * radius floats. */
  void (*local_response)(rp_rows rows, rp_local_response response, float *squares);
  /* Not in place, and for rows of RP_SHORTEST_NORM or more. */
  void (*standardize)(rp_rows rows, const rp_standardization *how);
} rp_normalize_kernels;

RP_DECLARE_FAMILY(normalize)

#endif
