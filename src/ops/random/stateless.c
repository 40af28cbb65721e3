/* TensorFlow's stateless random numbers: blocks of Philox words from a key and a counter, shaped
 * into a distribution just as it does, so that a seed gives the same numbers. */
#include <math.h>

#include "ops/ragged/results.h"
#include "ops/random/counter_random.h"

enum { SHAPE, KEY, COUNTER, ALGORITHM, LOWEST, LIMIT };

typedef struct words {
  uint64_t key, counter[2];
  uint32_t block[RP_PHILOX_WORDS];
  size_t left;
} words;

static void skip_blocks(words *from, uint64_t count) {
  from->counter[0] += count;
  from->counter[1] += from->counter[0] < count;
}

static uint32_t next_word(words *from) {
  if (from->left == 0) {
    rp_philox(from->key, from->counter[1], from->counter[0], from->block);
    skip_blocks(from, 1);
    from->left = RP_PHILOX_WORDS;
  }
  return from->block[RP_PHILOX_WORDS - from->left--];
}

/* The low bits of a word, or of two, become the fraction of a number from 0 to 1. */
static double next_fraction(words *from, rp_type type) {
  const uint32_t word = next_word(from);
  if (type == RP_FLOAT64)
    return (double)((uint64_t)(word & 0xfffffU) << 32 | next_word(from)) * 0x1p-52;
  const uint32_t steps = 1U << (type == RP_FLOAT32 ? 23 : type == RP_FLOAT16 ? 10 : 7);
  return (double)(word % steps) / steps;
}

/* The Box-Muller transform. */
static void next_normals(words *from, rp_type type, double pair[2]) {
  const rp_type precision = type == RP_FLOAT64 ? type : RP_FLOAT32;
  const double radius = sqrt(-2 * log(fmax(next_fraction(from, precision), 1e-7)));
  const double exact = 6.283185307179586 * next_fraction(from, precision),
               angle = type == RP_FLOAT64 ? exact : (float)exact;
  pair[0] = radius * sin(angle);
  pair[1] = radius * cos(angle);
}

static rp_status read_shape(rp_op_context *context, rp_shape *shape) {
  const rp_tensor *dims = context->inputs[SHAPE];
  *shape = (rp_shape){0};
  for (size_t i = 0; i < rp_count(dims); i++) {
    RP_OP_CHECK(context, rp_integer_at(dims, i) >= 0, "dimension %zu is negative", i);
    RP_TRY(rp_result_add_dim(context, shape, rp_integer_at(dims, i)));
  }
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  RP_TRY(rp_op_expect_rank(context, SHAPE, 1));
  for (int i = KEY; i < context->input_count; i++) {
    RP_OP_CHECK(context, rp_count(context->inputs[i]) == 1U + (i == COUNTER),
                "input %d must have %d elements", i, 1 + (i == COUNTER));
  }
  if (!context->inputs[SHAPE]->is_constant) return RP_OK;
  rp_shape shape;
  RP_TRY(read_shape(context, &shape));
  return rp_op_set_shape(context, 0, &shape);
}

static rp_status start(rp_op_context *context, words *source) {
  enum { PHILOX = 1, AUTOMATIC = 3 };
  const int64_t algorithm = rp_integer_at(context->inputs[ALGORITHM], 0);
  const uint64_t *key = context->inputs[KEY]->data, *counter = context->inputs[COUNTER]->data;
  *source = (words){.key = *key, .counter = {counter[0], counter[1]}};
  RP_OP_CHECK(context, algorithm == PHILOX || algorithm == AUTOMATIC,
              "the algorithm is %lld, but must be Philox", (long long)algorithm);
  rp_shape shape;
  RP_TRY(read_shape(context, &shape));
  return rp_op_allocate_output(context, 0, &shape);
}

static rp_status invoke_uniform(rp_op_context *context) {
  const rp_tensor *output = context->outputs[0];
  words source;
  RP_TRY(start(context, &source));
  for (size_t i = 0, count = rp_count(output); i < count; i++)
    rp_set_real(output, i, next_fraction(&source, output->type));
  return RP_OK;
}

static rp_status invoke_normal(rp_op_context *context) {
  const rp_tensor *output = context->outputs[0];
  words source;
  double pair[2];
  RP_TRY(start(context, &source));
  for (size_t i = 0, count = rp_count(output); i < count; i++) {
    if (i % 2 == 0) next_normals(&source, output->type, pair);
    rp_set_real(output, i, pair[i % 2]);
  }
  return RP_OK;
}

/* Numbers beyond two deviations are drawn again, so each block's worth has its own part of the
 * stream. */
static rp_status invoke_truncated_normal(rp_op_context *context) {
  enum { BLOCKS_PER_ELEMENT = 64 };
  const rp_tensor *output = context->outputs[0];
  const size_t group = output->type == RP_FLOAT64 ? 2 : 4;
  words source;
  RP_TRY(start(context, &source));
  for (size_t i = 0, count = rp_count(output); i < count;
       skip_blocks(&source, group * BLOCKS_PER_ELEMENT)) {
    words own = source;
    double pair[2];
    for (size_t draw = 0, end = RP_MIN(i + group, count); i < end; draw++) {
      if (draw % 2 == 0) next_normals(&own, output->type, pair);
      if (fabs(pair[draw % 2]) < 2) rp_set_real(output, i++, pair[draw % 2]);
    }
  }
  return RP_OK;
}

/* Without limits it gives all the bits. */
static rp_status invoke_integers(rp_op_context *context) {
  const rp_tensor *output = context->outputs[0];
  const bool has_limits = context->input_count > LOWEST;
  const int64_t lowest = has_limits ? rp_integer_at(context->inputs[LOWEST], 0) : 0,
                limit = has_limits ? rp_integer_at(context->inputs[LIMIT], 0) : 1;
  words source;
  RP_TRY(start(context, &source));
  RP_OP_CHECK(context, lowest < limit || output->bytes == 0,
              "minval is %lld, which is not below maxval, %lld", (long long)lowest,
              (long long)limit);
  for (size_t i = 0, count = rp_count(output); i < count; i++) {
    uint64_t bits = next_word(&source);
    if (rp_type_bits(output->type) == 64) bits |= (uint64_t)next_word(&source) << 32;
    if (has_limits) bits = (uint64_t)lowest + bits % ((uint64_t)limit - (uint64_t)lowest);
    rp_write_integer(output->data, output->type, i, (int64_t)bits);
  }
  return RP_OK;
}

#define SAMPLER(op_name, dtypes, accepted, limits, callback)                           \
  {                                                                                    \
    .op = {.size = sizeof(rp_op),                                                      \
           .name = (op_name),                                                          \
           .attrs = "Tshape: {int32, int64}; dtype: " dtypes,                          \
           .inputs = "shape: Tshape; key: uint64; counter: uint64; alg: int32" limits, \
           .outputs = "output: dtype",                                                 \
           .infer = infer,                                                             \
           .invoke = (callback)},                                                      \
    .types = (accepted), .typed_input = LIMIT + 1                                      \
  }
#define OF_REALS(op_name, callback) \
  SAMPLER(op_name, "{half, bfloat16, float, double}", RP_FLOAT_TYPES, "", callback)

const rp_operator rp_op_stateless_uniform = OF_REALS("StatelessRandomUniformV2", invoke_uniform);
const rp_operator rp_op_stateless_normal = OF_REALS("StatelessRandomNormalV2", invoke_normal);
const rp_operator rp_op_stateless_truncated_normal =
    OF_REALS("StatelessTruncatedNormalV2", invoke_truncated_normal);
const rp_operator rp_op_stateless_integers =
    SAMPLER("StatelessRandomUniformIntV2", "{int32, int64}", RP_INDEX_TYPES,
            "; minval: dtype; maxval: dtype", invoke_integers);
const rp_operator rp_op_stateless_bits =
    SAMPLER("StatelessRandomUniformFullIntV2", "{int32, int64, uint32, uint64}",
            RP_INDEX_TYPES | RP_T(UINT32) | RP_T(UINT64), "", invoke_integers);

static rp_status infer_key(rp_op_context *context) {
  RP_OP_CHECK(context, rp_count(context->inputs[0]) == 2, "the seed must have 2 elements");
  RP_TRY(rp_op_set_shape(context, 0, &(rp_shape){1, {1}}));
  return rp_op_set_shape(context, 1, &(rp_shape){1, {2}});
}

/* One block under a fixed key scrambles the seed. */
static rp_status invoke_key(rp_op_context *context) {
  uint32_t block[RP_PHILOX_WORDS];
  uint64_t *key = context->outputs[0]->data, *counter = context->outputs[1]->data;
  rp_philox(0x02461e293ec8f720U, (uint64_t)rp_integer_at(context->inputs[0], 1),
            (uint64_t)rp_integer_at(context->inputs[0], 0), block);
  key[0] = block[0] | (uint64_t)block[1] << 32;
  counter[0] = 0;
  counter[1] = block[2] | (uint64_t)block[3] << 32;
  return RP_OK;
}

const rp_operator rp_op_stateless_key_counter = {
    .op = {.size = sizeof(rp_op),
           .name = "StatelessRandomGetKeyCounter",
           .attrs = "Tseed: {int32, int64}",
           .inputs = "seed: Tseed",
           .outputs = "key: uint64; counter: uint64",
           .infer = infer_key,
           .invoke = invoke_key},
    .types = RP_INDEX_TYPES,
};
