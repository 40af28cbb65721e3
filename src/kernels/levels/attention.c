#include "kernels/attention.h"

#include "kernels/levels/runs.h"
#include "kernels/simd/math.h"

enum { TILE_ROWS = 6, TILE_VECTORS = VECTOR_REGISTERS / 8 };

/* The last vector holds `last_lanes` columns. Rows beyond the last repeat it. */
RP_INLINE void mix_tile(const rp_plain_product *job, size_t row, size_t column, size_t rows,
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

RP_INLINE void mix_columns(const rp_plain_product *job, size_t column, size_t vectors,
                           size_t last_lanes) {
  size_t row = 0;
  for (; row + TILE_ROWS / 2 < job->rows; row += TILE_ROWS)
    mix_tile(job, row, column, TILE_ROWS, vectors, last_lanes);
  if (row < job->rows) mix_tile(job, row, column, TILE_ROWS / 2, vectors, last_lanes);
}

static void mix_rows(const rp_plain_product *restrict job) {
  size_t column = 0;
  RP_UNROLL
  for (size_t halvings = 0; halvings < 3; halvings++) {
    const size_t vectors = TILE_VECTORS >> halvings;
    for (; vectors > 0 && column + vectors * LANES <= job->columns; column += vectors * LANES)
      mix_columns(job, column, vectors, LANES);
  }
  if (column < job->columns) mix_columns(job, column, 1, (job->columns - column) % LANES);
}

RP_INLINE void add_products(vf *parts, const float *const *right, size_t k, vf left, size_t count) {
  RP_UNROLL
  for (size_t i = 0; i < LANES; i++)
    parts[i] = vf_fma(
        left, count == LANES ? vf_load(right[i] + k) : vf_load_part(right[i] + k, count), parts[i]);
}

static void dot_rows(const rp_plain_product *restrict job) {
  const size_t rest = job->depth % LANES, whole = job->depth - rest;
  for (size_t column = 0; column < job->columns; column += LANES) {
    const size_t count = RP_MIN(LANES, job->columns - column);
    const float *right[LANES];
    for (size_t i = 0; i < LANES; i++)
      right[i] = job->right + (column + RP_MIN(i, count - 1)) * job->right_stride;
    for (size_t row = 0; row < job->rows; row++) {
      const float *left = job->left + row * job->left_stride;
      vf parts[LANES];
      RP_UNROLL
      for (size_t i = 0; i < LANES; i++) parts[i] = vf_splat(0);
      for (size_t k = 0; k < whole; k += LANES)
        add_products(parts, right, k, vf_load(left + k), LANES);
      if (rest) add_products(parts, right, whole, vf_load_part(left + whole, rest), rest);
      vf_store_part(job->output + row * job->output_stride + column,
                    merge_across(RP_FOLD_SUM, parts), count);
    }
  }
}

static void scale_row(float *to, const float *from, size_t count, float scale) {
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) vf_store(to + i, vf_load(from + i) * scale);
  if (i < count) vf_store_part(to + i, vf_load_part(from + i, count - i) * scale, count - i);
}

static void cap_scores(float *scores, size_t count, float cap) {
  for (size_t i = 0; i < count; i += LANES) {
    const size_t part = RP_MIN(LANES, count - i);
    vf_store_part(scores + i, vf_tanh(vf_load_part(scores + i, part) / cap) * cap, part);
  }
}

static void mask_scores(float *scores, size_t count, rp_mask_row mask) {
  const uint8_t *bools = mask.data;
  const float *floats = mask.data;
  size_t i = 0;
  for (; mask.is_bool && i + LANES <= count; i += LANES)
    vf_store(scores + i,
             vf_select(vi_load_u8(bools + i) == 0, vf_splat(RP_MASKED_SCORE), vf_load(scores + i)));
  for (; i + LANES <= count; i += LANES)
    vf_store(scores + i, vf_load(scores + i) + vf_load(floats + i));
  for (; i < count; i++)
    scores[i] = !mask.is_bool ? scores[i] + floats[i] : bools[i] ? scores[i] : RP_MASKED_SCORE;
}

RP_INLINE bool is_closed(rp_mask_row mask, size_t key) {
  return mask.is_bool ? !((const uint8_t *)mask.data)[key]
                      : ((const float *)mask.data)[key] <= RP_CLOSED_MASK;
}

RP_INLINE bool are_closed(rp_mask_row mask, size_t first) {
  return !vi_any(mask.is_bool ? vi_load_u8((const uint8_t *)mask.data + first) != 0
                              : ~(vf_load((const float *)mask.data + first) <= RP_CLOSED_MASK));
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

RP_DEFINE_FAMILY(attention) = {mix_rows,   dot_rows,    scale_row,
                               cap_scores, mask_scores, find_open_keys};
