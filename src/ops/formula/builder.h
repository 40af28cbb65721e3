/* Makes the tensors and nodes of a translation. */
#ifndef RP_OPS_FORMULA_BUILDER_H
#define RP_OPS_FORMULA_BUILDER_H

#include "format/attr_value.h"
#include "ops/formula/operand.h"

/* Adds the source's own tensors, and gives them as one list. */
rp_status rp_start_building(rp_builder *self, rp_operand *tensors);

/* A constant of rank 0 or 1, from doubles, or from rp_strings if that is its type. */
rp_status rp_build_constant(rp_builder *self, rp_type type, rp_shape shape, const void *items,
                            rp_operand *constant);

/* Makes the operand a tensor of this type. */
rp_status rp_build_cast(rp_builder *self, rp_type type, rp_operand *operand);

typedef struct rp_call {
  const rp_operator *op;
  int32_t code;
  rp_operands options, inputs;
  int output_count, type_count; /* the last type serves for the outputs beyond; see formula.h */
  rp_type types[RP_MAX_OPERANDS_OF_CALL];
} rp_call;

/* Sets the operator and its code, and counts the outputs, of which `wanted` are asked for. */
rp_status rp_start_call_of(rp_string name, int wanted, rp_call *call);
int rp_count_outputs(const rp_operator *op, int wanted);

rp_status rp_build_call(rp_builder *self, rp_call *call, rp_operand *results);

/* Makes the source's tensor `output` hold the value. */
rp_status rp_build_output(rp_builder *self, int32_t output, rp_operand value);

#endif
