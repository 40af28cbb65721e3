#include "editor.h"

#include <string.h>

enum { MOST_MUTATED_BYTES = 1 << 18 };

editor edit(uint8_t *bytes, size_t size, size_t most, unsigned seed) {
  editor file = {.size = size, .most = most, .random = seed};
  file.bytes = bytes;
  return file;
}

size_t below(editor *file, size_t limit) {
  file->random = file->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return limit ? (size_t)(file->random >> 33) % limit : 0;
}

static bool holds(const editor *file, size_t at, size_t width) {
  return at > 0 && at <= file->size && width <= file->size - at;
}

uint64_t get(const editor *file, size_t at, size_t width) {
  uint64_t value = 0;
  if (holds(file, at, width)) memcpy(&value, file->bytes + at, width);
  return value;
}

void put(editor *file, size_t at, size_t width, uint64_t value) {
  if (holds(file, at, width)) memcpy(file->bytes + at, &value, width);
}

size_t root(const editor *file) {
  uint32_t offset = 0;
  if (file->size >= WORD) memcpy(&offset, file->bytes, WORD);
  return offset;
}

size_t field(const editor *file, size_t table, size_t slot) {
  const size_t vtable = table - (size_t)(int32_t)get(file, table, WORD), entry = 2 * (2 + slot);
  const size_t offset = entry < get(file, vtable, 2) ? get(file, vtable + entry, 2) : 0;
  return offset ? table + offset : 0;
}

size_t follow(const editor *file, size_t link) {
  const size_t offset = get(file, link, WORD);
  return offset && holds(file, link + offset, WORD) ? link + offset : 0;
}

size_t count_of(const editor *file, size_t link, size_t width) {
  const size_t start = follow(file, link), count = get(file, start, WORD);
  return holds(file, start, WORD + count * width) ? count : 0;
}

size_t element(const editor *file, size_t link, size_t width, size_t index) {
  return index < count_of(file, link, width) ? follow(file, link) + WORD + index * width : 0;
}

size_t table_at(const editor *file, size_t link, size_t index) {
  return follow(file, element(file, link, WORD, index));
}

size_t any_table(editor *file, size_t link) {
  return table_at(file, link, below(file, count_of(file, link, WORD)));
}

/* Returns the position of the first element, which is aligned for any type, or 0. */
static size_t move_to_end(editor *file, size_t link, size_t width, size_t count) {
  const size_t old = follow(file, link) + WORD;
  const bool is_last = old + count_of(file, link, width) * width == file->size;
  const size_t start = is_last ? old : (file->size + WORD + 7) / 8 * 8;
  if (old == WORD || start > file->most || count > (file->most - start) / width) return 0;
  if (!is_last) memset(file->bytes + file->size, 0, start - file->size);
  file->size = start + count * width;
  put(file, start - WORD, WORD, count);
  put(file, link, WORD, start - WORD - link);
  return start;
}

bool resize(editor *file, size_t link, size_t width, size_t count) {
  const size_t old = follow(file, link) + WORD, had = count_of(file, link, width) * width;
  if (count <= had / width) {
    put(file, old - WORD, WORD, count);
    return true;
  }
  const size_t start = move_to_end(file, link, width, count);
  for (size_t i = 0; start && i < count * width; i++)
    file->bytes[start + i] = had ? file->bytes[old + i % had] : i % width == 0;
  return start != 0;
}

bool replace_bytes(editor *file, size_t link, const void *bytes, size_t size) {
  const size_t start = move_to_end(file, link, 1, size);
  if (start) memcpy(file->bytes + start, bytes, size);
  return start != 0;
}

void mutate_bytes(editor *file, size_t link) {
  static uint8_t copy[MOST_MUTATED_BYTES];
  const size_t size = count_of(file, link, 1), room = size + below(file, 2) * 32;
  if (size == 0 || room > sizeof copy) return;
  memcpy(copy, file->bytes + element(file, link, 1, 0), size);
  /* Most formats here have offsets, which few changes of length leave whole. */
  const size_t mutated = LLVMFuzzerMutate(copy, size, room);
  replace_bytes(file, link, copy, below(file, 4) ? size : mutated);
}

size_t buffer_data(const editor *file, size_t number) {
  return field(file, table_at(file, field(file, root(file), MODEL_BUFFERS), number), 0);
}

size_t tensor_data(const editor *file, size_t tensor) {
  return buffer_data(file, get(file, field(file, tensor, TENSOR_BUFFER), WORD));
}
