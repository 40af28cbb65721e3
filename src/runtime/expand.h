/* A subgraph as the runtime runs it, which differs from the file in three ways. Each composite is
 * replaced by the nodes of its decomposition, and each operator with a formula by the nodes of
 * that. A node whose operator computes only in a wider type gets conversions before and after it.
 *
 * The file's tensors keep their numbers, and new ones follow them. */
#ifndef RP_RUNTIME_EXPAND_H
#define RP_RUNTIME_EXPAND_H

#include "runtime/plan.h"

typedef struct rp_expanded_node {
  const rp_operator *op;
  rp_origin origin;
  rp_tensor_list inputs, outputs;
} rp_expanded_node;

typedef struct rp_expansion {
  const rp_tensor_def **tensors;
  rp_expanded_node *nodes;
  int tensor_count, node_count;
  rp_arena memory; /* holds the lists; the caller releases it, after a failure too */
} rp_expansion;

/* Expands the plan's subgraph, and counts it and all that it inlines against the model's limits.
 * The new tensors' definitions and the nodes' callers last as long as the plan. */
rp_status rp_expand(rp_plan *plan, rp_expansion *expansion);

/* Fails unless a node of the plan may run that subgraph: it exists, is none of those that led here,
 * and is not nested too deeply. `inlined` is the node's origin, or NULL. */
rp_status rp_check_callee(const rp_plan *plan, const rp_origin *inlined, int64_t subgraph);

#endif
