/* Kernels that stand in for the decomposition of a STABLEHLO_COMPOSITE.
 *
 * A name promises little: litert-torch hides factors and layouts in decompositions, and uses one
 * name for several things. So a kernel runs only once it has matched the decomposition in a trial.
 */
#ifndef RP_OPS_COMPOSITE_FUSED_H
#define RP_OPS_COMPOSITE_FUSED_H

#include "ops/array/moves.h"
#include "ops/nn/attention.h"

/* Those that some kernel reads; NaN where the node has none. */
typedef struct rp_composite_attributes {
  float epsilon, scale, cap, key_time_axis, value_time_axis;
  float key_update_time_axis, value_update_time_axis, is_ring;
} rp_composite_attributes;

enum { RP_MOST_FUSED_INPUTS = 7, RP_MOST_FUSED_OUTPUTS = 2 };

typedef struct rp_fused {
  rp_composite_attributes attributes;
  rp_shape output_shapes[RP_MOST_FUSED_OUTPUTS];
  union {
    rp_attention attention;
    bool transposes_update[RP_MOST_FUSED_OUTPUTS];
  };
} rp_fused;

typedef struct rp_fused_kernel {
  const char *composite;
  int least_inputs, most_inputs, outputs;
  /* Whether it takes these inputs, none of which is absent or empty; if so, it fills in `self`. The
   * outputs are float32. */
  bool (*fit)(const rp_op_context *context, rp_fused *self);
  rp_status (*prepare)(rp_op_context *context, rp_fused *self);
  void (*run)(const rp_op_context *context, const rp_fused *self);
  /* Unless this is 0, output i may lie in the memory of input first_updated + i. */
  int first_updated;
} rp_fused_kernel;

extern const rp_fused_kernel rp_fused_rms_norm, rp_fused_layer_norm, rp_fused_attention,
    rp_fused_transposed_attention, rp_fused_cache_update;

/* For infer, with a kernel that fits: runs it and the decomposition on made-up inputs, and tells
 * whether they agree. The decomposition is left without a plan. */
rp_status rp_try_fused_kernel(rp_op_context *context, const rp_fused_kernel *kernel, rp_fused *self,
                              rp_graph *decomposition, bool *agrees);

#endif
