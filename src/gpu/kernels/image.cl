/* Pooling, unpooling and resizing. A work-item makes one vector of channels of one output pixel.
 * METHOD is one of these; INDEX has the positions of maxima, if there are any. */
#define MAXIMUM 1
#define MEAN 2
#define BYTE_MEAN 3
#define NORM 4
#define UNPOOL 5
#define NEAREST 6
#define BILINEAR 7

typedef struct sample {
  int first, second;
  float weight;
} sample;

#define PIXEL(y, x) ((((image)*height + (y)) * width + (x)) * a.channels + channel)
#define READ(y, x) LOAD_LANES(INPUT, AT(INPUT) + PIXEL(y, x))

/* The first and the last window that cover a position. */
#define FIRST_OVER(window, at) \
  (at + window.padding < window.size ? 0 : (at + window.padding - window.size) / window.stride + 1)
#define LAST_OVER(window, at) min((at + window.padding) / window.stride, window.output - 1)

INLINE floats between(floats first, floats second, float weight) {
  return fma(second - first, (floats)weight, first);
}

KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0);
  if (item >= common.items) return;
  const bool widens = METHOD == UNPOOL;
  const int height = widens ? a.rows.output : a.rows.input,
            width = widens ? a.columns.output : a.columns.input;
  const int rows = widens ? a.rows.input : a.rows.output,
            columns = widens ? a.columns.input : a.columns.output;
  const int channel = item % a.blocks * LANES, pixel = item / a.blocks;
  const int x = pixel % columns, y = pixel / columns % rows, image = pixel / columns / rows;
  const int at = pixel * a.channels + channel;
#if METHOD == UNPOOL
  floats result = 0.0f;
  for (int down = FIRST_OVER(a.rows, y); down <= LAST_OVER(a.rows, y); down++) {
    for (int across = FIRST_OVER(a.columns, x); across <= LAST_OVER(a.columns, x); across++) {
      const float tap = (float)(y + a.rows.padding - down * a.rows.stride) * a.columns.size +
                        (x + a.columns.padding - across * a.columns.stride);
      const floats named = trunc(LOAD_LANES(INDEX, AT(INDEX) + PIXEL(down, across)));
      result = select(result, READ(down, across), named == tap);
    }
  }
#elif METHOD >= NEAREST
  const sample down = AT(ROW_SAMPLES)[y], across = AT(COLUMN_SAMPLES)[x];
  floats result = READ(down.first, across.first);
  if (METHOD == BILINEAR) {
    const floats lower =
        between(READ(down.second, across.first), READ(down.second, across.second), across.weight);
    result = between(between(result, READ(down.first, across.second), across.weight), lower,
                     down.weight);
  }
#else
  const int top = y * a.rows.stride - a.rows.padding,
            left = x * a.columns.stride - a.columns.padding;
  const int high = min(top + a.rows.size, height) - max(top, 0),
            wide = min(left + a.columns.size, width) - max(left, 0);
  floats result = METHOD == MAXIMUM ? -FLT_MAX : 0.0f, places = 0.0f;
  ints total = 0;
  for (int i = 0; i < (BY_COLUMNS ? wide : high); i++) {
    for (int j = 0; j < (BY_COLUMNS ? high : wide); j++) {
      const int down = max(top, 0) + (BY_COLUMNS ? j : i),
                across = max(left, 0) + (BY_COLUMNS ? i : j);
      const floats value = READ(down, across);
      if (METHOD == BYTE_MEAN) total += TO_INTS(value);
      if (METHOD == MEAN || METHOD == NORM) result += METHOD == NORM ? value * value : value;
      if (METHOD != MAXIMUM) continue;
      const float place = (float)(down - top) * a.columns.size + (across - left);
      places = select(places, (floats)place, value > result);
      result = select(result, value, value > result);
    }
  }
  const int taps = high * wide;
  if (METHOD == BYTE_MEAN)
    result = TO_FLOATS((total + select((ints)(taps / 2), (ints)(-taps / 2), total < 0)) / taps);
  if (METHOD == MEAN || METHOD == NORM) result /= (float)taps;
  if (METHOD == NORM) result = sqrt(result);
#ifdef INDEX
  STORE_SOME(INDEX, places + 0.1f, AT(INDEX) + at, a.channels - channel)
#endif
#endif
  FINISH(result, at, a.channels - channel);
}
