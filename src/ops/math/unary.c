/* Unary elementwise operators whose output has the input's type, including activations. */
#include "ops/math/unary.h"

#include "base/cpu.h"
#include "ops/support/lowering.h"

/* Variants that init turns into RP_UNARY_CLAMP, and one for bool. */
enum { RELU = RP_UNARY_LEAKY_RELU + 1, RELU6, RELU_N1_TO_1, RELU_0_TO_1, LOGICAL_NOT };

static rp_status init(rp_op_context *context) {
  enum { ALPHA = 0, APPROXIMATE = 0 };
  static const rp_range ranges[] = {{0, INFINITY}, {0, 6}, {-1, 1}, {0, 1}};
  rp_unary *self = context->state;
  const int variant = self->function = rp_variant(context);
  self->kernels = RP_KERNELS(context, unary);
  self->multiply = RP_KERNELS(context, binary)->float32[RP_BINARY_MUL];
  self->range = RP_UNBOUNDED;
  if (variant >= RELU && variant <= RELU_0_TO_1) {
    self->function = RP_UNARY_CLAMP;
    self->range = ranges[variant - RELU];
  } else if (variant == RP_UNARY_LEAKY_RELU) {
    self->slope = rp_fb_float(rp_builtin_options(context, RP_OPTIONS_LEAKY_RELU), ALPHA, 0);
  } else if (variant == RP_UNARY_GELU &&
             rp_fb_bool(rp_builtin_options(context, RP_OPTIONS_GELU), APPROXIMATE, false)) {
    self->function = RP_UNARY_GELU_TANH;
  }
  return RP_OK;
}

static void float_row(const void *parameters, const rp_row *row) {
  const rp_unary *self = parameters;
  if (self->function == RP_UNARY_CLAMP) {
    self->kernels->clamp(row->inputs[0], row->output, row->count, self->range.min, self->range.max);
  } else if (self->function == RP_UNARY_LEAKY_RELU) {
    self->kernels->leaky_relu(row->inputs[0], row->output, row->count, self->slope);
  } else {
    self->kernels->map[self->function](row->inputs[0], row->output, row->count);
  }
}

static void gated_row(const void *parameters, const rp_row *row) {
  enum { BLOCK = 1024 };
  static const rp_float_limits unbounded = {-INFINITY, INFINITY};
  _Alignas(RP_ALIGNMENT) float gates[BLOCK];
  for (size_t done = 0; done < row->count; done += BLOCK) {
    rp_row block = {
        {(const float *)row->inputs[0] + done, gates}, gates, RP_MIN(row->count - done, BLOCK), 0};
    float_row(parameters, &block);
    block.output = (float *)row->output + done;
    /* The multiplication flushes subnormals as a MUL would, even if the function keeps them. */
    const uint64_t mode = rp_float_mode_enter();
    ((const rp_unary *)parameters)->multiply(&unbounded, &block);
    rp_float_mode_leave(mode);
  }
}

static void swish_row(const void *parameters, const rp_row *row) {
  ((const rp_unary *)parameters)->kernels->swish(row->inputs[0], row->output, row->count);
}

static double of_double(const rp_unary *self, double x) {
  switch (self->function) {
    case RP_UNARY_ABS: return fabs(x);
    case RP_UNARY_NEG: return -x;
    case RP_UNARY_SIGN: return isnan(x) ? x : (x > 0) - (x < 0);
    case RP_UNARY_SQUARE: return x * x;
    case RP_UNARY_SQRT: return sqrt(x);
    case RP_UNARY_RSQRT: return 1 / sqrt(x);
    case RP_UNARY_FLOOR: return floor(x);
    case RP_UNARY_CEIL: return ceil(x);
    case RP_UNARY_ROUND: return x - remainder(isfinite(x) ? x : 0, 1);
    case RP_UNARY_EXP: return exp(x);
    case RP_UNARY_LOG: return log(x);
    case RP_UNARY_SIN: return sin(x);
    case RP_UNARY_COS: return cos(x);
    case RP_UNARY_LOGISTIC: return 1 / (1 + exp(-x));
    case RP_UNARY_TANH: return tanh(x);
    case RP_UNARY_ERF: return erf(x);
    case RP_UNARY_SOFTSIGN: return x / (1 + fabs(x));
    case RP_UNARY_ELU: return x < 0 ? expm1(x) : x;
    default: return RP_CLAMP(x, self->range.min, self->range.max);
  }
}

static void double_row(const void *parameters, const rp_row *row) {
  const double *input = row->inputs[0];
  double *output = row->output;
  for (size_t i = 0; i < row->count; i++) output[i] = of_double(parameters, input[i]);
}

/* Negating the most negative integer wraps around to itself. */
static void integer_row(const void *parameters, const rp_row *row) {
  const int function = ((const rp_unary *)parameters)->function;
  const int64_t *input = row->inputs[0];
  int64_t *output = row->output;
  for (size_t i = 0; i < row->count; i++) {
    const int64_t x = input[i], negated = (int64_t)(0 - (uint64_t)x);
    if (function == RP_UNARY_SIGN) {
      output[i] = (x > 0) - (x < 0);
    } else {
      output[i] = function == RP_UNARY_NEG || x < 0 ? negated : x;
    }
  }
}

static rp_status choose_logical_not(rp_op_context *context) {
  rp_unary *self = context->state;
  self->bytes = (rp_byte_table){.results = {true}};
  rp_finish_byte_table(&self->bytes);
  return rp_use_kernel(context, RP_KERNELS(context, convert)->look_up, &self->bytes,
                       RP_VECTOR_COST);
}

static bool is_quantized(const rp_unary *self, const rp_tensor *input) {
  if (!rp_type_in(input->type, RP_QUANTIZED_TYPES) || self->function == RP_UNARY_NEG) return false;
  return self->function != RP_UNARY_ABS || input->quantization;
}

static rp_status choose(rp_op_context *context) {
  const rp_unary *self = context->state;
  const rp_type type = context->inputs[0]->type;
  if (is_quantized(self, context->inputs[0])) return rp_choose_quantized_unary(context);
  if (type == RP_BOOL) return choose_logical_not(context);
  if (type == RP_FLOAT64) return rp_use_kernel(context, double_row, self, RP_LIBM_COST);
  if (rp_type_in(type, RP_INTEGER_TYPES))
    return rp_use_wide_kernel(context, RP_INT64, RP_INT64, integer_row, self, RP_SCALAR_COST);
  const bool is_transcendental =
      self->function >= RP_UNARY_EXP && self->function <= RP_UNARY_GELU_TANH;
  return rp_use_wide_kernel(context, RP_FLOAT32, RP_FLOAT32, float_row, self,
                            is_transcendental ? RP_POLYNOMIAL_COST : RP_VECTOR_COST);
}

static rp_status infer(rp_op_context *context) {
  return rp_infer_elementwise(context, context->inputs[0]->type, choose);
}

/* Returns the operator's 8-bit lookup table, or NULL if it does not use one. */
static const uint8_t *current_table(const rp_op_context *context) {
  const rp_unary *self = context->state;
  if (!rp_type_in(context->inputs[0]->type, RP_8_BIT_TYPES) ||
      !is_quantized(self, context->inputs[0]))
    return NULL;
  return rp_fusion_of(context)->table ? rp_fusion_of(context)->table : self->bytes.results;
}

/* The selected kernel survives a rebuild of the graph, so this also undoes an earlier fusion. */
static rp_status prepare(rp_op_context *context) {
  rp_unary *self = context->state;
  const rp_fusion *fusion = rp_fusion_of(context);
  if (context->inputs[0]->type == RP_FLOAT32)
    self->elementwise.kernel = !fusion->is_gated                     ? float_row
                               : self->function == RP_UNARY_LOGISTIC ? swish_row
                                                                     : gated_row;
  if (current_table(context)) self->elementwise.parameters = &self->bytes;
  if (!fusion->table) return RP_OK;
  rp_byte_table *table = rp_node_memory(context, 1, sizeof *table);
  RP_HAVE(table);
  memcpy(table->results, fusion->table, sizeof table->results);
  rp_finish_byte_table(table);
  self->elementwise.parameters = table;
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const rp_unary *self = context->state;
  RP_SUPPORT(!self->elementwise.check, "its input must be checked on each call");
  if (context->inputs[0]->type == RP_BOOL) return rp_lower_typed_map(context, into, RP_TYPED_NOT);
  RP_TRY(prepare(context));
  if (current_table(context)) return rp_lower_look_up(context, into, self->elementwise.parameters);
  rp_action *map;
  RP_TRY(rp_add_map(context, into, RP_T(FLOAT32), &map));
  if (self->function == RP_UNARY_CLAMP) {
    rp_add_clamp(map, self->range);
  } else if (self->function == RP_UNARY_LEAKY_RELU) {
    rp_add_epilogue_step(map,
                         (rp_epilogue_step){.kind = RP_EPILOGUE_LEAKY, .numbers = {self->slope}});
  } else {
    rp_add_epilogue_step(map,
                         (rp_epilogue_step){.kind = RP_EPILOGUE_UNARY, .function = self->function});
  }
  map->epilogue[map->step_count - 1].is_gated = rp_fusion_of(context)->is_gated;
  return RP_OK;
}

static rp_meaning describe(const rp_op_context *context) {
  const rp_unary *self = context->state;
  if (current_table(context))
    return (rp_meaning){.kind = RP_MEANS_BYTE_MAP, .table = current_table(context)};
  const bool is_plain = context->inputs[0]->type == RP_FLOAT32 && !rp_fusion_of(context)->is_gated;
  static const rp_meaning_kind kinds[RP_UNARY_COUNT] = {[RP_UNARY_NEG] = RP_MEANS_NEGATION,
                                                        [RP_UNARY_SQUARE] = RP_MEANS_SQUARE,
                                                        [RP_UNARY_RSQRT] = RP_MEANS_RSQRT,
                                                        [RP_UNARY_TANH] = RP_MEANS_TANH};
  if (is_plain && self->function == RP_UNARY_CLAMP)
    return (rp_meaning){.kind = RP_MEANS_CLAMP, .range = self->range};
  return (rp_meaning){.kind = is_plain && (int)self->function < RP_UNARY_COUNT
                                  ? kinds[self->function]
                                  : RP_MEANS_OTHER};
}

#define DESCRIPTOR(descriptor, text, function, accepted, remarks, more_flags)                  \
  const rp_operator descriptor = {.op = {.name = (text),                                       \
                                         .inputs = "input",                                    \
                                         .outputs = "output",                                  \
                                         .state_size = sizeof(rp_unary),                       \
                                         .init = init,                                         \
                                         .infer = infer,                                       \
                                         .invoke = rp_invoke_elementwise},                     \
                                  .prepare = prepare,                                          \
                                  .find_tiling = rp_find_elementwise_tiling,                   \
                                  .describe = describe,                                        \
                                  .lower = lower,                                              \
                                  .types = (accepted),                                         \
                                  .flags = RP_OP_SETS_TYPES | RP_OP_FUSES_GATE | (more_flags), \
                                  .in_place_inputs = RP_INPUT(0),                              \
                                  .variant = (function),                                       \
                                  .notes = (remarks)}

#define OPERATOR(...) DESCRIPTOR(__VA_ARGS__, 0)
#define EXACT_OPERATOR(...) DESCRIPTOR(__VA_ARGS__, RP_OP_KEEPS_SUBNORMALS)

#define FLEX_OPERATOR(descriptor, text, function, input, output)           \
  const rp_operator descriptor = {.op = {.name = (text),                   \
                                         .attrs = "T: type",               \
                                         .inputs = input ": T",            \
                                         .outputs = output ": T",          \
                                         .state_size = sizeof(rp_unary),   \
                                         .init = init,                     \
                                         .infer = infer,                   \
                                         .invoke = rp_invoke_elementwise}, \
                                  .lower = lower,                          \
                                  .types = RP_FLOAT_TYPES,                 \
                                  .in_place_inputs = RP_INPUT(0),          \
                                  .variant = (function)}

#define FLOATS RP_FLOAT_TYPES
#define REALS (FLOATS | RP_QUANTIZED_TYPES)
#define NARROW_REALS (REALS & ~RP_T(FLOAT64))
#define SIGNED (RP_T(INT8) | RP_T(INT16) | RP_INDEX_TYPES)

#define NOT_NEGATIVE "A negative quantised input is an error."
#define FIXED_SCALE "An int16 output has the scale 1/32768."

EXACT_OPERATOR(rp_op_abs, "ABS", RP_UNARY_ABS, FLOATS | SIGNED, NULL);
EXACT_OPERATOR(rp_op_neg, "NEG", RP_UNARY_NEG, FLOATS | SIGNED,
               "It works on stored values and ignores scales.");
EXACT_OPERATOR(rp_op_sign, "SIGN", RP_UNARY_SIGN, RP_FLOAT_TYPES | RP_INDEX_TYPES,
               "NaN stays NaN.");
OPERATOR(rp_op_square, "SQUARE", RP_UNARY_SQUARE, FLOATS, NULL);
OPERATOR(rp_op_sqrt, "SQRT", RP_UNARY_SQRT, REALS, NOT_NEGATIVE);
OPERATOR(rp_op_rsqrt, "RSQRT", RP_UNARY_RSQRT, REALS, NOT_NEGATIVE);
EXACT_OPERATOR(rp_op_floor, "FLOOR", RP_UNARY_FLOOR, FLOATS, NULL);
EXACT_OPERATOR(rp_op_ceil, "CEIL", RP_UNARY_CEIL, FLOATS, NULL);
EXACT_OPERATOR(rp_op_round, "ROUND", RP_UNARY_ROUND, FLOATS, "Ties go to the even number.");
OPERATOR(rp_op_exp, "EXP", RP_UNARY_EXP, REALS, "Results below 2e-38 may be 0.");
OPERATOR(rp_op_log, "LOG", RP_UNARY_LOG, REALS, NULL);
OPERATOR(rp_op_sin, "SIN", RP_UNARY_SIN, FLOATS, NULL);
OPERATOR(rp_op_cos, "COS", RP_UNARY_COS, FLOATS, NULL);
OPERATOR(rp_op_logistic, "LOGISTIC", RP_UNARY_LOGISTIC, REALS, FIXED_SCALE);
OPERATOR(rp_op_tanh, "TANH", RP_UNARY_TANH, REALS, FIXED_SCALE);
OPERATOR(rp_op_elu, "ELU", RP_UNARY_ELU, REALS, NULL);
OPERATOR(rp_op_gelu, "GELU", RP_UNARY_GELU, NARROW_REALS, NULL);
OPERATOR(rp_op_hard_swish, "HARD_SWISH", RP_UNARY_HARD_SWISH, NARROW_REALS & ~RP_T(INT16), NULL);
OPERATOR(rp_op_leaky_relu, "LEAKY_RELU", RP_UNARY_LEAKY_RELU, NARROW_REALS, NULL);
EXACT_OPERATOR(rp_op_relu, "RELU", RELU, REALS, NULL);
EXACT_OPERATOR(rp_op_relu6, "RELU6", RELU6, REALS, NULL);
EXACT_OPERATOR(rp_op_relu_n1_to_1, "RELU_N1_TO_1", RELU_N1_TO_1, REALS, NULL);
EXACT_OPERATOR(rp_op_relu_0_to_1, "RELU_0_TO_1", RELU_0_TO_1, REALS, NULL);
OPERATOR(rp_op_logical_not, "LOGICAL_NOT", LOGICAL_NOT, RP_T(BOOL), NULL);
FLEX_OPERATOR(rp_op_erf, "Erf", RP_UNARY_ERF, "x", "y");
FLEX_OPERATOR(rp_op_softsign, "Softsign", RP_UNARY_SOFTSIGN, "features", "activations");
