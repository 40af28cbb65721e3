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

/* Whether the path itself is a symbolic link, or a junction. */
bool rp_is_link(const char *path);

/* Calls `visit` for each path that matches a shell's pattern, in order, until that gives false. On
 * Windows only the last part may have wildcards. */
void rp_expand_pattern(const char *pattern, bool (*visit)(const char *path, void *user),
                       void *user);

/* A program whose standard input and output are pipes to this one. */
typedef struct rp_process rp_process;

/* `words` ends in NULL, and none has a quote. A bare name is looked for beside this program, and on
 * POSIX systems then on the search path. NULL if it cannot be started. */
rp_process *rp_process_start(const char *const *words);

/* Both move all the bytes, or give false because the program has ended. */
bool rp_process_write(rp_process *process, const void *bytes, size_t size);
bool rp_process_read(rp_process *process, void *bytes, size_t size);

/* Kills the program, and waits for it. NULL is allowed. */
void rp_process_end(rp_process *process);

/* The most memory that this process has had resident, or 0 if that is not known. */
uint64_t rp_peak_memory(void);

#endif
