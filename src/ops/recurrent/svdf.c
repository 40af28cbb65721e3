/* SVDF: each filter remembers its last responses to the input and weighs them over time, and each
 * output adds up `rank` neighbouring filters. The state is [batch][filters][memory], oldest first.
 */
#include "gemm/gemm.h"
#include "kernels/integer_cell.h"
#include "ops/recurrent/operands.h"
#include "ops/support/builtin.h"

enum { INPUT, FEATURE_WEIGHTS, TIME_WEIGHTS, BIAS, STATE };

typedef struct svdf {
  size_t rank;
  rp_cell_activation activation;
  bool is_asymmetric;
  size_t batch, filters, memory;
  rp_gemm_plan *gemm;
  rp_real_weights time_weights;
  rp_multiplier to_state, to_output;
} svdf;

static rp_status init(rp_op_context *context) {
  enum { RANK, ACTIVATION, ASYMMETRIC };
  svdf *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_SVDF);
  const int32_t rank = rp_fb_int32(options, RANK, 0);
  RP_CHECK(rank > 0, "its rank is %d", rank);
  self->rank = (size_t)rank;
  self->is_asymmetric = rp_fb_bool(options, ASYMMETRIC, false);
  const uint8_t activation = rp_fb_byte(options, ACTIVATION, RP_NO_ACTIVATION);
  RP_SUPPORT(context->inputs[INPUT]->type == RP_FLOAT32 || activation <= RP_RELU,
             "an int8 SVDF supports only the activation RELU, not number %d", activation);
  return rp_read_cell_activation(options, ACTIVATION, &self->activation);
}

static rp_status infer(rp_op_context *context) {
  svdf *self = context->state;
  const rp_tensor *const *inputs = context->inputs;
  const rp_tensor *input = inputs[INPUT], *time_weights = inputs[TIME_WEIGHTS];
  RP_TRY(rp_expect_rank(input, "the input", 2));
  RP_TRY(rp_expect_rank(time_weights, "the time weights", 2));
  self->batch = (size_t)input->shape.dims[0];
  self->filters = (size_t)time_weights->shape.dims[0];
  self->memory = (size_t)time_weights->shape.dims[1];
  RP_CHECK(self->memory > 0, "the time weights %s leave it no memory",
           RP_SHAPE_TEXT(&time_weights->shape));
  RP_CHECK(self->filters % self->rank == 0, "its %zu filters are no multiple of its rank %zu",
           self->filters, self->rank);
  RP_TRY(rp_expect_matrix(inputs[FEATURE_WEIGHTS], "the feature weights", self->filters,
                          (size_t)input->shape.dims[1]));
  const bool is_float = input->type == RP_FLOAT32;
  const size_t units = self->filters / self->rank;
  if (inputs[BIAS])
    RP_TRY(
        rp_expect_vector(inputs[BIAS], "the bias", is_float ? RP_T(FLOAT32) : RP_T(INT32), units));
  const rp_type integers = time_weights->type == RP_INT8 ? RP_INT8 : RP_INT16;
  RP_TRY(rp_expect_state(inputs[STATE], "the state", is_float ? RP_FLOAT32 : integers, self->batch,
                         self->filters * self->memory));
  return rp_op_set_output(context, 0, input->type,
                          &(rp_shape){2, {input->shape.dims[0], (int32_t)units}});
}

static rp_status prepare_integers(rp_op_context *context) {
  svdf *self = context->state;
  const rp_tensor *const *inputs = context->inputs;
  RP_TRY(rp_expect_types(inputs[TIME_WEIGHTS], "the time weights of an int8 input",
                         RP_T(INT16) | RP_T(INT8)));
  RP_TRY(rp_expect_quantized(inputs[INPUT], "the input"));
  RP_TRY(rp_expect_one_scale(inputs[FEATURE_WEIGHTS], "the feature weights"));
  RP_TRY(rp_expect_one_scale(inputs[TIME_WEIGHTS], "the time weights"));
  RP_TRY(rp_expect_quantized(inputs[STATE], "the state"));
  RP_TRY(rp_expect_quantized(context->outputs[0], "the output"));
  self->to_state = rp_product_multiplier(inputs[INPUT]->scale, inputs[FEATURE_WEIGHTS]->scale,
                                         inputs[STATE]->scale);
  self->to_output = rp_product_multiplier(inputs[STATE]->scale, inputs[TIME_WEIGHTS]->scale,
                                          context->outputs[0]->scale);
  return RP_OK;
}

/* The scratch buffer starts with the newest responses. */
static rp_status prepare(rp_op_context *context) {
  svdf *self = context->state;
  const rp_tensor *input = context->inputs[INPUT];
  const bool is_float = input->type == RP_FLOAT32;
  RP_TRY(is_float ? rp_prepare_real_weights(context, context->inputs[TIME_WEIGHTS],
                                            "the time weights", &self->time_weights)
                  : prepare_integers(context));
  const rp_tensor sums = {.type = is_float ? RP_FLOAT32 : RP_INT32};
  rp_gemm_problem problem =
      rp_matmul_problem(input, self->batch, context->inputs[FEATURE_WEIGHTS], &sums);
  problem.quantizes_symmetrically = !self->is_asymmetric;
  size_t scratch_end = 0;
  rp_scratch_part(&scratch_end, self->batch * self->filters * sizeof(float));
  return rp_gemm_prepare(context, &problem, scratch_end, &self->gemm);
}

static void finish_floats(const rp_op_context *context, const float *responses) {
  const svdf *self = context->state;
  const rp_float_cell_kernels *kernels = RP_KERNELS(context, float_cell);
  const size_t units = self->filters / self->rank, span = self->rank * self->memory;
  const float *weights = rp_read_real_weights(&self->time_weights);
  const float *bias = context->inputs[BIAS] ? context->inputs[BIAS]->data : NULL;
  float *state = context->inputs[STATE]->data, *output = context->outputs[0]->data;
  for (size_t i = 0; i < self->batch * self->filters; i++)
    state[(i + 1) * self->memory - 1] = responses[i];
  for (size_t row = 0; row < self->batch; row++) {
    for (size_t unit = 0; unit < units; unit++, state += span)
      output[row * units + unit] =
          kernels->dot(weights + unit * span, state, span) + (bias ? bias[unit] : 0);
  }
  kernels->activate(&self->activation, output, output, self->batch * units);
}

static uint32_t weigh_state(const rp_op_context *context, size_t unit, size_t first) {
  const svdf *self = context->state;
  const rp_tensor *state = context->inputs[STATE];
  const void *weights = context->inputs[TIME_WEIGHTS]->data;
  const size_t span = self->rank * self->memory;
  if (state->type == RP_INT16)
    return RP_KERNELS(context, integer_cell)
        ->dot((const int16_t *)weights + unit * span, (const int16_t *)state->data + first, span);
  uint32_t sum = 0;
  for (size_t i = 0; i < span; i++)
    sum += (uint32_t)(((const int8_t *)weights)[unit * span + i] *
                      (((const int8_t *)state->data)[first + i] - state->zero_point));
  return sum;
}

/* As in TensorFlow Lite Micro, an int8 state gets its zero point after it has saturated. */
static void finish_integers(const rp_op_context *context, int32_t *responses) {
  const svdf *self = context->state;
  const rp_tensor *state = context->inputs[STATE];
  const size_t units = self->filters / self->rank, span = self->rank * self->memory;
  const uint32_t *bias = context->inputs[BIAS] ? context->inputs[BIAS]->data : NULL;
  int8_t *output = context->outputs[0]->data;
  RP_KERNELS(context, integer_cell)
      ->rescale(responses, self->to_state, NULL, responses, self->batch * self->filters);
  for (size_t i = 0, newest = self->memory - 1; i < self->batch * self->filters;
       i++, newest += self->memory) {
    if (state->type == RP_INT16) {
      ((int16_t *)state->data)[newest] = (int16_t)responses[i];
    } else {
      ((int8_t *)state->data)[newest] =
          (int8_t)(RP_CLAMP(responses[i], INT8_MIN, INT8_MAX) + state->zero_point);
    }
  }
  for (size_t row = 0; row < self->batch; row++) {
    for (size_t unit = 0; unit < units; unit++) {
      const uint32_t sum =
          weigh_state(context, unit, (row * units + unit) * span) + (bias ? bias[unit] : 0);
      const int64_t stored =
          (int64_t)rp_rescale((int32_t)sum, self->to_output) + context->outputs[0]->zero_point;
      *output++ = (int8_t)RP_CLAMP(stored, INT8_MIN, INT8_MAX);
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  const svdf *self = context->state;
  const rp_tensor *state = context->inputs[STATE];
  if (state->bytes == 0) return RP_OK;
  void *responses = rp_scratch(context);
  rp_gemm_run(context, self->gemm,
              (rp_gemm_call){.input = context->inputs[INPUT]->data, .output = responses});
  /* One move ages all filters: what crosses into a neighbour lands where its new response goes. */
  const size_t size = rp_type_bits(state->type) / 8;
  memmove(state->data, (const char *)state->data + size, state->bytes - size);
  if (state->type == RP_FLOAT32) {
    finish_floats(context, responses);
  } else {
    finish_integers(context, responses);
  }
  return RP_OK;
}

const rp_operator rp_op_svdf = {
    .op = {.name = "SVDF",
           .inputs = "input; feature_weights; time_weights; bias?; state",
           .outputs = "output",
           .state_size = sizeof(svdf),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .types = RP_T(FLOAT32) | RP_T(INT8),
    .flags = RP_OP_STATEFUL,
    .notes =
        "A float32 input may have int8 weights. In int8, the state and the time weights are int16 "
        "or int8, and RELU acts only through the range of the output, as in LiteRT.",
};
