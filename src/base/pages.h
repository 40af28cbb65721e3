/* Memory straight from the system. */
#ifndef RP_BASE_PAGES_H
#define RP_BASE_PAGES_H

#include "base/status.h"

size_t rp_page_bytes(void);

/* Whether mapped pages take memory only once they are written. In WebAssembly they take it at
 * once. */
#if defined(__wasm__)
enum { RP_PAGES_ARE_LAZY = 0 };
#else
enum { RP_PAGES_ARE_LAZY = 1 };
#endif

/* Zeroed pages, or NULL without a message. */
void *rp_map_pages(size_t bytes);
void rp_unmap_pages(void *pages, size_t bytes);

/* Asks that these pages, which are not yet written, be huge ones. False if the system refuses. */
bool rp_advise_huge_pages(void *pages, size_t bytes);

/* Asks for the pages of memory that is about to be written, which is faster than a fault for each.
 * Any thread may call it. */
void rp_prefault(void *memory, size_t bytes);

/* malloc for memory that starts at a multiple of `alignment`. free() releases it. Windows has no
 * such function, and aligns to 16 bytes whatever is asked. */
void *rp_aligned_malloc(size_t alignment, size_t bytes);
#if defined(_WIN32)
enum { RP_MALLOC_ALIGNS = 0 };
#else
enum { RP_MALLOC_ALIGNS = 1 };
#endif

#endif
