/* Batch normalisation, and PReLU with a clip. Their parameters repeat along the input's leading
 * axes: one for each channel, say, or for each element of an image. */
#include "ops/support/lowering.h"

enum { INPUT, MEAN, VARIANCE, SCALE, OFFSET };
enum { SLOPES = 1 };

static rp_status infer(rp_op_context *context) {
  const rp_shape *shape = &context->inputs[INPUT]->shape;
  for (int i = 1; i < context->input_count; i++) {
    const rp_shape *own = &context->inputs[i]->shape;
    RP_CHECK(own->rank <= shape->rank && memcmp(own->dims, shape->dims + shape->rank - own->rank,
                                                (size_t)own->rank * sizeof(int32_t)) == 0,
             "the shape %s of input %d is not the end of the shape %s", RP_SHAPE_TEXT(own), i,
             RP_SHAPE_TEXT(shape));
  }
  return rp_infer_like_input(context);
}

static float element(const rp_op_context *context, int input, size_t index) {
  return rp_tensor_floats(context->inputs[input])[index % rp_count(context->inputs[input])];
}

static rp_epilogue_step binary_step(const rp_op_context *context, rp_binary_function function,
                                    int input) {
  return (rp_epilogue_step){
      .kind = RP_EPILOGUE_BINARY, .function = (int)function, .operand = context->inputs[input]};
}

static rp_status init_normalization(rp_op_context *context) {
  return rp_op_attr_float(context, "epsilon", context->state);
}

static rp_status invoke_normalization(rp_op_context *context) {
  const float epsilon = *(const float *)context->state;
  float *output = context->outputs[0]->data;
  for (size_t i = 0, count = rp_count(context->outputs[0]); i < count; i++) {
    const float centred = element(context, INPUT, i) - element(context, MEAN, i);
    output[i] =
        centred / sqrtf(element(context, VARIANCE, i) + epsilon) * element(context, SCALE, i) +
        element(context, OFFSET, i);
  }
  return RP_OK;
}

static rp_status lower_normalization(rp_op_context *context, rp_lowering *into) {
  rp_action *map;
  RP_TRY(rp_add_map(context, into, RP_T(FLOAT32), &map));
  rp_add_epilogue_step(map, binary_step(context, RP_BINARY_SUB, MEAN));
  rp_add_epilogue_step(map, (rp_epilogue_step){.kind = RP_EPILOGUE_OVER_ROOT,
                                               .numbers = {*(const float *)context->state},
                                               .operand = context->inputs[VARIANCE]});
  rp_add_epilogue_step(map, binary_step(context, RP_BINARY_MUL, SCALE));
  rp_add_epilogue_step(map, binary_step(context, RP_BINARY_ADD, OFFSET));
  return RP_OK;
}

const rp_operator rp_op_batch_normalization = {
    .op = {.name = "Redpoll>BatchNormalization",
           .attrs = "epsilon: float = 0.001",
           .inputs = "input: float; mean: float; variance: float; scale: float; offset: float",
           .outputs = "output: float",
           .state_size = sizeof(float),
           .init = init_normalization,
           .infer = infer,
           .invoke = invoke_normalization},
    .lower = lower_normalization,
    .types = RP_T(FLOAT32),
    .notes = "(input - mean) / sqrt(variance + epsilon) * scale + offset.",
};

static rp_status init_prelu(rp_op_context *context) {
  float *clip = context->state;
  RP_TRY(rp_op_attr_float(context, "clip", clip));
  if (!(*clip > 0)) *clip = INFINITY;
  return RP_OK;
}

static rp_status invoke_prelu(rp_op_context *context) {
  const float clip = *(const float *)context->state;
  float *output = context->outputs[0]->data;
  for (size_t i = 0, count = rp_count(context->outputs[0]); i < count; i++) {
    const float x = element(context, INPUT, i);
    output[i] = x < 0 ? x * element(context, SLOPES, i) : x > clip ? clip : x;
  }
  return RP_OK;
}

static rp_status lower_prelu(rp_op_context *context, rp_lowering *into) {
  rp_action *map;
  RP_TRY(rp_add_map(context, into, RP_T(FLOAT32), &map));
  rp_add_clamp(map, (rp_range){-INFINITY, *(const float *)context->state});
  rp_add_epilogue_step(map, binary_step(context, RP_BINARY_PRELU, SLOPES));
  return RP_OK;
}

const rp_operator rp_op_clipped_prelu = {
    .op = {.name = "Redpoll>ClippedPRelu",
           .attrs = "clip: float = 0",
           .inputs = "input: float; slopes: float",
           .outputs = "output: float",
           .state_size = sizeof(float),
           .init = init_prelu,
           .infer = infer,
           .invoke = invoke_prelu},
    .lower = lower_prelu,
    .types = RP_T(FLOAT32),
    .notes = "PRELU of an input that is first limited to `clip`, if that is positive.",
};
