/* UTF-8 that remembers which of its bytes a user wrote. A chat template carries the marks along,
 * and a tokenizer makes no special token of a marked byte. */
#ifndef RP_TEXT_MARKED_TEXT_H
#define RP_TEXT_MARKED_TEXT_H

#include "ops/portable/portable.h"

typedef struct rp_marked_text {
  rp_string bytes;
  const bool *marks; /* one for each byte, or NULL if none is marked */
} rp_marked_text;

static inline rp_marked_text rp_marked_between(rp_marked_text text, size_t start, size_t end) {
  return (rp_marked_text){rp_text_between(text.bytes, start, end),
                          text.marks ? text.marks + start : NULL};
}

static inline bool rp_has_marks(rp_marked_text text) {
  return text.marks && memchr(text.marks, true, text.bytes.size);
}

#endif
