/* A file is its content and then a checksum, which also covers its key. */
#include "gpu/disk_cache.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/farmhash.h"
#include "base/system.h"
#include "base/watched_file.h"

enum { KEY_DIGITS = 16, NAME_BYTES = 32, MOST_BYTES = 256 << 20, BLOCK_BYTES = 4096 };

static const char *const extensions[] = {
    [RP_CACHED_PROGRAM] = ".program", [RP_CACHED_TUNING] = ".tuning"};

/* An empty name gives the folder. */
static bool find_file(const char *name, char path[RP_PATH_BYTES]) {
  char usual[RP_PATH_BYTES];
  const char *folder = rp_setting("REDPOLL_CACHE_DIR");
  if (!folder && !rp_user_cache_folder(usual)) return false;
  return snprintf(path, RP_PATH_BYTES, "%s/%s", folder ? folder : usual, name) < RP_PATH_BYTES;
}

static bool find_path(uint64_t key, rp_cache_kind kind, char path[RP_PATH_BYTES]) {
  char name[NAME_BYTES];
  snprintf(name, sizeof name, "%016" PRIx64 "%s", key, extensions[kind]);
  return find_file(name, path);
}

static char *copy_contents(const rp_watched_file *file, rp_arena *memory) {
  rp_file_reading reading;
  char *copy = rp_arena_take(memory, file->contents.size, 1);
  if (!copy || rp_watched_file_begin(file, &reading) != RP_OK) return NULL;
  memcpy(copy, file->contents.bytes, file->contents.size);
  return rp_watched_file_end(file, reading) == RP_OK ? copy : NULL;
}

rp_string rp_cache_read(uint64_t key, rp_cache_kind kind, rp_arena *memory) {
  char path[RP_PATH_BYTES];
  rp_watched_file file;
  rp_string content = {0};
  if (!find_path(key, kind, path) || rp_watched_file_open(path, &file) != RP_OK) return content;
  const char *copy = file.contents.size > sizeof key ? copy_contents(&file, memory) : NULL;
  if (copy) {
    const size_t size = file.contents.size - sizeof key;
    const uint64_t checksum = rp_extend_fingerprint(key, copy, size);
    if (memcmp(copy + size, &checksum, sizeof checksum) == 0) content = (rp_string){copy, size};
  }
  rp_watched_file_close(&file);
  return content;
}

void rp_cache_write(uint64_t key, rp_cache_kind kind, rp_string content) {
  char path[RP_PATH_BYTES];
  const uint64_t checksum = rp_extend_fingerprint(key, content.data, content.size);
  const rp_string parts[] = {content, {(const char *)&checksum, sizeof checksum}};
  if (find_path(key, kind, path)) rp_replace_file(path, parts, RP_LENGTH(parts), NULL);
}

typedef struct entry {
  char name[NAME_BYTES];
  uint64_t bytes, modified;
} entry;

/* The folder is listed twice: to count, and if it is too full, to fill `entries`. */
typedef struct survey {
  entry *entries;
  size_t count, capacity;
  uint64_t bytes;
} survey;

static void note_file(const rp_folder_entry *file, void *user) {
  survey *self = user;
  const char *rest = file->name + strspn(file->name, "0123456789abcdef");
  if (rest != file->name + KEY_DIGITS || self->count == self->capacity ||
      (strcmp(rest, extensions[0]) != 0 && strcmp(rest, extensions[1]) != 0))
    return;
  entry found = {"", RP_MAX(file->bytes, BLOCK_BYTES), file->modified};
  snprintf(found.name, sizeof found.name, "%s", file->name);
  if (self->entries) self->entries[self->count] = found;
  self->count++;
  self->bytes += found.bytes;
}

static int by_age(const void *a, const void *b) {
  const uint64_t first = ((const entry *)a)->modified, second = ((const entry *)b)->modified;
  return (first > second) - (first < second);
}

void rp_cache_trim(void) {
  char path[RP_PATH_BYTES];
  survey all = {.capacity = SIZE_MAX};
  if (find_file("", path)) rp_list_folder(path, note_file, &all);
  if (all.bytes <= MOST_BYTES) return;
  all = (survey){rp_allocate_zeroed(all.count, sizeof(entry)), .capacity = all.count};
  if (!all.entries) return;
  rp_list_folder(path, note_file, &all);
  qsort(all.entries, all.count, sizeof(entry), by_age);
  for (size_t i = 0; i < all.count && all.bytes > MOST_BYTES; i++) {
    if (find_file(all.entries[i].name, path) && rp_remove_file(path))
      all.bytes -= all.entries[i].bytes;
  }
  rp_free(all.entries);
}
