/* How an operator tells a device what it computes: its `lower` lists a few actions, whose shapes,
 * windows and rounding come from the code that the CPU uses. A back end runs actions and knows no
 * operator. */
#ifndef RP_OPS_SUPPORT_LOWERING_H
#define RP_OPS_SUPPORT_LOWERING_H

#include "gemm/gemm.h"
#include "kernels/binary.h"
#include "kernels/convert.h"
#include "kernels/fold.h"
#include "kernels/normalize.h"
#include "kernels/resize.h"
#include "kernels/strided_copy.h"
#include "kernels/unary.h"
#include "ops/support/builtin.h"

/* What an epilogue reads and writes. An 8-bit element travels as the float32 of its stored value.
 */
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
  const rp_shape *frame; /* to which the operand broadcasts; NULL for the action's output's */
} rp_epilogue_step;

typedef enum rp_action_kind {
  /* These have an epilogue. */
  RP_ACT_MAP, /* nothing else; its first step is a load */
  RP_ACT_GEMM,
  RP_ACT_POOL, /* output 1, if there is one, tells where each maximum was */
  RP_ACT_UNPOOL,
  RP_ACT_RESIZE,
  RP_ACT_SOFTMAX,
  RP_ACT_NORM,
  RP_ACT_REDUCE, /* only if its output has one of the RP_EPILOGUE_TYPES */
  /* These have none. */
  RP_ACT_VIEW, /* the output has the bytes of the input */
  RP_ACT_COPY, /* which casts, if the types differ */
  RP_ACT_GATHER,
  /* Input 0 replaces the box of the output that starts where input 1 says, or as near as it fits.
   * The action before it copies the whole of what is updated into the output. */
  RP_ACT_UPDATE,
  RP_ACT_TYPED_MAP, /* an rp_typed_function of inputs that broadcast, in their own types */
  RP_ACT_ATTENTION,
  RP_ACT_ROPE,
  RP_ACT_LSTM_CELL /* from gates and the last cell state to the output and the next one */
} rp_action_kind;

/* The comparisons come first, with the numbers of rp_comparison. */
typedef enum rp_typed_function {
  RP_TYPED_ADD = RP_COMPARE_COUNT,
  RP_TYPED_SUB,
  RP_TYPED_MUL,
  RP_TYPED_MAX,
  RP_TYPED_MIN,
  RP_TYPED_NOT,
  RP_TYPED_SELECT
} rp_typed_function;

/* Each `length` neighbouring elements of a tensor share one of `count` scales. */
typedef struct rp_scale_runs {
  size_t length, count;
  const void *scales;
  rp_type type; /* float32 or float16 */
} rp_scale_runs;

enum { RP_MAX_EPILOGUE_STEPS = 16, RP_ACTION_INPUTS = 8 };

/* A norm's scales and its bias are an action's inputs from here on; each may be NULL. */
enum { RP_FIRST_NORM_TERM = 2, RP_NORM_TERMS = RP_NORM_SCALES + 1 };

typedef struct rp_action {
  struct rp_action *next;
  rp_action_kind kind;
  const rp_node *node;
  const rp_tensor *inputs[RP_ACTION_INPUTS], *outputs[2];
  /* The back end sets these. It does the work of other nodes too; and it is a further part of the
   * launch of the action before it. */
  bool is_fused, is_joined;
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
      const rp_standardization *norm; /* that the back end has put before it, or NULL */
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
      rp_scale_runs runs;                 /* of a table that it dequantises, or zeros */
    } gather;
    struct {
      size_t length;
      rp_standardization how; /* without its scales and bias */
    } norm;
    rp_typed_function function;
    /* Their inputs are the node's. */
    const struct rp_attention *attention;
    const struct rp_rope *rope;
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

/* Appends an action that takes all the node's inputs; or NULL and a message. */
rp_action *rp_add_whole_node(rp_op_context *context, rp_lowering *into, rp_action_kind kind);

/* A whole `lower`, for inputs of float32, int32, int64 or bool that broadcast. */
rp_status rp_lower_typed_map(rp_op_context *context, rp_lowering *into, rp_typed_function function);

/* False unless the tensor is int8 or int4 without zero points, and its scales lie so. */
bool rp_find_scale_runs(const rp_tensor *tensor, rp_scale_runs *runs);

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
