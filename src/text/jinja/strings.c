/* The methods of strings. Case changes one character into one, so "ß" has no capital. */
#include <utf8proc.h>

#include "ops/portable/utf8.h"
#include "text/jinja/builtins.h"

static bool is_space(int32_t code) {
  const utf8proc_category_t kind = utf8proc_category(code);
  return (code >= '\t' && code <= '\r') || (code >= 0x1c && code <= 0x1f) || code == 0x85 ||
         (kind >= UTF8PROC_CATEGORY_ZS && kind <= UTF8PROC_CATEGORY_ZP);
}

static bool is_stripped(int32_t code, const rp_string *characters) {
  for (size_t at = 0; characters && at < characters->size;) {
    if (rp_utf8_next(*characters, &at) == code) return true;
  }
  return !characters && is_space(code);
}

rp_marked_text jinja_strip(rp_marked_text text, const rp_string *characters, int sides) {
  size_t start = 0, end = text.bytes.size;
  for (size_t next = 0; sides & JINJA_LEFT && start < end &&
                        is_stripped(rp_utf8_next(text.bytes, &next), characters);)
    start = next;
  while (sides & JINJA_RIGHT && start < end) {
    size_t last = end - 1;
    while (last > start && (text.bytes.data[last] & 0xC0) == 0x80) last--;
    if (!is_stripped(rp_utf8_next(text.bytes, &(size_t){last}), characters)) break;
    end = last;
  }
  return rp_marked_between(text, start, end);
}

jinja_value jinja_change_case(jinja_run *run, rp_marked_text text, int wanted) {
  jinja_writer out = {0};
  bool follows_letter = false;
  for (size_t at = 0, end = 0; at < text.bytes.size && jinja_ok(run); at = end) {
    const int32_t read = rp_utf8_next(text.bytes, &end),
                  code = read < 0 ? RP_REPLACEMENT_CHARACTER : read;
    const bool is_capital = wanted == JINJA_UPPER || (wanted == JINJA_CAPITALIZED && at == 0) ||
                            (wanted == JINJA_TITLE && !follows_letter);
    follows_letter = utf8proc_tolower(code) != utf8proc_toupper(code);
    char bytes[RP_UTF8_MAX_BYTES];
    const size_t size =
        rp_utf8_write(is_capital ? utf8proc_toupper(code) : utf8proc_tolower(code), bytes);
    jinja_write_for(run, &out, (rp_string){bytes, size}, rp_marked_between(text, at, end));
  }
  return jinja_written(&out);
}

size_t jinja_search(jinja_run *run, rp_string text, size_t start, rp_string wanted) {
  if (!wanted.size) return start;
  for (size_t at = start; wanted.size <= text.size - at; at++) {
    const char *first = memchr(text.data + at, *wanted.data, text.size - at - wanted.size + 1);
    const size_t next = first ? (size_t)(first - text.data) : text.size;
    if (!jinja_spend(run, 1 + (next - at + wanted.size) / 256) || !first) break;
    if (memcmp(first, wanted.data, wanted.size) == 0) return next;
    at = next;
  }
  return SIZE_MAX;
}

static rp_marked_text own_text(const jinja_call *call) {
  return jinja_text_of(call->run, call->self);
}

static rp_marked_text text_argument(const jinja_call *call, int position, const char *name) {
  return jinja_text_of(call->run, jinja_argument(call, position, name));
}

static jinja_value strip(const jinja_call *call) {
  const rp_marked_text text = own_text(call);
  if (!jinja_is_given(jinja_argument(call, 0, "chars")))
    return jinja_string(jinja_strip(text, NULL, call->variant));
  const rp_string characters = text_argument(call, 0, "chars").bytes;
  if (!jinja_spend(call->run, rp_size_multiply(text.bytes.size, characters.size) / 64))
    return call->self;
  return jinja_string(jinja_strip(text, &characters, call->variant));
}

static jinja_value change_case(const jinja_call *call) {
  return jinja_change_case(call->run, own_text(call), call->variant);
}

static jinja_value has_end(const jinja_call *call) {
  const rp_string text = own_text(call).bytes;
  const jinja_value given = jinja_argument(call, 0, NULL);
  const bool are_several = jinja_is_sequence(given);
  for (size_t i = 0; i < (are_several ? given.count : 1) && jinja_spend(call->run, 1); i++) {
    const rp_string end = jinja_text_of(call->run, are_several ? given.items[i] : given).bytes;
    if (end.size <= text.size &&
        !memcmp(text.data + (call->variant == JINJA_RIGHT ? text.size - end.size : 0), end.data,
                end.size))
      return jinja_bool(true);
  }
  return jinja_bool(false);
}

static jinja_value split_at_spaces(jinja_run *run, rp_marked_text rest, int64_t most) {
  rp_list words = {0};
  for (; (rest = jinja_strip(rest, NULL, JINJA_LEFT)).bytes.size && jinja_ok(run);
       most -= most > 0) {
    size_t end = most ? 0 : rest.bytes.size;
    for (size_t next = 0; end < rest.bytes.size && !is_space(rp_utf8_next(rest.bytes, &next));)
      end = next;
    jinja_push(run, &words, jinja_string(rp_marked_between(rest, 0, end)));
    rest = rp_marked_between(rest, end, rest.bytes.size);
  }
  return jinja_collect(JINJA_LIST, &words);
}

/* Cuts at `most` separators, or at all if that is negative, after it has passed over `skipped`. */
static jinja_value split_at(jinja_run *run, rp_marked_text text, rp_string separator,
                            int64_t skipped, int64_t most) {
  if (!separator.size) jinja_fail(run, "a separator is empty");
  rp_list parts = {0};
  size_t start = 0;
  for (size_t at = 0;
       most && jinja_ok(run) && (at = jinja_search(run, text.bytes, at, separator)) != SIZE_MAX;
       at += separator.size) {
    if (skipped-- > 0) continue;
    jinja_push(run, &parts, jinja_string(rp_marked_between(text, start, at)));
    start = at + separator.size;
    most -= most > 0;
  }
  jinja_push(run, &parts, jinja_string(rp_marked_between(text, start, text.bytes.size)));
  return jinja_collect(JINJA_LIST, &parts);
}

static jinja_value count(const jinja_call *call) {
  return jinja_integer(
      (int64_t)split_at(call->run, own_text(call), text_argument(call, 0, "sep").bytes, 0, -1)
          .count -
      1);
}

static jinja_value split(const jinja_call *call) {
  const int64_t most = jinja_integer_of(call->run, jinja_argument(call, 1, "maxsplit"), -1);
  const bool is_backwards = call->variant == JINJA_RIGHT && most >= 0;
  if (!is_backwards && !jinja_is_given(jinja_argument(call, 0, "sep")))
    return split_at_spaces(call->run, own_text(call), most);
  return split_at(call->run, own_text(call), text_argument(call, 0, "sep").bytes,
                  is_backwards ? RP_MAX(count(call).integer, most) - most : 0, most);
}

static jinja_value split_lines(const jinja_call *call) {
  const rp_marked_text text = own_text(call);
  rp_list lines = {0};
  for (size_t start = 0, end = 0; start < text.bytes.size && jinja_ok(call->run); end = start) {
    const char *data = text.bytes.data;
    while (end < text.bytes.size && data[end] != '\n' && data[end] != '\r') end++;
    jinja_push(call->run, &lines, jinja_string(rp_marked_between(text, start, end)));
    start = end + 1 + (end + 1 < text.bytes.size && data[end] == '\r' && data[end + 1] == '\n');
  }
  return jinja_collect(JINJA_LIST, &lines);
}

static jinja_value join_with(jinja_run *run, jinja_value items, rp_marked_text separator) {
  jinja_writer out = {0};
  for (size_t i = 0; i < items.count && jinja_ok(run); i++) {
    if (i) jinja_write(run, &out, separator);
    jinja_print(run, &out, items.items[i]);
  }
  return jinja_written(&out);
}

static jinja_value join(const jinja_call *call) {
  return join_with(call->run, jinja_items_of(call->run, jinja_argument(call, 0, NULL)),
                   own_text(call));
}

static jinja_value replace(const jinja_call *call) {
  const int64_t most = jinja_integer_of(call->run, jinja_argument(call, 2, "count"), -1);
  const jinja_value parts =
      split_at(call->run, own_text(call), text_argument(call, 0, "old").bytes, 0, most);
  return join_with(call->run, parts, text_argument(call, 1, "new"));
}

static jinja_value find(const jinja_call *call) {
  const rp_string text = own_text(call).bytes;
  const size_t found = jinja_search(call->run, text, 0, text_argument(call, 0, NULL).bytes);
  int64_t characters = found == SIZE_MAX ? -1 : 0;
  for (size_t at = 0; found != SIZE_MAX && at < found; characters++) rp_utf8_next(text, &at);
  return jinja_integer(characters);
}

/* Its fields are {}, {0} and {name}. */
static jinja_value format(const jinja_call *call) {
  const rp_marked_text text = own_text(call);
  const char *data = text.bytes.data;
  jinja_writer out = {0};
  int64_t position = 0;
  for (size_t at = 0; at < text.bytes.size && jinja_ok(call->run); at++) {
    const bool is_doubled = (data[at] == '{' || data[at] == '}') && at + 1 < text.bytes.size &&
                            data[at + 1] == data[at];
    at += is_doubled;
    if (is_doubled || data[at] != '{') {
      jinja_write(call->run, &out, rp_marked_between(text, at, at + 1));
      continue;
    }
    const size_t end = jinja_search(call->run, text.bytes, at, (rp_string){"}", 1});
    const rp_string field = rp_text_between(text.bytes, at + 1, RP_MIN(end, text.bytes.size));
    const bool is_number = field.size == 1 && *field.data >= '0' && *field.data <= '9';
    const jinja_value value =
        field.size && !is_number
            ? jinja_item(call->run, call->named, jinja_plain(field))
            : jinja_item(call->run, call->ordered,
                         jinja_integer(is_number ? *field.data - '0' : position++));
    if (end == SIZE_MAX || (field.size && value.kind == JINJA_UNDEFINED))
      return jinja_lack(call->run, "field of a format", field);
    jinja_print(call->run, &out, value);
    at = end;
  }
  return jinja_written(&out);
}

const jinja_builtin jinja_string_methods[] = {
    {"strip", strip, JINJA_LEFT | JINJA_RIGHT},
    {"lstrip", strip, JINJA_LEFT},
    {"rstrip", strip, JINJA_RIGHT},
    {"lower", change_case, JINJA_LOWER},
    {"upper", change_case, JINJA_UPPER},
    {"capitalize", change_case, JINJA_CAPITALIZED},
    {"title", change_case, JINJA_TITLE},
    {"startswith", has_end, JINJA_LEFT},
    {"endswith", has_end, JINJA_RIGHT},
    {"split", split, JINJA_LEFT},
    {"rsplit", split, JINJA_RIGHT},
    {"splitlines", split_lines, 0},
    {"count", count, 0},
    {"find", find, 0},
    {"join", join, 0},
    {"replace", replace, 0},
    {"format", format, 0},
    {0},
};
