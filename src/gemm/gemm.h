/* Multiplying by weights, as operators see it. They describe a problem; this folder chooses an
 * algorithm, packs the weights and shares the work among threads. */
#ifndef RP_GEMM_GEMM_H
#define RP_GEMM_GEMM_H

#include "gemm/problem.h"
#include "graph/tiling.h"

typedef struct rp_gemm_plan rp_gemm_plan;

/* For prepare. Checks the types, the quantisation and the bias, and packs constant weights. The
 * plan lasts until the next prepare, and so must the problem's weights and bias. It reserves and
 * uses the scratch buffer from `scratch_start` on; plans that never run at once may share that
 * part. */
rp_status rp_gemm_prepare(rp_op_context *context, const rp_gemm_problem *problem,
                          size_t scratch_start, rp_gemm_plan **plan);

typedef struct rp_gemm_call {
  const void *input;
  void *output;
  const float *addend; /* laid out as the float32 output is, and maybe the same memory; or NULL */
  size_t
      rows; /* unless this is 0, rp_gemm_run need compute only so many of a matmul's first rows */
} rp_gemm_call;

/* For invoke. Weights and a bias that are not constant are read anew on each call. */
void rp_gemm_run(const rp_op_context *context, const rp_gemm_plan *plan, rp_gemm_call call);

/* For the find_tiling of a node whose input 0 and output 0 are the problem's. Returns whether it
 * can run in tiles. If so, fills in the costs, `is_by_columns`, and in `inputs` whether input 0 is
 * tiled.
 */
bool rp_gemm_find_tiling(const rp_op_context *context, const rp_gemm_problem *problem,
                         rp_tiling *tiling);

/* For that tiling's callbacks. */
void rp_gemm_start_tiles(const rp_op_context *context, const rp_gemm_plan *plan, rp_gemm_call call);
void rp_gemm_run_tile(const rp_op_context *context, const rp_gemm_plan *plan, rp_gemm_call call,
                      rp_interval tile);

/* Whether a matrix product can multiply these as real numbers without a copy in float32. */
bool rp_can_stay_narrow(const rp_tensor *weights);

#endif
