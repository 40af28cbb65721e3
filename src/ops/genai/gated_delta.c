/* gated_delta_update, the recurrence of Gated DeltaNet's linear attention (arXiv:2412.06464). Each
 * head has a matrix S from keys to values, and at each step
 *
 *   S = e^g S;  S += k' beta (v - k S);  output = q S
 *
 * The columns of S do not depend on each other, so a task takes a few through all the steps. */
#include "format/attr_value.h"
#include "kernels/attention.h"
#include "ops/support/builtin.h"

enum { QUERIES, KEYS, VALUES, BETAS, GATES, STATE };
enum { BATCH, HEADS, TIME, DEPTH, RANK };
enum { BLOCK_COLUMNS = 32 };

static rp_status init(rp_op_context *context) {
  rp_string type;
  RP_TRY(rp_op_attr_string(context, "state_dtype", &type));
  RP_SUPPORT(rp_string_equal(type, rp_string_of("float32")), "its state_dtype is not float32");
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  const rp_tensor *const *inputs = context->inputs;
  RP_TRY(rp_expect_rank(inputs[KEYS], "the keys", RANK));
  RP_TRY(rp_expect_rank(inputs[VALUES], "the values", RANK));
  const int32_t *k = inputs[KEYS]->shape.dims, *v = inputs[VALUES]->shape.dims;
  const rp_shape keys = {RANK, {v[BATCH], k[HEADS], v[TIME], k[DEPTH]}},
                 steps = {RANK - 1, {v[BATCH], v[HEADS], v[TIME]}},
                 state = {RANK, {v[BATCH], v[HEADS], k[DEPTH], v[DEPTH]}};
  RP_CHECK(k[HEADS] > 0 && k[DEPTH] > 0 && v[HEADS] % k[HEADS] == 0, "keys %s do not fit values %s",
           RP_SHAPE_TEXT(&inputs[KEYS]->shape), RP_SHAPE_TEXT(&inputs[VALUES]->shape));
  const rp_shape *wanted[] = {&keys, &keys, &inputs[VALUES]->shape, &steps, &steps, &state};
  for (int i = 0; i <= STATE; i++)
    RP_CHECK(rp_shape_equal(&inputs[i]->shape, wanted[i]), "input %d has shape %s instead of %s", i,
             RP_SHAPE_TEXT(&inputs[i]->shape), RP_SHAPE_TEXT(wanted[i]));
  RP_TRY(rp_op_set_output(context, 0, RP_FLOAT32, &inputs[VALUES]->shape));
  return rp_op_set_output(context, 1, RP_FLOAT32, &state);
}

/* A block of S, then a key and a query, then their products with the block. */
static rp_status prepare(rp_op_context *context) {
  const size_t depth = (size_t)context->inputs[KEYS]->shape.dims[DEPTH],
               floats = rp_size_multiply(depth + 2, BLOCK_COLUMNS + 2);
  rp_node_of(context)->work =
      (struct rp_work){"gated-delta", (uint64_t)rp_count(context->inputs[VALUES]) * depth * 3};
  return rp_reserve_scratch(
      context, rp_size_multiply(rp_thread_count(context),
                                rp_aligned_size(rp_size_multiply(floats, sizeof(float)))));
}

static const float *floats_of(const rp_op_context *context, int input) {
  return context->inputs[input]->data;
}

static void run_block(const void *opaque, size_t number, size_t thread) {
  const rp_op_context *context = opaque;
  const rp_attention_kernels *kernels = RP_KERNELS(context, attention);
  const int32_t *k = context->inputs[KEYS]->shape.dims, *v = context->inputs[VALUES]->shape.dims;
  const size_t depth = (size_t)k[DEPTH], width = (size_t)v[DEPTH], steps = (size_t)v[TIME],
               blocks = rp_divide_up(width, BLOCK_COLUMNS), head = number / blocks,
               key_head = head / (size_t)(v[HEADS] / k[HEADS]),
               first = number % blocks * BLOCK_COLUMNS,
               columns = RP_MIN(BLOCK_COLUMNS, width - first),
               state_at = head * depth * width + first;
  float *state = (float *)rp_thread_scratch(context, thread), *key = state + depth * columns,
        *query = key + depth, *recalled = query + depth, *answered = recalled + columns;
  for (size_t row = 0; row < depth; row++)
    memcpy(state + row * columns, floats_of(context, STATE) + state_at + row * width,
           columns * sizeof(float));
  for (size_t step = 0; step < steps && !rp_op_must_stop(context); step++) {
    const size_t at = head * steps + step, key_at = (key_head * steps + step) * depth;
    memcpy(key, floats_of(context, KEYS) + key_at, depth * sizeof(float));
    memcpy(query, floats_of(context, QUERIES) + key_at, depth * sizeof(float));
    kernels->scale_row(state, state, depth * columns, expf(floats_of(context, GATES)[at]));
    /* One pass over S serves both, since q (S + k' d) = q S + (q k') d. */
    kernels->gemm(
        &(rp_matmul){2, depth, columns, key, state, recalled, depth, columns, columns, false});
    float overlap;
    kernels->gemv_transposed(&(rp_gemv_batch){{1, depth, 1, query, key, .output = &overlap}, 1, 0});
    const float *values = floats_of(context, VALUES) + at * width + first,
                beta = floats_of(context, BETAS)[at];
    float *output = (float *)context->outputs[0]->data + at * width + first, *delta = recalled;
    for (size_t i = 0; i < columns; i++) {
      delta[i] = (values[i] - recalled[i]) * beta;
      output[i] = answered[i] + overlap * delta[i];
    }
    kernels->gemm(&(rp_matmul){depth, 1, columns, key, delta, state, 1, columns, columns, true});
  }
  for (size_t row = 0; row < depth; row++)
    memcpy((float *)context->outputs[1]->data + state_at + row * width, state + row * columns,
           columns * sizeof(float));
}

static rp_status invoke(rp_op_context *context) {
  const rp_shape *state = &context->inputs[STATE]->shape;
  const size_t tasks =
      rp_shape_span(state, 0, 2) * rp_divide_up((size_t)state->dims[DEPTH], BLOCK_COLUMNS);
  rp_run_long_tasks(
      context, rp_is_worth_threads(context, (double)rp_node_of(context)->work.multiply_adds / 8),
      tasks, run_block, context);
  return RP_OK;
}

static int find_updated_input(const rp_op_context *context, int output) {
  (void)context;
  return output == 1 ? STATE : -1;
}

const rp_operator rp_op_gated_delta_update = {
    .op =
        {.name = "gated_delta_update",
         .attrs = "mode: int = 0; state_dtype: string = 'float32'",
         .inputs =
             "queries: float; keys: float; values: float; betas: float; gates: float; state: float",
         .outputs = "output: float; new_state: float",
         .init = init,
         .infer = infer,
         .invoke = invoke},
    .prepare = prepare,
    .find_updated_input = find_updated_input,
    .types = RP_T(FLOAT32),
    .notes = "Queries and keys may have fewer heads. Every mode gives the same result.",
};
