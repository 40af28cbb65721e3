/* UNIQUE: the distinct elements of a vector in the order in which they first appear, and where each
 * element is among those. */
#include "ops/index/key_index.h"
#include "ops/index/slices.h"

enum { DISTINCT, INDICES };

typedef struct unique {
  rp_type index_type;
  size_t hash_offset;
} unique;

static rp_status init(rp_op_context *context) {
  enum { INDEX_TYPE };
  unique *self = context->state;
  const int type = rp_fb_byte(rp_builtin_options(context, RP_OPTIONS_UNIQUE), INDEX_TYPE, RP_INT32);
  RP_SUPPORT(type == RP_INT32 || type == RP_INT64, "indices of type %s are not supported",
             rp_type_name((rp_type)type));
  self->index_type = (rp_type)type;
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  const unique *self = context->state;
  const rp_tensor *input = context->inputs[0];
  RP_TRY(rp_expect_rank(input, "the input", 1));
  RP_TRY(rp_op_set_output(context, DISTINCT, input->type, &(rp_shape){1, {RP_UNKNOWN}}));
  return rp_op_set_output(context, INDICES, self->index_type, &input->shape);
}

/* The scratch buffer holds the position of each first appearance, and then the hash index. */
static rp_status prepare(rp_op_context *context) {
  unique *self = context->state;
  size_t total = 0;
  rp_scratch_part(&total, rp_size_multiply(rp_count(context->inputs[0]), sizeof(uint32_t)));
  self->hash_offset = rp_scratch_part(&total, rp_key_index_bytes(context->inputs[0]));
  return rp_reserve_scratch(context, total);
}

static rp_status invoke(rp_op_context *context) {
  const unique *self = context->state;
  const rp_tensor *input = context->inputs[0], *indices = context->outputs[INDICES];
  const size_t count = rp_count(input);
  uint32_t *firsts = rp_scratch(context);
  const rp_key_index index = rp_key_index_start(input, (char *)firsts + self->hash_offset);
  int32_t distinct = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t first = rp_key_index_add(&index, i);
    rp_write_integer(indices->data, indices->type, i,
                     first == i ? distinct : rp_position_at(indices, first));
    if (first == i) firsts[distinct++] = (uint32_t)i;
  }
  if (input->type == RP_STRING) {
    rp_string *items = rp_op_allocate(context, (size_t)distinct, sizeof *items);
    RP_HAVE(items);
    for (int32_t i = 0; i < distinct; i++) items[i] = rp_tensor_string(input, firsts[i]);
    return rp_op_fill_vector(context, DISTINCT, items, (size_t)distinct);
  }
  RP_TRY(rp_op_allocate_output(context, DISTINCT, &(rp_shape){1, {distinct}}));
  return rp_copy_slices(
      context,
      &(rp_slices){
          .batches = 1, .outer = 1, .length = count, .inner = 1, .picks = (size_t)distinct},
      input);
}

const rp_operator rp_op_unique = {
    .op = {.name = "UNIQUE",
           .inputs = "input",
           .outputs = "distinct; indices",
           .state_size = sizeof(unique),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .types = RP_INTEGER_TYPES | RP_T(FLOAT32) | RP_T(FLOAT64) | RP_T(BOOL) | RP_T(STRING),
    .flags = RP_OP_KEEPS_SUBNORMALS,
    .notes = "As in TensorFlow, the two zeros are equal and every NaN is distinct.",
};
