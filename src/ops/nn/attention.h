/* softmax(masked(queries * keys')) * values in float32, for many heads. It takes a few queries at a
 * time, so that their scores never leave the cache. */
#ifndef RP_OPS_NN_ATTENTION_H
#define RP_OPS_NN_ATTENTION_H

#include "ops/nn/attention_problem.h"

/* Fills in the plan. */
rp_status rp_attention_prepare(rp_op_context *context, rp_attention *self);
void rp_attention_run(const rp_op_context *context, const rp_attention *self);

/* In place of those two, for a device. `self` must last as long as the plan. */
rp_status rp_attention_lower(rp_op_context *context, struct rp_lowering *into,
                             const rp_attention *self);

/* For rewrites: makes a node, whose output shape is known, compute this from its inputs. */
rp_status rp_replace_with_attention(rp_node *node, const rp_attention *attention);

/* What such a node computes; NULL for any other. */
const rp_attention *rp_attention_in(const rp_node *node);

#endif
