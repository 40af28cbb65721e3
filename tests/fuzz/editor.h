/* Changes a .tflite file in place. Tables, fields and vectors are known by their positions; 0
 * stands for one that is absent, and an edit of that does nothing. The seeds have every field
 * present. */
#ifndef TESTS_EDITOR_H
#define TESTS_EDITOR_H

#include <stdbool.h>

#include "fuzzer.h"

enum { MODEL_OPCODES = 1, MODEL_GRAPHS, MODEL_BUFFERS = 4, MODEL_METADATA = 6 };
enum { GRAPH_TENSORS, GRAPH_INPUTS, GRAPH_OUTPUTS, GRAPH_NODES, GRAPH_NAME };
enum {
  TENSOR_SHAPE,
  TENSOR_TYPE,
  TENSOR_BUFFER,
  TENSOR_QUANTIZATION = 4,
  TENSOR_IS_VARIABLE,
  TENSOR_SPARSITY
};
enum {
  NODE_OPCODE,
  NODE_INPUTS,
  NODE_OUTPUTS,
  NODE_OPTIONS = 4,
  NODE_CUSTOM_OPTIONS,
  NODE_INTERMEDIATES = 8,
  NODE_SECOND_OPTIONS = 12
};
enum { WORD = 4 };

typedef struct editor {
  uint8_t *bytes;
  size_t size, most;
  uint64_t random;
} editor;

/* Takes the arguments of LLVMFuzzerCustomMutator. */
editor edit(uint8_t *bytes, size_t size, size_t most, unsigned seed);

/* From 0 to limit - 1, and 0 for a limit of 0. */
size_t below(editor *file, size_t limit);
#define ANY_OF(file, array) ((array)[below(file, sizeof(array) / sizeof(array)[0])])

uint64_t get(const editor *file, size_t at, size_t width);
void put(editor *file, size_t at, size_t width, uint64_t value);

size_t root(const editor *file);
size_t field(const editor *file, size_t table, size_t slot);

/* What the offset at `link` points at. */
size_t follow(const editor *file, size_t link);

/* A vector is known by the field that links to it. One that leaves the file counts as empty. */
size_t count_of(const editor *file, size_t link, size_t width);
size_t element(const editor *file, size_t link, size_t width, size_t index);
size_t table_at(const editor *file, size_t link, size_t index);
size_t any_table(editor *file, size_t link);

/* Repeats the old elements to fill it. A vector that grows moves to the end of the file. */
bool resize(editor *file, size_t link, size_t width, size_t count);

/* Replaces a vector of bytes and leaves it at the end, where the sanitizer sees a read beyond it.
 */
bool replace_bytes(editor *file, size_t link, const void *bytes, size_t size);

/* Lets libFuzzer mutate a vector of bytes. */
void mutate_bytes(editor *file, size_t link);

/* The link to the data of a buffer, and of a tensor's. */
size_t buffer_data(const editor *file, size_t number);
size_t tensor_data(const editor *file, size_t tensor);

#endif
