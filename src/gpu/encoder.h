/* An encoder makes one launch. It collects the preprocessor definitions that specialise a kernel,
 * and the kernel's arguments. Most sizes are arguments, so that a model needs few programs. */
#ifndef RP_GPU_ENCODER_H
#define RP_GPU_ENCODER_H

#include "gpu/partition.h"

typedef struct rp_epilogue_needs {
  int operands, numbers;
} rp_epilogue_needs;

typedef struct rp_encoder {
  rp_partition *partition;
  const rp_gpu_properties *device;
  const rp_action *action;
  rp_gpu_launch *launch;
  int lanes;
  bool is_aligned;     /* see IS_ALIGNED in kernels/common.cl */
  size_t items, group; /* `group` is the size that a work-group must have, or 0 */
  size_t length;
  char definitions[8192];
} rp_encoder;

/* The launch is the partition's next. It has one lane until that is changed. */
void rp_start_launch(rp_partition *partition, const rp_action *action, rp_encoder *encoder);

/* Ends it with a member of rp_gpu_families, and the kernel's source after those that it needs. */
#define RP_END_LAUNCH(encoder, family, ...)                          \
  rp_end_launch(encoder, "rp_gpu_" #family, sizeof(rp_gpu_##family), \
                (const char *const[]){__VA_ARGS__, NULL})
rp_status rp_end_launch(rp_encoder *encoder, const char *family, size_t bytes,
                        const char *const *sources);

__attribute__((format(printf, 2, 3))) void rp_emit(rp_encoder *encoder, const char *format, ...);
void rp_define(rp_encoder *encoder, const char *name, const char *text);
void rp_define_number(rp_encoder *encoder, const char *name, size_t number);

/* Each gives the kernel a further pointer, and the first two return its slot. Unless `name` is
 * NULL, they define NAME and NAME_SLOT. A table lasts as long as the plan. */
int rp_pass(rp_encoder *encoder, const char *name, const char *type, rp_gpu_place place);
int rp_pass_tensor(rp_encoder *encoder, const char *name, const rp_tensor *tensor);
rp_status rp_pass_table(rp_encoder *encoder, const char *name, const char *type, const void *data,
                        size_t bytes);

/* As the kernels spell it; NULL if they have no such type. */
const char *rp_kernel_type(rp_type type);

static inline const char *rp_type_of(const rp_encoder *encoder, const rp_tensor *tensor) {
  return rp_kernel_type(rp_stored_type(encoder->partition, tensor));
}

/* The widest vector that suits the device and a row of that many results. */
int rp_choose_lanes(const rp_gpu_properties *device, size_t width);

/* Sets those lanes, and whether such rows are aligned for them. */
void rp_use_lanes(rp_encoder *encoder, int lanes, size_t width);

/* The largest power of two that is at most `number`, which is not 0. */
static inline size_t rp_power_of_two_within(size_t number) {
  return (size_t)1 << (63 - __builtin_clzll(number));
}

static inline size_t rp_power_of_two_above(size_t number) {
  return rp_power_of_two_within(2 * number - 1);
}

/* Adds an outer axis, merged with the last one if possible. False if there is no room. */
bool rp_extend_walk(rp_gpu_walk *walk, int *rank, size_t length, ptrdiff_t stride);

/* The walk from a position in `output` to the element of an operand that broadcasts to it. */
bool rp_plan_broadcast(const rp_shape *operand, const rp_shape *output, rp_gpu_walk *walk,
                       int *rank);

/* The action's next part, or NULL. */
static inline const rp_action *rp_next_part(const rp_action *action) {
  return action->next && action->next->is_joined ? action->next : NULL;
}

/* ---- Each kind of action. A check needs no device; an encode ends the launch. ---- */

rp_epilogue_needs rp_needs_of(const rp_action *action);
bool rp_has_epilogue(const rp_action *action);
rp_status rp_check_epilogue(const rp_action *action);
/* Of all parts. It passes their outputs, and does not end the launch. */
rp_status rp_add_epilogues(rp_encoder *encoder);

rp_status rp_check_move(const rp_action *action);
rp_status rp_encode_move(rp_encoder *encoder);

rp_status rp_check_typed_map(const rp_action *action);
rp_status rp_encode_typed_map(rp_encoder *encoder);

rp_status rp_check_attention(const rp_action *action);
rp_status rp_encode_attention(rp_encoder *encoder);

rp_status rp_check_rope(const rp_action *action);
rp_status rp_encode_rope(rp_encoder *encoder);

rp_status rp_encode_reduction(rp_encoder *encoder);

/* Quantises input 0 of a GEMM for dynamic range, in runs of `length`, to int8 or centred int16. */
rp_status rp_encode_quantization(rp_encoder *encoder, size_t length, rp_type type,
                                 rp_gpu_place values, rp_gpu_place steps);

/* For kernels/row.cl. It passes the action's terms, and does not end the launch. */
void rp_add_norm(rp_encoder *encoder, const rp_standardization *how, rp_gpu_norm *to);

/* It may take several launches. */
rp_status rp_encode_gemm(rp_encoder *encoder);

/* Whether the action is a product that gets the GEMV; and whether two such can be one launch. */
bool rp_is_gemv(const rp_partition *partition, const rp_action *action);
bool rp_can_share_gemv(const rp_partition *partition, const rp_action *first,
                       const rp_action *other);

#endif
