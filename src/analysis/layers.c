#include "analysis/layers.h"

#include <math.h>
#include "tasks/elements.h"

/* A converter adds, drops or fuses a few nodes here and there, and keeps the order of the rest. */
enum { MOST_SKIPPED = 8 };

double rp_relative_error(rp_deviation sums) {
  const double ratio = sums.of_error == 0 ? 0 : sqrt(sums.of_error / sums.of_reference);
  return isnan(ratio) ? INFINITY : ratio;
}

static void drop_unmeasured(rp_layer_list *layers) {
  size_t kept = 0;
  for (size_t i = 0; i < layers->count; i++) {
    if (layers->items[i].is_measured) layers->items[kept++] = layers->items[i];
  }
  layers->count = kept;
}

rp_status rp_judge_layers(const rp_network *tested, rp_layer_list *layers) {
  drop_unmeasured(layers);
  if (!layers->count) return RP_BAD_OPTION("the models have no layer in common that runs");
  const rp_stored_graph graph = rp_graph_at(tested->model, tested->subgraph);
  bool *matters = rp_allocate_zeroed((size_t)graph.tensor_count, sizeof *matters);
  if (!matters) return RP_OUT_OF_MEMORY;
  for (int i = 0; i < tested->output_count; i++) matters[tested->outputs[i].number] = true;
  size_t left = layers->count;
  for (int at = graph.node_count - 1; at >= 0; at--) {
    const rp_stored_node node = rp_node_at(tested->model, tested->subgraph, at);
    bool spoils = false;
    for (int i = 0; i < node.outputs.count; i++)
      spoils |= node.outputs.numbers[i] >= 0 && matters[node.outputs.numbers[i]];
    if (left && layers->items[left - 1].node == at) {
      rp_compared_layer *each = &layers->items[--left];
      spoils &= rp_relative_error(each->total) > RP_TOLERATED_ERROR;
      each->is_wrong = spoils && rp_relative_error(each->own) > RP_TOLERATED_ERROR;
    }
    for (int i = 0; spoils && i < node.inputs.count; i++) {
      if (node.inputs.numbers[i] >= 0) matters[node.inputs.numbers[i]] = true;
    }
  }
  rp_free(matters);
  return RP_OK;
}

/* The nodes that compute real numbers, by their first results. */
static rp_status list_layers(const rp_network *network, rp_layer_list *layers) {
  const int nodes = rp_graph_at(network->model, network->subgraph).node_count;
  *layers = (rp_layer_list){.items = rp_allocate_zeroed((size_t)nodes, sizeof(rp_compared_layer))};
  if (!layers->items) return RP_OUT_OF_MEMORY;
  for (int i = 0; i < nodes; i++) {
    const rp_stored_node node = rp_node_at(network->model, network->subgraph, i);
    if (!node.outputs.count || !strcmp(node.op, "QUANTIZE") || !strcmp(node.op, "DEQUANTIZE"))
      continue;
    const int number = node.outputs.numbers[0];
    const rp_tensor *stored = rp_tensor_at(network->model, network->subgraph, number).view;
    if (rp_holds_plain_numbers(stored->type) && (rp_is_floating(stored->type) || stored->scale > 0))
      layers->items[layers->count++] =
          (rp_compared_layer){.node = i, .tensor = number, .op = node.op, .stored = stored};
  }
  return RP_OK;
}

/* The first candidate from `next` on with the same operator and shape, preferring the same name. */
static size_t find_twin(const rp_compared_layer *wanted, const rp_layer_list *candidates,
                        size_t next) {
  size_t found = SIZE_MAX;
  for (size_t i = next; i < candidates->count && i <= next + MOST_SKIPPED; i++) {
    const rp_compared_layer *each = &candidates->items[i];
    if (strcmp(each->op, wanted->op) != 0 ||
        !rp_same_shape(&each->stored->shape, &wanted->stored->shape))
      continue;
    if (*wanted->stored->name && strcmp(each->stored->name, wanted->stored->name) == 0) return i;
    if (found == SIZE_MAX) found = i;
  }
  return found;
}

rp_status rp_pair_layers(const rp_network *reference, const rp_network *tested,
                         rp_layer_list *layers) {
  rp_layer_list candidates = {0};
  rp_status code = list_layers(tested, layers);
  if (code == RP_OK) code = list_layers(reference, &candidates);
  size_t kept = 0;
  for (size_t i = 0, next = 0; code == RP_OK && i < layers->count; i++) {
    const size_t twin = find_twin(&layers->items[i], &candidates, next);
    if (twin == SIZE_MAX) continue;
    layers->items[kept] = layers->items[i];
    layers->items[kept++].reference = candidates.items[twin].tensor;
    next = twin + 1;
  }
  layers->unpaired = layers->count - kept;
  layers->count = kept;
  rp_free(candidates.items);
  RP_TRY(code);
  if (kept > layers->unpaired) return RP_OK;
  return RP_BAD_OPTION(
      "only %zu of %zu layers of the second model are found in the first; they must be one network",
      kept, kept + layers->unpaired);
}
