/* Regular expressions in RE2's syntax, on UTF-8. A pattern becomes a program, and all its threads
 * advance through the text together (Pike's virtual machine), so a search takes linear time. */
#ifndef RP_OPS_STRINGS_REGEX_H
#define RP_OPS_STRINGS_REGEX_H

#include "ops/strings/properties.h"

/* The whole match, and the groups that a rewrite can name. */
enum { RP_REGEX_GROUPS = 10 };

/* RE2 is laxer than Unicode: a class with everything beyond ASCII also takes overlong and too large
 * sequences of three or four bytes. They count as this character. */
enum { RP_LAX_CHARACTER = RP_LAST_CODE_POINT + 1 };

typedef struct rp_instruction {
  enum {
    RP_REGEX_CLASS,  /* takes a character of `count` ranges, from range `operand` on */
    RP_REGEX_FORK,   /* goes on at the next and, with lower priority, `operand` further */
    RP_REGEX_BRANCH, /* likewise, but prefers the far one */
    RP_REGEX_JUMP,
    RP_REGEX_SAVE,   /* notes the position in slot `operand`; a group has two */
    RP_REGEX_ASSERT, /* `operand` is the sign or the letter of its syntax: ^ $ A z b B */
    RP_REGEX_MATCH
  } kind;
  int32_t operand, count;
  bool folds_case;
} rp_instruction;

typedef struct rp_regex {
  const rp_instruction *program;
  const rp_code_range *ranges;
  size_t size;
  int group_count;
  bool can_start[256]; /* false for a byte at which no match starts */
} rp_regex;

static inline bool rp_class_has(const rp_regex *regex, const rp_instruction *set,
                                int32_t character) {
  return set->count > 0 && rp_in_code_ranges(set->folds_case ? rp_fold_case(character) : character,
                                             regex->ranges + set->operand, (size_t)set->count);
}

/* Its memory is from rp_op_allocate. */
rp_status rp_compile_regex(rp_op_context *context, rp_string pattern, rp_regex *regex);

/* The working memory of searches within one callback, which find the first `groups` groups. */
typedef struct rp_matcher rp_matcher;
rp_status rp_open_matcher(rp_op_context *context, const rp_regex *regex, size_t groups,
                          rp_matcher **matcher);

/* Finds the leftmost match from byte `from` on or, if it `is_whole`, one of all the rest. A group
 * that took no part is empty. It gives up once rp_op_must_stop. */
bool rp_search(rp_matcher *matcher, rp_string text, size_t from, bool is_whole, rp_string *groups);

/* The bytes of the character at `at`, which is within the text; 1 if they are ill-formed. */
size_t rp_character_size(rp_string text, size_t at);

#endif
