#include "base/status.h"

enum { PREFIX_BYTES = 512 };

static _Thread_local char message[RP_MESSAGE_BYTES];

const char *rp_error_message(void) { return message; }

void rp_error_set(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
}

void rp_error_prefix(const char *format, ...) {
  char prefix[PREFIX_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(prefix, sizeof prefix, format, arguments);
  va_end(arguments);
  const size_t length = strlen(prefix);
  memmove(message + length, message, sizeof message - length - 1);
  memcpy(message, prefix, length);
}

void rp_error_append(const char *format, ...) {
  const size_t length = strlen(message);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message + length, sizeof message - length, format, arguments);
  va_end(arguments);
}
