/* What the POSIX sources share. */
#ifndef RP_BASE_POSIX_DESCRIPTORS_H
#define RP_BASE_POSIX_DESCRIPTORS_H

#include <sys/stat.h>

#include "base/watched_file.h"

#if defined(__APPLE__)
#define st_atim st_atimespec
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

/* Makes errno the message, and returns RP_SYSTEM_ERROR. */
rp_status rp_system_error(void);

/* Opens a file for reading, and fails unless its size fits the address space. */
rp_status rp_open_regular_file(const char *path, int *descriptor, struct stat *facts);

/* Never 0. */
rp_file_stamp rp_stamp_of(const struct stat *facts);

/* Judges by the size and the modification time. */
bool rp_has_same_contents(const struct stat *a, const struct stat *b);

/* Sets the message for a file that has changed, and returns RP_INVALID. */
rp_status rp_report_changed_file(void);

/* A file that ends before these bytes do has changed. */
rp_status rp_read_at(int descriptor, void *to, size_t bytes, size_t offset);

/* Reads a file into pages of rp_map_pages, which the caller unmaps even after a failure. */
rp_status rp_read_whole_file(int descriptor, const struct stat *facts, rp_mapping *contents);

#endif
