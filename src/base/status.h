/* Errors: functions return a status, and its message is kept in a thread-local buffer. */
#ifndef RP_BASE_STATUS_H
#define RP_BASE_STATUS_H

#include "redpoll/op.h"
#include "redpoll/redpoll.h"

/* Room for a list of every operator that a model could lack. Longer messages are cut. */
enum { RP_MESSAGE_BYTES = 4096 };

/* Replaces the message. */
__attribute__((cold, format(printf, 1, 2))) void rp_error_set(const char *format, ...);

/* Add to the front or the back of the message. */
__attribute__((cold, format(printf, 1, 2))) void rp_error_prefix(const char *format, ...);
__attribute__((cold, format(printf, 1, 2))) void rp_error_append(const char *format, ...);

/* Sets the message and has the value `status`. A macro, so that analysers see that value. */
#define RP_FAIL(status, ...) (rp_error_set(__VA_ARGS__), (status))

/* Returns RP_INVALID unless `condition` holds: the model or the caller is wrong. */
#define RP_CHECK(condition, ...)                               \
  do {                                                         \
    if (!(condition)) return RP_FAIL(RP_INVALID, __VA_ARGS__); \
  } while (0)

/* Returns RP_UNSUPPORTED unless `condition` holds: Redpoll lacks something. */
#define RP_SUPPORT(condition, ...)                                 \
  do {                                                             \
    if (!(condition)) return RP_FAIL(RP_UNSUPPORTED, __VA_ARGS__); \
  } while (0)

#endif
