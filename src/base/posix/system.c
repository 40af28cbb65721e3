/* For dladdr and memmem. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <xlocale.h>
#elif defined(__GLIBC__)
#include <execinfo.h>
#endif

#include "base/arithmetic.h"
#include "base/posix/descriptors.h"

rp_status rp_library_open(const char *name, rp_library **library) {
  *library = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  return *library ? RP_OK : RP_FAIL(RP_SYSTEM_ERROR, "%s", dlerror());
}

rp_status rp_library_open_file(const char *path, rp_library **library) {
  char *absolute = realpath(path, NULL);
  if (!absolute) return rp_system_error();
  const rp_status status = rp_library_open(absolute, library);
  free(absolute);
  return status;
}

rp_function *rp_library_function(rp_library *library, const char *name) {
  return (rp_function *)dlsym(library, name);
}

const char *rp_calling_library(const char *function) {
#if defined(__GLIBC__)
  void *frames[32];
  const int count = backtrace(frames, (int)RP_LENGTH(frames));
  for (int i = 0; i < count; i++) {
    Dl_info found;
    if (dladdr(frames[i], &found) && found.dli_sname && strcmp(found.dli_sname, function) == 0)
      return found.dli_fname;
  }
#else
  (void)function;
#endif
  return NULL;
}

static uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

uint64_t rp_nanoseconds(void) { return read_clock(CLOCK_MONOTONIC); }

uint64_t rp_coarse_nanoseconds(void) {
#if defined(__linux__)
  return read_clock(CLOCK_MONOTONIC_COARSE);
#else
  return rp_nanoseconds();
#endif
}

rp_status rp_entropy(void *bytes, size_t count) {
  if (getentropy(bytes, count) == 0) return RP_OK;
  return RP_FAIL(RP_SYSTEM_ERROR, "the system gives no random seed: %s", strerror(errno));
}

const char *rp_setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

rp_status rp_read_real(const char **text, double *real) {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return RP_FAIL(RP_OUT_OF_MEMORY, "out of memory: cannot make a locale");
  const locale_t previous = uselocale(plain);
  *real = strtod(*text, (char **)text);
  uselocale(previous);
  freelocale(plain);
  return RP_OK;
}

const char *rp_find_bytes(rp_string text, rp_string wanted) {
  return memmem(text.data, text.size, wanted.data, wanted.size);
}
