/* What libFuzzer calls and offers. */
#ifndef TESTS_FUZZER_H
#define TESTS_FUZZER_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* Lets the address sanitizer check that all these bytes may be read. */
static inline void touch(const void *data, size_t size) {
  if (size == 0) return;
  const volatile char *bytes = data;
  for (size_t i = 0; i < size; i += 1 + i / 64) (void)bytes[i];
  (void)bytes[size - 1];
}

#endif
