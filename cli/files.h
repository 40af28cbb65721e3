/* Reads whole files, and writes files so that a failure leaves the old one as it was. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "base/files.h"
#include "report.h"

enum { MOST_FILE_BYTES = INT32_MAX };

/* Its owner frees `data`, which ends in a NUL that `size` leaves out. */
typedef struct file_bytes {
  char *data;
  size_t size;
} file_bytes;

static inline rp_string view_of(file_bytes contents) {
  return (rp_string){contents.data, contents.size};
}

/* The file may be a pipe. A failure is BAD_INPUT, and the data must be freed even then. */
exit_code read_file(const char *path, file_bytes *contents);

/* "FOLDER/NAMESUFFIX". */
exit_code join_path(char path[RP_PATH_BYTES], const char *folder, const char *name,
                    const char *suffix);

/* Creates a folder and any missing parents, like mkdir -p. */
exit_code make_folders(const char *folder);

/* A temporary file beside `path`, which atomically replaces it when complete. Zero it first. */
typedef struct atomic_file {
  FILE *file;
  char path[RP_PATH_BYTES], own_path[RP_PATH_BYTES];
  bool exists;
} atomic_file;

exit_code atomic_file_open(atomic_file *self, const char *path);

/* Closes the file, and reports any write that failed. */
exit_code atomic_file_finish(atomic_file *self);

/* If `so_far` is SUCCESS, finishes the file and puts it in place; otherwise removes it. Returns
 * the first failure. */
exit_code atomic_file_close(atomic_file *self, exit_code so_far);

#endif
