/* Case and accents. */
#include <utf8proc.h>

#include "ops/portable/utf8.h"
#include "text/tokenizer.h"

/* No character decomposes into more. */
enum { MOST_PARTS = 4 };

bool rp_is_cased_word(rp_string word) {
  if (word.size && (*word.data == '[' || *word.data == '<')) return false;
  for (size_t at = 0; at < word.size;) {
    const int32_t code = rp_utf8_next(word, &at);
    if (code > 0 && utf8proc_tolower(code) != code) return true;
  }
  return false;
}

static bool is_dropped(int32_t code) {
  if (code == '\t' || code == '\n' || code == '\r') return false;
  if (code < 0 || code == RP_REPLACEMENT_CHARACTER) return true;
  const utf8proc_category_t kind = utf8proc_category(code);
  return kind == UTF8PROC_CATEGORY_CC || kind == UTF8PROC_CATEGORY_CF;
}

rp_status rp_fold_text(rp_op_context *context, bool lowers, bool strips, rp_string *text) {
  rp_list folded = {0};
  for (size_t at = 0; at < text->size;) {
    int32_t parts[MOST_PARTS] = {rp_utf8_next(*text, &at)};
    if (is_dropped(parts[0])) continue;
    if (lowers) parts[0] = utf8proc_tolower(parts[0]);
    const ptrdiff_t count =
        strips ? utf8proc_decompose_char(parts[0], parts, MOST_PARTS, UTF8PROC_DECOMPOSE, NULL) : 1;
    for (ptrdiff_t i = 0; i < count && i < MOST_PARTS; i++) {
      if (strips && utf8proc_category(parts[i]) == UTF8PROC_CATEGORY_MN) continue;
      char bytes[RP_UTF8_MAX_BYTES];
      RP_TRY(rp_bytes_append(context, &folded, (rp_string){bytes, rp_utf8_write(parts[i], bytes)}));
    }
  }
  *text = rp_bytes_since(&folded, 0);
  return RP_OK;
}
