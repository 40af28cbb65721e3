/* Takes the place of cli/media in a build that lacks its libraries. */
#include "../media/archive.h"
#include "../media/audio.h"
#include "../media/pattern.h"
#include "../media/picture.h"
#include "../media/unicode.h"

static exit_code refuse(const char *what) {
  return FAIL(UNSUPPORTED_MODEL,
              "%s: this redpoll was built without its media libraries, and takes only .npy files",
              what);
}

exit_code picture_decode(const char *name, rp_string bytes, picture *result) {
  (void)bytes;
  *result = (picture){0};
  return refuse(name);
}

float *picture_resample(const picture *source, int width, int height) {
  (void)source, (void)width, (void)height;
  refuse("resizing");
  return NULL;
}

exit_code picture_write_png(FILE *file, const picture *source) {
  (void)file, (void)source;
  return refuse("PNG");
}

exit_code picture_write_jpeg(FILE *file, const picture *source) {
  (void)file, (void)source;
  return refuse("JPEG");
}

exit_code audio_decode(const char *name, rp_string bytes, int channels, int rate, audio *result) {
  (void)bytes, (void)channels, (void)rate;
  *result = (audio){0};
  return refuse(name);
}

bool has_media_libraries(void) { return false; }

exit_code archive_open(const char *name, rp_string bytes, exit_code if_bad, archive **opened) {
  (void)bytes, (void)if_bad;
  *opened = NULL;
  return refuse(name);
}

exit_code archive_create(const char *path, archive **created) {
  *created = NULL;
  return refuse(path);
}

/* No archive can exist, so the rest have nothing to work on. */
const char *archive_name(const archive *self, size_t index) {
  (void)self, (void)index;
  return NULL;
}

exit_code archive_read(const archive *self, const char *member, file_bytes *contents) {
  (void)self, (void)contents;
  return refuse(member);
}

exit_code archive_add(archive *self, const char *member, tensor_writer *write,
                      const rp_tensor *tensor) {
  (void)self, (void)write, (void)tensor;
  return refuse(member);
}

exit_code archive_commit(archive *self) {
  (void)self;
  return refuse("zip");
}

void archive_close(archive *self) { (void)self; }

exit_code find_matches(const char *pattern, bool is_unicode, rp_string text,
                       bool (*visit)(rp_string match, void *user), void *user) {
  (void)pattern, (void)is_unicode, (void)text, (void)visit, (void)user;
  return refuse("tokenising");
}

bool has_capitals(const char *text) {
  (void)text;
  return false;
}

exit_code normalize_for_bert(rp_string text, bool is_uncased, file_bytes *result) {
  (void)text, (void)is_uncased;
  *result = (file_bytes){0};
  return refuse("tokenising");
}
