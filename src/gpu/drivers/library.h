/* Finds a driver's shared library. */
#ifndef RP_GPU_DRIVERS_LIBRARY_H
#define RP_GPU_DRIVERS_LIBRARY_H

#include "base/system.h"

/* The one that the environment variable names, or else the first of `names` that opens. The failure
 * that is reported is that of the first name. */
static inline rp_status rp_open_driver_library(const char *variable, const char *const *names,
                                               size_t count, rp_library **library) {
  const char *chosen = rp_setting(variable);
  if (chosen) return rp_library_open(chosen, library);
  for (size_t i = 0; i < count; i++) {
    if (rp_library_open(names[i], library) == RP_OK) return RP_OK;
  }
  return rp_library_open(names[0], library);
}

#endif
