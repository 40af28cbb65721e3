/* moe, a mixture of experts. Each token goes through the gated feed-forward layers of the experts
 * that a router has chosen, and their results are added with its weights. The tokens are gathered
 * by expert, so that each expert's matrices are read once, and only if a token has chosen it. */
#include "format/attr_value.h"
#include "gemm/gemm.h"
#include "kernels/unary.h"
#include "ops/support/builtin.h"

/* Then come the three matrices, each followed by its scales if it is int8, and the experts' scales.
 */
enum { TOKENS, ROUTE_WEIGHTS, ROUTES, FIRST_MATRIX };
enum { GATE, UP, DOWN, LAYERS };

typedef struct moe {
  bool is_int8;
  size_t tokens, chosen, experts, width, hidden;
  rp_value unscaled[LAYERS]; /* the int8 matrices, with a scale of 1 */
  rp_gemm_plan *(*plans)[LAYERS];
  size_t routes_at, rows_at, hidden_at[2];
} moe;

/* It is [columns, experts, 1, depth], and its scales are [columns, experts, 1, 1]. */
static const rp_tensor *const *matrix_of(const rp_op_context *context, int layer) {
  return &context->inputs[FIRST_MATRIX + layer * (1 + ((const moe *)context->state)->is_int8)];
}

static rp_status init(rp_op_context *context) {
  moe *self = context->state;
  rp_string activation, type;
  RP_TRY(rp_op_attr_string(context, "activation", &activation));
  RP_TRY(rp_op_attr_string(context, "weight_type", &type));
  RP_SUPPORT(rp_string_equal(activation, rp_string_of("gelu_tanh")),
             "its activation is not gelu_tanh");
  self->is_int8 = rp_string_equal(type, rp_string_of("int8"));
  RP_SUPPORT(self->is_int8 || rp_string_equal(type, rp_string_of("fp32")),
             "its weight_type is neither fp32 nor int8");
  const int count = FIRST_MATRIX + LAYERS * (1 + self->is_int8) + 1;
  RP_CHECK(context->input_count == count, "it has %d inputs, but its weight_type needs %d",
           context->input_count, count);
  return RP_OK;
}

static rp_status check_floats(const rp_tensor *tensor, const char *role, size_t count) {
  RP_TRY(rp_expect_type(tensor, role, RP_FLOAT32));
  return rp_expect_count(tensor, role, count);
}

static rp_status check_matrix(const rp_op_context *context, int layer) {
  const moe *self = context->state;
  const rp_tensor *const *matrix = matrix_of(context, layer);
  const size_t columns = layer == DOWN ? self->width : self->hidden,
               depth = layer == DOWN ? self->hidden : self->width;
  const rp_shape wanted = {4, {(int32_t)columns, (int32_t)self->experts, 1, (int32_t)depth}};
  RP_CHECK(rp_shape_equal(&matrix[0]->shape, &wanted), "a matrix has shape %s instead of %s",
           RP_SHAPE_TEXT(&matrix[0]->shape), RP_SHAPE_TEXT(&wanted));
  RP_SUPPORT(matrix[0]->is_constant, "the experts' matrices must be constants");
  RP_TRY(rp_expect_type(matrix[0], "the experts' matrices", self->is_int8 ? RP_INT8 : RP_FLOAT32));
  return self->is_int8 ? check_floats(matrix[1], "a matrix's scales", columns * self->experts)
                       : RP_OK;
}

static rp_status infer(rp_op_context *context) {
  moe *self = context->state;
  const rp_tensor *tokens = context->inputs[TOKENS], *routes = context->inputs[ROUTES],
                  *gate = *matrix_of(context, GATE);
  RP_TRY(rp_expect_rank(gate, "the experts' matrices", 4));
  RP_CHECK(rp_count(gate) > 0, "the experts' matrices are empty");
  self->hidden = (size_t)gate->shape.dims[0];
  self->experts = (size_t)gate->shape.dims[1];
  self->width = (size_t)gate->shape.dims[3];
  for (int layer = 0; layer < LAYERS; layer++) RP_TRY(check_matrix(context, layer));
  self->tokens = rp_count(tokens) / self->width;
  self->chosen = routes->shape.rank ? (size_t)routes->shape.dims[routes->shape.rank - 1] : 1;
  RP_CHECK(self->tokens <= INT32_MAX, "there are too many tokens");
  RP_TRY(check_floats(tokens, "the tokens", self->tokens * self->width));
  RP_TRY(
      rp_expect_count(routes, "the chosen experts", rp_size_multiply(self->tokens, self->chosen)));
  RP_TRY(check_floats(context->inputs[ROUTE_WEIGHTS], "the router's weights", rp_count(routes)));
  RP_TRY(check_floats(*matrix_of(context, LAYERS), "the experts' scales", self->experts));
  return rp_op_set_output(context, 0, RP_FLOAT32, &tokens->shape);
}

static rp_status prepare_layer(rp_op_context *context, int layer, size_t scratch_start) {
  static const float one = 1;
  static const int32_t zero = 0;
  static const rp_quantization unit = {1, .scales = &one, .zero_points = &zero};
  moe *self = context->state;
  const rp_tensor *matrix = *matrix_of(context, layer);
  if (self->is_int8) {
    self->unscaled[layer] = *rp_value_of(matrix);
    rp_tensor *view = &self->unscaled[layer].view;
    *view =
        (rp_tensor){RP_INT8, view->shape, view->data, view->bytes, 1, 0, &unit, view->name, true};
    matrix = view;
  }
  const int32_t columns = matrix->shape.dims[0], depth = matrix->shape.dims[3];
  const rp_tensor input = {RP_FLOAT32, .shape = {2, {(int32_t)self->tokens, depth}}},
                  output = {RP_FLOAT32, .shape = {2, {(int32_t)self->tokens, columns}}};
  rp_gemm_problem problem = rp_matmul_problem(&input, self->tokens, matrix, &output);
  problem.is_fully_connected = true;
  problem.weights.channels = (size_t)depth;
  problem.weights.column_stride = (ptrdiff_t)self->experts * depth;
  for (size_t expert = 0; expert < self->experts; expert++) {
    problem.weights.first = (ptrdiff_t)expert * depth;
    RP_TRY(rp_gemm_prepare(context, &problem, scratch_start, &self->plans[expert][layer]));
  }
  return RP_OK;
}

static rp_status prepare(rp_op_context *context) {
  moe *self = context->state;
  size_t bytes = 0;
  self->routes_at = rp_scratch_part(&bytes, rp_size_multiply(self->tokens, sizeof(size_t)));
  self->rows_at = rp_scratch_part(&bytes, context->inputs[TOKENS]->bytes + RP_ALIGNMENT);
  for (int layer = GATE; layer <= UP; layer++)
    self->hidden_at[layer] =
        rp_scratch_part(&bytes, rp_size_multiply(self->tokens + 1, self->hidden * sizeof(float)));
  RP_HAVE(self->plans = rp_node_memory(context, self->experts, sizeof *self->plans));
  for (int layer = 0; layer < LAYERS; layer++) RP_TRY(prepare_layer(context, layer, bytes));
  rp_node_of(context)->work.multiply_adds =
      (uint64_t)self->tokens * self->chosen * self->width * self->hidden * LAYERS;
  return RP_OK;
}

static void multiply(const rp_op_context *context, size_t expert, int layer, rp_gemm_call call) {
  const moe *self = context->state;
  rp_gemm_run(context, self->plans[expert][layer], call);
  if (!self->is_int8) return;
  const float *scales = (const float *)matrix_of(context, layer)[1]->data + expert;
  const size_t columns = layer == DOWN ? self->width : self->hidden;
  for (float *row = call.output; call.rows; call.rows--, row += columns) {
    for (size_t i = 0; i < columns; i++) row[i] *= scales[i * self->experts];
  }
}

/* `routes` are positions among the router's choices. */
static void run_expert(const rp_op_context *context, size_t expert, const size_t *routes,
                       size_t count) {
  const moe *self = context->state;
  char *scratch = rp_scratch(context);
  float *rows = (float *)(scratch + self->rows_at),
        *gates = (float *)(scratch + self->hidden_at[GATE]),
        *ups = (float *)(scratch + self->hidden_at[UP]);
  for (size_t i = 0; i < count; i++)
    memcpy(rows + i * self->width,
           (const float *)context->inputs[TOKENS]->data + routes[i] / self->chosen * self->width,
           self->width * sizeof *rows);
  multiply(context, expert, GATE, (rp_gemm_call){rows, gates, NULL, count});
  multiply(context, expert, UP, (rp_gemm_call){rows, ups, NULL, count});
  RP_KERNELS(context, unary)->map[RP_UNARY_GELU_TANH](gates, gates, count * self->hidden);
  for (size_t i = 0; i < count * self->hidden; i++) gates[i] *= ups[i];
  multiply(context, expert, DOWN, (rp_gemm_call){gates, rows, NULL, count});
  const float scale = ((const float *)matrix_of(context, LAYERS)[0]->data)[expert];
  for (size_t i = 0; i < count; i++) {
    const float weight = ((const float *)context->inputs[ROUTE_WEIGHTS]->data)[routes[i]] * scale;
    float *sum = (float *)context->outputs[0]->data + routes[i] / self->chosen * self->width;
    for (size_t j = 0; j < self->width; j++) sum[j] += rows[i * self->width + j] * weight;
  }
}

static rp_status invoke(rp_op_context *context) {
  const moe *self = context->state;
  const int32_t *choices = context->inputs[ROUTES]->data;
  const size_t total = self->tokens * self->chosen;
  for (size_t i = 0; i < total; i++)
    RP_CHECK((size_t)choices[i] < self->experts, "expert %d is chosen, but there are %zu",
             (int)choices[i], self->experts);
  memset(context->outputs[0]->data, 0, context->outputs[0]->bytes);
  size_t *routes = (size_t *)((char *)rp_scratch(context) + self->routes_at);
  for (size_t expert = 0; expert < self->experts && !rp_op_must_stop(context); expert++) {
    for (size_t i = 0, count = 0; i < total; i++) {
      if ((size_t)choices[i] == expert) routes[count++] = i;
      /* The buffers have a row for each token, but a token may choose an expert twice. */
      if (count == 0 || (count < self->tokens && i + 1 < total)) continue;
      run_expert(context, expert, routes, count);
      count = 0;
    }
  }
  return RP_OK;
}

const rp_operator rp_op_moe = {
    .op =
        {.name = "moe",
         .attrs =
             "activation: string = 'gelu_tanh'; weight_type: string = 'fp32'; Tweights: list(type)",
         .inputs = "tokens: float; route_weights: float; routes: int32; weights: Tweights",
         .outputs = "output: float",
         .state_size = sizeof(moe),
         .init = init,
         .infer = infer,
         .invoke = invoke},
    .prepare = prepare,
    .types = RP_T(FLOAT32),
    .notes =
        "The experts' matrices are float32, or int8 with their scales as further inputs. Those "
        "multiply in dynamic range.",
};
