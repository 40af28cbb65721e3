#include "text/context.h"

static rp_status report(rp_op_context *context, rp_status status, const char *message) {
  (void)context;
  return RP_FAIL(status, "%s", message);
}

static void *allocate(rp_op_context *context, size_t count, size_t size) {
  return rp_arena_take(((rp_text_context *)context)->arena, count, size);
}

static bool must_stop(const rp_op_context *context) {
  (void)context;
  return false;
}

rp_text_context rp_text_context_in(rp_arena *arena) {
  static const rp_op_host host = {
      .size = sizeof host, .fail = report, .allocate = allocate, .must_stop = must_stop};
  return (rp_text_context){{.host = &host}, arena};
}
