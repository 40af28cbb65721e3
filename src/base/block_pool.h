/* Reference-counted buffers for dynamic tensors. A dropped block returns to its pool, so a model
 * stops allocating once it has seen its sizes. Not thread-safe. */
#ifndef RP_BASE_BLOCK_POOL_H
#define RP_BASE_BLOCK_POOL_H

#include "base/memory.h"

typedef struct rp_block {
  struct rp_block_pool *pool;
  struct rp_block *next_idle;
  size_t references;
  unsigned size_class; /* it holds 2^size_class bytes */
} rp_block;

/* A zeroed pool is an empty one. It must outlive its blocks. */
typedef struct rp_block_pool {
  rp_block *idle[64];
} rp_block_pool;

/* An uninitialised block with one reference, or NULL and a message. */
rp_block *rp_block_take(rp_block_pool *pool, size_t bytes);

/* The same with zeros. A large new block takes no memory until it is used. */
rp_block *rp_block_take_zeroed(rp_block_pool *pool, size_t bytes);

/* Aligned to RP_ALIGNMENT. */
static inline void *rp_block_data(rp_block *block) { return (char *)block + RP_ALIGNMENT; }

static inline rp_block *rp_block_share(rp_block *block) {
  block->references++;
  return block;
}

/* Whether the block has room for `bytes` from that address on. */
static inline bool rp_block_holds(rp_block *block, uintptr_t start, size_t bytes) {
  const size_t offset = start - (uintptr_t)rp_block_data(block),
               capacity = (size_t)1 << block->size_class;
  return offset <= capacity && bytes <= capacity - offset;
}

/* NULL is allowed. */
void rp_block_drop(rp_block *block);

/* Frees the idle blocks. */
void rp_block_pool_trim(rp_block_pool *pool);

#endif
