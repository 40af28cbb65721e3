#include "base/page_pool.h"

#include "base/pages.h"
#include "base/system.h"

enum {
  PAGE_BYTES = 4096,
  HUGE_PAGE_BYTES = 2 << 20,
  LARGEST_SHARED_REGION_BYTES = 256 << 20,
  /* About what as many small pages take. A huge page usually takes a tenth of that, but several
   * times more if memory must be compacted, or if a virtual machine has given it back to its host.
   */
  SLOW_FAULT_NANOSECONDS = 1500 * 1000
};

typedef struct rp_page_region {
  struct rp_page_region *next;
  void *mapping;
  size_t mapped_bytes;
  char *start; /* aligned to a huge page */
  size_t capacity, used;
  rp_budget *budget; /* which is charged for what is used */
} region;

/* Only address space is taken here. */
static region *add_region(rp_page_pool *pool, size_t capacity) {
  region *made = rp_arena_take(&pool->heap, 1, sizeof *made);
  if (!made) return NULL;
  made->mapped_bytes = rp_size_add(capacity, 2 * (size_t)HUGE_PAGE_BYTES);
  made->mapping = rp_map_pages(made->mapped_bytes);
  if (!made->mapping) {
    rp_error_set("out of memory: cannot allocate %zu bytes", capacity);
    return NULL;
  }
  made->start = (char *)made->mapping + -(uintptr_t)made->mapping % HUGE_PAGE_BYTES;
  made->capacity = rp_round_up(capacity, HUGE_PAGE_BYTES);
  made->next = pool->regions;
  RP_FORBID(made->start, made->capacity);
  return pool->regions = made;
}

/* Faults in the huge pages that start within these bytes and will probably be filled. */
static void take_huge_pages(rp_page_pool *pool, size_t bytes, size_t expected) {
  const region *last = pool->regions;
  const size_t end = last->used + bytes;
  for (size_t at = rp_round_up(last->used, HUGE_PAGE_BYTES);
       at < end && rp_size_add(end - at, expected) >= HUGE_PAGE_BYTES && !pool->avoids_huge_pages;
       at += HUGE_PAGE_BYTES) {
    const uint64_t began = rp_nanoseconds();
    const bool is_refused = !rp_advise_huge_pages(last->start + at, HUGE_PAGE_BYTES);
    *(volatile char *)(last->start + at) = 0;
    pool->avoids_huge_pages = is_refused || rp_nanoseconds() - began > SLOW_FAULT_NANOSECONDS;
  }
}

void *rp_page_pool_take(rp_page_pool *pool, size_t bytes, size_t expected) {
  const size_t taken = rp_aligned_size(rp_size_add(RP_MAX(bytes, 1), RP_GUARDS_MEMORY));
  region *last = pool->regions;
  const bool fits = last && taken <= last->capacity - last->used;
  /* The heap often has that much which the process has freed, and which costs no page faults. */
  if (!RP_PAGES_ARE_LAZY || (!fits && rp_size_add(taken, pool->heap_bytes) <= HUGE_PAGE_BYTES)) {
    pool->heap_bytes += taken;
    return rp_arena_take(&pool->heap, 1, RP_MAX(bytes, RP_ALIGNMENT));
  }
  rp_budget *budget;
  if (!rp_budget_charge(taken, &budget)) return NULL;
  /* Packed weights are up to four times as large as stored ones, but seldom more than twice. */
  if (!fits)
    last =
        add_region(pool, rp_size_add(taken, 2 * RP_MIN(expected, LARGEST_SHARED_REGION_BYTES / 2)));
  if (!last) {
    rp_budget_refund(budget, taken);
    return NULL;
  }
  char *memory = last->start + last->used;
  RP_PERMIT(memory, bytes);
  /* With larger pages, a huge one is too large. */
  if (rp_page_bytes() == PAGE_BYTES && !RP_GUARDS_MEMORY) take_huge_pages(pool, taken, expected);
  last->used += taken;
  last->budget = budget;
  return memory;
}

void rp_page_pool_release(rp_page_pool *pool) {
  for (const region *each = pool->regions; each; each = each->next) {
    RP_PERMIT(each->start, each->capacity);
    rp_unmap_pages(each->mapping, each->mapped_bytes);
    rp_budget_refund(each->budget, each->used);
  }
  rp_arena_release(&pool->heap);
  *pool = (rp_page_pool){0};
}
