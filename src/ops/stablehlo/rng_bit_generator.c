/* STABLEHLO_RNG_BIT_GENERATOR: random bits from a state that the model carries itself, and the
 * state that follows. That is a key, a counter of blocks and, for Philox, maybe the counter's upper
 * half.
 */
#include "ops/random/counter_random.h"
#include "ops/support/builtin.h"

enum { NEXT_STATE, BITS };
enum { KEY, COUNTER, STREAM };
enum { DEFAULT_ALGORITHM, PHILOX, THREEFRY };

typedef struct generator {
  bool is_threefry;
} generator;

static rp_status init(rp_op_context *context) {
  enum { ALGORITHM };
  generator *self = context->state;
  const int algorithm =
      rp_fb_byte(rp_builtin_options(context, RP_OPTIONS_STABLEHLO_RNG_BIT_GENERATOR), ALGORITHM,
                 DEFAULT_ALGORITHM);
  RP_SUPPORT(algorithm <= THREEFRY, "algorithm %d is not supported", algorithm);
  self->is_threefry = algorithm == THREEFRY;
  return rp_expect_types(context->outputs[BITS], "the bits",
                         RP_INDEX_TYPES | RP_T(UINT32) | RP_T(UINT64));
}

static rp_status infer(rp_op_context *context) {
  const generator *self = context->state;
  const rp_tensor *state = context->inputs[0];
  const rp_tensor *declared = &rp_value_of(context->outputs[BITS])->def->view;
  RP_TRY(rp_expect_rank(state, "the state", 1));
  RP_CHECK(rp_count(state) == 2 || (rp_count(state) == 3 && !self->is_threefry),
           "the state has %zu elements, but needs %s", rp_count(state),
           self->is_threefry ? "2" : "2 or 3");
  RP_TRY(rp_infer_like_input(context));
  return rp_op_set_output(context, BITS, declared->type, &declared->shape);
}

static size_t block_words(const generator *self) {
  return self->is_threefry ? RP_THREEFRY_WORDS : RP_PHILOX_WORDS;
}

static void fill_blocks(const void *job, size_t first, size_t end, size_t thread) {
  (void)thread;
  const rp_op_context *context = job;
  const generator *self = context->state;
  const uint64_t *state = context->inputs[0]->data;
  const uint64_t stream = state[rp_count(context->inputs[0]) > STREAM ? STREAM : KEY];
  const rp_tensor *bits = context->outputs[BITS];
  const size_t words = block_words(self), total = bits->bytes / sizeof(uint32_t);
  for (size_t block = first; block < end; block++) {
    uint32_t last[RP_PHILOX_WORDS];
    uint32_t *place = (uint32_t *)bits->data + block * words;
    const size_t room = total - block * words;
    if (self->is_threefry) {
      rp_threefry(state[KEY], state[COUNTER] + block, room < words ? last : place);
    } else {
      rp_philox(state[KEY], stream, state[COUNTER] + block, room < words ? last : place);
    }
    if (room < words) memcpy(place, last, room * sizeof(uint32_t));
  }
}

static rp_status invoke(rp_op_context *context) {
  const size_t blocks =
      rp_divide_up(context->outputs[BITS]->bytes / sizeof(uint32_t), block_words(context->state));
  rp_run_ranges(context, blocks, 30, fill_blocks, context);
  uint64_t *next = memcpy(context->outputs[NEXT_STATE]->data, context->inputs[0]->data,
                          context->inputs[0]->bytes);
  next[COUNTER] += blocks;
  return RP_OK;
}

const rp_operator rp_op_stablehlo_rng_bit_generator = {
    .op = {.name = "STABLEHLO_RNG_BIT_GENERATOR",
           .inputs = "initial_state",
           .outputs = "output_state; output",
           .state_size = sizeof(generator),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .types = RP_T(UINT64),
    .notes =
        "Philox, which is also the default, or Threefry. The bits are 32-bit or 64-bit integers "
        "of the declared shape.",
};
