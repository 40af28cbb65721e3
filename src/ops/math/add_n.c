/* ADD_N: the sum of several tensors of one shape, added from the first to the last. */
#include "kernels/binary.h"
#include "ops/math/elementwise.h"

#define TYPES (RP_T(FLOAT32) | RP_T(INT32))

/* Partial sums of this many elements stay in the first-level cache. */
enum { BLOCK = 2048, ELEMENT_BYTES = 4 };

static rp_status infer(rp_op_context *context) {
  const rp_tensor *first = context->inputs[0];
  RP_TRY(rp_expect_types(first, "input 0", TYPES));
  for (int i = 1; i < context->input_count; i++) {
    const rp_tensor *input = context->inputs[i];
    RP_CHECK(input->type == first->type && rp_shape_equal(&input->shape, &first->shape),
             "input %d is %s %s, but input 0 is %s %s", i, rp_type_name(input->type),
             RP_SHAPE_TEXT(&input->shape), rp_type_name(first->type), RP_SHAPE_TEXT(&first->shape));
  }
  return rp_infer_like_input(context);
}

static void add_range(const void *job, size_t first, size_t end, size_t thread) {
  (void)thread;
  static const rp_float_limits float_limits = {-INFINITY, INFINITY};
  static const rp_int32_limits int32_limits = {INT32_MIN, INT32_MAX};
  const rp_op_context *context = job;
  const rp_binary_kernels *kernels = RP_KERNELS(context, binary);
  const bool is_float = context->outputs[0]->type == RP_FLOAT32;
  rp_row_kernel *add = (is_float ? kernels->float32 : kernels->int32)[RP_BINARY_ADD];
  for (; first < end; first += BLOCK) {
    const size_t offset = first * ELEMENT_BYTES;
    rp_row row = {.inputs = {(const char *)context->inputs[0]->data + offset},
                  .output = (char *)context->outputs[0]->data + offset,
                  .count = RP_MIN(end - first, BLOCK)};
    for (int i = 1; i < context->input_count; i++, row.inputs[0] = row.output) {
      row.inputs[1] = (const char *)context->inputs[i]->data + offset;
      add(is_float ? (const void *)&float_limits : &int32_limits, &row);
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  rp_run_long_ranges(context, rp_count(context->outputs[0]),
                     RP_VECTOR_COST * (context->input_count - 1), add_range, context);
  return RP_OK;
}

const rp_operator rp_op_add_n = {
    .op = {.name = "ADD_N",
           .inputs = "first; others: N * T",
           .outputs = "sum",
           .infer = infer,
           .invoke = invoke},
    .types = TYPES,
    .flags = RP_OP_SETS_TYPES,
    .in_place_inputs = RP_INPUT(0) | RP_INPUT(1),
};
