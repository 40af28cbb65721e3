/* The execution plan of a subgraph. It has three phases:
 *
 *   open   once: values and nodes are made from the definition, and operators read their options;
 *   build  for given input shapes: shapes, folding, rewrites, kernels, memory;
 *   run    a flat list of calls.
 *
 * A node whose shapes depend on data is dynamic: it is shaped and prepared as it runs, again only
 * when something has changed, and its results live in pooled blocks instead of the arena. */
#ifndef RP_RUNTIME_PLAN_H
#define RP_RUNTIME_PLAN_H

#include "graph/backend.h"
#include "graph/environment.h"

/* What the plans of one interpreter share. */
typedef struct rp_runtime {
  rp_environment environment;
  const rp_operator **operators; /* for each of the model's opcodes; NULL where there is none */
  rp_backend *backend;           /* NULL for the CPU alone; control flow's subgraphs never use it */
  uint32_t skipped_rewrites;
  bool keeps_tensors, profiles;
  uint64_t opened_tensors, opened_nodes;
} rp_runtime;

typedef struct rp_plan {
  rp_graph graph;  /* first, so that it can be cast to the plan; its nodes are this build's copy */
  rp_graph opened; /* the same values, with the nodes as they were opened */
  rp_runtime *runtime;
  struct rp_plan *parent, *first_child, *next_sibling;
  rp_arena lasting_memory, build_memory;
  rp_node **steps;
  int step_count;
  void *arena;
  size_t arena_bytes;
  bool is_built;
  bool has_late_results, is_rebound; /* see bound_memory.h; rebound since the last check */
  /* See sequence.h: the input that has a length, and the one whose followers this build knows. */
  const rp_value *sequence, *followed;
  size_t sequence_length;
  void (*after_node)(int number, void *user); /* may be NULL */
  void *observer;
} rp_plan;

/* Opens a subgraph that callers run. On failure there is nothing to close. */
rp_status rp_plan_open(rp_runtime *runtime, int subgraph, rp_plan **plan);

/* Closes its children too. NULL is allowed. */
void rp_plan_close(rp_plan *plan);

/* After a failure it cannot run, but can be built again. */
rp_status rp_plan_build(rp_plan *plan);

/* Undoes a build. Only inputs, variables and constants keep their data. */
void rp_plan_discard(rp_plan *plan);

rp_status rp_plan_run(rp_plan *plan);

/* Gives an input or a variable its first contents, in the block that it has if it has one. */
rp_status rp_plan_initialize_value(rp_plan *plan, rp_value *value);

/* Does that for every variable tensor, in its children too. */
void rp_plan_reset_variables(rp_plan *plan);

/* The runtime's side of the operator interface, and of control flow. */
extern const rp_op_host rp_runtime_op_host;
extern const rp_subgraph_calls rp_plan_subgraph_calls;

#endif
