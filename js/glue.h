/* What the WebAssembly modules export beside the C API. */
#ifndef JS_GLUE_H
#define JS_GLUE_H

#include "redpoll/redpoll.h"

/* `limits` has the fields of rp_limits after its size. */
rp_status js_open(const void *bytes, size_t size, const uint64_t *limits, rp_model **model);

rp_status js_create(rp_model *model, int threads, rp_interpreter **interpreter);

/* The shape signature of an input that exists. Signature -1 is the main graph. */
rp_status js_declared_shape(const rp_model *model, int signature, int input, rp_shape *shape);

rp_type js_type(const rp_tensor *tensor);
const rp_shape *js_shape(const rp_tensor *tensor);
const void *js_data(const rp_tensor *tensor);
size_t js_bytes(const rp_tensor *tensor);
float js_scale(const rp_tensor *tensor);
int32_t js_zero_point(const rp_tensor *tensor);

#endif
