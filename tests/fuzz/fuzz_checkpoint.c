/* The table of a checkpoint in either format, from which the tensor "w" is read. */
#include <string.h>

#include "format/checkpoint.h"
#include "fuzzer.h"

enum { MOST_BYTES = 2048 };

/* Finds the checksum that ends the block which starts here, or returns 0. */
static size_t find_checksum(const uint8_t *block, size_t size) {
  for (size_t at = 1; at + sizeof(uint32_t) <= size; at++) {
    const uint32_t checksum = rp_masked_checksum((rp_string){(const char *)block, at});
    if (memcmp(block + at, &checksum, sizeof checksum) == 0) return at;
  }
  return 0;
}

/* Changes one block and mends its checksum, which would otherwise refuse every mutation. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  for (size_t start = 0, skipped = 0; size <= MOST_BYTES; skipped++) {
    const size_t length = find_checksum(data + start, size - start);
    if (length == 0) break;
    if (skipped == seed % 5) {
      LLVMFuzzerMutate(data + start, length, length);
      const uint32_t checksum = rp_masked_checksum((rp_string){(const char *)data + start, length});
      memcpy(data + start + length, &checksum, sizeof checksum);
      return size;
    }
    start += length + sizeof(uint32_t);
  }
  return LLVMFuzzerMutate(data, size, most);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
  if (!file) return 0;
  const rp_string name = {"w", 1};
  rp_arena memory = {0};
  rp_tensor tensor;
  if (rp_read_bundle(file, file, name, &memory, &tensor) == RP_OK) touch(tensor.data, tensor.bytes);
  if (rp_read_checkpoint(file, name, &memory, &tensor) == RP_OK && tensor.type != RP_STRING)
    touch(tensor.data, tensor.bytes);
  rp_arena_release(&memory);
  fclose(file);
  return 0;
}
