/* Zip archives in memory: bundles, the files packed at the end of a model, and .npz files.
 * A member that is stored uncompressed, as models in bundles are, is used in place. */
#ifndef RP_TASKS_ZIP_H
#define RP_TASKS_ZIP_H

#include "base/memory.h"
#include "base/status.h"

typedef struct rp_zip_member {
  const char *name;
  uint64_t header, packed_size, size;
  uint32_t crc;
  uint16_t method, flags;
} rp_zip_member;

typedef struct rp_zip {
  rp_string bytes;
  rp_zip_member *members;
  size_t count;
  /* What may still be unpacked. It starts at 64 MB plus 20 times the archive, and at most 2 GB. */
  uint64_t allowance;
} rp_zip;

/* Borrows the bytes. If they end in no archive, it has no members. */
rp_status rp_zip_open(rp_arena *arena, rp_string bytes, rp_zip *zip);

/* NULL if there is none. */
const rp_zip_member *rp_zip_find(const rp_zip *zip, const char *name);

/* The contents are in the archive or in the arena. Their checksum has been compared. */
rp_status rp_zip_read(rp_zip *zip, const rp_zip_member *member, rp_arena *arena,
                      rp_string *contents);

/* Whether a member is stored as it is, and where. Its checksum is not compared. */
bool rp_zip_find_stored(const rp_zip *zip, const rp_zip_member *member, rp_string *contents);

/* Unpacks a zlib stream, or a raw Deflate one as an archive has, of at most `size` bytes. */
rp_status rp_inflate(rp_string packed, bool is_raw, size_t size, rp_arena *arena,
                     rp_string *contents);

#endif
