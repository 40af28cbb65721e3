/* A device that runs partitions of a graph. The runtime calls it, and src/gpu/ implements it. */
#ifndef RP_GRAPH_BACKEND_H
#define RP_GRAPH_BACKEND_H

#include "graph/graph.h"

typedef struct rp_backend {
  /* Runs after the RP_AFTER_SHAPES rewrites, on an indexed graph. Replaces each sequence of nodes
   * that the device supports by one RP_NODE_PARTITION, and gives the other nodes a cpu_reason. What
   * it creates lasts until `discard`. */
  rp_status (*claim)(struct rp_backend *self, rp_graph *graph);
  void (*discard)(struct rp_backend *self, const rp_graph *graph);
  /* These surround each run of a claimed graph. They move the inputs and outputs that are bound to
   * device buffers, where the partitions do not reach those directly. */
  rp_status (*start_call)(struct rp_backend *self, const rp_graph *graph);
  rp_status (*end_call)(struct rp_backend *self, const rp_graph *graph);
  void (*destroy)(struct rp_backend *self);
  const char *device_name; /* NULL if none could be opened */
} rp_backend;

#endif
