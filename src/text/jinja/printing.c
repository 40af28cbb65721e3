/* Values as text: Python's str and repr, and JSON. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/system.h"
#include "ops/portable/utf8.h"
#include "text/jinja/builtins.h"

typedef struct printer {
  jinja_run *run;
  jinja_writer *out;
  bool is_json, is_ascii, sorts_keys;
  rp_marked_text comma, colon;
  jinja_value indent; /* a string, if each item has a line */
} printer;

static void put(const printer *self, const char *text) {
  jinja_write_word(self->run, self->out, text);
}

/* The fewest digits that give the number back, and the exponent of the first. Digits without a
 * decimal point are the same in every locale. */
static int find_digits(double magnitude, char digits[static 32]) {
  int exponent = 0;
  double read = -1;
  for (int count = 1; count <= 17 && read != magnitude; count++) {
    char text[64];
    snprintf(text, sizeof text, "%.*e", count - 1, magnitude);
    const char *mark = strchr(text, 'e'), *rest = text;
    exponent = (int)strtol(mark + 1, NULL, 10);
    snprintf(digits, 32, "%c%.*s", *text, count - 1, mark - (count - 1));
    snprintf(text, sizeof text, "%se%d", digits, exponent - (count - 1));
    if (rp_read_real(&rest, &read) != RP_OK) break;
  }
  return exponent;
}

static void print_real(const printer *self, double number) {
  if (signbit(number) && !isnan(number)) put(self, "-");
  if (!isfinite(number)) {
    put(self, self->is_json ? (isnan(number) ? "NaN" : "Infinity") : isnan(number) ? "nan" : "inf");
    return;
  }
  static const char zeros[] = "0000000000000000";
  char digits[32] = "", text[96];
  const int exponent = find_digits(fabs(number), digits), count = (int)strlen(digits);
  if (exponent < -4 || exponent >= 16) {
    snprintf(text, sizeof text, "%c%s%se%+03d", *digits, count > 1 ? "." : "", digits + 1,
             exponent);
  } else if (exponent < 0) {
    snprintf(text, sizeof text, "0.%.*s%s", -exponent - 1, zeros, digits);
  } else if (count > exponent + 1) {
    snprintf(text, sizeof text, "%.*s.%s", exponent + 1, digits, digits + exponent + 1);
  } else {
    snprintf(text, sizeof text, "%s%.*s.0", digits, exponent + 1 - count, zeros);
  }
  put(self, text);
}

/* Leaves `escape` empty if the character stands for itself. */
static void find_escape(const printer *self, int32_t code, char quote, char escape[static 16]) {
  static const char controls[] = "\n\r\t\b\f", letters[] = "nrtbf";
  const char *control = code < 0x20 ? memchr(controls, code, self->is_json ? 5 : 3) : NULL;
  const utf8proc_category_t kind = utf8proc_category(code);
  const unsigned number = (unsigned)code & 0x1FFFFF;
  if (code == quote || code == '\\' || control) {
    snprintf(escape, 16, "\\%c", control ? letters[control - controls] : code);
  } else if (self->is_json && self->is_ascii && code > 0xFFFF) {
    snprintf(escape, 16, "\\u%04x\\u%04x", 0xD7C0 + (number >> 10), 0xDC00 + (number & 0x3FF));
  } else if (self->is_json) {
    if (code < 0x20 || (self->is_ascii && code > 0x7E)) snprintf(escape, 16, "\\u%04x", number);
  } else if (code != ' ' && (kind == UTF8PROC_CATEGORY_CN || kind >= UTF8PROC_CATEGORY_ZS)) {
    snprintf(escape, 16, "\\%c%0*x",
             code < 0x100     ? 'x'
             : code < 0x10000 ? 'u'
                              : 'U',
             code < 0x100     ? 2
             : code < 0x10000 ? 4
                              : 8,
             number);
  }
}

static void print_quoted(const printer *self, rp_marked_text text) {
  const rp_string bytes = text.bytes;
  const char *quote = self->is_json || (memchr(bytes.data, '\'', bytes.size) &&
                                        !memchr(bytes.data, '"', bytes.size))
                          ? "\""
                          : "'";
  put(self, quote);
  size_t written = 0;
  for (size_t at = 0, end = 0; at < bytes.size && jinja_ok(self->run); at = end) {
    char escape[16] = "";
    const int32_t code = rp_utf8_next(bytes, &end);
    if (code >= 0) find_escape(self, code, *quote, escape);
    if (!*escape) continue;
    jinja_write(self->run, self->out, rp_marked_between(text, written, at));
    jinja_write_for(self->run, self->out, jinja_word(escape).text.bytes,
                    rp_marked_between(text, at, end));
    written = end;
  }
  jinja_write(self->run, self->out, rp_marked_between(text, written, bytes.size));
  put(self, quote);
}

static void start_line(const printer *self, int level) {
  if (self->indent.kind != JINJA_STRING) return;
  put(self, "\n");
  while (level-- > 0) jinja_write(self->run, self->out, self->indent.text);
}

static void represent(const printer *self, jinja_value value, int level);

/* JSON's keys are strings. */
static void print_pair(const printer *self, const jinja_value pair[2], int level) {
  const bool needs_quotes = self->is_json && pair[0].kind != JINJA_STRING;
  if (needs_quotes) put(self, "\"");
  represent(self, pair[0], level);
  if (needs_quotes) put(self, "\"");
  jinja_write(self->run, self->out, self->colon);
  represent(self, pair[1], level);
}

static void print_container(const printer *self, jinja_value value, int level) {
  const bool is_map = value.kind == JINJA_MAP,
             is_tuple = value.kind == JINJA_TUPLE && !self->is_json;
  if (is_map) value = jinja_pairs(self->run, value, self->sorts_keys);
  put(self, is_map ? "{" : is_tuple ? "(" : "[");
  for (size_t i = 0; i < value.count && jinja_ok(self->run); i++) {
    if (i) jinja_write(self->run, self->out, self->comma);
    start_line(self, level + 1);
    if (is_map) print_pair(self, value.items[i].items, level + 1);
    if (!is_map) represent(self, value.items[i], level + 1);
  }
  if (value.count) start_line(self, level);
  put(self, is_map ? "}" : !is_tuple ? "]" : value.count == 1 ? ",)" : ")");
}

static void represent(const printer *self, jinja_value value, int level) {
  if (!jinja_enter(self->run)) return;
  char digits[24];
  switch (value.kind) {
    case JINJA_NONE: put(self, self->is_json ? "null" : "None"); break;
    case JINJA_BOOL:
      put(self, self->is_json   ? (value.integer ? "true" : "false")
                : value.integer ? "True"
                                : "False");
      break;
    case JINJA_INTEGER:
      snprintf(digits, sizeof digits, "%" PRId64, value.integer);
      put(self, digits);
      break;
    case JINJA_REAL:
      if (jinja_spend(self->run, 100)) print_real(self, value.real);
      break;
    case JINJA_STRING: print_quoted(self, jinja_text_of(self->run, value)); break;
    case JINJA_LIST:
    case JINJA_TUPLE:
    case JINJA_MAP: print_container(self, value, level); break;
    default:
      if (value.kind != JINJA_UNDEFINED || self->is_json) jinja_refuse(self->run, "print", value);
      put(self, "Undefined");
  }
  self->run->depth--;
}

void jinja_print(jinja_run *run, jinja_writer *out, jinja_value value) {
  if (value.kind == JINJA_STRING) {
    jinja_write(run, out, value.text);
  } else if (value.kind != JINJA_UNDEFINED) {
    represent(&(printer){run, out, .comma = jinja_word(", ").text, .colon = jinja_word(": ").text},
              value, 0);
  }
}

jinja_value jinja_to_string(jinja_run *run, jinja_value value) {
  if (value.kind == JINJA_STRING) return value;
  jinja_writer out = {0};
  jinja_print(run, &out, value);
  return jinja_written(&out);
}

jinja_value jinja_to_json(const jinja_call *call) {
  jinja_run *run = call->run;
  jinja_writer out = {0};
  printer self = {run,
                  &out,
                  true,
                  jinja_truth(jinja_argument(call, 0, "ensure_ascii")),
                  jinja_truth(jinja_argument(call, 3, "sort_keys")),
                  .colon = jinja_word(": ").text,
                  .indent = jinja_argument(call, 1, "indent")};
  if (jinja_is_number(self.indent))
    self.indent = jinja_binary(run, (rp_string){"*", 1}, jinja_word(" "), self.indent);
  self.comma = jinja_word(self.indent.kind == JINJA_STRING ? "," : ", ").text;
  const jinja_value separators = jinja_argument(call, 2, "separators");
  if (jinja_is_given(separators)) {
    self.comma = jinja_text_of(run, jinja_item(run, separators, jinja_integer(0)));
    self.colon = jinja_text_of(run, jinja_item(run, separators, jinja_integer(1)));
  }
  represent(&self, call->self, 0);
  return jinja_written(&out);
}
