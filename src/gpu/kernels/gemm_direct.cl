/* Convolutions and matrix products without local memory. A work-item keeps a tile of results in
 * registers: ROWS positions by one vector of output channels.
 *
 *   IS_POINTWISE   each output position reads the input position of the same number
 *   IS_DEPTHWISE   each output channel reads the input channel of the same number
 *   IS_PLAIN       one result for each work-item, as a yardstick for the rest
 *   DEPTH          input channels that are read together: 1 or 4
 *   TAPS           both sides of a depthwise window, if its loops are unrolled
 *   ZEROS          the pixel that stands for padding */
#if IS_INTEGER
#define FIRST_SUMS(channel) ((numbers)0)
#define READ_INPUT(from) ((int)*(from)-a.input_zero)
#define READ_4_INPUTS(from) (CONVERT(int, 4, VLOAD(4, from)) - a.input_zero)
#define READ_INTEGERS(type, from) \
  TO_INTS(IS_ALIGNED ? *(GLOBAL const VECTOR(type, LANES) *)(from) : VLOAD(LANES, from))
#define READ_INPUT_LANES(from) (READ_INTEGERS(INPUT, from) - a.input_zero)
#define READ_WEIGHT(from) ((int)*(from)-WEIGHT_ZERO)
#define READ_WEIGHT_LANES(from) (READ_INTEGERS(WEIGHTS, from) - WEIGHT_ZERO)
#else
/* So the terms are added in the CPU's order. */
#define FIRST_SUMS(channel) VLOAD(LANES, AT(BIASES) + (channel))
#define READ_INPUT(from) LOAD(INPUT, from)
#define READ_4_INPUTS(from) LOAD_FLOATS(INPUT, 4, 1, from)
#define READ_INPUT_LANES(from) LOAD_LANES(INPUT, from)
#define READ_WEIGHT(from) LOAD(WEIGHTS, from)
#define READ_WEIGHT_LANES(from) LOAD_LANES(WEIGHTS, from)
#endif

#define EACH_ROW UNROLLED for (int r = 0; r < ROWS; r++)

#if IS_PLAIN

KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0);
  if (item >= common.items) return;
  const int column = item % a.width, group = item / a.width % a.groups;
  const int position = item / a.width / a.groups % a.tiles,
            image = item / a.width / a.groups / a.tiles;
  const int y = position / a.columns.output, x = position % a.columns.output;
  const int source = SOURCE_OF(image), matrix = MATRIX_OF(image, group);
  GLOBAL const INPUT *input = AT(INPUT) + source * a.input_image + group * a.channels;
  GLOBAL const WEIGHTS *weights =
      AT(WEIGHTS) + a.weight_first + matrix * a.weight_matrix + column * a.weight_block;
  const int channel = group * a.width + column;
  numbers sum = FIRST_SUMS(channel);
  for (int ty = 0; ty < a.rows.size; ty++) {
    for (int tx = 0; tx < a.columns.size; tx++) {
      const int down = y * a.rows.stride + ty * a.rows.dilation - a.rows.padding,
                across = x * a.columns.stride + tx * a.columns.dilation - a.columns.padding;
      if (!is_inside(down, a.rows.input) || !is_inside(across, a.columns.input)) continue;
      GLOBAL const INPUT *pixel = input + (down * a.columns.input + across) * a.input_pixel;
      GLOBAL const WEIGHTS *tap = weights + ty * a.weight_row + tx * a.weight_tap;
      for (int c = 0; c < a.channels; c++)
        sum += READ_INPUT(pixel + c * a.input_channel) * READ_WEIGHT(tap + c * a.weight_channel);
    }
  }
  FINISH(SCALED(sum, channel, source, x),
         a.output_first + image * a.output_image + y * a.output_row + x * a.output_pixel + channel,
         1);
}

#elif IS_DEPTHWISE

/* A tile lies within one row of the output, so the taps of a column serve all its positions. */
KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0);
  if (item >= common.items) return;
  const int channel = item % a.blocks * LANES, tile = item / a.blocks;
  const int x = tile % a.tiles * ROWS, y = tile / a.tiles % a.rows.output;
  const int image = tile / a.tiles / a.rows.output;
  GLOBAL const INPUT *input = AT(INPUT) + image * a.input_image + channel;
  GLOBAL const WEIGHTS *weights = AT(WEIGHTS) + item % a.blocks * a.weight_block;
  numbers sums[ROWS];
  EACH_ROW sums[r] = FIRST_SUMS(channel);
  const int left = x * a.columns.stride - a.columns.padding;
#ifdef TAPS
  /* Without branches all reads are under way at once. Padding reads the nearest pixel instead. */
  UNROLLED for (int ty = 0; ty < TAPS; ty++) {
    const int down = y * a.rows.stride + ty * a.rows.dilation - a.rows.padding;
    UNROLLED for (int tx = 0; tx < TAPS; tx++) {
      const numbers weight = READ_WEIGHT_LANES(weights + ty * a.weight_row + tx * a.weight_tap);
      EACH_ROW {
        const int across =
            left + tx * a.columns.dilation + min(r, a.columns.output - 1 - x) * a.columns.stride;
        const int pixel = min(max(down, 0), a.rows.input - 1) * a.columns.input +
                          min(max(across, 0), a.columns.input - 1);
        const numbers sum =
            MULTIPLY_ADD(READ_INPUT_LANES(input + pixel * a.input_pixel), weight, sums[r]);
        if (is_inside(down, a.rows.input) && is_inside(across, a.columns.input)) sums[r] = sum;
      }
    }
  }
#else
  const bool is_whole = left >= 0 && (INT64)(ROWS - 1) * a.columns.stride +
                                             (a.columns.size - 1) * a.columns.dilation <
                                         a.columns.input - left;
  for (int ty = 0; ty < a.rows.size; ty++) {
    const int down = y * a.rows.stride + ty * a.rows.dilation - a.rows.padding;
    if (!is_inside(down, a.rows.input)) continue;
    GLOBAL const INPUT *row = input + down * a.columns.input * a.input_pixel;
    for (int tx = 0; tx < a.columns.size; tx++) {
      const numbers weight = READ_WEIGHT_LANES(weights + ty * a.weight_row + tx * a.weight_tap);
      const int first = left + tx * a.columns.dilation;
      if (is_whole) {
        EACH_ROW sums[r] +=
            READ_INPUT_LANES(row + (first + r * a.columns.stride) * a.input_pixel) * weight;
        continue;
      }
      EACH_ROW {
        const int across = first + min(r, a.columns.output - 1 - x) * a.columns.stride;
        if (is_inside(across, a.columns.input))
          sums[r] += READ_INPUT_LANES(row + across * a.input_pixel) * weight;
      }
    }
  }
#endif
  const int at = a.output_first + image * a.output_image + y * a.output_row + channel;
  EACH_ROW {
    if (x + r < a.columns.output)
      FINISH(SCALED(sums[r], channel, image, x + r), at + (x + r) * a.output_pixel,
             a.width - channel);
  }
}

#else

/* Weights that are not constant stay where they are, and their columns need not be adjacent. */
#if HAS_ADJACENT_COLUMNS
#define READ_COLUMNS(from, weight) weight = READ_WEIGHT_LANES(from)
#else
#define READ_COLUMNS(from, weight)                                             \
  number lanes[LANES];                                                         \
  UNROLLED for (int lane = 0; lane < LANES; lane++) lanes[lane] =              \
      READ_WEIGHT((from) + min(lane, a.width - 1 - column) * a.weight_column); \
  weight = VLOAD(LANES, lanes)
#endif

KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0);
  if (item >= common.items) return;
  const int block = item % a.blocks, column = block * LANES, group = item / a.blocks % a.groups;
  const int tile = item / a.blocks / a.groups, first = tile % a.tiles * ROWS,
            image = tile / a.tiles;
  const int positions = a.rows.output * a.columns.output, channel = group * a.width + column;
  const int source = SOURCE_OF(image), matrix = MATRIX_OF(image, group);
  GLOBAL const INPUT *input = AT(INPUT) + source * a.input_image + group * a.channels;
  GLOBAL const WEIGHTS *weights =
      AT(WEIGHTS) + a.weight_first + matrix * a.weight_matrix + block * a.weight_block;
  numbers sums[ROWS];
  int ys[ROWS], xs[ROWS];
  EACH_ROW {
    const int position = first + min(r, positions - 1 - first);
    ys[r] = IS_POINTWISE ? 0 : position / a.columns.output;
    xs[r] = position - ys[r] * a.columns.output;
    sums[r] = FIRST_SUMS(channel);
  }
  for (int ty = 0; ty < (IS_POINTWISE ? 1 : a.rows.size); ty++) {
    for (int tx = 0; tx < (IS_POINTWISE ? 1 : a.columns.size); tx++) {
      GLOBAL const INPUT *pixels[ROWS];
      EACH_ROW {
        const int down = ys[r] * a.rows.stride + ty * a.rows.dilation - a.rows.padding,
                  across = xs[r] * a.columns.stride + tx * a.columns.dilation - a.columns.padding;
        pixels[r] = IS_POINTWISE ? input + xs[r] * a.input_pixel
                    : is_inside(down, a.rows.input) && is_inside(across, a.columns.input)
                        ? input + (down * a.columns.input + across) * a.input_pixel
                        : AT(ZEROS);
      }
      GLOBAL const WEIGHTS *tap = weights + ty * a.weight_row + tx * a.weight_tap;
      for (size_t c = 0; c < (size_t)a.channels; c += DEPTH) {
#if DEPTH == 4
        number inputs[ROWS][DEPTH];
        EACH_ROW VSTORE(4, READ_4_INPUTS(pixels[r] + c), inputs[r]);
#define INPUT_AT(r, s) inputs[r][s]
#else
#define INPUT_AT(r, s) READ_INPUT(pixels[r] + c * INPUT_CHANNEL)
#endif
        UNROLLED for (int s = 0; s < DEPTH; s++, tap += a.weight_channel) {
          numbers weight;
          READ_COLUMNS(tap, weight);
          EACH_ROW sums[r] = MULTIPLY_ADD((numbers)INPUT_AT(r, s), weight, sums[r]);
        }
      }
    }
  }
  const int at = a.output_first + image * a.output_image + channel;
  EACH_ROW {
    if (r < positions - first)
      FINISH(SCALED(sums[r], channel, source, xs[r]),
             at + ys[r] * a.output_row + xs[r] * a.output_pixel, a.width - column);
  }
}

#endif
