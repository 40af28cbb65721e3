/* Operators that combine two numbers into one of the same type, with broadcasting. */
#include "ops/math/arithmetic.h"

#include "ops/support/lowering.h"
#include "ops/support/quantization.h"

/* A variant is an rp_binary_function with these flags. */
enum {
  FUNCTION_MASK = 0xff,
  QUANTIZED = 1 << 8, /* it honours scales; otherwise it works on stored values */
  ACTIVATED = 1 << 9  /* its options start with a fused activation */
};

static rp_status init(rp_op_context *context) {
  enum { ACTIVATION, POT_SCALE_INT16 };
  static const rp_options_tag tags[] = {[RP_BINARY_ADD] = RP_OPTIONS_ADD,
                                        [RP_BINARY_SUB] = RP_OPTIONS_SUB,
                                        [RP_BINARY_MUL] = RP_OPTIONS_MUL,
                                        [RP_BINARY_DIV] = RP_OPTIONS_DIV};
  rp_arithmetic *self = context->state;
  self->function = rp_variant(context) & FUNCTION_MASK;
  self->activation = RP_UNBOUNDED;
  if (!(rp_variant(context) & ACTIVATED)) return RP_OK;
  const rp_fb_table options = rp_builtin_options(context, tags[self->function]);
  if (self->function == RP_BINARY_ADD || self->function == RP_BINARY_SUB)
    self->shifts_int16 = options.position && rp_fb_bool(options, POT_SCALE_INT16, true);
  return rp_read_activation(options, ACTIVATION, &self->activation);
}

static bool is_quantized(const rp_op_context *context) {
  const rp_tensor *a = context->inputs[0];
  return rp_variant(context) & QUANTIZED && rp_type_in(a->type, RP_QUANTIZED_TYPES) &&
         (a->quantization || context->outputs[0]->quantization);
}

static rp_status choose(rp_op_context *context) {
  const rp_arithmetic *self = context->state;
  const rp_type type = context->inputs[0]->type;
  const bool has_narrow_slopes =
      self->function == RP_BINARY_PRELU && type == RP_INT16 && is_quantized(context);
  RP_TRY(rp_expect_type(context->inputs[1], "input 1", has_narrow_slopes ? RP_INT8 : type));
  return is_quantized(context) ? rp_choose_quantized_arithmetic(context)
                               : rp_choose_plain_arithmetic(context);
}

static rp_status infer(rp_op_context *context) {
  const rp_arithmetic *self = context->state;
  const rp_type input = context->inputs[0]->type, output = context->outputs[0]->type;
  const bool narrows = self->function == RP_BINARY_MUL && input == RP_INT16 &&
                       rp_type_in(output, RP_8_BIT_TYPES) && is_quantized(context);
  return rp_infer_elementwise(context, narrows ? output : input, choose);
}

static rp_status prepare(rp_op_context *context) {
  rp_arithmetic *self = context->state;
  if (context->outputs[0]->type != RP_FLOAT32) return RP_OK;
  const rp_range range = rp_range_compose(self->activation, rp_fusion_of(context)->range);
  self->floats = (rp_float_limits){range.min, range.max};
  return RP_OK;
}

static rp_status lower_integers(rp_op_context *context, rp_lowering *into) {
  static const rp_typed_function functions[RP_BINARY_COUNT] = {[RP_BINARY_ADD] = RP_TYPED_ADD,
                                                               [RP_BINARY_SUB] = RP_TYPED_SUB,
                                                               [RP_BINARY_MUL] = RP_TYPED_MUL,
                                                               [RP_BINARY_MAX] = RP_TYPED_MAX,
                                                               [RP_BINARY_MIN] = RP_TYPED_MIN};
  const rp_arithmetic *self = context->state;
  const bool only_picks = self->function == RP_BINARY_MAX || self->function == RP_BINARY_MIN;
  RP_SUPPORT(functions[self->function] && !isfinite(self->activation.min) &&
                 (only_picks || context->inputs[0]->type != RP_BOOL),
             "there is no kernel for it with %s", rp_type_name(context->inputs[0]->type));
  return rp_lower_typed_map(context, into, functions[self->function]);
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const rp_arithmetic *self = context->state;
  const bool is_float = context->inputs[0]->type == RP_FLOAT32;
  const bool only_picks = self->function == RP_BINARY_MAX || self->function == RP_BINARY_MIN;
  RP_SUPPORT(!self->elementwise.check, "its input must be checked on each call");
  if (rp_type_in(context->inputs[0]->type, RP_INDEX_TYPES | RP_T(BOOL)))
    return lower_integers(context, into);
  rp_action *map;
  RP_TRY(rp_add_map(context, into,
                    only_picks || is_quantized(context) ? RP_EPILOGUE_TYPES : RP_T(FLOAT32), &map));
  rp_epilogue_step step = {
      .kind = RP_EPILOGUE_BINARY, .function = (int)self->function, .operand = context->inputs[1]};
  if (is_float || only_picks) {
    rp_add_epilogue_step(map, step);
    rp_add_clamp(map, rp_range_compose(self->activation, rp_fusion_of(context)->range));
    return RP_OK;
  }
  const rp_byte_arithmetic *how = &self->bytes;
  const bool has_ratio = self->function != RP_BINARY_MUL && self->function != RP_BINARY_DIV;
  const float numbers[] = {rp_stored_zero(how->a), 1, rp_stored_zero(how->b),
                           has_ratio ? how->ratio : 1};
  step.kind = RP_EPILOGUE_CENTRED;
  memcpy(step.numbers, numbers, sizeof numbers);
  rp_add_epilogue_step(map, step);
  rp_add_rounding(map, how->scale, how->out);
  return RP_OK;
}

static rp_meaning describe(const rp_op_context *context) {
  const rp_arithmetic *self = context->state;
  const rp_type type = context->inputs[0]->type;
  const rp_range range = rp_range_compose(self->activation, rp_fusion_of(context)->range);
  rp_meaning meaning = {.kind = RP_MEANS_OTHER,
                        .range = range,
                        .kernel = self->elementwise.kernel,
                        .parameters = self->elementwise.parameters};
  if (context->inputs[1]->type != type) return meaning;
  if (type == RP_FLOAT32 && self->function == RP_BINARY_ADD) meaning.kind = RP_MEANS_SUM;
  if (type == RP_FLOAT32 && self->function == RP_BINARY_SUB) meaning.kind = RP_MEANS_DIFFERENCE;
  if (type == RP_FLOAT32 && self->function == RP_BINARY_DIV) meaning.kind = RP_MEANS_QUOTIENT;
  if (type == RP_FLOAT32 && self->function == RP_BINARY_SQUARED_DIFFERENCE)
    meaning.kind = RP_MEANS_SQUARED_DIFFERENCE;
  if (type == RP_FLOAT32 && self->function == RP_BINARY_MUL && !isfinite(range.min) &&
      !isfinite(range.max))
    meaning.kind = RP_MEANS_PRODUCT;
  if (rp_type_in(type, RP_8_BIT_TYPES) && meaning.kernel && !self->elementwise.check)
    meaning.kind = RP_MEANS_BYTE_PAIR;
  return meaning;
}

#define PICKS_OR_ROUNDS(kind)                                                             \
  ((kind) == RP_BINARY_MAX || (kind) == RP_BINARY_MIN || (kind) == RP_BINARY_FLOOR_DIV || \
   (kind) == RP_BINARY_FLOOR_MOD)

#define OPERATOR(descriptor, text, kind, accepted, remarks)                                      \
  const rp_operator descriptor = {.op = {.name = (text),                                         \
                                         .inputs = "a; b",                                       \
                                         .outputs = "output",                                    \
                                         .state_size = sizeof(rp_arithmetic),                    \
                                         .init = init,                                           \
                                         .infer = infer,                                         \
                                         .invoke = rp_invoke_elementwise},                       \
                                  .prepare = prepare,                                            \
                                  .lower = lower,                                                \
                                  .find_tiling = rp_find_elementwise_tiling,                     \
                                  .describe = describe,                                          \
                                  .types = (accepted),                                           \
                                  .flags = RP_OP_SETS_TYPES |                                    \
                                           ((kind) == RP_BINARY_POW ? 0 : RP_OP_FUSES_CLAMP) |   \
                                           (PICKS_OR_ROUNDS(kind) ? RP_OP_KEEPS_SUBNORMALS : 0), \
                                  .in_place_inputs = RP_INPUT(0) | RP_INPUT(1),                  \
                                  .variant = (kind),                                             \
                                  .notes = (remarks)}

#define NUMBERS (RP_FLOAT_TYPES | (RP_INTEGER_TYPES & ~RP_T(UINT64)))
#define WITH_COMPLEX (NUMBERS | RP_COMPLEX_TYPES)
#define BITS (RP_INTEGER_TYPES | RP_T(BOOL))
#define FLOATS_AND_BITS (RP_FLOAT_TYPES | BITS)

#define WRAPS "Integers without a scale wrap around on overflow."
#define STORED "It works on stored values and ignores scales."

OPERATOR(rp_op_add, "ADD", RP_BINARY_ADD | QUANTIZED | ACTIVATED, WITH_COMPLEX, WRAPS);
OPERATOR(rp_op_sub, "SUB", RP_BINARY_SUB | QUANTIZED | ACTIVATED, WITH_COMPLEX, WRAPS);
OPERATOR(rp_op_mul, "MUL", RP_BINARY_MUL | QUANTIZED | ACTIVATED, WITH_COMPLEX, WRAPS);
OPERATOR(rp_op_div, "DIV", RP_BINARY_DIV | QUANTIZED | ACTIVATED, WITH_COMPLEX,
         "Integer quotients are truncated. An integer or quantised divisor of zero is an error.");
OPERATOR(rp_op_squared_difference, "SQUARED_DIFFERENCE", RP_BINARY_SQUARED_DIFFERENCE | QUANTIZED,
         NUMBERS, NULL);
OPERATOR(rp_op_prelu, "PRELU", RP_BINARY_PRELU | QUANTIZED, RP_FLOAT_TYPES | RP_QUANTIZED_TYPES,
         "An int16 input has int8 slopes.");
OPERATOR(rp_op_maximum, "MAXIMUM", RP_BINARY_MAX, FLOATS_AND_BITS, STORED);
OPERATOR(rp_op_minimum, "MINIMUM", RP_BINARY_MIN, FLOATS_AND_BITS, STORED);
OPERATOR(rp_op_pow, "POW", RP_BINARY_POW, RP_FLOAT_TYPES | RP_INDEX_TYPES,
         "A negative integer exponent is an error.");
OPERATOR(rp_op_floor_div, "FLOOR_DIV", RP_BINARY_FLOOR_DIV, NUMBERS,
         "A divisor of zero is an error. " STORED);
OPERATOR(rp_op_floor_mod, "FLOOR_MOD", RP_BINARY_FLOOR_MOD, NUMBERS,
         "An integer divisor of zero is an error. " STORED);
OPERATOR(rp_op_atan2, "ATAN2", RP_BINARY_ATAN2, RP_FLOAT_TYPES, NULL);
OPERATOR(rp_op_bitwise_xor, "BITWISE_XOR", RP_BINARY_XOR, BITS, NULL);
OPERATOR(rp_op_right_shift, "RIGHT_SHIFT", RP_BINARY_SHIFT_RIGHT, RP_INTEGER_TYPES & ~RP_T(UINT64),
         "The distance is clamped to between 0 and one less than the width.");
OPERATOR(rp_op_logical_and, "LOGICAL_AND", RP_BINARY_MIN, RP_T(BOOL), NULL);
OPERATOR(rp_op_logical_or, "LOGICAL_OR", RP_BINARY_MAX, RP_T(BOOL), NULL);
OPERATOR(rp_op_stablehlo_add, "STABLEHLO_ADD", RP_BINARY_ADD, FLOATS_AND_BITS, STORED);
OPERATOR(rp_op_stablehlo_multiply, "STABLEHLO_MULTIPLY", RP_BINARY_MUL, FLOATS_AND_BITS, STORED);
OPERATOR(rp_op_stablehlo_maximum, "STABLEHLO_MAXIMUM", RP_BINARY_MAX, FLOATS_AND_BITS, STORED);
OPERATOR(rp_op_stablehlo_minimum, "STABLEHLO_MINIMUM", RP_BINARY_MIN, FLOATS_AND_BITS, STORED);
OPERATOR(rp_op_stablehlo_and, "STABLEHLO_AND", RP_BINARY_AND, BITS, NULL);
OPERATOR(rp_op_stablehlo_shift_left, "STABLEHLO_SHIFT_LEFT", RP_BINARY_SHIFT_LEFT, RP_INTEGER_TYPES,
         "A distance that is negative, or the width or more, gives 0.");
