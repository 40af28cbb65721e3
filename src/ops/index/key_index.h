/* A hash index over the elements of a tensor of strings or real numbers. It stores positions
 * in that tensor, so it holds no keys itself. Floats compare as numbers. */
#ifndef RP_OPS_INDEX_KEY_INDEX_H
#define RP_OPS_INDEX_KEY_INDEX_H

#include "ops/support/builtin.h"

enum { RP_NO_KEY = -1 };

typedef struct rp_key_index {
  const rp_tensor *keys;
  int32_t *slots;
  size_t mask;
} rp_key_index;

size_t rp_key_index_bytes(const rp_tensor *keys);

/* An empty index in `memory`, which has that many bytes. */
rp_key_index rp_key_index_start(const rp_tensor *keys, void *memory);

/* Adds the key at `position` unless an equal one is there. Returns the position that is stored. */
size_t rp_key_index_add(const rp_key_index *index, size_t position);

/* The position of the key that equals an element of `wanted`, of the same type; or RP_NO_KEY. */
int32_t rp_key_index_find(const rp_key_index *index, const rp_tensor *wanted, size_t element);

#endif
