/* Runs a program. The threads are kept in order of priority, and at most one is at each
 * instruction. */
#include "ops/strings/regex.h"

enum { NOWHERE = -1, NO_CHARACTER = -1 };

/* A thread is its instruction, followed by its slots. */
typedef struct threads {
  int32_t *words;
  size_t count;
} threads;

/* What is left to do while a thread is followed: an instruction, or a slot to put back. */
typedef struct pending {
  int32_t instruction, slot, position;
} pending;

struct rp_matcher {
  rp_op_context *context;
  const rp_regex *regex;
  size_t slot_count;
  threads now, next;
  pending *stack;
  uint64_t *visits, turn; /* the turn in which each instruction was last reached */
};

rp_status rp_open_matcher(rp_op_context *context, const rp_regex *regex, size_t groups,
                          rp_matcher **matcher) {
  rp_matcher *self = *matcher = rp_op_allocate(context, 1, sizeof *self);
  RP_HAVE(self);
  const size_t thread_bytes = (1 + 2 * groups) * sizeof(int32_t);
  *self = (rp_matcher){context,
                       regex,
                       2 * groups,
                       {rp_op_allocate(context, regex->size, thread_bytes), 0},
                       {rp_op_allocate(context, regex->size, thread_bytes), 0},
                       rp_op_allocate(context, regex->size + 1, sizeof(pending)),
                       rp_op_allocate(context, regex->size, sizeof(uint64_t)),
                       0};
  RP_HAVE(self->now.words && self->next.words && self->stack && self->visits);
  return RP_OK;
}

/* Like RE2, this decodes surrogates. Any other ill-formed byte is in no class. */
static int32_t next_character(rp_string text, size_t *at) {
  static const int32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
  const uint8_t *bytes = (const uint8_t *)text.data + (*at)++;
  if (bytes[0] < 0x80) return bytes[0];
  const size_t size = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
  if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || size - 1 > text.size - *at) return NO_CHARACTER;
  int32_t character = bytes[0] & (0x7F >> size);
  for (size_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return NO_CHARACTER;
    character = character << 6 | (bytes[i] & 0x3F);
  }
  *at += size - 1;
  return character >= least_of_size[size] && character <= RP_LAST_CODE_POINT ? character
                                                                             : RP_LAX_CHARACTER;
}

size_t rp_character_size(rp_string text, size_t at) {
  size_t end = at;
  return next_character(text, &end) == RP_LAX_CHARACTER ? 1 : end - at;
}

static bool is_word_at(rp_string text, size_t at) {
  const int byte = at < text.size ? text.data[at] : 0, small = byte | 0x20;
  return byte == '_' || (byte >= '0' && byte <= '9') || (small >= 'a' && small <= 'z');
}

static bool holds(int32_t assertion, rp_string text, size_t at) {
  switch (assertion) {
    case 'A': return at == 0;
    case 'z': return at == text.size;
    case '^': return at == 0 || text.data[at - 1] == '\n';
    case '$': return at == text.size || text.data[at] == '\n';
    default:
      return ((at > 0 && is_word_at(text, at - 1)) != is_word_at(text, at)) == (assertion == 'b');
  }
}

/* Adds to `next` the threads that an instruction leads to without taking a character. */
static void follow(rp_matcher *self, int32_t start, int32_t *slots, rp_string text, size_t at) {
  pending *top = self->stack;
  for (*top++ = (pending){start, NOWHERE, 0}; top-- > self->stack;) {
    if (top->slot != NOWHERE) slots[top->slot] = top->position;
    for (int32_t here = top->instruction; here != NOWHERE && self->visits[here] != self->turn;) {
      const rp_instruction *code = &self->regex->program[here];
      const int32_t operand = code->operand, near = here + 1, far = here + operand;
      self->visits[here] = self->turn;
      if (code->kind == RP_REGEX_CLASS || code->kind == RP_REGEX_MATCH) {
        int32_t *thread = self->next.words + self->next.count++ * (1 + self->slot_count);
        thread[0] = here;
        memcpy(thread + 1, slots, self->slot_count * sizeof *slots);
        break;
      }
      if (code->kind == RP_REGEX_ASSERT && !holds(operand, text, at)) break;
      if (code->kind == RP_REGEX_FORK || code->kind == RP_REGEX_BRANCH)
        *top++ = (pending){code->kind == RP_REGEX_FORK ? far : near, NOWHERE, 0};
      if (code->kind == RP_REGEX_SAVE && (size_t)operand < self->slot_count) {
        *top++ = (pending){NOWHERE, operand, slots[operand]};
        slots[operand] = (int32_t)at;
      }
      here = code->kind == RP_REGEX_BRANCH || code->kind == RP_REGEX_JUMP ? far : near;
    }
  }
}

static void start_thread(rp_matcher *self, rp_string text, size_t at) {
  int32_t slots[2 * RP_REGEX_GROUPS] = {(int32_t)at};
  follow(self, 0, slots, text, at);
}

/* Moves the threads from `at` past one character, which ends at `end`. A match ends those behind
 * it. */
static bool advance(rp_matcher *self, rp_string text, size_t at, size_t *end, bool is_whole,
                    rp_string *groups) {
  const threads waiting = self->next;
  const int32_t character = at < text.size ? next_character(text, end) : NO_CHARACTER;
  self->next = (threads){self->now.words, 0};
  self->now = waiting;
  self->turn++;
  for (size_t i = 0; i < waiting.count; i++) {
    int32_t *thread = waiting.words + i * (1 + self->slot_count), *slots = thread + 1;
    const rp_instruction *code = &self->regex->program[*thread];
    if (code->kind == RP_REGEX_CLASS) {
      if (character != NO_CHARACTER && rp_class_has(self->regex, code, character))
        follow(self, *thread + 1, slots, text, *end);
    } else if (!is_whole || at == text.size) {
      slots[1] = (int32_t)at;
      for (size_t slot = 0; slot < self->slot_count; slot += 2)
        groups[slot / 2] = rp_text_between(text, (size_t)slots[slot], (size_t)slots[slot + 1]);
      return true;
    }
  }
  return false;
}

bool rp_search(rp_matcher *matcher, rp_string text, size_t from, bool is_whole, rp_string *groups) {
  enum { TURNS_BETWEEN_POLLS = 256 };
  bool is_found = false;
  matcher->next.count = 0;
  for (size_t at = from, end = from;; at = end) {
    const bool may_start = !is_found && (!is_whole || at == from);
    if (matcher->next.count == 0) {
      if (!may_start) return is_found;
      while (!is_whole && at < text.size && !matcher->regex->can_start[(uint8_t)text.data[at]])
        end = ++at;
      matcher->turn++;
    }
    if (may_start) start_thread(matcher, text, at);
    is_found |= advance(matcher, text, at, &end, is_whole, groups);
    if (at == text.size) return is_found;
    if (matcher->turn % TURNS_BETWEEN_POLLS < 2 && rp_op_must_stop(matcher->context)) return false;
  }
}
