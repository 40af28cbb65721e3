/* Functions of one real number that have no builtin. */
#include <math.h>

#include "ops/portable/portable.h"

static rp_status map(rp_op_context *context, double (*function)(double)) {
  const rp_tensor *input = context->inputs[0];
  for (size_t i = 0, count = rp_count(input); i < count; i++)
    rp_set_real(context->outputs[0], i, function(rp_real_at(input, i)));
  return RP_OK;
}

#define FUNCTION(function, op_name)                                                             \
  static rp_status invoke_##function(rp_op_context *context) { return map(context, function); } \
  const rp_operator rp_op_##function = {.op = {.size = sizeof(rp_op),                           \
                                               .name = (op_name),                               \
                                               .attrs = "T: {half, bfloat16, float, double}",   \
                                               .inputs = "x: T",                                \
                                               .outputs = "y: T",                               \
                                               .infer = rp_infer_same_shape,                    \
                                               .invoke = invoke_##function},                    \
                                        .types = RP_FLOAT_TYPES,                                \
                                        .in_place_inputs = RP_INPUT(0)}

FUNCTION(acos, "Acos");
FUNCTION(acosh, "Acosh");
FUNCTION(asin, "Asin");
FUNCTION(asinh, "Asinh");
FUNCTION(atan, "Atan");
FUNCTION(atanh, "Atanh");
FUNCTION(cosh, "Cosh");
FUNCTION(erfc, "Erfc");
FUNCTION(expm1, "Expm1");
FUNCTION(log1p, "Log1p");
FUNCTION(sinh, "Sinh");
FUNCTION(tan, "Tan");
