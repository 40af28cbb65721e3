#include "base/status.h"

static _Thread_local char message[RP_MESSAGE_BYTES];

const char *rp_error_message(void) { return message; }

void rp_set_error_message(const char *text) {
  const size_t length = text ? strnlen(text, sizeof message - 1) : 0;
  if (length) memmove(message, text, length);
  message[length] = '\0';
}
