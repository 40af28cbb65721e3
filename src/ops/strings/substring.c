/* StringLength, Substr and StringStrip. As in TensorFlow, a character is a byte that does not
 * continue a UTF-8 sequence, with those that do. */
#include "ops/strings/map_strings.h"

enum { INPUT, POSITION, LENGTH };

/* The state says whether the unit is the character. */
static rp_status init(rp_op_context *context) {
  rp_string unit;
  RP_TRY(rp_op_attr_string(context, "unit", &unit));
  *(bool *)context->state = unit.data[0] == 'U';
  return RP_OK;
}

static bool starts_unit(const rp_op_context *context, char byte) {
  return !*(const bool *)context->state || (byte & 0xC0) != 0x80;
}

static int64_t count_units(const rp_op_context *context, rp_string text) {
  int64_t count = 0;
  for (size_t at = 0; at < text.size; at++) count += starts_unit(context, text.data[at]);
  return count;
}

static size_t skip_units(const rp_op_context *context, rp_string text, size_t at, int64_t count) {
  for (; count > 0 && at < text.size; count--) {
    for (at++; at < text.size && !starts_unit(context, text.data[at]);) at++;
  }
  return at;
}

static rp_status invoke_length(rp_op_context *context) {
  const rp_tensor *input = context->inputs[INPUT];
  for (size_t i = 0, count = rp_count(input); i < count; i++)
    ((int32_t *)context->outputs[0]->data)[i] =
        (int32_t)count_units(context, rp_tensor_string(input, i));
  return RP_OK;
}

static rp_status invoke_substr(rp_op_context *context) {
  const rp_tensor *input = context->inputs[INPUT], *positions = context->inputs[POSITION];
  rp_shape shape = input->shape;
  RP_OP_CHECK(context, rp_shape_equal(&positions->shape, &context->inputs[LENGTH]->shape),
              "pos and len have different shapes");
  RP_TRY(rp_broadcast_with(context, &shape, &positions->shape));
  const size_t count = rp_shape_count(&shape);
  rp_string *items = rp_op_allocate(context, count, sizeof *items);
  RP_HAVE(items);
  for (size_t i = 0; i < count; i++) {
    const rp_string text = rp_tensor_string(input, rp_broadcast_source(&input->shape, &shape, i));
    const size_t source = rp_broadcast_source(&positions->shape, &shape, i);
    const int64_t units = count_units(context, text), position = rp_integer_at(positions, source),
                  length = rp_integer_at(context->inputs[LENGTH], source);
    RP_OP_CHECK(context, position >= -units && position <= units,
                "position %lld is outside a string of length %lld", (long long)position,
                (long long)units);
    const size_t start = skip_units(context, text, 0, position < 0 ? position + units : position);
    const bool takes_rest = length < 0 && !*(const bool *)context->state;
    items[i] = rp_text_between(text, start,
                               takes_rest ? text.size : skip_units(context, text, start, length));
  }
  return rp_op_write_strings(context, 0, &shape, items);
}

static rp_status add_stripped(rp_op_context *context, size_t index, rp_list *text) {
  return rp_bytes_append(context, text, rp_strip(rp_tensor_string(context->inputs[INPUT], index)));
}

static rp_status invoke_strip(rp_op_context *context) {
  return rp_map_strings(context, add_stripped);
}

const rp_operator rp_op_string_length = {
    .op = {.size = sizeof(rp_op),
           .name = "StringLength",
           .attrs = "unit: {'BYTE', 'UTF8_CHAR'} = 'BYTE'",
           .inputs = "input: string",
           .outputs = "output: int32",
           .state_size = sizeof(bool),
           .init = init,
           .infer = rp_infer_same_shape,
           .invoke = invoke_length},
    .types = RP_T(STRING),
};

const rp_operator rp_op_substr = {
    .op = {.size = sizeof(rp_op),
           .name = "Substr",
           .attrs = "unit: {'BYTE', 'UTF8_CHAR'} = 'BYTE'; T: {int32, int64}",
           .inputs = "input: string; pos: T; len: T",
           .outputs = "output: string",
           .state_size = sizeof(bool),
           .init = init,
           .invoke = invoke_substr},
    .types = RP_T(STRING),
};

const rp_operator rp_op_string_strip = {
    .op = {.size = sizeof(rp_op),
           .name = "StringStrip",
           .inputs = "input: string",
           .outputs = "output: string",
           .infer = rp_infer_same_shape,
           .invoke = invoke_strip},
    .types = RP_T(STRING),
};
