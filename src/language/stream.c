#include "language/stream.h"

#include "ops/portable/utf8.h"
#include "text/text_file.h"

/* Ill-formed bytes that reach the end are the start of a character, unless they cannot start one.
 */
static bool may_be_completed(rp_string bytes, size_t start, size_t end) {
  const uint8_t first = (uint8_t)bytes.data[start];
  return end == bytes.size && first >= 0xC2 && first <= 0xF4;
}

static rp_status take_characters(rp_text_stream *self, bool is_at_end) {
  const rp_string bytes = rp_bytes_since(&self->bytes, 0);
  size_t at = 0;
  for (size_t end = 0; at < bytes.size; at = end) {
    const bool is_valid = rp_utf8_next(bytes, &end) != RP_NOT_UTF8;
    if (!is_valid && !is_at_end && may_be_completed(bytes, at, end)) break;
    RP_TRY(rp_bytes_append(self->context, &self->text,
                           is_valid ? rp_text_between(bytes, at, end) : rp_string_from("\uFFFD")));
  }
  self->bytes.count -= at;
  if (self->bytes.count) memmove(self->bytes.items, bytes.data + at, self->bytes.count);
  return RP_OK;
}

rp_status rp_advance_stream(rp_text_stream *self, bool is_at_end) {
  RP_TRY(take_characters(self, is_at_end));
  const rp_string text = rp_bytes_since(&self->text, 0);
  size_t held = text.size;
  for (size_t at = self->released; at < text.size && !self->has_stopped; at++) {
    for (size_t i = 0; i < self->stop_count; i++) {
      const rp_string *stop = &self->stops[i];
      if (memcmp(text.data + at, stop->data, RP_MIN(stop->size, text.size - at)) != 0) continue;
      if (stop->size <= text.size - at) {
        self->has_stopped = true;
        held = self->text.count = at;
      } else if (!is_at_end) {
        held = RP_MIN(held, at);
      }
    }
  }
  self->released = held;
  return RP_OK;
}
