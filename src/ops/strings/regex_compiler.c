/* Turns a pattern into a program. Jumps are relative, so the code of a part can be moved and
 * copied. */
#include "ops/strings/regex_class.h"

enum {
  MAX_PATTERN_BYTES = 1 << 16,
  MAX_INSTRUCTIONS = 1 << 17,
  MAX_RANGES = 1 << 20,
  MAX_REPEATS = 1000,
  MAX_DEPTH = 100
};
enum { UNBOUNDED = -1 };

/* In the order of their letters. */
static const char flag_letters[] = "imsU";
enum { FOLDS_CASE = 1, MULTILINE = 2, DOT_TAKES_NEWLINE = 4, UNGREEDY = 8 };

typedef struct compiler {
  rp_pattern pattern;
  rp_list program, ranges;
  int group_count, depth;
  bool is_quoted; /* between \Q and \E */
} compiler;

static rp_status read_alternatives(compiler *self, unsigned flags);

static rp_instruction *code_at(const compiler *self, size_t index) {
  return (rp_instruction *)self->program.items + index;
}

static rp_status append(compiler *self, const rp_instruction *code, size_t count) {
  RP_PATTERN_NEEDS(&self->pattern, self->program.count + count <= MAX_INSTRUCTIONS,
                   "too large a program");
  return rp_list_extend(self->pattern.context, &self->program, code, count, sizeof *code);
}

static rp_status emit(compiler *self, int kind, ptrdiff_t operand) {
  return append(self, &(rp_instruction){.kind = kind, .operand = (int32_t)operand}, 1);
}

/* Puts a fork before the code from `start` on, which leads `extra` past the end of that. */
static rp_status make_optional(compiler *self, size_t start, bool is_greedy, size_t extra) {
  const size_t count = self->program.count - start;
  RP_TRY(emit(self, is_greedy ? RP_REGEX_FORK : RP_REGEX_BRANCH, (ptrdiff_t)(count + 1 + extra)));
  const rp_instruction fork = *code_at(self, start + count);
  memmove(code_at(self, start + 1), code_at(self, start), count * sizeof fork);
  *code_at(self, start) = fork;
  return RP_OK;
}

/* ---- Repetition ---- */

/* x* is (x+)?, so that an x that matches nothing keeps its priority. */
static rp_status repeat(compiler *self, size_t start, int least, int most, bool is_greedy) {
  const size_t size = self->program.count - start;
  const int copies = most == UNBOUNDED ? RP_MAX(least, 1) : most;
  if (size == 0 || copies == 0) {
    self->program.count = start;
    return RP_OK;
  }
  const int optional = most == UNBOUNDED ? 0 : most - RP_MAX(least, 1);
  for (int i = 1; i < copies; i++) {
    if (copies - i <= optional)
      RP_TRY(emit(self, is_greedy ? RP_REGEX_FORK : RP_REGEX_BRANCH,
                  (copies - i) * (ptrdiff_t)(size + 1)));
    RP_TRY(append(self, code_at(self, start), size));
  }
  if (most == UNBOUNDED)
    RP_TRY(emit(self, is_greedy ? RP_REGEX_BRANCH : RP_REGEX_FORK, -(ptrdiff_t)size));
  return least == 0 ? make_optional(self, start, is_greedy, 0) : RP_OK;
}

static bool is_digit(int byte) { return byte >= '0' && byte <= '9'; }

/* A leading zero makes it no number. */
static bool take_count(rp_pattern *pattern, int *count) {
  if (!is_digit(rp_peek(pattern, 0)) ||
      (rp_peek(pattern, 0) == '0' && is_digit(rp_peek(pattern, 1))))
    return false;
  for (*count = 0; is_digit(rp_peek(pattern, 0)); pattern->at++)
    *count = RP_MIN(*count * 10 + rp_peek(pattern, 0) - '0', MAX_REPEATS + 1);
  return true;
}

/* A brace that starts no count is an ordinary character. */
static bool take_repetition(rp_pattern *pattern, int *least, int *most) {
  *least = rp_peek(pattern, 0) == '+';
  *most = rp_peek(pattern, 0) == '?' ? 1 : UNBOUNDED;
  if (rp_take(pattern, "*") || rp_take(pattern, "+") || rp_take(pattern, "?")) return true;
  rp_pattern ahead = *pattern;
  if (!rp_take(&ahead, "{") || !take_count(&ahead, least)) return false;
  if (rp_take(&ahead, ",")) {
    take_count(&ahead, most);
  } else {
    *most = *least;
  }
  if (!rp_take(&ahead, "}")) return false;
  *pattern = ahead;
  return true;
}

/* ---- Atoms ---- */

static rp_status emit_class(compiler *self, size_t first, bool folds_case) {
  RP_PATTERN_NEEDS(&self->pattern, self->ranges.count <= MAX_RANGES, "too large a program");
  const size_t count = self->ranges.count - first;
  rp_code_range *last = count ? (rp_code_range *)self->ranges.items + self->ranges.count - 1 : NULL;
  if (last && last->first <= 0x80 && last->last == RP_LAST_CODE_POINT)
    last->last = RP_LAX_CHARACTER;
  return append(self, &(rp_instruction){RP_REGEX_CLASS, (int32_t)first, (int32_t)count, folds_case},
                1);
}

/* Reads the flags after "(?", up to the colon or the parenthesis. */
static rp_status read_flags(rp_pattern *pattern, unsigned *flags) {
  for (bool clears = false, needs_flag = false;; pattern->at++) {
    const int byte = rp_peek(pattern, 0);
    const char *letter = byte > 0 ? strchr(flag_letters, byte) : NULL;
    if ((byte == ':' || byte == ')') && !needs_flag) return RP_OK;
    RP_PATTERN_NEEDS(pattern, letter || (byte == '-' && !clears), "a kind of group that RE2 lacks");
    needs_flag = !letter;
    clears |= !letter;
    const unsigned bit = letter ? 1U << (letter - flag_letters) : 0;
    *flags = clears ? *flags & ~bit : *flags | bit;
  }
}

static rp_status skip_name(rp_pattern *pattern) {
  const size_t start = pattern->at;
  for (int byte; (byte = rp_peek(pattern, 0)) == '_' || is_digit(byte) || byte >= 0x80 ||
                 ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');)
    pattern->at++;
  RP_PATTERN_NEEDS(pattern, pattern->at > start && rp_take(pattern, ">"),
                   "a kind of group that RE2 lacks");
  return RP_OK;
}

/* After the parenthesis. Flags without a group change `flags`, and are no atom. */
static rp_status read_group(compiler *self, unsigned *flags, bool *is_atom) {
  rp_pattern *pattern = &self->pattern;
  unsigned inner = *flags;
  const bool is_named = rp_take(pattern, "?P<") || rp_take(pattern, "?<");
  const bool captures = is_named || !rp_take(pattern, "?");
  if (is_named) RP_TRY(skip_name(pattern));
  if (!captures) RP_TRY(read_flags(pattern, &inner));
  if (!captures && !rp_take(pattern, ":")) {
    pattern->at++;
    *flags = inner;
    *is_atom = false;
    return RP_OK;
  }
  const ptrdiff_t group = captures ? ++self->group_count : RP_REGEX_GROUPS;
  RP_PATTERN_NEEDS(pattern, ++self->depth <= MAX_DEPTH, "groups that are nested too deeply");
  if (group < RP_REGEX_GROUPS) RP_TRY(emit(self, RP_REGEX_SAVE, 2 * group));
  RP_TRY(read_alternatives(self, inner));
  RP_PATTERN_NEEDS(pattern, rp_take(pattern, ")"), "a group without an end");
  self->depth--;
  return group < RP_REGEX_GROUPS ? emit(self, RP_REGEX_SAVE, 2 * group + 1) : RP_OK;
}

static rp_status read_atom(compiler *self, unsigned *flags, bool *is_atom) {
  static const rp_code_range all[] = {{0, RP_LAST_CODE_POINT}},
                             lines[] = {{0, '\n' - 1}, {'\n' + 1, RP_LAST_CODE_POINT}};
  rp_pattern *pattern = &self->pattern;
  const size_t first = self->ranges.count;
  const int second = rp_peek(pattern, 1);
  *is_atom = !rp_take(pattern, self->is_quoted ? "\\E" : "\\Q");
  self->is_quoted ^= !*is_atom;
  if (!*is_atom) return RP_OK;
  if (!self->is_quoted) {
    if (rp_take(pattern, "(")) return read_group(self, flags, is_atom);
    if (rp_take(pattern, "^")) return emit(self, RP_REGEX_ASSERT, *flags & MULTILINE ? '^' : 'A');
    if (rp_take(pattern, "$")) return emit(self, RP_REGEX_ASSERT, *flags & MULTILINE ? '$' : 'z');
    if (rp_take(pattern, "\\A") || rp_take(pattern, "\\z") || rp_take(pattern, "\\b") ||
        rp_take(pattern, "\\B"))
      return emit(self, RP_REGEX_ASSERT, second);
    if (rp_take(pattern, ".")) {
      const bool takes_all = *flags & DOT_TAKES_NEWLINE;
      RP_TRY(rp_list_extend(pattern->context, &self->ranges, takes_all ? all : lines, 2 - takes_all,
                            sizeof *all));
      return emit_class(self, first, false);
    }
  }
  RP_TRY(rp_read_class(pattern, self->is_quoted, *flags & FOLDS_CASE, &self->ranges));
  return emit_class(self, first, *flags & FOLDS_CASE);
}

static rp_status read_sequence(compiler *self, unsigned *flags) {
  rp_pattern *pattern = &self->pattern;
  size_t atom = SIZE_MAX;
  bool is_repeated = false;
  for (int byte;
       (byte = rp_peek(pattern, 0)) >= 0 && (self->is_quoted || (byte != '|' && byte != ')'));) {
    const size_t start = self->program.count;
    int least, most;
    bool is_atom;
    if (self->is_quoted || !take_repetition(pattern, &least, &most)) {
      RP_TRY(read_atom(self, flags, &is_atom));
      if (is_atom) atom = start;
      is_repeated = false;
      continue;
    }
    RP_PATTERN_NEEDS(pattern, atom != SIZE_MAX && !is_repeated, "nothing to repeat");
    RP_PATTERN_NEEDS(pattern,
                     RP_MAX(least, most) <= MAX_REPEATS && (most == UNBOUNDED || least <= most),
                     "a count that is out of range");
    RP_TRY(repeat(self, atom, least, most, rp_take(pattern, "?") == ((*flags & UNGREEDY) != 0)));
    is_repeated = true;
  }
  return RP_OK;
}

/* Each alternative jumps to the next one's jump, and so on to the end. */
static rp_status read_alternatives(compiler *self, unsigned flags) {
  for (size_t jump = SIZE_MAX;;) {
    const size_t start = self->program.count;
    RP_TRY(read_sequence(self, &flags));
    const bool has_more = rp_take(&self->pattern, "|");
    if (has_more) RP_TRY(make_optional(self, start, true, 1));
    if (jump != SIZE_MAX) code_at(self, jump)->operand = (int32_t)(self->program.count - jump);
    if (!has_more) return RP_OK;
    jump = self->program.count;
    RP_TRY(emit(self, RP_REGEX_JUMP, 0));
  }
}

/* A backward jump leads only to code that has been reached already, so one pass is enough. */
static rp_status find_first_bytes(rp_op_context *context, rp_regex *regex) {
  bool *is_reached = rp_op_allocate(context, regex->size + 1, sizeof *is_reached);
  RP_HAVE(is_reached);
  is_reached[0] = true;
  for (size_t at = 0; at < regex->size; at++) {
    const rp_instruction *each = &regex->program[at];
    if (!is_reached[at]) continue;
    if (each->kind >= RP_REGEX_FORK && each->kind <= RP_REGEX_JUMP)
      is_reached[(ptrdiff_t)at + each->operand] = true;
    is_reached[at + 1] |= each->kind != RP_REGEX_CLASS && each->kind != RP_REGEX_JUMP;
    if (each->kind != RP_REGEX_CLASS && each->kind != RP_REGEX_MATCH) continue;
    for (int32_t byte = 0; byte < 256; byte++) {
      regex->can_start[byte] |=
          each->kind == RP_REGEX_MATCH || byte >= 0x80 || rp_class_has(regex, each, byte);
    }
  }
  return RP_OK;
}

rp_status rp_compile_regex(rp_op_context *context, rp_string pattern, rp_regex *regex) {
  compiler self = {.pattern = {context, pattern, 0}};
  RP_OP_CHECK(context, pattern.size <= MAX_PATTERN_BYTES,
              "the pattern has %zu bytes, above the limit of %d", pattern.size, MAX_PATTERN_BYTES);
  RP_TRY(read_alternatives(&self, 0));
  RP_PATTERN_NEEDS(&self.pattern, self.pattern.at == pattern.size,
                   "a parenthesis that ends no group");
  RP_TRY(emit(&self, RP_REGEX_MATCH, 0));
  *regex = (rp_regex){
      self.program.items, self.ranges.items, self.program.count, self.group_count, {false}};
  return find_first_bytes(context, regex);
}
