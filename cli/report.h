/* Exit codes and messages. All that comes from a model or a file is printed through text/escape.h.
 */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <stdio.h>

#include "redpoll/tasks.h"
#include "text/escape.h"
#include "text/text_file.h"

/* docs/cli.md and the help list these. */
typedef enum exit_code {
  SUCCESS = 0,
  SYSTEM_FAILURE = 1,
  BAD_USAGE = 2,
  BAD_MODEL = 3,
  UNSUPPORTED_MODEL = 4,
  BAD_INPUT = 5,
  RUN_FAILURE = 6,
  RESULTS_DIFFER = 7
} exit_code;

/* A line on stderr, through rp_print_text. */
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

/* Draws a bar on stderr if that is a terminal. Any message, and clear_progress, erases it. */
void show_progress(size_t done, size_t total, const char *unit);
void clear_progress(void);

/* An ANSI sequence such as "\33[1m" if stdout is a terminal and NO_COLOR is not set; otherwise "".
 */
const char *style(const char *sequence);

/* Prints an error message, and evaluates to `code`. */
#define FAIL(code, ...) (report(__VA_ARGS__), (code))

/* Returns from the calling function unless `call` gives SUCCESS. */
#define TRY(call)                         \
  do {                                    \
    const exit_code tried_ = (call);      \
    if (tried_ != SUCCESS) return tried_; \
  } while (0)

/* Reports the library's message unless `status` is RP_OK. RP_INVALID becomes `if_invalid`. */
exit_code check(rp_status status, exit_code if_invalid);

/* The same for the task API, which knows the cause. `file` is named if the input is at fault. */
exit_code check_task(rp_status status, const char *file);

/* Zeroed memory, or NULL after a report. */
void *allocate(size_t count, size_t size);

#endif
