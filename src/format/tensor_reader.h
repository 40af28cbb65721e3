/* The part of the model reader that reads tensors: shapes, data and quantisation. */
#ifndef RP_FORMAT_TENSOR_READER_H
#define RP_FORMAT_TENSOR_READER_H

#include "base/memory.h"
#include "format/external_buffers.h"
#include "graph/definition.h"

/* Where a model's constants lie. */
typedef struct rp_buffers {
  rp_fb_vector own;
  rp_external_buffers external;
} rp_buffers;

/* Fills one definition for each table in `tensors`. */
rp_status rp_read_tensors(rp_fb_vector tensors, const rp_buffers *buffers, const rp_limits *limits,
                          rp_arena *memory, rp_tensor_def *defs);

/* Bytes that a file stores after its FlatBuffer, as files over 2 GB must. Offsets 0 and 1 mean
 * that there are none, and leave `bytes` as it is. */
rp_status rp_read_appended(rp_fb_table table, int offset_slot, rp_fb_vector *bytes);

/* Buffer 0 is empty. */
rp_status rp_read_buffer(rp_fb_vector buffers, uint32_t number, rp_fb_vector *bytes);

#endif
