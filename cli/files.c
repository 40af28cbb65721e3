#include "files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/program.h"

enum { FIRST_READ_BYTES = 1 << 16 };

static exit_code read_stream(FILE *file, const char *path, file_bytes *contents) {
  struct stat facts;
  const off_t expected =
      fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : 0;
  for (size_t room = (size_t)expected + FIRST_READ_BYTES;; room += room / 2) {
    if (expected > MOST_FILE_BYTES || contents->size > MOST_FILE_BYTES)
      return FAIL(BAD_INPUT, "%s: it has more than %d bytes", path, MOST_FILE_BYTES);
    char *grown = realloc(contents->data, room + 1);
    if (!grown) return FAIL(SYSTEM_FAILURE, "%s: out of memory", path);
    contents->data = grown;
    contents->size += fread(grown + contents->size, 1, room - contents->size, file);
    grown[contents->size] = '\0';
    if (ferror(file)) return FAIL(BAD_INPUT, "%s: %s", path, strerror(errno));
    if (feof(file)) return SUCCESS;
  }
}

exit_code read_file(const char *path, file_bytes *contents) {
  *contents = (file_bytes){0};
  FILE *file = fopen(path, "rb");
  if (!file) return FAIL(BAD_INPUT, "%s: %s", path, strerror(errno));
  const exit_code code = read_stream(file, path, contents);
  fclose(file);
  return code;
}

static exit_code fail_to_write(const char *path, int error) {
  return FAIL(SYSTEM_FAILURE, "cannot write %s: %s", path, strerror(error));
}

exit_code join_path(char path[RP_PATH_BYTES], const char *folder, const char *name,
                    const char *suffix) {
  const char *slash = rp_has_suffix(folder, "/") ? "" : "/";
  if (snprintf(path, RP_PATH_BYTES, "%s%s%s%s", folder, slash, name, suffix) < RP_PATH_BYTES)
    return SUCCESS;
  return FAIL(SYSTEM_FAILURE, "%s: %s", folder, strerror(ENAMETOOLONG));
}

exit_code make_folders(const char *folder) {
  char path[RP_PATH_BYTES];
  if (snprintf(path, sizeof path, "%s", folder) >= RP_PATH_BYTES)
    return fail_to_write(folder, ENAMETOOLONG);
  for (char *end = strpbrk(path, RP_SEPARATORS); end; end = strpbrk(end + 1, RP_SEPARATORS)) {
    const char separator = *end;
    *end = '\0';
    rp_make_folder(path); /* a failure that matters is reported below */
    *end = separator;
  }
  return rp_is_folder(path) || rp_make_folder(path) || errno == EEXIST
             ? SUCCESS
             : fail_to_write(folder, errno);
}

exit_code atomic_file_open(atomic_file *self, const char *path) {
  static int count;
  int folder_length = (int)strlen(path);
  while (folder_length && !strchr(RP_SEPARATORS, path[folder_length - 1])) folder_length--;
  if (snprintf(self->path, RP_PATH_BYTES, "%s", path) >= RP_PATH_BYTES ||
      snprintf(self->own_path, RP_PATH_BYTES, "%.*s.redpoll.%ld.%d.part", folder_length, path,
               (long)getpid(), count++) >= RP_PATH_BYTES)
    return fail_to_write(path, ENAMETOOLONG);
  struct stat facts;
  const bool is_there = stat(path, &facts) == 0;
  if (is_there && S_ISDIR(facts.st_mode)) return fail_to_write(path, EISDIR);
  /* Renaming would replace a device or a pipe instead of writing to it. */
  if (is_there && !S_ISREG(facts.st_mode))
    return FAIL(SYSTEM_FAILURE, "cannot write %s: it is not an ordinary file", path);
  self->file = fopen(self->own_path, "w+bx");
  self->exists = self->file != NULL;
  return self->exists ? SUCCESS : fail_to_write(path, errno);
}

exit_code atomic_file_finish(atomic_file *self) {
  FILE *file = self->file;
  if (!file) return SUCCESS;
  self->file = NULL;
  const bool is_written = rp_flush_to_disk(file) && !ferror(file);
  const int error = errno;
  if (fclose(file) != 0) return fail_to_write(self->path, errno);
  return is_written ? SUCCESS : fail_to_write(self->path, error);
}

exit_code atomic_file_close(atomic_file *self, exit_code so_far) {
  if (!self->exists) return so_far;
  if (so_far == SUCCESS) so_far = atomic_file_finish(self);
  if (so_far == SUCCESS && !rp_rename_over(self->own_path, self->path))
    so_far = fail_to_write(self->path, errno);
  if (self->file) fclose(self->file);
  if (so_far != SUCCESS) unlink(self->own_path);
  self->file = NULL;
  self->exists = false;
  return so_far;
}
