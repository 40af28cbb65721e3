/* The part of CUDA's driver API that Redpoll uses, found at run time. Each symbol is that of the
 * function's form in CUDA 10.2, the last for the first Jetson Nano, and later drivers keep it.
 * Objects are void pointers, and so are device addresses, which have a pointer's size. */
#ifndef RP_GPU_DRIVERS_CUDA_API_H
#define RP_GPU_DRIVERS_CUDA_API_H

#include "base/status.h"

enum {
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
  CU_STREAM_DEFAULT = 0
};

/* CUDA_KERNEL_NODE_PARAMS_v1. */
typedef struct rp_cuda_kernel_node {
  void *function;
  unsigned grid[3], block[3], shared_bytes;
  const void **parameters, **extra;
} rp_cuda_kernel_node;

/* Each gives 0 or an error code. */
#define RP_CUDA_FUNCTIONS(F)                                                                 \
  F(Init, unsigned)                                                                          \
  F(DriverGetVersion, int *)                                                                 \
  F(GetErrorName, int, const char **)                                                        \
  F(DeviceGet, int *, int)                                                                   \
  F(DeviceGetName, char *, int, int)                                                         \
  F(DeviceGetAttribute, int *, int, int)                                                     \
  F(DeviceTotalMem_v2, size_t *, int)                                                        \
  F(DevicePrimaryCtxRetain, void **, int)                                                    \
  F(DevicePrimaryCtxRelease, int)                                                            \
  F(CtxPushCurrent_v2, void *)                                                               \
  F(CtxPopCurrent_v2, void **)                                                               \
  F(StreamCreate, void **, unsigned)                                                         \
  F(StreamSynchronize, void *)                                                               \
  F(StreamDestroy_v2, void *)                                                                \
  F(MemAlloc_v2, void **, size_t)                                                            \
  F(MemFree_v2, void *)                                                                      \
  F(MemsetD8Async, void *, unsigned char, size_t, void *)                                    \
  F(MemcpyHtoDAsync_v2, void *, const void *, size_t, void *)                                \
  F(MemcpyDtoHAsync_v2, void *, void *, size_t, void *)                                      \
  F(MemcpyDtoDAsync_v2, void *, void *, size_t, void *)                                      \
  F(ModuleLoadData, void **, const void *)                                                   \
  F(ModuleGetFunction, void **, void *, const char *)                                        \
  F(ModuleUnload, void *)                                                                    \
  F(FuncGetAttribute, int *, int, void *)                                                    \
  F(GraphCreate, void **, unsigned)                                                          \
  F(GraphAddKernelNode, void **, void *, void *const *, size_t, const rp_cuda_kernel_node *) \
  F(GraphInstantiate, void **, void *, void **, char *, size_t)                              \
  F(GraphLaunch, void *, void *)                                                             \
  F(GraphDestroy, void *)                                                                    \
  F(GraphExecDestroy, void *)

typedef struct rp_cuda {
#define RP_DECLARE(name, ...) int (*name)(__VA_ARGS__); /* NOLINT(*-parentheses) */
  RP_CUDA_FUNCTIONS(RP_DECLARE)
#undef RP_DECLARE
} rp_cuda;

/* From REDPOLL_CUDA_LIBRARY, or else the system's. */
rp_status rp_cuda_load(rp_cuda *cu);

/* Turns the code that `call` gave into a status. */
rp_status rp_cuda_status(const rp_cuda *cu, int code, const char *call);

#define RP_CU(cu, name, ...) rp_cuda_status(cu, (cu)->name(__VA_ARGS__), "cu" #name)

#endif
