/* Reductions, softmax, the norms and dynamic-range quantisation, for kernels/reduce.cl. */
#include "gpu/encoder.h"
#include "gpu/sources.h"

/* A work-item alone takes a short fold, or any if the results are enough to fill the device. */
static void choose_team(rp_encoder *encoder, size_t length, size_t results, bool is_contiguous) {
  enum { LEAST_TEAM = 16, LEAST_GROUP = 128, BYTES_PER_MEMBER = 12, ITEMS_PER_UNIT = 1024 };
  const rp_gpu_properties *device = encoder->device;
  const size_t largest =
      rp_power_of_two_within(RP_MIN(device->largest_group, device->local_bytes / BYTES_PER_MEMBER));
  /* Along a row, a team also makes neighbours read neighbouring elements. */
  const size_t wanted =
      RP_MAX(device->compute_units * ITEMS_PER_UNIT / results, is_contiguous ? 32 : 1);
  size_t team = rp_power_of_two_within(RP_MIN(RP_MIN(wanted, largest), rp_divide_up(length, 2)));
  if (!device->is_gpu || team < LEAST_TEAM) team = 1;
  if (team > 1) encoder->group = RP_MAX(team, RP_MIN(LEAST_GROUP, largest));
  encoder->items = results * team;
  rp_define_number(encoder, "TEAM", team);
}

/* Folds input 0, seen in this shape. `axes` has a bit for each one that is folded. */
static rp_status end_launch(rp_encoder *encoder, const rp_shape *shape, uint32_t axes) {
  _Static_assert(RP_MAX_RANK <= 2 * RP_GPU_MAX_AXES, "chosen and other axes alternate at worst");
  const rp_tensor *input = encoder->action->inputs[0];
  rp_gpu_reduction *own = &encoder->launch->own.reduction;
  rp_gpu_walk *const walks[] = {&own->to, &own->from};
  int ranks[2] = {0};
  own->length = 1;
  for (int axis = shape->rank - 1; axis >= 0; axis--) {
    const bool is_chosen = axes >> axis & 1;
    rp_extend_walk(walks[is_chosen], &ranks[is_chosen], (size_t)shape->dims[axis],
                   (ptrdiff_t)rp_shape_span(shape, axis + 1, shape->rank));
    if (is_chosen) own->length *= shape->dims[axis];
  }
  own->results = (int)rp_count(input) / own->length;
  choose_team(encoder, (size_t)own->length, (size_t)own->results, own->from.strides[0] == 1);
  const bool is_integer = encoder->action->kind == RP_ACT_REDUCE && input->type != RP_FLOAT32;
  rp_pass_tensor(encoder, "INPUT", input);
  rp_define(encoder, "TOTAL", is_integer ? "INT64" : "float");
  rp_define_number(encoder, "TO_RANK", (size_t)ranks[0]);
  rp_define_number(encoder, "FROM_RANK", (size_t)ranks[1]);
  rp_define_number(encoder, "INPUT_IS_HALF",
                   rp_stored_type(encoder->partition, input) == RP_FLOAT16);
  rp_define_number(encoder, "INPUT_IS_BOOL", input->type == RP_BOOL);
  return RP_END_LAUNCH(encoder, reduction, rp_source_team, rp_source_row, rp_source_reduce);
}

static rp_status end_over_rows(rp_encoder *encoder, size_t length) {
  const size_t rows = rp_count(encoder->action->inputs[0]) / length;
  return end_launch(encoder, &(rp_shape){2, {(int32_t)rows, (int32_t)length}}, 1U << 1);
}

static rp_status encode_fold(rp_encoder *encoder) {
  static const char *const folds[][3] = {[RP_FOLD_SUM] = {"SUM", "0", "0"},
                                         [RP_FOLD_MAX] = {"LARGEST", "LONG_MIN", "-INFINITY"},
                                         [RP_FOLD_MIN] = {"SMALLEST", "LONG_MAX", "INFINITY"},
                                         [RP_FOLD_PRODUCT] = {"PRODUCT", "1", "1"}};
  const rp_action *action = encoder->action;
  const rp_tensor *input = action->inputs[0];
  rp_define(encoder, "METHOD", "REDUCE");
  rp_define(encoder, "FOLD", folds[action->reduce.kind][0]);
  rp_define(encoder, "IDENTITY", folds[action->reduce.kind][input->type == RP_FLOAT32 ? 2 : 1]);
  rp_define_number(encoder, "IS_MEAN", action->reduce.is_mean);
  rp_define_number(encoder, "GIVES_POSITION", action->reduce.gives_position);
  encoder->launch->own.reduction.input_zero = action->reduce.zero;
  return end_launch(encoder, &input->shape, action->reduce.axes);
}

static rp_status encode_softmax(rp_encoder *encoder) {
  static const char *const kinds[] = {"SOFTMAX", "LOG_SOFTMAX", "UNIT_LENGTH"};
  const rp_action *action = encoder->action;
  const rp_tensor *input = action->inputs[0];
  rp_define(encoder, "METHOD", kinds[action->softmax.kind]);
  encoder->launch->own.reduction.parameter = action->softmax.parameter;
  encoder->launch->own.reduction.input_zero = input->type == RP_FLOAT32 ? 0 : input->zero_point;
  return end_over_rows(encoder, (size_t)rp_tensor_dim(input, -1));
}

void rp_add_norm(rp_encoder *encoder, const rp_standardization *how, rp_gpu_norm *to) {
  static const char *const names[RP_NORM_TERMS] = {"FIRST_SCALE", "SECOND_SCALE", "SHIFT"};
  for (int i = 0; i < RP_NORM_TERMS; i++) {
    const rp_tensor *term = encoder->action->inputs[RP_FIRST_NORM_TERM + i];
    if (term) rp_pass_tensor(encoder, names[i], term);
  }
  rp_define_number(encoder, "CENTRES", how->centres);
  rp_define_number(encoder, "SUBTRACTS_FIRST", how->subtracts_first);
  *to = (rp_gpu_norm){how->mean.divisor, how->mean.factor, how->variance.divisor,
                      how->variance.factor, how->epsilon};
}

rp_status rp_encode_reduction(rp_encoder *encoder) {
  const rp_action *action = encoder->action;
  if (rp_has_epilogue(action)) RP_TRY(rp_add_epilogues(encoder));
  if (!rp_has_epilogue(action)) rp_pass_tensor(encoder, "OUTPUT", action->outputs[0]);
  if (action->kind == RP_ACT_REDUCE) return encode_fold(encoder);
  if (action->kind == RP_ACT_SOFTMAX) return encode_softmax(encoder);
  rp_define(encoder, "METHOD", "NORM");
  rp_add_norm(encoder, &action->norm.how, &encoder->launch->own.reduction.norm);
  return end_over_rows(encoder, action->norm.length);
}

rp_status rp_encode_quantization(rp_encoder *encoder, size_t length, rp_type type,
                                 rp_gpu_place values, rp_gpu_place steps) {
  rp_define(encoder, "METHOD", "QUANTIZE");
  rp_define_number(encoder, "IS_SYMMETRIC", encoder->action->gemm.problem.quantizes_symmetrically);
  rp_pass(encoder, "OUTPUT", rp_kernel_type(type), values);
  rp_pass(encoder, "STEPS", "float", steps);
  return end_over_rows(encoder, length);
}
