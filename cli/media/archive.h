/* Zip archives: .npz files, and the files packed at the end of a model. */
#ifndef CLI_MEDIA_ARCHIVE_H
#define CLI_MEDIA_ARCHIVE_H

#include "../files.h"

typedef struct archive archive;

/* Whether this build has cli/media. */
bool has_media_libraries(void);

/* Borrows the bytes and the name. Gives NULL, without failing, if there is no archive in them.
 * Damage, here or in archive_read, is `if_bad`. */
exit_code archive_open(const char *name, rp_string bytes, exit_code if_bad, archive **opened);

/* The members are listed from index 0 until one is NULL. `self` may be NULL. */
const char *archive_name(const archive *self, size_t index);

/* The data must be freed even after a failure. */
exit_code archive_read(const archive *self, const char *member, file_bytes *contents);

/* Nothing happens to `path` until archive_commit. */
exit_code archive_create(const char *path, archive **created);

/* Adds what `write` makes of the tensor. */
typedef exit_code tensor_writer(FILE *file, const rp_tensor *tensor);
exit_code archive_add(archive *self, const char *member, tensor_writer *write,
                      const rp_tensor *tensor);
exit_code archive_commit(archive *self);

/* NULL is allowed. */
void archive_close(archive *self);

#endif
