/* The inner loops of 8-bit tiles of one panel or of one row, with AVX-512 VNNI. */
#ifndef RP_KERNELS_TEMPLATES_DOT_GEMM_THIN_H
#define RP_KERNELS_TEMPLATES_DOT_GEMM_THIN_H

#include "kernels/templates/dot/gemm_i8_tiles.h"

/* ---- One panel ---- */

/* In a shallow tile, adding up the pairs of sums costs more than the loop saves. */
RP_INLINE bool suits_step_pairs(const rp_gemm_args *job) {
  return job->slice_steps % 2 == 0 && job->slice_count * job->slice_steps >= 16;
}

/* Two steps of a row, in every pair of lanes. */
RP_INLINE vi load_operand_pair(const strip *at, size_t row, size_t k) {
  int64_t operands;
  memcpy(&operands, at->inputs[row] + k, sizeof operands);
  return (vi)X86(set1_epi64)(operands);
}

/* The sums of the neighbouring lanes of `low` and `high`, with the columns in their order again. */
RP_INLINE vi add_neighbours(vi low, vi high) {
  return vi_add(
      __builtin_shufflevector(low, high, 0, 2, 16, 18, 4, 6, 20, 22, 8, 10, 24, 26, 12, 14, 28, 30),
      __builtin_shufflevector(low, high, 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13, 15, 29,
                              31));
}

/* Taken a step at a time, this tile has too few sums to hide the latency of VPDPBUSD, and more
 * loads than products. Here one broadcast holds two steps of a row, and the weights of both are
 * interleaved to match. That halves the broadcasts and doubles the sums. */
static __attribute__((noinline)) void sum_step_pairs(const rp_gemm_args *job, const strip *at,
                                                     const int8_t *step, vi *sums) {
  vi low[TILE_ROWS], high[TILE_ROWS];
  RP_UNROLL
  for (size_t r = 0; r < TILE_ROWS; r++) low[r] = high[r] = vi_splat(0);
  for (size_t slice = 0; slice < job->slice_count; slice++) {
    size_t k = job->slice_offsets[slice];
    const size_t end = k + job->slice_steps * ROW_STEP_BYTES;
    do {
      const x86_integers first = (x86_integers)vi_load(step),
                         second = (x86_integers)vi_load(step + STEP_BYTES);
      const vi low_weights = (vi)X86(unpacklo_epi32)(first, second),
               high_weights = (vi)X86(unpackhi_epi32)(first, second);
      RP_UNROLL
      for (size_t r = 0; r < TILE_ROWS; r++) {
        const vi operands = load_operand_pair(at, r, k);
        low[r] = vi_dot(low[r], operands, low_weights);
        high[r] = vi_dot(high[r], operands, high_weights);
      }
      step += 2 * STEP_BYTES;
      k += 2 * ROW_STEP_BYTES;
    } while (k != end);
  }
  RP_UNROLL
  for (size_t r = 0; r < TILE_ROWS; r++) sums[r] = vi_add(sums[r], add_neighbours(low[r], high[r]));
}

/* The loop is out of line and gets copies, so that shallow tiles keep their values in registers. */
RP_INLINE void add_step_pairs(const rp_gemm_args *job, const strip *at, const int8_t *step,
                              vi sums[][MAX_TILE_VECTORS]) {
  strip rows;
  vi column[TILE_ROWS];
  RP_UNROLL
  for (size_t r = 0; r < TILE_ROWS; r++) {
    rows.inputs[r] = at->inputs[r];
    column[r] = sums[r][0];
  }
  sum_step_pairs(job, &rows, step, column);
  RP_UNROLL
  for (size_t r = 0; r < TILE_ROWS; r++) sums[r][0] = column[r];
}

/* ---- One row ---- */

enum { PANEL_SUMS = 4, PAGE_BYTES = 4096 };

/* Panels that share a page come from the L2 cache faster two at a time than eight: 1.4 times as
 * fast on a Zen 5. A tile of few panels gains sums to hide the latency with. */
RP_INLINE bool suits_split_sums(const rp_gemm_args *job, size_t vectors) {
  return job->slice_count == 1 && job->slice_steps % PANEL_SUMS == 0 &&
         job->slice_steps >= (size_t)4 * PANEL_SUMS &&
         (job->panel_bytes < PAGE_BYTES || vectors < PANEL_SUMS);
}

/* Each of one or two panels has its steps dealt out to several sums. */
RP_INLINE void add_split_sums(const rp_gemm_args *job, const strip *at, const int8_t *step,
                              size_t vectors, vi *sums) {
  vi parts[2][PANEL_SUMS] = {{sums[0]}, {sums[vectors - 1]}};
  size_t k = job->slice_offsets[0];
  const size_t end = k + job->slice_steps * ROW_STEP_BYTES;
  do {
    RP_UNROLL
    for (size_t i = 0; i < PANEL_SUMS; i++, k += ROW_STEP_BYTES, step += STEP_BYTES) {
      const vi operands = load_operands(at, 0, k);
      RP_UNROLL
      for (size_t v = 0; v < vectors; v++)
        parts[v][i] = vi_dot(parts[v][i], operands, dot_load_weights(step + v * job->panel_bytes));
    }
  } while (k != end);
  RP_UNROLL
  for (size_t v = 0; v < vectors; v++)
    sums[v] = vi_add(vi_add(parts[v][0], parts[v][1]), vi_add(parts[v][2], parts[v][3]));
}

#endif
