/* The header of a .npy file is the text of a Python dictionary, such as
 *   {'descr': '<f4', 'fortran_order': False, 'shape': (1, 8), } */
#ifndef MEDIA_NPY_HEADER_H
#define MEDIA_NPY_HEADER_H

#include "redpoll/types.h"

typedef struct npy_header {
  char descr[32];
  bool is_fortran_order;
  rp_shape shape; /* within rp_shape's limit */
} npy_header;

/* Returns NULL, or what is wrong. */
const char *npy_parse_header(const char *text, size_t size, npy_header *header);

#endif
