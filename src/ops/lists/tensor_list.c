/* TensorFlow's tensor lists, which hold a TensorArray or the outputs of a recurrent layer. These
 * operators make and change them. */
#include "graph/string_block.h"
#include "ops/control/lifetime.h"
#include "ops/lists/element_shape.h"

enum { LIST };

static const rp_shape scalar = {0};

static rp_block_pool *pool_of(const rp_op_context *context) {
  return &rp_environment_of(context)->blocks;
}

static rp_status infer_scalar(rp_op_context *context) {
  return rp_op_set_shape(context, 0, &scalar);
}

static rp_status init_reserve(rp_op_context *context) {
  rp_type *type = context->state;
  /* The converter's legalize_custom_tensor_list_ops stores the type alone, as one byte. */
  const rp_string stored = rp_op_raw_options(context);
  if (stored.size == 1 && (uint8_t)stored.data[0] < RP_TYPE_COUNT) {
    *type = (rp_type)stored.data[0];
  } else {
    RP_TRY(rp_op_attr_type(context, "element_dtype", type));
  }
  RP_SUPPORT(rp_type_in(*type, RP_ELEMENT_TYPES), "lists of %s are not supported",
             rp_type_name(*type));
  return RP_OK;
}

static rp_status invoke_reserve(rp_op_context *context) {
  enum { ELEMENT_SHAPE, LENGTH };
  const rp_type *type = context->state;
  rp_shape element_shape;
  int64_t length;
  RP_TRY(rp_read_element_shape(context->inputs[ELEMENT_SHAPE], &element_shape));
  RP_TRY(rp_read_scalar(context->inputs[LENGTH], "the number of elements", &length));
  RP_CHECK(length >= 0, "the number of elements is %lld", (long long)length);
  return rp_list_block_create(rp_value_of(context->outputs[0]), pool_of(context), *type,
                              &element_shape, (int32_t)length);
}

const rp_operator rp_op_tensor_list_reserve = {
    .op = {.name = "TensorListReserve",
           .attrs = "element_dtype: type; shape_type: {int32, int64}",
           .inputs = "element_shape: shape_type; num_elements: int32",
           .outputs = "handle: variant",
           .state_size = sizeof(rp_type),
           .init = init_reserve,
           .infer = infer_scalar,
           .invoke = invoke_reserve},
    .types = RP_INDEX_TYPES,
    .notes =
        "The types are the shape's; elements are numbers or strings. A list passes through control "
        "flow, but cannot be a constant or an input of the model.",
};

/* Points `row`, which has its type and shape, at the elements of a tensor from `first` on. */
static rp_status view_row(rp_op_context *context, const rp_tensor *tensor, size_t first,
                          rp_tensor *row) {
  const size_t count = rp_count(row);
  if (tensor->type != RP_STRING) {
    row->bytes = rp_type_bytes(row->type, count);
    row->data = (char *)tensor->data + rp_type_bytes(row->type, first);
    return RP_OK;
  }
  rp_string *items = rp_op_allocate(context, count, sizeof *items);
  RP_HAVE(items);
  for (size_t i = 0; i < count; i++) items[i] = rp_tensor_string(tensor, first + i);
  RP_TRY(rp_string_block_size(items, count, &row->bytes));
  row->data = rp_op_allocate(context, row->bytes, 1);
  RP_HAVE(row->data);
  rp_string_block_write(row->data, items, count);
  return RP_OK;
}

static rp_status invoke_from_tensor(rp_op_context *context) {
  enum { TENSOR, ELEMENT_SHAPE };
  const rp_tensor *tensor = context->inputs[TENSOR];
  rp_value *list = rp_value_of(context->outputs[0]);
  RP_CHECK(tensor->shape.rank > 0, "a scalar has no rows to make a list of");
  rp_tensor row = {.type = tensor->type};
  rp_shape element_shape;
  RP_TRY(rp_shape_extend(&row.shape, &tensor->shape, 1, tensor->shape.rank));
  RP_TRY(rp_read_element_shape(context->inputs[ELEMENT_SHAPE], &element_shape));
  RP_TRY(rp_expect_compatible(&element_shape, &row.shape));
  RP_TRY(rp_list_block_create(list, pool_of(context), row.type, &element_shape, 0));
  for (size_t i = 0; i < (size_t)tensor->shape.dims[0]; i++) {
    RP_TRY(view_row(context, tensor, i * rp_count(&row), &row));
    RP_TRY(rp_list_block_set(list, pool_of(context), i, &row));
  }
  return RP_OK;
}

const rp_operator rp_op_tensor_list_from_tensor = {
    .op = {.name = "TensorListFromTensor",
           .attrs = "element_dtype: type; shape_type: {int32, int64}",
           .inputs = "tensor: element_dtype; element_shape: shape_type",
           .outputs = "output_handle: variant",
           .infer = infer_scalar,
           .invoke = invoke_from_tensor},
    .types = RP_ELEMENT_TYPES,
};

/* Makes output 0 the list of input 0, which it can then change in place. */
static rp_status take_list(rp_op_context *context) {
  RP_TRY(rp_forward(context, 0, context->inputs[LIST]));
  rp_release_if_last_use(context, LIST);
  return RP_OK;
}

static rp_status init_set_item(rp_op_context *context) {
  return rp_op_attr_bool(context, "resize_if_index_out_of_bounds", context->state);
}

static rp_status invoke_set_item(rp_op_context *context) {
  enum { INDEX = 1, ITEM };
  const bool *may_grow = context->state;
  const rp_tensor *item = context->inputs[ITEM];
  const rp_list_block *list;
  size_t index;
  RP_TRY(rp_read_list(context, item->type, &list));
  RP_TRY(rp_expect_count(context->inputs[INDEX], "the index", 1));
  RP_TRY(rp_read_list_index(context->inputs[INDEX], 0, list, *may_grow, &index));
  RP_TRY(rp_expect_compatible(&list->element_shape, &item->shape));
  RP_TRY(take_list(context));
  return rp_list_block_set(rp_value_of(context->outputs[0]), pool_of(context), index, item);
}

const rp_operator rp_op_tensor_list_set_item = {
    .op = {.name = "TensorListSetItem",
           .attrs = "element_dtype: type; resize_if_index_out_of_bounds: bool = false",
           .inputs = "input_handle: variant; index: int32; item: element_dtype",
           .outputs = "output_handle: variant",
           .state_size = sizeof(bool),
           .init = init_set_item,
           .infer = infer_scalar,
           .invoke = invoke_set_item},
    .types = RP_ELEMENT_TYPES,
    .typed_input = 2,
    .notes = "It writes in place, unless the list is read again as it was.",
};

static rp_status invoke_resize(rp_op_context *context) {
  const rp_list_block *list;
  int64_t length;
  RP_TRY(rp_list_block_of(context->inputs[LIST], &list));
  RP_TRY(rp_read_scalar(context->inputs[1], "the size", &length));
  RP_CHECK(length >= 0, "the size is %lld", (long long)length);
  RP_TRY(take_list(context));
  return rp_list_block_resize(rp_value_of(context->outputs[0]), pool_of(context), (int32_t)length);
}

const rp_operator rp_op_tensor_list_resize = {
    .op = {.name = "TensorListResize",
           .inputs = "input_handle: variant; size: int32",
           .outputs = "output_handle: variant",
           .infer = infer_scalar,
           .invoke = invoke_resize},
};

enum { TENSOR_TO_CUT = 1, PLACES };
enum { SCATTER, SPLIT };

/* A scatter has an index for each row of the tensor, and a split a length for each element. */
static rp_status invoke_cut(rp_op_context *context) {
  const rp_tensor *tensor = context->inputs[TENSOR_TO_CUT], *places = context->inputs[PLACES];
  const bool splits = rp_variant(context) == SPLIT;
  const rp_list_block *list;
  RP_TRY(rp_read_list(context, tensor->type, &list));
  RP_TRY(rp_expect_rank(places, splits ? "the lengths" : "the indices", 1));
  RP_CHECK(tensor->shape.rank > 0, "a scalar has no rows to put in a list");
  RP_TRY(take_list(context));
  rp_value *result = rp_value_of(context->outputs[0]);
  rp_tensor row = {.type = tensor->type};
  RP_TRY(rp_shape_extend(&row.shape, &tensor->shape, !splits, tensor->shape.rank));
  const size_t rows = (size_t)tensor->shape.dims[0],
               inner = rp_shape_span(&tensor->shape, 1, tensor->shape.rank);
  size_t used = 0;
  for (size_t i = 0, index = 0; i < rp_count(places); i++, index++) {
    const int64_t length = splits ? rp_integer_at(places, i) : 1;
    RP_CHECK((uint64_t)length <= rows - used, "the tensor has only %zu rows", rows);
    list = result->view.data;
    if (splits) row.shape.dims[0] = (int32_t)length;
    if (!splits) RP_TRY(rp_read_list_index(places, i, list, true, &index));
    RP_TRY(rp_expect_compatible(&list->element_shape, &row.shape));
    RP_TRY(view_row(context, tensor, used * inner, &row));
    RP_TRY(rp_list_block_set(result, pool_of(context), index, &row));
    used += (size_t)length;
  }
  RP_CHECK(used == rows, "the tensor has %zu rows, but only %zu get a place", rows, used);
  return RP_OK;
}

#define CUT(op_name, how, text)                                                                \
  {                                                                                            \
    .op = {.name = (op_name),                                                                  \
           .attrs = "Tplaces: {int32, int64}",                                                 \
           .inputs = "input_handle: variant; tensor; places: Tplaces",                         \
           .outputs = "output_handle: variant",                                                \
           .infer = infer_scalar,                                                              \
           .invoke = invoke_cut},                                                              \
    .types = RP_ELEMENT_TYPES, .typed_input = TENSOR_TO_CUT, .variant = (how), .notes = (text) \
  }

const rp_operator rp_op_tensor_list_scatter_into =
    CUT("TensorListScatterIntoExistingList", SCATTER, NULL);
const rp_operator rp_op_split_into_list = CUT(
    "Redpoll>SplitIntoList", SPLIT, "For formulas: cuts a tensor into a list's first elements.");
