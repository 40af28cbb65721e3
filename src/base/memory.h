/* All of the library's heap memory comes from here. A failure gives NULL and sets the error
 * message. Large packed weights are the exception: see page_pool.h. */
#ifndef RP_BASE_MEMORY_H
#define RP_BASE_MEMORY_H

#include "base/arithmetic.h"

/* A cache line, and the widest vector. */
enum { RP_ALIGNMENT = 64 };

/* `bytes` rounded up to RP_ALIGNMENT, saturating near SIZE_MAX. */
static inline size_t rp_aligned_size(size_t bytes) {
  return rp_size_add(bytes, RP_ALIGNMENT - 1) & ~(size_t)(RP_ALIGNMENT - 1);
}

/* Uninitialised, aligned to RP_ALIGNMENT. Zero bytes give a valid pointer. */
void *rp_allocate(size_t bytes);

/* Zeroed, aligned for any scalar type. */
void *rp_allocate_zeroed(size_t count, size_t size);

/* Zeroed, and aligned to RP_ALIGNMENT. If it is large, its pages take no memory until they are
 * used. */
void *rp_allocate_untouched(size_t bytes);

void rp_free(void *memory);

/* Zeroed, outside any budget, and for code that releases it with free(). It is aligned as
 * rp_aligned_malloc can. */
void *rp_allocate_for_others(size_t bytes);

/* A limit on the bytes that some allocations hold together. Any thread may use it. */
typedef struct rp_budget rp_budget;

/* NULL and a message if memory is short. */
rp_budget *rp_budget_create(uint64_t limit);

/* The budget is freed with the last of its allocations. NULL is allowed. */
void rp_budget_release(rp_budget *budget);

/* Charges this thread's later allocations to `budget`, or to none if it is NULL. Returns the
 * previous budget. */
rp_budget *rp_budget_switch(rp_budget *budget);

/* For memory that is not from the heap. The first charges this thread's budget and tells which that
 * is, or gives false and a message. The budget may be NULL. */
bool rp_budget_charge(size_t bytes, rp_budget **charged);
void rp_budget_refund(rp_budget *budget, size_t bytes);

/* Allocations that are freed together. A zeroed arena is an empty one. */
typedef struct rp_arena {
  struct rp_arena_chunk *chunks;
} rp_arena;

/* Zeroed. Aligned to RP_ALIGNMENT if it is that large, and always for any scalar type. */
void *rp_arena_take(rp_arena *arena, size_t count, size_t size);

/* Frees every allocation but keeps one chunk, so that small repeated uses stop calling malloc. */
void rp_arena_rewind(rp_arena *arena);

void rp_arena_release(rp_arena *arena);

/* Tell AddressSanitizer which parts of a shared buffer are in use; nothing otherwise. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define RP_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(RP_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
enum { RP_GUARDS_MEMORY = 1 };
#define RP_FORBID(memory, bytes) ASAN_POISON_MEMORY_REGION(memory, bytes)
#define RP_PERMIT(memory, bytes) ASAN_UNPOISON_MEMORY_REGION(memory, bytes)
#else
enum { RP_GUARDS_MEMORY = 0 };
#define RP_FORBID(memory, bytes) ((void)(memory), (void)(bytes))
#define RP_PERMIT(memory, bytes) ((void)(memory), (void)(bytes))
#endif

#endif
