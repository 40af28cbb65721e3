/* The offsets are those of PKWARE's APPNOTE.TXT. */
#include "tasks/zip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "text/text_file.h"

enum { END_BYTES = 22, END_COUNT = 10, END_SIZE = 12, END_OFFSET = 16, END_COMMENT = 20 };
enum { LOCATOR_BYTES = 20, END64_BYTES = 56, END64_COUNT = 32, END64_SIZE = 40, END64_OFFSET = 48 };
enum { ENTRY_FLAGS = 8, ENTRY_METHOD = 10, ENTRY_CRC = 16, ENTRY_PACKED = 20, ENTRY_SIZE = 24 };
enum { ENTRY_NAME = 28, ENTRY_EXTRA = 30, ENTRY_COMMENT = 32, ENTRY_HEADER = 42, ENTRY_BYTES = 46 };
enum { HEADER_NAME = 26, HEADER_EXTRA = 28, HEADER_BYTES = 30 };
enum { STORED = 0, DEFLATED = 8, IS_ENCRYPTED = 1, ZIP64_EXTRA = 1 };
enum { FREE_BYTES = 64 << 20, MOST_RATIO = 20 };

static uint64_t number_at(const char *record, size_t offset, size_t width) {
  uint64_t value = 0;
  memcpy(&value, record + offset, width);
  return value;
}

/* NULL unless a record of this size and signature lies there. */
static const char *record_at(rp_string bytes, uint64_t at, size_t size, const char *signature) {
  if (at > bytes.size || size > bytes.size - at) return NULL;
  return memcmp(bytes.data + at, signature, 4) == 0 ? bytes.data + at : NULL;
}

static const char *find_end(rp_string bytes) {
  for (size_t after = 0; after <= UINT16_MAX && after + END_BYTES <= bytes.size; after++) {
    const char *end = record_at(bytes, bytes.size - END_BYTES - after, END_BYTES, "PK\5\6");
    if (end && number_at(end, END_COMMENT, 2) == after) return end;
  }
  return NULL;
}

/* A field that is all ones continues in the Zip64 block, in this order. */
static void read_extras(rp_string extras, rp_zip_member *member) {
  uint64_t *const fields[] = {&member->size, &member->packed_size, &member->header};
  for (size_t at = 0, end; at + 4 <= extras.size; at = end) {
    end = RP_MIN(at + 4 + (size_t)number_at(extras.data, at + 2, 2), extras.size);
    if (number_at(extras.data, at, 2) != ZIP64_EXTRA) continue;
    for (size_t i = 0, next = at + 4; i < RP_LENGTH(fields) && next + 8 <= end; i++) {
      if (*fields[i] != UINT32_MAX) continue;
      *fields[i] = number_at(extras.data, next, 8);
      next += 8;
    }
  }
}

static rp_status read_entry(rp_arena *arena, rp_string bytes, uint64_t *at, rp_zip_member *member) {
  const char *entry = record_at(bytes, *at, ENTRY_BYTES, "PK\1\2");
  RP_CHECK(entry, "its zip directory is damaged");
  const rp_string name = {entry + ENTRY_BYTES, (size_t)number_at(entry, ENTRY_NAME, 2)};
  const size_t extra_size = (size_t)number_at(entry, ENTRY_EXTRA, 2);
  *at += ENTRY_BYTES + name.size + extra_size + number_at(entry, ENTRY_COMMENT, 2);
  RP_CHECK(*at <= bytes.size, "its zip directory is damaged");
  *member = (rp_zip_member){.name = rp_copy_text(arena, name),
                            .header = number_at(entry, ENTRY_HEADER, 4),
                            .packed_size = number_at(entry, ENTRY_PACKED, 4),
                            .size = number_at(entry, ENTRY_SIZE, 4),
                            .crc = (uint32_t)number_at(entry, ENTRY_CRC, 4),
                            .method = (uint16_t)number_at(entry, ENTRY_METHOD, 2),
                            .flags = (uint16_t)number_at(entry, ENTRY_FLAGS, 2)};
  RP_HAVE(member->name);
  read_extras((rp_string){name.data + name.size, extra_size}, member);
  return RP_OK;
}

rp_status rp_zip_open(rp_arena *arena, rp_string bytes, rp_zip *zip) {
  *zip = (rp_zip){bytes,
                  .allowance = RP_MIN(FREE_BYTES + MOST_RATIO * (uint64_t)bytes.size, INT32_MAX)};
  const char *end = find_end(bytes);
  if (!end) return RP_OK;
  const char *end64 = record_at(bytes, (uint64_t)(end - bytes.data) - LOCATOR_BYTES - END64_BYTES,
                                END64_BYTES, "PK\6\6");
  const uint64_t count = end64 ? number_at(end64, END64_COUNT, 8) : number_at(end, END_COUNT, 2),
                 size = end64 ? number_at(end64, END64_SIZE, 8) : number_at(end, END_SIZE, 4),
                 offset = end64 ? number_at(end64, END64_OFFSET, 8) : number_at(end, END_OFFSET, 4),
                 directory_end = (uint64_t)((end64 ? end64 : end) - bytes.data);
  RP_CHECK(size <= directory_end && count <= size / ENTRY_BYTES, "its zip directory is damaged");
  rp_zip_member *members = rp_arena_take(arena, (size_t)count, sizeof *members);
  RP_HAVE(members);
  /* An archive that was appended to another file counts its offsets from its own start. */
  uint64_t at = directory_end - size;
  const uint64_t start = at - offset;
  for (size_t i = 0; i < count; i++) {
    RP_TRY(read_entry(arena, bytes, &at, &members[i]));
    members[i].header += start;
  }
  zip->members = members;
  zip->count = (size_t)count;
  return RP_OK;
}

const rp_zip_member *rp_zip_find(const rp_zip *zip, const char *name) {
  for (size_t i = zip->count; i-- > 0;) {
    if (strcmp(zip->members[i].name, name) == 0) return &zip->members[i];
  }
  return NULL;
}

rp_status rp_inflate(rp_string packed, bool is_raw, size_t size, rp_arena *arena,
                     rp_string *contents) {
  char *unpacked = rp_arena_take(arena, size, 1);
  RP_HAVE(unpacked);
  z_stream stream = {.next_in = (const Bytef *)packed.data,
                     .avail_in = (uInt)packed.size,
                     .next_out = (Bytef *)unpacked,
                     .avail_out = (uInt)size};
  if (inflateInit2(&stream, is_raw ? -MAX_WBITS : MAX_WBITS) != Z_OK)
    return RP_FAIL(RP_OUT_OF_MEMORY, "out of memory");
  const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  RP_CHECK(is_whole, "it is damaged");
  *contents = (rp_string){unpacked, stream.total_out};
  return RP_OK;
}

static rp_status unpack(rp_zip *zip, uint64_t size, rp_arena *arena, rp_string *contents) {
  RP_SUPPORT(size <= zip->allowance,
             "it unpacks to %llu bytes, and the limit for this file is %llu",
             (unsigned long long)size, (unsigned long long)zip->allowance);
  zip->allowance -= size;
  return rp_inflate(*contents, true, (size_t)size, arena, contents);
}

static rp_status locate(const rp_zip *zip, const rp_zip_member *member, rp_string *contents) {
  const char *header = record_at(zip->bytes, member->header, HEADER_BYTES, "PK\3\4");
  RP_CHECK(header, "it is damaged");
  const uint64_t start = member->header + HEADER_BYTES + number_at(header, HEADER_NAME, 2) +
                         number_at(header, HEADER_EXTRA, 2);
  RP_CHECK(start <= zip->bytes.size && member->packed_size <= zip->bytes.size - start,
           "it is damaged");
  *contents = (rp_string){zip->bytes.data + start, (size_t)member->packed_size};
  return RP_OK;
}

bool rp_zip_find_stored(const rp_zip *zip, const rp_zip_member *member, rp_string *contents) {
  return member->method == STORED && !(member->flags & IS_ENCRYPTED) &&
         locate(zip, member, contents) == RP_OK;
}

static rp_status read_member(rp_zip *zip, const rp_zip_member *member, rp_arena *arena,
                             rp_string *contents) {
  RP_SUPPORT(!(member->flags & IS_ENCRYPTED), "it is encrypted");
  RP_SUPPORT(member->method == STORED || member->method == DEFLATED,
             "it is compressed by method %d, and not by Deflate", member->method);
  RP_TRY(locate(zip, member, contents));
  if (member->method == DEFLATED) RP_TRY(unpack(zip, member->size, arena, contents));
  RP_CHECK(contents->size == member->size &&
               crc32_z(0, (const Bytef *)contents->data, contents->size) == member->crc,
           "it is damaged");
  return RP_OK;
}

rp_status rp_zip_read(rp_zip *zip, const rp_zip_member *member, rp_arena *arena,
                      rp_string *contents) {
  const rp_status status = read_member(zip, member, arena, contents);
  if (status != RP_OK) rp_error_prefix("%.200s: ", member->name);
  return status;
}
