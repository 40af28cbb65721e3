#define _CRT_RAND_S /* NOLINT(bugprone-reserved-identifier): for rand_s */
#include "base/system.h"

#include <locale.h>
#include <stdlib.h>

#include "base/windows/win32.h"

static rp_status load_library(const wchar_t *name, DWORD search, rp_library **library) {
  *library = (rp_library *)LoadLibraryExW(name, NULL, search | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return *library ? RP_OK : rp_windows_error();
}

/* The search leaves out the working folder, where anybody may have put a file. */
rp_status rp_library_open(const char *name, rp_library **library) {
  rp_wide_text wide;
  RP_TRY(rp_widen(name, wide));
  const rp_status status = strpbrk(name, RP_SEPARATORS) ? rp_library_open_file(name, library)
                                                        : load_library(wide, 0, library);
  if (status != RP_OK) rp_error_prefix("%.400s: ", name);
  return status;
}

rp_status rp_library_open_file(const char *path, rp_library **library) {
  rp_wide_text wide;
  RP_TRY(rp_widen_path(path, wide));
  return load_library(wide, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, library);
}

rp_function *rp_library_function(rp_library *library, const char *name) {
  return (rp_function *)GetProcAddress((HMODULE)library, name);
}

const char *rp_calling_library(const char *function) {
  (void)function;
  return NULL;
}

uint64_t rp_nanoseconds(void) {
  const int64_t second = 1000000000;
  LARGE_INTEGER count, rate;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&rate);
  return (uint64_t)(count.QuadPart / rate.QuadPart * second +
                    count.QuadPart % rate.QuadPart * second / rate.QuadPart);
}

uint64_t rp_coarse_nanoseconds(void) { return rp_nanoseconds(); }

rp_status rp_entropy(void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    unsigned random;
    if (rand_s(&random) != 0) return RP_FAIL(RP_SYSTEM_ERROR, "the system gives no random seed");
    ((uint8_t *)bytes)[i] = (uint8_t)random;
  }
  return RP_OK;
}

/* getenv would give a path in the program's code page, which may lack its letters. */
const char *rp_setting(const char *name) {
  static _Thread_local char value[RP_PATH_BYTES];
  rp_wide_text wide_name, wide_value;
  if (rp_widen(name, wide_name) != RP_OK) return NULL;
  const DWORD length = GetEnvironmentVariableW(wide_name, wide_value, RP_PATH_BYTES);
  const bool is_set = length > 0 && length < RP_PATH_BYTES;
  return is_set && rp_narrow(wide_value, value) == RP_OK ? value : NULL;
}

rp_status rp_read_real(const char **text, double *real) {
  _locale_t plain = _create_locale(LC_ALL, "C");
  if (!plain) return RP_FAIL(RP_OUT_OF_MEMORY, "out of memory: cannot make a locale");
  *real = _strtod_l(*text, (char **)text, plain);
  _free_locale(plain);
  return RP_OK;
}

/* Windows has no memmem. This is Rabin and Karp's search, because a model may choose both strings,
 * and the plain search would then take quadratic time. */
const char *rp_find_bytes(rp_string text, rp_string wanted) {
  const uint64_t base = 0x9e3779b97f4a7c15U;
  if (wanted.size > text.size) return NULL;
  uint64_t goal = 0, window = 0, leaving = 1;
  for (size_t i = 0; i < wanted.size; i++) {
    goal = goal * base + (uint8_t)wanted.data[i];
    window = window * base + (uint8_t)text.data[i];
    leaving *= base;
  }
  for (const char *at = text.data;; at++) {
    if (window == goal && memcmp(at, wanted.data, wanted.size) == 0) return at;
    if (at + wanted.size == text.data + text.size) return NULL;
    window = window * base + (uint8_t)at[wanted.size] - leaving * (uint8_t)at[0];
  }
}
