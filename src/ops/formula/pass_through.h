/* Operators that give their first input unchanged. Only the runtime makes nodes of them. */
#ifndef RP_OPS_FORMULA_PASS_THROUGH_H
#define RP_OPS_FORMULA_PASS_THROUGH_H

#include "graph/operator.h"

extern const rp_operator rp_op_identity;

/* Its other inputs are bools that must all hold, and the message for when they do not. */
extern const rp_operator rp_op_require;

#endif
