/* Prints text from models and files so that it cannot act as terminal codes or markup. */
#ifndef RP_TEXT_ESCAPE_H
#define RP_TEXT_ESCAPE_H

#include <stdio.h>

#include "redpoll/types.h"

/* UTF-8 as it is, except that control characters, marks that reorder text and invalid bytes become
 * \xNN. */
void rp_print_bytes(FILE *stream, const char *text, size_t size);
void rp_print_text(FILE *stream, const char *text);

/* In quotes. It keeps every character, and has U+FFFD for an invalid byte. */
void rp_print_json_string(FILE *stream, rp_string text);

/* For a label of Graphviz, in which nothing of it is then markup. */
void rp_print_dot_text(FILE *stream, const char *text);

#endif
