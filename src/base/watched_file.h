/* The contents of a file that others may overwrite or truncate at any time. A small file is read.
 * On Linux a large one is mapped: its bytes then change with the file, and read as zeros beyond its
 * end, so a reader checks afterwards whether it has changed. Renaming or deleting a file is no
 * change. Windows maps it and keeps writers out, and other systems read it. */
#ifndef RP_BASE_WATCHED_FILE_H
#define RP_BASE_WATCHED_FILE_H

#include "base/files.h"

typedef struct rp_mapping {
  const uint8_t *bytes; /* NULL for an empty file */
  size_t size;
} rp_mapping;

/* Offsets within some memory. */
typedef struct rp_extent {
  size_t start, end;
} rp_extent;

typedef struct rp_watched_file {
  rp_mapping contents;
  struct rp_file_watch *watch; /* NULL unless the contents are mapped */
} rp_watched_file;

/* On failure there is nothing to close. A zeroed file can be closed too. */
rp_status rp_watched_file_open(const char *path, rp_watched_file *file);
void rp_watched_file_close(rp_watched_file *file);

static inline bool rp_watched_file_maps(const rp_watched_file *file, const void *address) {
  return file->watch && (uintptr_t)address - (uintptr_t)file->contents.bytes < file->contents.size;
}

/* Of a mapped file as it was opened, or 0. */
rp_file_stamp rp_watched_file_stamp(const rp_watched_file *file);

/* Replaces the pages around these extents of a mapped file, whose starts ascend, by copies, at the
 * same addresses. Once only, and before another thread has the file. */
rp_status rp_watched_file_detach(rp_watched_file *file, const rp_extent *extents, size_t count);

/* Gives back the memory behind the whole pages of a range; reading it again still works. A range
 * that is not mapped is left alone. */
void rp_watched_file_evict(const rp_watched_file *file, const void *data, size_t bytes);

/* Fails with RP_INVALID once the file has changed, and from then on. Any thread may ask. */
rp_status rp_watched_file_check(const rp_watched_file *file);

/* A thread reads mapped bytes between these two calls, and trusts them only if the second
 * succeeds. If the first already fails, do not call the second. */
typedef struct rp_file_reading {
  bool blocked_bus_errors;
} rp_file_reading;
rp_status rp_watched_file_begin(const rp_watched_file *file, rp_file_reading *reading);
rp_status rp_watched_file_end(const rp_watched_file *file, rp_file_reading reading);

#endif
