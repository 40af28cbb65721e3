/* DEQUANTIZE: stored values, or narrow floats, as float32. And the debugging operator
 * NumericVerify, which subtracts the expected numbers from those. */
#include "graph/dequantization.h"
#include "ops/math/elementwise.h"
#include "ops/support/lowering.h"
#include "ops/support/quantization.h"

#define NARROW_FLOATS (RP_HALF_TYPES | RP_FLOAT8_TYPES)
#define TYPES (NARROW_FLOATS | RP_QUANTIZED_TYPES | RP_PACKED_TYPES | RP_T(INT32))

/* A block is scaled right after its cast, while it is in the cache. It starts at a whole byte. */
enum { BLOCK = 1024 };

typedef struct dequantize {
  rp_row_kernel *kernel; /* for one scale; else NULL */
  rp_conversion conversion;
  rp_cast cast;
  float tolerance; /* of NumericVerify, in steps */
} dequantize;

static rp_status infer(rp_op_context *context) {
  dequantize *self = context->state;
  const rp_tensor *input = context->inputs[0];
  RP_TRY(rp_expect_types(input, "the input", TYPES));
  self->cast = rp_cast_between(context, input->type, RP_FLOAT32);
  self->kernel = NULL;
  if (!rp_type_in(input->type, NARROW_FLOATS)) RP_TRY(rp_expect_scales(input, "the input"));
  const rp_integer_range range = rp_type_range(input->type);
  if (rp_type_in(input->type, RP_QUANTIZED_TYPES) && input->quantization->count == 1 &&
      !input->quantization->block_shape && input->zero_point >= range.min &&
      input->zero_point <= range.max) {
    const rp_convert_kernels *kernels = RP_KERNELS(context, convert);
    self->kernel = input->type == RP_INT16 ? kernels->dequantize_int16 : kernels->dequantize_bytes;
    self->conversion =
        (rp_conversion){.from = rp_stored_form_of(input, RP_UNBOUNDED), .scale = input->scale};
  }
  return rp_op_set_output(context, 0, RP_FLOAT32, &input->shape);
}

static void dequantize_blocks(const void *job, size_t first, size_t end, size_t thread) {
  (void)thread;
  const rp_op_context *context = job;
  const dequantize *self = context->state;
  const rp_tensor *input = context->inputs[0];
  const size_t last = RP_MIN(end * BLOCK, rp_count(input));
  for (size_t start = first * BLOCK; start < last; start += BLOCK) {
    const rp_row row = {.inputs = {(const char *)input->data + rp_type_bytes(input->type, start)},
                        .output = (float *)context->outputs[0]->data + start,
                        .count = RP_MIN(last - start, BLOCK)};
    if (self->kernel) {
      self->kernel(&self->conversion, &row);
    } else if (rp_type_in(input->type, RP_BLOCKWISE_TYPES)) {
      rp_dequantize_range(RP_KERNELS(context, table_row), input, start, row.count, row.output);
    } else {
      rp_cast_array(&self->cast, row.inputs[0], row.output, row.count);
      if (input->type == RP_INT32) rp_apply_scales(input, start, row.count, row.output);
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  const dequantize *self = context->state;
  const bool is_vector = self->kernel || self->cast.from == RP_FLOAT16;
  rp_run_ranges(context, rp_divide_up(rp_count(context->inputs[0]), BLOCK),
                BLOCK * (is_vector ? RP_VECTOR_COST : RP_SCALAR_COST), dequantize_blocks, context);
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const dequantize *self = context->state;
  const rp_tensor *input = context->inputs[0];
  rp_action *map;
  RP_TRY(rp_add_map(context, into, RP_EPILOGUE_TYPES | RP_T(FLOAT16) | RP_T(INT16), &map));
  if (input->type == RP_FLOAT16) return RP_OK;
  RP_SUPPORT(self->kernel, "there is no kernel for this kind of quantisation");
  rp_add_epilogue_step(map,
                       (rp_epilogue_step){.kind = RP_EPILOGUE_AFFINE,
                                          .numbers = {(float)input->zero_point, input->scale}});
  return RP_OK;
}

static rp_meaning describe(const rp_op_context *context) {
  return (rp_meaning){.kind = context->inputs[0]->type == RP_FLOAT16 ? RP_MEANS_WIDENING
                                                                     : RP_MEANS_DEQUANTIZATION};
}

const rp_operator rp_op_dequantize = {
    .op = {.name = "DEQUANTIZE",
           .inputs = "input",
           .outputs = "output",
           .state_size = sizeof(dequantize),
           .infer = infer,
           .invoke = invoke},
    .describe = describe,
    .lower = lower,
    .types = TYPES,
    .flags = RP_OP_SETS_TYPES,
    .block_shape_inputs = RP_INPUT(0),
    .notes = "There may be one scale, or one for each channel or for each block of any shape.",
};

/* ---- NumericVerify ---- */

static rp_status init_verify(rp_op_context *context) {
  const float least_enforced = 0.1F;
  dequantize *self = context->state;
  bool fails = false;
  RP_TRY(rp_op_attr_bool(context, "log_if_failed", &fails));
  RP_TRY(rp_op_attr_float(context, "tolerance", &self->tolerance));
  if (!fails || self->tolerance < least_enforced) self->tolerance = INFINITY;
  return RP_OK;
}

static rp_status infer_verify(rp_op_context *context) {
  RP_TRY(rp_expect_type(context->inputs[1], "the reference", RP_FLOAT32));
  RP_TRY(rp_expect_count(context->inputs[1], "the reference", rp_count(context->inputs[0])));
  return infer(context);
}

static rp_status invoke_verify(rp_op_context *context) {
  const dequantize *self = context->state;
  const float *reference = context->inputs[1]->data,
              limit = self->tolerance * context->inputs[0]->scale;
  float *output = context->outputs[0]->data;
  RP_TRY(invoke(context));
  for (size_t i = 0, count = rp_count(context->outputs[0]); i < count; i++) {
    const float value = output[i];
    output[i] -= reference[i];
    RP_CHECK(!(fabsf(output[i]) > limit),
             "the value at position %zu is %g, more than %g from the reference %g", i, value, limit,
             reference[i]);
  }
  return RP_OK;
}

const rp_operator rp_op_numeric_verify = {
    .op = {.name = "NumericVerify",
           .attrs = "tolerance: float = 0; log_if_failed: bool = false",
           .inputs = "input; reference",
           .outputs = "difference",
           .state_size = sizeof(dequantize),
           .init = init_verify,
           .infer = infer_verify,
           .invoke = invoke_verify},
    .types = TYPES,
    .flags = RP_OP_SETS_TYPES | RP_OP_STATEFUL,
    .notes =
        "With log_if_failed, a difference of more than `tolerance` steps is an error. It logs no "
        "statistics.",
};
