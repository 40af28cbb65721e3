/* UnicodeDecode and UnicodeEncode: between strings and ragged rows of code points. */
#include "ops/portable/utf8.h"
#include "ops/ragged/results.h"

enum { SKIPS = 'i', REFUSES = 's' }; /* the first letters of "ignore" and "strict" */
enum {
  LAST_CODE_POINT = 0x10FFFF,
  HIGH_SURROGATE = 0xD800,
  LOW_SURROGATE = 0xDC00,
  BEYOND_16_BITS = 0x10000
};

typedef struct coding {
  size_t unit; /* in bytes */
  char errors;
  int32_t replacement;
  bool replaces_controls;
} coding;

static rp_status init(rp_op_context *context, const char *attribute) {
  static const struct {
    const char *name;
    size_t unit;
  } encodings[] = {{"UTF-8", 1}, {"utf-8", 1},     {"UTF8", 1},
                   {"utf8", 1},  {"UTF-16-BE", 2}, {"UTF-32-BE", 4}};
  coding *self = context->state;
  rp_string name, errors;
  int64_t replacement;
  RP_TRY(rp_op_attr_string(context, attribute, &name));
  RP_TRY(rp_op_attr_string(context, "errors", &errors));
  RP_TRY(rp_op_attr_int(context, "replacement_char", &replacement));
  RP_OP_CHECK(context, replacement >= 0 && replacement <= LAST_CODE_POINT,
              "replacement_char is %lld, which is no code point", (long long)replacement);
  *self = (coding){.errors = errors.data[0], .replacement = (int32_t)replacement};
  for (size_t i = 0; i < RP_LENGTH(encodings); i++) {
    if (rp_string_equal(name, rp_string_of(encodings[i].name))) self->unit = encodings[i].unit;
  }
  if (self->unit) return RP_OK;
  return rp_op_fail(context, RP_UNSUPPORTED,
                    "the encoding \"%.*s\" is not supported, only UTF-8, UTF-16-BE and UTF-32-BE",
                    (int)RP_MIN(name.size, 80), name.data);
}

static bool is_surrogate(int64_t value) { return (value & ~0x7FF) == HIGH_SURROGATE; }

/* ---- Decoding ---- */

static rp_status init_decode(rp_op_context *context) {
  RP_TRY(init(context, "input_encoding"));
  return rp_op_attr_bool(context, "replace_control_characters",
                         &((coding *)context->state)->replaces_controls);
}

static int64_t next_unit(rp_string text, size_t unit, size_t *at) {
  const bool is_whole = text.size - *at >= unit;
  int64_t value = 0;
  for (size_t i = 0; i < unit && *at < text.size; i++)
    value = value << 8 | (uint8_t)text.data[(*at)++];
  return is_whole ? value : RP_NOT_UTF8;
}

/* RP_NOT_UTF8 stands for ill-formed bytes in any encoding. */
static int32_t next_code_point(rp_string text, size_t unit, size_t *at) {
  if (unit == 1) return rp_utf8_next(text, at);
  const int64_t first = next_unit(text, unit, at);
  if (!is_surrogate(first)) return first <= LAST_CODE_POINT ? (int32_t)first : RP_NOT_UTF8;
  size_t after = *at;
  const int64_t second = next_unit(text, unit, &after);
  if (unit == 4 || first >= LOW_SURROGATE || !is_surrogate(second) || second < LOW_SURROGATE)
    return RP_NOT_UTF8;
  *at = after;
  return (int32_t)(BEYOND_16_BITS + ((first - HIGH_SURROGATE) << 10) + second - LOW_SURROGATE);
}

/* A third output gets the offsets. */
static rp_status invoke_decode(rp_op_context *context) {
  const coding *self = context->state;
  const size_t count = rp_count(context->inputs[0]);
  rp_list values = {0}, offsets = {0};
  RP_TRY(rp_result_start_splits(context, 0, count));
  for (size_t i = 0; i < count; i++) {
    const rp_string text = rp_tensor_string(context->inputs[0], i);
    for (size_t at = 0; at < text.size;) {
      const size_t start = at;
      const int32_t value = next_code_point(text, self->unit, &at);
      RP_OP_CHECK(context, value != RP_NOT_UTF8 || self->errors != REFUSES,
                  "string %zu is ill-formed at byte %zu", i, start);
      const bool is_wrong = value == RP_NOT_UTF8 || (self->replaces_controls && value < ' ');
      if (is_wrong && self->errors == SKIPS) continue;
      RP_TRY(rp_list_add_int32(context, &values, is_wrong ? self->replacement : value));
      if (context->output_count == 3) RP_TRY(rp_list_add_int64(context, &offsets, (int64_t)start));
    }
    rp_set_row_split(context->outputs[0], i + 1, values.count);
  }
  if (context->output_count == 3) RP_TRY(rp_list_output(context, 2, &offsets));
  return rp_list_output(context, 1, &values);
}

/* ---- Encoding ---- */

static rp_status init_encode(rp_op_context *context) { return init(context, "output_encoding"); }

static bool is_character(int32_t value) {
  return value >= 0 && value <= LAST_CODE_POINT && !is_surrogate(value);
}

static rp_status add_code_point(rp_op_context *context, rp_list *text, size_t unit, int32_t value) {
  char bytes[RP_UTF8_MAX_BYTES];
  if (is_surrogate(value)) value = RP_REPLACEMENT_CHARACTER;
  if (unit == 1)
    return rp_bytes_append(context, text, (rp_string){bytes, rp_utf8_write(value, bytes)});
  const bool is_pair = unit == 2 && value >= BEYOND_16_BITS;
  const uint32_t rest = (uint32_t)(value - BEYOND_16_BITS),
                 bits = is_pair
                            ? (HIGH_SURROGATE + (rest >> 10)) << 16 | (LOW_SURROGATE + rest % 1024)
                            : (uint32_t)value;
  const size_t size = is_pair ? 4 : unit;
  for (size_t i = 0; i < size; i++) bytes[i] = (char)(bits >> 8 * (size - 1 - i));
  return rp_bytes_append(context, text, (rp_string){bytes, size});
}

static rp_status invoke_encode(rp_op_context *context) {
  const coding *self = context->state;
  const rp_tensor *values = context->inputs[0], *splits = context->inputs[1];
  RP_TRY(rp_op_expect_rank(context, 0, 1));
  RP_TRY(rp_check_row_splits(context, 1, rp_count(values)));
  rp_list text = {0}, rows = {0};
  for (size_t row = 1, i = 0; row < rp_count(splits); row++) {
    const size_t start = text.count;
    for (; i < (size_t)rp_integer_at(splits, row); i++) {
      const int32_t value = ((const int32_t *)values->data)[i];
      RP_OP_CHECK(context, is_character(value) || self->errors != REFUSES, "%d is no character",
                  value);
      if (!is_character(value) && self->errors == SKIPS) continue;
      RP_TRY(add_code_point(context, &text, self->unit,
                            is_character(value) ? value : self->replacement));
    }
    RP_TRY(rp_list_add_string(context, &rows, rp_bytes_since(&text, start)));
  }
  return rp_list_output(context, 0, &rows);
}

#define ATTRS                                                                                     \
  "errors: {'strict', 'replace', 'ignore'} = 'replace'; replacement_char: int = 65533; Tsplits: " \
  "{int32, int64}; "
#define DECODING ATTRS "input_encoding: string; replace_control_characters: bool = false"

static const char notes[] = "The encodings are UTF-8, UTF-16-BE and UTF-32-BE.";

const rp_operator rp_op_unicode_decode = {
    .op = {.size = sizeof(rp_op),
           .name = "UnicodeDecode",
           .attrs = DECODING,
           .inputs = "input: string",
           .outputs = "row_splits: Tsplits; char_values: int32",
           .state_size = sizeof(coding),
           .init = init_decode,
           .invoke = invoke_decode},
    .types = RP_T(STRING),
    .notes = notes,
};

const rp_operator rp_op_unicode_decode_with_offsets = {
    .op = {.size = sizeof(rp_op),
           .name = "UnicodeDecodeWithOffsets",
           .attrs = DECODING,
           .inputs = "input: string",
           .outputs = "row_splits: Tsplits; char_values: int32; char_to_byte_starts: int64",
           .state_size = sizeof(coding),
           .init = init_decode,
           .invoke = invoke_decode},
    .types = RP_T(STRING),
    .notes = notes,
};

const rp_operator rp_op_unicode_encode = {
    .op = {.size = sizeof(rp_op),
           .name = "UnicodeEncode",
           .attrs = ATTRS "output_encoding: string",
           .inputs = "input_values: int32; input_splits: Tsplits",
           .outputs = "output: string",
           .state_size = sizeof(coding),
           .init = init_encode,
           .invoke = invoke_encode},
    .types = RP_T(INT32),
    .notes = notes,
};
