#include "base/block_pool.h"

#include "base/status.h"

static size_t capacity(const rp_block *block) { return (size_t)1 << block->size_class; }

static rp_block *take(rp_block_pool *pool, size_t bytes, bool is_zeroed) {
  if (bytes > SIZE_MAX / 4) {
    rp_error_set("out of memory: cannot allocate %zu bytes", bytes);
    return NULL;
  }
  /* Rounding up costs address space only: pages that are never touched take no memory. */
  const unsigned size_class = 64U - (unsigned)__builtin_clzll(RP_MAX(bytes, RP_ALIGNMENT) - 1);
  rp_block *block = pool->idle[size_class];
  const bool is_used = block;
  if (is_used) {
    pool->idle[size_class] = block->next_idle;
  } else {
    block =
        (is_zeroed ? rp_allocate_untouched : rp_allocate)(((size_t)1 << size_class) + RP_ALIGNMENT);
    if (!block) return NULL;
  }
  *block = (rp_block){.pool = pool, .references = 1, .size_class = size_class};
  RP_FORBID(rp_block_data(block), capacity(block));
  RP_PERMIT(rp_block_data(block), bytes);
  if (is_zeroed && is_used) memset(rp_block_data(block), 0, bytes);
  return block;
}

rp_block *rp_block_take(rp_block_pool *pool, size_t bytes) { return take(pool, bytes, false); }

rp_block *rp_block_take_zeroed(rp_block_pool *pool, size_t bytes) {
  return take(pool, bytes, true);
}

void rp_block_drop(rp_block *block) {
  if (!block || --block->references > 0) return;
  RP_FORBID(rp_block_data(block), capacity(block));
  block->next_idle = block->pool->idle[block->size_class];
  block->pool->idle[block->size_class] = block;
}

void rp_block_pool_trim(rp_block_pool *pool) {
  for (size_t size_class = 0; size_class < RP_LENGTH(pool->idle); size_class++) {
    while (pool->idle[size_class]) {
      rp_block *block = pool->idle[size_class];
      pool->idle[size_class] = block->next_idle;
      rp_free(block);
    }
  }
}
