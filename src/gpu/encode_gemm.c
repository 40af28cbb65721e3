/* Convolutions and matrix products: what their launches share, and those of
 * kernels/gemm_direct.cl. */
#include "gpu/gemm_kernels.h"
#include "gpu/sources.h"

rp_status rp_describe_gemm(rp_encoder *encoder, const rp_gemm_layout *how,
                           const rp_gemm_source *source) {
  const rp_action *action = encoder->action;
  const rp_gemm_problem *problem = how->problem;
  rp_gpu_gemm *to = &encoder->launch->own.gemm;
  memcpy(&to->rows, &problem->windows[RP_HEIGHT_AXIS], sizeof to->rows);
  memcpy(&to->columns, &problem->windows[RP_WIDTH_AXIS], sizeof to->columns);
  to->groups = problem->has_groups ? (int)how->matrices : 1;
  to->channels = (int)problem->weights.channels;
  to->width = (int)how->columns;
  to->input_zero = problem->input->type == RP_FLOAT32 ? 0 : problem->input->zero_point;
  to->input_image =
      to->rows.input * to->columns.input * (int)rp_group_count(problem) * to->channels;
  to->input_pixel = (int)action->gemm.pixel_stride;
  to->input_channel = (int)action->gemm.channel_stride;
  to->output_first = (int)action->gemm.output_offset;
  to->output_image = (int)problem->output_image_stride;
  to->output_row = (int)problem->output_strides[RP_HEIGHT_AXIS];
  to->output_pixel = (int)problem->output_strides[RP_WIDTH_AXIS];
  rp_define_number(encoder, "IS_POINTWISE",
                   to->rows.input == 1 && rp_is_pointwise(&problem->windows[RP_HEIGHT_AXIS]) &&
                       rp_is_pointwise(&problem->windows[RP_WIDTH_AXIS]));
  rp_define(encoder, "INPUT_CHANNEL", to->input_channel == 1 ? "1" : "a.input_channel");
  rp_pass(encoder, "INPUT", rp_kernel_type(source->type), source->values);
  if (how->is_dynamic_range) {
    rp_pass(encoder, "STEPS", "float", source->steps);
    rp_define_number(encoder, "QUANTIZES_ROWS", problem->quantizes_rows);
  }
  if (action->gemm.pairs)
    RP_TRY(rp_pass_table(encoder, "PAIRS", "int", action->gemm.pairs,
                         problem->images * 2 * sizeof(int32_t)));
  RP_TRY(rp_pass_weights(encoder, how, true));
  rp_describe_weights(how, to);
  return RP_OK;
}

/* A CPU has registers for six rows of two vectors. A GPU first needs enough work-items. */
static size_t choose_rows(const rp_gpu_properties *device, const rp_gemm_layout *how,
                          size_t positions) {
  enum { ITEMS_PER_UNIT = 1024 };
  if (device->wants_plain_kernels || positions < 4) return 1;
  if (!device->is_gpu) return how->is_integer || how->is_depthwise ? 4 : 6;
  const size_t vectors = rp_count(how->problem->output) / how->lanes,
               rows = vectors / (device->compute_units * ITEMS_PER_UNIT);
  return rp_power_of_two_within(RP_CLAMP(rows, how->is_depthwise ? 1 : 2, 4));
}

static rp_status encode_direct(rp_encoder *encoder, const rp_gemm_layout *how,
                               const rp_gemm_source *source) {
  enum { MOST_UNROLLED_TAPS = 5 };
  const rp_gpu_properties *device = encoder->device;
  const bool is_packed = how->problem->weights.tensor->is_constant;
  rp_gpu_gemm *to = &encoder->launch->own.gemm;
  RP_TRY(rp_describe_gemm(encoder, how, source));
  rp_use_lanes(encoder, (int)how->lanes, how->columns);
  encoder->is_aligned &= is_packed;
  const size_t lines = how->is_depthwise ? (size_t)to->rows.output : 1;
  const size_t positions = (size_t)to->rows.output / lines * (size_t)to->columns.output;
  const size_t rows = choose_rows(device, how, positions);
  to->blocks = (int)rp_divide_up(how->columns, how->lanes);
  to->tiles = (int)rp_divide_up(positions, rows);
  encoder->items =
      how->problem->images * lines * (size_t)to->tiles * (size_t)to->groups * (size_t)to->blocks;
  const bool reads_fours = device->is_gpu && to->input_channel == 1 && to->channels % 4 == 0;
  rp_define_number(encoder, "DEPTH", reads_fours ? 4 : 1);
  rp_define_number(encoder, "ROWS", rows);
  rp_define_number(encoder, "STARTS_WITH_BIASES", true);
  rp_define_number(encoder, "IS_DEPTHWISE", how->is_depthwise);
  rp_define_number(encoder, "IS_PLAIN", device->wants_plain_kernels);
  rp_define(encoder, "WEIGHT_ZERO", is_packed ? "0" : "a.weight_zero");
  rp_define_number(encoder, "HAS_ADJACENT_COLUMNS", is_packed || how->column_stride == 1);
  if (how->is_depthwise && device->is_gpu && to->rows.size == to->columns.size &&
      to->rows.size <= MOST_UNROLLED_TAPS)
    rp_define_number(encoder, "TAPS", (size_t)to->rows.size);
  RP_TRY(rp_add_epilogues(encoder));
  return RP_END_LAUNCH(encoder, gemm, rp_source_gemm_terms, rp_source_gemm_direct);
}

/* Takes a launch of its own, after which the encoder starts on the next. */
static rp_status quantize_input(rp_encoder *encoder, const rp_gemm_layout *how,
                                rp_gemm_source *to) {
  rp_gpu_memory *scratch = &encoder->partition->scratch;
  const size_t count = rp_count(how->problem->input), length = rp_quantized_length(how->problem);
  to->type = how->is_by_columns ? RP_INT8 : RP_INT16;
  to->values = (rp_gpu_place){scratch, 0};
  to->steps = (rp_gpu_place){scratch, rp_padded_bytes(rp_type_bytes(to->type, count))};
  to->scratch_bytes = to->steps.offset + rp_padded_bytes(count / length * 2 * sizeof(float));
  scratch->bytes = RP_MAX(scratch->bytes, to->scratch_bytes);
  RP_TRY(rp_encode_quantization(encoder, length, to->type, to->values, to->steps));
  rp_start_launch(encoder->partition, encoder->action, encoder);
  return RP_OK;
}

rp_status rp_encode_gemm(rp_encoder *encoder) {
  const rp_partition *partition = encoder->partition;
  const rp_tensor *input = encoder->action->inputs[0];
  const rp_gemm_layout how = rp_lay_out_gemm(partition, encoder->action);
  if (rp_is_gemv(partition, encoder->action)) return rp_encode_gemv(encoder, &how);
  rp_gemm_source source = {rp_stored_type(partition, input),
                           .values = rp_gpu_tensor_of(partition, input)->place};
  if (how.is_dynamic_range) RP_TRY(quantize_input(encoder, &how, &source));
  return (how.is_by_columns ? rp_encode_tiled_gemm : encode_direct)(encoder, &how, &source);
}
