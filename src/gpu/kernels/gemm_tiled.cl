/* Convolutions and matrix products, tiled through local memory. A work-group is WARPS_DOWN by
 * WARPS_ACROSS warps, a warp is 8 by 4 work-items, and each has ROWS by COLUMNS sums in registers.
 * A step brings WORDS words of the depth into local memory, while the last step's are multiplied.
 *
 *   UNIT               elements of the depth that are read together: 4, 8 or 16
 *   UNIT_WORDS         that many as words, and STORED_WORDS as constant weights
 *   TENSOR_MMA         the instruction for tensor cores, if they are used
 *   INPUT_IS_WORDS     a unit of the input can be read as it is
 *   IS_POINTWISE       each output position reads the input position of the same number
 *   PARTIAL_SUMS       where each split of the depth leaves its sums, if there are several
 *   ADDS_SPLITS        this is the launch that adds those up, in order */
#define TILE_ROWS (8 * ROWS * WARPS_DOWN)
#define TILE_COLUMNS (4 * COLUMNS * WARPS_ACROSS)
#define WORDS 16

/* Where a row of the GEMM lies. A batch is an image of the output with PAIRS, and else a group. */
typedef struct position {
  int image, group, y, x;
} position;

INLINE position position_of(const rp_gpu_gemm *a, int batch, int row) {
  const int count = a->rows.output * a->columns.output;
#ifdef PAIRS
  position at = {batch, 0, 0, row};
#else
  position at = {row / count, batch, 0, row % count};
#endif
  if (!IS_POINTWISE) {
    at.y = at.x / a->columns.output;
    at.x %= a->columns.output;
  }
  return at;
}

#define FINISH_SUMS(sums, at, column)                                         \
  FINISH(SCALED(sums, at.group *a.width + column, SOURCE_OF(at.image), at.x), \
         a.output_first + at.image * a.output_image + at.y * a.output_row +   \
             at.x * a.output_pixel + at.group * a.width + column,             \
         a.width - column)

/* A split's sums are dense rows of whole vectors. */
#define ROW_VECTORS ((a.width + LANES - 1) / LANES)
#define SPLIT_VECTORS (a.batches * a.length * ROW_VECTORS)

#if ADDS_SPLITS

KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0), row = item / ROW_VECTORS, column = item % ROW_VECTORS * LANES;
  if (item >= common.items) return;
  numbers sums = (number)0;
  _Pragma("unroll 4") for (int split = 0; split < a.splits; split++) sums +=
      AT(PARTIAL_SUMS)[split * SPLIT_VECTORS + item];
  const position at = position_of(&a, row / a.length, row % a.length);
  FINISH_SUMS(sums, at, column);
}

#else

/* The work-group reads LINES rows or columns at once, with UNITS work-items along each. */
#define UNITS (WORDS / UNIT_WORDS)
#define LINES (GROUP / UNITS)
#define EACH_INPUT_LINE UNROLLED for (int l = 0; l < TILE_ROWS / LINES; l++)
#define EACH_WEIGHT_LINE UNROLLED for (int l = 0; l < TILE_COLUMNS / LINES; l++)
#define EACH_WORD UNROLLED for (int w = 0; w < UNIT_WORDS; w++)
#define EACH_ROW UNROLLED for (int r = 0; r < ROWS; r++)
#define EACH_COLUMN UNROLLED for (int c = 0; c < COLUMNS; c++)

/* The first `count` elements are read, and the rest are `zero`. */
#define GATHER_UNIT(words, count, zero, element)                                         \
  {                                                                                      \
    number items[UNIT];                                                                  \
    UNROLLED for (int e = 0; e < UNIT; e++) items[e] = e < (count) ? (element) : (zero); \
    EACH_WORD words[w] = word_of(items + w * PER_WORD);                                  \
  }

INLINE void read_input(GLOBAL const INPUT *from, int stride, int count, int zero, uint *words) {
#if INPUT_IS_WORDS
  EACH_WORD words[w] = ((zero & 255) ^ INPUT_FLIP) * ONES;
  if (count > 0) READ_WORDS(GLOBAL, UNIT_WORDS, from, words);
  EACH_WORD words[w] ^= INPUT_FLIP * ONES;
#else
  GATHER_UNIT(words, count, (number)zero, INPUT_ITEM(from + e * stride))
#endif
}

INLINE void read_weights(MEMORY, int at, int stride, int count, uint *words) {
#ifdef WEIGHT_BITS
  EACH_WORD words[w] = 0;
  if (count <= 0) return;
#if UNIT * WEIGHT_BITS == 16
  const uint stored[] = {((GLOBAL const ushort *)AT(WEIGHTS))[at / UNIT]};
#else
  uint stored[STORED_WORDS];
  READ_WORDS(GLOBAL, STORED_WORDS, AT(WEIGHTS) + at / UNIT * STORED_WORDS, stored);
#endif
  const float scale = RUN_SCALE(0, at);
  EACH_WORD words[w] = weight_word(stored, w, scale);
#else
  GATHER_UNIT(words, count, 0.0f, LOAD(WEIGHTS, AT(WEIGHTS) + at + e * stride))
#endif
}

/* The padding keeps the work-items of a warp in different banks. */
typedef uint input_tile[WORDS][TILE_ROWS + 8];
typedef uint weight_tile[WORDS][TILE_COLUMNS + 8];

#define READ_LINE(n, from, to) \
  UNROLLED for (int i = 0; i < (n); i += 4) READ_WORDS(LOCAL, 4, (from) + i, (to) + i)

/* `row` and `column` are the work-item's first, within the tile. */
INLINE void multiply_tiles(LOCAL const input_tile inputs, LOCAL const weight_tile weights, int row,
                           int column, number sums[ROWS][COLUMNS], number row_sums[ROWS]) {
#ifdef TENSOR_MMA
  /* Rows r and r + 1 stand for an MMA's rows g and g + 8, and the two halves of the columns for its
   * even and odd ones. So the sums lie as they do without tensor cores. */
  const int g = get_local_id(0) % 32 / 4, t = get_local_id(0) % 4;
  UNROLLED for (int w = 0; w < WORDS; w += 8) {
    uint x[2][ROWS], y[2][HALF_COLUMNS];
    UNROLLED for (int h = 0; h < 2; h++) {
      READ_LINE(ROWS, &inputs[w + t + 4 * h][row], x[h]);
      READ_WORDS(LOCAL, HALF_COLUMNS,
                 &weights[w + t + 4 * h][column - t * COLUMNS + g * HALF_COLUMNS], y[h]);
    }
    UNROLLED for (int r = 0; r < ROWS; r += 2) {
      UNROLLED for (int c = 0; c < HALF_COLUMNS; c++) TENSOR_MMA(
          sums[r][c], sums[r][HALF_COLUMNS + c], sums[r + 1][c], sums[r + 1][HALF_COLUMNS + c],
          x[0][r], x[0][r + 1], x[1][r], x[1][r + 1], y[0][c], y[1][c]);
#if HAS_WEIGHT_ZERO
      int same[2] = {0, 0};
      MMA_BYTES(row_sums[r], same[0], row_sums[r + 1], same[1], x[0][r], x[0][r + 1], x[1][r],
                x[1][r + 1], ONES, ONES);
#endif
    }
  }
#else
#if PER_WORD == 2
  /* Sums stay in half for one step only, which bounds their error. */
  uint pairs[ROWS][COLUMNS];
  EACH_ROW EACH_COLUMN pairs[r][c] = 0;
#define ACCUMULATE(r, c) pairs[r][c] = fma_halves(x[r], y[c], pairs[r][c])
#else
#define ACCUMULATE(r, c) sums[r][c] = DOT(x[r], y[c], sums[r][c])
#endif
  _Pragma("unroll 2") for (int w = 0; w < WORDS; w++) {
    uint x[ROWS], y[COLUMNS];
    READ_LINE(ROWS, &inputs[w][row], x);
    READ_LINE(COLUMNS, &weights[w][column], y);
    EACH_ROW EACH_COLUMN ACCUMULATE(r, c);
#if HAS_WEIGHT_ZERO
    EACH_ROW row_sums[r] = DOT(x[r], ONES, row_sums[r]);
#endif
  }
#if PER_WORD == 2
  EACH_ROW EACH_COLUMN sums[r][c] += half_in(pairs[r][c], 0) + half_in(pairs[r][c], 1);
#endif
#endif
}

KERNEL {
  FIND_TENSORS;
  SHARED input_tile inputs;
  SHARED weight_tile weights;
  const int own = get_local_id(0), unit = own % UNITS, line = own / UNITS, tile = get_group_id(0);
  const int first_column = tile % a.blocks * TILE_COLUMNS;
  const int first_row = tile / a.blocks % a.tiles * TILE_ROWS;
  const int batch = tile / a.blocks / a.tiles % a.batches;
  const int split = tile / a.blocks / a.tiles / a.batches;

  /* A line beyond the last repeats it, and its sums are dropped. */
  int starts[TILE_ROWS / LINES], tops[TILE_ROWS / LINES], lefts[TILE_ROWS / LINES];
  int zeros[TILE_ROWS / LINES];
  EACH_INPUT_LINE {
    const position at = position_of(&a, batch, min(first_row + line + l * LINES, a.length - 1));
    starts[l] = SOURCE_OF(at.image) * a.input_image + at.group * a.channels;
    tops[l] = at.y * a.rows.stride - a.rows.padding;
    lefts[l] = at.x * a.columns.stride - a.columns.padding;
    zeros[l] = IS_INTEGER ? ZERO_OF(SOURCE_OF(at.image), at.x) : 0;
  }
  const int matrix = a.weight_first + MATRIX_OF(batch, batch) * a.weight_matrix;

  /* Along the depth, each tap's channels are padded to whole units. */
  const int padded = (a.channels + UNIT - 1) / UNIT * UNIT;
  int channel = (split * a.steps * UNITS + unit) * UNIT, ty = 0, tx = 0;
  if (!IS_POINTWISE && a.steps > 0) {
    ty = channel / padded / a.columns.size;
    tx = channel / padded % a.columns.size;
    channel %= padded;
  }

  const int row = (own / 32 / WARPS_ACROSS * 8 + own % 32 / 4) * ROWS;
  const int column = (own / 32 % WARPS_ACROSS * 4 + own % 4) * COLUMNS;
  number sums[ROWS][COLUMNS], row_sums[ROWS];
  EACH_ROW EACH_COLUMN sums[r][c] = row_sums[r] = 0;
  for (int step = 0; step <= a.steps; step++) {
    uint input_words[TILE_ROWS / LINES][UNIT_WORDS], weight_words[TILE_COLUMNS / LINES][UNIT_WORDS];
    const int count = step < a.steps && ty < a.rows.size ? a.channels - channel : 0;
    EACH_INPUT_LINE {
      const int down = tops[l] + ty * a.rows.dilation, across = lefts[l] + tx * a.columns.dilation;
      const bool is_there =
          IS_POINTWISE || (is_inside(down, a.rows.input) && is_inside(across, a.columns.input));
      const int pixel = IS_POINTWISE ? across : is_there ? down * a.columns.input + across : 0;
      read_input(AT(INPUT) + starts[l] + pixel * a.input_pixel + channel * INPUT_CHANNEL,
                 INPUT_CHANNEL, is_there ? count : 0, zeros[l], input_words[l]);
    }
    const int tap = matrix + ty * a.weight_row + tx * a.weight_tap + channel * a.weight_channel;
    EACH_WEIGHT_LINE read_weights(
        memory, tap + min(first_column + line + l * LINES, a.width - 1) * a.weight_column,
        a.weight_channel, count, weight_words[l]);
    for (channel += UNITS * UNIT; !IS_POINTWISE && channel >= padded; channel -= padded) {
      if (++tx == a.columns.size) tx = 0, ty++;
    }

    if (step > 0) multiply_tiles(inputs, weights, row, column, sums, row_sums);
    BARRIER;
    /* Any order of the depth will do, and this one spreads the writes over the banks. */
    EACH_INPUT_LINE EACH_WORD inputs[w * UNITS + unit][line + l * LINES] = input_words[l][w];
    EACH_WEIGHT_LINE EACH_WORD weights[w * UNITS + unit][line + l * LINES] = weight_words[l][w];
    BARRIER;
  }

  EACH_ROW EACH_COLUMN {
    sums[r][c] = TRUE_SUM(sums[r][c]);
    if (HAS_WEIGHT_ZERO)
      sums[r][c] -= a.weight_zero * (row_sums[r] - a.steps * UNITS * UNIT * a.input_zero);
  }
  /* The rows move up through the registers, so that the epilogue is compiled for only one. */
  const int end = min(first_row + row + ROWS, a.length);
  _Pragma("unroll 1") for (int line_number = first_row + row; line_number < end; line_number++) {
    UNROLLED for (int c = 0; c < COLUMNS; c += LANES) {
      const int first = first_column + column + c;
      if (first >= a.width) continue;
#ifdef PARTIAL_SUMS
      const int vector = (batch * a.length + line_number) * ROW_VECTORS + first / LANES;
      AT(PARTIAL_SUMS)[split * SPLIT_VECTORS + vector] = VLOAD(LANES, &sums[0][c]);
#else
      const position at = position_of(&a, batch, line_number);
      FINISH_SUMS(VLOAD(LANES, &sums[0][c]), at, first);
#endif
    }
    UNROLLED for (int r = 1; r < ROWS; r++) EACH_COLUMN sums[r - 1][c] = sums[r][c];
  }
}

#endif
