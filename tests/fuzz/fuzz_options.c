/* The FlexBuffers and NodeDefs of custom and Flex nodes, and the operators that get them. */
#include "editor.h"
#include "exercise.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  editor file = edit(data, size, most, seed);
  const size_t graph = any_table(&file, field(&file, root(&file), MODEL_GRAPHS));
  const size_t node = any_table(&file, field(&file, graph, GRAPH_NODES));
  mutate_bytes(&file, field(&file, node, NODE_CUSTOM_OPTIONS));
  return file.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  exercise_model(data, size);
  return 0;
}
