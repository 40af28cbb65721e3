#include "report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 8192, BAR_WIDTH = 30 };

static bool shows_bar;

static bool is_terminal(int descriptor) {
  const char *terminal = getenv("TERM");
  return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *style(const char *sequence) {
  const char *refusal = getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && !(refusal && *refusal) ? sequence : "";
}

void show_progress(size_t done, size_t total, const char *unit) {
  shows_bar = is_terminal(STDERR_FILENO);
  if (!shows_bar) return;
  fflush(stdout);
  char bar[BAR_WIDTH + 1] = {0};
  for (size_t i = 0; i < BAR_WIDTH; i++) bar[i] = i * total < done * BAR_WIDTH ? '#' : '.';
  fprintf(stderr, "\r[%s] %zu/%zu%s\33[K", bar, done, total, unit);
}

void clear_progress(void) {
  if (shows_bar) fputs("\r\33[K", stderr);
  shows_bar = false;
}

void report(const char *format, ...) {
  char message[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  clear_progress();
  fputs("redpoll: ", stderr);
  rp_print_text(stderr, message);
  fputc('\n', stderr);
}

exit_code check(rp_status status, exit_code if_invalid) {
  if (status == RP_OK) return SUCCESS;
  report("%s", rp_error_message());
  if (status == RP_INVALID) return if_invalid;
  return status == RP_UNSUPPORTED ? UNSUPPORTED_MODEL : SYSTEM_FAILURE;
}

exit_code check_task(rp_status status, const char *file) {
  static const exit_code codes[] = {BAD_MODEL, BAD_USAGE, BAD_INPUT, RUN_FAILURE};
  const rp_cause cause = rp_task_error_cause();
  if (status != RP_OK && cause == RP_CAUSE_INPUT && file) rp_error_prefix("%.400s: ", file);
  return check(status == RP_SYSTEM_ERROR && cause == RP_CAUSE_MODEL ? RP_INVALID : status,
               codes[cause]);
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size ? size : 1);
  if (!memory) report("out of memory");
  return memory;
}
