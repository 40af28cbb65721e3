/* RaggedTensorToSparse: the position of every value of a ragged tensor, and the shape that holds
 * them. */
#include "ops/ragged/results.h"

enum { INDICES, VALUES, DENSE_SHAPE };

static void write_dense_shape(const rp_op_context *context, int depth, int64_t *dims) {
  const rp_shape *values = &context->inputs[depth]->shape;
  dims[0] = context->inputs[0]->shape.dims[0] - 1;
  for (int level = 0; level < depth; level++) {
    const rp_tensor *splits = context->inputs[level];
    dims[level + 1] = 0;
    for (size_t row = 1; row < rp_count(splits); row++)
      dims[level + 1] =
          RP_MAX(dims[level + 1], rp_integer_at(splits, row) - rp_integer_at(splits, row - 1));
  }
  for (int axis = 1; axis < values->rank; axis++) dims[depth + axis] = values->dims[axis];
}

/* `rows` holds the row that each level has reached, which only ever grows. */
static void write_position(const rp_op_context *context, int depth, size_t element, size_t *rows,
                           int64_t *position) {
  const rp_shape *values = &context->inputs[depth]->shape;
  for (int axis = values->rank - 1; axis > 0; axis--) {
    position[depth + axis] = (int64_t)(element % (size_t)values->dims[axis]);
    element /= (size_t)values->dims[axis];
  }
  for (int level = depth - 1; level >= 0; level--) {
    while (rp_integer_at(context->inputs[level], rows[level] + 1) <= (int64_t)element)
      rows[level]++;
    position[level + 1] = (int64_t)element - rp_integer_at(context->inputs[level], rows[level]);
    element = rows[level];
  }
  position[0] = (int64_t)element;
}

static rp_status invoke(rp_op_context *context) {
  const int depth = context->input_count - 1;
  const rp_tensor *values = context->inputs[depth];
  RP_OP_CHECK(context, values->shape.rank > 0, "the values are a scalar");
  RP_TRY(rp_check_nested_splits(context, 0, depth, (size_t)values->shape.dims[0]));
  const int32_t rank = depth + values->shape.rank, count = (int32_t)rp_count(values);
  size_t *rows = rp_op_allocate(context, (size_t)depth, sizeof *rows);
  RP_HAVE(rows);
  RP_TRY(rp_op_allocate_output(context, DENSE_SHAPE, &(rp_shape){1, {rank}}));
  RP_TRY(rp_op_allocate_output(context, INDICES, &(rp_shape){2, {count, rank}}));
  write_dense_shape(context, depth, context->outputs[DENSE_SHAPE]->data);
  for (size_t i = 0; i < (size_t)count; i++)
    write_position(context, depth, i, rows,
                   (int64_t *)context->outputs[INDICES]->data + i * (size_t)rank);
  rp_result flat;
  RP_TRY(rp_result_open(context, VALUES, &(rp_shape){1, {count}}, &flat));
  rp_result_copy(&flat, 0, values, 0, (size_t)count);
  return rp_result_close(&flat);
}

const rp_operator rp_op_ragged_tensor_to_sparse = {
    .op = {.size = sizeof(rp_op),
           .name = "RaggedTensorToSparse",
           .attrs = "RAGGED_RANK: int >= 1; T: {numbertype, bool, string}; Tsplits: {int32, int64}",
           .inputs = "rt_nested_splits: RAGGED_RANK * Tsplits; rt_dense_values: T",
           .outputs = "sparse_indices: int64; sparse_values: T; sparse_dense_shape: int64",
           .invoke = invoke},
    .types = RP_INDEX_TYPES,
    .notes = "The types are those of the row splits.",
};
