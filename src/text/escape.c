#include "text/escape.h"

#include "ops/portable/utf8.h"
#include "text/text_file.h"

static bool is_printable(uint32_t code) {
  const bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return !is_control && !moves_text && (code | 1) != 0xffff;
}

/* The length of the character at the start of `text`, or 0 if that is not UTF-8. */
static size_t read_character(const char *start, size_t size, uint32_t *code) {
  size_t length = 0;
  const int32_t character = rp_utf8_next((rp_string){start, size}, &length);
  *code = (uint32_t)character;
  return character == RP_NOT_UTF8 ? 0 : length;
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

void rp_print_bytes(FILE *stream, const char *text, size_t size) {
  print_escaped(stream, (rp_string){text, size}, false);
}

void rp_print_text(FILE *stream, const char *text) {
  print_escaped(stream, rp_string_from(text), false);
}

void rp_print_dot_text(FILE *stream, const char *text) {
  enum { LONGEST_LABEL = 120 };
  print_escaped(stream, (rp_string){text, strnlen(text, LONGEST_LABEL)}, true);
}

void rp_print_json_string(FILE *stream, rp_string text) {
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
