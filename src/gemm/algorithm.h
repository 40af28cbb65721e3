/* What an algorithm provides. To add one, write a file that defines its descriptor, and list that
 * in select.c. It computes tiles of the output on one thread; schedule.c decides who runs which. */
#ifndef RP_GEMM_ALGORITHM_H
#define RP_GEMM_ALGORITHM_H

#include "gemm/arithmetic.h"
#include "gemm/gemm.h"
#include "graph/node_memory.h"
#include "graph/tasks.h"

/* How the output is cut into tiles. A row is the algorithm's own unit, such as an output position.
 */
typedef struct rp_gemm_grid {
  size_t rows;
  size_t tile_rows;    /* 0 if any cut is as good as another, and tiles have all the columns */
  size_t row_period;   /* unless this is 0, no tile crosses a multiple of it */
  size_t tile_columns; /* not 0 if there are tile_rows */
  size_t lanes; /* the columns of a panel, if the kernel can run as a GEMV in dynamic range */
} rp_gemm_grid;

/* An algorithm's own plan starts with this. */
struct rp_gemm_plan {
  /* These are set before prepare. */
  const rp_op_context *context;
  const struct rp_gemm_algorithm *algorithm;
  rp_gemm_problem problem;
  rp_tensor input, output; /* the problem points to these copies */
  double cycles;           /* the estimate for one GEMM of a batch */
  bool takes_any_rows;     /* likewise */
  size_t threads;          /* that share its tiles */
  size_t parts;            /* see rp_part_count */
  bool shares_batch;       /* threads take whole GEMMs instead */
  size_t call_at;          /* where its part of the scratch buffer starts */
  /* Prepare sets these, and may change the name and the batch. */
  const char *name;
  size_t batch; /* if the problem has none, these GEMMs take one image each */
  rp_gemm_arithmetic arithmetic;
  rp_gemm_grid grid;
  size_t call_bytes, thread_bytes; /* of scratch: for all tiles of a GEMM, and for each thread */
  /* These are the scheduler's. */
  size_t period_tiles, row_tiles, tiles, input_bytes, results;
};

/* One GEMM as it runs. */
typedef struct rp_gemm_job {
  const rp_op_context *context;
  const rp_gemm_plan *plan;
  rp_gemm_call call;
  size_t matrix;        /* of the weights, unless they are groups */
  char *call_scratch;   /* what start leaves for the tiles */
  bool bypasses_caches; /* see rp_gemm_args */
} rp_gemm_job;

typedef struct rp_gemm_estimate {
  double cycles; /* about how long one core takes for one GEMM */
  /* With constant weights and bias, a tile needs nothing from call_scratch, and it may be any whole
   * rows of the output tensor. */
  bool takes_any_rows;
  size_t row_step;     /* see rp_tiling; above 1, the algorithm has `run_steps` */
  size_t weight_bytes; /* once packed; 0 if that is one operand for each weight */
} rp_gemm_estimate;

typedef struct rp_gemm_algorithm {
  const char *name; /* for profiles */
  size_t plan_bytes;
  /* Whether it applies and pays. Neither of these may trust the problem's types. */
  bool (*supports)(const rp_op_context *context, const rp_gemm_problem *problem);
  rp_gemm_estimate (*estimate)(const rp_op_context *context, const rp_gemm_problem *problem);
  /* Returns RP_NOT_YET to leave the problem to a later algorithm, once it has seen the weights. */
  rp_status (*prepare)(rp_op_context *context, rp_gemm_plan *plan);
  /* Runs before the tiles of each GEMM. May be NULL. */
  void (*start)(const rp_gemm_job *job);
  void (*run_tile)(const rp_gemm_job *job, rp_interval rows, rp_interval columns, char *scratch);
  /* Computes rows of the output tensor, where those of the grid do not divide evenly among them. */
  void (*run_steps)(const rp_gemm_job *job, rp_interval rows, char *scratch);
} rp_gemm_algorithm;

/* For the prepare of an algorithm that only converts operands for another GEMM, once it has set its
 * `call_bytes`. It has no estimate and no run_tile: its `start` does all, for the whole batch. */
rp_status rp_prepare_inner(rp_op_context *context, rp_gemm_plan *outer,
                           const rp_gemm_problem *problem, rp_gemm_plan **inner);

/* The steps of rp_gemm_prepare around an algorithm's own, in schedule.c. */
void rp_choose_threads(const rp_op_context *context, rp_gemm_plan *plan);
rp_status rp_schedule_tiles(rp_op_context *context, rp_gemm_plan *plan);

/* About how long a GEMV waits for weights of this size. */
static inline double rp_gemv_cycles(size_t bytes) { return (double)bytes / 8; }

/* How to pack a plan's constant weights, a panel at a time and on all threads. */
typedef struct rp_packing {
  rp_weight_key key; /* see rp_pack_constant */
  size_t bytes, panels;
  size_t scratch_bytes; /* for each call of `pack` */
  void (*pack)(const rp_gemm_plan *plan, size_t panel, char *packed, char *scratch);
} rp_packing;

/* The packed weights, or NULL and a message. */
const void *rp_pack_weights(rp_op_context *context, const rp_gemm_plan *plan, rp_packing packing);

#endif
