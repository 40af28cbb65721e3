/* For dladdr. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/linux/bus_guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/memory.h"

/* The signal handler cannot take a lock, so guards form an append-only list and are reused. */
struct rp_bus_guard {
  struct rp_bus_guard *next;
  atomic_bool is_taken, has_faulted;
  atomic_uint version; /* odd while active; the next two fields are then constant */
  _Atomic(const char *) memory;
  atomic_size_t bytes;
  const rp_extent *spared;
  size_t spared_count;
};

static _Atomic(rp_bus_guard *) guards;
static struct sigaction previous;

/* Replaces all of the file's pages around the offset, so that a call takes few faults. */
static bool fill_with_zeros(rp_bus_guard *guard, size_t offset) {
  rp_extent lost = {0, guard->bytes};
  for (size_t i = 0; i < guard->spared_count; i++) {
    const rp_extent spared = guard->spared[i];
    if (spared.end <= offset) lost.start = spared.end;
    if (spared.end > offset) lost.end = RP_MIN(lost.end, spared.start);
  }
  guard->has_faulted = true;
  return offset < lost.end &&
         mmap((void *)(guard->memory + lost.start), lost.end - lost.start, PROT_READ,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
}

static bool serve(const void *address) {
  for (rp_bus_guard *guard = guards; guard; guard = guard->next) {
    const unsigned version = guard->version;
    const size_t offset = (uintptr_t)address - (uintptr_t)guard->memory;
    if (version % 2 && offset < guard->bytes && version == guard->version)
      return fill_with_zeros(guard, offset);
  }
  return false;
}

static void pass_on(int number, siginfo_t *details, void *context) {
  const bool was_sent = details->si_code <= 0;
  if (previous.sa_handler == SIG_IGN && was_sent) return;
  const struct sigaction by_default = {.sa_handler = SIG_DFL};
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    sigaction(number, &by_default, NULL);
    raise(number);
    return;
  }
  if ((unsigned)previous.sa_flags & SA_RESETHAND) sigaction(number, &by_default, NULL);
  pthread_sigmask(SIG_BLOCK, &previous.sa_mask, NULL);
  if (previous.sa_flags & SA_SIGINFO) {
    previous.sa_sigaction(number, details, context);
  } else {
    previous.sa_handler(number);
  }
}

static void handle(int number, siginfo_t *details, void *context) {
  const int saved = errno;
  const bool is_served = details->si_code == BUS_ADRERR && serve(details->si_addr);
  errno = saved;
  if (!is_served) pass_on(number, details, context);
}

/* A later handler may chain to this one, so it can never be uninstalled, and dlclose must leave
 * its code mapped. */
static void install(void) {
  Dl_info own;
  if (dladdr(&previous, &own) && !dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlerror();
  const struct sigaction action = {.sa_sigaction = handle,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigaction(SIGBUS, NULL, &previous);
  sigaction(SIGBUS, &action, NULL);
}

static rp_bus_guard *take_guard(void) {
  for (rp_bus_guard *guard = guards; guard; guard = guard->next) {
    if (!atomic_exchange(&guard->is_taken, true)) return guard;
  }
  rp_bus_guard *made = rp_allocate_for_others(sizeof *made);
  if (!made) return NULL;
  made->is_taken = true;
  made->next = guards;
  while (!atomic_compare_exchange_weak(&guards, &made->next, made)) continue;
  return made;
}

rp_bus_guard *rp_bus_guard_create(const void *memory, size_t bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install);
  rp_bus_guard *guard = take_guard();
  if (!guard) return NULL;
  guard->has_faulted = false;
  guard->memory = memory;
  guard->bytes = bytes;
  guard->spared_count = 0;
  guard->version++;
  return guard;
}

void rp_bus_guard_release(rp_bus_guard *guard) {
  if (!guard) return;
  guard->version++;
  guard->is_taken = false;
}

void rp_bus_guard_spare(rp_bus_guard *guard, const rp_extent *extents, size_t count) {
  guard->spared = extents;
  guard->spared_count = count;
}

bool rp_bus_guard_has_faulted(const rp_bus_guard *guard) { return guard->has_faulted; }

bool rp_bus_guard_comes_first(void) {
  struct sigaction current;
  return sigaction(SIGBUS, NULL, &current) == 0 && current.sa_sigaction == handle;
}

bool rp_block_bus_errors(bool blocks) {
  sigset_t only, before;
  sigemptyset(&only);
  sigaddset(&only, SIGBUS);
  pthread_sigmask(blocks ? SIG_BLOCK : SIG_UNBLOCK, &only, &before);
  return sigismember(&before, SIGBUS) == 1;
}
