/* Constants that a model keeps in other files. They are read whole, so those may change later. */
#ifndef RP_FORMAT_EXTERNAL_BUFFERS_H
#define RP_FORMAT_EXTERNAL_BUFFERS_H

#include "base/memory.h"
#include "format/flatbuffer.h"

typedef struct rp_external_buffers {
  struct rp_external_buffer *all; /* in the order of their ids */
  size_t count;
  bool has_folder;
} rp_external_buffers;

/* `root` is the model's table. Without a folder, no file is read. */
rp_status rp_read_external_buffers(rp_fb_table root, const char *folder, rp_arena *memory,
                                   rp_external_buffers *buffers);

rp_status rp_find_external_buffer(const rp_external_buffers *buffers, uint32_t id,
                                  rp_string *bytes);

#endif
