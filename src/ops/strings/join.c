/* StringJoin, of the same element of several tensors, and ReduceJoin, along axes of one. */
#include "ops/portable/portable.h"

static rp_status add_part(rp_op_context *context, rp_list *text, bool is_first, rp_string part) {
  if (!is_first) RP_TRY(rp_bytes_append(context, text, *(const rp_string *)context->state));
  return rp_bytes_append(context, text, part);
}

static rp_status init(rp_op_context *context) {
  return rp_op_attr_string(context, "separator", context->state);
}

/* A scalar goes with every element. */
static rp_status invoke_join(rp_op_context *context) {
  rp_shape shape = {0};
  for (int i = 0; i < context->input_count; i++) {
    const rp_shape *own = &context->inputs[i]->shape;
    if (shape.rank == 0) shape = *own;
    RP_OP_CHECK(context, own->rank == 0 || rp_shape_equal(own, &shape),
                "input %d has another shape than those before it", i);
  }
  const size_t count = rp_shape_count(&shape);
  rp_string *items = rp_op_allocate(context, count, sizeof *items);
  RP_HAVE(items);
  rp_list text = {0};
  for (size_t element = 0; element < count; element++) {
    const size_t start = text.count;
    for (int i = 0; i < context->input_count; i++) {
      const rp_tensor *input = context->inputs[i];
      RP_TRY(add_part(context, &text, i == 0,
                      rp_tensor_string(input, input->shape.rank ? element : 0)));
    }
    items[element] = rp_bytes_since(&text, start);
  }
  return rp_op_write_strings(context, 0, &shape, items);
}

/* Some axes of a tensor, the one that varies fastest first. */
typedef struct walk {
  int count, axes[RP_MAX_RANK];
  size_t length;
} walk;

static void add_axis(walk *to, const rp_shape *shape, int axis) {
  to->axes[to->count++] = axis;
  to->length *= (size_t)shape->dims[axis];
}

static size_t offset_of(const walk *along, const rp_shape *shape, size_t step) {
  size_t offset = 0;
  for (int i = 0; i < along->count; i++) {
    const size_t length = (size_t)shape->dims[along->axes[i]];
    offset += step % length * rp_shape_span(shape, along->axes[i] + 1, shape->rank);
    step /= length;
  }
  return offset;
}

static rp_status invoke_reduce(rp_op_context *context) {
  const rp_tensor *input = context->inputs[0], *axes = context->inputs[1];
  const int rank = input->shape.rank;
  bool keeps_dims, is_joined[RP_MAX_RANK] = {false};
  RP_TRY(rp_op_attr_bool(context, "keep_dims", &keeps_dims));
  walk joined = {.length = 1}, kept = joined;
  for (size_t i = 0; i < rp_count(axes); i++) {
    const int64_t stored = rp_integer_at(axes, i), axis = stored < 0 ? stored + rank : stored;
    RP_OP_CHECK(context, axis >= 0 && axis < rank && !is_joined[axis],
                "axis %lld is repeated, or outside rank %d", (long long)stored, rank);
    is_joined[axis] = true;
    add_axis(&joined, &input->shape, (int)axis);
  }
  rp_shape shape = {0};
  for (int axis = 0; axis < rank; axis++) {
    if (!is_joined[axis] || keeps_dims)
      shape.dims[shape.rank++] = is_joined[axis] ? 1 : input->shape.dims[axis];
    if (!is_joined[rank - 1 - axis]) add_axis(&kept, &input->shape, rank - 1 - axis);
  }
  rp_string *items = rp_op_allocate(context, kept.length, sizeof *items);
  RP_HAVE(items);
  rp_list text = {0};
  for (size_t element = 0; element < kept.length; element++) {
    const size_t start = text.count, first = offset_of(&kept, &input->shape, element);
    for (size_t i = 0; i < joined.length; i++)
      RP_TRY(add_part(context, &text, i == 0,
                      rp_tensor_string(input, first + offset_of(&joined, &input->shape, i))));
    items[element] = rp_bytes_since(&text, start);
  }
  return rp_op_write_strings(context, 0, &shape, items);
}

const rp_operator rp_op_string_join = {
    .op = {.size = sizeof(rp_op),
           .name = "StringJoin",
           .attrs = "N: int >= 1; separator: string = ''",
           .inputs = "inputs: N * string",
           .outputs = "output: string",
           .state_size = sizeof(rp_string),
           .init = init,
           .invoke = invoke_join},
    .types = RP_T(STRING),
};

const rp_operator rp_op_reduce_join = {
    .op = {.size = sizeof(rp_op),
           .name = "ReduceJoin",
           .attrs = "keep_dims: bool = false; separator: string = ''",
           .inputs = "inputs: string; reduction_indices: int32",
           .outputs = "output: string",
           .state_size = sizeof(rp_string),
           .init = init,
           .invoke = invoke_reduce},
    .types = RP_T(STRING),
};
