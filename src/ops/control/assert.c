/* Assert: ends the call unless its condition holds, with the strings among its data as the reason.
 */
#include "ops/support/builtin.h"

static rp_status invoke(rp_op_context *context) {
  RP_TRY(rp_expect_count(context->inputs[0], "the condition", 1));
  if (*(const uint8_t *)context->inputs[0]->data) return RP_OK;
  rp_error_set("the model's assertion has failed");
  for (int i = 1; i < context->input_count; i++) {
    if (context->inputs[i]->type != RP_STRING || rp_count(context->inputs[i]) == 0) continue;
    const rp_string text = rp_tensor_string(context->inputs[i], 0);
    rp_error_append(": %.*s", (int)RP_MIN(text.size, 400), text.data);
  }
  return RP_INVALID;
}

const rp_operator rp_op_assert = {
    .op = {.name = "Assert",
           .attrs = "T: list(type)",
           .inputs = "condition: bool; data: T",
           .invoke = invoke},
    .flags = RP_OP_STATEFUL,
};
