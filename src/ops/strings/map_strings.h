/* The invoke of an operator that makes one string from each element of its input, and white space.
 */
#ifndef RP_OPS_STRINGS_MAP_STRINGS_H
#define RP_OPS_STRINGS_MAP_STRINGS_H

#include "ops/portable/portable.h"

/* Adds the bytes for element `index` of input 0 to `text`. */
typedef rp_status rp_string_maker(rp_op_context *context, size_t index, rp_list *text);

rp_status rp_map_strings(rp_op_context *context, rp_string_maker *make);

static inline bool rp_is_ascii_space(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline rp_string rp_strip(rp_string text) {
  size_t start = 0, end = text.size;
  while (start < end && rp_is_ascii_space(text.data[start])) start++;
  while (end > start && rp_is_ascii_space(text.data[end - 1])) end--;
  return rp_text_between(text, start, end);
}

#endif
