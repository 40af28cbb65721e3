#include "gpu/opencl.h"

#include "base/arithmetic.h"
#include "base/system.h"

/* The failure that is reported is that of the usual name. */
static rp_status open_library(rp_library **library) {
  static const char *const names[] = {RP_OPENCL_LIBRARIES};
  const char *chosen = rp_setting("REDPOLL_OPENCL_LIBRARY");
  if (chosen) return rp_library_open(chosen, library);
  for (size_t i = 0; i < RP_LENGTH(names); i++) {
    if (rp_library_open(names[i], library) == RP_OK) return RP_OK;
  }
  return rp_library_open(names[0], library);
}

rp_status rp_opencl_load(rp_opencl *cl) {
  rp_library *library;
  RP_TRY(open_library(&library));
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
