/* A helper's side of protocol.h. */
#ifndef MEDIA_HELPER_H
#define MEDIA_HELPER_H

#include <stdbool.h>
#include <stddef.h>

#include "protocol.h"

/* Each helper defines these. The bytes end in a NUL that the size leaves out. `serve` sends the
 * answers itself, but for a failure, of which it returns the reason. */
void start_library(void);
const char *serve(const media_message *request, const char *bytes);

/* Ends the program if the command has gone. */
void answer(media_message message, const void *bytes);

/* Formats a reason, which lasts until the next. */
__attribute__((format(printf, 1, 2))) const char *reason(const char *format, ...);

/* A reason, or NULL if a picture may have this size. */
const char *check_size(int width, int height);

#endif
