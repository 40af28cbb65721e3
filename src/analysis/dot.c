#include "analysis/dot.h"

#include "text/escape.h"

/* A node, or an input by the number of its tensor. */
typedef struct origin {
  char kind; /* 'n', 'i', or 0 for a constant */
  int number;
} origin;

typedef struct sketch {
  FILE *file;
  const rp_model *model;
  const rp_runner *runner; /* for the planned shapes; may be NULL */
  int subgraph;
  origin *makers; /* of each tensor */
} sketch;

static const char opening[] =
    "digraph model {\n"
    "ranksep=0.3; fontname=Helvetica; labeljust=l; color=gray;\n"
    "node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];\n"
    "edge [fontname=Helvetica, fontsize=9];\n";

static void write_edge(const sketch *out, int tensor, char to_kind, int to) {
  if (tensor < 0 || !out->makers[tensor].kind) return;
  const origin maker = out->makers[tensor];
  const rp_stored_tensor stored = rp_tensor_at(out->model, out->subgraph, tensor);
  rp_shape shape = stored.shape_signature;
  if (out->runner) rp_runner_shape(out->runner, tensor, &shape);
  fprintf(out->file, "%c%d_%d -> %c%d_%d [label=\" %s %s\"];\n", maker.kind, out->subgraph,
          maker.number, to_kind, out->subgraph, to, rp_type_name(stored.view->type),
          RP_SHAPE_STRING(&shape));
}

static void write_terminals(const sketch *out, rp_tensor_list list, char kind) {
  for (int i = 0; i < list.count; i++) {
    const int tensor = list.numbers[i];
    fprintf(out->file, "%c%d_%d [shape=ellipse, style=solid, label=\"", kind, out->subgraph,
            tensor);
    rp_print_dot_text(out->file, rp_tensor_at(out->model, out->subgraph, tensor).view->name);
    fputs("\"];\n", out->file);
    if (kind == 'i') out->makers[tensor] = (origin){kind, tensor};
    if (kind == 'o') write_edge(out, tensor, kind, tensor);
  }
}

/* The largest constant that a node reads is its weights. */
static void write_weights(const sketch *out, rp_tensor_list reads) {
  const rp_tensor *largest = NULL;
  for (int i = 0; i < reads.count; i++) {
    const rp_tensor *view = rp_tensor_at(out->model, out->subgraph, reads.numbers[i]).view;
    if (view->data && view->shape.rank > 1 && (!largest || view->bytes > largest->bytes))
      largest = view;
  }
  if (largest)
    fprintf(out->file, "\\n%s %s", rp_type_name(largest->type), RP_SHAPE_STRING(&largest->shape));
}

static void write_node(const sketch *out, int number, const char *op, bool is_missing,
                       rp_tensor_list reads, rp_tensor_list writes) {
  fprintf(out->file, "n%d_%d [fillcolor=\"%s\", label=\"%d: ", out->subgraph, number,
          is_missing ? "#ffb3b3" : "#dbe9f6", number);
  rp_print_dot_text(out->file, op);
  write_weights(out, reads);
  fputs("\"];\n", out->file);
  for (int i = 0; i < reads.count; i++) write_edge(out, reads.numbers[i], 'n', number);
  for (int i = 0; i < writes.count; i++) {
    if (writes.numbers[i] >= 0) out->makers[writes.numbers[i]] = (origin){'n', number};
  }
}

static rp_status start_graph(sketch *out, const rp_stored_graph *graph) {
  out->makers = rp_allocate_zeroed((size_t)graph->tensor_count, sizeof *out->makers);
  if (!out->makers) return RP_OUT_OF_MEMORY;
  write_terminals(out, graph->inputs, 'i');
  return RP_OK;
}

rp_status rp_write_stored_graphs(FILE *file, const rp_model *model) {
  const int count = rp_model_subgraph_count(model);
  fputs(opening, file);
  for (int subgraph = 0; subgraph < count; subgraph++) {
    const rp_stored_graph graph = rp_graph_at(model, subgraph);
    sketch out = {file, model, NULL, subgraph, NULL};
    fprintf(file, "subgraph %s%d {\nlabel=\"subgraph %d: ", count > 1 ? "cluster" : "g", subgraph,
            subgraph);
    rp_print_dot_text(file, graph.name);
    fputs("\";\n", file);
    RP_TRY(start_graph(&out, &graph));
    for (int i = 0; i < graph.node_count; i++) {
      const rp_stored_node node = rp_node_at(model, subgraph, i);
      write_node(&out, i, node.op, !node.is_built_in, node.inputs, node.outputs);
    }
    write_terminals(&out, graph.outputs, 'o');
    rp_free(out.makers);
    fputs("}\n", file);
  }
  fputs("}\n", file);
  return RP_OK;
}

/* A node that does not run has become a constant, or part of another, or a view of its input. */
static void pass_through(const sketch *out, const rp_node_info *node) {
  if (node->reads.count == 0 || node->writes.count != 1) return;
  const int from = node->reads.numbers[0], to = node->writes.numbers[0];
  const rp_tensor *result;
  if (from < 0 || to < 0 || out->makers[to].kind) return;
  if (rp_runner_tensor(out->runner, to, &result) != RP_OK || !result->is_constant)
    out->makers[to] = out->makers[from];
}

static void write_planned_node(const rp_node_info *node, void *user) {
  const sketch *out = user;
  if (!node->runs) {
    pass_through(out, node);
    return;
  }
  write_node(out, node->node, node->op, false, node->reads, node->writes);
  if (node->chain >= 0)
    fprintf(out->file, "subgraph cluster%d { style=dashed; n%d_%d; }\n", node->chain, out->subgraph,
            node->node);
}

rp_status rp_write_fused_graph(FILE *file, const rp_network *network) {
  const rp_stored_graph graph = rp_graph_at(network->model, network->subgraph);
  sketch out = {file, network->model, network->runner, network->subgraph, NULL};
  fputs(opening, file);
  RP_TRY(start_graph(&out, &graph));
  const rp_status status = rp_runner_nodes(network->runner, write_planned_node, &out);
  write_terminals(&out, graph.outputs, 'o');
  rp_free(out.makers);
  fputs("}\n", file);
  return status;
}
