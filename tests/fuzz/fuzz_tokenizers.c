/* The tables that tokenizers get as tensors of bytes. */
#include "exercise.h"
#include "numbers.h"
#include "redpoll/types.h"

/* A trie is mostly unused words, and a change to one of those tells nothing. */
static void change_used_word(editor *file, size_t table) {
  const size_t words = count_of(file, table, 1) / WORD;
  size_t at = 0;
  for (int tries = 0; tries < 1000 && !(get(file, at, WORD) & INT32_MAX); tries++)
    at = element(file, table, 1, WORD * below(file, words));
  const uint64_t old = get(file, at, WORD);
  put(file, at, WORD,
      below(file, 2) ? old ^ (uint64_t)1 << below(file, 32)
                     : (uint64_t)odd_integer(file, (int64_t)old));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  editor file = edit(data, size, most, seed);
  const size_t graph = any_table(&file, field(&file, root(&file), MODEL_GRAPHS));
  size_t tensor = 0;
  for (int tries = 0; tries < 20 && get(&file, field(&file, tensor, TENSOR_TYPE), 1) != RP_UINT8;
       tries++)
    tensor = any_table(&file, field(&file, graph, GRAPH_TENSORS));
  const size_t table = tensor_data(&file, tensor);
  below(&file, 2) ? change_used_word(&file, table) : mutate_bytes(&file, table);
  put(&file, element(&file, field(&file, tensor, TENSOR_SHAPE), WORD, 0), WORD,
      count_of(&file, table, 1));
  return file.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  exercise_model(data, size);
  return 0;
}
