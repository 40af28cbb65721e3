/* SOFTMAX, LOG_SOFTMAX and L2_NORMALIZATION: normalise each row, along the last axis. Types other
 * than float32 and int16 are widened to float32 a few rows at a time. */
#include "kernels/normalize.h"

#include "base/half.h"
#include "kernels/convert.h"
#include "ops/reduce/softmax_int16.h"
#include "ops/support/lowering.h"
#include "ops/support/quantization.h"

enum { SOFTMAX, LOG_SOFTMAX, L2_NORMALIZATION };

/* Short rows are widened together, up to this many elements. */
enum { BLOCK = 2048 };

typedef struct normalize {
  rp_normalizer *run;
  float parameter;
  rp_conversion widening, narrowing;
  rp_softmax_int16 *fixed_point;
  size_t length, block_rows;
} normalize;

static rp_status init_int16(rp_op_context *context) {
  normalize *self = context->state;
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  RP_CHECK(input->zero_point == 0, "the zero point of the input is %d, but must be 0",
           input->zero_point);
  RP_CHECK(output->zero_point == 0 && fabsf(output->scale * 32768 - 1) <= 1e-3F,
           "the scale and zero point of the output are %g and %d, but must be 1/32768 and 0",
           output->scale, output->zero_point);
  self->fixed_point = rp_node_memory(context, 1, sizeof *self->fixed_point);
  RP_HAVE(self->fixed_point);
  rp_softmax_int16_init(self->fixed_point, self->parameter);
  return RP_OK;
}

/* Kernels get the input minus its zero point. Its scale is folded into beta, and cancels out in
 * L2_NORMALIZATION. */
static rp_status init_quantized(rp_op_context *context) {
  normalize *self = context->state;
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  RP_TRY(rp_expect_quantized(input, "the input"));
  RP_TRY(rp_expect_quantized(output, "the output"));
  if (rp_variant(context) != L2_NORMALIZATION) self->parameter *= input->scale;
  if (input->type == RP_INT16) return init_int16(context);
  self->widening =
      (rp_conversion){.from.bytes = rp_byte_format_of(input, RP_UNBOUNDED), .scale = 1};
  self->narrowing =
      (rp_conversion){.to = {.zero = output->zero_point, .min = INT16_MIN, .max = INT16_MAX},
                      .scale = output->scale};
  if (output->type != RP_INT16) self->narrowing.to.bytes = rp_byte_format_of(output, RP_UNBOUNDED);
  return RP_OK;
}

static rp_status init(rp_op_context *context) {
  enum { BETA = 0, ACTIVATION = 0 };
  normalize *self = context->state;
  const rp_normalize_kernels *kernels = RP_KERNELS(context, normalize);
  if (rp_variant(context) == SOFTMAX) {
    self->run = kernels->softmax;
    self->parameter = rp_fb_float(rp_builtin_options(context, RP_OPTIONS_SOFTMAX), BETA, 0);
  } else if (rp_variant(context) == LOG_SOFTMAX) {
    self->run = kernels->log_softmax;
    self->parameter = 1;
  } else {
    const int activation =
        rp_fb_byte(rp_builtin_options(context, RP_OPTIONS_L2_NORM), ACTIVATION, 0);
    RP_SUPPORT(activation == RP_NO_ACTIVATION, "fused activation number %d is not supported",
               activation);
    self->run = kernels->unit_length;
    self->parameter = 1e-6F;
  }
  const rp_type type = context->inputs[0]->type;
  const bool may_widen = rp_variant(context) == SOFTMAX && rp_type_in(type, RP_8_BIT_TYPES);
  if (!may_widen || context->outputs[0]->type != RP_INT16)
    RP_TRY(rp_expect_type(context->outputs[0], "the output", type));
  return rp_type_in(type, RP_QUANTIZED_TYPES) ? init_quantized(context) : RP_OK;
}

static rp_status infer(rp_op_context *context) {
  const rp_shape *shape = &context->inputs[0]->shape;
  RP_CHECK(shape->rank > 0, "the input is a scalar");
  return rp_op_set_output(context, 0, context->outputs[0]->type, shape);
}

static rp_status prepare(rp_op_context *context) {
  normalize *self = context->state;
  const rp_tensor *input = context->inputs[0];
  self->length = (size_t)input->shape.dims[input->shape.rank - 1];
  if (input->type == RP_FLOAT32 || input->type == RP_INT16) return RP_OK;
  self->block_rows = RP_MAX(BLOCK / self->length, 1);
  return rp_reserve_thread_scratch(
      context, rp_size_multiply(self->block_rows * self->length, sizeof(float)));
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const normalize *self = context->state;
  RP_TRY(rp_expect_lowerable(context->outputs[0], RP_EPILOGUE_TYPES));
  rp_action *action = rp_add_action(context, into, RP_ACT_SOFTMAX);
  RP_HAVE(action);
  action->softmax.kind = rp_variant(context) == SOFTMAX       ? RP_SOFTMAX
                         : rp_variant(context) == LOG_SOFTMAX ? RP_LOG_SOFTMAX
                                                              : RP_UNIT_LENGTH;
  action->softmax.parameter = self->parameter;
  if (context->outputs[0]->type != RP_FLOAT32)
    rp_add_rounding(action, 1 / self->narrowing.scale, self->narrowing.to.bytes);
  return RP_OK;
}

static void widen(const rp_op_context *context, size_t first, size_t count, void *block) {
  const normalize *self = context->state;
  const rp_tensor *input = context->inputs[0];
  const rp_convert_kernels *kernels = RP_KERNELS(context, convert);
  const rp_row row = {.inputs = {(const char *)input->data + rp_type_bytes(input->type, first)},
                      .output = block,
                      .count = count};
  (input->type == RP_FLOAT16 ? kernels->float16_to_float32 : kernels->dequantize_bytes)(
      &self->widening, &row);
}

static void narrow(const rp_op_context *context, size_t first, size_t count, const float *block) {
  const normalize *self = context->state;
  const rp_tensor *output = context->outputs[0];
  const rp_convert_kernels *kernels = RP_KERNELS(context, convert);
  void *to = (char *)output->data + rp_type_bytes(output->type, first);
  if (output->type == RP_FLOAT16) {
    for (size_t i = 0; i < count; i++) ((uint16_t *)to)[i] = rp_half_from_float(block[i]);
  } else {
    (output->type == RP_INT16 ? kernels->quantize_int16 : kernels->quantize_bytes)(
        &self->narrowing, &(rp_row){.inputs = {block}, .output = to, .count = count});
  }
}

static void run_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  const rp_op_context *context = opaque;
  const normalize *self = context->state;
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  const size_t length = self->length;
  if (input->type == RP_FLOAT32) {
    self->run((rp_rows){(const float *)input->data + first * length,
                        (float *)output->data + first * length, end - first, length},
              self->parameter);
  } else if (input->type == RP_INT16) {
    for (size_t at = first * length; at < end * length; at += length)
      rp_softmax_int16_row(self->fixed_point, (const int16_t *)input->data + at,
                           (int16_t *)output->data + at, length);
  } else {
    float *block = (float *)rp_thread_scratch(context, thread);
    for (size_t row = first; row < end; row += self->block_rows) {
      const size_t rows = RP_MIN(self->block_rows, end - row);
      widen(context, row * length, rows * length, block);
      self->run((rp_rows){block, block, rows, length}, self->parameter);
      narrow(context, row * length, rows * length, block);
    }
  }
}

static double element_cycles(const rp_op_context *context) {
  const normalize *self = context->state;
  return self->fixed_point ? 10 : rp_variant(context) == L2_NORMALIZATION ? 0.4 : 1.2;
}

static rp_status invoke(rp_op_context *context) {
  const normalize *self = context->state;
  rp_run_ranges(context, rp_count(context->inputs[0]) / self->length,
                30 + element_cycles(context) * (double)self->length, run_rows, context);
  return RP_OK;
}

static void run_tile(const rp_op_context *context, rp_interval rows) {
  const normalize *self = context->state;
  const rp_interval part =
      rp_items_of_rows(context, rows, rp_count(context->inputs[0]) / self->length);
  run_rows(context, part.first, part.end, 0);
}

static rp_tiling find_tiling(rp_op_context *context) {
  return (rp_tiling){.run = run_tile,
                     .inputs = RP_INPUT(0),
                     .cycles = element_cycles(context) * (double)rp_count(context->inputs[0])};
}

static rp_meaning describe(const rp_op_context *context) {
  const bool is_plain = rp_variant(context) == SOFTMAX && context->inputs[0]->type == RP_FLOAT32 &&
                        ((const normalize *)context->state)->parameter == 1;
  return (rp_meaning){.kind = is_plain ? RP_MEANS_SOFTMAX : RP_MEANS_OTHER};
}

#define NORMALIZATION(op_name, kind, more_types, text)                                     \
  {                                                                                        \
    .op = {.name = (op_name),                                                              \
           .inputs = "input",                                                              \
           .outputs = "output",                                                            \
           .state_size = sizeof(normalize),                                                \
           .init = init,                                                                   \
           .infer = infer,                                                                 \
           .invoke = invoke},                                                              \
    .prepare = prepare, .lower = lower, .describe = describe, .find_tiling = find_tiling,  \
    .types = RP_T(FLOAT32) | RP_T(FLOAT16) | (more_types), .in_place_inputs = RP_INPUT(0), \
    .variant = (kind), .notes = (text)                                                     \
  }

const rp_operator rp_op_softmax =
    NORMALIZATION("SOFTMAX", SOFTMAX, RP_QUANTIZED_TYPES,
                  "An 8-bit input may have an int16 output, which is computed in float32.");
const rp_operator rp_op_log_softmax =
    NORMALIZATION("LOG_SOFTMAX", LOG_SOFTMAX, RP_8_BIT_TYPES, NULL);
const rp_operator rp_op_l2_normalization =
    NORMALIZATION("L2_NORMALIZATION", L2_NORMALIZATION, RP_8_BIT_TYPES,
                  "A norm below 1e-6 counts as 1e-6. There is no fused activation.");
