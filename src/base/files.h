/* Paths and files. Models are read through watched_file.h. */
#ifndef RP_BASE_FILES_H
#define RP_BASE_FILES_H

#include <stdio.h>

#include "base/status.h"

enum { RP_PATH_BYTES = 4096 };

/* The characters that part folders. A slash does so everywhere. */
#if defined(_WIN32)
#define RP_SEPARATORS "/\\"
#else
#define RP_SEPARATORS "/"
#endif

bool rp_is_folder(const char *path);

/* For reading. NULL, without a message, unless it is an ordinary file that can be read. */
FILE *rp_open_ordinary_file(const char *path);

/* Puts the working folder before a relative path. `absolute` holds RP_PATH_BYTES. */
rp_status rp_absolute_path(const char *path, char *absolute);

/* The absolute path of something that exists, with every link followed. */
rp_status rp_real_path(const char *path, char *real);

/* The real path of the existing file `name`, which is relative to `folder`. Fails if either the
 * name or a link leads out of the folder. */
rp_status rp_find_within(const char *folder, const char *name, char *real);

/* Likewise for a file that is to be replaced or made. Its own folder must exist. */
rp_status rp_place_within(const char *folder, const char *name, char *real);

/* Redpoll's place among the user's caches, which need not exist yet. False if the environment names
 * none. `folder` holds RP_PATH_BYTES. */
bool rp_user_cache_folder(char *folder);

/* Stands for one state of one file: any write to it gives another stamp. 0 means unknown. */
typedef uint64_t rp_file_stamp;

/* Replaces a file atomically by these parts, and creates its folders. Only its owner can read it,
 * but on Windows, where it has its folder's rights. If `stamp` is not NULL, the file is on the disk
 * when this returns, and that is its stamp. */
rp_status rp_replace_file(const char *path, const rp_string *parts, size_t count,
                          rp_file_stamp *stamp);

/* An ordinary file in a folder. A later time of modification is a larger number. */
typedef struct rp_folder_entry {
  const char *name;
  uint64_t bytes, modified;
} rp_folder_entry;

/* Calls `visit` for each that can be read, in no order. The entry lasts for that call. */
void rp_list_folder(const char *folder, void (*visit)(const rp_folder_entry *, void *), void *user);

bool rp_remove_file(const char *path);

/* Creates the folders of a file, and fails unless rp_replace_file could write there. */
rp_status rp_check_writable(const char *path);

#endif
