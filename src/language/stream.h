/* Turns the bytes of generated tokens into pieces of whole UTF-8, and ends them before a stop. */
#ifndef RP_LANGUAGE_STREAM_H
#define RP_LANGUAGE_STREAM_H

#include "text/context.h"

/* Set the first fields, and zero the rest. The stops are valid UTF-8, and none is empty. */
typedef struct rp_text_stream {
  rp_op_context *context;
  const rp_string *stops;
  size_t stop_count;
  rp_list bytes;   /* that are not yet a whole character; the caller appends to them */
  rp_list text;    /* a byte that is part of no character has become U+FFFD */
  size_t released; /* so much of the text can no longer become part of a stop */
  bool has_stopped;
} rp_text_stream;

/* Takes in the bytes. At the end, it holds nothing back. */
rp_status rp_advance_stream(rp_text_stream *self, bool is_at_end);

#endif
