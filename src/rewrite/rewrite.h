/* Small rules that make a graph cheaper without changing its results. A rule edits or replaces
 * nodes and changes their states. It never reorders nodes or removes a value that is kept. */
#ifndef RP_REWRITE_REWRITE_H
#define RP_REWRITE_REWRITE_H

#include "graph/graph.h"

typedef enum rp_rewrite_phase {
  RP_BEFORE_SHAPES, /* once, before any constant is folded */
  RP_AFTER_SHAPES,  /* for each plan, on its own copy of the nodes */
  /* On the nodes that a back end has left on the CPU, but not in a subgraph that control flow
   * calls. */
  RP_BEFORE_MEMORY
} rp_rewrite_phase;

/* The rules that REDPOLL_SKIP_REWRITES names (separated by commas, or "all"), as a mask. Fails on a
 * name that no rule has. */
rp_status rp_rewrites_to_skip(uint32_t *skipped);

/* Leaves the graph indexed. */
rp_status rp_rewrite(rp_graph *graph, rp_rewrite_phase phase, uint32_t skipped);

#endif
