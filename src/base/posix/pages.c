#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

size_t rp_page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

void *rp_map_pages(size_t bytes) {
  void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

void rp_unmap_pages(void *pages, size_t bytes) { munmap(pages, bytes); }

void *rp_aligned_malloc(size_t alignment, size_t bytes) {
  void *memory;
  return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

#if defined(__linux__)

/* Linux has this advice since 5.14, and refuses it before. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

bool rp_advise_huge_pages(void *pages, size_t bytes) {
  return madvise(pages, bytes, MADV_HUGEPAGE) == 0;
}

void rp_prefault(void *memory, size_t bytes) {
  const size_t page = rp_page_bytes(), lead = (uintptr_t)memory % page;
  if (bytes >= 2 * page) madvise((char *)memory - lead, lead + bytes, MADV_POPULATE_WRITE);
}

#else

bool rp_advise_huge_pages(void *pages, size_t bytes) {
  (void)pages, (void)bytes;
  return false;
}

void rp_prefault(void *memory, size_t bytes) { (void)memory, (void)bytes; }

#endif
