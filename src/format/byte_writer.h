/* Builds bytes, Protocol Buffers among them. Running out of memory sets a flag and a message, and
 * makes later writes do nothing, so a caller looks at the flag once at the end. */
#ifndef RP_FORMAT_BYTE_WRITER_H
#define RP_FORMAT_BYTE_WRITER_H

#include "base/memory.h"
#include "format/protobuf.h"

typedef struct rp_writer {
  rp_arena *memory;
  bool *has_failed;
  char *bytes;
  size_t size, capacity;
} rp_writer;

/* An empty one that shares the memory and the flag. */
static inline rp_writer rp_writer_like(const rp_writer *other) {
  return (rp_writer){other->memory, other->has_failed, NULL, 0, 0};
}

static inline rp_string rp_written(const rp_writer *writer) {
  return (rp_string){writer->size ? writer->bytes : "", writer->size};
}

void rp_write_bytes(rp_writer *to, const void *bytes, size_t count);
void rp_write_varint(rp_writer *to, uint64_t value);

/* Fields of a message. */
void rp_write_number_field(rp_writer *to, unsigned number, uint64_t value);
void rp_write_delimited_field(rp_writer *to, unsigned number, rp_string content);

#endif
