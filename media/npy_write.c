/* Writes version 1 of the .npy format. */
#include "npy.h"
#include "tasks/elements.h"
#include "tasks/stored.h"

enum { PREAMBLE_BYTES = NPY_MAGIC_BYTES + 4, DATA_ALIGNMENT = 64 };

static void write_header(FILE *file, char kind, size_t width, const rp_shape *shape) {
  const char *list = RP_SHAPE_STRING(shape);
  char text[RP_SHAPE_STRING_BYTES + 128];
  const int length = snprintf(text, sizeof text,
                              "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%.*s%s), }",
                              width == 1 || kind == 'S' ? '|' : npy_host_order(), kind, width,
                              (int)strlen(list) - 2, list + 1, shape->rank == 1 ? "," : "");
  const int size =
      ((PREAMBLE_BYTES + length) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT - PREAMBLE_BYTES;
  fprintf(file, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, size & 0xff, size >> 8, size - 1, text);
}

static void write_strings(FILE *file, const rp_tensor *tensor) {
  const size_t count = rp_shape_count(&tensor->shape);
  size_t width = 1;
  for (size_t i = 0; i < count; i++) {
    const size_t size = rp_tensor_string(tensor, i).size;
    if (size > width) width = size;
  }
  write_header(file, 'S', width, &tensor->shape);
  for (size_t i = 0; i < count; i++) {
    const rp_string item = rp_tensor_string(tensor, i);
    fwrite(item.data, 1, item.size, file);
    for (size_t at = item.size; at < width; at++) fputc(0, file);
  }
}

static void write_widened(FILE *file, const rp_tensor *tensor) {
  const size_t count = rp_shape_count(&tensor->shape);
  if (rp_is_floating(tensor->type)) {
    write_header(file, 'f', sizeof(float), &tensor->shape);
    for (size_t i = 0; i < count; i++)
      fwrite(&(float){(float)rp_stored_real(tensor, i)}, sizeof(float), 1, file);
  } else {
    write_header(file, 'i', 1, &tensor->shape);
    for (size_t i = 0; i < count; i++) fputc((int)rp_stored_integer(tensor, i), file);
  }
}

void npy_write(FILE *file, const rp_tensor *tensor) {
  const rp_type type = tensor->type == RP_RESOURCE ? RP_INT32 : tensor->type;
  const npy_type *entry = npy_types;
  while (entry->width && entry->type != type) entry++;
  if (entry->width) {
    write_header(file, entry->kind, entry->width, &tensor->shape);
    if (tensor->bytes) fwrite(tensor->data, 1, tensor->bytes, file);
  } else if (type == RP_STRING) {
    write_strings(file, tensor);
  } else {
    write_widened(file, tensor);
  }
}
