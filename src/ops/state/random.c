/* RANDOM_UNIFORM, RANDOM_STANDARD_NORMAL and MULTINOMIAL. Each node of the file has one Philox
 * stream, which goes on from call to call and gives LiteRT's numbers for the same seeds. */
#include <float.h>
#include <math.h>

#include "base/half.h"
#include "base/system.h"
#include "ops/random/counter_random.h"
#include "ops/support/builtin.h"

#define SEED_NOTES                                                                                 \
  "With a seed it gives LiteRT's sequence, which a reset restarts. Without one every interpreter " \
  "differs."

typedef struct stream {
  bool has_started;
  uint64_t seeds[2];
  uint64_t next_block;
} stream;

static const rp_resource_kind stream_kind = {"random stream", sizeof(stream), NULL};

typedef struct sampler {
  bool is_seeded;
  uint64_t seeds[2];
  void *stream;
} sampler;

/* Two callers of one subgraph must not draw the same numbers. */
static rp_status open_stream(rp_op_context *context) {
  sampler *self = context->state;
  const rp_node *node = rp_node_of(context);
  const int key[2] = {node->origin.subgraph, node->origin.number};
  return rp_resource_open(&rp_environment_of(context)->resources, &stream_kind,
                          (rp_string){(const char *)key, sizeof key}, &self->stream);
}

static rp_status init(rp_op_context *context) {
  sampler *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_RANDOM);
  for (int slot = 0; slot < 2; slot++) {
    const int64_t seed = rp_fb_int64(options, slot, 0);
    self->is_seeded |= seed != 0;
    self->seeds[slot] = (uint64_t)(int32_t)seed; /* LiteRT keeps only 32 bits */
  }
  return open_stream(context);
}

/* Advances the node's stream by `blocks`, and sets `taken` to its previous state. */
static rp_status take_blocks(const rp_op_context *context, uint64_t blocks, stream *taken) {
  const sampler *self = context->state;
  stream *shared = self->stream;
  if (!shared->has_started) {
    memcpy(shared->seeds, self->seeds, sizeof shared->seeds);
    if (!self->is_seeded) RP_TRY(rp_entropy(shared->seeds, sizeof shared->seeds));
    shared->has_started = true;
  }
  *taken = *shared;
  shared->next_block += blocks;
  return RP_OK;
}

static void read_block(const stream *from, uint64_t block, uint32_t words[RP_PHILOX_WORDS]) {
  rp_philox(from->seeds[0], from->seeds[1], from->next_block + block, words);
}

/* ---- Uniform and normal ---- */

enum { UNIFORM, NORMAL };

static rp_status infer_shaped(rp_op_context *context) {
  rp_shape shape;
  RP_TRY(rp_read_shape(context->inputs[0], "the shape", &shape));
  return rp_op_set_output(context, 0, RP_FLOAT32, &shape);
}

/* The bits become the fraction of a number from 1 to 2. */
static float unit_float(uint32_t word) {
  return rp_float_from_bits(rp_float_bits(1) | (word & 0x7fffffU)) - 1;
}

/* The Box-Muller transform. */
static void make_normal(float pair[2]) {
  const float radius = sqrtf(-2 * logf(RP_MAX(pair[0], 1e-7F)));
  const float angle = (float)(6.283185307179586 * pair[1]);
  pair[0] = radius * sinf(angle);
  pair[1] = radius * cosf(angle);
}

typedef struct job {
  stream source;
  bool is_normal;
  float *output;
  size_t count;
} job;

static void fill_blocks(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const job *work = opaque;
  for (size_t block = first; block < end; block++) {
    uint32_t words[RP_PHILOX_WORDS];
    float values[RP_PHILOX_WORDS];
    read_block(&work->source, block, words);
    for (size_t i = 0; i < RP_PHILOX_WORDS; i++) values[i] = unit_float(words[i]);
    for (size_t i = 0; work->is_normal && i < RP_PHILOX_WORDS; i += 2) make_normal(values + i);
    const size_t done = block * RP_PHILOX_WORDS;
    for (size_t i = 0; i < RP_PHILOX_WORDS && done + i < work->count; i++)
      work->output[done + i] = values[i];
  }
}

static rp_status invoke_shaped(rp_op_context *context) {
  job work = {.is_normal = rp_variant(context) == NORMAL,
              .output = context->outputs[0]->data,
              .count = rp_count(context->outputs[0])};
  const size_t blocks = rp_divide_up(work.count, RP_PHILOX_WORDS);
  RP_TRY(take_blocks(context, blocks, &work.source));
  rp_run_ranges(context, blocks, work.is_normal ? 160 : 40, fill_blocks, &work);
  return RP_OK;
}

/* There is no input 1, so the types are the output's. */
#define SHAPED_SAMPLER(operator_name, distribution)                             \
  {                                                                             \
    .op = {.name = (operator_name),                                             \
           .inputs = "shape",                                                   \
           .outputs = "output",                                                 \
           .state_size = sizeof(sampler),                                       \
           .init = init,                                                        \
           .infer = infer_shaped,                                               \
           .invoke = invoke_shaped},                                            \
    .types = RP_T(FLOAT32), .typed_input = 1, .flags = RP_OP_STATEFUL,          \
    .shape_inputs = RP_INPUT(0), .variant = (distribution), .notes = SEED_NOTES \
  }

const rp_operator rp_op_random_uniform = SHAPED_SAMPLER("RANDOM_UNIFORM", UNIFORM);
const rp_operator rp_op_random_standard_normal = SHAPED_SAMPLER("RANDOM_STANDARD_NORMAL", NORMAL);

/* ---- Multinomial ---- */

enum { LOGITS, SAMPLE_COUNT };

static rp_status infer_multinomial(rp_op_context *context) {
  const rp_tensor *logits = context->inputs[LOGITS], *output = context->outputs[0];
  RP_TRY(rp_expect_types(output, "the output", RP_INDEX_TYPES));
  RP_TRY(rp_expect_rank(logits, "the logits", 2));
  RP_CHECK(logits->shape.dims[1] > 0, "the logits have no classes");
  int64_t samples;
  RP_TRY(rp_read_scalar(context->inputs[SAMPLE_COUNT], "the number of samples", &samples));
  rp_shape shape = {1, {logits->shape.dims[0]}};
  RP_TRY(rp_shape_append(&shape, samples));
  return rp_op_set_output(context, 0, output->type, &shape);
}

static rp_status prepare_multinomial(rp_op_context *context) {
  const size_t classes = (size_t)context->inputs[LOGITS]->shape.dims[1];
  return rp_reserve_scratch(context, rp_size_multiply(classes, sizeof(double)));
}

static void sum_weights(const float *logits, size_t classes, double *running_sums) {
  float largest = -FLT_MAX;
  for (size_t i = 0; i < classes; i++) {
    if (logits[i] > largest && logits[i] <= FLT_MAX) largest = logits[i];
  }
  double sum = 0;
  for (size_t i = 0; i < classes; i++) {
    if (isfinite(logits[i])) sum += exp((double)logits[i] - largest);
    running_sums[i] = sum;
  }
}

/* Two words make a fraction of 52 bits. */
static double unit_double(const stream *from, size_t draw) {
  uint32_t words[RP_PHILOX_WORDS];
  read_block(from, draw / 2, words);
  const uint32_t *pair = words + draw % 2 * 2;
  return (double)((uint64_t)(pair[0] & 0xfffffU) << 32 | pair[1]) * 0x1p-52;
}

static size_t count_at_most(const double *sorted, size_t count, double limit) {
  size_t low = 0, high = count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (sorted[middle] <= limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static rp_status invoke_multinomial(rp_op_context *context) {
  /* TensorFlow sets aside far more of the stream than it uses. */
  enum { BLOCKS_PER_SAMPLE = 512 };
  const rp_tensor *logits = context->inputs[LOGITS], *output = context->outputs[0];
  const size_t rows = (size_t)output->shape.dims[0], samples = (size_t)output->shape.dims[1];
  const size_t classes = (size_t)logits->shape.dims[1];
  stream source;
  RP_TRY(
      take_blocks(context, (uint64_t)rows * rp_round_up(samples, 4) * BLOCKS_PER_SAMPLE, &source));
  double *sums = rp_scratch(context);
  for (size_t row = 0; row < rows; row++) {
    sum_weights((const float *)logits->data + row * classes, classes, sums);
    for (size_t draw = row * samples; draw < (row + 1) * samples; draw++) {
      const double target = unit_double(&source, draw) * sums[classes - 1];
      rp_write_integer(output->data, output->type, draw,
                       (int64_t)count_at_most(sums, classes, target));
    }
  }
  return RP_OK;
}

const rp_operator rp_op_multinomial = {
    .op = {.name = "MULTINOMIAL",
           .inputs = "logits; num_samples",
           .outputs = "output",
           .state_size = sizeof(sampler),
           .init = init,
           .infer = infer_multinomial,
           .invoke = invoke_multinomial},
    .prepare = prepare_multinomial,
    .types = RP_T(FLOAT32),
    .flags = RP_OP_STATEFUL,
    .shape_inputs = RP_INPUT(SAMPLE_COUNT),
    .notes = SEED_NOTES " A row without a finite logit gives the number of classes.",
};

/* ---- For the formulas of TensorFlow's stateful operators ---- */

static rp_status init_next_key(rp_op_context *context) {
  sampler *self = context->state;
  RP_TRY(rp_op_attr_int(context, "seed", (int64_t *)&self->seeds[0]));
  RP_TRY(rp_op_attr_int(context, "seed2", (int64_t *)&self->seeds[1]));
  self->is_seeded = self->seeds[0] || self->seeds[1];
  return open_stream(context);
}

static rp_status infer_next_key(rp_op_context *context) {
  RP_TRY(rp_op_set_shape(context, 0, &(rp_shape){1, {1}}));
  return rp_op_set_shape(context, 1, &(rp_shape){1, {2}});
}

static rp_status invoke_next_key(rp_op_context *context) {
  enum { BLOCKS_PER_ELEMENT = 256 };
  int64_t count;
  stream taken;
  RP_TRY(rp_read_scalar(context->inputs[0], "the count", &count));
  RP_TRY(take_blocks(context, (uint64_t)count * BLOCKS_PER_ELEMENT, &taken));
  uint64_t *key = context->outputs[0]->data, *counter = context->outputs[1]->data;
  key[0] = taken.seeds[0];
  counter[0] = taken.next_block;
  counter[1] = taken.seeds[1];
  return RP_OK;
}

const rp_operator rp_op_next_random_key = {
    .op = {.name = "Redpoll>NextRandomKey",
           .attrs = "seed: int = 0; seed2: int = 0",
           .inputs = "count",
           .outputs = "key: uint64; counter: uint64",
           .state_size = sizeof(sampler),
           .init = init_next_key,
           .infer = infer_next_key,
           .invoke = invoke_next_key},
    .flags = RP_OP_STATEFUL,
    .notes =
        "For formulas: the node's place in its random stream, which it advances as TensorFlow "
        "does.",
};
