/* QUANTIZE: float32 to stored values, or stored values to those of another type or scale. */
#include "ops/math/elementwise.h"
#include "ops/support/lowering.h"
#include "ops/support/quantization.h"

#define STORED_TYPES (RP_QUANTIZED_TYPES | RP_T(INT32))

typedef struct quantize {
  rp_elementwise elementwise;
  bool is_general; /* several scales or a packed output, for which there is no kernel */
  rp_conversion conversion;
  rp_byte_table table;
} quantize;

static int32_t rescale(const rp_conversion *how, int32_t stored) {
  const int32_t steps = rp_saturate_int32((int64_t)stored - how->from.zero);
  return rp_store_steps(&how->to, rp_rescale(steps, how->multiplier));
}

static void int32_row(const void *parameters, const rp_row *row) {
  const int32_t *input = row->inputs[0];
  int32_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) output[i] = rescale(parameters, input[i]);
}

static rp_status choose_rescaling(rp_op_context *context, const rp_convert_kernels *kernels) {
  quantize *self = context->state;
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  rp_conversion *how = &self->conversion;
  RP_TRY(rp_expect_quantized(input, "the input"));
  how->from = rp_stored_form_of(input, RP_UNBOUNDED);
  how->multiplier = rp_multiplier_of((double)input->scale / output->scale);
  if (input->type == RP_INT32 || output->type == RP_INT32)
    return rp_use_wide_kernel(context, RP_INT32, RP_INT32, int32_row, how, RP_SCALAR_COST);
  if (input->type == RP_INT16) {
    return rp_use_kernel(
        context,
        output->type == RP_INT16 ? kernels->rescale_int16 : kernels->rescale_int16_to_bytes, how,
        RP_POLYNOMIAL_COST);
  }
  if (output->type == RP_INT16)
    return rp_use_kernel(context, kernels->rescale_bytes_to_int16, how, RP_POLYNOMIAL_COST);
  for (int32_t stored = how->from.min; stored <= how->from.max; stored++)
    self->table.results[(uint8_t)stored] = (uint8_t)rescale(how, stored);
  rp_finish_byte_table(&self->table);
  return rp_use_kernel(context, kernels->look_up, &self->table,
                       self->table.is_clamp ? RP_VECTOR_COST / 4 : RP_VECTOR_COST);
}

static rp_status choose(rp_op_context *context) {
  quantize *self = context->state;
  const rp_convert_kernels *kernels = RP_KERNELS(context, convert);
  const rp_tensor *output = context->outputs[0];
  RP_TRY(rp_expect_types(output, "the output", STORED_TYPES));
  RP_TRY(rp_expect_quantized(output, "the output"));
  self->conversion =
      (rp_conversion){.to = rp_stored_form_of(output, RP_UNBOUNDED), .scale = output->scale};
  if (context->inputs[0]->type != RP_FLOAT32) return choose_rescaling(context, kernels);
  return rp_use_kernel(context,
                       output->type == RP_INT16 ? kernels->quantize_int16 : kernels->quantize_bytes,
                       &self->conversion, RP_VECTOR_COST);
}

static rp_status infer(rp_op_context *context) {
  quantize *self = context->state;
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  RP_TRY(rp_expect_types(output, "the output", STORED_TYPES | RP_PACKED_TYPES));
  self->is_general =
      input->type == RP_FLOAT32 && output->quantization &&
      (output->quantization->count > 1 || !rp_type_in(output->type, RP_QUANTIZED_TYPES));
  if (!self->is_general) return rp_infer_elementwise(context, output->type, choose);
  RP_TRY(rp_op_set_output(context, 0, output->type, &input->shape));
  return rp_expect_scales(output, "the output");
}

static rp_status invoke(rp_op_context *context) {
  const quantize *self = context->state;
  if (!self->is_general) return rp_invoke_elementwise(context);
  const rp_tensor *output = context->outputs[0];
  const rp_quantization *q = output->quantization;
  const float *input = context->inputs[0]->data;
  const rp_integer_range range = rp_type_range(output->type);
  rp_scale_cursor at = rp_scale_cursor_at(output, 0);
  if (rp_type_in(output->type, RP_PACKED_TYPES)) memset(output->data, 0, output->bytes);
  for (size_t i = 0, count = rp_count(output); i < count; i++) {
    if (i == at.end) rp_scale_cursor_step(output, &at);
    const rp_stored_form form = {
        .zero = rp_zero_point_at(q, at.zero_point), .min = range.min, .max = range.max};
    rp_write_integer(output->data, output->type, i,
                     rp_store_steps(&form, roundf(input[i] / rp_scale_at(q, at.scale))));
  }
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const quantize *self = context->state;
  RP_SUPPORT(!self->is_general, "there is no kernel for this kind of quantisation");
  if (context->inputs[0]->type != RP_FLOAT32) return rp_lower_look_up(context, into, &self->table);
  rp_action *map;
  RP_TRY(rp_add_map(context, into, RP_EPILOGUE_TYPES, &map));
  rp_add_rounding(map, 1 / self->conversion.scale, self->conversion.to.bytes);
  return RP_OK;
}

static rp_tiling find_tiling(rp_op_context *context) {
  const quantize *self = context->state;
  return self->is_general ? (rp_tiling){0} : rp_find_elementwise_tiling(context);
}

const rp_operator rp_op_quantize = {
    .op = {.name = "QUANTIZE",
           .inputs = "input",
           .outputs = "output",
           .state_size = sizeof(quantize),
           .infer = infer,
           .invoke = invoke},
    .lower = lower,
    .find_tiling = find_tiling,
    .types = RP_T(FLOAT32) | STORED_TYPES,
    .in_place_inputs = RP_INPUT(0),
    .notes =
        "From float32 the output may also be packed, or have a scale for each channel or block.",
};
