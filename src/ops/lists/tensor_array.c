/* TensorFlow 1's tensor arrays. An array is a resource that holds a tensor list, and the formulas
 * of its operators take that out, change it and put it back. */
#include "ops/lists/list_block.h"
#include "ops/state/handle.h"

typedef struct tensor_array {
  rp_value list; /* it has no data while it is taken out */
  bool may_grow;
} tensor_array;

static void release(void *array) { rp_value_clear(&((tensor_array *)array)->list); }

static const rp_resource_kind array_kind = {"tensor array", sizeof(tensor_array), release};

static rp_status infer_scalars(rp_op_context *context) {
  for (int i = 0; i < context->output_count; i++)
    RP_TRY(rp_op_set_shape(context, i, &(rp_shape){0}));
  return RP_OK;
}

static rp_status init_array(rp_op_context *context) {
  return rp_init_own_handle(context, &array_kind, 0);
}

static rp_status invoke_array(rp_op_context *context) {
  rp_environment *environment = rp_environment_of(context);
  rp_type type;
  int64_t size;
  void *found;
  RP_TRY(rp_op_attr_type(context, "dtype", &type));
  RP_TRY(rp_read_scalar(context->inputs[0], "the size", &size));
  RP_CHECK(size >= 0, "the size is %lld", (long long)size);
  RP_TRY(rp_resource_get(&environment->resources, &array_kind, *(const int32_t *)context->state,
                         &found));
  tensor_array *array = found;
  RP_TRY(rp_op_attr_bool(context, "dynamic_size", &array->may_grow));
  array->list.view.type = RP_VARIANT;
  RP_TRY(rp_list_block_create(&array->list, &environment->blocks, type,
                              &(rp_shape){.rank = RP_UNKNOWN}, (int32_t)size));
  *(float *)context->outputs[1]->data = 0;
  return rp_invoke_handle(context);
}

const rp_operator rp_op_tensor_array_v3 = {
    .op = {.name = "TensorArrayV3",
           .attrs = "dtype: {numbertype, bool, string}; dynamic_size: bool = false",
           .inputs = "size: int32",
           .outputs = "handle: resource; flow: float",
           .state_size = sizeof(int32_t),
           .init = init_array,
           .infer = infer_scalars,
           .invoke = invoke_array},
    .flags = RP_OP_STATEFUL,
    .notes = "An element may be written and read any number of times.",
};

/* For a change, input 1 is how many elements the list needs; a read has -1 there. */
static rp_status invoke_take(rp_op_context *context) {
  const rp_list_block *list;
  int64_t needed;
  void *found;
  RP_TRY(rp_resolve_handle(context, &array_kind, &found));
  tensor_array *array = found;
  RP_TRY(rp_read_scalar(context->inputs[1], "the size", &needed));
  RP_CHECK(array->list.view.data, "the tensor array has lost its list");
  RP_TRY(rp_list_block_of(&array->list.view, &list));
  RP_CHECK(needed <= list->length || array->may_grow,
           "index %lld is outside an array of %d elements", (long long)needed - 1, list->length);
  if (needed > list->length)
    RP_TRY(
        rp_list_block_resize(&array->list, &rp_environment_of(context)->blocks, (int32_t)needed));
  RP_TRY(rp_forward(context, 0, &array->list.view));
  if (needed >= 0) rp_value_clear(&array->list);
  return RP_OK;
}

const rp_operator rp_op_take_list = {
    .op = {.name = "Redpoll>TakeList",
           .inputs = "handle: resource; size: int32",
           .outputs = "list: variant",
           .infer = infer_scalars,
           .invoke = invoke_take},
    .flags = RP_OP_STATEFUL,
    .notes = "For formulas: the list of a tensor array.",
};

static rp_status invoke_put(rp_op_context *context) {
  const rp_list_block *list;
  void *array;
  RP_TRY(rp_resolve_handle(context, &array_kind, &array));
  RP_TRY(rp_list_block_of(context->inputs[1], &list));
  return rp_retain_tensor(context, &((tensor_array *)array)->list, context->inputs[1]);
}

const rp_operator rp_op_put_list = {
    .op = {.name = "Redpoll>PutList",
           .inputs = "handle: resource; list: variant",
           .invoke = invoke_put},
    .flags = RP_OP_STATEFUL,
    .notes = "For formulas: gives a tensor array its list back.",
};
