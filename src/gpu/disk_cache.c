/* A file is its content and then a checksum, which also covers its key. */
#include "gpu/disk_cache.h"

#include <inttypes.h>

#include "base/farmhash.h"
#include "base/system.h"
#include "base/watched_file.h"

uint64_t rp_cache_key(uint64_t key, const void *bytes, size_t size) {
  const uint64_t both[] = {key, rp_fingerprint64(bytes, size)};
  return rp_fingerprint64(both, sizeof both);
}

static bool find_path(uint64_t key, const char *kind, char path[RP_PATH_BYTES]) {
  char usual[RP_PATH_BYTES];
  const char *folder = rp_setting("REDPOLL_CACHE_DIR");
  if (!folder && !rp_user_cache_folder(usual)) return false;
  return snprintf(path, RP_PATH_BYTES, "%s/%016" PRIx64 ".%s", folder ? folder : usual, key, kind) <
         RP_PATH_BYTES;
}

static char *copy_contents(const rp_watched_file *file, rp_arena *memory) {
  rp_file_reading reading;
  char *copy = rp_arena_take(memory, file->contents.size, 1);
  if (!copy || rp_watched_file_begin(file, &reading) != RP_OK) return NULL;
  memcpy(copy, file->contents.bytes, file->contents.size);
  return rp_watched_file_end(file, reading) == RP_OK ? copy : NULL;
}

rp_string rp_cache_read(uint64_t key, const char *kind, rp_arena *memory) {
  char path[RP_PATH_BYTES];
  rp_watched_file file;
  rp_string content = {0};
  if (!find_path(key, kind, path) || rp_watched_file_open(path, &file) != RP_OK) return content;
  const char *copy = file.contents.size > sizeof key ? copy_contents(&file, memory) : NULL;
  if (copy) {
    const size_t size = file.contents.size - sizeof key;
    const uint64_t checksum = rp_cache_key(key, copy, size);
    if (memcmp(copy + size, &checksum, sizeof checksum) == 0) content = (rp_string){copy, size};
  }
  rp_watched_file_close(&file);
  return content;
}

void rp_cache_write(uint64_t key, const char *kind, rp_string content) {
  char path[RP_PATH_BYTES];
  const uint64_t checksum = rp_cache_key(key, content.data, content.size);
  const rp_string parts[] = {content, {(const char *)&checksum, sizeof checksum}};
  if (find_path(key, kind, path)) rp_replace_file(path, parts, RP_LENGTH(parts), NULL);
}
