/* The loop over tiles and the float epilogue, which the GEMM kernels share. A strip is up to
 * TILE_ROWS rows, which stay in the L1 cache while the panels stream past. */
#ifndef RP_KERNELS_TEMPLATES_GEMM_TILES_H
#define RP_KERNELS_TEMPLATES_GEMM_TILES_H

#include "kernels/gemm.h"
#include "kernels/simd/vector.h"

/* The registers that one vector of accumulators takes. */
#ifndef SUM_REGISTERS
#define SUM_REGISTERS 1
#endif

/* A WebAssembly engine has too few registers for six rows. */
#if !defined(STRIP_ROWS) && defined(RP_SIMD128)
#define STRIP_ROWS 4
#elif !defined(STRIP_ROWS)
#define STRIP_ROWS 6
#endif

enum {
  TILE_ROWS = STRIP_ROWS,
  TILE_VECTORS = VECTOR_REGISTERS / 8 > SUM_REGISTERS ? VECTOR_REGISTERS / 8 / SUM_REGISTERS : 1,
  /* A GEMV needs this many accumulators to hide the latency of adding to them. */
  MAX_TILE_VECTORS = 8
};

/* Beyond `count`, the last row is repeated: computed again but not stored. */
typedef struct strip {
  size_t first, count;
  size_t next_block, prefetch_share; /* see start_prefetch */
  const char *inputs[TILE_ROWS];
  size_t outputs[TILE_ROWS];    /* offsets in bytes */
  int32_t row_terms[TILE_ROWS]; /* what the weight offset adds */
} strip;

/* While the strips pass over one block of weights, each prefetches its share of the next block.
 * That keeps memory busy during all strips, not only the first. The address may be invalid. */
typedef struct prefetch_cursor {
  uintptr_t address, step;
} prefetch_cursor;

RP_INLINE void prefetch_to_l2(uintptr_t address) {
  __builtin_prefetch((const void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

RP_INLINE prefetch_cursor start_prefetch(const rp_gemm_args *job, const strip *at, size_t column,
                                         size_t vectors) {
  const size_t step = at->prefetch_share * vectors;
  return (prefetch_cursor){at->next_block + column / LANES * job->panel_bytes +
                               at->first / TILE_ROWS * step * (job->panel_bytes / VECTOR_BYTES),
                           step};
}

/* The includer defines both. A tile is `vectors` panels from `column` on, the last maybe
 * partial. */
RP_INLINE void start_strip(const rp_gemm_args *job, strip *at, size_t rows, rp_gemm_result result);
RP_INLINE void run_tile(const rp_gemm_args *job, const strip *at, size_t column, size_t rows,
                        size_t vectors, rp_gemm_result result);

/* Defined in dot/gemv.h. Returns how many leading panels it has computed. */
#ifdef HAS_GEMV
static size_t run_gemv(const rp_gemm_args *job);
#endif

/* A strip of height `rows` is always more than half full, so its first rows need no check. */
RP_INLINE bool has_row(const strip *at, size_t row, size_t rows) {
  return row <= rows / 2 || (row < rows && row < at->count);
}

/* Row i of `to` gets the 4-byte word i, XOR `flip`, of each of four sources. */
RP_INLINE void transpose_words(void *to, size_t row_bytes, const void *const from[4],
                               uint32_t flip) {
  typedef uint32_t words __attribute__((vector_size(16)));
  words in[4];
  RP_UNROLL
  for (size_t i = 0; i < 4; i++) memcpy(&in[i], from[i], sizeof in[i]);
  const words low01 = (words){in[0][0], in[1][0], in[0][1], in[1][1]},
              high01 = (words){in[0][2], in[1][2], in[0][3], in[1][3]};
  const words low23 = (words){in[2][0], in[3][0], in[2][1], in[3][1]},
              high23 = (words){in[2][2], in[3][2], in[2][3], in[3][3]};
  const words out[4] = {(words){low01[0], low01[1], low23[0], low23[1]} ^ flip,
                        (words){low01[2], low01[3], low23[2], low23[3]} ^ flip,
                        (words){high01[0], high01[1], high23[0], high23[1]} ^ flip,
                        (words){high01[2], high01[3], high23[2], high23[3]} ^ flip};
  RP_UNROLL
  for (size_t i = 0; i < 4; i++) memcpy((char *)to + i * row_bytes, &out[i], sizeof out[i]);
}

RP_INLINE bool is_whole(const rp_gemm_args *job, size_t column, size_t vectors) {
  return column + vectors * LANES <= job->columns;
}

/* The last vector holds `last_lanes` columns. */
RP_INLINE void store_row(const rp_gemm_args *job, size_t offset, const vf *row, size_t vectors,
                         size_t last_lanes, bool adds) {
  RP_UNROLL
  for (size_t v = 0; v < vectors; v++, offset += VECTOR_BYTES) {
    const bool is_full = v + 1 < vectors || last_lanes == LANES;
    vf result = row[v];
    if (adds) {
      const float *other = (const float *)((const char *)job->addend + offset);
      result = vf_clamp(result + (is_full ? vf_load(other) : vf_load_part(other, last_lanes)),
                        vf_splat(job->sum_min), vf_splat(job->sum_max));
    }
    float *to = (float *)((char *)job->output + offset);
    if (is_full) {
      vf_store(to, result);
    } else {
      vf_store_part(to, result, last_lanes);
    }
  }
}

/* A partial tile goes through memory and a loop, which keeps the code small. */
RP_INLINE void store_rows(const rp_gemm_args *job, const strip *at, size_t column, size_t rows,
                          size_t vectors, vf sums[][MAX_TILE_VECTORS], bool adds) {
  if (is_whole(job, column, vectors)) {
    RP_UNROLL
    for (size_t r = 0; r < rows; r++) {
      if (has_row(at, r, rows))
        store_row(job, at->outputs[r] + column * sizeof(float), sums[r], vectors, LANES, adds);
    }
    return;
  }
  /* The last layers of segmentation models have one or two channels, and very many pixels. */
  if (vectors == 1 && rows == TILE_ROWS && !adds && job->columns - column <= 2) {
    const bool has_two = job->columns - column == 2;
    RP_UNROLL
    for (size_t r = 0; r < rows; r++) {
      float *to = (float *)((char *)job->output + at->outputs[r]) + column;
      to[0] = sums[r][0][0];
      if (has_two) to[1] = sums[r][0][1];
    }
    return;
  }
  vf held[TILE_ROWS][MAX_TILE_VECTORS];
  size_t offsets[TILE_ROWS] = {0};
  RP_UNROLL
  for (size_t r = 0; r < rows; r++) offsets[r] = at->outputs[r] + column * sizeof(float);
  RP_UNROLL
  for (size_t i = 0; i < rows * vectors; i++)
    held[i / vectors][i % vectors] = sums[i / vectors][i % vectors];
  RP_KEEP_LOOP
  for (size_t r = 0; r < at->count; r++)
    store_row(job, offsets[r], held[r], vectors, job->columns % LANES, adds);
}

RP_INLINE void store_floats(const rp_gemm_args *job, const strip *at, size_t column, size_t rows,
                            size_t vectors, vf sums[][MAX_TILE_VECTORS]) {
  const vf min = vf_splat(job->min), max = vf_splat(job->max);
  RP_UNROLL
  for (size_t i = 0; i < rows * vectors; i++)
    sums[i / vectors][i % vectors] = vf_clamp(sums[i / vectors][i % vectors], min, max);
  store_rows(job, at, column, rows, vectors, sums, job->addend != NULL);
}

RP_INLINE void run_tiles(const rp_gemm_args *job, const strip *at, size_t *panel, size_t rows,
                         size_t vectors, rp_gemm_result result) {
  for (; (*panel + vectors - 1) * LANES < job->columns; *panel += vectors)
    run_tile(job, at, *panel * LANES, rows, vectors, result);
}

RP_INLINE void run_strip(const rp_gemm_args *job, strip *at, size_t rows, rp_gemm_result result) {
  start_strip(job, at, rows, result);
  size_t panel = 0;
#ifdef HAS_GEMV
  if (rows == 1 && result == RP_GEMM_FLOATS) panel = run_gemv(job);
#endif
  if (rows == 1 && MAX_TILE_VECTORS * SUM_REGISTERS < VECTOR_REGISTERS)
    run_tiles(job, at, &panel, rows, MAX_TILE_VECTORS, result);
  if (rows == 1 || TILE_VECTORS >= 4) run_tiles(job, at, &panel, rows, 4, result);
  if (rows > 1 && TILE_VECTORS >= 3) run_tiles(job, at, &panel, rows, 3, result);
  if (rows == 1 || TILE_VECTORS >= 2) run_tiles(job, at, &panel, rows, 2, result);
  run_tiles(job, at, &panel, rows, 1, result);
}

/* The next row: its line, and its place in that line. */
typedef struct cursor {
  size_t line, place;
} cursor;

RP_INLINE void find_rows(const rp_gemm_args *job, cursor *next, strip *at, size_t rows) {
  const rp_row_strides in = job->input_strides, out = job->output_strides;
  const char *input = (const char *)job->input + next->line * in.line + next->place * in.row;
  size_t output = next->line * out.line + next->place * out.row;
  const bool is_straight = next->place + rows <= job->line_length && at->count == rows;
  if (__builtin_expect(is_straight, true)) {
    RP_UNROLL
    for (size_t r = 0; r < rows; r++) {
      at->inputs[r] = input + r * in.row;
      at->outputs[r] = output + r * out.row;
    }
    next->place += rows - 1;
  } else {
    RP_UNROLL
    for (size_t r = 0; r < rows; r++) {
      at->inputs[r] = input;
      at->outputs[r] = output;
      if (r + 1 >= at->count) continue;
      if (++next->place == job->line_length) *next = (cursor){next->line + 1, 0};
      input = next->place ? input + in.row : (const char *)job->input + next->line * in.line;
      output = next->place ? output + out.row : next->line * out.line;
    }
  }
  if (++next->place == job->line_length) *next = (cursor){next->line + 1, 0};
}

/* Runs strips of this height for as long as at least `fewest` rows are left. */
RP_INLINE void run_strips(const rp_gemm_args *job, cursor *next, size_t *done, size_t rows,
                          size_t fewest, rp_gemm_result result) {
  const size_t next_block =
      (uintptr_t)job->weights + (job->fetches_ahead ? job->columns / LANES * job->panel_bytes : 0);
  const size_t share =
      job->fetches_ahead ? rp_divide_up(VECTOR_BYTES, RP_MAX(job->rows / TILE_ROWS, 1)) : 0;
  while (job->rows - *done >= fewest) {
    strip at;
    at.first = *done;
    at.next_block = next_block;
    at.prefetch_share = share;
    at.count = RP_MIN(rows, job->rows - *done);
    find_rows(job, next, &at, rows);
    run_strip(job, &at, rows, result);
    *done += at.count;
  }
}

RP_INLINE void run_gemm(const rp_gemm_args *job, rp_gemm_result result) {
  cursor next = {0, 0};
  size_t done = 0;
  run_strips(job, &next, &done, TILE_ROWS, TILE_ROWS / 2 + 1, result);
  run_strips(job, &next, &done, TILE_ROWS / 2, 2, result);
  run_strips(job, &next, &done, 1, 1, result);
}

#endif
