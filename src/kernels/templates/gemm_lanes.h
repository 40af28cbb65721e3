/* The inner loop of a GEMM on Arm, where FMLA and SDOT can take one factor from any lane. One
 * load then serves a row for four steps. The largest tile has 24 registers of sums, six of
 * inputs and two of weights.
 *
 * The includer first defines the type running_sum, and ADD_LANE: the instruction without its
 * lane index. With the intrinsics, GCC 12 copies each lane to a register of its own, and spills. */
#ifndef RP_KERNELS_TEMPLATES_GEMM_LANES_H
#define RP_KERNELS_TEMPLATES_GEMM_LANES_H

#include "kernels/templates/gemm_tiles.h"

RP_INLINE running_sum add_lane(running_sum sum, vb inputs, size_t lane, vb weights) {
  if (lane == 0) __asm__(ADD_LANE "[0]" : "+w"(sum) : "w"(weights), "w"(inputs));
  if (lane == 1) __asm__(ADD_LANE "[1]" : "+w"(sum) : "w"(weights), "w"(inputs));
  if (lane == 2) __asm__(ADD_LANE "[2]" : "+w"(sum) : "w"(weights), "w"(inputs));
  if (lane == 3) __asm__(ADD_LANE "[3]" : "+w"(sum) : "w"(weights), "w"(inputs));
  FINISH_BEFORE_LOADS(sum);
  return sum;
}

/* Adds whole groups of four steps from byte `k` of the rows on, moves `k` past them, and returns
 * the next step. Each vector of weights is loaded one iteration early, for in-order cores. */
RP_INLINE const void *add_steps_by_four(const strip *at, size_t *k, size_t end, const void *first,
                                        size_t panel_bytes, size_t rows, size_t vectors,
                                        running_sum sums[][MAX_TILE_VECTORS]) {
  const char *step = first;
  for (; end - *k >= VECTOR_BYTES; *k += VECTOR_BYTES, step += LANES * VECTOR_BYTES) {
    vb inputs[TILE_ROWS], next = vb_load(step);
    RP_UNROLL
    for (size_t r = 0; r < rows; r++) inputs[r] = vb_load(at->inputs[r] + *k);
    RP_UNROLL
    for (size_t i = 0; i < LANES * vectors; i++) {
      const vb weights = next;
      if (i + 1 < LANES * vectors)
        next = vb_load(step + (i + 1) % vectors * panel_bytes + (i + 1) / vectors * VECTOR_BYTES);
      RP_UNROLL
      for (size_t r = 0; r < rows; r++)
        sums[r][i % vectors] = add_lane(sums[r][i % vectors], inputs[r], i / vectors, weights);
    }
  }
  return step;
}

#endif
