/* The rules, and the queries that they share. Each rule starts on an indexed graph. */
#ifndef RP_REWRITE_RULES_H
#define RP_REWRITE_RULES_H

#include "graph/graph.h"

rp_status rp_drop_unused_nodes(rp_graph *graph);
rp_status rp_cancel_transposes(rp_graph *graph);
rp_status rp_tile_depth_first(rp_graph *graph);

/* Each of these tries to match its pattern at one node, and is called for every static node. */
typedef rp_status rp_node_rule(rp_graph *graph, rp_node *node);
rp_node_rule rp_read_stored_weights, rp_fold_batch_norm, rp_fuse_padding, rp_fuse_gate,
    rp_fuse_epilogue;
rp_node_rule rp_fuse_attention, rp_fuse_norm, rp_fuse_rope, rp_join_siblings;

/* Records each value's producer and readers among the nodes that run. A member of a tiled group
 * counts as reading at the position where the group runs. */
void rp_graph_index(rp_graph *graph);

/* The producer of `value`, which may be NULL, if that node is RP_NODE_STATIC. Otherwise NULL. */
static inline rp_node *rp_planned_producer(const rp_graph *graph, const rp_value *value) {
  if (!value || value->producer < 0) return NULL;
  rp_node *node = &graph->nodes[value->producer];
  return node->state == RP_NODE_STATIC ? node : NULL;
}

/* Likewise, but only if the value has a single reader and is not kept. */
static inline rp_node *rp_private_producer(const rp_graph *graph, const rp_value *value) {
  return value && value->read_count == 1 && !value->is_kept ? rp_planned_producer(graph, value)
                                                            : NULL;
}

static inline bool rp_is_unbounded(rp_range range) {
  return range.min == -INFINITY && range.max == INFINITY;
}

/* The one node that reads `value`, if it is static and the value is not kept; or NULL. */
static inline rp_node *rp_private_reader(const rp_graph *graph, const rp_value *value) {
  if (value->read_count != 1 || value->is_kept) return NULL;
  rp_node *node = &graph->nodes[value->last_reader];
  return node->state == RP_NODE_STATIC ? node : NULL;
}

/* Whether the node, which may be NULL, computes this and clamps nothing. */
bool rp_means(const rp_node *node, rp_meaning_kind kind);

/* Whether a float32 tensor is a constant whose elements are all one number, and that number. */
bool rp_is_uniform(const rp_tensor *tensor, float *number);

/* If the node, which may be NULL, is a sum, a product or a quotient of a tensor and one constant
 * number: that tensor, which it does not broadcast. Otherwise NULL, and `number` stays as it is. */
const rp_value *rp_with_scalar(const rp_node *node, rp_meaning_kind kind, float *number);

/* Makes `producer` write the output of `follower`, which becomes RP_NODE_FUSED. Each has one. */
static inline void rp_absorb(rp_node *producer, rp_node *follower) {
  producer->context.outputs = follower->context.outputs;
  rp_node_output(producer, 0)->producer = (int)(producer - producer->graph->nodes);
  follower->state = RP_NODE_FUSED;
}

/* Whether `value` could be overwritten between two nodes. A read must then not move past them. */
static inline bool rp_may_change_between(const rp_value *value, const rp_node *first,
                                         const rp_node *last) {
  for (const rp_node *node = first; value->state == RP_VALUE_MUTABLE && node < last; node++) {
    if (node->op->flags & RP_OP_STATEFUL) return true;
  }
  return false;
}

#endif
