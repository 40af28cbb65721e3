/* A GEMM as an action for a device. */
#include "gemm/arithmetic.h"
#include "ops/nn/layer.h"
#include "ops/support/lowering.h"

static void add_epilogue(const rp_op_context *context, const rp_gemm_problem *problem,
                         const rp_gemm_arithmetic *arithmetic, rp_action *action) {
  const int addend = rp_fusion_of(context)->addend;
  if (arithmetic->kind == RP_IN_BYTES) {
    rp_add_rounding(action, 1, arithmetic->output_format);
    return;
  }
  rp_add_clamp(action, problem->range);
  if (!addend) return;
  rp_add_epilogue_step(action, (rp_epilogue_step){.kind = RP_EPILOGUE_BINARY,
                                                  .function = RP_BINARY_ADD,
                                                  .operand = context->inputs[addend]});
  rp_add_clamp(action, problem->sum_range);
}

rp_status rp_lower_gemm(rp_op_context *context, rp_lowering *into, const rp_gemm_problem *problem,
                        rp_action **action) {
  rp_gemm_arithmetic arithmetic;
  const rp_tensor *weights = problem->weights.tensor;
  RP_TRY(rp_choose_arithmetic(context, problem, &arithmetic));
  RP_TRY(rp_expect_lowerable(problem->input, RP_EPILOGUE_TYPES));
  RP_TRY(rp_expect_lowerable(problem->output, RP_EPILOGUE_TYPES));
  RP_SUPPORT(weights->is_constant || weights->type == problem->input->type,
             "its %s weights are not a constant", rp_type_name(weights->type));
  RP_SUPPORT(!problem->bias || problem->bias->is_constant, "its bias is not a constant");
  RP_SUPPORT(problem->weights.channels > 0 && rp_count(problem->input) > 0, "its input is empty");
  rp_gemm_problem dense = *problem;
  rp_lay_out_output(&dense, rp_has_image_scales(problem));
  *action = rp_add_action(context, into, RP_ACT_GEMM);
  RP_HAVE(*action);
  (*action)->inputs[0] = problem->input;
  (*action)->inputs[1] = weights->is_constant ? NULL : weights;
  (*action)->outputs[0] = problem->output;
  (*action)->gemm.problem = dense;
  (*action)->gemm.pixel_stride = rp_group_count(problem) * problem->weights.channels;
  (*action)->gemm.channel_stride = 1;
  (*action)->gemm.is_dynamic_range = arithmetic.kind == RP_IN_DYNAMIC_RANGE;
  add_epilogue(context, problem, &arithmetic, *action);
  return RP_OK;
}
