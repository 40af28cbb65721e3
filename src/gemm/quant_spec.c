/* The arithmetic of an rp_quant_spec: the input is rounded to int4, with a power of two as the step
 * of each run, and a float32 GEMM multiplies it by the real values of the int2 weights. */
#include "gemm/algorithm.h"
#include "kernels/sub_byte.h"

typedef struct quant_spec {
  rp_gemm_plan plan;
  rp_gemm_plan *inner;
  /* The weights with each row as a block, which can have a zero point that is not an integer. */
  rp_value weights;
  rp_quantization quantization;
  rp_tensor scales, zero_points;
  int32_t block_shape[2];
} quant_spec;

static bool supports(const rp_op_context *context, const rp_gemm_problem *problem) {
  (void)context;
  return problem->quant_spec.limit != 0;
}

static rp_status prepare(rp_op_context *context, rp_gemm_plan *plan) {
  quant_spec *self = (quant_spec *)plan;
  rp_gemm_problem real = plan->problem;
  const rp_tensor *stored = real.weights.tensor;
  const rp_quantization *q = stored->quantization;
  RP_TRY(rp_expect_type(real.input, "the input of a quant_spec", RP_FLOAT32));
  RP_CHECK(q && !q->block_size && q->axis == 0 && (size_t)q->count == real.weights.columns &&
               !rp_has_zero_points(q),
           "a quant_spec needs weights with one scale for each row, and no zero point");
  RP_CHECK(real.weights.channels % RP_INT4_RUN == 0,
           "a quant_spec needs rows of a multiple of %d weights, not %zu", RP_INT4_RUN,
           real.weights.channels);
  RP_TRY(rp_check_weight_scales(&real.weights));
  self->scales = (rp_tensor){.type = RP_FLOAT32,
                             .shape = {2, {q->count, 1}},
                             .data = (void *)q->scales,
                             .bytes = (size_t)q->count * sizeof(float)};
  self->zero_points = (rp_tensor){.type = RP_FLOAT32,
                                  .shape = {2, {1, 1}},
                                  .data = &plan->problem.quant_spec.zero_point,
                                  .bytes = sizeof(float)};
  self->block_shape[0] = 1;
  self->block_shape[1] = INT32_MAX;
  self->quantization = (rp_quantization){.count = q->count,
                                         .block_size = RP_BY_BLOCK_SHAPE,
                                         .block_scales = &self->scales,
                                         .block_zero_points = &self->zero_points,
                                         .block_shape = self->block_shape};
  self->weights = (rp_value){.view = *stored, .constancy = rp_value_of(stored)->constancy};
  self->weights.view.quantization = &self->quantization;
  real.weights.tensor = &self->weights.view;
  real.quant_spec = (rp_quant_spec){0};
  rp_scratch_part(&plan->call_bytes, plan->input.bytes);
  return rp_prepare_inner(context, plan, &real, &self->inner);
}

static void run(const rp_gemm_job *job) {
  quant_spec *self = (quant_spec *)job->plan;
  const rp_gemm_problem *problem = &self->plan.problem;
  /* Weights that are not constant may have moved. */
  self->weights.view.data = problem->weights.tensor->data;
  RP_KERNELS(job->context, sub_byte)
      ->round_to_int4((float *)job->call_scratch, job->call.input,
                      rp_count(problem->input) / RP_INT4_RUN, problem->quant_spec.limit);
  rp_gemm_run(
      job->context, self->inner,
      (rp_gemm_call){job->call_scratch, job->call.output, job->call.addend, job->call.rows});
}

const rp_gemm_algorithm rp_gemm_quant_spec = {"quant-spec", sizeof(quant_spec), supports,
                                              .prepare = prepare, .start = run};
