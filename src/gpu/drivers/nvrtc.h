/* NVRTC, NVIDIA's compiler as a library, found at run time. */
#ifndef RP_GPU_DRIVERS_NVRTC_H
#define RP_GPU_DRIVERS_NVRTC_H

#include "base/status.h"

typedef struct rp_nvrtc {
  struct rp_library *library;
  int version[2];
  /* What it compiles for, such as 87. Unless that is the device's own, or before NVRTC 11.2, the
   * result is PTX, which the driver compiles further. */
  int architecture;
  bool makes_cubins;
} rp_nvrtc;

/* From REDPOLL_NVRTC_LIBRARY, or else the newest that suits the driver and the device. The
 * driver's version is as CUDA gives it, such as 12060. */
rp_status rp_nvrtc_load(int driver_version, int architecture, rp_nvrtc *nvrtc);

/* Gives an image for cuModuleLoadData. The caller frees its data, even after a failure. */
rp_status rp_nvrtc_compile(const rp_nvrtc *nvrtc, const char *source, rp_string *image);

#endif
