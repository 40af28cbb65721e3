#include "ops/index/key_index.h"

#include <math.h>

#include "base/farmhash.h"
#include "base/half.h"
#include "format/attr_value.h"

/* The load factor is at most one half, which keeps probe sequences short. */
static size_t slot_count(const rp_tensor *keys) {
  const size_t needed = rp_size_multiply(rp_count(keys), 2);
  size_t count = 2;
  while (count < needed && count <= SIZE_MAX / 2) count *= 2;
  return count;
}

size_t rp_key_index_bytes(const rp_tensor *keys) {
  return rp_size_multiply(slot_count(keys), sizeof(int32_t));
}

rp_key_index rp_key_index_start(const rp_tensor *keys, void *memory) {
  return (rp_key_index){keys, memset(memory, RP_NO_KEY, rp_key_index_bytes(keys)),
                        slot_count(keys) - 1};
}

/* Adding 0.0 turns -0.0 into 0.0, so that the two zeros get the same bits. */
static inline uint64_t number_bits(const rp_tensor *tensor, size_t element) {
  switch (tensor->type) {
    case RP_FLOAT32: return rp_float_bits(((const float *)tensor->data)[element] + 0.0F);
    case RP_FLOAT64: return (uint64_t)rp_double_order(((const double *)tensor->data)[element]);
    case RP_INT32: return ((const uint32_t *)tensor->data)[element];
    default: return (uint64_t)rp_integer_at(tensor, element);
  }
}

/* The address is mixed in so that no fixed set of numbers collides in every process. */
static size_t first_slot(const rp_key_index *index, uint64_t bits) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  const uint64_t mixed = (bits ^ (uintptr_t)index->slots) * golden_ratio;
  return (size_t)((mixed ^ mixed >> 32) * golden_ratio >> 32) & index->mask;
}

/* The slot that holds an equal key, or else the empty one where it belongs. */
static int32_t *slot_for(const rp_key_index *index, const rp_tensor *tensor, size_t element) {
  const bool is_string = tensor->type == RP_STRING;
  const rp_string text = is_string ? rp_tensor_string(tensor, element) : (rp_string){"", 0};
  const uint64_t bits =
      is_string ? rp_fingerprint64(text.data, text.size) : number_bits(tensor, element);
  for (size_t slot = first_slot(index, bits);; slot = (slot + 1) & index->mask) {
    const int32_t held = index->slots[slot];
    if (held == RP_NO_KEY ||
        (is_string ? rp_string_equal(rp_tensor_string(index->keys, (size_t)held), text)
                   : number_bits(index->keys, (size_t)held) == bits))
      return &index->slots[slot];
  }
}

size_t rp_key_index_add(const rp_key_index *index, size_t position) {
  const rp_tensor *keys = index->keys;
  if (keys->type == RP_FLOAT32 && isnan(((const float *)keys->data)[position])) return position;
  if (keys->type == RP_FLOAT64 && isnan(((const double *)keys->data)[position])) return position;
  int32_t *slot = slot_for(index, keys, position);
  if (*slot == RP_NO_KEY) *slot = (int32_t)position;
  return (size_t)*slot;
}

int32_t rp_key_index_find(const rp_key_index *index, const rp_tensor *wanted, size_t element) {
  return *slot_for(index, wanted, element);
}
