#include "format/byte_writer.h"

void rp_write_bytes(rp_writer *to, const void *bytes, size_t count) {
  if (*to->has_failed || count == 0) return;
  if (count > to->capacity - to->size) {
    const size_t capacity = rp_size_add(rp_size_add(to->size, count), to->size + 64);
    char *larger = rp_arena_take(to->memory, capacity, 1);
    *to->has_failed = !larger;
    if (!larger) return;
    if (to->size) memcpy(larger, to->bytes, to->size);
    to->bytes = larger;
    to->capacity = capacity;
  }
  memcpy(to->bytes + to->size, bytes, count);
  to->size += count;
}

void rp_write_varint(rp_writer *to, uint64_t value) {
  uint8_t bytes[10];
  size_t count = 0;
  for (; value >= 0x80; value >>= 7) bytes[count++] = (uint8_t)(value | 0x80);
  bytes[count++] = (uint8_t)value;
  rp_write_bytes(to, bytes, count);
}

void rp_write_number_field(rp_writer *to, unsigned number, uint64_t value) {
  rp_write_varint(to, number << 3 | RP_PB_VARINT);
  rp_write_varint(to, value);
}

void rp_write_delimited_field(rp_writer *to, unsigned number, rp_string content) {
  rp_write_varint(to, number << 3 | RP_PB_DELIMITED);
  rp_write_varint(to, content.size);
  rp_write_bytes(to, content.data, content.size);
}
