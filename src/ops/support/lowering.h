/* How an operator tells a device what it computes: its `lower` lists a few actions, whose shapes,
 * windows and rounding come from the code that the CPU uses. A back end runs actions and knows no
 * operator. */
#ifndef RP_OPS_SUPPORT_LOWERING_H
#define RP_OPS_SUPPORT_LOWERING_H

#include "gemm/gemm.h"
#include "kernels/binary.h"
#include "kernels/convert.h"
#include "kernels/fold.h"
#include "kernels/resize.h"
#include "kernels/strided_copy.h"
#include "kernels/unary.h"
#include "ops/support/builtin.h"

/* What steps read and write. An 8-bit element travels as the float32 of its stored value. */
#define RP_EPILOGUE_TYPES (RP_T(FLOAT32) | RP_8_BIT_TYPES)

/* One step that each result x takes on its way out. n0 to n3 are its `numbers`, and y is the
 * element of its `operand`, which broadcasts. */
typedef enum rp_epilogue_step_kind {
  RP_EPILOGUE_LOAD,      /* y */
  RP_EPILOGUE_UNARY,     /* an rp_unary_function of x */
  RP_EPILOGUE_BINARY,    /* an rp_binary_function of x and y */
  RP_EPILOGUE_CENTRED,   /* the same, of (x - n0) * n1 and (y - n2) * n3 */
  RP_EPILOGUE_OVER_ROOT, /* x / sqrt(y + n0) */
  RP_EPILOGUE_CLAMP,     /* x within n0 and n1 */
  RP_EPILOGUE_LEAKY,     /* x if it is positive, else x * n0 */
  RP_EPILOGUE_AFFINE,    /* (x - n0) * n1 */
  RP_EPILOGUE_ROUND,     /* rint(x * n0) + n1, within n2 and n3 */
  RP_EPILOGUE_TABLE      /* table[x & 255] */
} rp_epilogue_step_kind;

typedef struct rp_epilogue_step {
  rp_epilogue_step_kind kind;
  int function;
  bool is_reversed; /* the function takes y first */
  bool is_gated;    /* the result is multiplied by x */
  float numbers[4];
  const rp_tensor *operand;
  const float *table;
} rp_epilogue_step;

typedef enum rp_action_kind {
  /* These end in their steps. */
  RP_ACT_MAP, /* nothing else; its first step is a load */
  RP_ACT_GEMM,
  RP_ACT_POOL, /* output 1, if there is one, tells where each maximum was */
  RP_ACT_UNPOOL,
  RP_ACT_RESIZE,
  RP_ACT_SOFTMAX,
  RP_ACT_REDUCE, /* only if its output has one of the RP_EPILOGUE_TYPES */
  /* These have none. */
  RP_ACT_VIEW, /* the output has the bytes of the input */
  RP_ACT_COPY, /* which casts, if the types differ */
  RP_ACT_GATHER,
  RP_ACT_QUANTIZE, /* for dynamic range: has no output, but feeds the GEMM that follows */
  RP_ACT_LSTM_CELL /* from gates and the last cell state to the output and the next one */
} rp_action_kind;

enum { RP_MAX_EPILOGUE_STEPS = 16 };

typedef struct rp_action {
  struct rp_action *next;
  rp_action_kind kind;
  const rp_node *node;
  const rp_tensor *inputs[2], *outputs[2];
  int step_count;
  rp_epilogue_step epilogue[RP_MAX_EPILOGUE_STEPS];
  union {
    struct {
      rp_strided_copy plan; /* for items of the output's type */
      int64_t item;         /* the bits to write, if there is no input */
      const float *table;   /* as a step's, or NULL */
    } copy;
    struct {
      rp_gemm_problem problem; /* with its output's strides */
      size_t output_offset;
      size_t pixel_stride, channel_stride; /* of the input */
      /* For each image of the output, which image of the input meets which matrix; or NULL. */
      const int32_t *pairs;
      bool is_dynamic_range;
    } gemm;
    struct {
      rp_window windows[2]; /* over the larger image */
      rp_fold_kind kind;    /* a sum or a norm is a mean; 8 bits round away from zero */
      bool goes_by_columns;
    } pool;
    struct {
      const rp_sample *rows, *columns;
      bool blends;
    } resize;
    struct {
      enum { RP_SOFTMAX, RP_LOG_SOFTMAX, RP_UNIT_LENGTH } kind;
      float parameter; /* beta, or the least norm */
    } softmax;
    struct {
      uint32_t axes;
      rp_fold_kind kind;
      bool is_mean, gives_position;
      int32_t zero; /* taken from each element of an integer sum */
    } reduce;
    struct {
      size_t outer, length, inner, picks; /* as in rp_slices */
    } gather;
    struct {
      size_t length; /* elements that share a scale */
      bool is_symmetric;
    } quantize;
  };
} rp_action;

/* Start it as {memory, NULL, &first}. */
typedef struct rp_lowering {
  rp_arena *memory;
  rp_action *first, **end;
} rp_lowering;

/* Appends an action from input 0 to output 0 whose other fields are zero; or NULL and a message. */
rp_action *rp_add_action(rp_op_context *context, rp_lowering *into, rp_action_kind kind);

/* Appends a map that starts by loading input 0, unless the two types are not among `types`. */
rp_status rp_add_map(rp_op_context *context, rp_lowering *into, rp_types types, rp_action **map);

static inline void rp_add_epilogue_step(rp_action *action, rp_epilogue_step step) {
  action->epilogue[action->step_count++] = step;
}

/* Does nothing for an unbounded range. */
void rp_add_clamp(rp_action *action, rp_range range);

/* Multiplies by `scale`, and stores as `format` says. */
void rp_add_rounding(rp_action *action, float scale, rp_byte_format format);

/* The stored value that stands for zero. */
static inline float rp_stored_zero(rp_byte_format format) {
  return (float)(format.zero - format.flip);
}

/* A table of bytes of this type in the form that actions take; or NULL and a message. */
const float *rp_lower_table(rp_lowering *into, const rp_byte_table *table, rp_type type);

/* A whole `lower`, for a node that looks input 0 up in `table`. */
rp_status rp_lower_look_up(rp_op_context *context, rp_lowering *into, const rp_byte_table *table);

/* Refuses a tensor whose type is outside `types`, with a reason that names the type. */
rp_status rp_expect_lowerable(const rp_tensor *tensor, rp_types types);

#endif
