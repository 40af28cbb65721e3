#include "text_file.h"

exit_code clean_text(const char *name, file_bytes *text) {
  const size_t valid = utf8_length((rp_string){text->data, strnlen(text->data, text->size)});
  if (valid < text->size)
    return FAIL(BAD_INPUT, "%s: it is not UTF-8 text: byte %zu is 0x%02x; save it as UTF-8", name,
                valid, (uint8_t)text->data[valid]);
  size_t size = 0;
  for (size_t at = starts_with(view_of(*text), "\xef\xbb\xbf") ? 3 : 0; at < text->size; at++) {
    if (text->data[at] == '\r' && text->data[at + 1] == '\n') continue;
    text->data[size++] = (char)(text->data[at] == '\r' ? '\n' : text->data[at]);
  }
  while (size && text->data[size - 1] == '\n') size--;
  text->data[size] = '\0';
  text->size = size;
  return SUCCESS;
}

exit_code split_lines(const char *name, file_bytes *text, line_list *lines) {
  *lines = (line_list){0};
  TRY(clean_text(name, text));
  size_t most = 1;
  for (size_t at = 0; at < text->size; at++) most += text->data[at] == '\n';
  lines->items = allocate(most, sizeof *lines->items);
  if (!lines->items) return SYSTEM_FAILURE;
  for (char *rest = text->data; rest;) {
    char *line = rest;
    rest = strchr(rest, '\n');
    if (rest) *rest++ = '\0';
    line += strspn(line, " \t");
    for (char *end = line + strlen(line); end > line && strchr(" \t", end[-1]);) *--end = '\0';
    lines->items[lines->count++] = line;
  }
  while (lines->count && !*lines->items[lines->count - 1]) lines->count--;
  return SUCCESS;
}
