/* Resource variables, as the API lists them. */
#ifndef RP_OPS_STATE_VARIABLE_H
#define RP_OPS_STATE_VARIABLE_H

#include "graph/environment.h"

/* The variable with this resource's number, if it is one and has a value and a name; or NULL. */
rp_value *rp_named_variable(const rp_resources *resources, int32_t number);

#endif
