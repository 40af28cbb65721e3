/* StringLower: lowers ASCII letters, or with the encoding "utf-8" applies Unicode's default full
 * mapping. */
#include "ops/portable/utf8.h"
#include "ops/strings/map_strings.h"
#include "ops/strings/properties.h"

enum { DOTTED_CAPITAL_I = 0x130, DOT_ABOVE = 0x307, CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2 };

static int32_t next_character(rp_string text, size_t *at) {
  const int32_t code_point = rp_utf8_next(text, at);
  return code_point == RP_NOT_UTF8 ? RP_REPLACEMENT_CHARACTER : code_point;
}

static bool continues_word(rp_string text, size_t at) {
  uint32_t casing = RP_CASE_IGNORABLE;
  while (casing == RP_CASE_IGNORABLE && at < text.size)
    casing = rp_casing_of(next_character(text, &at));
  return casing == RP_CASED;
}

static rp_status add_character(rp_op_context *context, rp_list *text, int32_t code_point) {
  char bytes[RP_UTF8_MAX_BYTES];
  return rp_bytes_append(context, text, (rp_string){bytes, rp_utf8_write(code_point, bytes)});
}

static rp_status add_lower_unicode(rp_op_context *context, rp_string item, rp_list *text) {
  bool is_in_word = false;
  for (size_t at = 0; at < item.size;) {
    const int32_t character = next_character(item, &at);
    const bool is_final = character == CAPITAL_SIGMA && is_in_word && !continues_word(item, at);
    RP_TRY(add_character(context, text, is_final ? FINAL_SIGMA : rp_simple_lower(character)));
    if (character == DOTTED_CAPITAL_I) RP_TRY(add_character(context, text, DOT_ABOVE));
    const uint32_t casing = rp_casing_of(character);
    if (casing != RP_CASE_IGNORABLE) is_in_word = casing == RP_CASED;
  }
  return RP_OK;
}

static bool is_ascii(rp_string item) {
  unsigned bits = 0;
  for (size_t i = 0; i < item.size; i++) bits |= (unsigned char)item.data[i];
  return bits < 0x80;
}

static rp_status add_lower(rp_op_context *context, size_t index, rp_list *text) {
  const rp_string *encoding = context->state;
  rp_string item = rp_tensor_string(context->inputs[0], index);
  if (encoding->size > 0) {
    item.size = strnlen(item.data, item.size);
    if (!is_ascii(item)) return add_lower_unicode(context, item, text);
  }
  RP_TRY(rp_bytes_append(context, text, item));
  char *bytes = text->items;
  for (size_t i = text->count - item.size; i < text->count; i++) {
    if (bytes[i] >= 'A' && bytes[i] <= 'Z') bytes[i] += 'a' - 'A';
  }
  return RP_OK;
}

static rp_status init(rp_op_context *context) {
  return rp_op_attr_string(context, "encoding", context->state);
}

static rp_status invoke(rp_op_context *context) { return rp_map_strings(context, add_lower); }

const rp_operator rp_op_string_lower = {
    .op = {.size = sizeof(rp_op),
           .name = "StringLower",
           .attrs = "encoding: {'', 'utf-8'} = ''",
           .inputs = "input: string",
           .outputs = "output: string",
           .state_size = sizeof(rp_string),
           .init = init,
           .infer = rp_infer_same_shape,
           .invoke = invoke},
    .types = RP_T(STRING),
    .notes =
        "The encoding `utf-8` follows Unicode 16 in any locale. As in TensorFlow, it turns invalid "
        "bytes into U+FFFD and ends a string at its first NUL.",
};
