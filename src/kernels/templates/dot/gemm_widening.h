/* The inner loop of the int8 GEMM on an Arm processor without SDOT: SMULL makes 16-bit products,
 * and SADALP adds neighbouring ones to the sums, so nothing saturates. */
#ifndef RP_KERNELS_TEMPLATES_DOT_GEMM_WIDENING_H
#define RP_KERNELS_TEMPLATES_DOT_GEMM_WIDENING_H

#include "kernels/templates/dot/gemm_i8_tiles.h"

/* Operands are loaded a row early and products made four registers at a time, so that an
 * in-order core does not stall on each. */
RP_INLINE void add_step(const strip *at, size_t k, const vi *weights, size_t rows, size_t vectors,
                        split_sum sums[][MAX_TILE_VECTORS]) {
  vi next = load_operands(at, 0, k);
  RP_UNROLL
  for (size_t r = 0; r < rows; r++) {
    vi operands = next;
    FINISH_BEFORE_LOADS(operands);
    if (r + 1 < rows) next = load_operands(at, r + 1, k);
    RP_UNROLL
    for (size_t v = 0; v < vectors; v += 2) {
      const size_t last = RP_MIN(v + 1, vectors - 1);
      const split_sum a = multiply_bytes(operands, weights[v]),
                      b = multiply_bytes(operands, weights[last]);
      sums[r][v] = add_products(sums[r][v], a);
      if (last > v) sums[r][last] = add_products(sums[r][last], b);
      FINISH_BEFORE_LOADS(sums[r][last].low);
      FINISH_BEFORE_LOADS(sums[r][last].high);
    }
  }
}

RP_INLINE void accumulate(const rp_gemm_args *job, const strip *at, const int8_t *step,
                          size_t panel_bytes, size_t rows, size_t vectors,
                          vi sums[][MAX_TILE_VECTORS]) {
  split_sum running[TILE_ROWS][MAX_TILE_VECTORS];
  RP_UNROLL
  for (size_t i = 0; i < rows * vectors; i++)
    running[i / vectors][i % vectors] = split(sums[i / vectors][i % vectors]);
  for (size_t slice = 0; slice < job->slice_count; slice++) {
    size_t k = job->slice_offsets[slice];
    const size_t end = k + job->slice_steps * ROW_STEP_BYTES;
    do {
      vi weights[MAX_TILE_VECTORS];
      RP_UNROLL
      for (size_t v = 0; v < vectors; v++) weights[v] = dot_load_weights(step + v * panel_bytes);
      add_step(at, k, weights, rows, vectors, running);
      step += VECTOR_BYTES;
      k += ROW_STEP_BYTES;
    } while (k != end);
  }
  RP_UNROLL
  for (size_t i = 0; i < rows * vectors; i++)
    sums[i / vectors][i % vectors] = join(running[i / vectors][i % vectors]);
}

#endif
