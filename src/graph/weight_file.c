#include "graph/weight_file.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/farmhash.h"
#include "graph/digest_memo.h"
#include "graph/weight_index.h"

/* Packed weights, in the mapped file or in memory. */
typedef struct piece {
  uint64_t name;
  rp_string packed;
} piece;

struct rp_weight_file {
  char path[RP_PATH_BYTES], memo[RP_PATH_BYTES];
  const rp_watched_file *model_file;
  rp_string model;
  uint64_t owner;
  rp_watched_file stored;
  piece *pieces; /* by ascending names */
  size_t count, capacity;
  bool has_additions;
};

/* Gives back the file's pages as it goes, since most may never be needed again. */
static uint64_t digest_of(const rp_watched_file *file, rp_string bytes) {
  enum { CHUNK_BYTES = 1 << 20 };
  uint64_t digest = 0;
  for (size_t done = 0; done < bytes.size; done += CHUNK_BYTES) {
    const size_t size = RP_MIN(bytes.size - done, CHUNK_BYTES);
    digest = rp_extend_fingerprint(digest, bytes.data + done, size);
    rp_watched_file_evict(file, bytes.data + done, size);
  }
  return digest;
}

static rp_status report_change(const rp_weight_file *self) {
  return RP_FAIL(RP_INVALID,
                 "the weight cache %.400s has been overwritten while in use; create the "
                 "interpreter again",
                 self->path);
}

rp_status rp_weight_file_begin(const rp_weight_file *self, rp_file_reading *reading) {
  return rp_watched_file_begin(&self->stored, reading) == RP_OK ? RP_OK : report_change(self);
}

rp_status rp_weight_file_end(const rp_weight_file *self, rp_file_reading reading) {
  return rp_watched_file_end(&self->stored, reading) == RP_OK ? RP_OK : report_change(self);
}

/* ---- Opening ---- */

static rp_status find_model_digest(const rp_weight_file *self, uint64_t *digest) {
  const rp_watched_file *file = self->model_file;
  /* A bundle is one file with several models. */
  rp_file_stamp stamp = rp_watched_file_stamp(file);
  if (stamp) stamp += (size_t)(self->model.data - (const char *)file->contents.bytes);
  if (rp_recall_digest(self->memo, stamp, digest)) return RP_OK;
  rp_file_reading reading;
  RP_TRY(rp_watched_file_begin(file, &reading));
  *digest = digest_of(file, self->model);
  RP_TRY(rp_watched_file_end(file, reading));
  rp_remember_digest(self->memo, stamp, *digest);
  return RP_OK;
}

static rp_status append(char *path, const char *end) {
  const size_t length = strlen(path);
  RP_CHECK(length + strlen(end) < RP_PATH_BYTES, "the path is too long");
  memcpy(path + length, end, strlen(end) + 1);
  return RP_OK;
}

static rp_status find_paths(rp_weight_file *self, const char *path) {
  RP_TRY(rp_absolute_path(path, self->path));
  const bool is_folder = rp_is_folder(self->path);
  memcpy(self->memo, self->path, sizeof self->memo);
  RP_TRY(append(self->memo, is_folder ? "/redpoll.digests" : ".digests"));
  uint64_t digest;
  RP_TRY(find_model_digest(self, &digest));
  self->owner = rp_extend_fingerprint(digest, &rp_source_digest, sizeof rp_source_digest);
  char name[32];
  snprintf(name, sizeof name, "/%016" PRIx64 ".weights", digest);
  return is_folder ? append(self->path, name) : RP_OK;
}

static rp_status take_records(rp_weight_file *self, const rp_weight_header *header,
                              const rp_weight_record *records) {
  RP_CHECK(header->owner == self->owner, "it belongs to another model or version");
  const rp_file_stamp stamp = rp_watched_file_stamp(&self->stored);
  uint64_t known;
  const bool is_known = rp_recall_digest(self->memo, stamp, &known) && known == header->checksum;
  for (size_t i = 0; i < header->count; i++) {
    const rp_string packed = {(const char *)self->stored.contents.bytes + records[i].offset,
                              (size_t)records[i].bytes};
    RP_CHECK(is_known || digest_of(&self->stored, packed) == records[i].checksum, "it is damaged");
    RP_TRY(rp_weight_file_add(self, records[i].name, packed.data, packed.size));
  }
  RP_TRY(rp_watched_file_check(&self->stored));
  if (!is_known) rp_remember_digest(self->memo, stamp, header->checksum);
  return RP_OK;
}

/* A wrong path must not cost the user a model. */
static bool holds_model(rp_string contents) {
  return contents.size >= 8 && memcmp(contents.data + 4, "TFL3", 4) == 0;
}

static rp_status load(rp_weight_file *self) {
  rp_file_reading reading;
  rp_weight_header header;
  rp_weight_record *records = NULL;
  bool is_valid = false, is_model = false;
  if (rp_watched_file_open(self->path, &self->stored) == RP_OK &&
      rp_watched_file_begin(&self->stored, &reading) == RP_OK) {
    const rp_string contents = {(const char *)self->stored.contents.bytes,
                                self->stored.contents.size};
    is_model = holds_model(contents);
    is_valid = rp_read_weight_index(contents, &header, &records) == RP_OK &&
               take_records(self, &header, records) == RP_OK;
    is_valid &= rp_watched_file_end(&self->stored, reading) == RP_OK;
  }
  rp_free(records);
  self->has_additions = false;
  if (is_valid) return RP_OK;
  self->count = 0;
  rp_watched_file_close(&self->stored);
  RP_CHECK(!is_model, "this is a model, which a cache would replace");
  return rp_check_writable(self->path);
}

rp_status rp_weight_file_open(const char *path, const rp_watched_file *model_file, rp_string model,
                              rp_weight_file **opened) {
  rp_weight_file *self = *opened = rp_allocate_zeroed(1, sizeof *self);
  RP_HAVE(self);
  self->model_file = model_file;
  self->model = model;
  rp_status status = find_paths(self, path);
  if (status == RP_OK) status = load(self);
  if (status == RP_OK) return RP_OK;
  rp_error_prefix("the weight cache %.400s: ", path);
  rp_weight_file_close(self);
  *opened = NULL;
  return status;
}

void rp_weight_file_close(rp_weight_file *self) {
  if (!self) return;
  rp_watched_file_close(&self->stored);
  rp_free(self->pieces);
  rp_free(self);
}

/* ---- Looking up ---- */

/* A constant within the model is known by its place there, and a copy by its contents. So is every
 * small one, because those are copied from a file and not from a caller's buffer. */
uint64_t rp_weight_file_name(const rp_weight_file *self, const rp_weight_key *key, size_t bytes) {
  rp_weight_key rest = *key;
  uint64_t name = bytes;
  for (size_t i = 0; i < RP_LENGTH(key->sources); i++) {
    const rp_string source = key->sources[i];
    const size_t offset = (uintptr_t)source.data - (uintptr_t)self->model.data;
    name = offset < self->model.size && source.size >= 4096
               ? ~rp_extend_fingerprint(name, &offset, sizeof offset)
               : rp_extend_fingerprint(name, source.data, source.size);
    rest.sources[i].data = NULL;
  }
  return rp_extend_fingerprint(name, &rest, sizeof rest);
}

/* How many pieces have smaller names. */
static size_t place_of(const rp_weight_file *self, uint64_t name) {
  size_t first = 0;
  for (size_t end = self->count; first < end;) {
    const size_t middle = first + (end - first) / 2;
    if (self->pieces[middle].name < name) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

const void *rp_weight_file_find(const rp_weight_file *self, uint64_t name, size_t bytes) {
  const size_t place = place_of(self, name);
  return place < self->count && self->pieces[place].name == name &&
                 self->pieces[place].packed.size == bytes
             ? self->pieces[place].packed.data
             : NULL;
}

rp_status rp_weight_file_add(rp_weight_file *self, uint64_t name, const void *packed,
                             size_t bytes) {
  if (self->count == self->capacity) {
    const size_t capacity = 2 * self->capacity + 64;
    piece *more = rp_allocate_zeroed(capacity, sizeof *more);
    RP_HAVE(more);
    if (self->count) memcpy(more, self->pieces, self->count * sizeof *more);
    rp_free(self->pieces);
    self->pieces = more;
    self->capacity = capacity;
  }
  piece *place = self->pieces + place_of(self, name);
  memmove(place + 1, place, (size_t)(self->pieces + self->count++ - place) * sizeof *place);
  *place = (piece){name, {packed, bytes}};
  self->has_additions = true;
  return RP_OK;
}

/* ---- Saving ---- */

/* `parts` has room for the header, the records, and each piece with the padding before it. */
static void write_pieces(const rp_weight_file *self, rp_weight_record *records, rp_string *parts) {
  static const char padding[RP_ALIGNMENT] = {0};
  uint64_t offset = sizeof(rp_weight_header) + self->count * sizeof *records;
  for (size_t i = 0; i < self->count; i++) {
    const rp_string packed = self->pieces[i].packed;
    const size_t gap = (size_t)(-offset % RP_ALIGNMENT);
    parts[2 * i + 2] = (rp_string){padding, gap};
    parts[2 * i + 3] = packed;
    records[i] = (rp_weight_record){self->pieces[i].name, offset + gap, packed.size,
                                    digest_of(&self->stored, packed)};
    offset += gap + packed.size;
  }
  /* The checksums must not vouch for what was overwritten, or packed from a changed model. */
  if (rp_watched_file_check(&self->stored) != RP_OK ||
      rp_watched_file_check(self->model_file) != RP_OK)
    return;
  const rp_weight_header header = rp_make_weight_header(self->owner, records, self->count);
  parts[0] = (rp_string){(const char *)&header, sizeof header};
  parts[1] = (rp_string){(const char *)records, self->count * sizeof *records};
  rp_file_stamp stamp;
  if (rp_replace_file(self->path, parts, 2 * self->count + 2, &stamp) == RP_OK &&
      rp_watched_file_check(&self->stored) == RP_OK)
    rp_remember_digest(self->memo, stamp, header.checksum);
}

void rp_weight_file_save(rp_weight_file *self) {
  if (!self->has_additions) return;
  self->has_additions = false;
  rp_weight_record *records = rp_allocate_zeroed(self->count, sizeof *records);
  rp_string *parts = rp_allocate_zeroed(2 * self->count + 2, sizeof *parts);
  if (records && parts) write_pieces(self, records, parts);
  rp_free(records);
  rp_free(parts);
}
