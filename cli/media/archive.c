#include "archive.h"

#include <stdlib.h>
#include <zip.h>

struct archive {
  zip_t *zip;
  const char *name;
  exit_code if_bad;
};

bool has_media_libraries(void) { return true; }

static exit_code wrap(zip_t *zip, const char *name, exit_code if_bad, archive **result) {
  *result = allocate(1, sizeof **result);
  if (!*result) {
    zip_discard(zip);
    return SYSTEM_FAILURE;
  }
  **result = (archive){zip, name, if_bad};
  return SUCCESS;
}

exit_code archive_open(const char *name, rp_string bytes, exit_code if_bad, archive **opened) {
  *opened = NULL;
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t *source = zip_source_buffer_create(bytes.data, bytes.size, 0, &error);
  zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
  exit_code code = SUCCESS;
  if (zip) {
    code = wrap(zip, name, if_bad, opened);
  } else {
    zip_source_free(source);
    if (zip_error_code_zip(&error) != ZIP_ER_NOZIP)
      code = FAIL(if_bad, "%s: %s", name, zip_error_strerror(&error));
  }
  zip_error_fini(&error);
  return code;
}

const char *archive_name(const archive *self, size_t index) {
  return self ? zip_get_name(self->zip, index, 0) : NULL;
}

static exit_code fail_at(const archive *self, const char *member, const char *cause) {
  return FAIL(self->if_bad, "%s: %s: %s", self->name, member, cause);
}

exit_code archive_read(const archive *self, const char *member, file_bytes *contents) {
  *contents = (file_bytes){0};
  zip_stat_t facts;
  if (zip_stat(self->zip, member, 0, &facts) != 0)
    return fail_at(self, member, zip_strerror(self->zip));
  if (facts.size > MOST_FILE_BYTES) return fail_at(self, member, "it has more than 2 GB");
  *contents = (file_bytes){allocate((size_t)facts.size + 1, 1), (size_t)facts.size};
  if (!contents->data) return SYSTEM_FAILURE;
  zip_file_t *file = zip_fopen(self->zip, member, 0);
  if (!file) return fail_at(self, member, zip_strerror(self->zip));
  /* The checksum is only compared by a read at the end. */
  char beyond;
  const bool is_whole = zip_fread(file, contents->data, facts.size) == (zip_int64_t)facts.size &&
                        zip_fread(file, &beyond, 1) == 0;
  zip_fclose(file);
  return is_whole ? SUCCESS : fail_at(self, member, "it is damaged");
}

exit_code archive_create(const char *path, archive **created) {
  *created = NULL;
  /* Finds a path that cannot be written now, rather than after all the work. */
  atomic_file trial = {0};
  TRY(atomic_file_open(&trial, path));
  atomic_file_close(&trial, SYSTEM_FAILURE);
  zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
  return zip ? wrap(zip, path, SYSTEM_FAILURE, created)
             : FAIL(SYSTEM_FAILURE, "cannot write %s", path);
}

exit_code archive_add(archive *self, const char *member, tensor_writer *write,
                      const rp_tensor *tensor) {
  file_bytes contents = {0};
  FILE *memory = open_memstream(&contents.data, &contents.size);
  if (!memory) return FAIL(SYSTEM_FAILURE, "out of memory");
  exit_code code = write(memory, tensor);
  const bool is_written = !ferror(memory);
  if (fclose(memory) != 0 || !is_written) code = FAIL(SYSTEM_FAILURE, "out of memory");
  if (code != SUCCESS) free(contents.data);
  TRY(code);
  zip_source_t *source = zip_source_buffer(self->zip, contents.data, contents.size, true);
  if (!source) free(contents.data);
  const zip_int64_t index = source ? zip_file_add(self->zip, member, source, 0) : -1;
  if (index < 0) {
    zip_source_free(source);
    return fail_at(self, member, zip_strerror(self->zip));
  }
  zip_set_file_compression(self->zip, (zip_uint64_t)index, ZIP_CM_STORE, 0);
  return SUCCESS;
}

/* libzip writes a file beside the path and renames it. It deletes an archive without members. */
exit_code archive_commit(archive *self) {
  if (!archive_name(self, 0)) return SUCCESS;
  if (zip_close(self->zip) != 0)
    return FAIL(SYSTEM_FAILURE, "cannot write %s: %s", self->name, zip_strerror(self->zip));
  self->zip = NULL;
  return SUCCESS;
}

void archive_close(archive *self) {
  if (self && self->zip) zip_discard(self->zip);
  free(self);
}
