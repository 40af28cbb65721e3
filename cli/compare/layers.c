#include "layers.h"

#include <math.h>
#include <stdlib.h>

#include "../elements.h"

/* A converter adds, drops or fuses a few nodes here and there, and keeps the order of the rest. */
enum { MOST_SKIPPED = 8 };

double relative_error(deviation sums) {
  const double ratio = sums.of_error == 0 ? 0 : sqrt(sums.of_error / sums.of_reference);
  return isnan(ratio) ? INFINITY : ratio;
}

static void drop_unmeasured(layer_list *layers) {
  size_t kept = 0;
  for (size_t i = 0; i < layers->count; i++) {
    if (layers->items[i].is_measured) layers->items[kept++] = layers->items[i];
  }
  layers->count = kept;
}

exit_code judge_layers(const session *tested, layer_list *layers) {
  drop_unmeasured(layers);
  if (!layers->count) return FAIL(BAD_USAGE, "the models have no layer in common that runs");
  const rp_stored_graph graph = stored_graph(tested->model, tested->subgraph);
  bool *matters = allocate((size_t)graph.tensor_count, sizeof *matters);
  if (!matters) return SYSTEM_FAILURE;
  for (int i = 0; i < tested->outputs.count; i++) matters[tested->outputs.numbers[i]] = true;
  size_t left = layers->count;
  for (int at = graph.node_count - 1; at >= 0; at--) {
    const rp_stored_node node = stored_node(tested->model, tested->subgraph, at);
    bool spoils = false;
    for (int i = 0; i < node.outputs.count; i++)
      spoils |= node.outputs.numbers[i] >= 0 && matters[node.outputs.numbers[i]];
    if (left && layers->items[left - 1].node == at) {
      layer *each = &layers->items[--left];
      spoils &= relative_error(each->total) > TOLERATED_ERROR;
      each->is_wrong = spoils && relative_error(each->own) > TOLERATED_ERROR;
    }
    for (int i = 0; spoils && i < node.inputs.count; i++) {
      if (node.inputs.numbers[i] >= 0) matters[node.inputs.numbers[i]] = true;
    }
  }
  free(matters);
  return SUCCESS;
}

/* The nodes that compute real numbers, by their first results. */
static exit_code list_layers(const session *opened, layer_list *layers) {
  const int nodes = stored_graph(opened->model, opened->subgraph).node_count;
  *layers = (layer_list){.items = allocate((size_t)nodes, sizeof(layer))};
  if (!layers->items) return SYSTEM_FAILURE;
  for (int i = 0; i < nodes; i++) {
    const rp_stored_node node = stored_node(opened->model, opened->subgraph, i);
    if (!node.outputs.count || !strcmp(node.op, "QUANTIZE") || !strcmp(node.op, "DEQUANTIZE"))
      continue;
    const int number = node.outputs.numbers[0];
    const rp_tensor *stored = stored_tensor(opened->model, opened->subgraph, number).view;
    if (holds_plain_numbers(stored->type) && (is_floating(stored->type) || stored->scale > 0))
      layers->items[layers->count++] =
          (layer){.node = i, .tensor = number, .op = node.op, .stored = stored};
  }
  return SUCCESS;
}

/* The first candidate from `next` on with the same operator and shape, preferring the same name. */
static size_t find_twin(const layer *wanted, const layer_list *candidates, size_t next) {
  size_t found = SIZE_MAX;
  for (size_t i = next; i < candidates->count && i <= next + MOST_SKIPPED; i++) {
    const layer *each = &candidates->items[i];
    if (strcmp(each->op, wanted->op) != 0 ||
        !same_shape(&each->stored->shape, &wanted->stored->shape))
      continue;
    if (*wanted->stored->name && strcmp(each->stored->name, wanted->stored->name) == 0) return i;
    if (found == SIZE_MAX) found = i;
  }
  return found;
}

exit_code pair_layers(const session *reference, const session *tested, layer_list *layers) {
  layer_list candidates = {0};
  exit_code code = list_layers(tested, layers);
  if (code == SUCCESS) code = list_layers(reference, &candidates);
  size_t kept = 0;
  for (size_t i = 0, next = 0; code == SUCCESS && i < layers->count; i++) {
    const size_t twin = find_twin(&layers->items[i], &candidates, next);
    if (twin == SIZE_MAX) continue;
    layers->items[kept] = layers->items[i];
    layers->items[kept++].reference = candidates.items[twin].tensor;
    next = twin + 1;
  }
  layers->unpaired = layers->count - kept;
  layers->count = kept;
  free(candidates.items);
  TRY(code);
  if (kept > layers->unpaired) return SUCCESS;
  return FAIL(
      BAD_USAGE,
      "only %zu of %zu layers of the second model are found in the first; they must be one network",
      kept, kept + layers->unpaired);
}
