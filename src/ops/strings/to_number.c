/* Numbers from strings: StringToNumber reads digits, and DecodeRaw and DecodePaddedRaw take the
 * bytes. */
#include <errno.h>
#include <stdlib.h>

#include "base/system.h"
#include "ops/ragged/results.h"
#include "ops/strings/map_strings.h"

/* Returns where the number ends, or NULL if it does not fit. */
static const char *parse_integer(const char *text, const rp_tensor *output, size_t index) {
  const bool is_signed = rp_type_in(output->type, RP_INDEX_TYPES);
  char *end;
  errno = 0;
  const int64_t value = is_signed ? strtoll(text, &end, 10) : (int64_t)strtoull(text, &end, 10);
  rp_write_integer(output->data, output->type, index, value);
  return errno == 0 && rp_integer_at(output, index) == value && (is_signed || *text != '-') ? end
                                                                                            : NULL;
}

static rp_status invoke_to_number(rp_op_context *context) {
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  rp_list copy = {0};
  for (size_t i = 0, count = rp_count(input); i < count; i++) {
    const rp_string item = rp_strip(rp_tensor_string(input, i));
    copy.count = 0;
    RP_TRY(rp_bytes_append(context, &copy, item));
    RP_TRY(rp_bytes_append(context, &copy, (rp_string){"", 1}));
    const char *end = copy.items;
    if (rp_type_in(output->type, RP_FLOAT_TYPES)) {
      double value;
      RP_TRY(rp_read_real(&end, &value));
      rp_set_real(output, i, value);
    } else {
      end = parse_integer(end, output, i);
    }
    RP_OP_CHECK(context, item.size > 0 && end == (const char *)copy.items + item.size,
                "\"%.*s\" is no number of type %s", (int)RP_MIN(item.size, 80), item.data,
                rp_type_name(output->type));
  }
  return RP_OK;
}

static void swap_bytes(const rp_tensor *tensor) {
  const size_t size =
      rp_type_bytes(tensor->type, 1) / (1 + rp_type_in(tensor->type, RP_COMPLEX_TYPES));
  for (char *number = tensor->data; number < (char *)tensor->data + tensor->bytes; number += size) {
    for (size_t i = 0; i < size / 2; i++) {
      const char moved = number[i];
      number[i] = number[size - 1 - i];
      number[size - 1 - i] = moved;
    }
  }
}

/* With a second input, each string is cut or padded with zeros to that many bytes. */
static rp_status invoke_decode_raw(rp_op_context *context) {
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  const size_t count = rp_count(input), size = rp_type_bytes(output->type, 1);
  const bool pads = context->input_count == 2;
  bool is_little_endian;
  RP_TRY(rp_op_attr_bool(context, "little_endian", &is_little_endian));
  RP_OP_CHECK(
      context,
      !pads || (rp_count(context->inputs[1]) == 1 && rp_integer_at(context->inputs[1], 0) > 0),
      "fixed_length must be one positive number");
  const size_t bytes = pads    ? (size_t)rp_integer_at(context->inputs[1], 0)
                       : count ? rp_tensor_string(input, 0).size
                               : 0;
  RP_OP_CHECK(context, bytes % size == 0, "%zu bytes are no whole number of %s", bytes,
              rp_type_name(output->type));
  rp_shape shape = input->shape;
  RP_TRY(rp_result_add_dim(context, &shape, (int64_t)(bytes / size)));
  RP_TRY(rp_op_allocate_output(context, 0, &shape));
  for (size_t i = 0; i < count; i++) {
    const rp_string item = rp_tensor_string(input, i);
    RP_OP_CHECK(context, pads || item.size == bytes,
                "string %zu has %zu bytes, but the first has %zu", i, item.size, bytes);
    if (bytes > 0)
      memcpy(memset((char *)output->data + i * bytes, 0, bytes), item.data,
             RP_MIN(item.size, bytes));
  }
  for (size_t i = 0; output->type == RP_BOOL && i < output->bytes; i++)
    ((uint8_t *)output->data)[i] = ((uint8_t *)output->data)[i] != 0;
  if (!is_little_endian && output->bytes > 0) swap_bytes(output);
  return RP_OK;
}

#define RAW_ATTRS "out_type: {numbertype, bool}; little_endian: bool = true"

const rp_operator rp_op_string_to_number = {
    .op = {.size = sizeof(rp_op),
           .name = "StringToNumber",
           .attrs = "out_type: {float, double, int32, int64, uint32, uint64}",
           .inputs = "string_tensor: string",
           .outputs = "output: out_type",
           .infer = rp_infer_same_shape,
           .invoke = invoke_to_number},
    .types = RP_T(STRING),
};

const rp_operator rp_op_decode_raw = {
    .op = {.size = sizeof(rp_op),
           .name = "DecodeRaw",
           .attrs = RAW_ATTRS,
           .inputs = "bytes: string",
           .outputs = "output: out_type",
           .invoke = invoke_decode_raw},
    .types = RP_T(STRING),
};

const rp_operator rp_op_decode_padded_raw = {
    .op = {.size = sizeof(rp_op),
           .name = "DecodePaddedRaw",
           .attrs = RAW_ATTRS,
           .inputs = "input_bytes: string; fixed_length: int32",
           .outputs = "output: out_type",
           .invoke = invoke_decode_raw},
    .types = RP_T(STRING),
};
