/* A short check of a device against the CPU. */
#ifndef RP_GPU_SELF_TEST_H
#define RP_GPU_SELF_TEST_H

#include "gpu/device.h"

/* Runs a GEMV and a tiled GEMM, each in floats and in bytes, and fails unless every result is the
 * CPU's. That takes in the compiler, transfers, recordings, folds across a team and tensor cores.
 */
rp_status rp_test_device(rp_device *device, bool allows_float16);

#endif
