/* odml.rms_norm, and odml.group_norm where it is a layer normalisation: along the last axis. */
#include "kernels/normalize.h"
#include "ops/composite/fused.h"

enum { INPUT, WEIGHTS, BIAS };

static size_t row_length(const rp_tensor *input) {
  return (size_t)input->shape.dims[input->shape.rank - 1];
}

static bool fit(const rp_op_context *context, rp_fused *self) {
  const rp_tensor *input = context->inputs[INPUT];
  if (input->type != RP_FLOAT32 || input->shape.rank == 0) return false;
  for (int i = WEIGHTS; i < context->input_count; i++) {
    const rp_tensor *factors = context->inputs[i];
    if (factors->type != RP_FLOAT32 || rp_count(factors) != row_length(input)) return false;
  }
  self->output_shapes[0] = input->shape;
  return self->attributes.epsilon >= 0;
}

static rp_status prepare(rp_op_context *context, rp_fused *self) {
  (void)self;
  rp_node_of(context)->work.kernel = context->input_count > BIAS ? "layer-norm" : "rms-norm";
  return RP_OK;
}

typedef struct job {
  const rp_op_context *context;
  rp_standardization how;
} job;

static void normalize_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const job *work = opaque;
  const rp_op_context *context = work->context;
  const size_t length = row_length(context->inputs[INPUT]);
  const rp_rows rows = {(const float *)context->inputs[INPUT]->data + first * length,
                        (float *)context->outputs[0]->data + first * length, end - first, length};
  RP_KERNELS(context, normalize)->standardize(rows, work->how);
}

static void run(const rp_op_context *context, const rp_fused *self) {
  const size_t length = row_length(context->inputs[INPUT]);
  const job work = {context,
                    {self->attributes.epsilon, context->inputs[WEIGHTS]->data,
                     context->input_count > BIAS ? context->inputs[BIAS]->data : NULL}};
  rp_run_ranges(context, rp_count(context->inputs[INPUT]) / length, 40 + (double)length / 3,
                normalize_rows, &work);
}

const rp_fused_kernel rp_fused_rms_norm = {"odml.rms_norm", 2, 2, 1, fit, prepare, run, 0};
const rp_fused_kernel rp_fused_layer_norm = {"odml.group_norm", 3, 3, 1, fit, prepare, run, 0};
