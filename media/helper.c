#include "helper.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* FFmpeg's vector code reads a little past the end of a picture. */
enum { SPARE_BYTES = 64 };

void answer(media_message message, const void *bytes) {
  if (fwrite(&message, sizeof message, 1, stdout) != 1 ||
      (message.size && fwrite(bytes, message.size, 1, stdout) != 1) || fflush(stdout) != 0)
    _Exit(EXIT_FAILURE);
}

const char *reason(const char *format, ...) {
  static char text[1024];
  va_list arguments;
  va_start(arguments, format);
  /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the file is checked twice in one run. */
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return text;
}

const char *check_size(int width, int height) {
  if (width > 0 && height > 0 && (int64_t)width * height <= MEDIA_MOST_PIXELS) return NULL;
  return reason("it has %d x %d pixels, and the limit is %d in all", width, height,
                MEDIA_MOST_PIXELS);
}

int main(void) {
  /* Ctrl-C reaches this program too, and the command may still want its video finished. */
  signal(SIGINT, SIG_IGN);
  start_library();
  for (media_message request; fread(&request, sizeof request, 1, stdin) == 1;) {
    char *bytes = calloc((size_t)request.size + SPARE_BYTES, 1);
    if (!bytes || fread(bytes, 1, request.size, stdin) != request.size) _Exit(EXIT_FAILURE);
    const char *problem = serve(&request, bytes);
    if (problem) answer((media_message){MEDIA_FAILED, .size = (uint32_t)strlen(problem)}, problem);
    free(bytes);
  }
  _Exit(EXIT_SUCCESS);
}
