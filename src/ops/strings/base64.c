/* EncodeBase64 and DecodeBase64, in the alphabet for URLs of RFC 4648. */
#include "ops/strings/map_strings.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static rp_status add_encoded(rp_op_context *context, size_t index, rp_list *text) {
  const rp_string item = rp_tensor_string(context->inputs[0], index);
  bool pads;
  RP_TRY(rp_op_attr_bool(context, "pad", &pads));
  for (size_t at = 0; at < item.size; at += 3) {
    const size_t count = RP_MIN(item.size - at, 3);
    uint32_t bits = 0;
    char group[] = "====";
    for (size_t i = 0; i < count; i++) bits |= (uint32_t)(uint8_t)item.data[at + i] << (16 - 8 * i);
    for (size_t i = 0; i <= count; i++) group[i] = digits[bits >> (18 - 6 * i) & 63];
    RP_TRY(rp_bytes_append(context, text, (rp_string){group, pads ? 4 : count + 1}));
  }
  return RP_OK;
}

static rp_status add_decoded(rp_op_context *context, size_t index, rp_list *text) {
  rp_string item = rp_tensor_string(context->inputs[0], index);
  if (item.size > 0 && item.size % 4 == 0 && item.data[item.size - 1] == '=')
    item.size -= 1U + (item.data[item.size - 2] == '=');
  RP_OP_CHECK(context, item.size % 4 != 1, "string %zu has a length that base 64 cannot have",
              index);
  uint32_t bits = 0;
  for (size_t at = 0; at < item.size; at++) {
    const char *digit = memchr(digits, item.data[at], 64);
    RP_OP_CHECK(context, digit, "byte %zu of string %zu is no digit of base 64 for URLs", at,
                index);
    bits = bits << 6 | (uint32_t)(digit - digits);
    const char byte = (char)(bits >> (6 - 2 * (at % 4)));
    if (at % 4) RP_TRY(rp_bytes_append(context, text, (rp_string){&byte, 1}));
  }
  return RP_OK;
}

static rp_status invoke_encode(rp_op_context *context) {
  return rp_map_strings(context, add_encoded);
}
static rp_status invoke_decode(rp_op_context *context) {
  return rp_map_strings(context, add_decoded);
}

const rp_operator rp_op_encode_base64 = {
    .op = {.size = sizeof(rp_op),
           .name = "EncodeBase64",
           .attrs = "pad: bool = false",
           .inputs = "input: string",
           .outputs = "output: string",
           .infer = rp_infer_same_shape,
           .invoke = invoke_encode},
    .types = RP_T(STRING),
};

const rp_operator rp_op_decode_base64 = {
    .op = {.size = sizeof(rp_op),
           .name = "DecodeBase64",
           .inputs = "input: string",
           .outputs = "output: string",
           .infer = rp_infer_same_shape,
           .invoke = invoke_decode},
    .types = RP_T(STRING),
};
