/* StringToHashBucketFast and StringToHashBucketStrong: a hash of each string, modulo the number of
 * buckets. The first is its fingerprint, and the second SipHash-2-4, by Aumasson and Bernstein. */
#include "base/farmhash.h"
#include "ops/portable/portable.h"

typedef struct hashing {
  int64_t bucket_count;
  const int64_t *key; /* NULL for the fingerprint */
} hashing;

static uint64_t rotated(uint64_t word, int bits) { return word << bits | word >> (64 - bits); }

static void mix(uint64_t v[4], int rounds) {
  for (int half = 0; half < 2 * rounds; half++) {
    const uint64_t first = v[0] + v[1], second = v[2] + v[3];
    v[1] = rotated(v[1], half % 2 ? 17 : 13) ^ first;
    v[3] = rotated(v[3], half % 2 ? 21 : 16) ^ second;
    v[0] = second;
    v[2] = rotated(first, 32);
  }
}

static uint64_t siphash(const int64_t *key, rp_string text) {
  uint64_t v[4] = {0x736f6d6570736575U, 0x646f72616e646f6dU, 0x6c7967656e657261U,
                   0x7465646279746573U};
  for (int i = 0; i < 4; i++) v[i] ^= (uint64_t)key[i % 2];
  for (size_t at = 0; at <= text.size; at += sizeof(uint64_t)) {
    uint64_t word = text.size - at < sizeof word ? (uint64_t)text.size << 56 : 0;
    memcpy(&word, text.data + at, RP_MIN(text.size - at, sizeof word));
    v[3] ^= word;
    mix(v, 2);
    v[0] ^= word;
  }
  v[2] ^= 0xff;
  mix(v, 4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

static rp_status init(rp_op_context *context) {
  return rp_op_attr_int(context, "num_buckets", &((hashing *)context->state)->bucket_count);
}

static rp_status init_strong(rp_op_context *context) {
  size_t count;
  RP_TRY(rp_op_attr_int_list(context, "key", &((hashing *)context->state)->key, &count));
  RP_OP_CHECK(context, count == 2, "the key has %zu numbers, but must have 2", count);
  return init(context);
}

static rp_status invoke(rp_op_context *context) {
  const hashing *self = context->state;
  const rp_tensor *input = context->inputs[0];
  int64_t *buckets = context->outputs[0]->data;
  for (size_t i = 0, count = rp_count(input); i < count; i++) {
    const rp_string item = rp_tensor_string(input, i);
    const uint64_t hash =
        self->key ? siphash(self->key, item) : rp_fingerprint64(item.data, item.size);
    buckets[i] = (int64_t)(hash % (uint64_t)self->bucket_count);
  }
  return RP_OK;
}

const rp_operator rp_op_string_to_hash_bucket_fast = {
    .op = {.size = sizeof(rp_op),
           .name = "StringToHashBucketFast",
           .attrs = "num_buckets: int >= 1",
           .inputs = "input: string",
           .outputs = "output: int64",
           .state_size = sizeof(hashing),
           .init = init,
           .infer = rp_infer_same_shape,
           .invoke = invoke},
    .types = RP_T(STRING),
};

const rp_operator rp_op_string_to_hash_bucket_strong = {
    .op = {.size = sizeof(rp_op),
           .name = "StringToHashBucketStrong",
           .attrs = "num_buckets: int >= 1; key: list(int)",
           .inputs = "input: string",
           .outputs = "output: int64",
           .state_size = sizeof(hashing),
           .init = init_strong,
           .infer = rp_infer_same_shape,
           .invoke = invoke},
    .types = RP_T(STRING),
};
