/* Turns the bytes of a .tflite file into a verified definition. */
#ifndef RP_FORMAT_MODEL_READER_H
#define RP_FORMAT_MODEL_READER_H

#include "base/memory.h"
#include "graph/definition.h"

/* The definition points into `bytes` and `memory`, which the caller releases even after a failure.
 */
rp_status rp_read_model(const uint8_t *bytes, size_t size, const rp_limits *limits,
                        rp_arena *memory, rp_model_def *model);

#endif
