/* For mremap. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/watched_file.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/linux/bus_guard.h"
#include "base/memory.h"
#include "base/pages.h"
#include "base/posix/descriptors.h"

/* Up to this size, reading a file costs no more than mapping and watching it. */
enum { LARGEST_READ_BYTES = 256 * 1024 };

/* Each check for changes is a system call. So a file up to this size is read into memory after
 * all, once its invocations prove so short that this many fit into one clock tick. */
enum { LARGEST_LATE_READ_BYTES = 2 * 1024 * 1024, SHORT_CALLS_PER_TICK = 64 };

/* The mapping is the file's pages and then the canary: a modified private copy of the file's
 * last page. The system discards that copy when the file is truncated, so it reveals a `cp -p`
 * that leaves the size and the modification time as they were. */
typedef struct rp_file_watch {
  int descriptor;
  struct stat facts;
  size_t mapped_bytes;
  volatile uint64_t *canary;
  uint64_t canary_value;
  rp_bus_guard *guard;
  rp_extent *detached;
  size_t detached_count;
  atomic_bool has_changed, began_late_read, is_read;
} watch;

/* A daemon may have closed every descriptor, and opened another file under that number. */
static bool still_has_descriptor(const watch *self, struct stat *now) {
  return fstat(self->descriptor, now) == 0 && now->st_dev == self->facts.st_dev &&
         now->st_ino == self->facts.st_ino;
}

/* The clock that stamps files. It moves in ticks of some milliseconds. */
static struct timespec file_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now;
}

/* A second write within one clock tick would get the same modification time, so this waits until
 * the file is older than a tick. Returns false where that would take seconds, as on FAT. */
static bool let_age(struct timespec written) {
  const long longest_tick = 10L * 1000 * 1000, second = 1000L * 1000 * 1000;
  for (int waits = 0; waits < 20; waits++) {
    const struct timespec now = file_clock();
    if (written.tv_sec < now.tv_sec - 2 || written.tv_sec > now.tv_sec + 2) break;
    if (written.tv_nsec == 0) return false;
    const int64_t age =
        (int64_t)(now.tv_sec - written.tv_sec) * second + now.tv_nsec - written.tv_nsec;
    /* A time that is ahead of the tick comes from a finer clock, which tells writes apart. */
    if (age < 0 || age >= (written.tv_nsec % longest_tick ? 1 : longest_tick)) break;
    nanosleep(&(struct timespec){.tv_nsec = longest_tick / 10}, NULL);
  }
  return true;
}

static rp_status place(void *address, size_t bytes, int descriptor, size_t offset) {
  const int flags = MAP_PRIVATE | MAP_FIXED | (descriptor < 0 ? MAP_ANONYMOUS | MAP_POPULATE : 0);
  return mmap(address, bytes, PROT_READ | PROT_WRITE, flags, descriptor, (off_t)offset) ==
                 MAP_FAILED
             ? rp_system_error()
             : RP_OK;
}

/* A system call writes the canary, because a truncation then gives an error and not SIGBUS. Its
 * value is taken from the file's first bytes, which do not also start its last page. */
static rp_status set_canary(watch *self, uint8_t *page, size_t offset) {
  RP_TRY(place(page, rp_page_bytes(), self->descriptor, offset));
  RP_TRY(rp_read_at(self->descriptor, page, sizeof *self->canary, 0));
  self->canary = (uint64_t *)(void *)page;
  self->canary_value = *self->canary;
  return RP_OK;
}

/* The file takes over the descriptor, unless it is left without a watch. */
static rp_status map_whole(int descriptor, const struct stat *facts, rp_watched_file *file) {
  const size_t size = (size_t)facts->st_size, page = rp_page_bytes(), end = rp_round_up(size, page);
  watch *self = file->watch = rp_allocate_zeroed(1, sizeof *self);
  RP_HAVE(self);
  self->descriptor = descriptor;
  self->facts = *facts;
  self->mapped_bytes = end + page;
  uint8_t *bytes = mmap(NULL, self->mapped_bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED) return rp_system_error();
  file->contents = (rp_mapping){bytes, size};
  self->guard = rp_bus_guard_create(bytes, self->mapped_bytes);
  RP_HAVE(self->guard);
  return set_canary(self, bytes + end, end - page);
}

rp_status rp_watched_file_open(const char *path, rp_watched_file *file) {
  *file = (rp_watched_file){0};
  int descriptor;
  struct stat facts;
  RP_TRY(rp_open_regular_file(path, &descriptor, &facts));
  const bool maps = facts.st_size > LARGEST_READ_BYTES && let_age(facts.st_mtim);
  const rp_status status = maps ? map_whole(descriptor, &facts, file)
                                : rp_read_whole_file(descriptor, &facts, &file->contents);
  if (!file->watch) close(descriptor);
  if (status != RP_OK) rp_watched_file_close(file);
  return status;
}

void rp_watched_file_close(rp_watched_file *file) {
  watch *self = file->watch;
  if (self) {
    struct stat now;
    rp_bus_guard_release(self->guard);
    if (file->contents.bytes) munmap((void *)file->contents.bytes, self->mapped_bytes);
    if (still_has_descriptor(self, &now)) close(self->descriptor);
    rp_free(self->detached);
    rp_free(self);
  } else if (file->contents.bytes) {
    rp_unmap_pages((void *)file->contents.bytes, file->contents.size);
  }
  *file = (rp_watched_file){0};
}

rp_file_stamp rp_watched_file_stamp(const rp_watched_file *file) {
  return file->watch ? rp_stamp_of(&file->watch->facts) : 0;
}

rp_status rp_watched_file_detach(rp_watched_file *file, const rp_extent *extents, size_t count) {
  watch *self = file->watch;
  const size_t page = rp_page_bytes();
  rp_extent *runs = self->detached = rp_allocate_zeroed(count, sizeof *runs);
  RP_HAVE(runs);
  size_t run_count = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t start = extents[i].start / page * page;
    if (run_count == 0 || start > runs[run_count - 1].end) runs[run_count++].start = start;
    runs[run_count - 1].end = RP_MAX(runs[run_count - 1].end, rp_round_up(extents[i].end, page));
  }
  self->detached_count = run_count;
  rp_bus_guard_spare(self->guard, runs, run_count);
  for (const rp_extent *run = runs; run < runs + run_count; run++) {
    void *address = (void *)(file->contents.bytes + run->start);
    RP_TRY(place(address, run->end - run->start, -1, 0));
    RP_TRY(rp_read_at(self->descriptor, address, RP_MIN(run->end, file->contents.size) - run->start,
                      run->start));
  }
  return RP_OK;
}

void rp_watched_file_evict(const rp_watched_file *file, const void *data, size_t bytes) {
  if (!rp_watched_file_maps(file, data)) return;
  const watch *self = file->watch;
  const size_t page = rp_page_bytes(),
               offset = (size_t)((const uint8_t *)data - file->contents.bytes);
  size_t start = rp_round_up(offset, page),
         end = RP_MIN(offset + bytes, file->contents.size) / page * page;
  /* Detached pages would come back as zeros. */
  for (const rp_extent *run = self->detached; run < self->detached + self->detached_count; run++) {
    if (run->start <= start) start = RP_MAX(start, run->end);
    if (run->start > start) end = RP_MIN(end, run->start);
  }
  if (start < end) madvise((void *)(file->contents.bytes + start), end - start, MADV_DONTNEED);
}

rp_status rp_watched_file_check(const rp_watched_file *file) {
  watch *self = file->watch;
  if (!self || self->is_read) return RP_OK;
  /* The size comes first, so that a file that is already short raises no signal. */
  struct stat now;
  if (!self->has_changed &&
      (!still_has_descriptor(self, &now) || rp_has_same_contents(&self->facts, &now)) &&
      *self->canary == self->canary_value && !rp_bus_guard_has_faulted(self->guard))
    return RP_OK;
  self->has_changed = true;
  return rp_report_changed_file();
}

/* Other threads may be reading, so the copy replaces the mapping atomically. Shared memory keeps
 * its contents if one of them evicts it. On any failure the file stays mapped and watched. */
static void read_late(const rp_watched_file *file) {
  watch *self = file->watch;
  const size_t size = file->contents.size;
  if (size > LARGEST_LATE_READ_BYTES || atomic_exchange(&self->began_late_read, true)) return;
  void *mapped = (void *)file->contents.bytes;
  void *copy =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (copy == MAP_FAILED) return;
  struct stat now;
  if (still_has_descriptor(self, &now) && rp_read_at(self->descriptor, copy, size, 0) == RP_OK &&
      rp_watched_file_check(file) == RP_OK &&
      mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapped) == mapped) {
    self->is_read = rp_watched_file_check(file) == RP_OK;
  } else {
    munmap(copy, size);
  }
}

rp_status rp_watched_file_begin(const rp_watched_file *file, rp_file_reading *reading) {
  /* Where the guard works, the check at the end is enough. Finding that out takes system calls, so
   * the answer holds for a tick of the clock, in which a small model runs a thousand times. */
  static _Thread_local struct timespec tick;
  static _Thread_local int calls_in_tick;
  static _Thread_local bool is_guarded;
  *reading = (rp_file_reading){0};
  if (!file->watch || file->watch->is_read) return RP_OK;
  const struct timespec now = file_clock();
  if (now.tv_nsec != tick.tv_nsec || now.tv_sec != tick.tv_sec) {
    tick = now;
    calls_in_tick = 0;
    is_guarded = false;
  }
  if (++calls_in_tick > SHORT_CALLS_PER_TICK) read_late(file);
  if (is_guarded) return file->watch->has_changed ? rp_report_changed_file() : RP_OK;
  RP_TRY(rp_watched_file_check(file));
  reading->blocked_bus_errors = rp_block_bus_errors(false);
  is_guarded = !reading->blocked_bus_errors && rp_bus_guard_comes_first();
  return RP_OK;
}

rp_status rp_watched_file_end(const rp_watched_file *file, rp_file_reading reading) {
  const rp_status status = rp_watched_file_check(file);
  if (reading.blocked_bus_errors) rp_block_bus_errors(true);
  return status;
}
