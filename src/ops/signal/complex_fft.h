/* The Fourier transform of any number of complex values, in single or double precision. */
#ifndef RP_OPS_SIGNAL_COMPLEX_FFT_H
#define RP_OPS_SIGNAL_COMPLEX_FFT_H

#include "ops/signal/fft.h"

typedef struct rp_complex_fft {
  size_t length, points; /* `points` is the power of two that computes it */
  size_t work_bytes;     /* the working memory of one transform */
  double cycles;
  bool is_double;
  const rp_transform_kernels
      *kernels; /* NULL unless they take the length and the type as they are */
  rp_fft fft;
  const struct rp_complex_double *twiddles, *chirp, *filter;
} rp_complex_fft;

/* For prepare; `length` is at least 1. */
rp_status rp_prepare_complex_fft(rp_op_context *context, size_t length, rp_type type,
                                 rp_complex_fft *transform);

/* In place, on values that lie `stride` complex numbers apart. */
void rp_run_complex_fft(const rp_complex_fft *transform, void *values, size_t stride, void *work);

#endif
