#include "unicode.h"

#include <utf8proc.h>

/* No character decomposes into more than four, and a decomposition has at most four times the
 * bytes of its character. */
enum { MOST_PARTS = 4, MOST_GROWTH = 4, REPLACEMENT = 0xfffd };

static int32_t next_character(rp_string *text) {
  int32_t code;
  const ptrdiff_t length =
      utf8proc_iterate((const uint8_t *)text->data, (ptrdiff_t)text->size, &code);
  const size_t taken = length > 0 ? (size_t)length : 1;
  *text = (rp_string){text->data + taken, text->size - taken};
  return length > 0 ? code : REPLACEMENT;
}

bool has_capitals(const char *text) {
  for (rp_string rest = string_of(text); rest.size;) {
    const int32_t code = next_character(&rest);
    if (utf8proc_tolower(code) != code) return true;
  }
  return false;
}

static bool is_dropped(int32_t code) {
  const utf8proc_category_t kind = utf8proc_category(code);
  const bool is_space = code == '\t' || code == '\n' || code == '\r';
  return code == REPLACEMENT ||
         (!is_space && (kind == UTF8PROC_CATEGORY_CC || kind == UTF8PROC_CATEGORY_CF));
}

exit_code normalize_for_bert(rp_string text, bool is_uncased, file_bytes *result) {
  *result = (file_bytes){allocate(text.size + 1, MOST_GROWTH), 0};
  if (!result->data) return SYSTEM_FAILURE;
  while (text.size) {
    int32_t parts[MOST_PARTS] = {next_character(&text)};
    if (is_dropped(parts[0])) continue;
    const ptrdiff_t count = is_uncased
                                ? utf8proc_decompose_char(utf8proc_tolower(parts[0]), parts,
                                                          MOST_PARTS, UTF8PROC_DECOMPOSE, NULL)
                                : 1;
    for (ptrdiff_t i = 0; i < count && i < MOST_PARTS; i++) {
      if (!is_uncased || utf8proc_category(parts[i]) != UTF8PROC_CATEGORY_MN)
        result->size +=
            (size_t)utf8proc_encode_char(parts[i], (uint8_t *)result->data + result->size);
    }
  }
  return SUCCESS;
}
