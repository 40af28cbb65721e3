/* A definition is verified once and then trusted, but a mapped file can change under it. */
#ifndef RP_API_DETACH_H
#define RP_API_DETACH_H

#include "base/memory.h"
#include "base/watched_file.h"
#include "graph/definition.h"

/* Makes a definition that was read from a mapped file independent of it, but for large constants
 * whose values cannot make an operator unsafe: weights and tables. The model lies at `start` in the
 * file. */
rp_status rp_detach_definition(rp_model_def *def, const uint8_t *start, rp_watched_file *file,
                               rp_arena *memory);

#endif
