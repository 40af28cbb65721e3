/* String tensors: their offsets, and the text that operators find in them. */
#include "editor.h"
#include "exercise.h"
#include "graph/string_block.h"

enum { MOST_ITEMS = 256, MOST_TEXT = 1024, MOST_BLOCK = 1 << 16 };

static void change_text(editor *file, size_t link) {
  static uint8_t text[MOST_TEXT], block[MOST_BLOCK];
  static rp_string items[MOST_ITEMS];
  const size_t start = element(file, link, 1, 0), count = get(file, start, WORD);
  const rp_tensor view = {.data = file->bytes + start, .bytes = count_of(file, link, 1)};
  if (count == 0 || count > MOST_ITEMS ||
      rp_string_block_check(view.data, view.bytes, count) != RP_OK)
    return;
  for (size_t i = 0; i < count; i++) items[i] = rp_tensor_string(&view, i);
  rp_string *chosen = &items[below(file, count)];
  if (chosen->size > sizeof text) return;
  memcpy(text, chosen->data, chosen->size);
  *chosen = (rp_string){(const char *)text, LLVMFuzzerMutate(text, chosen->size, sizeof text)};
  size_t size;
  if (rp_string_block_size(items, count, &size) != RP_OK || size > sizeof block) return;
  rp_string_block_write(block, items, count);
  replace_bytes(file, link, block, size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  editor file = edit(data, size, most, seed);
  const size_t graph = any_table(&file, field(&file, root(&file), MODEL_GRAPHS));
  for (int tries = 0; tries < 20; tries++) {
    const size_t tensor = any_table(&file, field(&file, graph, GRAPH_TENSORS));
    const size_t link = tensor_data(&file, tensor);
    if (get(&file, field(&file, tensor, TENSOR_TYPE), 1) != RP_STRING || !count_of(&file, link, 1))
      continue;
    below(&file, 4) ? change_text(&file, link) : mutate_bytes(&file, link);
    break;
  }
  return file.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  exercise_model(data, size);
  return 0;
}
