/* Chooses the algorithm for a problem. */
#include "gemm/algorithm.h"

/* The first that supports a problem gets it. They round differently, and a result must not depend
 * on the batch or the threads; so the order is fixed, and each states in `supports` where it pays.
 */
#define EACH_ALGORITHM(X) \
  X(quant_spec)           \
  X(blockwise_i8)         \
  X(int4)                 \
  X(depthwise)            \
  X(winograd_f32)         \
  X(winograd_i8)          \
  X(sparse)               \
  X(direct)

#define DECLARE(name) extern const rp_gemm_algorithm rp_gemm_##name;
#define LIST(name) &rp_gemm_##name,
EACH_ALGORITHM(DECLARE)
static const rp_gemm_algorithm *const algorithms[] = {EACH_ALGORITHM(LIST)};

/* The last one supports every problem, and declines none. */
static size_t find_algorithm(const rp_op_context *context, const rp_gemm_problem *problem,
                             size_t first) {
  while (!algorithms[first]->supports(context, problem)) first++;
  return first;
}

static rp_gemm_estimate estimate_with(const rp_op_context *context,
                                      const rp_gemm_algorithm *algorithm,
                                      const rp_gemm_problem *problem) {
  return algorithm->estimate ? algorithm->estimate(context, problem) : (rp_gemm_estimate){0};
}

static rp_status prepare_with(rp_op_context *context, const rp_gemm_algorithm *algorithm,
                              const rp_gemm_problem *problem, size_t scratch_start,
                              rp_gemm_plan **made) {
  rp_gemm_plan *plan = *made = rp_node_memory(context, 1, algorithm->plan_bytes);
  RP_HAVE(plan);
  const rp_gemm_estimate estimate = estimate_with(context, algorithm, problem);
  *plan = (rp_gemm_plan){.context = context,
                         .algorithm = algorithm,
                         .problem = *problem,
                         .input = *problem->input,
                         .output = *problem->output,
                         .cycles = estimate.cycles,
                         .takes_any_rows = estimate.takes_any_rows,
                         .call_at = scratch_start,
                         .name = algorithm->name,
                         .batch = RP_MAX(problem->batch, 1)};
  plan->problem.input = &plan->input;
  plan->problem.output = &plan->output;
  rp_choose_threads(context, plan);
  RP_TRY(algorithm->prepare(context, plan));
  return rp_schedule_tiles(context, plan);
}

static uint64_t count_multiply_adds(const rp_gemm_problem *problem) {
  return (uint64_t)rp_position_count(problem) * rp_tap_count(problem) * problem->weights.channels *
         problem->weights.columns * rp_group_count(problem) * RP_MAX(problem->batch, 1U) *
         RP_MAX(problem->repeats, 1U);
}

rp_status rp_gemm_prepare(rp_op_context *context, const rp_gemm_problem *problem,
                          size_t scratch_start, rp_gemm_plan **plan) {
  const uint64_t earlier = rp_node_of(context)->work.multiply_adds;
  rp_status status = RP_NOT_YET;
  for (size_t i = 0; status == RP_NOT_YET; i++) {
    i = find_algorithm(context, problem, i);
    status = prepare_with(context, algorithms[i], problem, scratch_start, plan);
  }
  RP_TRY(status);
  rp_node_of(context)->work =
      (struct rp_work){(*plan)->name, earlier + count_multiply_adds(problem)};
  return RP_OK;
}

rp_status rp_prepare_inner(rp_op_context *context, rp_gemm_plan *outer,
                           const rp_gemm_problem *problem, rp_gemm_plan **inner) {
  RP_TRY(rp_gemm_prepare(context, problem, rp_size_add(outer->call_at, outer->call_bytes), inner));
  outer->name = (*inner)->name;
  outer->batch = 1;
  outer->shares_batch = false;
  return RP_OK;
}

bool rp_gemm_find_tiling(const rp_op_context *context, const rp_gemm_problem *problem,
                         rp_tiling *tiling) {
  const rp_tensor *weights = problem->weights.tensor;
  const rp_gemm_estimate estimate =
      estimate_with(context, algorithms[find_algorithm(context, problem, 0)], problem);
  const rp_arithmetic_kind kind = rp_arithmetic_kind_of(problem);
  if (problem->is_fully_connected && rp_position_count(problem) == 1) {
    *tiling = (rp_tiling){.cycles = rp_gemv_cycles(weights->bytes), .is_by_columns = true};
  } else {
    const size_t weight_bytes =
        estimate.weight_bytes ? estimate.weight_bytes
                              : rp_count(weights) * (kind == RP_IN_FLOATS ? sizeof(float) : 1);
    *tiling = (rp_tiling){.inputs = rp_has_image_scales(problem) ? 0 : RP_INPUT(0),
                          .row_step = estimate.row_step,
                          .cycles = estimate.cycles * (double)RP_MAX(problem->batch, 1),
                          .weight_bytes = problem->batch ? 0 : weight_bytes};
  }
  /* A tile of a batch is whole GEMMs, each with weights of its own. */
  const bool is_constant = weights->is_constant && (!problem->bias || problem->bias->is_constant);
  return estimate.takes_any_rows && (is_constant || problem->batch);
}
