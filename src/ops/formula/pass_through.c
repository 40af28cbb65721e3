#include "ops/formula/pass_through.h"

#include "ops/support/builtin.h"

const rp_operator rp_op_identity = {.op = {.name = "RESHAPE",
                                           .inputs = "input",
                                           .outputs = "output",
                                           .infer = rp_infer_like_input,
                                           .invoke = rp_invoke_view},
                                    .types = ~(rp_types)0,
                                    .flags = RP_OP_VIEW};

static rp_status invoke_require(rp_op_context *context) {
  enum { CONDITION = 1, MESSAGE };
  const rp_tensor *condition = context->inputs[CONDITION];
  const rp_string message = rp_tensor_string(context->inputs[MESSAGE], 0);
  RP_CHECK(!condition->bytes || !memchr(condition->data, false, condition->bytes), "%.*s",
           (int)RP_MIN(message.size, 1000), message.data);
  return rp_invoke_view(context);
}

const rp_operator rp_op_require = {.op = {.name = "require",
                                          .inputs = "input; condition; message",
                                          .outputs = "output",
                                          .infer = rp_infer_like_input,
                                          .invoke = invoke_require},
                                   .types = ~(rp_types)0,
                                   .flags = RP_OP_CHECKS_EMPTY,
                                   .in_place_inputs = RP_INPUT(0)};
