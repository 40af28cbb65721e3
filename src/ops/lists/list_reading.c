/* The operators that read tensor lists. An element that was never set reads as zeros, or as empty
 * strings. */
#include "ops/lists/element_shape.h"

enum { LIST };

static const rp_shape scalar = {0};

enum { GET_INDEX = 1, GET_SHAPE };

static rp_status infer_get_item(rp_op_context *context) {
  rp_shape shape;
  RP_TRY(rp_planned_element_shape(context->inputs[GET_SHAPE], &shape));
  return rp_op_set_shape(context, 0, &shape);
}

static rp_status write_unset(rp_op_context *context, const rp_shape *shape) {
  const rp_tensor *output = context->outputs[0];
  if (output->type == RP_STRING) return rp_op_write_strings(context, 0, shape, NULL);
  RP_TRY(rp_op_allocate_output(context, 0, shape));
  memset(output->data, 0, output->bytes);
  return RP_OK;
}

static rp_status invoke_get_item(rp_op_context *context) {
  const rp_tensor *output = context->outputs[0];
  const rp_list_block *list;
  size_t index;
  RP_TRY(rp_read_list(context, output->type, &list));
  RP_TRY(rp_expect_count(context->inputs[GET_INDEX], "the index", 1));
  RP_TRY(rp_read_list_index(context->inputs[GET_INDEX], 0, list, false, &index));
  /* A value without a block is copied. Sharing the block would make the next write copy the
   * list. */
  rp_value element = {.view = rp_list_block_get(list, index)};
  if (!element.view.data) {
    RP_TRY(rp_resolve_element_shape(list, context->inputs[GET_SHAPE], false, &element.view.shape));
    return write_unset(context, &element.view.shape);
  }
  if (!rp_value_of(output)->sized_by_invoke)
    RP_TRY(rp_expect_compatible(&output->shape, &element.view.shape));
  return rp_forward(context, 0, &element.view);
}

const rp_operator rp_op_tensor_list_get_item = {
    .op = {.name = "TensorListGetItem",
           .attrs = "element_dtype: type; Tshape: {int32, int64} = DT_INT32",
           .inputs = "input_handle: variant; index: int32; element_shape: Tshape",
           .outputs = "item: element_dtype",
           .infer = infer_get_item,
           .invoke = invoke_get_item},
    .types = RP_ELEMENT_TYPES,
    .typed_input = GET_SHAPE + 1,
    .flags = RP_OP_CHECKS_EMPTY,
};

enum { STACK_SHAPE = 1, ANY_LENGTH = -1 };

static rp_status init_stack(rp_op_context *context) {
  return rp_op_attr_int(context, "num_elements", context->state);
}

static rp_status stacked_shape(int64_t length, const rp_shape *element, rp_shape *shape) {
  *shape = scalar;
  RP_TRY(rp_shape_append(shape, length));
  RP_TRY(rp_shape_extend(shape, element, 0, element->rank));
  return rp_shape_check(shape);
}

static rp_status infer_stack(rp_op_context *context) {
  const int64_t *length = context->state;
  rp_shape element, shape;
  RP_TRY(rp_planned_element_shape(context->inputs[STACK_SHAPE], &element));
  if (*length == ANY_LENGTH || !rp_shape_is_known(&element)) return RP_OK;
  RP_TRY(stacked_shape(*length, &element, &shape));
  return rp_op_set_shape(context, 0, &shape);
}

static rp_tensor element_at(const rp_list_block *list, size_t index, const rp_shape *if_unset) {
  rp_tensor element = rp_list_block_get(list, index);
  if (!element.data) element.shape = *if_unset;
  return element;
}

/* Writes the elements that `indices` lists, or all, one after the other. They must fill `shape`. */
static rp_status join(rp_op_context *context, const rp_list_block *list, const rp_tensor *indices,
                      const rp_shape *if_unset, const rp_shape *shape) {
  const bool has_strings = list->type == RP_STRING;
  const size_t total = rp_shape_count(shape), size = rp_type_bytes(list->type, 1);
  rp_string *items = has_strings ? rp_op_allocate(context, total, sizeof *items) : NULL;
  RP_HAVE(items || !has_strings);
  if (!has_strings) RP_TRY(rp_op_allocate_output(context, 0, shape));
  char *numbers = context->outputs[0]->data;
  for (size_t row = 0, done = 0; done < total; row++) {
    const rp_tensor element =
        element_at(list, indices ? (size_t)rp_integer_at(indices, row) : row, if_unset);
    const size_t count = rp_count(&element);
    for (size_t i = 0; has_strings && i < count; i++)
      items[done + i] = element.data ? rp_tensor_string(&element, i) : (rp_string){"", 0};
    if (!has_strings && element.data) memcpy(numbers + done * size, element.data, count * size);
    if (!has_strings && !element.data) memset(numbers + done * size, 0, count * size);
    done += count;
  }
  return has_strings ? rp_op_write_strings(context, 0, shape, items) : RP_OK;
}

static rp_status invoke_stack(rp_op_context *context) {
  const int64_t *length = context->state;
  const rp_list_block *list;
  rp_shape element, shape;
  RP_TRY(rp_read_list(context, context->outputs[0]->type, &list));
  RP_CHECK(*length == ANY_LENGTH || *length == list->length,
           "the list has %d elements, but num_elements is %lld", list->length, (long long)*length);
  RP_TRY(rp_resolve_element_shape(list, context->inputs[STACK_SHAPE], true, &element));
  RP_TRY(stacked_shape(list->length, &element, &shape));
  return join(context, list, NULL, &element, &shape);
}

const rp_operator rp_op_tensor_list_stack = {
    .op = {.name = "TensorListStack",
           .attrs = "element_dtype: type; num_elements: int = -1",
           .inputs = "input_handle: variant; element_shape: int32",
           .outputs = "tensor: element_dtype",
           .state_size = sizeof(int64_t),
           .init = init_stack,
           .infer = infer_stack,
           .invoke = invoke_stack},
    .types = RP_ELEMENT_TYPES,
    .typed_input = STACK_SHAPE + 1,
    .flags = RP_OP_CHECKS_EMPTY,
};

static rp_status invoke_gather(rp_op_context *context) {
  enum { INDICES = 1, ELEMENT_SHAPE };
  const rp_tensor *indices = context->inputs[INDICES];
  const rp_list_block *list;
  rp_shape element, shape;
  RP_TRY(rp_read_list(context, context->outputs[0]->type, &list));
  RP_TRY(rp_read_element_shape(context->inputs[ELEMENT_SHAPE], &element));
  RP_TRY(rp_merge_shapes(&element, &list->element_shape));
  for (size_t i = 0, index; i < rp_count(indices); i++) {
    RP_TRY(rp_read_list_index(indices, i, list, false, &index));
    const rp_tensor each = rp_list_block_get(list, index);
    if (each.data) RP_TRY(rp_merge_shapes(&element, &each.shape));
  }
  if (!rp_shape_is_known(&element))
    RP_TRY(rp_resolve_element_shape(list, context->inputs[ELEMENT_SHAPE], false, &element));
  RP_TRY(stacked_shape((int64_t)rp_count(indices), &element, &shape));
  return join(context, list, indices, &element, &shape);
}

const rp_operator rp_op_tensor_list_gather = {
    .op = {.name = "TensorListGather",
           .attrs = "element_dtype: {numbertype, bool, string}",
           .inputs = "input_handle: variant; indices: int32; element_shape: int32",
           .outputs = "values: element_dtype",
           .invoke = invoke_gather},
};

/* Merges the shapes of all elements but for their first axis, which is that of an unset one. */
static rp_status merge_rows(const rp_list_block *list, const rp_tensor *stated, rp_shape *shape) {
  RP_TRY(rp_read_element_shape(stated, shape));
  int32_t first = shape->rank > 0 ? shape->dims[0] : RP_UNKNOWN;
  for (size_t i = 0; i <= list->slot_count; i++) {
    const rp_tensor element = rp_list_block_get(list, i);
    rp_shape other = element.data ? element.shape : list->element_shape;
    RP_CHECK(other.rank != 0 && shape->rank != 0, "scalars cannot be concatenated");
    if (!element.data && other.rank > 0) first = RP_MAX(first, other.dims[0]);
    shape->dims[0] = other.dims[0] = 0;
    RP_TRY(rp_merge_shapes(shape, &other));
  }
  RP_CHECK(rp_shape_is_known(shape), "no element is set, and the element shape is incomplete");
  shape->dims[0] = first;
  return RP_OK;
}

static rp_status invoke_concat(rp_op_context *context) {
  const rp_list_block *list;
  rp_shape if_unset, shape = {0};
  RP_TRY(rp_read_list(context, context->outputs[0]->type, &list));
  RP_TRY(merge_rows(list, context->inputs[1], &if_unset));
  RP_TRY(rp_op_allocate_output(context, 1, &(rp_shape){1, {list->length}}));
  int64_t *lengths = context->outputs[1]->data, rows = 0;
  for (size_t i = 0; i < (size_t)list->length; i++) {
    rows += lengths[i] = element_at(list, i, &if_unset).shape.dims[0];
    RP_CHECK(lengths[i] >= 0, "element %zu is not set, and its length is unknown", i);
  }
  RP_TRY(rp_shape_append(&shape, rows));
  RP_TRY(rp_shape_extend(&shape, &if_unset, 1, if_unset.rank));
  RP_TRY(rp_shape_check(&shape));
  return join(context, list, NULL, &if_unset, &shape);
}

const rp_operator rp_op_tensor_list_concat_v2 = {
    .op = {.name = "TensorListConcatV2",
           .attrs = "element_dtype: {numbertype, bool, string}; shape_type: {int32, int64}",
           .inputs = "input_handle: variant; element_shape: shape_type; leading_dims",
           .outputs = "tensor: element_dtype; lengths: int64",
           .invoke = invoke_concat},
    .notes = "An element that is not set must have its length in the element shape.",
};

static rp_status invoke_element_shape(rp_op_context *context) {
  const rp_list_block *list;
  RP_TRY(rp_list_block_of(context->inputs[LIST], &list));
  const rp_shape *shape = &list->element_shape;
  const bool has_rank = shape->rank != RP_UNKNOWN;
  RP_TRY(rp_op_allocate_output(context, 0, &(rp_shape){has_rank, {has_rank ? shape->rank : 0}}));
  const rp_tensor *output = context->outputs[0];
  for (size_t i = 0; i < rp_count(output); i++)
    rp_write_integer(output->data, output->type, i, has_rank ? shape->dims[i] : RP_UNKNOWN);
  return RP_OK;
}

const rp_operator rp_op_tensor_list_element_shape = {
    .op = {.name = "TensorListElementShape",
           .attrs = "shape_type: {int32, int64}",
           .inputs = "input_handle: variant",
           .outputs = "element_shape: shape_type",
           .invoke = invoke_element_shape},
};

static rp_status infer_scalar(rp_op_context *context) {
  return rp_op_set_shape(context, 0, &scalar);
}

static rp_status invoke_length(rp_op_context *context) {
  const rp_list_block *list;
  RP_TRY(rp_list_block_of(context->inputs[LIST], &list));
  *(int32_t *)context->outputs[0]->data = list->length;
  return RP_OK;
}

const rp_operator rp_op_tensor_list_length = {
    .op = {.name = "TensorListLength",
           .inputs = "input_handle: variant",
           .outputs = "length: int32",
           .infer = infer_scalar,
           .invoke = invoke_length},
};
