/* Reads the parts of a pattern that stand for a set of characters. */
#ifndef RP_OPS_STRINGS_REGEX_CLASS_H
#define RP_OPS_STRINGS_REGEX_CLASS_H

#include "ops/strings/regex.h"

typedef struct rp_pattern {
  rp_op_context *context;
  rp_string text;
  size_t at;
} rp_pattern;

/* The byte that lies this far ahead, or -1 beyond the end. */
static inline int rp_peek(const rp_pattern *pattern, size_t ahead) {
  return pattern->text.size - pattern->at > ahead ? (uint8_t)pattern->text.data[pattern->at + ahead]
                                                  : -1;
}

/* Moves past the text if it comes next. */
static inline bool rp_take(rp_pattern *pattern, const char *text) {
  const size_t size = strlen(text);
  const bool is_next = pattern->text.size - pattern->at >= size &&
                       memcmp(pattern->text.data + pattern->at, text, size) == 0;
  pattern->at += is_next ? size : 0;
  return is_next;
}

#define RP_PATTERN_NEEDS(pattern, condition, fault)                                     \
  RP_OP_CHECK((pattern)->context, condition, "the pattern \"%.*s\" has %s at byte %zu", \
              (int)RP_MIN((pattern)->text.size, 200), (pattern)->text.data, fault, (pattern)->at)

/* Reads a bracketed class, an escape or a character, or only the last if it `is_quoted`. It adds
 * ascending rp_code_ranges, which with `folds_case` are those for the result of rp_fold_case. */
rp_status rp_read_class(rp_pattern *pattern, bool is_quoted, bool folds_case, rp_list *ranges);

#endif
