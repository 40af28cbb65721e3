/* An encoder collects the preprocessor definitions that specialise an action's kernel, and the
 * kernel's arguments. Sizes are arguments, not definitions, so that a model needs few programs. */
#ifndef RP_GPU_ENCODER_H
#define RP_GPU_ENCODER_H

#include "gpu/partition.h"

typedef struct rp_encoder {
  rp_partition *partition;
  const rp_action *action;
  rp_gpu_arguments *arguments;
  rp_type input_types[2], output_types[2]; /* as stored */
  int lanes;
  size_t items, team; /* `team` is the size that a work-group must have, or 0 */
  const char *kernel;
  size_t length;
  char definitions[4096];
} rp_encoder;

__attribute__((format(printf, 2, 3))) void rp_emit(rp_encoder *encoder, const char *format, ...);

static inline void rp_define(rp_encoder *encoder, const char *name, const char *text) {
  rp_emit(encoder, "#define %s %s\n", name, text);
}

static inline void rp_define_number(rp_encoder *encoder, const char *name, int number) {
  rp_emit(encoder, "#define %s %d\n", name, number);
}

/* NULL if OpenCL C has no such type. */
const char *rp_opencl_type(rp_type type);

/* The widest vector that suits the device and a row of that many results. */
int rp_choose_lanes(const rp_encoder *encoder, size_t width);

/* Adds an outer axis, merged with the last one if possible. False if there is no room. */
bool rp_extend_walk(rp_gpu_walk *walk, int *rank, size_t length, ptrdiff_t stride);

typedef struct rp_epilogue_needs {
  int operands, numbers;
} rp_epilogue_needs;

rp_epilogue_needs rp_needs_of(const rp_action *action);
bool rp_has_epilogue(const rp_action *action);
rp_status rp_check_epilogue(const rp_action *action);
rp_status rp_encode_epilogue(rp_encoder *encoder);

rp_status rp_check_move(const rp_action *action);
rp_status rp_encode_move(rp_encoder *encoder);
rp_status rp_encode_gemm(rp_encoder *encoder);
rp_status rp_encode_reduction(rp_encoder *encoder);

#endif
