/* The back end for devices. */
#ifndef RP_GPU_BACKEND_H
#define RP_GPU_BACKEND_H

#include "graph/backend.h"
#include "redpoll/redpoll.h"

/* As in REDPOLL_BACKEND. NULL for a choice that has no name. */
const char *rp_backend_name(rp_backend_choice choice);

/* `choice` is one of those that name a device. Destroy a back end that this has set, whether or not
 * it succeeds. In a build without the code for devices it sets none. */
rp_status rp_open_gpu_backend(rp_backend_choice choice, bool allows_float16, rp_backend **backend);

/* NULL if it has none. */
struct rp_device *rp_device_of(const rp_backend *backend);

#endif
