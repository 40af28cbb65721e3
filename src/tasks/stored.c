#include "tasks/stored.h"

#include <inttypes.h>
#include <strings.h>

rp_stored_graph rp_graph_at(const rp_model *model, int subgraph) {
  rp_stored_graph stored = {.size = sizeof stored};
  rp_model_subgraph(model, subgraph, &stored);
  return stored;
}

rp_stored_tensor rp_tensor_at(const rp_model *model, int subgraph, int number) {
  static const rp_tensor absent = {.name = "(absent)"};
  rp_stored_tensor stored = {.size = sizeof stored, .view = &absent};
  if (number >= 0) rp_model_tensor(model, subgraph, number, &stored);
  return stored;
}

rp_stored_node rp_node_at(const rp_model *model, int subgraph, int number) {
  rp_stored_node stored = {.size = sizeof stored, .op = ""};
  rp_model_node(model, subgraph, number, &stored);
  return stored;
}

static bool keeps_meaning(const rp_stored_node *node) {
  static const char *const names[] = {"QUANTIZE", "DEQUANTIZE",  "RESHAPE", "SQUEEZE",
                                      "CAST",     "EXPAND_DIMS", NULL};
  const char *const *name = names;
  while (*name && strcmp(node->op, *name) != 0) name++;
  return *name && node->inputs.count && node->outputs.count;
}

static int position_in(rp_tensor_list list, int number) {
  for (int i = 0; i < list.count; i++) {
    if (list.numbers[i] == number) return i;
  }
  return -1;
}

rp_stored_node rp_find_producer(const rp_model *model, int subgraph, int number, int *result) {
  for (int at = rp_graph_at(model, subgraph).node_count - 1; at >= 0; at--) {
    const rp_stored_node node = rp_node_at(model, subgraph, at);
    *result = position_in(node.outputs, number);
    if (*result >= 0 && !keeps_meaning(&node)) return node;
    if (*result >= 0) number = node.inputs.numbers[0];
  }
  *result = -1;
  return (rp_stored_node){.op = ""};
}

rp_stored_node rp_find_consumer(const rp_model *model, int subgraph, int number, int *input) {
  for (int at = 0, count = rp_graph_at(model, subgraph).node_count; at < count; at++) {
    const rp_stored_node node = rp_node_at(model, subgraph, at);
    *input = strcmp(node.op, "SHAPE") != 0 ? position_in(node.inputs, number) : -1;
    if (*input >= 0 && !keeps_meaning(&node)) return node;
    if (*input >= 0) number = node.outputs.numbers[0];
  }
  *input = -1;
  return (rp_stored_node){.op = ""};
}

const rp_tensor *rp_find_constant(const rp_model *model, int subgraph, int number) {
  for (int at = rp_graph_at(model, subgraph).node_count - 1; at >= 0; at--) {
    const rp_stored_node node = rp_node_at(model, subgraph, at);
    if (position_in(node.outputs, number) == 0 && node.inputs.count &&
        !strcmp(node.op, "DEQUANTIZE"))
      number = node.inputs.numbers[0];
  }
  const rp_tensor *view = rp_tensor_at(model, subgraph, number).view;
  return view->data ? view : NULL;
}

bool rp_has_operator(const rp_model *model, int subgraph, const char *op) {
  for (int at = rp_graph_at(model, subgraph).node_count - 1; at >= 0; at--) {
    if (strcmp(rp_node_at(model, subgraph, at).op, op) == 0) return true;
  }
  return false;
}

bool rp_mentions(const char *text, const char *words) {
  for (size_t length; text && *words; words += length + (words[length] == '|')) {
    length = strcspn(words, "|");
    for (const char *at = text; *at; at++) {
      if ((*at | ' ') == (*words | ' ') && strncasecmp(at, words, length) == 0) return true;
    }
  }
  return false;
}

bool rp_same_shape(const rp_shape *a, const rp_shape *b) {
  return a->rank == b->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof *a->dims) == 0;
}

const char *rp_shape_string(const rp_shape *shape, char text[RP_SHAPE_STRING_BYTES]) {
  size_t length = (size_t)snprintf(text, RP_SHAPE_STRING_BYTES, "[");
  for (int axis = 0; axis < shape->rank; axis++) {
    length += (size_t)snprintf(text + length, RP_SHAPE_STRING_BYTES - length,
                               shape->dims[axis] == RP_UNKNOWN ? "%s?" : "%s%" PRId32,
                               axis ? ", " : "", shape->dims[axis]);
  }
  snprintf(text + length, RP_SHAPE_STRING_BYTES - length, "]");
  return text;
}
