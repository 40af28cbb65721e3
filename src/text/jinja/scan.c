/* Cuts a template into tokens, and applies its control of whitespace. */
#include <stdlib.h>

#include "base/system.h"
#include "ops/portable/utf8.h"
#include "text/jinja/builtins.h"
#include "text/jinja/syntax.h"
#include "text/text_file.h"

typedef struct scanner {
  jinja_run *run;
  rp_string source;   /* ends in NUL */
  size_t at, counted; /* the line is known up to `counted` */
  rp_list tokens;
} scanner;

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

static bool is_in_name(char letter) {
  return is_digit(letter) || letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

static bool is_one_of(char letter, const char *letters) {
  return letter && strchr(letters, letter);
}

static rp_string rest_of(const scanner *self) {
  return rp_text_between(self->source, self->at, self->source.size);
}

static bool skip(scanner *self, const char *text) {
  const bool is_there = rp_starts_with(rest_of(self), text);
  self->at += is_there ? strlen(text) : 0;
  return is_there;
}

static void skip_spaces(scanner *self) {
  const rp_marked_text rest = {rest_of(self), NULL};
  self->at += rest.bytes.size - jinja_strip(rest, NULL, JINJA_LEFT).bytes.size;
}

static void add(scanner *self, jinja_token_kind kind, jinja_value value) {
  for (; self->counted < self->at; self->counted++)
    self->run->line += self->source.data[self->counted] == '\n';
  const jinja_token token = {kind, self->run->line, value};
  if (jinja_ok(self->run))
    (void)rp_list_extend(&self->run->context.op, &self->tokens, &token, 1, sizeof token);
}

static int32_t read_digits(scanner *self, int most, int base) {
  char digits[9] = "";
  const char *allowed = base == 8 ? "01234567" : "0123456789abcdefABCDEF";
  int count = 0;
  while (count < most && is_one_of(self->source.data[self->at], allowed))
    digits[count++] = self->source.data[self->at++];
  const unsigned long code = strtoul(digits, NULL, base);
  const bool is_valid =
      (base == 8 || count == most) && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11;
  if (!is_valid) jinja_fail(self->run, "an escape stands for no character");
  return is_valid ? (int32_t)code : 0;
}

/* From after the backslash, as in Python, where one that starts no escape stays. */
static void scan_escape(scanner *self, jinja_writer *out) {
  static const char letters[] = "ntrabfv\\'\"", meanings[] = "\n\t\r\a\b\f\v\\'\"";
  const char letter = self->source.data[self->at];
  int32_t code = '\\';
  if (skip(self, "\n")) return;
  if (is_one_of(letter, letters)) {
    code = (uint8_t)meanings[strchr(letters, self->source.data[self->at++]) - letters];
  } else if (is_one_of(letter, "01234567")) {
    code = read_digits(self, 3, 8);
  } else if (skip(self, "x") || skip(self, "u") || skip(self, "U")) {
    code = read_digits(self, letter == 'x' ? 2 : letter == 'u' ? 4 : 8, 16);
  }
  char bytes[RP_UTF8_MAX_BYTES];
  jinja_write(self->run, out, (rp_marked_text){{bytes, rp_utf8_write(code, bytes)}, NULL});
}

/* Strings that follow each other are one. */
static jinja_value scan_string(scanner *self) {
  jinja_writer out = {0};
  for (; is_one_of(self->source.data[self->at], "'\"") && jinja_ok(self->run); skip_spaces(self)) {
    const char quote[] = {self->source.data[self->at++], '\0'};
    while (!skip(self, quote) && jinja_ok(self->run)) {
      if (self->at == self->source.size) return jinja_fail(self->run, "a string does not end");
      if (skip(self, "\\")) {
        scan_escape(self, &out);
      } else {
        jinja_write(self->run, &out, (rp_marked_text){{self->source.data + self->at++, 1}, NULL});
      }
    }
  }
  return jinja_written(&out);
}

/* After a dot, as in x.0.1, digits are an index. */
static jinja_value scan_number(scanner *self) {
  const char *start = self->source.data + self->at, *end = start + strspn(start, "0123456789");
  const bool has_exponent = is_one_of(*end, "eE") && is_digit(end[1 + is_one_of(end[1], "+-")]);
  jinja_value number = jinja_integer(strtoll(start, NULL, 10));
  if (start[-1] != '.' && (has_exponent || (*end == '.' && is_digit(end[1])))) {
    end = start;
    number = jinja_real(0);
    if (rp_read_real(&end, &number.real) != RP_OK) self->run->status = RP_OUT_OF_MEMORY;
  } else if (end - start > 18) {
    jinja_fail(self->run, "a number has more than 18 digits");
  }
  self->at += (size_t)(end - start);
  return number;
}

/* Returns how the token changes the depth of brackets. */
static int scan_token(scanner *self) {
  static const char *const pairs[] = {"==", "!=", "<=", ">=", "//", "**"};
  const size_t start = self->at;
  const char first = self->source.data[start];
  if (is_digit(first) || is_one_of(first, "'\"")) {
    add(self, TOKEN_LITERAL, is_digit(first) ? scan_number(self) : scan_string(self));
    return 0;
  }
  while (is_in_name(self->source.data[self->at])) self->at++;
  for (size_t i = 0; i < RP_LENGTH(pairs) && self->at == start; i++) skip(self, pairs[i]);
  self->at += self->at == start && is_one_of(first, "+-*/%~<>=.,:|()[]{}");
  if (self->at == start)
    jinja_fail(self->run,
               start == self->source.size ? "a tag does not end" : "a tag has a stray character");
  add(self, is_in_name(first) ? TOKEN_NAME : TOKEN_SYMBOL,
      jinja_plain(rp_text_between(self->source, start, self->at)));
  return is_one_of(first, "([{") - is_one_of(first, ")]}");
}

/* `closer` is a tag's last two characters, which may follow a sign. */
static bool skip_tag_end(scanner *self, const char *closer) {
  const size_t start = self->at;
  const bool is_block = *closer != '}', strips = skip(self, "-"),
             keeps = !strips && is_block && skip(self, "+");
  if (!skip(self, closer)) {
    self->at = start;
    return false;
  }
  if (strips) skip_spaces(self);
  if (!strips && !keeps && is_block) skip(self, "\n");
  return true;
}

static void scan_tag(scanner *self, bool is_block) {
  add(self, is_block ? TOKEN_BLOCK : TOKEN_PRINT, jinja_word(is_block ? "{%" : "{{"));
  for (int depth = 0; jinja_ok(self->run); depth += scan_token(self)) {
    skip_spaces(self);
    if (depth <= 0 && skip_tag_end(self, is_block ? "%}" : "}}")) break;
  }
  add(self, TOKEN_TAG_END, jinja_word(is_block ? "%}" : "}}"));
}

static void skip_comment(scanner *self) {
  while (self->at < self->source.size) {
    if (skip_tag_end(self, "#}")) return;
    self->at++;
  }
  jinja_fail(self->run, "a comment does not end");
}

/* Moves past the rest of a block's tag, if that is only this word. */
static bool skip_lone_word(scanner *self, const char *word) {
  const size_t start = self->at;
  skip_spaces(self);
  const bool is_there = skip(self, word);
  skip_spaces(self);
  if (is_there && skip_tag_end(self, "%}")) return true;
  self->at = start;
  return false;
}

/* Adds the text from `start` up to a tag at `end`, without the spaces that the tag takes away. */
static void add_text(scanner *self, size_t start, size_t end) {
  const char *tag = self->source.data + end;
  rp_marked_text text = {rp_text_between(self->source, start, end), NULL};
  size_t line = end;
  while (line > start && self->source.data[line - 1] != '\n') line--;
  const rp_marked_text stripped = jinja_strip(text, NULL, JINJA_RIGHT);
  if (*tag && tag[2] == '-') {
    text = stripped;
  } else if (*tag && tag[1] != '{' && tag[2] != '+' && start + stripped.bytes.size <= line &&
             (line == 0 || self->source.data[line - 1] == '\n')) {
    text.bytes.size = line - start;
  }
  if (text.bytes.size) add(self, TOKEN_TEXT, jinja_string(text));
}

/* Moves past the next tag's opening, if it is of one of these kinds. Returns where it starts. */
static size_t find_tag(scanner *self, const char *kinds) {
  for (const char *data = self->source.data; self->at < self->source.size; self->at++) {
    if (data[self->at] != '{' || !is_one_of(data[self->at + 1], kinds)) continue;
    const size_t start = self->at;
    self->at += 2 + is_one_of(data[start + 2], "+-");
    return start;
  }
  return self->at;
}

static void scan_raw(scanner *self) {
  size_t start = self->at, tag;
  while ((tag = find_tag(self, "%")) < self->source.size && !skip_lone_word(self, "endraw")) {
  }
  if (tag == self->source.size) jinja_fail(self->run, "a raw block does not end");
  add_text(self, start, tag);
}

const jinja_token *jinja_scan(jinja_run *run, rp_string source) {
  scanner self = {run, source, .at = 0};
  while (self.at < source.size && jinja_ok(run)) {
    const size_t start = self.at, tag = find_tag(&self, "{%#");
    add_text(&self, start, tag);
    if (tag == source.size) break;
    const char kind = source.data[tag + 1];
    if (kind == '#') {
      skip_comment(&self);
    } else if (kind == '%' && skip_lone_word(&self, "raw")) {
      scan_raw(&self);
    } else {
      scan_tag(&self, kind == '%');
    }
  }
  add(&self, TOKEN_END, jinja_word("the end"));
  return self.tokens.items;
}
