/* LowerBound and UpperBound: where each value would go in its row of sorted numbers. */
#include "ops/portable/portable.h"

enum { SORTED, VALUES };

static rp_status infer(rp_op_context *context) {
  RP_TRY(rp_op_expect_rank(context, SORTED, 2));
  RP_TRY(rp_op_expect_rank(context, VALUES, 2));
  const rp_shape *sorted = &context->inputs[SORTED]->shape,
                 *values = &context->inputs[VALUES]->shape;
  RP_OP_CHECK(context, sorted->dims[0] == values->dims[0],
              "there are %d sorted rows, but %d of values", sorted->dims[0], values->dims[0]);
  return rp_op_set_shape(context, 0, values);
}

static bool is_below(const rp_tensor *a, size_t i, const rp_tensor *b, size_t j) {
  return a->type == RP_INT64 ? rp_integer_at(a, i) < rp_integer_at(b, j)
                             : rp_real_at(a, i) < rp_real_at(b, j);
}

static rp_status search(rp_op_context *context, bool passes_equals) {
  const rp_tensor *sorted = context->inputs[SORTED], *values = context->inputs[VALUES],
                  *output = context->outputs[0];
  const size_t length = (size_t)sorted->shape.dims[1];
  for (size_t i = 0, count = rp_count(values); i < count; i++) {
    const size_t start = i / (size_t)values->shape.dims[1] * length;
    size_t low = start, high = start + length;
    while (low < high) {
      const size_t middle = low + (high - low) / 2;
      if (passes_equals ? !is_below(values, i, sorted, middle)
                        : is_below(sorted, middle, values, i)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    rp_write_integer(output->data, output->type, i, (int64_t)(low - start));
  }
  return RP_OK;
}

static rp_status invoke_lower(rp_op_context *context) { return search(context, false); }
static rp_status invoke_upper(rp_op_context *context) { return search(context, true); }

#define SEARCH(op_name, callback)                                                                  \
  {                                                                                                \
    .op = {.size = sizeof(rp_op),                                                                  \
           .name = (op_name),                                                                      \
           .attrs =                                                                                \
               "T: {half, bfloat16, float, double, int8, uint8, int16, int32, int64}; "            \
               "out_type: {int32, int64}",                                                         \
           .inputs = "sorted_inputs: T; values: T",                                                \
           .outputs = "output: out_type",                                                          \
           .infer = infer,                                                                         \
           .invoke = (callback)},                                                                  \
    .types = RP_FLOAT_TYPES | RP_QUANTIZED_TYPES | RP_INDEX_TYPES, .flags = RP_OP_KEEPS_SUBNORMALS \
  }

const rp_operator rp_op_lower_bound = SEARCH("LowerBound", invoke_lower);
const rp_operator rp_op_upper_bound = SEARCH("UpperBound", invoke_upper);
