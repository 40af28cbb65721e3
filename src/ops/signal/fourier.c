/* The transform of complex numbers along one axis. The formulas of FFT and its kin are made of it.
 */
#include "ops/array/moves.h"
#include "ops/signal/complex_fft.h"

enum { INPUT, AXIS };

typedef struct fourier {
  rp_complex_fft transform;
  int axis;
} fourier;

static rp_status infer(rp_op_context *context) {
  int64_t axis;
  RP_TRY(rp_read_scalar(context->inputs[AXIS], "the axis", &axis));
  RP_TRY(rp_resolve_axis(axis, context->inputs[INPUT]->shape.rank,
                         &((fourier *)context->state)->axis));
  return rp_infer_like_input(context);
}

static rp_status prepare(rp_op_context *context) {
  fourier *self = context->state;
  const rp_tensor *input = context->inputs[INPUT];
  if (rp_count(input) == 0) return RP_OK;
  RP_TRY(rp_prepare_complex_fft(context, (size_t)input->shape.dims[self->axis], input->type,
                                &self->transform));
  return rp_reserve_thread_scratch(context, self->transform.work_bytes);
}

static void transform_lines(const void *job, size_t first, size_t end, size_t thread) {
  const rp_op_context *context = job;
  const fourier *self = context->state;
  const rp_tensor *output = context->outputs[0];
  const size_t inner = rp_shape_span(&output->shape, self->axis + 1, output->shape.rank);
  for (size_t line = first; line < end; line++) {
    const size_t start = line / inner * inner * self->transform.length + line % inner;
    rp_run_complex_fft(&self->transform, (char *)output->data + rp_type_bytes(output->type, start),
                       inner, rp_thread_scratch(context, thread));
  }
}

static rp_status invoke(rp_op_context *context) {
  const rp_complex_fft *transform = &((const fourier *)context->state)->transform;
  rp_copy_operand(context);
  rp_run_long_ranges(context, rp_count(context->outputs[0]) / transform->length, transform->cycles,
                     transform_lines, context);
  return RP_OK;
}

const rp_operator rp_op_fourier = {
    .op = {.name = "Redpoll>Fourier",
           .attrs = "T: type",
           .inputs = "input: T; axis: int32",
           .outputs = "output: T",
           .state_size = sizeof(fourier),
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .types = RP_COMPLEX_TYPES,
    .shape_inputs = RP_INPUT(AXIS),
    .in_place_inputs = RP_INPUT(INPUT),
    .notes = "For formulas: the transform along one axis. Powers of two in complex64 are fastest.",
};
