#include "kernels/attention.h"

#include <float.h>

#include "kernels/simd/math.h"
#include "kernels/templates/over_array.h"
#include "kernels/templates/runs.h"

enum { TILE_ROWS = 6, TILE_VECTORS = VECTOR_REGISTERS / 8 };

/* The last vector holds `last_lanes` columns. Rows beyond the last repeat it. */
RP_INLINE void gemm_tile(const rp_matmul *job, size_t row, size_t column, size_t rows,
                         size_t vectors, size_t last_lanes) {
  const float *left[TILE_ROWS], *right = job->right + column;
  const size_t stride = job->right_stride, depth = job->depth;
  vf sums[TILE_ROWS][TILE_VECTORS];
  RP_UNROLL
  for (size_t r = 0; r < rows; r++) {
    left[r] = job->left + RP_MIN(row + r, job->rows - 1) * job->left_stride;
    RP_UNROLL
    for (size_t v = 0; v < vectors; v++) sums[r][v] = vf_splat(0);
  }
  if (job->accumulates) {
    RP_UNROLL
    for (size_t r = 0; r < rows; r++) {
      const float *from =
          job->output + RP_MIN(row + r, job->rows - 1) * job->output_stride + column;
      RP_UNROLL
      for (size_t v = 0; v < vectors; v++) sums[r][v] = vf_load_n(from + v * LANES, last_lanes);
    }
  }
  for (size_t k = 0, at = 0; k < depth; k++, at += stride) {
    vf factors[TILE_VECTORS];
    RP_UNROLL
    for (size_t v = 0; v < vectors; v++)
      factors[v] = vf_in_register(last_lanes == LANES ? vf_load(right + at + v * LANES)
                                                      : vf_load_part(right + at, last_lanes));
    RP_UNROLL
    for (size_t r = 0; r < rows; r++) {
      RP_UNROLL
      for (size_t v = 0; v < vectors; v++)
        sums[r][v] = vf_fma_scalar(left[r][k], factors[v], sums[r][v]);
    }
  }
  RP_UNROLL
  for (size_t r = 0; r < rows; r++) {
    float *to = job->output + RP_MIN(row + r, job->rows - 1) * job->output_stride + column;
    if (last_lanes < LANES) {
      vf_store_part(to, sums[r][0], last_lanes);
      continue;
    }
    RP_UNROLL
    for (size_t v = 0; v < vectors; v++) vf_store(to + v * LANES, sums[r][v]);
  }
}

RP_INLINE void gemm_columns(const rp_matmul *job, size_t column, size_t vectors,
                            size_t last_lanes) {
  size_t row = 0;
  for (; row + TILE_ROWS / 2 < job->rows; row += TILE_ROWS)
    gemm_tile(job, row, column, TILE_ROWS, vectors, last_lanes);
  if (row < job->rows) gemm_tile(job, row, column, TILE_ROWS / 2, vectors, last_lanes);
}

static void gemm(const rp_matmul *restrict job) {
  size_t column = 0;
  RP_UNROLL
  for (size_t halvings = 0; halvings < 3; halvings++) {
    const size_t vectors = TILE_VECTORS >> halvings;
    for (; vectors > 0 && column + vectors * LANES <= job->columns; column += vectors * LANES)
      gemm_columns(job, column, vectors, LANES);
  }
  if (column < job->columns) gemm_columns(job, column, 1, (job->columns - column) % LANES);
}

/* As in dot/gemv.h, `right` is read as several distant streams. Software prefetching is slower
 * here. */
enum { STREAMS = 4 };

/* Adds `count` rows of `right`, which lie `spread` rows apart, to `n` columns of the output. */
RP_INLINE void gemv_vector(const vf *weights, const float *right, size_t spacing, size_t count,
                           float *output, size_t n) {
  vf sum = vf_load_n(output, n);
  RP_UNROLL
  for (size_t s = 0; s < count; s++)
    sum = vf_fma(weights[s], vf_load_n(right + s * spacing, n), sum);
  vf_store_n(output, sum, n);
}

/* Adds to all rows of all heads the terms of `count` values of k, which are `spread` apart. */
RP_INLINE void gemv_terms(const rp_gemv_batch *job, size_t k, size_t spread, size_t count) {
  const rp_matmul each = job->first;
  const float *left = each.left + k, *right = each.right + k * each.right_stride;
  const size_t spacing = spread * each.right_stride;
  float *output = each.output;
  for (size_t head = 0; head < job->heads; head++, right += job->head_stride) {
    for (size_t row = 0; row < each.rows;
         row++, left += each.left_stride, output += each.output_stride) {
      vf weights[STREAMS];
      RP_UNROLL
      for (size_t s = 0; s < count; s++) weights[s] = vf_splat(left[s * spread]);
      OVER_ARRAY(each.columns, gemv_vector(weights, right + i, spacing, count, output + i, n););
    }
  }
}

static void gemv(const rp_gemv_batch *restrict job) {
  const rp_matmul *each = &job->first;
  const size_t spread = each->depth / STREAMS;
  for (size_t row = 0; row < job->heads * each->rows; row++)
    memset(each->output + row * each->output_stride, 0, each->columns * sizeof(float));
  for (size_t k = 0; k < spread; k++) gemv_terms(job, k, spread, STREAMS);
  for (size_t k = spread * STREAMS; k < each->depth; k++) gemv_terms(job, k, 0, 1);
}

/* A tile of dot products. Grouped heads mostly come in threes or fours. */
enum { DOT_ROWS = VECTOR_REGISTERS / 8 + 1, DOT_COLUMNS = 4, LINE_FLOATS = 16, AHEAD_FLOATS = 256 };

typedef struct dot_tile {
  const float *left, *right[DOT_COLUMNS];
  size_t left_stride;
  size_t ahead; /* in bytes, to columns that are read later; they may be outside the matrix */
} dot_tile;

RP_INLINE void add_products(vf *parts, const dot_tile *tile, size_t rows, size_t i, size_t n) {
  vf factors[DOT_ROWS];
  RP_UNROLL
  for (size_t r = 0; r < rows; r++)
    factors[r] = vf_load_n(tile->left + r * tile->left_stride + i, n);
  RP_UNROLL
  for (size_t c = 0; c < DOT_COLUMNS; c++) {
    const vf column = vf_in_register(vf_load_n(tile->right[c] + i, n));
    RP_UNROLL
    for (size_t r = 0; r < rows; r++)
      parts[r * DOT_COLUMNS + c] = vf_fma(factors[r], column, parts[r * DOT_COLUMNS + c]);
  }
}

/* Sets sums[row * DOT_COLUMNS + column]. */
RP_INLINE void multiply_tile(const dot_tile *tile, size_t rows, size_t depth, float *sums) {
  vf parts[DOT_ROWS * DOT_COLUMNS + LANES];
  const size_t count = rp_round_up(rows * DOT_COLUMNS, LANES);
  RP_UNROLL
  for (size_t i = 0; i < count; i++) parts[i] = vf_splat(0);
  size_t k = 0;
  for (; k + LINE_FLOATS <= depth; k += LINE_FLOATS) {
    RP_UNROLL
    for (size_t c = 0; c < DOT_COLUMNS; c++) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
      __builtin_prefetch((const void *)((uintptr_t)(tile->right[c] + k) + tile->ahead));
    RP_UNROLL
    for (size_t i = 0; i < LINE_FLOATS; i += LANES) add_products(parts, tile, rows, k + i, LANES);
  }
  OVER_ARRAY(depth - k, add_products(parts, tile, rows, k + i, n););
  RP_UNROLL
  for (size_t i = 0; i < count; i += LANES)
    vf_store(sums + i, merge_across(RP_FOLD_SUM, parts + i));
}

RP_INLINE void multiply_rows(const dot_tile *tile, size_t rows, const rp_matmul *each,
                             float *output, const size_t *columns) {
  float sums[DOT_ROWS * DOT_COLUMNS + LANES];
  multiply_tile(tile, rows, each->depth, sums);
  RP_UNROLL
  for (size_t r = 0; r < rows; r++) {
    RP_UNROLL
    for (size_t c = 0; c < DOT_COLUMNS; c++)
      /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a vector's store has set it. */
      output[r * each->output_stride + columns[c]] = sums[r * DOT_COLUMNS + c];
  }
}

/* Each column of a tile is in a stream of its own, and those beyond the last one repeat it. Values
 * whose last axis is time come in short runs that lie far apart, which the hardware does not
 * prefetch. */
static void gemv_transposed(const rp_gemv_batch *restrict job) {
  const rp_matmul each = job->first;
  const size_t spread = rp_divide_up(each.columns, DOT_COLUMNS);
  dot_tile tile = {.left_stride = each.left_stride,
                   .ahead = rp_divide_up(AHEAD_FLOATS, each.depth * job->heads) *
                            each.right_stride * sizeof(float)};
  for (size_t first = 0; first < spread; first++) {
    for (size_t head = 0; head < job->heads; head++) {
      size_t columns[DOT_COLUMNS];
      RP_UNROLL
      for (size_t c = 0; c < DOT_COLUMNS; c++) {
        columns[c] = RP_MIN(first + c * spread, each.columns - 1);
        tile.right[c] = each.right + head * job->head_stride + columns[c] * each.right_stride;
      }
      for (size_t row = head * each.rows, end = row + each.rows; row < end; row += DOT_ROWS) {
        tile.left = each.left + row * each.left_stride;
        RP_UNROLL
        for (size_t rows = 1; rows <= DOT_ROWS; rows++) {
          if (rows == RP_MIN(DOT_ROWS, end - row))
            multiply_rows(&tile, rows, &each, each.output + row * each.output_stride, columns);
        }
      }
    }
  }
}

RP_INLINE vf exponentiate_vector(float *scores, size_t n, vf max) {
  const vf powers =
      vf_exp((n == LANES ? vf_load(scores) : load_padded(scores, n, vf_splat(-INFINITY))) - max);
  vf_store_n(scores, powers, n);
  return powers;
}

static rp_score_summary exponentiate(float *scores, size_t count) {
  const vf max = vf_max(merge_lanes(RP_FOLD_MAX, fold_float_run(RP_FOLD_MAX, scores, count)),
                        vf_splat(-FLT_MAX));
  vf sum = {0};
  OVER_ARRAY(count, sum += exponentiate_vector(scores + i, n, max););
  return (rp_score_summary){max[0], merge_lanes(RP_FOLD_SUM, sum)[0]};
}

RP_INLINE vf signed_product(const float *const *factors, vi sign, size_t i, size_t n) {
  return (vf)((vi)(vf_load_n(factors[0] + i, n) * vf_load_n(factors[1] + i, n)) ^ sign);
}

static void add_pairs(const rp_product_pairs *restrict job) {
  const vi first = vi_splat(job->negates[0] ? INT32_MIN : 0),
           second = vi_splat(job->negates[1] ? INT32_MIN : 0);
  for (size_t row = 0; row < job->rows; row++) {
    const float *from[4];
    RP_UNROLL
    for (size_t f = 0; f < 4; f++) from[f] = job->factors[f] + row * job->strides[f];
    float *to = job->output + row * job->output_stride;
    OVER_ARRAY(
        job->length,
        vf_store_n(to + i,
                   signed_product(from, first, i, n) + signed_product(from + 2, second, i, n), n););
  }
}

static void scale_row(float *to, const float *from, size_t count, float scale) {
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) vf_store(to + i, vf_load(from + i) * scale);
  if (i < count) vf_store_part(to + i, vf_load_part(from + i, count - i) * scale, count - i);
}

static void map_scores(float *scores, size_t count, rp_score_step step) {
  if (step.function == RP_SCORES_TIMES) {
    scale_row(scores, scores, count, step.number);
  } else if (step.function == RP_SCORES_OVER) {
    OVER_ARRAY(count, vf_store_n(scores + i, vf_load_n(scores + i, n) / step.number, n););
  } else {
    OVER_ARRAY(count, vf_store_n(scores + i, vf_tanh(vf_load_n(scores + i, n)), n););
  }
}

RP_INLINE bool is_closed(rp_mask_row mask, size_t key) {
  return mask.rule.is_bool ? (((const uint8_t *)mask.data)[key] != 0) == mask.rule.closes_if_true
                           : ((const float *)mask.data)[key] <= RP_CLOSED_MASK;
}

/* For a vector of keys. */
RP_INLINE vi which_are_closed(rp_mask_row mask, size_t first) {
  if (!mask.rule.is_bool) return vf_load((const float *)mask.data + first) <= RP_CLOSED_MASK;
  return (vi_load_u8((const uint8_t *)mask.data + first) == 0) ^ -(int32_t)mask.rule.closes_if_true;
}

RP_INLINE bool are_closed(rp_mask_row mask, size_t first) {
  return !vi_any(~which_are_closed(mask, first));
}

static void mask_scores(float *scores, size_t count, rp_mask_row mask) {
  const float *floats = mask.data;
  if (!mask.rule.is_bool) {
    OVER_ARRAY(count,
               vf_store_n(scores + i, vf_load_n(scores + i, n) + vf_load_n(floats + i, n), n););
    return;
  }
  size_t i = 0;
  for (; i + LANES <= count; i += LANES)
    vf_store(scores + i,
             vf_select(which_are_closed(mask, i), vf_splat(mask.rule.fill), vf_load(scores + i)));
  for (; i < count; i++) scores[i] = is_closed(mask, i) ? mask.rule.fill : scores[i];
}

static void find_open_keys(rp_mask_row mask, size_t count, size_t *first, size_t *end) {
  size_t low = 0, high = count;
  while (high >= LANES && are_closed(mask, high - LANES)) high -= LANES;
  while (high > 0 && is_closed(mask, high - 1)) high--;
  while (low + LANES <= high && are_closed(mask, low)) low += LANES;
  while (low < high && is_closed(mask, low)) low++;
  *first = low;
  *end = high ? high : count;
}

RP_DEFINE_FAMILY(attention) = {RP_ISA_NEEDS,    TILE_VECTORS *LANES, gemm,          gemv,
                               gemv_transposed, exponentiate,        add_pairs,     scale_row,
                               map_scores,      mask_scores,         find_open_keys};
