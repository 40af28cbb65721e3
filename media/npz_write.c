/* Writes a zip archive without compression, always in its 64-bit form, as NumPy does. */
#include <zlib.h>

#include "npy.h"
#include "text/text_file.h"

enum { VERSION = 45, IS_UTF8 = 1 << 11, FIRST_DAY = 0x21, ZIP64_EXTRA = 1, BLOCK = 1 << 16 };

typedef struct npz_member {
  struct npz_member *next;
  const char *name;
  uint64_t header, size;
  uint32_t crc;
} member;

static void put(FILE *file, uint64_t value, size_t bytes) { fwrite(&value, 1, bytes, file); }

/* A member's own header, or its entry in the directory. */
static void put_header(FILE *file, const member *each, bool is_entry) {
  const uint64_t extra_bytes = is_entry ? 24 : 16;
  fputs(is_entry ? "PK\1\2" : "PK\3\4", file);
  if (is_entry) put(file, VERSION, 2);
  put(file, VERSION | IS_UTF8 << 16, 8); /* with the method and the time, which are 0 */
  put(file, FIRST_DAY, 2);
  put(file, each->crc, 4);
  put(file, UINT64_MAX, 8); /* both sizes are in the extra field */
  put(file, strlen(each->name), 2);
  put(file, 4 + extra_bytes, 2);
  if (is_entry) {
    put(file, 0, 6); /* no comment, disk or internal attributes */
    put(file, (uint64_t)UINT32_MAX << 32, 8);
  }
  fputs(each->name, file);
  put(file, ZIP64_EXTRA | extra_bytes << 16, 4);
  put(file, each->size, 8);
  put(file, each->size, 8);
  if (is_entry) put(file, each->header, 8);
}

rp_status npz_add(npz_writer *self, const char *name, const rp_tensor *tensor) {
  FILE *file = self->file;
  member *added = rp_arena_take(&self->memory, 1, sizeof *added);
  RP_HAVE(added);
  *added = (member){.name = rp_copy_text(&self->memory, rp_string_from(name)),
                    .header = (uint64_t)ftello(file)};
  RP_HAVE(added->name);
  put_header(file, added, false);
  const off_t start = ftello(file);
  npy_write(file, tensor);
  fseeko(file, start, SEEK_SET);
  static Bytef block[BLOCK];
  for (size_t count; (count = fread(block, 1, sizeof block, file)); added->size += count)
    added->crc = (uint32_t)crc32_z(added->crc, block, count);
  fseeko(file, (off_t)added->header, SEEK_SET);
  put_header(file, added, false);
  fseeko(file, 0, SEEK_END);
  *(self->last ? &self->last->next : &self->first) = added;
  self->last = added;
  return RP_OK;
}

void npz_finish(npz_writer *self) {
  FILE *file = self->file;
  const uint64_t start = (uint64_t)ftello(file);
  uint64_t count = 0;
  for (const member *each = self->first; each; each = each->next, count++)
    put_header(file, each, true);
  const uint64_t end = (uint64_t)ftello(file), record[] = {44 /* bytes that follow */,
                                                           VERSION | VERSION << 16,
                                                           0 /* disks */,
                                                           count,
                                                           count,
                                                           end - start,
                                                           start};
  fputs("PK\6\6", file);
  for (size_t i = 0; i < RP_LENGTH(record); i++) put(file, record[i], i == 1 ? 4 : 8);
  fputs("PK\6\7", file);
  put(file, 0, 4);
  put(file, end, 8);
  put(file, 1, 4);
  fputs("PK\5\6", file);
  put(file, (uint64_t)UINT32_MAX << 32, 8); /* disk 0, and the counts are in the record above */
  put(file, UINT64_MAX, 8);
  put(file, 0, 2);
}

void npz_release(npz_writer *self) { rp_arena_release(&self->memory); }
