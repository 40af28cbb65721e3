/* The label maps of TensorFlow's Object Detection API, which are in Protocol Buffers' text format.
 */
#include <stdlib.h>

#include "text/names.h"
#include "text/pattern.h"
#include "text/text_file.h"

/* After any space and comments: a field's name with its value, or with a brace, or a brace's end.
 */
static const char field[] =
    "\\G(?:[\\s,;]++|#.*+)*+(?:(\\w++)\\s*+(?::\\s*+(\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|"
    "'(?:[^'\\\\\\n]++|\\\\.)*+'|[-\\w.]++)|:?\\s*+(\\{))|(\\})|\\z)";
enum { KEY = 1, VALUE, OPENING, CLOSING };

typedef struct reader {
  rp_text_context context;
  rp_list names;
  int depth;
  rp_name item;
  bool has_display_name;
  const char *end; /* of the last match */
} reader;

/* The tools that write these files escape each byte outside ASCII in octal. */
static void unquote(char *text) {
  if (*text != '"' && *text != '\'') return;
  const char *from = text + 1, *end = text + strlen(text) - 1;
  for (; from < end; text++) {
    if (*from != '\\') {
      *text = *from++;
      continue;
    }
    const char *digits = ++from;
    int byte = 0;
    while (from < digits + 3 && *from >= '0' && *from <= '7') byte = 8 * byte + *from++ - '0';
    *text = (char)(from > digits ? byte : *from++);
  }
  *text = '\0';
}

static bool is_key(rp_string key, const char *name) {
  return key.size == strlen(name) && rp_starts_with(key, name);
}

static rp_status read_value(reader *self, rp_string key, rp_string value) {
  char *text = rp_copy_text(self->context.arena, value);
  RP_HAVE(text);
  unquote(text);
  if (is_key(key, "id"))
    RP_CHECK(rp_read_index(text, &self->item.number), "the id %.40s is no number", text);
  self->has_display_name |= is_key(key, "display_name");
  if (is_key(key, self->has_display_name ? "display_name" : "name")) self->item.text = text;
  return RP_OK;
}

static rp_status read_field(const rp_string groups[RP_PATTERN_GROUPS], void *user) {
  reader *self = user;
  self->end = groups[0].data + groups[0].size;
  if (groups[VALUE].data && self->depth == 1) return read_value(self, groups[KEY], groups[VALUE]);
  if (groups[OPENING].data && self->depth++ == 0) {
    self->item = (rp_name){NULL, -1};
    self->has_display_name = false;
  }
  if (!groups[CLOSING].data || --self->depth > 0) return RP_OK;
  RP_CHECK(self->depth == 0 && self->item.text && self->item.number >= 0,
           "item %zu lacks an id or a name", self->names.count + 1);
  return rp_list_extend(&self->context.op, &self->names, &self->item, 1, sizeof self->item);
}

rp_status rp_names_from_label_map(rp_arena *arena, rp_string text, rp_names *names) {
  reader self = {.context = rp_text_context_in(arena), .end = text.data};
  RP_TRY(rp_find_matches(field, text, read_field, &self));
  RP_CHECK(self.end == text.data + text.size && self.depth == 0,
           "item %zu is not that of a label map", self.names.count + 1);
  *names =
      (rp_names){self.names.items, self.names.count, .is_numbered = true, .counts_from_one = true};
  return RP_OK;
}
