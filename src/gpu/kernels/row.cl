/* The norm and the dynamic-range quantisation of a row, which kernels of their own and the GEMV's
 * prologue share. The row is `length` elements at `input`, and `team` work-items take turns at
 * them. Both macros fold across those through `board`. */
#define EACH_OF_ROW(team) for (int i = get_global_id(0) % (team); i < length; i += (team))
#define ROW_ELEMENT(i) LOAD(INPUT, input + (i))

#ifdef CENTRES

/* Declares what ROW_VALUE needs; see rp_standardization. */
#define FIND_NORM(team, board)                                                     \
  float mean = 0.0f, variance = 0.0f;                                              \
  if (CENTRES) {                                                                   \
    EACH_OF_ROW(team) mean += ROW_ELEMENT(i);                                      \
    SHARE_AMONG(team, mean, SUM, board);                                           \
    mean = mean / a.norm.mean_divisor * a.norm.mean_factor;                        \
  }                                                                                \
  EACH_OF_ROW(team) variance += (ROW_ELEMENT(i) - mean) * (ROW_ELEMENT(i) - mean); \
  SHARE_AMONG(team, variance, SUM, board);                                         \
  variance = variance / a.norm.variance_divisor * a.norm.variance_factor;          \
  const float factor = 1.0f / sqrt(variance + a.norm.epsilon)

#define ROW_VALUE(i) normalized(memory, ROW_ELEMENT(i), mean, factor, i)

INLINE float normalized(MEMORY, float x, float mean, float factor, int column) {
  x = !CENTRES ? x * factor : SUBTRACTS_FIRST ? (x - mean) * factor : x * factor - mean * factor;
#ifdef FIRST_SCALE
  x *= LOAD(FIRST_SCALE, AT(FIRST_SCALE) + column);
#endif
#ifdef SECOND_SCALE
  x *= LOAD(SECOND_SCALE, AT(SECOND_SCALE) + column);
#endif
#ifdef SHIFT
  x += LOAD(SHIFT, AT(SHIFT) + column);
#endif
  return x;
}

#else
#define FIND_NORM(team, board)
#define ROW_VALUE ROW_ELEMENT
#endif

/* Declares the `step` and the `zero` point that take the row's values to int8. */
#define FIND_QUANTIZATION(team, board)                                            \
  float low = 0.0f, high = 0.0f;                                                  \
  EACH_OF_ROW(team) {                                                             \
    const float value = IS_SYMMETRIC ? fabs(ROW_VALUE(i)) : ROW_VALUE(i);         \
    low = SMALLEST(low, value);                                                   \
    high = LARGEST(high, value);                                                  \
  }                                                                               \
  if (!IS_SYMMETRIC) {                                                            \
    SHARE_AMONG(team, low, SMALLEST, board);                                      \
  }                                                                               \
  SHARE_AMONG(team, high, LARGEST, board);                                        \
  float step = IS_SYMMETRIC ? high / 127.0f : (high - low) / 255.0f, zero = 0.0f; \
  if (!IS_SYMMETRIC && step >= FLT_MIN && !isinf(step))                           \
    zero = round(-128.0f - low / (high - low) * 255.0f);                          \
  if (step < FLT_MIN) step = 1.0f;                                                \
  const float inverse_step = 1.0f / step

#define QUANTIZED(i) (int)fmin(fmax(round(ROW_VALUE(i) * inverse_step) + zero, -128.0f), 127.0f)
