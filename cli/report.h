/* Exit codes, messages, and text that is safe to show. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <stdio.h>

#include "redpoll/redpoll.h"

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

/* Writes UTF-8 text as it is, except that control characters, marks that reorder text and invalid
 * bytes become \xNN. Everything that comes from a model or a file goes through these. */
void print_bytes(FILE *stream, const char *text, size_t size);
void print_text(FILE *stream, const char *text);

/* The same within quotes. JSON keeps every character, and has U+FFFD for an invalid byte. In a
 * label of Graphviz, nothing is markup. */
void print_json_string(FILE *stream, rp_string text);
void print_dot_text(FILE *stream, const char *text);

/* The length of the start of the text that is UTF-8. */
size_t utf8_length(rp_string text);

static inline rp_string string_of(const char *text) { return (rp_string){text, strlen(text)}; }

/* A line on stderr, through print_text. */
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

/* Reports an assumption in the same way. The files of a folder cause the same assumptions, so a
 * line that has just been shown is not repeated. */
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

/* Draws a bar on stderr if that is a terminal. Any message, and clear_progress, erases it. */
void show_progress(size_t done, size_t total);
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

/* Zeroed memory, or NULL after a report. */
void *allocate(size_t count, size_t size);

#endif
