/* NumPy's .npy files. */
#ifndef MEDIA_NPY_H
#define MEDIA_NPY_H

#include "base/memory.h"
#include "base/status.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_BYTES = sizeof NPY_MAGIC - 1 };

/* The types that NumPy and models share, other than strings. The list ends with a width of 0. */
typedef struct npy_type {
  rp_type type;
  char kind;
  size_t width;
} npy_type;

extern const npy_type npy_types[];

static inline char npy_host_order(void) {
  const uint16_t one = 1;
  return *(const uint8_t *)&one ? '<' : '>';
}

/* Row-major and in the host's byte order. Strings are padded to `width` bytes with NULs. */
typedef struct npy_array {
  rp_type type;
  rp_shape shape;
  size_t width; /* of an element, in bytes */
  char *data;
} npy_array;

/* Reads versions 1 to 3, in either element order and byte order. Unicode strings become UTF-8.
 * The caller frees `data` with rp_free, also after a failure. */
rp_status npy_decode(const char *name, rp_string bytes, npy_array *array);

/* Widens the types that NumPy lacks: small floats to float32, packed integers to int8. Takes any
 * type but RP_VARIANT. Failures show in ferror. */
void npy_write(FILE *file, const rp_tensor *tensor);

/* An .npz file that is written member by member. Zero it, and set `file`, which must be open for
 * reading too. It needs npz_release even after a failure. */
typedef struct npz_writer {
  FILE *file;
  rp_arena memory;
  struct npz_member *first, *last;
} npz_writer;

rp_status npz_add(npz_writer *self, const char *name, const rp_tensor *tensor);
void npz_finish(npz_writer *self);
void npz_release(npz_writer *self);

#endif
