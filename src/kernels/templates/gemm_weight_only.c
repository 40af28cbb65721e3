#include "kernels/gemm_weight_only.h"

#include "kernels/templates/over_array.h"
#include "kernels/templates/runs.h"

/* As in dot/gemv.h, a GEMV reads several distant panels at once. */
enum { STREAMS = 4 };

/* multiply_deep and multiply_narrow dequantise this many vectors at a time, for this many rows. */
enum { CHUNK = 256, CHUNK_ROWS = 64, NARROW_ROWS = 16, STRIP_ROWS = 8 };

/* What a loop is specialised for. */
typedef struct format {
  size_t bits;
  bool is_unsigned, has_zeros;
} format;

/* Calls X(bits, is_unsigned, has_zeros) for each. */
#define FOR_EACH_FORMAT(X) \
  X(4, 1, 1)               \
  X(8, 1, 1) X(16, 0, 1) X(2, 0, 1) X(4, 0, 1) X(8, 0, 1) X(2, 0, 0) X(4, 0, 0) X(8, 0, 0)

RP_INLINE bool has_format(const rp_stored_panels *layout, format of) {
  const bool has_zeros =
      layout->is_unsigned || layout->bits == 16 || layout->zeros.type != RP_LIST_ABSENT;
  return layout->bits == of.bits && layout->is_unsigned == of.is_unsigned &&
         has_zeros == of.has_zeros;
}

/* The part of a list that a panel reads, and which of a block's entries each lane takes. */
typedef struct panel_list {
  const char *entries;
  vi picks;
} panel_list;

typedef struct panel {
  const char *steps;
  panel_list scales, zeros;
} panel;

static panel_list find_list(const char *matrix, const rp_stored_list *list, size_t column) {
  const size_t shared = list->shared_columns;
  const char *entries = matrix + list->offset;
  if (list->type == RP_LIST_ABSENT) return (panel_list){.entries = entries};
  if (shared == 1)
    return (panel_list){entries + column / LANES * list->group_bytes, lane_numbers()};
  panel_list found = {.entries =
                          entries + column / rp_group_columns(list, LANES) * list->group_bytes};
  for (size_t lane = shared - column % shared; lane < LANES; lane += shared)
    found.picks -= lane_numbers() >= (int32_t)lane;
  return found;
}

RP_INLINE panel find_panel(rp_stored_columns in, size_t number) {
  const size_t column = in.first + number * LANES;
  return (panel){in.matrix + column / LANES * in.layout->panel_bytes,
                 find_list(in.matrix, &in.layout->scales, column),
                 find_list(in.matrix, &in.layout->zeros, column)};
}

RP_INLINE vf pick_lanes(vf x, vi picks) {
#if defined(__clang__)
  vf picked;
  RP_UNROLL
  for (size_t lane = 0; lane < LANES; lane++) picked[lane] = x[picks[lane]];
  return picked;
#else
  return __builtin_shuffle(x, picks);
#endif
}

RP_INLINE vf read_scales(const rp_stored_list *list, const panel_list *part, size_t block) {
  const void *from = part->entries + block * list->block_bytes;
  const vf entries = list->type == RP_LIST_FLOAT16   ? vf_load_half(from)
                     : list->type == RP_LIST_FLOAT32 ? vf_load(from)
                                                     : (vf)((vu)vi_load_s16(from) << 16);
  return list->shared_columns == 1 ? entries : pick_lanes(entries, part->picks);
}

RP_INLINE vf read_zeros(const rp_stored_list *list, const panel_list *part, size_t block) {
  if (list->type == RP_LIST_ABSENT) return vf_splat(0);
  const void *from = part->entries + block * list->block_bytes;
  const vf entries =
      list->type == RP_LIST_FLOAT32
          ? vf_load(from)
          : vf_from_int(list->type == RP_LIST_INT8 ? vi_load_s8(from) : vi_load_s16(from));
  return list->shared_columns == 1 ? entries : pick_lanes(entries, part->picks);
}

/* Weight `field` of the step at `from`. */
RP_INLINE vf real_weights(format of, const char *from, size_t field, vf scales, vf zeros) {
  vi weights = of.bits == 16    ? vi_load_s16((const int16_t *)from)
               : of.is_unsigned ? vi_load_u8(from)
                                : vi_load_s8(from);
  const int low = (int)(field * of.bits), above = 32 - (int)of.bits;
  if (of.bits < 8 && __builtin_constant_p(field) && (field + 1) * of.bits == 8) {
    weights >>= low;
  } else if (of.bits < 8) {
    weights = of.is_unsigned ? weights >> low & ((1 << of.bits) - 1)
                             : (vi)((vu)weights << (above - low)) >> above;
  }
  return (of.has_zeros ? vf_from_int(weights) - zeros : vf_from_int(weights)) * scales;
}

/* The destination of dequantised weights: `floats` for one panel, or else each panel's
 * accumulator, after multiplying by `input`. */
typedef struct target {
  size_t streams;
  float *floats;
  const float *input;
  vf sums[STREAMS];
} target;

RP_INLINE void take_weights(format of, const panel *panels, size_t offset, size_t field,
                            const vf *scales, const vf *zeros, target *to) {
  if (to->streams == 1) {
    vf_store(to->floats, real_weights(of, panels->steps + offset, field, *scales, *zeros));
    to->floats += LANES;
    return;
  }
  RP_UNROLL
  for (size_t s = 0; s < STREAMS; s++) {
    const vf weights = real_weights(of, panels[s].steps + offset, field, scales[s], zeros[s]);
    to->sums[s] = vf_fma_scalar(*to->input, weights, to->sums[s]);
  }
  to->input++;
}

/* Positions `k` to `end` - 1 along the depth. A block may start or end within a step. */
RP_INLINE void walk_depth(format of, const rp_stored_panels *layout, const panel *panels, size_t k,
                          size_t end, target *to) {
  const size_t fields = of.bits < 8 ? 8 / of.bits : 1,
               step_bytes = of.bits == 16 ? 2 * LANES : LANES;
  for (size_t block = k ? k / layout->block_length : 0; k < end; block++) {
    vf scales[STREAMS], zeros[STREAMS];
    RP_UNROLL
    for (size_t s = 0; s < to->streams; s++) {
      scales[s] = read_scales(&layout->scales, &panels[s].scales, block);
      zeros[s] = of.has_zeros ? read_zeros(&layout->zeros, &panels[s].zeros, block) : vf_splat(0);
    }
    const size_t stop = RP_MIN((block + 1) * layout->block_length, end);
    do {
      if (k % fields || stop - k < fields) {
        take_weights(of, panels, k / fields * step_bytes, k % fields, scales, zeros, to);
        k++;
        continue;
      }
      const size_t last = stop / fields * step_bytes;
      for (size_t offset = k / fields * step_bytes; offset != last; offset += step_bytes) {
        RP_UNROLL
        for (size_t field = 0; field < fields; field++)
          take_weights(of, panels, offset, field, scales, zeros, to);
      }
      k = stop / fields * fields;
    } while (k < stop);
  }
}

static void widen_range(float *floats, rp_stored_panels layout, panel from, size_t first,
                        size_t end) {
  target to = {.streams = 1};
  to.floats = floats;
#define WIDEN_AS(...)                             \
  if (has_format(&layout, (format){__VA_ARGS__})) \
    walk_depth((format){__VA_ARGS__}, &layout, &from, first, end, &to);
  FOR_EACH_FORMAT(WIDEN_AS)
}

static void widen(float *panels, rp_stored_columns from, size_t count) {
  const size_t depth = from.layout->depth;
  for (size_t i = 0; i < count; i++)
    widen_range(panels + i * depth * LANES, *from.layout, find_panel(from, i), 0, depth);
}

static size_t row_offset(const rp_gemm_args *job, rp_row_strides strides, size_t row) {
  return row / job->line_length * strides.line + row % job->line_length * strides.row;
}

static const float *input_row(const rp_gemm_args *job, size_t row) {
  return (const float *)((const char *)job->input + job->slice_offsets[0] +
                         row_offset(job, job->input_strides, row));
}

/* Stores `count` results, from that element of the output on. */
static void store_results(const rp_gemm_args *job, size_t element, size_t count, vf sums) {
  vf result = vf_clamp(sums, vf_splat(job->min), vf_splat(job->max));
  if (job->addend)
    result = vf_clamp(result + vf_load_n(job->addend + element, count), vf_splat(job->sum_min),
                      vf_splat(job->sum_max));
  vf_store_n((float *)job->output + element, result, count);
}

RP_INLINE void add_depth(format of, const rp_stored_panels *layout, const panel *panels,
                         const float *input, vf *sums) {
  target to = {.streams = STREAMS, .input = input};
  RP_UNROLL
  for (size_t s = 0; s < STREAMS; s++) to.sums[s] = sums[s];
  walk_depth(of, layout, panels, 0, layout->depth, &to);
  RP_UNROLL
  for (size_t s = 0; s < STREAMS; s++) sums[s] = to.sums[s];
}

/* Each format has a function of its own. In one for all of them, Clang keeps sums on the stack. */
#define DEFINE_ADD(bits, is_unsigned, has_zeros)                                           \
  static __attribute__((noinline)) void add_##bits##_##is_unsigned##_##has_zeros(          \
      const rp_stored_panels *layout, const panel *panels, const float *input, vf *sums) { \
    add_depth((format){bits, is_unsigned, has_zeros}, layout, panels, input, sums);        \
  }
FOR_EACH_FORMAT(DEFINE_ADD)

#define ADD_AS(bits, is_unsigned, has_zeros)                              \
  if (has_format(weights.layout, (format){bits, is_unsigned, has_zeros})) \
    add_##bits##_##is_unsigned##_##has_zeros(weights.layout, panels, input, sums);

/* Streams beyond the last panel repeat it. */
static void multiply_row(const rp_gemm_args *restrict job, rp_stored_columns weights) {
  const float *input = (const float *)((const char *)job->input + job->slice_offsets[0]);
  const size_t count = rp_divide_up(job->columns, LANES), spread = rp_divide_up(count, STREAMS);
  for (size_t first = 0; first < spread; first++) {
    panel panels[STREAMS];
    vf sums[STREAMS];
    RP_UNROLL
    for (size_t s = 0; s < STREAMS; s++) {
      const size_t number = RP_MIN(first + s * spread, count - 1);
      panels[s] = find_panel(weights, number);
      sums[s] = vf_load((const float *)job->bias + number * LANES);
    }
    FOR_EACH_FORMAT(ADD_AS)
    RP_UNROLL
    for (size_t s = 0; s < STREAMS; s++) {
      const size_t column = (first + s * spread) * LANES;
      if (column < job->columns)
        store_results(job, column, RP_MIN(LANES, job->columns - column), sums[s]);
    }
  }
}

/* Rows that share each widened chunk. They are whole strips, which the last row fills up. */
typedef struct row_group {
  size_t first, count;
  const float *inputs[CHUNK_ROWS];
} row_group;

static void find_rows(const rp_gemm_args *job, size_t first, size_t most, row_group *rows) {
  rows->first = first;
  rows->count = RP_MIN(most, job->rows - first);
  rows->inputs[0] = input_row(job, first);
  for (size_t r = 1; r < most; r++)
    rows->inputs[r] = r < rows->count ? input_row(job, first + r) : rows->inputs[r - 1];
}

static size_t output_element(const rp_gemm_args *job, const row_group *rows, size_t r,
                             size_t column) {
  return row_offset(job, job->output_strides, rows->first + r) / sizeof(float) + column;
}

/* Adds `count` vectors of weights, whose lanes run along the depth or else across the columns. */
RP_INLINE void add_strip(const float *const *inputs, size_t k, const float *weights, size_t count,
                         size_t rows, bool is_along_depth, vf *totals) {
  vf sums[STRIP_ROWS];
  RP_UNROLL
  for (size_t r = 0; r < rows; r++) sums[r] = totals[r];
  for (size_t i = 0; i < count; i++) {
    const vf factors = vf_load(weights + i * LANES);
    RP_UNROLL
    for (size_t r = 0; r < rows; r++)
      sums[r] = is_along_depth ? vf_fma(vf_load(inputs[r] + k + i * LANES), factors, sums[r])
                               : vf_fma_scalar(inputs[r][k + i], factors, sums[r]);
  }
  RP_UNROLL
  for (size_t r = 0; r < rows; r++) totals[r] = sums[r];
}

static void multiply_deep(const rp_gemm_args *restrict job, rp_stored_columns weights) {
  const size_t depth = weights.layout->depth;
  _Alignas(VECTOR_BYTES) float chunk[CHUNK * LANES];
  vf sums[CHUNK_ROWS];
  row_group rows = {0};
  for (size_t first = 0; first < job->rows; first += CHUNK_ROWS) {
    find_rows(job, first, CHUNK_ROWS, &rows);
    for (size_t column = 0; column < job->columns; column += LANES) {
      const panel from = find_panel(weights, column / LANES);
      for (size_t r = 0; r < CHUNK_ROWS; r++) sums[r] = vf_load((const float *)job->bias + column);
      for (size_t k = 0; k < depth; k += CHUNK) {
        const size_t count = RP_MIN(CHUNK, depth - k);
        widen_range(chunk, *weights.layout, from, k, k + count);
        for (size_t r = 0; r < rows.count; r += STRIP_ROWS)
          add_strip(rows.inputs + r, k, chunk, count, STRIP_ROWS, false, sums + r);
      }
      for (size_t r = 0; r < rows.count; r++)
        store_results(job, output_element(job, &rows, r, column),
                      RP_MIN(LANES, job->columns - column), sums[r]);
    }
  }
}

/* `chunk` has `count` weights of each column. */
static void add_columns(const row_group *rows, size_t k, const float *chunk, size_t count,
                        size_t columns, vf sums[][NARROW_ROWS]) {
  for (size_t r = 0; r < rows->count; r += STRIP_ROWS) {
    for (size_t c = 0; c < columns; c++) {
      if (rows->count == 1) {
        add_strip(rows->inputs, k, chunk + c * count, count / LANES, 1, true, sums[c]);
      } else {
        add_strip(rows->inputs + r, k, chunk + c * count, count / LANES, STRIP_ROWS, true,
                  sums[c] + r);
      }
    }
  }
}

/* As in gemm_narrow, the last vector overlaps the one before it, with the shared lanes masked
 * out. */
static vf add_last_vector(const float *input, const float *weights, size_t depth, vf sum) {
  const vi keeps = lane_numbers() >= (int32_t)(LANES - depth % LANES);
  return vf_fma((vf)((vi)vf_load(input + depth - LANES) & keeps),
                (vf)((vi)vf_load(weights) & keeps), sum);
}

static void multiply_narrow(const rp_gemm_args *restrict job, rp_column_reader *read,
                            const void *source) {
  const size_t depth = job->slice_steps, whole = depth / LANES * LANES, columns = job->columns,
               length = CHUNK / columns * LANES;
  _Alignas(VECTOR_BYTES) float chunk[CHUNK * LANES];
  vf sums[LANES][NARROW_ROWS];
  row_group rows = {0};
  for (size_t first = 0; first < job->rows; first += NARROW_ROWS) {
    find_rows(job, first, NARROW_ROWS, &rows);
    memset(sums, 0, columns * sizeof sums[0]);
    for (size_t k = 0; k < whole; k += length) {
      const size_t count = RP_MIN(length, whole - k);
      read(source, k, count, chunk);
      add_columns(&rows, k, chunk, count, columns, sums);
    }
    if (whole < depth) read(source, depth - LANES, LANES, chunk);
    for (size_t r = 0; r < rows.count; r++) {
      for (size_t c = 0; c < columns; c++) {
        const vf sum = whole < depth
                           ? add_last_vector(rows.inputs[r], chunk + c * LANES, depth, sums[c][r])
                           : sums[c][r];
        store_results(job, output_element(job, &rows, r, c), 1,
                      merge_lanes(RP_FOLD_SUM, sum) + ((const float *)job->bias)[c]);
      }
    }
  }
}

static void pack_column(uint8_t *to, size_t bits, size_t depth, const uint8_t *bytes, size_t start,
                        size_t stride) {
  const size_t fields = RP_MAX(8 / bits, 1), steps = rp_divide_up(depth, fields);
  if (bits == 16) {
    for (size_t k = 0; k < steps; k++)
      memcpy(to + k * LANES * 2, bytes + (start + k * stride) * 2, 2);
  } else if (bits == 8 || (stride == 1 && start % fields == 0)) {
    bytes += start / fields;
    for (size_t step = 0; step < steps; step++) to[step * LANES] = bytes[step * stride];
  } else {
    for (size_t step = 0, k = 0; step < steps; step++) {
      unsigned byte = 0;
      for (size_t shift = 0; shift < 8 && k < depth; shift += bits, k++) {
        const uint64_t bit = (uint64_t)(start + k * stride) * bits;
        byte |= (bytes[bit / 8] >> bit % 8 & ((1U << bits) - 1)) << shift;
      }
      to[step * LANES] = (uint8_t)byte;
    }
  }
}

static void pack(void *steps, const rp_stored_panels *layout, const void *weights,
                 const size_t *starts, size_t stride) {
  for (size_t lane = 0; lane < LANES; lane++)
    pack_column((uint8_t *)steps + lane * rp_divide_up(layout->bits, 8), layout->bits,
                layout->depth, weights, starts[lane], stride);
}

RP_DEFINE_FAMILY(gemm_weight_only) = {RP_ISA_NEEDS,  LANES,           widen, multiply_row,
                                      multiply_deep, multiply_narrow, pack};
