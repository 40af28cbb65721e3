#include "base/posix/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/farmhash.h"
#include "base/pages.h"

rp_status rp_system_error(void) { return RP_FAIL(RP_SYSTEM_ERROR, "%s", strerror(errno)); }

static rp_status check_regular(int descriptor, struct stat *facts) {
  if (fstat(descriptor, facts) != 0) return rp_system_error();
  RP_CHECK(!S_ISDIR(facts->st_mode), "a folder, not a model file");
  RP_CHECK(S_ISREG(facts->st_mode), "not a regular file");
  RP_SUPPORT((uint64_t)facts->st_size <= PTRDIFF_MAX, "too large for this address space");
  return RP_OK;
}

rp_status rp_open_regular_file(const char *path, int *descriptor, struct stat *facts) {
  /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
  *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (*descriptor < 0) return rp_system_error();
  const rp_status status = check_regular(*descriptor, facts);
  if (status != RP_OK) close(*descriptor);
  return status;
}

rp_file_stamp rp_stamp_of(const struct stat *facts) {
  const uint64_t numbers[] = {facts->st_dev,
                              facts->st_ino,
                              (uint64_t)facts->st_size,
                              (uint64_t)facts->st_mtim.tv_sec,
                              (uint64_t)facts->st_mtim.tv_nsec,
                              (uint64_t)facts->st_ctim.tv_sec,
                              (uint64_t)facts->st_ctim.tv_nsec};
  return rp_fingerprint64(numbers, sizeof numbers) | 1;
}

bool rp_has_same_contents(const struct stat *a, const struct stat *b) {
  return a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
         a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

rp_status rp_report_changed_file(void) {
  return RP_FAIL(RP_INVALID,
                 "the model's file has changed since it was opened, or cannot be read; load it "
                 "again, and replace a file that is in use by renaming another to its name");
}

/* macOS refuses to read 2 GB or more at once. */
rp_status rp_read_at(int descriptor, void *to, size_t bytes, size_t offset) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t count = pread(descriptor, (char *)to + done,
                                RP_MIN(bytes - done, (size_t)1 << 30), (off_t)(offset + done));
    if (count == 0) return rp_report_changed_file();
    if (count < 0 && errno != EINTR) return rp_system_error();
    if (count > 0) done += (size_t)count;
  }
  return RP_OK;
}

rp_status rp_read_whole_file(int descriptor, const struct stat *facts, rp_mapping *contents) {
  const size_t size = (size_t)facts->st_size;
  if (size == 0) return RP_OK;
  uint8_t *bytes = rp_map_pages(size);
  if (!bytes) return rp_system_error();
  *contents = (rp_mapping){bytes, size};
  rp_prefault(bytes, size);
  RP_TRY(rp_read_at(descriptor, bytes, size, 0));
  struct stat now;
  if (fstat(descriptor, &now) != 0) return rp_system_error();
  return rp_has_same_contents(facts, &now) ? RP_OK : rp_report_changed_file();
}
