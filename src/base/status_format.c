/* These reach the message only through the public API, so that a library on top of Redpoll can link
 * a copy of them and still report through rp_error_message. */
#include "base/status.h"

enum { PREFIX_BYTES = 512 };

void rp_error_set(const char *format, ...) {
  char message[RP_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  rp_set_error_message(message);
}

void rp_error_prefix(const char *format, ...) {
  char prefix[PREFIX_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(prefix, sizeof prefix, format, arguments);
  va_end(arguments);
  rp_error_set("%s%s", prefix, rp_error_message());
}

void rp_error_append(const char *format, ...) {
  char suffix[RP_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(suffix, sizeof suffix, format, arguments);
  va_end(arguments);
  rp_error_set("%s%s", rp_error_message(), suffix);
}
