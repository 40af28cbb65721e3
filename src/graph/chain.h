/* Nodes that run together, band by band (graph/banding.h), in the place of the last one. Only that
 * one's output is a whole tensor; nothing outside the chain reads the others.
 *
 * Siblings are a chain of another kind: they read nothing of each other, run in the place of the
 * first, and all make whole tensors. Their rows are numbered through. */
#ifndef RP_GRAPH_CHAIN_H
#define RP_GRAPH_CHAIN_H

#include "graph/graph.h"

enum { RP_MOST_LINKS = 32, RP_MOST_LINK_INPUTS = 8, RP_NO_LINK = -1 };

typedef struct rp_link {
  rp_node *node;
  rp_banding banding;
  /* The rest is the runtime's. */
  int sources[RP_MOST_LINK_INPUTS]; /* the link that makes each input */
  int host; /* the link in whose rows it writes: itself, or a later one that works in place */
  size_t row_bytes, buffer_at;
} rp_link;

typedef struct rp_chain {
  rp_link *links; /* in the order in which they run */
  int count;
  int position;      /* where it runs */
  size_t band_count; /* into which the rows are cut */
  bool is_shared;    /* among threads */
  bool has_siblings;
  /* In the scratch buffer each thread has a part, which ends with what the nodes ask for. */
  size_t thread_bytes, node_scratch_at, node_scratch_bytes;
} rp_chain;

/* How a node could be a link; `run` is NULL if it cannot. */
rp_banding rp_find_banding(rp_node *node);

/* Puts the links' nodes into a copy of `chain`, which lasts as long as they do. */
rp_status rp_add_chain(rp_graph *graph, rp_chain chain);

static inline bool rp_ends_chain(const rp_node *node) {
  return node->chain && node == node->chain->links[node->chain->count - 1].node;
}

/* Whether the node's output exists only as bands. */
static inline bool rp_is_inside_chain(const rp_node *node) {
  return node->chain && !node->chain->has_siblings && !rp_ends_chain(node);
}

#endif
