/* A model's graph, through Graphviz. */
#ifndef CLI_GRAPH_DRAWING_H
#define CLI_GRAPH_DRAWING_H

#include "session.h"

/* Implements --graph. With --fused the session must have its runner. */
exit_code draw_graph(const session *opened, const rp_model *model);

#endif
