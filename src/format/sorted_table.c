#include "format/sorted_table.h"

#include <limits.h>
#include <stdlib.h>

/* A block is followed by a byte for its compression, and by the checksum of both. */
enum { TRAILER_BYTES = 5, HANDLES_BYTES = 40, FOOTER_BYTES = HANDLES_BYTES + 8 };
static const uint64_t magic = 0xdb4775248b80fb57U;

uint32_t rp_masked_checksum(rp_string bytes) {
  uint32_t table[256], sum = UINT32_MAX;
  for (uint32_t byte = 0; byte < 256; byte++) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; bit++)
      table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0x82f63b78U;
  }
  for (size_t i = 0; i < bytes.size; i++)
    sum = sum >> 8 ^ table[(uint8_t)sum ^ (uint8_t)bytes.data[i]];
  return (~sum >> 15 | ~sum << 17) + 0xa282ead8U;
}

static int compare(rp_string a, rp_string b) {
  const int order = a.size && b.size ? memcmp(a.data, b.data, RP_MIN(a.size, b.size)) : 0;
  return order ? order : (a.size > b.size) - (a.size < b.size);
}

/* ---- Writing ---- */

static int by_key(const void *a, const void *b) {
  return compare(((const rp_table_item *)a)->key, ((const rp_table_item *)b)->key);
}

/* No key shares a start with the one before it, and the only restart point is the first entry. The
 * block's offset and size are added to `handle`. */
static void write_block(rp_writer *to, const rp_table_item *items, size_t count,
                        rp_writer *handle) {
  const size_t start = to->size;
  for (const rp_table_item *item = items; item < items + count; item++) {
    rp_write_varint(to, 0);
    rp_write_varint(to, item->key.size);
    rp_write_varint(to, item->value.size);
    rp_write_bytes(to, item->key.data, item->key.size);
    rp_write_bytes(to, item->value.data, item->value.size);
  }
  rp_write_bytes(to, (uint32_t[]){0, 1}, 2 * sizeof(uint32_t));
  rp_write_varint(handle, start);
  rp_write_varint(handle, to->size - start);
  rp_write_bytes(to, "", 1);
  const uint32_t checksum =
      rp_masked_checksum((rp_string){rp_written(to).data + start, to->size - start});
  rp_write_bytes(to, &checksum, sizeof checksum);
}

/* Each item has a block of its own, so that reading one reads no other. */
rp_status rp_write_table(rp_writer *to, rp_table_item *items, size_t count) {
  rp_table_item *index = rp_arena_take(to->memory, count, sizeof *index);
  RP_HAVE(index);
  qsort(items, count, sizeof *items, by_key);
  for (size_t i = 0; !*to->has_failed && i < count; i++) {
    RP_CHECK(i == 0 || by_key(&items[i - 1], &items[i]) != 0, "two tensors have the same name");
    RP_SUPPORT(items[i].value.size < INT32_MAX,
               "a tensor of 2 GB or more does not fit this format");
    rp_writer handle = rp_writer_like(to);
    write_block(to, &items[i], 1, &handle);
    index[i] = (rp_table_item){items[i].key, rp_written(&handle)};
  }
  rp_writer footer = rp_writer_like(to);
  write_block(to, index, 0, &footer);
  write_block(to, index, count, &footer);
  rp_write_bytes(&footer, (char[HANDLES_BYTES]){0}, HANDLES_BYTES - footer.size);
  rp_write_bytes(&footer, &magic, sizeof magic);
  rp_write_bytes(to, footer.bytes, footer.size);
  return *to->has_failed ? RP_OUT_OF_MEMORY : RP_OK;
}

/* ---- Reading ---- */

static uint64_t size_of(FILE *file) {
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
  return size > 0 ? (uint64_t)size : 0;
}

rp_status rp_read_part(FILE *file, uint64_t offset, uint64_t size, rp_arena *memory,
                       rp_string *part) {
  const uint64_t total = size_of(file);
  RP_CHECK(offset <= total && size <= total - offset, "it is cut short");
  char *bytes = rp_arena_take(memory, (size_t)size, 1);
  RP_HAVE(bytes);
  if (fseek(file, (long)offset, SEEK_SET) != 0 || fread(bytes, 1, (size_t)size, file) != size)
    return RP_FAIL(RP_SYSTEM_ERROR, "it cannot be read");
  *part = (rp_string){bytes, (size_t)size};
  return RP_OK;
}

/* Reads the block that a handle names, and gives its entries without the restart points. */
static rp_status read_block(FILE *file, rp_pb_message *handle, rp_arena *memory,
                            rp_string *entries) {
  const uint64_t offset = rp_pb_varint(handle), size = rp_pb_varint(handle);
  uint32_t checksum, restarts;
  RP_CHECK(!*handle->is_damaged && size >= sizeof restarts && size < LONG_MAX,
           "its index is damaged");
  RP_TRY(rp_read_part(file, offset, size + TRAILER_BYTES, memory, entries));
  entries->size -= TRAILER_BYTES;
  const char *trailer = entries->data + entries->size;
  memcpy(&checksum, trailer + 1, sizeof checksum);
  memcpy(&restarts, trailer - sizeof restarts, sizeof restarts);
  RP_CHECK(checksum == rp_masked_checksum((rp_string){entries->data, entries->size + 1}),
           "a checksum shows that it is damaged");
  RP_SUPPORT(*trailer == 0, "it is compressed, which is not supported");
  RP_CHECK(restarts < entries->size / sizeof restarts, "a block is damaged");
  entries->size -= (restarts + (size_t)1) * sizeof restarts;
  return RP_OK;
}

/* An entry gives how much of the last key it keeps, and then the rest of its own. */
static rp_status seek_in_block(FILE *file, rp_pb_message *handle, rp_string key, rp_arena *memory,
                               rp_table_item *item) {
  rp_pb_message in = {.is_damaged = handle->is_damaged};
  RP_TRY(read_block(file, handle, memory, &in.rest));
  char *bytes = rp_arena_take(memory, RP_MIN(in.rest.size, key.size) + 1, 1);
  RP_HAVE(bytes);
  const size_t room = RP_MIN(in.rest.size, key.size) + 1;
  *item = (rp_table_item){0};
  for (uint64_t size = 0; rp_pb_has_more(&in);) {
    const uint64_t kept = rp_pb_varint(&in), added = rp_pb_varint(&in),
                   value_size = rp_pb_varint(&in);
    const rp_string rest = rp_pb_take(&in, added), value = rp_pb_take(&in, value_size);
    RP_CHECK(!*in.is_damaged && kept <= size, "a block is damaged");
    if (kept < room) memcpy(bytes + kept, rest.data, RP_MIN(rest.size, room - (size_t)kept));
    size = kept + rest.size;
    const rp_string own = {bytes, (size_t)RP_MIN(size, room)};
    if (compare(own, key) < 0) continue;
    *item = (rp_table_item){own, value};
    break;
  }
  return RP_OK;
}

rp_status rp_seek_in_table(FILE *file, rp_string key, rp_arena *memory, rp_table_item *item) {
  bool is_damaged = false;
  rp_pb_message handle = {.is_damaged = &is_damaged};
  const uint64_t size = size_of(file);
  RP_CHECK(size >= FOOTER_BYTES, "it is too short for a checkpoint");
  RP_TRY(rp_read_part(file, size - FOOTER_BYTES, FOOTER_BYTES, memory, &handle.rest));
  RP_CHECK(memcmp(handle.rest.data + HANDLES_BYTES, &magic, sizeof magic) == 0,
           "it is not a checkpoint, or is cut short");
  /* The first handle is that of filters, which TensorFlow does not write. */
  for (int i = 0; i < 2; i++) rp_pb_varint(&handle);
  RP_TRY(seek_in_block(file, &handle, key, memory, item));
  if (!item->key.data) return RP_OK;
  handle.rest = item->value;
  return seek_in_block(file, &handle, key, memory, item);
}
