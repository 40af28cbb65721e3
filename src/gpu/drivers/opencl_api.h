/* The part of OpenCL 1.2 that Redpoll uses, found at run time. Every object is a void pointer. */
#ifndef RP_GPU_DRIVERS_OPENCL_API_H
#define RP_GPU_DRIVERS_OPENCL_API_H

#include "base/status.h"

enum {
  CL_DEVICE_TYPE_GPU = 1 << 2,
  CL_DEVICE_TYPE_ACCELERATOR = 1 << 3,
  CL_DEVICE_TYPE = 0x1000,
  CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
  CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
  CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
  CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010,
  CL_DEVICE_MAX_PARAMETER_SIZE = 0x1017,
  CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
  CL_DEVICE_LOCAL_MEM_TYPE = 0x1022,
  CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
  CL_DEVICE_COMPILER_AVAILABLE = 0x1028,
  CL_DEVICE_NAME = 0x102B,
  CL_DRIVER_VERSION = 0x102D,
  CL_DEVICE_PROFILE = 0x102E,
  CL_DEVICE_VERSION = 0x102F,
  CL_DEVICE_EXTENSIONS = 0x1030,
  CL_LOCAL = 1,
  CL_FP_INF_NAN = 1 << 1,
  CL_FP_ROUND_TO_NEAREST = 1 << 2,
  CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
  CL_MEM_READ_WRITE = 1 << 0,
  CL_PROGRAM_BINARY_SIZES = 0x1165,
  CL_PROGRAM_BINARIES = 0x1166,
  CL_PROGRAM_BUILD_LOG = 0x1183,
  CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,
  CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x11B3,
};
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFFU

/* Those that return int32_t give 0 or an error code. */
#define RP_OPENCL_FUNCTIONS(F)                                                                     \
  F(int32_t, GetPlatformIDs, uint32_t, void **, uint32_t *)                                        \
  F(int32_t, GetDeviceIDs, void *, uint64_t, uint32_t, void **, uint32_t *)                        \
  F(int32_t, GetDeviceInfo, void *, uint32_t, size_t, void *, size_t *)                            \
  F(void *, CreateContext, const intptr_t *, uint32_t, void *const *, void *, void *, int32_t *)   \
  F(void *, CreateCommandQueue, void *, void *, uint64_t, int32_t *)                               \
  F(void *, CreateBuffer, void *, uint64_t, size_t, const void *, int32_t *)                       \
  F(void *, CreateProgramWithSource, void *, uint32_t, const char *const *, const size_t *,        \
    int32_t *)                                                                                     \
  F(void *, CreateProgramWithBinary, void *, uint32_t, void *const *, const size_t *,              \
    const char *const *, int32_t *, int32_t *)                                                     \
  F(int32_t, BuildProgram, void *, uint32_t, void *const *, const char *, void *, void *)          \
  F(int32_t, GetProgramBuildInfo, void *, void *, uint32_t, size_t, void *, size_t *)              \
  F(int32_t, GetProgramInfo, void *, uint32_t, size_t, void *, size_t *)                           \
  F(void *, CreateKernel, void *, const char *, int32_t *)                                         \
  F(int32_t, GetKernelWorkGroupInfo, void *, void *, uint32_t, size_t, void *, size_t *)           \
  F(int32_t, SetKernelArg, void *, uint32_t, size_t, const void *)                                 \
  F(int32_t, EnqueueNDRangeKernel, void *, void *, uint32_t, const size_t *, const size_t *,       \
    const size_t *, uint32_t, void *, void *)                                                      \
  F(int32_t, EnqueueFillBuffer, void *, void *, const void *, size_t, size_t, size_t, uint32_t,    \
    void *, void *)                                                                                \
  F(int32_t, EnqueueWriteBuffer, void *, void *, uint32_t, size_t, size_t, const void *, uint32_t, \
    void *, void *)                                                                                \
  F(int32_t, EnqueueReadBuffer, void *, void *, uint32_t, size_t, size_t, void *, uint32_t,        \
    void *, void *)                                                                                \
  F(int32_t, EnqueueCopyBuffer, void *, void *, void *, size_t, size_t, size_t, uint32_t, void *,  \
    void *)                                                                                        \
  F(int32_t, Flush, void *)                                                                        \
  F(int32_t, Finish, void *)                                                                       \
  F(int32_t, ReleaseKernel, void *)                                                                \
  F(int32_t, ReleaseProgram, void *)                                                               \
  F(int32_t, ReleaseMemObject, void *)                                                             \
  F(int32_t, ReleaseCommandQueue, void *)                                                          \
  F(int32_t, ReleaseContext, void *)

typedef struct rp_opencl {
#define RP_DECLARE(result, name, ...) result (*name)(__VA_ARGS__); /* NOLINT(*-parentheses) */
  RP_OPENCL_FUNCTIONS(RP_DECLARE)
#undef RP_DECLARE
} rp_opencl;

/* From REDPOLL_OPENCL_LIBRARY, or else the system's. */
rp_status rp_opencl_load(rp_opencl *cl);

/* Turns the code that `call` gave into a status. */
rp_status rp_opencl_status(int32_t code, const char *call);

#define RP_CL(cl, name, ...) rp_opencl_status((cl)->name(__VA_ARGS__), "cl" #name)

#endif
