#include "text/text_file.h"

#include <stdlib.h>
#include <strings.h>

#include "ops/portable/utf8.h"

bool rp_starts_with(rp_string bytes, const char *start) {
  return bytes.size >= strlen(start) && memcmp(bytes.data, start, strlen(start)) == 0;
}

bool rp_has_suffix(const char *name, const char *suffix) {
  return strlen(name) >= strlen(suffix) &&
         strcasecmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

char *rp_copy_text(rp_arena *arena, rp_string text) {
  char *copy = rp_arena_take(arena, rp_size_add(text.size, 1), 1);
  if (copy && text.size) memcpy(copy, text.data, text.size);
  return copy;
}

static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

rp_string rp_trimmed(rp_string text) {
  while (text.size && is_blank(*text.data)) text = (rp_string){text.data + 1, text.size - 1};
  while (text.size && is_blank(text.data[text.size - 1])) text.size--;
  return text;
}

bool rp_read_index(const char *text, int32_t *index) {
  if (!*text || text[strspn(text, "0123456789")]) return false;
  const unsigned long long number = strtoull(text, NULL, 10);
  *index = (int32_t)RP_MIN(number, INT32_MAX);
  return number <= INT32_MAX;
}

rp_status rp_check_utf8(rp_string text) {
  for (size_t at = 0, end = 0; at < text.size; at = end)
    RP_CHECK(rp_utf8_next(text, &end) != RP_NOT_UTF8, "byte %zu is not UTF-8", at + 1);
  return RP_OK;
}

rp_status rp_check_text(rp_string text) {
  RP_CHECK(text.data || !text.size, "the text is NULL");
  RP_CHECK(text.size <= RP_MOST_TEXT_BYTES, "the text has more than %d MB",
           RP_MOST_TEXT_BYTES >> 20);
  return rp_check_utf8(text);
}

rp_status rp_clean_text(rp_arena *arena, rp_string *text) {
  const rp_string given = *text;
  RP_CHECK(given.size <= RP_MOST_TEXT_BYTES, "it has more than %d bytes of text",
           RP_MOST_TEXT_BYTES);
  for (size_t at = 0, next = 0; at < given.size; at = next) {
    RP_CHECK(rp_utf8_next(given, &next) > 0,
             "it is not UTF-8 text: byte %zu is 0x%02x; save it as UTF-8", at,
             (uint8_t)given.data[at]);
  }
  char *clean = rp_copy_text(arena, given);
  RP_HAVE(clean);
  size_t size = 0;
  for (size_t at = rp_starts_with(given, "\xef\xbb\xbf") ? 3 : 0; at < given.size; at++) {
    if (clean[at] == '\r' && clean[at + 1] == '\n') continue;
    clean[size++] = (char)(clean[at] == '\r' ? '\n' : clean[at]);
  }
  while (size && clean[size - 1] == '\n') size--;
  clean[size] = '\0';
  *text = (rp_string){clean, size};
  return RP_OK;
}

rp_status rp_split_lines(rp_arena *arena, rp_string text, const char ***lines, size_t *count) {
  size_t most = 1;
  for (size_t at = 0; at < text.size; at++) most += text.data[at] == '\n';
  char *rest = rp_copy_text(arena, text);
  *lines = (const char **)rp_arena_take(arena, most, sizeof **lines);
  RP_HAVE(rest && *lines);
  for (*count = 0; *count < most; ++*count) {
    const size_t length = strcspn(rest, "\n");
    const rp_string line = rp_trimmed((rp_string){rest, length});
    rest[(size_t)(line.data - rest) + line.size] = '\0';
    (*lines)[*count] = line.data;
    rest += length + 1;
  }
  while (*count && !*(*lines)[*count - 1]) --*count;
  return RP_OK;
}
