/* Stands for libcuda and for NVRTC, and hands each call to cuda_double.py. All their parameters are
 * integers or pointers, which every 64-bit system passes in the same six registers. */
#include <stdint.h>

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

int (*handler)(const char *name, const uint64_t *arguments);

#define FORWARD(name)                                                                \
  int name(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f) { \
    return handler(#name, (const uint64_t[]){a, b, c, d, e, f});                     \
  }

FORWARD(cuInit)
FORWARD(cuDriverGetVersion)
FORWARD(cuGetErrorName)
FORWARD(cuDeviceGet)
FORWARD(cuDeviceGetName)
FORWARD(cuDeviceGetAttribute)
FORWARD(cuDeviceTotalMem_v2)
FORWARD(cuDevicePrimaryCtxRetain)
FORWARD(cuDevicePrimaryCtxRelease)
FORWARD(cuCtxPushCurrent_v2)
FORWARD(cuCtxPopCurrent_v2)
FORWARD(cuStreamCreate)
FORWARD(cuStreamSynchronize)
FORWARD(cuStreamDestroy_v2)
FORWARD(cuMemAlloc_v2)
FORWARD(cuMemFree_v2)
FORWARD(cuMemsetD8Async)
FORWARD(cuMemcpyHtoDAsync_v2)
FORWARD(cuMemcpyDtoHAsync_v2)
FORWARD(cuMemcpyDtoDAsync_v2)
FORWARD(cuModuleLoadData)
FORWARD(cuModuleGetFunction)
FORWARD(cuModuleUnload)
FORWARD(cuFuncGetAttribute)
FORWARD(cuGraphCreate)
FORWARD(cuGraphAddKernelNode)
FORWARD(cuGraphInstantiate)
FORWARD(cuGraphLaunch)
FORWARD(cuGraphDestroy)
FORWARD(cuGraphExecDestroy)
FORWARD(nvrtcVersion)
FORWARD(nvrtcGetNumSupportedArchs)
FORWARD(nvrtcGetSupportedArchs)
FORWARD(nvrtcCreateProgram)
FORWARD(nvrtcCompileProgram)
FORWARD(nvrtcDestroyProgram)
FORWARD(nvrtcGetCUBINSize)
FORWARD(nvrtcGetCUBIN)
FORWARD(nvrtcGetPTXSize)
FORWARD(nvrtcGetPTX)
FORWARD(nvrtcGetProgramLogSize)
FORWARD(nvrtcGetProgramLog)
