#if defined(RP_NEON) && !defined(RP_NEON_DOT)
#define SUM_REGISTERS 2
#endif

#define PREFETCH_DISTANCE 512

#include "kernels/templates/dot/gemv.h" /* first, because the tiles ask whether there is one */

#include "kernels/templates/dot/gemm_i8_interleave.h"
#include "kernels/templates/dot/gemm_i8_operands.h"
#include "kernels/templates/dot/gemm_int2.h"

#if defined(RP_AMX)
#include "kernels/templates/dot/gemm_amx.h"
#elif defined(RP_NEON_I8MM)
#include "kernels/templates/dot/gemm_i8mm.h"
#endif

#if defined(RP_AVX512) && defined(RP_VNNI)
#include "kernels/templates/dot/gemm_thin.h"
#endif

#if defined(RP_NEON_DOT)
typedef vi running_sum;
#define ADD_LANE "sdot %0.4s, %1.16b, %2.4b"
#include "kernels/templates/gemm_lanes.h"
#endif

#if SUM_REGISTERS == 2
#include "kernels/templates/dot/gemm_widening.h"
#else
RP_INLINE void add_steps(const rp_gemm_args *job, const strip *at, const int8_t *step,
                         size_t panel_bytes, size_t rows, size_t vectors,
                         vi sums[][MAX_TILE_VECTORS], bool is_wide) {
  for (size_t slice = 0; slice < job->slice_count; slice++) {
    size_t k = job->slice_offsets[slice];
    const size_t end = k + job->slice_steps * ROW_STEP_BYTES;
#if defined(RP_NEON_DOT)
    step = add_steps_by_four(at, &k, end, step, panel_bytes, rows, vectors, sums);
    if (k == end) continue;
#endif
    do {
      vi weights[MAX_TILE_VECTORS];
      RP_UNROLL
      for (size_t v = 0; v < vectors; v++)
        weights[v] =
            is_wide ? vi_load(step + v * panel_bytes) : dot_load_weights(step + v * panel_bytes);
      RP_UNROLL
      for (size_t r = 0; r < rows; r++) {
        const vi operands = load_operands(at, r, k);
        RP_UNROLL
        for (size_t v = 0; v < vectors; v++) sums[r][v] = vi_dot(sums[r][v], operands, weights[v]);
      }
      step += is_wide ? VECTOR_BYTES : STEP_BYTES;
      k += ROW_STEP_BYTES;
    } while (k != end);
  }
}

RP_INLINE void accumulate(const rp_gemm_args *job, const strip *at, const int8_t *step,
                          size_t panel_bytes, size_t rows, size_t vectors,
                          vi sums[][MAX_TILE_VECTORS]) {
#if defined(RP_NEON_I8MM)
  if (rows > 1) {
    add_matrices(job, at, step, panel_bytes, rows, vectors, sums);
    return;
  }
#elif defined(RP_AVX512) && defined(RP_VNNI)
  if (rows == TILE_ROWS && vectors == 1 && __builtin_expect(suits_step_pairs(job), false)) {
    add_step_pairs(job, at, step, sums);
    return;
  }
  if (rows == 1 && suits_split_sums(job, vectors)) {
    RP_UNROLL
    for (size_t v = 0; v < vectors; v += 2)
      add_split_sums(job, at, step + v * panel_bytes, RP_MIN(vectors - v, 2), &sums[0][v]);
    return;
  }
#endif
  if (DOT_TAKES_INT16 && job->has_wide_weights) {
    add_steps(job, at, step, panel_bytes, rows, vectors, sums, true);
  } else {
    add_steps(job, at, step, panel_bytes, rows, vectors, sums, false);
  }
}
#endif

RP_INLINE void add_stream_steps(const char *row, const int8_t *step, size_t spacing, size_t count,
                                dot_sum *sums) {
  RP_UNROLL
  for (size_t i = 0; i < count; i++) {
    int32_t operands;
    memcpy(&operands, row + i * sizeof operands, sizeof operands);
    RP_UNROLL
    for (size_t v = 0; v < STREAMS; v++)
      sums[v] = add_dot(sums[v], vi_splat(operands),
                        dot_load_weights(step + v * spacing + i * STEP_BYTES));
  }
}

/* `sums` receives the bits of int32 vectors. */
RP_INLINE void add_streams(const rp_gemm_args *job, streams from, vf *sums) {
  const size_t line_steps = LINE_BYTES / STEP_BYTES;
  const int8_t *step = (const int8_t *)from.first;
  dot_sum running[STREAMS];
  RP_UNROLL
  for (size_t v = 0; v < STREAMS; v++) running[v] = start_dot_sum(vi_splat(0));
  for (size_t slice = 0; slice < job->slice_count; slice++) {
    const char *row = (const char *)job->input + job->slice_offsets[slice];
    size_t left = job->slice_steps;
    for (; left >= line_steps;
         left -= line_steps, row += line_steps * ROW_STEP_BYTES, step += LINE_BYTES) {
      RP_UNROLL
      for (size_t v = 0; v < STREAMS; v++) prefetch_stream(from, step, v * from.spacing);
      add_stream_steps(row, step, from.spacing, line_steps, running);
    }
    for (; left > 0; left--, row += ROW_STEP_BYTES, step += STEP_BYTES)
      add_stream_steps(row, step, from.spacing, 1, running);
  }
  RP_UNROLL
  for (size_t v = 0; v < STREAMS; v++) sums[v] = (vf)end_dot_sum(running[v]);
}

#if defined(RP_AVX512) && DOT_TAKES_INT16
/* Copies the first half of each step, which makes a panel for the AVX2 kernel. */
RP_INLINE const void *halve_panel(char *to, const char *from, size_t bytes, size_t step_bytes) {
  for (size_t i = 0; i < bytes; i += step_bytes) memcpy(to + i / 2, from + i, step_bytes / 2);
  return to;
}

RP_INLINE void *skip_bytes(const void *array, size_t bytes) {
  return array ? (char *)array + bytes : NULL;
}

/* A last panel that is at most half full runs up to three times as fast at 256 bits, on the same
 * operands, if enough rows share the copy. Returns its columns, or 0 if it is too deep to copy. */
static __attribute__((noinline)) size_t multiply_half_panel(const rp_gemm_args *job) {
  enum { MOST_BYTES = 16 * 1024 };
  const size_t count = job->columns % LANES, first = job->columns - count,
               bytes = job->slice_count * job->slice_steps *
                       (job->has_wide_weights ? VECTOR_BYTES : STEP_BYTES);
  const bool has_ones = job->result != RP_GEMM_FLOATS && job->weight_offset;
  if ((has_ones ? bytes : bytes / 2) > MOST_BYTES) return 0;
  _Alignas(VECTOR_BYTES) char panels[MOST_BYTES];
  const char *last = (const char *)job->weights + first / LANES * job->panel_bytes;
  rp_gemm_args half = *job;
  half.columns = count;
  half.panel_bytes = bytes / 2;
  half.weights = job->has_wide_weights ? halve_panel(panels, last, bytes, VECTOR_BYTES)
                                       : halve_panel(panels, last, bytes, STEP_BYTES);
  if (has_ones) half.ones = halve_panel(panels + bytes / 2, job->ones, bytes, STEP_BYTES);
  half.output =
      skip_bytes(job->output, job->result == RP_GEMM_BYTES ? first : first * sizeof(float));
  half.addend = skip_bytes(job->addend, first * sizeof(float));
  half.bias = skip_bytes(job->bias, first * sizeof(float));
  half.scales = skip_bytes(job->scales, first * sizeof(float));
  half.column_sums = skip_bytes(job->column_sums, first * sizeof(int32_t));
  if (RP_IS_BUILT(avx2)) rp_gemm_i8_avx2.multiply(&half);
  return count;
}
#endif

static void multiply(const rp_gemm_args *job) {
#if defined(RP_AVX512) && DOT_TAKES_INT16
  rp_gemm_args rest;
  if (RP_IS_BUILT(avx2) && job->rows >= (size_t)2 * TILE_ROWS &&
      (job->columns - 1) % LANES < LANES / 2) {
    rest = *job;
    rest.columns -= multiply_half_panel(job);
    if (!rest.columns) return;
    job = &rest;
  }
#endif
#if defined(RP_AMX)
  if (suits_amx(job)) {
    multiply_with_amx(job);
    return;
  }
#endif
  multiply_in_tiles(job);
}

static void multiply_int2_row(const rp_gemm_args *restrict job) {
  const char *row = (const char *)job->input + job->slice_offsets[0];
  const vi row_term = int2_row_term(row, job->slice_steps);
  const strip at = {.count = 1};
  const int8_t *panel = job->weights;
  for (size_t column = 0; column < job->columns; column += LANES, panel += job->panel_bytes) {
    vi sums[1][MAX_TILE_VECTORS] = {{add_int2_panel(row, panel, job->slice_steps) + row_term}};
    if (job->result == RP_GEMM_FLOATS) {
      finish_floats(job, &at, column, 1, 1, sums);
    } else {
      sums[0][0] = vi_add(sums[0][0], vi_load((const int32_t *)job->bias + column));
      finish_bytes(job, &at, column, 1, 1, sums);
    }
  }
}

static void pack(void *panel, const rp_panel_source *source, int32_t *sums) {
  rp_pack_chunk spares[LANES];
  vi_store(sums, vi_splat(0));
  for (chunk_reader at = {0}; next_chunk(&at, source, DOT_DEPTH, spares);)
    interleave_chunk((int8_t *)panel + at.depth * LANES, &at, source->flip, sums);
}

static void pack_int2(void *panel, const rp_panel_source *source, int32_t *sums) {
  rp_pack_chunk spares[LANES];
  int8_t steps[RP_PACK_CHUNK * LANES];
  vi_store(sums, vi_splat(0));
  memset(panel, 0,
         rp_int2_packed_bytes(source->slice_count * rp_round_up(source->slice_length, DOT_DEPTH) *
                              LANES));
  for (chunk_reader at = {0}; next_chunk(&at, source, DOT_DEPTH, spares);) {
    interleave_chunk(steps, &at, source->flip, sums);
    for (size_t i = 0; i < rp_round_up(at.count, DOT_DEPTH) * LANES; i += STEP_BYTES) {
      const size_t position = at.depth * LANES + i, line = position / RP_SUB_BYTE_LINE;
      uint8_t *to =
          (uint8_t *)panel + line / INT2_FIELDS * RP_SUB_BYTE_LINE + position % RP_SUB_BYTE_LINE;
      for (size_t j = 0; j < STEP_BYTES; j++)
        to[j] |= (uint8_t)((steps[i + j] + 2) << line % INT2_FIELDS * 2);
    }
  }
}

#if DOT_TAKES_INT16
static void pack_wide(void *panel, const rp_panel_source *source, int16_t offset, int32_t *sums) {
  rp_pack_chunk spares[LANES];
  int8_t steps[RP_PACK_CHUNK * LANES];
  vi_store(sums, vi_splat(0));
  for (chunk_reader at = {0}; next_chunk(&at, source, DOT_DEPTH, spares);) {
    interleave_chunk(steps, &at, source->flip, sums);
    for (size_t k = 0; k < at.count; k += DOT_DEPTH) {
      /* The padding after an odd last weight stays zero. */
      const vi mask = vi_splat(k + 1 < at.count ? -1 : 0xffff);
      vi_store((int16_t *)panel + (at.depth + k) * LANES,
               (vi)((vs)dot_load_weights(steps + k * LANES) + offset) & mask);
    }
  }
}
#define PACK_WIDE pack_wide
#else
#define PACK_WIDE NULL
#endif

static void pack_ones(void *panel, size_t slice_count, size_t slice_length) {
  const size_t padded = rp_round_up(slice_length, DOT_DEPTH);
  memset(panel, 1, slice_count * padded * LANES);
  for (size_t slice = 1; slice <= slice_count && padded > slice_length; slice++) {
    int8_t *last = (int8_t *)panel + slice * padded * LANES - STEP_BYTES;
    for (size_t i = 0; i < STEP_BYTES; i++)
      last[i] = (int8_t)(i % DOT_DEPTH < slice_length % DOT_DEPTH);
  }
}

RP_DEFINE_FAMILY(gemm_i8) = {
    RP_ISA_NEEDS,   {LANES, DOT_DEPTH, sizeof(dot_operand), TILE_ROWS, TILE_VECTORS *LANES},
    multiply,       multiply_int2_row,
    interleave,     from_bytes,
    from_words,     from_floats,
    from_constant,  choose_scale,
    OPERAND_OFFSET, DOT_TAKES_INT16,
    pack,           PACK_WIDE,
    pack_int2,      pack_ones};
