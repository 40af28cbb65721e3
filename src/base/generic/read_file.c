/* Watched files on a POSIX system other than Linux. A mapping there could change unnoticed, so even
 * a large file is read. */
#include <unistd.h>

#include "base/pages.h"
#include "base/posix/descriptors.h"

rp_status rp_watched_file_open(const char *path, rp_watched_file *file) {
  *file = (rp_watched_file){0};
  int descriptor;
  struct stat facts;
  RP_TRY(rp_open_regular_file(path, &descriptor, &facts));
  const rp_status status = rp_read_whole_file(descriptor, &facts, &file->contents);
  close(descriptor);
  if (status != RP_OK) rp_watched_file_close(file);
  return status;
}

void rp_watched_file_close(rp_watched_file *file) {
  if (file->contents.bytes) rp_unmap_pages((void *)file->contents.bytes, file->contents.size);
  *file = (rp_watched_file){0};
}

rp_file_stamp rp_watched_file_stamp(const rp_watched_file *file) {
  (void)file;
  return 0;
}

void rp_watched_file_evict(const rp_watched_file *file, const void *data, size_t bytes) {
  (void)file, (void)data, (void)bytes;
}
