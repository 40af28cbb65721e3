#include "format/external_buffers.h"

#include <stdlib.h>

#include "base/watched_file.h"
#include "format/known_fields.h"

enum { MODEL_GROUPS = 8, MODEL_EXTERNAL_BUFFERS };
enum { GROUP_NAME, GROUP_SLOTS };
enum { BUFFER_ID, BUFFER_GROUP, BUFFER_OFFSET, BUFFER_LENGTH, BUFFER_PACKING, BUFFER_SLOTS };

typedef struct rp_external_buffer {
  uint32_t id;
  rp_string bytes;
} rp_external_buffer;

/* A group is a file. Neighbouring buffers mostly lie in the same one, which then stays open. */
typedef struct reader {
  rp_fb_vector groups;
  const char *folder;
  rp_arena *memory;
  size_t open_group;
  rp_watched_file file;
} reader;

static rp_status open_group(reader *self, rp_string name) {
  rp_watched_file_close(&self->file);
  char own[RP_PATH_BYTES] = "", path[RP_PATH_BYTES];
  RP_CHECK(name.size < sizeof own, "the path is too long");
  memcpy(own, name.data, name.size);
  RP_CHECK(strlen(own) == name.size, "its name has a null character");
  RP_TRY(rp_find_within(self->folder, own, path));
  return rp_watched_file_open(path, &self->file);
}

static rp_status copy_bytes(const reader *self, rp_fb_table table, rp_string *bytes) {
  const rp_mapping all = self->file.contents;
  const uint64_t offset = (uint64_t)rp_fb_int64(table, BUFFER_OFFSET, 0),
                 length = (uint64_t)rp_fb_int64(table, BUFFER_LENGTH, 0);
  RP_CHECK(offset <= all.size && length <= all.size - offset,
           "%llu bytes at offset %llu lie beyond the file's %zu; it may be cut short",
           (unsigned long long)length, (unsigned long long)offset, all.size);
  char *copy = rp_arena_take(self->memory, (size_t)length, 1);
  RP_HAVE(copy);
  *bytes = (rp_string){copy, (size_t)length};
  if (!length) return RP_OK;
  rp_file_reading reading;
  RP_TRY(rp_watched_file_begin(&self->file, &reading));
  memcpy(copy, all.bytes + offset, bytes->size);
  rp_watched_file_evict(&self->file, all.bytes + offset, bytes->size);
  return rp_watched_file_end(&self->file, reading);
}

static rp_status read_buffer(reader *self, rp_fb_table table, rp_external_buffer *buffer) {
  RP_TRY(rp_expect_known_fields(table, "ExternalBuffer", BUFFER_SLOTS));
  buffer->id = (uint32_t)rp_fb_int32(table, BUFFER_ID, 0);
  const rp_string packing = rp_fb_string(table, BUFFER_PACKING);
  RP_SUPPORT(!packing.size || !strcmp(packing.data, "unpacked"),
             "an external buffer has the packing \"%.40s\", which is not supported", packing.data);
  const size_t number = (uint32_t)rp_fb_int32(table, BUFFER_GROUP, 0);
  RP_CHECK(number < self->groups.count, "an external buffer lies in file %zu of %zu", number,
           self->groups.count);
  const rp_fb_table group = rp_fb_table_at(self->groups, number);
  RP_TRY(rp_expect_known_fields(group, "ExternalBufferGroup", GROUP_SLOTS));
  const rp_string name = rp_fb_string(group, GROUP_NAME);
  rp_status status = number == self->open_group ? RP_OK : open_group(self, name);
  self->open_group = number;
  if (status == RP_OK) status = copy_bytes(self, table, &buffer->bytes);
  if (status != RP_OK) rp_error_prefix("its weights in \"%.200s\": ", name.data);
  return status;
}

static int by_id(const void *left, const void *right) {
  const rp_external_buffer *a = left, *b = right;
  return (a->id > b->id) - (a->id < b->id);
}

rp_status rp_read_external_buffers(rp_fb_table root, const char *folder, rp_arena *memory,
                                   rp_external_buffers *buffers) {
  *buffers = (rp_external_buffers){.has_folder = folder != NULL};
  if (!folder) return RP_OK;
  const rp_fb_vector tables = rp_fb_tables(root, MODEL_EXTERNAL_BUFFERS);
  RP_HAVE(buffers->all = rp_arena_take(memory, tables.count, sizeof *buffers->all));
  reader self = {rp_fb_tables(root, MODEL_GROUPS), folder, memory, .open_group = SIZE_MAX};
  rp_status status = RP_OK;
  for (size_t i = 0; i < tables.count && status == RP_OK; i++)
    status = read_buffer(&self, rp_fb_table_at(tables, i), &buffers->all[i]);
  rp_watched_file_close(&self.file);
  RP_TRY(status);
  buffers->count = tables.count;
  qsort(buffers->all, buffers->count, sizeof *buffers->all, by_id);
  for (size_t i = 1; i < buffers->count; i++)
    RP_CHECK(buffers->all[i].id != buffers->all[i - 1].id, "two external buffers have the id %u",
             (unsigned)buffers->all[i].id);
  return RP_OK;
}

rp_status rp_find_external_buffer(const rp_external_buffers *buffers, uint32_t id,
                                  rp_string *bytes) {
  RP_SUPPORT(buffers->has_folder,
             "its data is in a separate file, which is read only if the model's folder is named");
  const rp_external_buffer *found =
      bsearch(&(rp_external_buffer){.id = id}, buffers->all, buffers->count, sizeof *found, by_id);
  RP_CHECK(found, "there is no external buffer %u", (unsigned)id);
  *bytes = found->bytes;
  return RP_OK;
}
