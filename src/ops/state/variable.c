/* Resource variables: VAR_HANDLE names one, ASSIGN_VARIABLE gives it a tensor of any type and
 * shape, and READ_VARIABLE returns that. */
#include "ops/state/variable.h"

#include "ops/state/handle.h"

enum { HANDLE, VALUE };

/* The first byte of a variable's key says what the rest is. */
enum { BY_NAME, BY_NUMBER, BY_NODE };

static void release_variable(void *variable) { rp_value_clear(variable); }

static const rp_resource_kind variable_kind = {"variable", sizeof(rp_value), release_variable};

rp_value *rp_named_variable(const rp_resources *resources, int32_t number) {
  void *found;
  if (!rp_resource_is(resources, &variable_kind, number) ||
      rp_resource_get(resources, &variable_kind, number, &found) != RP_OK)
    return NULL;
  rp_value *variable = found;
  const rp_string key = rp_resource_key(resources, number);
  if (key.data[0] != BY_NAME || !variable->view.data) return NULL;
  variable->view.name = key.data + 1 + strlen(key.data + 1) + 1;
  return variable;
}

static rp_status init_handle(rp_op_context *context) {
  enum { CONTAINER, SHARED_NAME };
  int32_t *number = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_VAR_HANDLE);
  const rp_string name = rp_fb_string(options, SHARED_NAME);
  /* In TensorFlow a variable without a name is the node's own. */
  if (name.size == 0 && rp_is_translated(rp_node_of(context)->origin.def))
    return rp_init_own_handle(context, &variable_kind, BY_NODE);
  RP_TRY(rp_init_handle(context, &variable_kind, BY_NAME, rp_fb_string(options, CONTAINER), name));
  if (context->outputs[0]->type == RP_INT32) *number = ~*number;
  return RP_OK;
}

/* In an inlined composite the output may be the caller's tensor, which declares another shape. */
static const rp_tensor_def *declared_output(const rp_op_context *context) {
  const rp_origin *origin = &rp_node_of(context)->origin;
  if (origin->def->outputs.count == 0) return rp_value_of(context->outputs[0])->def;
  return &rp_environment_of(context)
              ->model->subgraphs[origin->subgraph]
              .tensors[origin->def->outputs.numbers[0]];
}

static rp_status infer_handle(rp_op_context *context) {
  const rp_tensor *declared = &declared_output(context)->view;
  RP_TRY(rp_expect_count(declared, "the handle", 1));
  return rp_op_set_output(context, 0, declared->type, &declared->shape);
}

const rp_operator rp_op_var_handle = {
    .op = {.name = "VAR_HANDLE",
           .inputs = "",
           .outputs = "handle",
           .state_size = sizeof(int32_t),
           .init = init_handle,
           .infer = infer_handle,
           .invoke = rp_invoke_handle},
    .types = RP_T(RESOURCE) | RP_T(INT32),
    .notes = "All subgraphs and signatures share the variable of a given container and name.",
};

/* Models older than VAR_HANDLE name their variables by int32 numbers from 0 up. A VAR_HANDLE that
 * is declared as int32 keeps apart from those by giving the complement of the resource's number. */
static rp_status find_variable(rp_op_context *context, void **variable) {
  const rp_tensor *handle = context->inputs[HANDLE];
  if (handle->type != RP_INT32) return rp_resolve_handle(context, &variable_kind, variable);
  RP_TRY(rp_expect_count(handle, "the handle", 1));
  rp_resources *resources = &rp_environment_of(context)->resources;
  const int32_t number = *(const int32_t *)handle->data;
  if (number < 0) return rp_resource_get(resources, &variable_kind, ~number, variable);
  char key[1 + sizeof number] = {BY_NUMBER};
  memcpy(key + 1, &number, sizeof number);
  return rp_resource_open(resources, &variable_kind, (rp_string){key, sizeof key}, variable);
}

static rp_status invoke_assign(rp_op_context *context) {
  void *variable;
  RP_TRY(find_variable(context, &variable));
  return rp_retain_tensor(context, variable, context->inputs[VALUE]);
}

const rp_operator rp_op_assign_variable = {
    .op = {.name = "ASSIGN_VARIABLE",
           .inputs = "handle; value",
           .outputs = "",
           .invoke = invoke_assign},
    .types = RP_DATA_TYPES,
    .typed_input = VALUE,
    .flags = RP_OP_STATEFUL,
};

/* A file gives a tensor of unknown rank the same shape as a scalar. */
static rp_status infer_read(rp_op_context *context) {
  const rp_shape *declared = &declared_output(context)->shape_signature;
  if (declared->rank == 0) return RP_OK;
  return rp_op_set_output(context, 0, context->outputs[0]->type, declared);
}

static rp_status invoke_read(rp_op_context *context) {
  void *found;
  RP_TRY(find_variable(context, &found));
  const rp_value *variable = found;
  RP_CHECK(variable->view.data, "the variable is read before it has been assigned");
  return rp_forward(context, 0, &variable->view);
}

const rp_operator rp_op_read_variable = {
    .op = {.name = "READ_VARIABLE",
           .inputs = "handle",
           .outputs = "value",
           .infer = infer_read,
           .invoke = invoke_read},
    .types = RP_DATA_TYPES,
    .typed_input = VALUE,
    .flags = RP_OP_STATEFUL,
    .notes =
        "The variable must fit the output's declared shape, unless that is a scalar's or has "
        "a dimension that may vary.",
};

static rp_status infer_is_assigned(rp_op_context *context) {
  return rp_op_set_shape(context, 0, &(rp_shape){0});
}

static rp_status invoke_is_assigned(rp_op_context *context) {
  void *variable;
  RP_TRY(find_variable(context, &variable));
  *(bool *)context->outputs[0]->data = ((const rp_value *)variable)->view.data != NULL;
  return RP_OK;
}

const rp_operator rp_op_var_is_initialized = {
    .op = {.name = "VarIsInitializedOp",
           .inputs = "resource: resource",
           .outputs = "is_initialized: bool",
           .infer = infer_is_assigned,
           .invoke = invoke_is_assigned},
    .flags = RP_OP_STATEFUL,
};
