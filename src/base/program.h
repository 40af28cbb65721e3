/* What the `redpoll` command needs of the system, and the library does not. These go with the C
 * library's own files: paths are as fopen takes them, and a false result comes with errno. */
#ifndef RP_BASE_PROGRAM_H
#define RP_BASE_PROGRAM_H

#include <stdio.h>

#include "base/status.h"

/* Makes a terminal take UTF-8 and ANSI sequences until the program exits. */
void rp_prepare_terminal(void);

bool rp_make_folder(const char *path);

/* Waits until all that was written is on the disk. */
bool rp_flush_to_disk(FILE *file);

/* rename, which here replaces an existing file on every system. */
bool rp_rename_over(const char *from, const char *to);

/* Runs a program from the search path, between two files, and waits for it. `words` ends in NULL,
 * and none of them has a space or a quote. */
bool rp_run_filter(const char *const *words, FILE *input, FILE *output, bool *has_succeeded);

/* The most memory that this process has had resident, or 0 if that is not known. */
uint64_t rp_peak_memory(void);

#endif
