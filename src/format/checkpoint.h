/* TensorFlow's two formats for checkpoints, with whole tensors. That of Save and Restore is one
 * sorted table. That of SaveV2 and RestoreV2 is a table, PREFIX.index, of where the tensors lie in
 * PREFIX.data-00000-of-00001. */
#ifndef RP_FORMAT_CHECKPOINT_H
#define RP_FORMAT_CHECKPOINT_H

#include "format/sorted_table.h"

typedef struct rp_named_tensors {
  const rp_tensor *names; /* a string for each */
  const rp_tensor *const *tensors;
  size_t count;
} rp_named_tensors;

/* A tensor that has been read has a checked shape. Its data is rp_strings if it holds strings. */
rp_status rp_write_checkpoint(rp_writer *to, rp_named_tensors all);
rp_status rp_read_checkpoint(FILE *file, rp_string name, rp_arena *memory, rp_tensor *tensor);

/* The data file is the tensors' bytes, one after the other. These hold no strings. */
rp_status rp_write_bundle_index(rp_writer *to, rp_named_tensors all);
rp_status rp_read_bundle(FILE *index, FILE *data, rp_string name, rp_arena *memory,
                         rp_tensor *tensor);

#endif
