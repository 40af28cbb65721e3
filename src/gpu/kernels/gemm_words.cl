/* The tiled GEMM and the GEMV multiply words of PER_WORD elements: a float, two halves or four
 * signed bytes. A column's constant weights lie together, with WEIGHT_BITS each.
 *
 *   INPUT_FLIP        what makes a byte of the input signed
 *   HAS_WEIGHT_ZERO   the sum of the inputs is needed, to take the weights' zero point out
 *   RUN_SCALES        for integers that stand for real weights: one for each RUN of them */
#define ONES 0x01010101U

INLINE uint word_of(const number *items) {
#if PER_WORD == 4
  return (items[0] & 255) | (items[1] & 255) << 8 | (items[2] & 255) << 16 | (uint)items[3] << 24;
#elif PER_WORD == 2
  return word_of_halves(items[0], items[1]);
#else
  return as_uint(items[0]);
#endif
}

#if IS_INTEGER
#define DOT dot_bytes
#define INPUT_ITEM(from) (*(from) ^ INPUT_FLIP)
#else
#define DOT(x, y, sum) MULTIPLY_ADD(as_float(x), as_float(y), sum)
#define INPUT_ITEM(from) LOAD(INPUT, from)
#endif

#define READ_WORDS(space, n, from, to) VSTORE(n, *(space const VECTOR(uint, n) *)(from), to)

#ifdef WEIGHT_BITS

#ifdef RUN_SCALES
#define RUN_SCALE(part, index) LOAD(RUN_SCALES, OF_PART(RUN_SCALES, part) + (uint)(index) / RUN)
#else
#define RUN_SCALE(part, index) 1.0f
#endif

/* Element `index` of weights that were read as they are stored. */
INLINE float weight_in(const uint *stored, int index) {
  const int per_word = 32 / WEIGHT_BITS, place = index % per_word;
  const uint word = stored[index / per_word];
  if (WEIGHT_BITS == 32) return as_float(word);
  if (WEIGHT_BITS == 16) return half_in(word, place);
  return (float)((int)(word << (32 - WEIGHT_BITS * (place + 1))) >> (32 - WEIGHT_BITS));
}

/* Word `index` of them. Each int4 becomes the high half of a byte, which needs no sign extension,
 * so their sums are 16 times too large. */
INLINE uint weight_word(const uint *stored, int index, float scale) {
#if WEIGHT_BITS * PER_WORD == 32
  return stored[index];
#elif IS_INTEGER
  uint spread = stored[index / 2] >> index % 2 * 16 & 0xffff;
  spread = (spread | spread << 8) & 0x00ff00ff;
  return (spread << 4 | spread << 8) & 0xf0f0f0f0;
#else
  float items[PER_WORD];
  UNROLLED for (int e = 0; e < PER_WORD; e++) items[e] =
      weight_in(stored, index * PER_WORD + e) * scale;
  return word_of(items);
#endif
}

#endif

#if IS_INTEGER && WEIGHT_BITS == 4
#define TRUE_SUM(sum) ((sum) >> 4)
#else
#define TRUE_SUM(sum) (sum)
#endif
