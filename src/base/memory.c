#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/pages.h"

enum { FIRST_CHUNK_BYTES = 512, LARGEST_SHARED_CHUNK_BYTES = 32 * 1024, SCALAR_ALIGNMENT = 16 };

/* Its memory starts RP_ALIGNMENT bytes in. */
struct rp_arena_chunk {
  struct rp_arena_chunk *next;
  size_t capacity;
  size_t used;
};

static void *out_of_memory(size_t bytes) {
  rp_error_set("out of memory: cannot allocate %zu bytes", bytes);
  return NULL;
}

/* `held` includes one byte for the owner's reference, so whoever brings it to zero frees the
 * budget. */
struct rp_budget {
  size_t limit;
  atomic_size_t held;
};

/* Lies just before an allocation. */
typedef struct block_header {
  void *start;
  rp_budget *budget;
  size_t bytes;
} block_header;

enum { ZEROED_LEAD_BYTES = 2 * SCALAR_ALIGNMENT };
_Static_assert(sizeof(block_header) <= ZEROED_LEAD_BYTES, "the header fits before the memory");

static _Thread_local rp_budget *current_budget;

rp_budget *rp_budget_create(uint64_t limit) {
  rp_budget *budget = calloc(1, sizeof *budget);
  if (!budget) return out_of_memory(sizeof *budget);
  budget->limit = (size_t)RP_MIN(limit, PTRDIFF_MAX);
  atomic_init(&budget->held, 1);
  return budget;
}

void rp_budget_refund(rp_budget *budget, size_t bytes) {
  if (budget && atomic_fetch_sub(&budget->held, bytes) == bytes) free(budget);
}

void rp_budget_release(rp_budget *budget) { rp_budget_refund(budget, 1); }

rp_budget *rp_budget_switch(rp_budget *budget) {
  rp_budget *before = current_budget;
  current_budget = budget;
  return before;
}

bool rp_budget_charge(size_t bytes, rp_budget **charged) {
  rp_budget *budget = *charged = current_budget;
  if (!budget) return true;
  size_t held = atomic_load(&budget->held);
  while (bytes <= budget->limit - held) {
    if (atomic_compare_exchange_weak(&budget->held, &held, held + bytes)) return true;
  }
  rp_error_set("out of memory: %zu bytes on top of %zu are above the memory_bytes limit of %zu",
               bytes, held, budget->limit);
  return false;
}

static void *take_aligned(size_t bytes) { return rp_aligned_malloc(RP_ALIGNMENT, bytes); }

static void *take_zeroed(size_t bytes) { return calloc(bytes, 1); }

/* The memory starts `lead` bytes into the block, less whatever makes it a multiple of
 * `alignment`. */
static void *allocate(size_t wanted, size_t lead, size_t alignment, void *(*take)(size_t)) {
  const size_t bytes = rp_size_add(wanted, lead);
  rp_budget *budget;
  if (bytes > PTRDIFF_MAX) return out_of_memory(wanted);
  if (!rp_budget_charge(bytes, &budget)) return NULL;
  char *start = take(bytes);
  if (!start) {
    rp_budget_refund(budget, bytes);
    return out_of_memory(wanted);
  }
  lead -= (uintptr_t)(start + lead) & (alignment - 1);
  ((block_header *)(start + lead))[-1] = (block_header){start, budget, bytes};
  RP_FORBID(start, lead);
  return start + lead;
}

void *rp_allocate(size_t bytes) {
  return allocate(bytes, (size_t)(RP_MALLOC_ALIGNS ? 1 : 2) * RP_ALIGNMENT, RP_ALIGNMENT,
                  take_aligned);
}

void *rp_allocate_zeroed(size_t count, size_t size) {
  return allocate(rp_size_multiply(count, size), ZEROED_LEAD_BYTES, 1, take_zeroed);
}

void *rp_allocate_untouched(size_t bytes) {
  return allocate(bytes, 2 * (size_t)RP_ALIGNMENT, RP_ALIGNMENT, take_zeroed);
}

void rp_free(void *memory) {
  if (!memory) return;
  const block_header *header = (const block_header *)memory - 1;
  RP_PERMIT(header, sizeof *header);
  rp_budget_refund(header->budget, header->bytes);
  free(header->start);
}

void *rp_allocate_for_others(size_t bytes) {
  void *memory = take_aligned(RP_MAX(bytes, 1));
  return memory ? memset(memory, 0, bytes) : out_of_memory(bytes);
}

static char *chunk_memory(struct rp_arena_chunk *chunk) { return (char *)chunk + RP_ALIGNMENT; }

static struct rp_arena_chunk *add_chunk(rp_arena *arena, size_t bytes) {
  struct rp_arena_chunk *current = arena->chunks;
  const size_t usual =
      current ? RP_MIN(2 * current->capacity, LARGEST_SHARED_CHUNK_BYTES) : FIRST_CHUNK_BYTES;
  const size_t capacity = RP_MAX(bytes, usual);
  struct rp_arena_chunk *chunk = rp_allocate(rp_size_add(capacity, RP_ALIGNMENT));
  if (!chunk) return NULL;
  /* A chunk for one large request is linked behind the current one, whose free space stays in
   * use. */
  struct rp_arena_chunk **link = current && bytes > usual ? &current->next : &arena->chunks;
  *chunk = (struct rp_arena_chunk){.next = *link, .capacity = capacity};
  *link = chunk;
  RP_FORBID(chunk_memory(chunk), capacity);
  return chunk;
}

void *rp_arena_take(rp_arena *arena, size_t count, size_t size) {
  const size_t bytes = rp_size_multiply(count, size);
  struct rp_arena_chunk *chunk = arena->chunks;
  size_t start =
      chunk ? rp_round_up(chunk->used, bytes >= RP_ALIGNMENT ? RP_ALIGNMENT : SCALAR_ALIGNMENT) : 0;
  if (!chunk || rp_size_add(start, bytes) > chunk->capacity) {
    chunk = add_chunk(arena, bytes);
    if (!chunk) return NULL;
    start = 0;
  }
  chunk->used = start + bytes + RP_GUARDS_MEMORY;
  RP_PERMIT(chunk_memory(chunk) + start, bytes);
  return memset(chunk_memory(chunk) + start, 0, bytes);
}

void rp_arena_rewind(rp_arena *arena) {
  struct rp_arena_chunk *kept = arena->chunks;
  if (!kept) return;
  rp_arena_release(&(rp_arena){kept->next});
  kept->next = NULL;
  kept->used = 0;
  RP_FORBID(chunk_memory(kept), kept->capacity);
}

void rp_arena_release(rp_arena *arena) {
  while (arena->chunks) {
    struct rp_arena_chunk *chunk = arena->chunks;
    arena->chunks = chunk->next;
    rp_free(chunk);
  }
}
