/* Memory on a device that a caller holds, and may bind to a graph's inputs and outputs. */
#ifndef RP_GPU_DEVICE_BUFFER_H
#define RP_GPU_DEVICE_BUFFER_H

#include "gpu/device.h"

/* It keeps its device open. A value that is bound to it holds a reference too. */
struct rp_device_buffer {
  atomic_size_t references;
  rp_device *device;
  size_t bytes;
  rp_gpu_memory memory;
};

static inline rp_gpu_place rp_start_of(const rp_device_buffer *buffer) {
  return (rp_gpu_place){&buffer->memory, 0};
}

#endif
