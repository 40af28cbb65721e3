/* Shared libraries, clocks, entropy, the environment, and what C libraries name differently.
 *
 * The headers of src/base are the same for every system. Its subfolders implement them, and
 * cmake/system.cmake says which of those a system gets. All text, paths included, is UTF-8. */
#ifndef RP_BASE_SYSTEM_H
#define RP_BASE_SYSTEM_H

#include "base/status.h"

/* For a function that a host finds by its name in a plug-in. */
#if defined(_WIN32)
#define RP_ENTRY_POINT __declspec(dllexport)
#else
#define RP_ENTRY_POINT __attribute__((visibility("default")))
#endif

/* The names by which OpenCL's library goes, the usual one first. */
#if defined(_WIN32)
#define RP_OPENCL_LIBRARIES "OpenCL.dll"
#elif defined(__APPLE__)
#define RP_OPENCL_LIBRARIES "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#elif defined(__ANDROID__)
#define RP_OPENCL_LIBRARIES "libOpenCL.so", "libGLES_mali.so", "libPVROCL.so"
#else
#define RP_OPENCL_LIBRARIES "libOpenCL.so.1"
#endif

/* Likewise for CUDA's driver, and for NVRTC from version 13 down to 10. */
#if defined(_WIN32)
#define RP_CUDA_LIBRARY "nvcuda.dll"
#define RP_NVRTC_LIBRARIES \
  "nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll", "nvrtc64_102_0.dll"
#else
#define RP_CUDA_LIBRARY "libcuda.so.1"
#define RP_NVRTC_LIBRARIES \
  "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so.10.2"
#endif

/* A shared library. It is never unloaded, since it may have registered callbacks elsewhere. */
typedef struct rp_library rp_library;
typedef void rp_function(void);

/* By a name that the system searches for, or by a path, which may be a bare file name. */
rp_status rp_library_open(const char *name, rp_library **library);
rp_status rp_library_open_file(const char *path, rp_library **library);

/* NULL if there is none. */
rp_function *rp_library_function(rp_library *library, const char *name);

/* The path of the library whose exported function of this name is among the callers. NULL if there
 * is none, and always without glibc. */
const char *rp_calling_library(const char *function);

/* A monotonic clock, and a cheaper reading of it that may be ten milliseconds old. */
uint64_t rp_nanoseconds(void);
uint64_t rp_coarse_nanoseconds(void);

/* Fills at most 256 bytes from the system's cryptographic random source. */
rp_status rp_entropy(void *bytes, size_t count);

/* An environment variable, or NULL if it is unset or empty. It lasts until this thread asks for
 * another. */
const char *rp_setting(const char *name);

/* strtod, with a decimal point whatever the program's locale is. It moves `text` past the number,
 * and fails only if memory is short. */
rp_status rp_read_real(const char **text, double *real);

/* The first place where `wanted`, which is not empty, occurs in `text`, or NULL. */
const char *rp_find_bytes(rp_string text, rp_string wanted);

#endif
