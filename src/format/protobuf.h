/* Reads Protocol Buffers without trusting them. Reading past a message's end sets the damage flag,
 * which ends every loop over fields, so a caller looks at the flag once at the end. */
#ifndef RP_FORMAT_PROTOBUF_H
#define RP_FORMAT_PROTOBUF_H

#include <string.h>

#include "redpoll/types.h"

enum { RP_PB_VARINT = 0, RP_PB_FIXED64 = 1, RP_PB_DELIMITED = 2, RP_PB_FIXED32 = 5 };

/* What is left of a message. */
typedef struct rp_pb_message {
  rp_string rest;
  bool *is_damaged;
} rp_pb_message;

typedef struct rp_pb_field {
  uint64_t number, wire_type;
  uint64_t bits;         /* of a varint or a fixed value */
  rp_pb_message content; /* of a delimited one; otherwise it is empty */
} rp_pb_field;

static inline bool rp_pb_has_more(const rp_pb_message *in) {
  return in->rest.size > 0 && !*in->is_damaged;
}

static inline rp_string rp_pb_take(rp_pb_message *in, uint64_t bytes) {
  *in->is_damaged |= bytes > in->rest.size;
  const rp_string taken = {in->rest.data, *in->is_damaged ? 0 : (size_t)bytes};
  in->rest = (rp_string){in->rest.data + taken.size, in->rest.size - taken.size};
  return taken;
}

static inline uint64_t rp_pb_fixed(rp_pb_message *in, size_t bytes) {
  uint64_t bits = 0;
  const rp_string taken = rp_pb_take(in, bytes);
  memcpy(&bits, taken.data, taken.size);
  return bits;
}

static inline uint64_t rp_pb_varint(rp_pb_message *in) {
  uint64_t bits = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const uint64_t byte = rp_pb_fixed(in, 1);
    bits |= (byte & 0x7F) << shift;
    if (byte < 0x80) return bits;
  }
  *in->is_damaged = true;
  return 0;
}

static inline bool rp_pb_next(rp_pb_message *in, rp_pb_field *found) {
  if (!rp_pb_has_more(in)) return false;
  const uint64_t tag = rp_pb_varint(in);
  *found = (rp_pb_field){tag >> 3, tag & 7, 0, {{"", 0}, in->is_damaged}};
  switch (found->wire_type) {
    case RP_PB_VARINT: found->bits = rp_pb_varint(in); break;
    case RP_PB_FIXED64: found->bits = rp_pb_fixed(in, sizeof(uint64_t)); break;
    case RP_PB_FIXED32: found->bits = rp_pb_fixed(in, sizeof(uint32_t)); break;
    case RP_PB_DELIMITED: found->content.rest = rp_pb_take(in, rp_pb_varint(in)); break;
    default: *in->is_damaged = true;
  }
  return !*in->is_damaged;
}

/* The last field of this number. One that is absent has number 0, no bits and no content. */
static inline rp_pb_field rp_pb_find(rp_pb_message in, uint64_t number) {
  rp_pb_field found = {.content = {{"", 0}, in.is_damaged}};
  for (rp_pb_field each; rp_pb_next(&in, &each);) {
    if (each.number == number) found = each;
  }
  return found;
}

static inline float rp_pb_float(rp_pb_field field) {
  float real;
  memcpy(&real, &field.bits, sizeof real);
  return real;
}

#endif
