/* Writes a builtin's options as the FlatBuffer table that it would read from a file. */
#ifndef RP_OPS_FORMULA_OPTIONS_H
#define RP_OPS_FORMULA_OPTIONS_H

#include "ops/formula/operand.h"

/* A field is a literal, a constant, or another tensor, which stands for its type. Fills in the
 * options of `def`. */
rp_status rp_build_options(rp_builder *self, const rp_operands *fields, rp_node_def *def);

#endif
