/* Fills and reads the C API's structs for src/native.ts, which then needs to know no layout but
 * that of rp_shape: a rank, and then the dimensions. */
#include "glue.h"

rp_status js_open(const void *bytes, size_t size, const uint64_t *limits, rp_model **model) {
  const rp_limits chosen = {sizeof chosen, limits[0], limits[1], limits[2],
                            limits[3],     limits[4], limits[5], NULL};
  return rp_model_from_buffer_within(bytes, size, &chosen, model);
}

rp_status js_create(rp_model *model, int threads, rp_interpreter **interpreter) {
  const rp_options options = {.size = sizeof options, .threads = threads};
  return rp_interpreter_create(model, &options, interpreter);
}

rp_status js_declared_shape(const rp_model *model, int signature, int input, rp_shape *shape) {
  rp_stored_signature named = {.size = sizeof named};
  rp_stored_graph graph = {.size = sizeof graph};
  rp_stored_tensor tensor = {.size = sizeof tensor};
  rp_status status = signature < 0 ? rp_model_subgraph(model, 0, &graph)
                                   : rp_model_signature(model, signature, &named);
  if (status != RP_OK) return status;
  const rp_tensor_list inputs = signature < 0 ? graph.inputs : named.inputs;
  status = rp_model_tensor(model, named.subgraph, inputs.numbers[input], &tensor);
  *shape = tensor.shape_signature;
  return status;
}

rp_type js_type(const rp_tensor *tensor) { return tensor->type; }
const rp_shape *js_shape(const rp_tensor *tensor) { return &tensor->shape; }
const void *js_data(const rp_tensor *tensor) { return tensor->data; }
size_t js_bytes(const rp_tensor *tensor) { return tensor->bytes; }
float js_scale(const rp_tensor *tensor) { return tensor->scale; }
int32_t js_zero_point(const rp_tensor *tensor) { return tensor->zero_point; }
