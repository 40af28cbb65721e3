/* FULLY_CONNECTED: the input, cut into rows as long as those of the weights, times their transpose.
 */
#include "format/flexbuffer.h"
#include "ops/nn/layer.h"
#include "ops/support/quantization.h"

enum { INPUT, WEIGHTS, BIAS };

typedef struct fully_connected {
  rp_gemm_plan *plan;
  rp_range range;
  bool keeps_rank, is_asymmetric, is_shuffled, sums_in_int32;
  size_t rows;
  rp_value unshuffled;
  rp_quant_spec quant_spec;
} fully_connected;

/* An early format for LSTM cells: blocks of 4 rows by 16 columns, with the sign bit flipped. */
static rp_status unshuffle(rp_op_context *context) {
  enum { BLOCK_ROWS = 4, BLOCK_DEPTH = 16 };
  fully_connected *self = context->state;
  const rp_tensor *weights = context->inputs[WEIGHTS];
  RP_TRY(rp_expect_type(weights, "shuffled weights", RP_UINT8));
  RP_TRY(rp_expect_rank(weights, "the weights", 2));
  RP_SUPPORT(weights->is_constant, "shuffled weights must be stored in the model");
  const size_t rows = (size_t)weights->shape.dims[0], depth = (size_t)weights->shape.dims[1];
  RP_CHECK(rows % BLOCK_ROWS == 0 && depth % BLOCK_DEPTH == 0,
           "shuffled weights %s are not whole blocks of 4 by 16", RP_SHAPE_TEXT(&weights->shape));
  uint8_t *plain = rp_node_memory(context, rows, depth);
  RP_HAVE(plain);
  const uint8_t *stored = weights->data;
  for (size_t i = 0; i < rows * depth; i++) {
    const size_t block = i / ((size_t)BLOCK_ROWS * BLOCK_DEPTH),
                 blocks_across = depth / BLOCK_DEPTH;
    const size_t row = block / blocks_across * BLOCK_ROWS + i / BLOCK_DEPTH % BLOCK_ROWS;
    plain[row * depth + block % blocks_across * BLOCK_DEPTH + i % BLOCK_DEPTH] = stored[i] ^ 0x80;
  }
  self->unshuffled.view = *weights;
  self->unshuffled.view.data = plain;
  rp_value_set_constancy(&self->unshuffled, RP_FIXED_FOR_INTERPRETER);
  return RP_OK;
}

static rp_status find_entry(rp_op_context *context, rp_string stored, const char *key,
                            rp_attr_item *item) {
  rp_attr_value value;
  const rp_status status =
      rp_flex_find(stored, rp_string_of(key), &rp_node_of(context)->memory, &value);
  if (status != RP_OK) rp_error_prefix("its quant_spec: ");
  RP_TRY(status);
  RP_CHECK(value.form == RP_VALUE_SINGLE, "its quant_spec needs one value for \"%s\"", key);
  *item = value.items[0];
  return RP_OK;
}

/* `stored` is the option's FlexBuffer. */
static rp_status read_quant_spec(rp_op_context *context, rp_string stored,
                                 rp_quant_spec *quant_spec) {
  rp_attr_item name, dilation;
  RP_TRY(find_entry(context, stored, "spec", &name));
  RP_CHECK(name.kind == RP_ATTR_STRING, "the \"spec\" of its quant_spec is not a string");
  const bool is_centred = rp_string_equal(name.text, rp_string_of("cint2_fp32_int4_e8m0_drq"));
  RP_SUPPORT(is_centred || rp_string_equal(name.text, rp_string_of("int2_fp32_int4_e8m0_drq")),
             "the quant_spec \"%.*s\" is not supported", (int)RP_MIN(name.text.size, 80),
             name.text.data);
  RP_TRY(find_entry(context, stored, "act_dilation", &dilation));
  const float extra = dilation.kind == RP_ATTR_INT     ? (float)dilation.integer
                      : dilation.kind == RP_ATTR_FLOAT ? (float)dilation.real
                                                       : NAN;
  RP_CHECK(isfinite(extra) && extra >= 0,
           "the \"act_dilation\" of its quant_spec must be a finite number that is not negative");
  *quant_spec = (rp_quant_spec){.limit = 7 + extra, .zero_point = is_centred ? -0.5F : 0};
  return RP_OK;
}

static rp_status init(rp_op_context *context) {
  enum { ACTIVATION, WEIGHTS_FORMAT, KEEP_NUM_DIMS, ASYMMETRIC_INPUTS, SUM_TYPE, QUANT_SPEC };
  fully_connected *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_FULLY_CONNECTED);
  const uint8_t format = rp_fb_byte(options, WEIGHTS_FORMAT, 0);
  RP_SUPPORT(format <= 1, "weights format %d is not supported", format);
  self->is_shuffled = format == 1;
  self->keeps_rank = rp_fb_bool(options, KEEP_NUM_DIMS, false);
  self->is_asymmetric = rp_fb_bool(options, ASYMMETRIC_INPUTS, false);
  self->sums_in_int32 = rp_fb_byte(options, SUM_TYPE, RP_FLOAT32) == RP_INT32;
  RP_CHECK(context->output_count == 1 + self->is_shuffled,
           "it has %d outputs, but its weights format needs %d", context->output_count,
           1 + self->is_shuffled);
  if (self->is_shuffled) RP_TRY(unshuffle(context));
  const rp_fb_vector stored = rp_fb_vector_of(options, QUANT_SPEC, 1);
  if (stored.count) {
    RP_TRY(read_quant_spec(context, (rp_string){(const char *)stored.data, stored.count},
                           &self->quant_spec));
    /* No rewrite may later put int2 weights in the place of float ones. */
    RP_TRY(rp_expect_type(context->inputs[WEIGHTS], "the weights of a quant_spec", RP_INT2));
  }
  return rp_read_activation(options, ACTIVATION, &self->range);
}

static rp_status infer(rp_op_context *context) {
  fully_connected *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *weights = context->inputs[WEIGHTS];
  RP_TRY(rp_expect_rank(weights, "the weights", 2));
  const int32_t columns = weights->shape.dims[0], depth = weights->shape.dims[1];
  const int last = input->shape.rank - 1;
  const bool rows_are_last_axis = last >= 0 && input->shape.dims[last] == depth;
  RP_CHECK(rows_are_last_axis ||
               (!self->keeps_rank && depth > 0 && rp_count(input) % (size_t)depth == 0),
           "the input %s does not consist of rows of %d, as the weights %s need",
           RP_SHAPE_TEXT(&input->shape), depth, RP_SHAPE_TEXT(&weights->shape));
  self->rows =
      rows_are_last_axis ? rp_shape_span(&input->shape, 0, last) : rp_count(input) / (size_t)depth;
  rp_shape shape = self->keeps_rank ? input->shape : (rp_shape){2, {(int32_t)self->rows}};
  shape.dims[shape.rank - 1] = columns;
  /* The second output is working memory of LiteRT's kernel. */
  if (self->is_shuffled) RP_TRY(rp_op_set_output(context, 1, RP_UINT8, &input->shape));
  const rp_tensor *output = context->outputs[0];
  RP_TRY(rp_expect_types(output, "the output", RP_T(FLOAT32) | RP_QUANTIZED_TYPES));
  return rp_op_set_output(context, 0, output->type, &shape);
}

/* LiteRT's integer arithmetic, which its optimised kernels and TensorFlow Lite 2.19 use. Its newer
 * reference kernel multiplies in double instead, and can differ by one step. */
static rp_rounding choose_rounding(const rp_op_context *context) {
  const fully_connected *self = context->state;
  const rp_tensor *bias = context->inputs[BIAS];
  const bool is_narrow = bias ? bias->type == RP_INT32 : self->sums_in_int32;
  return is_narrow || context->inputs[INPUT]->type != RP_INT16 ? RP_ROUND_TWICE : RP_ROUND_WIDE;
}

static rp_gemm_problem make_problem(const rp_op_context *context) {
  const fully_connected *self = context->state;
  const rp_tensor *weights = self->is_shuffled ? &self->unshuffled.view : context->inputs[WEIGHTS];
  rp_gemm_problem problem =
      rp_matmul_problem(context->inputs[INPUT], self->rows, weights, context->outputs[0]);
  problem.bias = context->inputs[BIAS];
  problem.range = self->range;
  rp_add_fused_epilogue(context, &problem);
  problem.is_fully_connected = true;
  problem.quant_spec = self->quant_spec;
  problem.rounding = choose_rounding(context);
  /* ai-edge-quantizer gives each column a scale and leaves the option out. Its models are tried on
   * XNNPACK, which ignores the option, and are less accurate without a zero point. */
  const bool has_column_scales = weights->quantization && weights->quantization->count > 1 &&
                                 !weights->quantization->block_shape;
  problem.quantizes_symmetrically = !self->is_asymmetric && !has_column_scales;
  return problem;
}

static rp_status prepare(rp_op_context *context) {
  const rp_gemm_problem problem = make_problem(context);
  return rp_gemm_prepare(context, &problem, 0, &((fully_connected *)context->state)->plan);
}

static rp_status lower(rp_op_context *context, struct rp_lowering *into) {
  const rp_gemm_problem problem = make_problem(context);
  RP_SUPPORT(context->output_count == 1, "there is no kernel for shuffled weights");
  RP_SUPPORT(problem.quant_spec.limit == 0, "there is no kernel for a quant_spec");
  struct rp_action *action;
  return rp_lower_gemm(context, into, &problem, &action);
}

static rp_status invoke(rp_op_context *context) {
  const fully_connected *self = context->state;
  if (self->is_shuffled) memset(context->outputs[1]->data, 0, context->outputs[1]->bytes);
  const rp_node *node = rp_node_of(context);
  rp_gemm_call call = rp_layer_call(context);
  if (rp_needed_rows(node))
    call.rows = rp_items_of_rows(context, (rp_interval){0, rp_needed_rows(node)}, self->rows).end;
  rp_gemm_run(context, self->plan, call);
  rp_clear_unneeded_rows(node);
  return RP_OK;
}

static rp_tiling find_tiling(rp_op_context *context) {
  const rp_gemm_problem problem = make_problem(context);
  return rp_find_layer_tiling(context, &problem);
}

const rp_operator rp_op_fully_connected = {
    .op = {.name = "FULLY_CONNECTED",
           .inputs = "input; weights; bias?",
           .outputs = "output; workspace?",
           .state_size = sizeof(fully_connected),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .lower = lower,
    .find_tiling = find_tiling,
    .types = RP_T(FLOAT32) | RP_QUANTIZED_TYPES,
    .flags = RP_OP_FUSES_CLAMP | RP_OP_FUSES_SUM | RP_OP_FUSES_DEQUANTIZATION,
    .half_inputs = RP_INPUT(WEIGHTS) | RP_INPUT(BIAS),
    .block_shape_inputs = RP_INPUT(WEIGHTS),
    .notes =
        "The weights may be int8, int4 or int2 for any input, and int16 for int16. Those of "
        "a float32 or int8 input may have blocks of any shape, and then also be uint4, uint8 or "
        "int16. Of quant_spec, `cint2_fp32_int4_e8m0_drq` and `int2_fp32_int4_e8m0_drq` are known.",
};
