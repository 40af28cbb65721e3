/* Memory that is written once, at the start, and freed together: packed weights. Most of a start is
 * spent on page faults for it, so it lies in huge pages where those prove faster. One thread at a
 * time may use a pool. */
#ifndef RP_BASE_PAGE_POOL_H
#define RP_BASE_PAGE_POOL_H

#include "base/memory.h"

/* A zeroed pool is an empty one. */
typedef struct rp_page_pool {
  struct rp_page_region *regions;
  rp_arena heap; /* for the first pieces */
  size_t heap_bytes;
  bool avoids_huge_pages;
} rp_page_pool;

/* Zeroed, aligned to RP_ALIGNMENT and charged to the thread's budget, which must be the same each
 * time; or NULL and a message. `expected` guesses how many bytes will be taken after these. */
void *rp_page_pool_take(rp_page_pool *pool, size_t bytes, size_t expected);

void rp_page_pool_release(rp_page_pool *pool);

#endif
