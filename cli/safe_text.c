/* Escapes text from models and files, so that it cannot act as terminal codes or markup. */
#include "report.h"

static bool is_printable(uint32_t code) {
  const bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return !is_control && !moves_text && (code | 1) != 0xffff;
}

/* The length of the character at the start of `text`, or 0 if that is not UTF-8. */
static size_t read_character(const char *start, size_t size, uint32_t *code) {
  static const uint32_t shortest_form[] = {0, 0, 0x80, 0x800, 0x10000};
  const uint8_t *text = (const uint8_t *)start;
  *code = text[0];
  if (text[0] < 0x80) return 1;
  size_t length = 0;
  while (text[0] << length & 0x80) length++;
  if (length < 2 || length > 4 || length > size) return 0;
  *code = text[0] & 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if (text[i] >> 6 != 2) return 0;
    *code = *code << 6 | (text[i] & 0x3f);
  }
  const bool is_surrogate = *code >= 0xd800 && *code < 0xe000;
  return *code >= shortest_form[length] && !is_surrogate && *code <= 0x10ffff ? length : 0;
}

size_t utf8_length(rp_string text) {
  size_t at = 0;
  uint32_t code;
  for (size_t length = 1; at < text.size && length; at += length)
    length = read_character(text.data + at, text.size - at, &code);
  return at;
}

static void print_escaped(FILE *stream, rp_string text, bool is_for_dot) {
  for (size_t at = 0; at < text.size;) {
    uint32_t code;
    const size_t length = read_character(text.data + at, text.size - at, &code);
    if (!length || !is_printable(code)) {
      fprintf(stream, "%sx%02x", is_for_dot ? "\\\\" : "\\", (uint8_t)text.data[at++]);
      continue;
    }
    if (is_for_dot && (code == '"' || code == '\\')) fputc('\\', stream);
    fwrite(text.data + at, 1, length, stream);
    if (is_for_dot && code == '&') fputs("amp;", stream);
    at += length;
  }
}

void print_bytes(FILE *stream, const char *text, size_t size) {
  print_escaped(stream, (rp_string){text, size}, false);
}

void print_text(FILE *stream, const char *text) { print_escaped(stream, string_of(text), false); }

void print_dot_text(FILE *stream, const char *text) {
  enum { LONGEST_LABEL = 120 };
  print_escaped(stream, (rp_string){text, strnlen(text, LONGEST_LABEL)}, true);
}

void print_json_string(FILE *stream, rp_string text) {
  fputc('"', stream);
  for (size_t at = 0; at < text.size;) {
    uint32_t code;
    const size_t length = read_character(text.data + at, text.size - at, &code);
    if (length && is_printable(code)) {
      if (code == '"' || code == '\\') fputc('\\', stream);
      fwrite(text.data + at, 1, length, stream);
    } else {
      fprintf(stream, "\\u%04x", length ? code : 0xfffd);
    }
    at += length ? length : 1;
  }
  fputc('"', stream);
}
