#include "gpu/drivers/cuda_api.h"

#include "gpu/drivers/library.h"

rp_status rp_cuda_load(rp_cuda *cu) {
  static const char *const name = RP_CUDA_LIBRARY;
  rp_library *library;
  RP_SUPPORT(sizeof(void *) == sizeof(uint64_t), "it needs a 64-bit process");
  RP_TRY(rp_open_driver_library("REDPOLL_CUDA_LIBRARY", &name, 1, &library));
  const char *missing = NULL;
#define LOAD(name, ...)                                                      \
  cu->name = (int (*)(__VA_ARGS__))rp_library_function(library, "cu" #name); \
  if (!cu->name) missing = "cu" #name;
  RP_CUDA_FUNCTIONS(LOAD)
  RP_SUPPORT(!missing, "the driver lacks %s, so it is older than CUDA 10", missing);
  return RP_OK;
}

rp_status rp_cuda_status(const rp_cuda *cu, int code, const char *call) {
  const char *name = NULL;
  if (code == 0) return RP_OK;
  cu->GetErrorName(code, &name);
  return RP_FAIL(RP_SYSTEM_ERROR, "%s failed with CUDA error %d (%s)", call, code,
                 name ? name : "unknown");
}
