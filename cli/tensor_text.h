/* Tensors as text. */
#ifndef CLI_TENSOR_TEXT_H
#define CLI_TENSOR_TEXT_H

#include "report.h"
#include "tasks/stored.h"

/* "3.49 MB" and "300 million", to three digits. The macros' text lasts to the end of its block. */
enum { AMOUNT_TEXT_BYTES = 32 };
const char *amount_text(uint64_t amount, bool is_bytes, char text[AMOUNT_TEXT_BYTES]);
#define BYTES_TEXT(bytes) amount_text(bytes, true, (char[AMOUNT_TEXT_BYTES]){0})
#define COUNT_TEXT(count) amount_text(count, false, (char[AMOUNT_TEXT_BYTES]){0})

/* One line with the name, type, shape and quantisation. */
void print_heading(FILE *stream, const char *name, const rp_tensor *tensor);

/* One line on stdout with the leading values, as they are stored. */
void print_leading_values(const rp_tensor *tensor);

#endif
