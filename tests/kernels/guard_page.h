/* Makes a page inaccessible. WebAssembly cannot, so there a write to it is found afterwards. */
#ifndef RP_TESTS_GUARD_PAGE_H
#define RP_TESTS_GUARD_PAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/mman.h>
#endif

enum { GUARD_BYTE = 0x5a, GUARD_BYTES = 256 };

static inline bool guard_page(uint8_t *page, size_t bytes) {
#if defined(_WIN32)
  return VirtualProtect(page, bytes, PAGE_NOACCESS, &(DWORD){0});
#elif defined(__wasm__)
  return bytes >= GUARD_BYTES && memset(page, GUARD_BYTE, GUARD_BYTES);
#else
  return mprotect(page, bytes, PROT_NONE) == 0;
#endif
}

static inline bool is_guard_intact(const uint8_t *page) {
#if defined(__wasm__)
  for (size_t i = 0; i < GUARD_BYTES; i++) {
    if (page[i] != GUARD_BYTE) return false;
  }
#endif
  (void)page;
  return true;
}

#endif
