/* Handles and stored tensors, for resource variables and hash tables. */
#ifndef RP_OPS_STATE_HANDLE_H
#define RP_OPS_STATE_HANDLE_H

#include "ops/support/builtin.h"

/* For the init of an operator whose output names one resource. It finds or creates the resource,
 * and stores its number in the state, which is an int32_t. `tag` separates kinds of names. */
rp_status rp_init_handle(rp_op_context *context, const rp_resource_kind *kind, char tag,
                         rp_string container, rp_string name);

/* The same for a resource that only this node names. */
rp_status rp_init_own_handle(rp_op_context *context, const rp_resource_kind *kind, char tag);

/* The matching invoke. A number lasts as long as the interpreter, so the node can be folded. */
rp_status rp_invoke_handle(rp_op_context *context);

/* Gets the resource whose handle is input 0. */
rp_status rp_resolve_handle(rp_op_context *context, const rp_resource_kind *kind, void **object);

/* Gives `kept` the type, shape and data of a tensor. After a failure it has no data. */
rp_status rp_retain_tensor(rp_op_context *context, rp_value *kept, const rp_tensor *tensor);

#endif
