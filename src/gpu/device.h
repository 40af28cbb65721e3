/* An open device: its memory, its programs, and the weights that have gone up to it. */
#ifndef RP_GPU_DEVICE_H
#define RP_GPU_DEVICE_H

#include <stdatomic.h>

#include "gpu/drivers/driver.h"
#include "graph/weight_cache.h"

typedef struct rp_program {
  rp_gpu_kernel kernel; /* first, so that a launch's kernel can be cast to its program */
  struct rp_program *next;
  uint64_t key;        /* of the device, its driver and the source */
  const char *failure; /* why it does not compile, or NULL */
  size_t tuned_group;  /* 0 until it has been timed */
  bool is_on_disk;
} rp_program;

/* Constants on a device, each in memory of its own. A zeroed list is an empty one. */
typedef struct rp_gpu_constants {
  struct rp_gpu_constant *first;
  rp_arena memory;
} rp_gpu_constants;

typedef struct rp_device {
  atomic_size_t references;
  const rp_gpu_driver *driver;
  void *context;
  rp_gpu_properties properties;
  rp_program *programs;
  rp_gpu_constants weights; /* all that outlasts a plan */
  rp_arena memory;
} rp_device;

/* Calls a function of the driver. */
#define RP_DRIVE(device, function, ...) (device)->driver->function((device)->context, __VA_ARGS__)

/* See rp_gpu_driver. After a failure there is nothing to close. */
rp_status rp_device_open(const rp_gpu_driver *driver, bool takes_any_device, rp_device **device);

/* Frees the programs and the weights, and releases the opener's reference. NULL is allowed. */
void rp_device_close(rp_device *device);
void rp_device_release(rp_device *device);

/* Waits for the queue, even after a failure, since it may still be reading the caller's memory.
 * Returns the first failure. */
rp_status rp_device_finish(rp_device *device, rp_status status);

/* The room that a tensor of this size takes; see RP_GPU_UNIT. */
static inline size_t rp_padded_bytes(size_t bytes) {
  return rp_size_add(rp_aligned_size(bytes), RP_GPU_UNIT);
}

/* Gives the memory, whose size is set, its handle. Free it whether or not this succeeds. */
rp_status rp_device_allocate(rp_device *device, rp_gpu_memory *memory);
void rp_device_free(rp_device *device, rp_gpu_memory *memory);

/* The constant of this key. If the list lacks it, `pack` makes its bytes from `job`; without a
 * packer they are those at `job`. */
rp_status rp_device_constant(rp_device *device, rp_gpu_constants *list, const rp_weight_key *key,
                             size_t bytes, rp_packer *pack, const void *job, rp_gpu_place *place);
void rp_release_constants(rp_device *device, rp_gpu_constants *list);

/* The program of these `count` pieces of source: one that it has, one from disk, or a new one. */
rp_status rp_device_program(rp_device *device, const char *const *pieces, size_t count,
                            rp_program **program);

/* A copy of the current error message; or NULL and another message. */
const char *rp_keep_message(rp_arena *memory);

/* Puts new programs on disk. */
void rp_device_save_programs(rp_device *device);

#endif
