#include "ops/strings/regex_class.h"

#include <stdlib.h>

#include "ops/portable/utf8.h"

/* A set is the ranges of a list from `first` on. */
typedef struct set {
  rp_pattern *pattern;
  rp_list *ranges;
  size_t first;
  bool folds_case;
} set;

static rp_code_range *ranges_of(const set *self) {
  return (rp_code_range *)self->ranges->items + self->first;
}

static size_t count_of(const set *self) { return self->ranges->count - self->first; }

static rp_status add(const set *self, int32_t first, int32_t last) {
  return rp_list_extend(self->pattern->context, self->ranges, &(rp_code_range){first, last}, 1,
                        sizeof(rp_code_range));
}

static int by_start(const void *a, const void *b) {
  return ((const rp_code_range *)a)->first - ((const rp_code_range *)b)->first;
}

static void sort_and_join(const set *self) {
  if (count_of(self) == 0) return;
  rp_code_range *ranges = ranges_of(self), *joined = ranges;
  qsort(ranges, count_of(self), sizeof *ranges, by_start);
  for (size_t i = 1; i < count_of(self); i++) {
    if (ranges[i].first > joined->last + 1) *++joined = ranges[i];
    joined->last = RP_MAX(joined->last, ranges[i].last);
  }
  self->ranges->count = self->first + (size_t)(joined - ranges) + 1;
}

static rp_status add_folded(const set *self) {
  for (size_t i = 0, count = count_of(self); i < count && !rp_op_must_stop(self->pattern->context);
       i++) {
    const rp_code_range range = ranges_of(self)[i];
    for (int32_t each = range.first; each <= RP_MIN(range.last, RP_LAST_CASED); each++) {
      const int32_t folded = rp_fold_case(each);
      if (folded < range.first || folded > range.last) RP_TRY(add(self, folded, folded));
    }
  }
  sort_and_join(self);
  return RP_OK;
}

/* Case is folded before a negation, so that [^a] excludes A as well. */
static rp_status finish(const set *self, bool is_negated) {
  sort_and_join(self);
  if (self->folds_case) RP_TRY(add_folded(self));
  if (!is_negated) return RP_OK;
  RP_TRY(add(self, RP_LAST_CODE_POINT + 1, 0));
  rp_code_range *ranges = ranges_of(self);
  size_t made = 0;
  int32_t next = 0;
  for (size_t i = 0; i < count_of(self); i++) {
    const rp_code_range taken = ranges[i];
    if (taken.first > next) ranges[made++] = (rp_code_range){next, taken.first - 1};
    next = taken.last + 1;
  }
  self->ranges->count = self->first + made;
  return RP_OK;
}

/* ---- Classes with names ---- */

/* Each is pairs of a first and a last character. A name of one letter is that of an escape. */
static const struct named_class {
  const char *name, *pairs;
} named_classes[] = {
    {"d", "09"},           {"s", "\t\n\f\r  "}, {"w", "09AZaz__"},   {"alnum", "09AZaz"},
    {"alpha", "AZaz"},     {"ascii", "\1\177"}, {"blank", "\t\t  "}, {"cntrl", "\1\37\177\177"},
    {"digit", "09"},       {"graph", "!~"},     {"lower", "az"},     {"print", " ~"},
    {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"upper", "AZ"},     {"word", "09AZaz__"},
    {"xdigit", "09AFaf"}};

static rp_status add_ascii_class(const set *self, rp_string name) {
  for (const struct named_class *each = named_classes;
       each < named_classes + RP_LENGTH(named_classes); each++) {
    /* A string cannot hold NUL, so \1 stands for it. */
    for (const char *pair = each->pairs; *pair && rp_string_equal(name, rp_string_of(each->name));
         pair += 2)
      RP_TRY(add(self, pair[0] == '\1' ? 0 : pair[0], pair[1]));
  }
  return RP_OK;
}

/* Reads up to `closer` and moves past it. There is no data if it never comes. */
static rp_string take_until(rp_pattern *pattern, const char *closer) {
  for (size_t start = pattern->at, end; (end = pattern->at) < pattern->text.size; pattern->at++) {
    if (rp_take(pattern, closer)) return rp_text_between(pattern->text, start, end);
  }
  return (rp_string){0};
}

/* Reads \d and its kin, \p or, within brackets, [:name:]. `found` is false if none comes next. */
static rp_status read_named(const set *outer, bool is_in_brackets, bool *found) {
  rp_pattern *pattern = outer->pattern, ahead = *pattern;
  const set own = {pattern, outer->ranges, outer->ranges->count, outer->folds_case};
  const int letter = rp_peek(pattern, 0) == '\\' ? rp_peek(pattern, 1) : -1;
  const char small = (char)(letter | 0x20);
  bool is_negated = letter > 0 && letter != small;
  *found = true;
  if (small == 'd' || small == 's' || small == 'w') {
    pattern->at += 2;
    RP_TRY(add_ascii_class(&own, (rp_string){&small, 1}));
  } else if (small == 'p' && rp_peek(pattern, 2) >= 0) {
    pattern->at += 2;
    const bool has_braces = rp_take(pattern, "{");
    is_negated ^= has_braces && rp_take(pattern, "^");
    const rp_string name =
        has_braces ? take_until(pattern, "}") : (rp_string){pattern->text.data + pattern->at++, 1};
    if (rp_string_equal(name, rp_string_of("Any"))) RP_TRY(add(&own, 0, RP_LAST_CODE_POINT));
    RP_TRY(rp_add_property(pattern->context, name, own.ranges));
  } else if (is_in_brackets && rp_take(&ahead, "[:") && take_until(&ahead, ":]").data) {
    pattern->at += 2;
    is_negated = rp_take(pattern, "^");
    const rp_string name = take_until(pattern, ":]");
    if (name.size > 1) RP_TRY(add_ascii_class(&own, name));
  } else {
    *found = false;
    return RP_OK;
  }
  RP_PATTERN_NEEDS(pattern, count_of(&own) > 0, "an unknown class");
  return finish(&own, is_negated);
}

/* ---- Characters ---- */

static int digit_at(const rp_pattern *pattern, int base) {
  const int byte = rp_peek(pattern, 0), small = byte | 0x20;
  const int digit = byte >= '0' && byte <= '9'     ? byte - '0'
                    : small >= 'a' && small <= 'f' ? small - 'a' + 10
                                                   : base;
  return digit < base ? digit : -1;
}

/* Returns how many digits it has read. */
static size_t take_number(rp_pattern *pattern, int base, size_t most, int32_t *number) {
  size_t count = 0;
  for (*number = 0; count < most && *number <= RP_LAST_CODE_POINT && digit_at(pattern, base) >= 0;
       count++, pattern->at++)
    *number = *number * base + digit_at(pattern, base);
  return count;
}

static bool take_escape(rp_pattern *pattern, int32_t *character) {
  static const char written[] = "afnrtv", meant[] = "\a\f\n\r\t\v";
  if (rp_take(pattern, "x{"))
    return take_number(pattern, 16, SIZE_MAX, character) > 0 && *character <= RP_LAST_CODE_POINT &&
           rp_take(pattern, "}");
  if (rp_take(pattern, "x")) return take_number(pattern, 16, 2, character) == 2;
  /* A single digit other than 0 would be a backreference. */
  if (digit_at(pattern, 8) >= 0)
    return take_number(pattern, 8, 3, character) > 1 || *character == 0;
  const int byte = rp_peek(pattern, 0), small = byte | 0x20;
  if (byte < 0 || byte >= 0x80) return false;
  pattern->at++;
  const char *control = memchr(written, byte, sizeof written - 1);
  *character = control ? meant[control - written] : byte;
  return control || !((small >= 'a' && small <= 'z') || (byte >= '0' && byte <= '9'));
}

static rp_status read_character(rp_pattern *pattern, bool is_quoted, int32_t *character) {
  RP_PATTERN_NEEDS(pattern, rp_peek(pattern, 0) >= 0, "a class without an end");
  if (!is_quoted && rp_take(pattern, "\\")) {
    RP_PATTERN_NEEDS(pattern, take_escape(pattern, character), "an unknown escape");
    return RP_OK;
  }
  *character = rp_utf8_next(pattern->text, &pattern->at);
  RP_PATTERN_NEEDS(pattern, *character != RP_NOT_UTF8, "ill-formed UTF-8");
  return RP_OK;
}

static rp_status read_members(const set *self) {
  enum { MOST_RANGES = 1 << 16 };
  rp_pattern *pattern = self->pattern;
  do {
    bool is_named;
    int32_t first, last;
    RP_TRY(read_named(self, true, &is_named));
    RP_PATTERN_NEEDS(pattern, count_of(self) <= MOST_RANGES, "too large a class");
    if (is_named) continue;
    RP_TRY(read_character(pattern, false, &first));
    last = first;
    if (rp_peek(pattern, 1) != ']' && rp_take(pattern, "-"))
      RP_TRY(read_character(pattern, false, &last));
    RP_PATTERN_NEEDS(pattern, first <= last, "a range that runs backwards");
    RP_TRY(add(self, first, last));
  } while (!rp_take(pattern, "]"));
  return RP_OK;
}

rp_status rp_read_class(rp_pattern *pattern, bool is_quoted, bool folds_case, rp_list *ranges) {
  const set self = {pattern, ranges, ranges->count, folds_case};
  bool is_named = false;
  if (!is_quoted && rp_take(pattern, "[")) {
    const bool is_negated = rp_take(pattern, "^");
    RP_TRY(read_members(&self));
    return finish(&self, is_negated);
  }
  if (!is_quoted) RP_TRY(read_named(&self, false, &is_named));
  if (is_named) return RP_OK;
  int32_t character;
  RP_TRY(read_character(pattern, is_quoted, &character));
  RP_TRY(add(&self, character, character));
  return finish(&self, false);
}
