/* The one table of functions through which the back end reaches a device: memory, kernels, and a
 * queue that runs in order. Any thread may make the calls, one at a time for each kernel. */
#ifndef RP_GPU_DRIVERS_DRIVER_H
#define RP_GPU_DRIVERS_DRIVER_H

#include "base/memory.h"
#include "base/status.h"
#include "gpu/kernels/arguments.h"

typedef struct rp_gpu_properties {
  char name[256];
  /* It runs work-items side by side, and so gets the kernels that are meant for GPUs. */
  bool is_gpu;
  bool has_fast_local_memory; /* it is on the chip, and not a part of the caches */
  bool has_half_arithmetic, has_tensor_cores;
  bool wants_plain_kernels; /* REDPOLL_OPENCL_KERNELS=plain */
  size_t compute_units, largest_group, local_bytes;
  uint64_t largest_buffer;
  rp_device_kind kind;
  /* Covers the device, the driver and the compiler, for what is kept on disk. */
  uint64_t fingerprint;
} rp_gpu_properties;

/* Every device takes this many bytes of arguments, pointers included. */
enum { RP_GPU_ARGUMENT_BYTES = 1024 };

typedef struct rp_gpu_memory {
  void *handle;
  size_t bytes;
} rp_gpu_memory;

/* The memory may get its handle later, before the place is used. */
typedef struct rp_gpu_place {
  const rp_gpu_memory *memory;
  size_t offset;
} rp_gpu_place;

/* A module with its one entry point, "run". */
typedef struct rp_gpu_kernel {
  void *module, *function;
  size_t largest_group, group_multiple;
} rp_gpu_kernel;

/* kernels/arguments.h describes the arguments. */
typedef struct rp_gpu_launch {
  rp_gpu_kernel *kernel;
  size_t group; /* the grid is common.items, rounded up to this */
  int tensor_count;
  const rp_gpu_memory *memories[RP_GPU_MAX_TENSORS];
  rp_gpu_common common;
  size_t own_bytes;
  union rp_gpu_families {
    rp_gpu_map map;
    rp_gpu_typed_map typed_map;
    rp_gpu_image image;
    rp_gpu_gemm gemm;
    rp_gpu_gemv gemv;
    rp_gpu_copy copy;
    rp_gpu_gather gather;
    rp_gpu_update update;
    rp_gpu_reduction reduction;
    rp_gpu_rope rope;
    rp_gpu_attention attention;
  } own;
  /* For tuning: the kernel depends on `group`; it writes a caller's buffer, so must not be tried.
   */
  bool has_fixed_group, has_effects;
} rp_gpu_launch;

/* Each function but `open` takes the context that `open` has made. */
typedef struct rp_gpu_driver {
  const char *name;
  const char *prelude; /* makes the kernels valid in its language */

  /* A context that this has set must be closed, whether or not it succeeds. */
  rp_status (*open)(bool takes_any_device, void **context, rp_gpu_properties *properties);
  void (*close)(void *context);

  /* From source, or from what `binary` gave. Release the kernel whether or not these succeed. */
  rp_status (*compile)(void *context, const char *source, rp_gpu_kernel *kernel);
  rp_status (*load)(void *context, rp_string binary, rp_gpu_kernel *kernel);
  /* Once for a compiled kernel, best after it has run. No bytes if there is none. */
  rp_string (*binary)(void *context, const rp_gpu_kernel *kernel, rp_arena *memory);
  void (*release_kernel)(void *context, rp_gpu_kernel *kernel);

  /* New memory has `bytes` zeros. Free a handle that this has set, whether or not it succeeds. */
  rp_status (*allocate)(void *context, rp_gpu_memory *memory);
  void (*free)(void *context, void *handle);

  /* These join the queue, and return at once. `data` must stay until `wait` has returned. */
  rp_status (*upload)(void *context, rp_gpu_place to, const void *data, size_t bytes);
  rp_status (*download)(void *context, void *data, rp_gpu_place from, size_t bytes);
  rp_status (*copy)(void *context, rp_gpu_place to, rp_gpu_place from, size_t bytes);
  rp_status (*replay)(void *context, void *recording);
  rp_status (*wait)(void *context);

  /* Prepares one or more launches, in order, for `replay`. Their kernels and memory must outlast
   * the recording. Forget one that this has set, whether or not it succeeds. */
  rp_status (*record)(void *context, const rp_gpu_launch *launches, size_t count, void **recording);
  void (*forget)(void *context, void *recording);
} rp_gpu_driver;

extern const rp_gpu_driver rp_opencl_driver, rp_cuda_driver;

#endif
