/* Queries of a model's definition, which need no interpreter. */
#include "api/handles.h"
#include "format/opcodes.h"
#include "ops/registry.h"

/* The caller's struct may be a shorter one of an earlier release. Both start with their size. */
static rp_status deliver(void *to, const void *from, size_t size) {
  size_t room;
  RP_CHECK(to, "the struct to fill is NULL");
  memcpy(&room, to, sizeof room);
  RP_CHECK(room >= sizeof room, "size is %zu; set it to the size of the struct", room);
  memcpy((char *)to + sizeof room, (const char *)from + sizeof room,
         RP_MIN(room, size) - sizeof room);
  return RP_OK;
}

static rp_status find_graph(const rp_model *model, int subgraph, const rp_graph_def **graph) {
  RP_CHECK(model, "the model is NULL");
  RP_CHECK(subgraph >= 0 && subgraph < model->def.subgraph_count,
           "there is no subgraph %d; the model has %d", subgraph, model->def.subgraph_count);
  *graph = &model->def.subgraphs[subgraph];
  return RP_OK;
}

rp_string rp_model_contents(const rp_model *model) {
  return model ? (rp_string){(const char *)model->def.bytes, model->def.size} : (rp_string){0};
}

int rp_model_subgraph_count(const rp_model *model) { return model ? model->def.subgraph_count : 0; }

rp_status rp_model_subgraph(const rp_model *model, int subgraph, rp_stored_graph *stored) {
  const rp_graph_def *graph;
  RP_TRY(find_graph(model, subgraph, &graph));
  return deliver(stored,
                 &(rp_stored_graph){0, graph->name, graph->tensor_count, graph->node_count,
                                    graph->inputs, graph->outputs},
                 sizeof *stored);
}

rp_status rp_model_tensor(const rp_model *model, int subgraph, int number,
                          rp_stored_tensor *stored) {
  const rp_graph_def *graph;
  RP_TRY(find_graph(model, subgraph, &graph));
  RP_CHECK(number >= 0 && number < graph->tensor_count,
           "there is no tensor %d; the subgraph has %d", number, graph->tensor_count);
  const rp_tensor_def *def = &graph->tensors[number];
  return deliver(stored, &(rp_stored_tensor){0, &def->view, def->shape_signature, def->is_variable},
                 sizeof *stored);
}

rp_status rp_model_node(const rp_model *model, int subgraph, int number, rp_stored_node *stored) {
  const rp_graph_def *graph;
  RP_TRY(find_graph(model, subgraph, &graph));
  RP_CHECK(number >= 0 && number < graph->node_count, "there is no node %d; the subgraph has %d",
           number, graph->node_count);
  const rp_node_def *node = &graph->nodes[number];
  const rp_opcode_def *opcode = node->opcode;
  const rp_registration *own = rp_find_registration(opcode);
  const char *name = opcode->custom_name ? opcode->custom_name : rp_opcode_name(opcode->code);
  return deliver(stored,
                 &(rp_stored_node){0,
                                   name ? name : "UNKNOWN",
                                   opcode->version,
                                   opcode->custom_name != NULL,
                                   own && opcode->version <= own->newest_version,
                                   node->inputs,
                                   node->outputs,
                                   {(const char *)node->custom_options, node->custom_options_size}},
                 sizeof *stored);
}

int rp_model_signature_count(const rp_model *model) {
  return model ? model->def.signature_count : 0;
}

const char *rp_model_signature_name(const rp_model *model, int index) {
  return index >= 0 && index < rp_model_signature_count(model) ? model->def.signatures[index].name
                                                               : NULL;
}

rp_status rp_model_signature(const rp_model *model, int index, rp_stored_signature *stored) {
  RP_CHECK(rp_model_signature_name(model, index), "there is no signature %d; the model has %d",
           index, rp_model_signature_count(model));
  const rp_signature_def *def = &model->def.signatures[index];
  return deliver(stored,
                 &(rp_stored_signature){0, def->subgraph, def->inputs, def->outputs,
                                        def->input_names, def->output_names},
                 sizeof *stored);
}

const char *rp_model_metadata_name(const rp_model *model, int index) {
  return model && index >= 0 && index < model->def.metadata_count ? model->def.metadata[index].name
                                                                  : NULL;
}

rp_string rp_model_metadata(const rp_model *model, const char *name) {
  for (int i = 0; model && name && i < model->def.metadata_count; i++) {
    if (strcmp(model->def.metadata[i].name, name) == 0) return model->def.metadata[i].bytes;
  }
  return (rp_string){0};
}
