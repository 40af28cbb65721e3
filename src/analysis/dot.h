/* A model's graph in Graphviz's language. Failures to write show in ferror. */
#ifndef RP_ANALYSIS_DOT_H
#define RP_ANALYSIS_DOT_H

#include "tasks/network.h"

/* Every subgraph as the file has it. */
rp_status rp_write_stored_graphs(FILE *file, const rp_model *model);

/* Writes the runner's graph as it runs. The nodes of a tiled group share a frame. */
rp_status rp_write_fused_graph(FILE *file, const rp_network *network);

#endif
