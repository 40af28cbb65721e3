#include "gpu/drivers/opencl_api.h"

#include "base/arithmetic.h"
#include "gpu/drivers/library.h"

rp_status rp_opencl_load(rp_opencl *cl) {
  static const char *const names[] = {RP_OPENCL_LIBRARIES};
  rp_library *library;
  RP_TRY(rp_open_driver_library("REDPOLL_OPENCL_LIBRARY", names, RP_LENGTH(names), &library));
  const char *missing = NULL;
#define LOAD(result, name, ...)                                                \
  cl->name = (result(*)(__VA_ARGS__))rp_library_function(library, "cl" #name); \
  if (!cl->name) missing = "cl" #name;
  RP_OPENCL_FUNCTIONS(LOAD)
  RP_SUPPORT(!missing, "the library lacks %s, so it is older than OpenCL 1.2", missing);
  return RP_OK;
}

rp_status rp_opencl_status(int32_t code, const char *call) {
  enum { CL_MEM_OBJECT_ALLOCATION_FAILURE = -4, CL_OUT_OF_HOST_MEMORY = -6 };
  if (code == 0) return RP_OK;
  const bool lacks_room = code <= CL_MEM_OBJECT_ALLOCATION_FAILURE && code >= CL_OUT_OF_HOST_MEMORY;
  return RP_FAIL(RP_SYSTEM_ERROR, "%s failed with OpenCL error %d%s", call, code,
                 lacks_room ? ": out of memory or other resources" : "");
}
