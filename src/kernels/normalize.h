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

/* Without a bias: x / sqrt(mean(x^2) + epsilon) * weights. With one, the row's mean is first taken
 * from x, and the bias is added last. */
typedef struct rp_standardization {
  float epsilon;
  const float *weights, *bias;
} rp_standardization;

typedef void rp_normalizer(rp_rows rows, float parameter);

typedef struct rp_normalize_kernels {
  rp_normalizer *softmax;     /* of the input times the parameter */
  rp_normalizer *log_softmax; /* likewise */
  rp_normalizer *unit_length; /* divides by the L2 norm, or by the parameter if that is larger */
  /* `squares` has room for length + 2 * radius floats. */
  void (*local_response)(rp_rows rows, rp_local_response response, float *squares);
  void (*standardize)(rp_rows rows, rp_standardization how);
} rp_normalize_kernels;

RP_DECLARE_FAMILY(normalize)

#endif
