/* The int8 GEMM with AMX. A panel for VNNI is already a list of AMX's tiles of weights, and rows
 * within a line are a tile of inputs, so nothing is packed anew. A block is two groups of rows by
 * two panels. Its sums pass through memory to the epilogue, which runs on the vector units while
 * the tiles multiply the next block.
 *
 * All tiles of a call have one shape. So the last group of a line, and the last piece of a depth
 * slice, are moved back to overlap the one before. */
#ifndef RP_KERNELS_TEMPLATES_DOT_GEMM_AMX_H
#define RP_KERNELS_TEMPLATES_DOT_GEMM_AMX_H

#include "kernels/simd/amx.h"
#include "kernels/templates/dot/gemm_i8_tiles.h"

enum {
  /* Weights of this size are unlikely to be in the L2 cache when a layer starts. */
  AMX_LARGE_WEIGHT_BYTES = 64 * 1024,
  /* Storing a block's tiles is slow, so this many rows of the block before are finished then. */
  AMX_ROWS_KEPT_FOR_STORE = 12,
};

/* With less, the tiles' latency and the sums' way through memory take what AMX saves. A block with
 * only one group or one panel needs more depth to make up for its idle tiles. */
RP_INLINE bool suits_amx(const rp_gemm_args *job) {
  const bool fills_block = job->rows >= (size_t)2 * AMX_MOST_ROWS && job->columns > LANES;
  return job->line_length >= 6 && job->rows >= AMX_MOST_ROWS && job->rows % job->line_length == 0 &&
         job->slice_steps >= 4 && job->slice_count * job->slice_steps >= (fills_block ? 8 : 32);
}

/* How a length is covered by the fewest equal pieces that fit a tile. */
typedef struct cover {
  size_t pieces, length, overlap; /* the overlap is that of the last piece */
} cover;

RP_INLINE cover make_cover(size_t total) {
  const size_t pieces = rp_divide_up(total, AMX_MOST_ROWS), length = rp_divide_up(total, pieces);
  return (cover){pieces, length, pieces * length - total};
}

typedef struct row_group {
  const char *input;
  size_t first, output; /* the number of its first row, and that one's offset in bytes */
  size_t skipped;       /* rows that another group stores */
} row_group;

RP_INLINE row_group find_group(const rp_gemm_args *job, cover rows, size_t number) {
  const size_t line = number / rows.pieces, piece = number % rows.pieces,
               skipped = piece + 1 == rows.pieces ? rows.overlap : 0,
               place = piece * rows.length - skipped;
  const rp_row_strides in = job->input_strides, out = job->output_strides;
  return (row_group){(const char *)job->input + line * in.line + place * in.row,
                     line * job->line_length + place, line * out.line + place * out.row, skipped};
}

typedef struct block {
  row_group groups[2];
  size_t column;
} block;

/* For each row, the two groups, and the two panels. */
typedef struct block_sums {
  vi of[AMX_MOST_ROWS][2][2];
} block_sums;

/* A block whose epilogue has yet to run, from `row` on. */
typedef struct unfinished {
  block at;
  size_t row, height;
  const block_sums *sums;
} unfinished;

/* ---- The epilogue ---- */

/* Stores the first `count` bytes of each half of a vector. */
RP_INLINE void store_halves(uint8_t *first, uint8_t *second, vb bytes, size_t count) {
  const vi words = (vi)bytes;
  const vb high = (vb)__builtin_shufflevector(words, words, 8, 9, 10, 11, 12, 13, 14, 15, 8, 9, 10,
                                              11, 12, 13, 14, 15);
  if (count == VECTOR_BYTES / 2) {
    memcpy(first, &bytes, VECTOR_BYTES / 2);
    memcpy(second, &high, VECTOR_BYTES / 2);
  } else {
    vb_store_part(first, bytes, count);
    vb_store_part(second, high, count);
  }
}

/* A row of each group makes one vector of bytes. */
RP_INLINE void finish_byte_rows(const rp_gemm_args *job, const unfinished *last, size_t end) {
  const size_t column = last->at.column, count = RP_MIN(job->columns - column, 2 * LANES),
               second = count > LANES ? column + LANES : column, stride = job->output_strides.row;
  const quantizer quantize = make_quantizer(job->format);
  const vi biases[2] = {vi_load((const int32_t *)job->bias + column),
                        vi_load((const int32_t *)job->bias + second)};
  const vf scales[2] = {vf_load(job->scales + column), vf_load(job->scales + second)};
  for (size_t row = last->row; row < end; row++) {
    vf parts[4];
    RP_UNROLL
    for (size_t i = 0; i < 4; i++)
      parts[i] =
          vf_from_int(vi_add(last->sums->of[row][i / 2][i % 2], biases[i % 2])) * scales[i % 2];
    const vb bytes = vb_quantize(&quantize, parts[0], parts[1], parts[2], parts[3]);
    /* A row that two groups share is stored twice, which does no harm without an addend. */
    uint8_t *to = (uint8_t *)job->output + column + row * stride;
    store_halves(to + last->at.groups[0].output, to + last->at.groups[1].output, bytes, count);
  }
}

RP_INLINE void finish_word_rows(const rp_gemm_args *job, const unfinished *last, size_t end,
                                size_t vectors, rp_gemm_result result) {
  const size_t column = last->at.column;
  RP_UNROLL
  for (size_t i = 0; i < 2; i++) {
    const row_group *group = &last->at.groups[i];
    for (size_t row = RP_MAX(last->row, group->skipped); row < end; row++) {
      const strip at = {.first = group->first + row,
                        .count = 1,
                        .outputs = {group->output + row * job->output_strides.row}};
      vi sums[1][MAX_TILE_VECTORS];
      RP_UNROLL
      for (size_t v = 0; v < vectors; v++) {
        sums[0][v] = last->sums->of[row][i][v];
        if (result == RP_GEMM_SUMS)
          sums[0][v] = vi_add(sums[0][v], vi_load((const int32_t *)job->bias + column + v * LANES));
      }
      finish_tile(job, &at, column, 1, vectors, sums, result);
    }
  }
}

/* Runs the epilogue on up to `count` more rows of each group. */
RP_INLINE void finish_rows(const rp_gemm_args *job, unfinished *last, size_t count,
                           rp_gemm_result result) {
  const size_t end = RP_MIN(last->row + count, last->height);
  if (last->row == end) return;
  if (result == RP_GEMM_BYTES) {
    finish_byte_rows(job, last, end);
  } else if (job->columns - last->at.column > LANES) {
    finish_word_rows(job, last, end, 2, result);
  } else {
    finish_word_rows(job, last, end, 1, result);
  }
  last->row = end;
}

/* ---- The products ---- */

/* The steps that the piece before has covered become zeros. */
RP_INLINE const int8_t *mask_overlap(const int8_t *steps, cover depth, vi *room) {
  for (size_t i = 0; i < depth.length; i++)
    room[i] = i < depth.overlap ? vi_splat(0) : vi_load(steps + i * STEP_BYTES);
  return (const int8_t *)room;
}

/* Adds one piece of a depth slice. Tiles 0 to 3 hold sums, 4 and 5 inputs, and 6 and 7 weights.
 * `right` is NULL if there is only one panel. */
RP_INLINE void multiply_piece(const rp_gemm_args *job, const row_group *groups, cover depth,
                              size_t slice, size_t piece, const int8_t *left, const int8_t *right) {
  vi room[2][AMX_MOST_ROWS];
  const bool overlaps = piece + 1 == depth.pieces && depth.overlap;
  const size_t step = piece * depth.length - (overlaps ? depth.overlap : 0),
               k = job->slice_offsets[slice] + step * ROW_STEP_BYTES,
               offset = (slice * job->slice_steps + step) * STEP_BYTES;
  AMX_LOAD(4, groups[0].input + k, job->input_strides.row);
  AMX_LOAD(6, overlaps ? mask_overlap(left + offset, depth, room[0]) : left + offset, STEP_BYTES);
  AMX_DOT(0, 4, 6);
  if (right) {
    AMX_LOAD(7, overlaps ? mask_overlap(right + offset, depth, room[1]) : right + offset,
             STEP_BYTES);
    AMX_DOT(1, 4, 7);
  }
  AMX_LOAD(5, groups[1].input + k, job->input_strides.row);
  AMX_DOT(2, 5, 6);
  if (right) AMX_DOT(3, 5, 7);
}

RP_INLINE void store_sums(block_sums *sums) {
  AMX_STORE(0, &sums->of[0][0][0], sizeof sums->of[0]);
  AMX_STORE(1, &sums->of[0][0][1], sizeof sums->of[0]);
  AMX_STORE(2, &sums->of[0][1][0], sizeof sums->of[0]);
  AMX_STORE(3, &sums->of[0][1][1], sizeof sums->of[0]);
}

RP_INLINE void zero_sums(void) {
  AMX_ZERO(0);
  AMX_ZERO(1);
  AMX_ZERO(2);
  AMX_ZERO(3);
}

/* What the weight offset adds to each row's sums. Only the first panel's entries are set. */
static __attribute__((noinline)) void find_row_terms(const rp_gemm_args *job, block at, cover rows,
                                                     cover depth, block_sums *terms) {
  zero_sums();
  for (size_t slice = 0; slice < job->slice_count; slice++) {
    for (size_t piece = 0; piece < depth.pieces; piece++)
      multiply_piece(job, at.groups, depth, slice, piece, job->ones, NULL);
  }
  store_sums(terms);
  for (size_t i = 0; i < 2 * rows.length; i++) {
    vi *term = terms->of[i / 2][i % 2];
    *term = vi_multiply(*term, vi_splat(job->weight_offset));
  }
}

RP_INLINE void load_row_terms(const block_sums *terms) {
  AMX_LOAD(0, &terms->of[0][0][0], sizeof terms->of[0]);
  AMX_LOAD(1, &terms->of[0][0][0], sizeof terms->of[0]);
  AMX_LOAD(2, &terms->of[0][1][0], sizeof terms->of[0]);
  AMX_LOAD(3, &terms->of[0][1][0], sizeof terms->of[0]);
}

RP_INLINE void multiply_blocks(const rp_gemm_args *args, cover rows, cover depth,
                               rp_gemm_result result) {
  /* The tile instructions may touch any memory, as far as the compiler knows, but not this copy. */
  const rp_gemm_args copy = *args, *job = &copy;
  const bool has_offset = has_weight_offset(job, result);
  const size_t groups = job->rows / job->line_length * rows.pieces, pairs = rp_divide_up(groups, 2),
               pieces = job->slice_count * depth.pieces,
               rows_per_piece = rp_divide_up(
                   rows.length - RP_MIN(rows.length, (size_t)AMX_ROWS_KEPT_FOR_STORE), pieces);
  /* Large weights come from beyond the L2 cache. Then all rows pass over two panels, and share the
   * prefetching of the next two. Otherwise two groups pass over all the panels. */
  const bool is_large =
      !has_offset && job->columns / LANES * job->panel_bytes >= AMX_LARGE_WEIGHT_BYTES;
  const size_t span = is_large ? 2 * LANES : job->columns,
               lines_per_piece =
                   is_large ? rp_divide_up(2 * job->panel_bytes / LINE_BYTES, pairs * pieces) : 0;
  block_sums buffers[2], row_terms, *sums = buffers;
  unfinished last = {.sums = sums};
  for (size_t start = 0; start < job->columns; start += span) {
    uintptr_t ahead = (uintptr_t)job->weights + (start / LANES + 2) * job->panel_bytes;
    for (size_t number = 0; number < groups; number += 2) {
      block at = {
          {find_group(job, rows, number), find_group(job, rows, RP_MIN(number + 1, groups - 1))},
          start};
      if (number + 1 == groups) at.groups[1].skipped = rows.length;
      if (has_offset) find_row_terms(args, at, rows, depth, &row_terms);
      for (; at.column < start + span; at.column += 2 * LANES) {
        const int8_t *left = (const int8_t *)job->weights + at.column / LANES * job->panel_bytes,
                     *right = job->columns - at.column > LANES ? left + job->panel_bytes : NULL;
        if (has_offset) {
          load_row_terms(&row_terms);
        } else {
          zero_sums();
        }
        for (size_t slice = 0; slice < job->slice_count; slice++) {
          for (size_t piece = 0; piece < depth.pieces; piece++) {
            multiply_piece(job, at.groups, depth, slice, piece, left, right);
            for (size_t i = 0; i < lines_per_piece; i++, ahead += LINE_BYTES) prefetch_to_l2(ahead);
            finish_rows(job, &last, rows_per_piece, result);
          }
        }
        sums = sums == buffers ? buffers + 1 : buffers;
        store_sums(sums);
        finish_rows(job, &last, rows.length, result);
        last = (unfinished){at, 0, rows.length, sums};
      }
    }
  }
  finish_rows(job, &last, rows.length, result);
}

static void multiply_with_amx(const rp_gemm_args *job) {
  const cover rows = make_cover(job->line_length), depth = make_cover(job->slice_steps);
  amx_shapes shapes = {.palette = 1};
  for (size_t tile = 0; tile < 8; tile++) {
    shapes.rows[tile] = (uint8_t)(tile < 6 ? rows.length : depth.length);
    shapes.row_bytes[tile] =
        (uint16_t)(tile / 2 == 2 ? depth.length * ROW_STEP_BYTES : AMX_MOST_ROW_BYTES);
  }
  AMX_CONFIGURE(&shapes);
  if (job->result == RP_GEMM_BYTES) {
    multiply_blocks(job, rows, depth, RP_GEMM_BYTES);
  } else if (job->result == RP_GEMM_FLOATS) {
    multiply_blocks(job, rows, depth, RP_GEMM_FLOATS);
  } else {
    multiply_blocks(job, rows, depth, RP_GEMM_SUMS);
  }
  /* Tiles that are in use make each context switch and signal save 8 KB more. */
  AMX_RELEASE();
}

#endif
