/* TensorFlow's attributes for a window that slides over the spatial axes of a tensor. */
#ifndef RP_OPS_FLEX_SLIDING_H
#define RP_OPS_FLEX_SLIDING_H

#include "ops/support/builtin.h"
#include "ops/support/window.h"

enum { RP_MAX_SLIDING_AXES = 3 };

typedef struct rp_sliding {
  int axes;
  bool is_same;
  rp_window windows[RP_MAX_SLIDING_AXES]; /* the last one goes along the width */
} rp_sliding;

/* For init: reads "padding", "strides" and the lists with these names; either may be NULL.
 * Each list has a 1 for the batch, an entry for each of `axes`, and a 1 for the channels. */
rp_status rp_read_sliding(rp_op_context *context, int axes, const char *sizes,
                          const char *dilations, rp_sliding *sliding);

/* The same for "ksize", with the lists in the order of "data_format". The operator's formula must
 * put the tensors' channels last. */
rp_status rp_read_pooling(rp_op_context *context, int axes, rp_sliding *sliding);

#define RP_POOLING_ATTRS "ksize: list(int); strides: list(int); padding: {'SAME', 'VALID'}; "
#define RP_FORMAT_2D "data_format: {'NHWC', 'NCHW'} = 'NHWC'"
#define RP_FORMAT_3D "data_format: {'NDHWC', 'NCDHW'} = 'NDHWC'"

/* For infer: fits the windows to the input, and gives the result's shape without the channels. */
rp_status rp_fit_sliding(rp_sliding *sliding, const rp_tensor *input, rp_shape *shape);

/* Returns the input position of a tap, which must be within rp_window_taps_inside. */
static inline size_t rp_tap_position(const rp_window *window, int32_t output, int32_t tap) {
  return (size_t)((int64_t)output * window->stride - window->padding +
                  (int64_t)tap * window->dilation);
}

#endif
