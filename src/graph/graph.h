/* Nodes and values: one subgraph within one interpreter. */
#ifndef RP_GRAPH_GRAPH_H
#define RP_GRAPH_GRAPH_H

#include "graph/operator.h"
#include "graph/value.h"

/* A node's position in the model file, for messages and profiles. */
typedef struct rp_origin {
  const rp_node_def *def;
  const char *op;
  const struct rp_origin *caller; /* the composite from which it was inlined, or NULL */
  int subgraph, number;
} rp_origin;

/* What the current plan does with a node. Every node starts a build as RP_NODE_STATIC, unless a
 * rewrite removed it when the graph was opened. */
typedef enum rp_node_state {
  /* These run. */
  RP_NODE_STATIC,    /* its input shapes are known, so it is inferred and prepared once */
  RP_NODE_DYNAMIC,   /* it is inferred and prepared at run time, when its input shapes change */
  RP_NODE_PARTITION, /* it runs a back end's partition, of which it was the last node */
  /* These do not. */
  RP_NODE_FOLDED,   /* its outputs are constants */
  RP_NODE_FUSED,    /* a rewrite has moved its work into another node */
  RP_NODE_DEAD,     /* nothing reads its outputs */
  RP_NODE_ALIASED,  /* it is a view whose output shares the input's place in the arena */
  RP_NODE_OFFLOADED /* a later RP_NODE_PARTITION does its work on the device */
} rp_node_state;

typedef struct rp_node {
  rp_op_context context; /* first, so that rp_node_of can cast a context to its node */
  const rp_operator *op;
  rp_origin origin;
  struct rp_graph *graph;
  struct rp_environment *environment;
  const struct rp_binding *binding; /* a custom operator's attributes; NULL for a builtin */
  rp_arena memory;                  /* what the operator has allocated with rp_node_memory */
  rp_fusion fusion;
  struct rp_tiled_group *group; /* NULL if it runs alone */
  void *tile_scratch; /* set only in the copy of the node with which a thread runs a tile */
  rp_node_state state;
  bool follows_sequence; /* each row of its output is a position; see runtime/sequence.h */
  bool has_damaged_options;
  bool is_open;           /* init has returned */
  const char *cpu_reason; /* why a back end has left it on the CPU, or NULL */
  struct rp_work {
    const char *kernel;
    uint64_t multiply_adds;
  } work;                 /* set by prepare, for profiles */
  uint32_t packed_inputs; /* constants of which invoke reads only the packed form */
  int wanted_options;     /* the rp_options_tag that init has asked for, or 0 */
  /* Only the runtime uses the rest. */
  bool reshapes_always; /* an input's data decides a shape, so infer and prepare run on each call */
  bool uses_blocks;     /* some of its tensors are allocated or freed as it runs */
  bool is_idle;         /* all its outputs are empty, so there is nothing to invoke */
  uint64_t shapes_seen; /* 1 + the sum of the inputs' shape_version when it was prepared, or 0 */
  uint64_t calls, nanoseconds;
} rp_node;

typedef struct rp_graph {
  int subgraph; /* its number in the file */
  int value_count, node_count, input_count, output_count;
  int replaced_count; /* calls of rp_node_replace in this build */
  rp_value *values;   /* first the file's, with their numbers; see runtime/expand.h */
  rp_node *nodes;     /* in the order in which they run */
  rp_value **inputs, **outputs;
  rp_arena *memory;         /* has the lifetime of `nodes` */
  size_t gemv_weight_bytes; /* total that the GEMVs read in one call; see gemm/schedule.c */
  size_t sequence_length;   /* the positions that count, or 0 for all */
} rp_graph;

/* Valid only for a context that the runtime passed to an operator. */
static inline rp_node *rp_node_of(const rp_op_context *context) { return (rp_node *)context; }

static inline bool rp_node_runs(const rp_node *node) { return node->state <= RP_NODE_PARTITION; }

/* How many rows of output 0 are needed, if only the first ones are; or 0. The rest need only be
 * finite. */
static inline size_t rp_needed_rows(const rp_node *node) {
  return node->follows_sequence ? node->graph->sequence_length : 0;
}

/* Zeroes the others. */
void rp_clear_unneeded_rows(const rp_node *node);

/* An absent input is NULL. */
static inline rp_value *rp_node_input(const rp_node *node, int index) {
  return rp_value_of(node->context.inputs[index]);
}

static inline rp_value *rp_node_output(const rp_node *node, int index) {
  return rp_value_of(node->context.outputs[index]);
}

/* Whether the value, which may be NULL, can be released once the node has run. */
static inline bool rp_node_spends(const rp_node *node, const rp_value *value) {
  return value && rp_value_is_passing(value) && !value->is_kept &&
         value->last_reader <= node - node->graph->nodes;
}

/* Whether the operator can write output 0 over this input, provided that nothing reads it later. */
bool rp_node_can_overwrite(const rp_node *node, int input);

/* Replaces an input or, one past the end, appends one. Copies of the node are not affected. */
rp_status rp_node_set_input(rp_graph *graph, rp_node *node, int index, const rp_value *value);

/* Replaces all inputs of a node in a plan that is being built. */
rp_status rp_node_set_inputs(rp_node *node, const rp_value *const *values, int count);

/* Gives a node of a plan that is being built another operator, with a copy of `state` that has the
 * operator's state_size and lasts as long as the plan. The old state is left intact for the next
 * build. Only the file that defines `op` calls this; rewrites call that file's typed wrapper, such
 * as rp_replace_with_norm. */
rp_status rp_node_replace(rp_node *node, const rp_operator *op, const void *state);

rp_meaning rp_node_describe(const rp_node *node);

/* The origin in the graph's own subgraph: the node's own, or its outermost composite's. */
static inline const rp_origin *rp_outermost_origin(const rp_node *node) {
  const rp_origin *origin = &node->origin;
  while (origin->caller) origin = origin->caller;
  return origin;
}

/* Puts the node and its operator in front of the current error message. */
void rp_prefix_origin(const rp_origin *origin);

/* Does that for the node and its callers, unless `status` is RP_OK. Returns `status`. */
rp_status rp_node_blame(const rp_node *node, rp_status status);

#endif
