#include "base/pages.h"

#include <stdlib.h>

#include "base/windows/win32.h"

size_t rp_page_bytes(void) { return 4096; }

void *rp_map_pages(size_t bytes) {
  return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void rp_unmap_pages(void *pages, size_t bytes) {
  (void)bytes;
  VirtualFree(pages, 0, MEM_RELEASE);
}

/* Large pages need a privilege that ordinary users lack. */
bool rp_advise_huge_pages(void *pages, size_t bytes) {
  (void)pages, (void)bytes;
  return false;
}

void rp_prefault(void *memory, size_t bytes) { (void)memory, (void)bytes; }

void *rp_aligned_malloc(size_t alignment, size_t bytes) {
  (void)alignment;
  return malloc(bytes);
}
