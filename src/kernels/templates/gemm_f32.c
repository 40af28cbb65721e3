#include "kernels/templates/gemm_pack.h"
#include "kernels/templates/gemm_tiles.h"

#if defined(RP_NEON) && defined(__aarch64__)
typedef vf running_sum;
#define ADD_LANE "fmla %0.4s, %1.4s, %2.s"
#include "kernels/templates/gemm_lanes.h"
#endif

RP_INLINE void start_strip(const rp_gemm_args *job, strip *at, size_t rows, rp_gemm_result result) {
  (void)job;
  (void)at;
  (void)rows;
  (void)result;
}

RP_INLINE void run_tile(const rp_gemm_args *job, const strip *at, size_t column, size_t rows,
                        size_t vectors, rp_gemm_result result) {
  (void)result;
  vf sums[TILE_ROWS][MAX_TILE_VECTORS];
  RP_UNROLL
  for (size_t i = 0; i < rows * vectors; i++)
    sums[i / vectors][i % vectors] =
        vf_load((const float *)job->bias + column + i % vectors * LANES);
  const size_t panel_bytes = job->panel_bytes;
  const char *step = (const char *)job->weights + column / LANES * panel_bytes;
  prefetch_cursor prefetch = start_prefetch(job, at, column, vectors);
  for (size_t slice = 0; slice < job->slice_count; slice++) {
    size_t k = job->slice_offsets[slice];
    const size_t end = k + job->slice_steps * sizeof(float);
#if defined(RP_NEON) && defined(__aarch64__)
    step = add_steps_by_four(at, &k, end, step, panel_bytes, rows, vectors, sums);
    if (k == end) continue;
#endif
    do {
      vf weights[MAX_TILE_VECTORS];
      RP_UNROLL
      for (size_t v = 0; v < vectors; v++) weights[v] = (vf)vb_load(step + v * panel_bytes);
      RP_UNROLL
      for (size_t r = 0; r < rows; r++) {
        const float input = *(const float *)(at->inputs[r] + k);
        RP_UNROLL
        for (size_t v = 0; v < vectors; v++) {
          sums[r][v] = vf_fma_scalar(input, weights[v], sums[r][v]);
          FINISH_BEFORE_LOADS(sums[r][v]);
        }
      }
      if (rows == TILE_ROWS) prefetch_to_l2(prefetch.address);
      prefetch.address += prefetch.step;
      step += VECTOR_BYTES;
      k += sizeof(float);
    } while (k != end);
  }
  store_floats(job, at, column, rows, vectors, sums);
}

static void multiply(const rp_gemm_args *restrict job) { run_gemm(job, RP_GEMM_FLOATS); }

static void interleave(float *steps, const float *const *columns, size_t count) {
  size_t k = 0;
  for (; k + 4 <= count; k += 4) {
    for (size_t lane = 0; lane < LANES; lane += 4) {
      const void *from[4] = {columns[lane] + k, columns[lane + 1] + k, columns[lane + 2] + k,
                             columns[lane + 3] + k};
      transpose_words(steps + k * LANES + lane, VECTOR_BYTES, from, 0);
    }
  }
  for (; k < count; k++) {
    for (size_t lane = 0; lane < LANES; lane++) steps[k * LANES + lane] = columns[lane][k];
  }
}

static void pack(void *panel, const rp_panel_source *source) {
  rp_pack_chunk spares[LANES];
  for (chunk_reader at = {0}; next_chunk(&at, source, 1, spares);) {
    const float *columns[LANES];
    for (size_t lane = 0; lane < LANES; lane++) columns[lane] = at.columns[lane];
    interleave((float *)panel + at.depth * LANES, columns, at.count);
  }
}

static void pack_rows(void *panel, const float *rows, ptrdiff_t stride, size_t depth) {
  for (size_t k = 0; k < depth; k++)
    vf_store((float *)panel + k * LANES, vf_load(rows + (ptrdiff_t)k * stride));
}

RP_DEFINE_FAMILY(gemm_f32) = {
    RP_ISA_NEEDS, {LANES, 1, sizeof(float), TILE_ROWS, TILE_VECTORS *LANES},
    multiply,     interleave,
    pack,         pack_rows,
    NULL};
