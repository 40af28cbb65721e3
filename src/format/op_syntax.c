#include "format/op_syntax.h"

#include <errno.h>
#include <stdlib.h>

#include "base/system.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define UPPER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

static void skip_spaces(const char **text) { *text += strspn(*text, " \t\r\n"); }

bool rp_syntax_symbol(const char **text, const char *symbol) {
  skip_spaces(text);
  const size_t length = strlen(symbol);
  if (strncmp(*text, symbol, length) != 0) return false;
  *text += length;
  return true;
}

bool rp_syntax_name(const char **text, rp_string *name) {
  skip_spaces(text);
  if (!strspn(*text, LOWER_CASE UPPER_CASE)) return false;
  *name = (rp_string){*text, strspn(*text, LOWER_CASE UPPER_CASE "0123456789_")};
  *text += name->size;
  return true;
}

bool rp_syntax_integer(const char **text, int64_t *integer) {
  const char *start = *text;
  errno = 0;
  *integer = strtoll(start, (char **)text, 0);
  return *text != start && errno == 0;
}

rp_types rp_syntax_types(rp_string name) {
  static const struct {
    const char *name;
    rp_types types;
  } aliases[] = {
      {"float", RP_T(FLOAT32)},
      {"double", RP_T(FLOAT64)},
      {"half", RP_T(FLOAT16)},
      {"realnumbertype", RP_INTEGER_TYPES | RP_FLOAT_TYPES},
      {"numbertype", RP_INTEGER_TYPES | RP_FLOAT_TYPES | RP_COMPLEX_TYPES},
  };
  for (size_t i = 0; i < RP_LENGTH(aliases); i++) {
    if (rp_string_equal(name, rp_string_of(aliases[i].name))) return aliases[i].types;
  }
  for (int type = 0; type < RP_TYPE_COUNT; type++) {
    if (rp_string_equal(name, rp_string_of(rp_type_name((rp_type)type))))
      return (rp_types)1 << type;
  }
  return 0;
}

/* DT_FLOAT is the name "float" in capitals. */
static bool read_type(const char **text, int64_t *type) {
  char lower[16];
  rp_string name;
  if (!rp_syntax_symbol(text, "DT_") || !rp_syntax_name(text, &name) || name.size > sizeof lower)
    return false;
  for (size_t i = 0; i < name.size; i++)
    lower[i] = (char)(strchr(UPPER_CASE, name.data[i]) ? name.data[i] - 'A' + 'a' : name.data[i]);
  const rp_types types = rp_syntax_types((rp_string){lower, name.size});
  if (!rp_is_power_of_two(types)) return false;
  *type = __builtin_ctz(types);
  return true;
}

static rp_status read_real(const char **text, double *real) {
  const char *start = *text;
  RP_TRY(rp_read_real(text, real));
  return *text != start ? RP_OK : RP_INVALID;
}

/* What follows a backslash: a letter or a sign as in C, or a byte in octal or hexadecimal. */
static bool read_escape(const char **text, char *byte) {
  static const char written[] = "abfnrtv\\'\"?", meant[] = "\a\b\f\n\r\t\v\\'\"?";
  const char *simple = **text ? strchr(written, **text) : NULL;
  if (simple) {
    ++*text;
    *byte = meant[simple - written];
    return true;
  }
  const bool is_hex = **text == 'x';
  *text += is_hex;
  const size_t found = strspn(*text, is_hex ? "0123456789abcdefABCDEF" : "01234567");
  const size_t length = RP_MIN(found, is_hex ? 2U : 3U);
  char digits[4] = {0};
  memcpy(digits, *text, length);
  *text += length;
  *byte = (char)strtol(digits, NULL, is_hex ? 16 : 8);
  return length > 0;
}

static rp_status read_string(const char **text, rp_arena *memory, rp_string *string) {
  if (!rp_syntax_symbol(text, "'") && !rp_syntax_symbol(text, "\"")) return RP_INVALID;
  const char quote = (*text)[-1];
  size_t room = 0;
  while ((*text)[room] && (*text)[room] != quote)
    room += 1 + ((*text)[room] == '\\' && (*text)[room + 1]);
  if (!(*text)[room]) return RP_INVALID;
  char *bytes = rp_arena_take(memory, room + 1, 1);
  RP_HAVE(bytes);
  size_t size = 0;
  for (char next; (next = *(*text)++) != quote; bytes[size++] = next) {
    if (next == '\\' && !read_escape(text, &next)) return RP_INVALID;
  }
  *string = (rp_string){bytes, size};
  return RP_OK;
}

static rp_status read_literal(const char **text, rp_arena *memory, rp_attr_item *item) {
  switch (item->kind) {
    case RP_ATTR_BOOL:
      item->integer = rp_syntax_symbol(text, "true") || rp_syntax_symbol(text, "True");
      return item->integer || rp_syntax_symbol(text, "false") || rp_syntax_symbol(text, "False")
                 ? RP_OK
                 : RP_INVALID;
    case RP_ATTR_INT: return rp_syntax_integer(text, &item->integer) ? RP_OK : RP_INVALID;
    case RP_ATTR_FLOAT: return read_real(text, &item->real);
    case RP_ATTR_STRING: return read_string(text, memory, &item->text);
    default: return read_type(text, &item->integer) ? RP_OK : RP_INVALID;
  }
}

rp_status rp_syntax_literals(const char **text, rp_attr_kind kind, const char *closer,
                             rp_arena *memory, rp_attr_value *value) {
  size_t room = 1;
  for (const char *at = *text; closer && *at; at++) room += *at == ',';
  *value = (rp_attr_value){closer ? RP_VALUE_LIST : RP_VALUE_SINGLE, 0,
                           rp_arena_take(memory, room, sizeof(rp_attr_item))};
  RP_HAVE(value->items);
  if (closer && rp_syntax_symbol(text, closer)) return RP_OK;
  do {
    rp_attr_item *item = &value->items[value->count++];
    item->kind = kind;
    RP_TRY(read_literal(text, memory, item));
  } while (closer && rp_syntax_symbol(text, ","));
  return !closer || rp_syntax_symbol(text, closer) ? RP_OK : RP_INVALID;
}
