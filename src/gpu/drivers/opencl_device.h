/* Chooses among the installed OpenCL devices, and reads what the chosen one can do. */
#ifndef RP_GPU_DRIVERS_OPENCL_DEVICE_H
#define RP_GPU_DRIVERS_OPENCL_DEVICE_H

#include "gpu/drivers/driver.h"
#include "gpu/drivers/opencl_api.h"

typedef struct rp_opencl_device {
  void *id;
  char build_options[128];
} rp_opencl_device;

/* Takes the first suitable GPU or accelerator whose name contains REDPOLL_OPENCL_DEVICE. Failing
 * that it takes another kind, such as a CPU, if that variable is set or it `takes_any_device`. */
rp_status rp_choose_opencl_device(const rp_opencl *cl, bool takes_any_device,
                                  rp_opencl_device *device, rp_gpu_properties *properties);

#endif
