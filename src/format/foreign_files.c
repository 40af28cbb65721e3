#include "format/foreign_files.h"

#include <strings.h>

#include "base/arithmetic.h"

static bool starts_with(const uint8_t *bytes, size_t size, const char *start) {
  return size >= strlen(start) && strncasecmp((const char *)bytes, start, strlen(start)) == 0;
}

static bool is_html(const uint8_t *bytes, size_t size) {
  size_t at = starts_with(bytes, size, "\xef\xbb\xbf") ? 3 : 0;
  while (at < size && bytes[at] <= ' ') at++;
  return starts_with(bytes + at, size - at, "<!doctype html") ||
         starts_with(bytes + at, size - at, "<html");
}

/* ONNX has no magic number. Its protocol buffer starts with a small ir_version in field 1, then the
 * producer's name or version, the domain, the model's version, its description or the graph. */
static bool is_onnx(const uint8_t *bytes, size_t size) {
  return size >= 3 && bytes[0] == 0x08 && bytes[1] >= 3 && bytes[1] < 32 &&
         memchr("\x12\x1a\x22\x28\x32\x3a", bytes[2], 6);
}

const char *rp_describe_foreign_file(const uint8_t *bytes, size_t size) {
  static const struct {
    const char *start, *description;
  } known[] = {
      {"version https://git-lfs", "it is a Git LFS pointer; `git lfs pull` fetches the model"},
      {"PK\3\4", "it is a zip archive, as .task bundles, .keras and PyTorch files are"},
      {"LITERTLM", "it is a language model's bundle, which `redpoll chat` and language.h open"},
      {"GGUF", "it is a GGUF file, which llama.cpp runs; Redpoll takes .litertlm bundles"},
      {"\x1f\x8b", "it is compressed with gzip; unpack it first"},
      {"\x89HDF", "it is an HDF5 file, such as a Keras model; convert it first"},
      {"\x89PNG", "it is a PNG picture"},
      {"\xff\xd8\xff", "it is a JPEG picture"},
  };
  for (size_t i = 0; i < RP_LENGTH(known); i++) {
    if (starts_with(bytes, size, known[i].start)) return known[i].description;
  }
  if (size >= 6 && memcmp(bytes, "\0\0PK\3\4", 6) == 0)
    return "it is a .task bundle of several models, which the task API opens";
  if (is_html(bytes, size)) return "it is an HTML page; download the raw file instead";
  if (is_onnx(bytes, size)) return "it looks like an ONNX model; convert it first";
  return "bytes 4 to 7 are not \"TFL3\"";
}
