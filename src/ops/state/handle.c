#include "ops/state/handle.h"

rp_status rp_init_handle(rp_op_context *context, const rp_resource_kind *kind, char tag,
                         rp_string container, rp_string name) {
  const size_t name_offset = 1 + container.size + 1, size = name_offset + name.size;
  char *key = rp_allocate_zeroed(size, 1);
  RP_HAVE(key);
  key[0] = tag;
  memcpy(key + 1, container.data, container.size);
  memcpy(key + name_offset, name.data, name.size);
  const rp_status status = rp_resource_find(&rp_environment_of(context)->resources, kind,
                                            (rp_string){key, size}, context->state);
  rp_free(key);
  return status;
}

rp_status rp_init_own_handle(rp_op_context *context, const rp_resource_kind *kind, char tag) {
  const int node[] = {rp_node_of(context)->origin.subgraph, rp_node_of(context)->origin.number};
  return rp_init_handle(context, kind, tag, (rp_string){"", 0},
                        (rp_string){(const char *)node, sizeof node});
}

rp_status rp_invoke_handle(rp_op_context *context) {
  *(int32_t *)context->outputs[0]->data = *(const int32_t *)context->state;
  return RP_OK;
}

rp_status rp_resolve_handle(rp_op_context *context, const rp_resource_kind *kind, void **object) {
  const rp_tensor *handle = context->inputs[0];
  RP_TRY(rp_expect_type(handle, "the handle", RP_RESOURCE));
  RP_TRY(rp_expect_count(handle, "the handle", 1));
  return rp_resource_get(&rp_environment_of(context)->resources, kind,
                         *(const int32_t *)handle->data, object);
}

rp_status rp_retain_tensor(rp_op_context *context, rp_value *kept, const rp_tensor *tensor) {
  const rp_value *source = rp_value_of(tensor);
  kept->view.type = tensor->type;
  kept->view.shape = tensor->shape;
  if (source->constancy != RP_FIXED_FOR_MODEL)
    return rp_value_take_data(kept, &rp_environment_of(context)->blocks, source);
  rp_value_borrow(kept, source);
  return RP_OK;
}
