/* Decodes a .npy file. */
#include <stdlib.h>

#include "npy.h"
#include "npy_header.h"

enum { CODE_POINT_BYTES = 4 };

const npy_type npy_types[] = {
    {RP_BOOL, 'b', 1},      {RP_INT8, 'i', 1},        {RP_INT16, 'i', 2},
    {RP_INT32, 'i', 4},     {RP_INT64, 'i', 8},       {RP_UINT8, 'u', 1},
    {RP_UINT16, 'u', 2},    {RP_UINT32, 'u', 4},      {RP_UINT64, 'u', 8},
    {RP_FLOAT16, 'f', 2},   {RP_FLOAT32, 'f', 4},     {RP_FLOAT64, 'f', 8},
    {RP_COMPLEX64, 'c', 8}, {RP_COMPLEX128, 'c', 16}, {0},
};

typedef struct source {
  rp_string rest;
  const char *path;
} source;

typedef struct encoding {
  size_t swapped_bytes; /* the size of the numbers whose bytes must be reversed, or 1 */
  bool is_unicode;
} encoding;

static rp_status take(source *in, const char *part, uint64_t bytes, const char **data) {
  if (bytes > in->rest.size) {
    return RP_FAIL(RP_INVALID, "%s: it is cut short: its %s has %zu of %llu bytes", in->path, part,
                   in->rest.size, (unsigned long long)bytes);
  }
  *data = in->rest.data;
  in->rest = (rp_string){in->rest.data + bytes, in->rest.size - (size_t)bytes};
  return RP_OK;
}

static rp_status read_header(source *in, npy_header *header) {
  const char *part;
  RP_TRY(take(in, "start", NPY_MAGIC_BYTES + 2, &part));
  if (memcmp(part, NPY_MAGIC, NPY_MAGIC_BYTES) != 0)
    return RP_FAIL(RP_INVALID, "%s: it is not a .npy file", in->path);
  const int version = (uint8_t)part[NPY_MAGIC_BYTES], size_bytes = version == 1 ? 2 : 4;
  if (version < 1 || version > 3)
    return RP_FAIL(RP_INVALID, "%s: .npy version %d is not supported, only 1 to 3", in->path,
                   version);
  RP_TRY(take(in, "header's size", (uint64_t)size_bytes, &part));
  size_t size = 0;
  for (int i = 0; i < size_bytes; i++) size |= (size_t)(uint8_t)part[i] << 8 * i;
  RP_TRY(take(in, "header", size, &part));
  const char *problem = npy_parse_header(part, size, header);
  return problem ? RP_FAIL(RP_INVALID, "%s: %s", in->path, problem) : RP_OK;
}

static bool find_type(char kind, size_t width, npy_array *array) {
  if (kind == 'S' || kind == 'U') {
    array->type = RP_STRING;
    array->width = kind == 'U' ? width * CODE_POINT_BYTES : width;
    return true;
  }
  for (const npy_type *entry = npy_types; entry->width; entry++) {
    if (entry->kind != kind || entry->width != width) continue;
    array->type = entry->type;
    array->width = width;
    return true;
  }
  return false;
}

/* A descr is a byte order, a kind and a width: "<f4". */
static bool read_descr(const char *descr, npy_array *array, encoding *stored) {
  if (!strchr("<>|=", descr[0]) || !descr[1]) return false;
  char *end;
  const long width = strtol(descr + 2, &end, 10);
  if (*end || width < 1 || width > INT32_MAX / CODE_POINT_BYTES) return false;
  const char order = descr[0], kind = descr[1];
  if (!find_type(kind, (size_t)width, array)) return false;
  *stored = (encoding){.swapped_bytes = 1, .is_unicode = kind == 'U'};
  if (order == npy_host_order() || order == '|' || order == '=' || kind == 'S') return true;
  stored->swapped_bytes =
      stored->is_unicode ? CODE_POINT_BYTES : array->width / (kind == 'c' ? 2 : 1);
  return true;
}

static void swap_bytes(char *data, size_t bytes, size_t unit) {
  for (char *number = data; unit > 1 && number < data + bytes; number += unit) {
    for (size_t i = 0; i < unit / 2; i++) {
      const char first = number[i];
      number[i] = number[unit - 1 - i];
      number[unit - 1 - i] = first;
    }
  }
}

static size_t put_utf8(uint32_t code, uint8_t *text) {
  static const uint8_t lead_bits[] = {0, 0xc0, 0xe0, 0xf0};
  const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text[0] = (uint8_t)(lead_bits[tail] | code >> 6 * tail);
  for (int i = 1; i <= tail; i++) text[i] = (uint8_t)(0x80 | (code >> 6 * (tail - i) & 0x3f));
  return (size_t)tail + 1;
}

/* In place: no character is longer in UTF-8 than in UTF-32. */
static rp_status convert_to_utf8(const source *in, npy_array *array) {
  const size_t count = rp_shape_count(&array->shape);
  for (size_t i = 0; i < count; i++) {
    uint8_t *item = (uint8_t *)array->data + i * array->width;
    size_t length = 0;
    for (size_t at = 0; at < array->width; at += CODE_POINT_BYTES) {
      uint32_t code;
      memcpy(&code, item + at, sizeof code);
      if (code > 0x10ffff)
        return RP_FAIL(RP_INVALID, "%s: string %zu holds 0x%x, which is no character", in->path, i,
                       code);
      length += put_utf8(code, item + length);
    }
    memset(item + length, 0, array->width - length);
  }
  return RP_OK;
}

static rp_status make_row_major(npy_array *array) {
  const size_t count = rp_shape_count(&array->shape), width = array->width;
  char *ordered = rp_allocate_zeroed(count, width);
  if (!ordered) return RP_OUT_OF_MEMORY;
  for (size_t from = 0; from < count; from++) {
    size_t to = 0, rest = from;
    for (int axis = 0; axis < array->shape.rank; axis++) {
      const size_t dim = (size_t)array->shape.dims[axis];
      to = to * dim + rest % dim;
      rest /= dim;
    }
    memcpy(ordered + to * width, array->data + from * width, width);
  }
  rp_free(array->data);
  array->data = ordered;
  return RP_OK;
}

static rp_status read_array(source *in, npy_array *array) {
  npy_header header;
  RP_TRY(read_header(in, &header));
  if (strcmp(header.descr, "|O") == 0) {
    return RP_FAIL(RP_INVALID, "%s: it holds pickled Python objects; save numbers, str or bytes",
                   in->path);
  }
  encoding stored;
  if (!read_descr(header.descr, array, &stored))
    return RP_FAIL(RP_INVALID, "%s: no model takes its type, '%s'", in->path, header.descr);
  array->shape = header.shape;
  const uint64_t bytes = (uint64_t)rp_shape_count(&array->shape) * array->width;
  const char *data;
  RP_TRY(take(in, "data", bytes, &data));
  array->data = rp_allocate_zeroed((size_t)bytes, 1);
  if (!array->data) return RP_OUT_OF_MEMORY;
  memcpy(array->data, data, (size_t)bytes);
  swap_bytes(array->data, (size_t)bytes, stored.swapped_bytes);
  if (stored.is_unicode) RP_TRY(convert_to_utf8(in, array));
  return header.is_fortran_order ? make_row_major(array) : RP_OK;
}

rp_status npy_decode(const char *name, rp_string bytes, npy_array *array) {
  *array = (npy_array){0};
  return read_array(&(source){bytes, name}, array);
}
