#include "kernels/copy_2d.h"

#include "kernels/simd/vector.h"

/* Before a loop of a constant count that is left to the compiler's vectoriser. */
#if defined(__clang__)
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

enum { HALF_BYTES = 16, LINE_BYTES = 64 };

typedef struct rectangle {
  char *to;
  const char *from;
  ptrdiff_t run;
  rp_copy_axis inner, outer;
} rectangle;

/* Where a block starts, if the last one is moved back to end with the axis. */
RP_INLINE ptrdiff_t block_start(ptrdiff_t position, ptrdiff_t block, ptrdiff_t length) {
  return RP_MIN(position, length - block);
}

/* ---- Any strides ---- */

/* A run is one piece if `is_exact`, and otherwise up to two pieces that may overlap. */
RP_INLINE void copy_pieces(rectangle p, ptrdiff_t piece, bool is_exact) {
  const ptrdiff_t tail = p.run - piece;
  for (ptrdiff_t row = 0; row < p.outer.length; row++) {
    char *to = p.to + row * p.outer.to;
    const char *from = p.from + row * p.outer.from;
    _Pragma("GCC unroll 2") for (ptrdiff_t i = 0; i < p.inner.length; i++) {
      memcpy(to + i * p.inner.to, from + i * p.inner.from, (size_t)piece);
      if (!is_exact)
        memcpy(to + i * p.inner.to + tail, from + i * p.inner.from + tail, (size_t)piece);
    }
  }
}

RP_INLINE void copy_long(char *to, const char *from, ptrdiff_t bytes) {
  enum { LEAST_FOR_MEMCPY = 512 };
  if (bytes >= LEAST_FOR_MEMCPY) {
    memcpy(to, from, (size_t)bytes);
    return;
  }
  const ptrdiff_t last = bytes - VECTOR_BYTES;
  for (ptrdiff_t at = 0; at < last; at += VECTOR_BYTES) vb_store(to + at, vb_load(from + at));
  vb_store(to + last, vb_load(from + last));
}

static void copy_long_runs(rectangle p) {
  for (ptrdiff_t row = 0; row < p.outer.length; row++) {
    for (ptrdiff_t i = 0; i < p.inner.length; i++) {
      copy_long(p.to + row * p.outer.to + i * p.inner.to,
                p.from + row * p.outer.from + i * p.inner.from, p.run);
    }
  }
}

RP_INLINE void copy_by(const rectangle *p, ptrdiff_t piece) {
  if (p->run == piece) {
    copy_pieces(*p, piece, true);
  } else {
    copy_pieces(*p, piece, false);
  }
}

static void copy_runs(const rectangle *p) {
  const int log2_of_run = 63 - __builtin_clzll((unsigned long long)p->run);
  switch (log2_of_run) {
    case 0: copy_pieces(*p, 1, true); break;
    case 1: copy_by(p, 2); break;
    case 2: copy_by(p, 4); break;
    case 3: copy_by(p, 8); break;
    case 4: copy_by(p, 16); break;
    case 5: copy_by(p, 32); break;
    default: copy_long_runs(*p);
  }
}

/* Cuts the inner loop, so that the cache lines which it touches last until the next row. */
static void copy_runs_in_blocks(rectangle p) {
  enum { BLOCK = 64 };
  rectangle block = p;
  for (ptrdiff_t first = 0; first < p.inner.length; first += BLOCK) {
    block.to = p.to + first * p.inner.to;
    block.from = p.from + first * p.inner.from;
    block.inner.length = RP_MIN(BLOCK, p.inner.length - first);
    copy_runs(&block);
  }
}

static void copy_any(const rectangle *p) {
  enum { SHORT_LOOP = 8 };
  const bool runs_share_lines = p->run < LINE_BYTES;
  if (runs_share_lines && p->inner.length < RP_MIN(SHORT_LOOP, p->outer.length)) {
    copy_runs_in_blocks((rectangle){p->to, p->from, p->run, p->outer, p->inner});
  } else if (runs_share_lines && p->outer.from == p->run) {
    copy_runs_in_blocks(*p);
  } else {
    copy_runs(p);
  }
}

/* ---- Rows of one repeated item ---- */

RP_INLINE vb repeat_item(const char *item, ptrdiff_t size) {
  typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
  uint64_t word = 0;
  memcpy(&word, item, (size_t)size);
  if (size == 1) return vb_splat((uint8_t)word);
  if (size == 2) return (vb)vs_splat((int16_t)word);
  return size == 4 ? (vb)vi_splat((int32_t)word) : (vb)(word + (words){0});
}

RP_INLINE void fill_rows(rectangle p, ptrdiff_t size) {
  const ptrdiff_t bytes = p.inner.length * size, last = bytes - VECTOR_BYTES;
  if (last < 0 && p.outer.from == 0) {
    const vb items = repeat_item(p.from, size);
    copy_runs(&(rectangle){p.to, (const char *)&items, bytes, p.outer, {.length = 1}});
    return;
  }
  for (ptrdiff_t row = 0; row < p.outer.length; row++) {
    const vb items = repeat_item(p.from + row * p.outer.from, size);
    char *to = p.to + row * p.outer.to;
    if (last < 0) {
      copy_short(to, &items, (size_t)bytes % VECTOR_BYTES);
      continue;
    }
    for (ptrdiff_t at = 0; at < last; at += VECTOR_BYTES) vb_store(to + at, items);
    vb_store(to + last, items);
  }
}

/* ---- Reversed rows, and transpositions with a side of 2 to 4 ---- */

/* These move STEP_BYTES of each long row at a time. */
enum { STEP_BYTES = VECTOR_BYTES == 16 ? 16 : 32 };

RP_INLINE void reverse_rows(rectangle p, ptrdiff_t size) {
  const ptrdiff_t step = STEP_BYTES / size;
  for (ptrdiff_t row = 0; row < p.outer.length; row++) {
    for (ptrdiff_t next = 0; next < p.inner.length; next += step) {
      const ptrdiff_t first = block_start(next, step, p.inner.length);
      char *to = p.to + row * p.outer.to + first * size;
      const char *from = p.from + row * p.outer.from - first * size;
      INDEPENDENT
      for (ptrdiff_t i = 0; i < step; i++) memcpy(to + i * size, from - i * size, (size_t)size);
    }
  }
}

/* Between `channels` separate rows and one in which they alternate. */
RP_INLINE void interleave(rectangle p, ptrdiff_t size, ptrdiff_t channels, bool interleaves) {
  const ptrdiff_t step = STEP_BYTES / size;
  const ptrdiff_t length = interleaves ? p.outer.length : p.inner.length;
  const ptrdiff_t to_step = interleaves ? channels * size : size;
  const ptrdiff_t from_step = interleaves ? size : channels * size;
  const ptrdiff_t to_channel = interleaves ? size : p.outer.to;
  const ptrdiff_t from_channel = interleaves ? p.inner.from : size;
  for (ptrdiff_t next = 0; next < length; next += step) {
    const ptrdiff_t first = block_start(next, step, length);
    char *to = p.to + first * to_step;
    const char *from = p.from + first * from_step;
    INDEPENDENT
    for (ptrdiff_t i = 0; i < step; i++) {
      RP_UNROLL
      for (ptrdiff_t c = 0; c < channels; c++) {
        memcpy(to + i * to_step + c * to_channel, from + i * from_step + c * from_channel,
               (size_t)size);
      }
    }
  }
}

RP_INLINE bool try_interleaving(rectangle p, ptrdiff_t size, ptrdiff_t channels) {
  const ptrdiff_t step = STEP_BYTES / size;
  if (channels * size >= HALF_BYTES) return false; /* transpose_tiles handles it */
  if (p.inner.length == channels && p.outer.to == channels * size && p.outer.length >= step) {
    interleave(p, size, channels, true);
    return true;
  }
  if (p.outer.length == channels && p.inner.from == channels * size && p.inner.length >= step) {
    interleave(p, size, channels, false);
    return true;
  }
  return false;
}

/* ---- Transposition in tiles ---- */

/* A tile is a square whose rows have 16 bytes. Shuffles are cheap only within such halves of a
 * vector, so a wide vector works on two tiles, one in each half. */
enum { HALVES = STEP_BYTES / HALF_BYTES };
typedef uint8_t half __attribute__((vector_size(HALF_BYTES)));
typedef uint8_t tile_row __attribute__((vector_size(STEP_BYTES)));

#define FOUR(f, at, ...) \
  f(at, __VA_ARGS__), f((at) + 1, __VA_ARGS__), f((at) + 2, __VA_ARGS__), f((at) + 3, __VA_ARGS__)
#define SIXTEEN(f, at, ...)                                                                 \
  FOUR(f, at, __VA_ARGS__), FOUR(f, (at) + 4, __VA_ARGS__), FOUR(f, (at) + 8, __VA_ARGS__), \
      FOUR(f, (at) + 12, __VA_ARGS__)
#if VECTOR_BYTES == 16
#define EACH_BYTE(f, ...) SIXTEEN(f, 0, __VA_ARGS__)
#else
#define EACH_BYTE(f, ...) SIXTEEN(f, 0, __VA_ARGS__), SIXTEEN(f, 16, __VA_ARGS__)
#endif

#define SAME_BYTE(at, unused) (at)
/* In each half, items of `size` bytes from byte `start` on, taken from both operands in turn. */
#define ZIPPED_BYTE(at, size, start)                                            \
  ((at) / 16 * 16 + (start) + (at) % 16 / (size) / 2 * (size) + (at) % (size) + \
   (at) / (size) % 2 * STEP_BYTES)
#define ZIP(a, b, size, is_high)                                              \
  ((is_high) ? __builtin_shufflevector(a, b, EACH_BYTE(ZIPPED_BYTE, size, 8)) \
             : __builtin_shufflevector(a, b, EACH_BYTE(ZIPPED_BYTE, size, 0)))

RP_INLINE tile_row zip(tile_row a, tile_row b, ptrdiff_t size, bool is_high) {
  if (size == 1) return ZIP(a, b, 1, is_high);
  return size == 2 ? ZIP(a, b, 2, is_high) : ZIP(a, b, 4, is_high);
}

RP_INLINE tile_row load_halves(const char *low, const char *high) {
  half a, b;
  memcpy(&a, low, sizeof a);
  memcpy(&b, high, sizeof b);
  return __builtin_shufflevector(a, b, EACH_BYTE(SAME_BYTE, 0));
}

/* Zipping the first half of the rows with the second rotates the bits of an item's position by
 * one. Doing so once for each bit of a row number swaps rows and columns. */
RP_INLINE void transpose_tiles(char *to, ptrdiff_t to_stride, const char *from,
                               ptrdiff_t from_stride, ptrdiff_t size, ptrdiff_t tiles) {
  const ptrdiff_t side = HALF_BYTES / size;
  tile_row rows[HALF_BYTES], zipped[HALF_BYTES];
  RP_UNROLL
  for (ptrdiff_t i = 0; i < side; i++)
    rows[i] = load_halves(from + i * from_stride, from + (i + (tiles - 1) * side) * from_stride);
  RP_UNROLL
  for (int bit = 0; bit < __builtin_ctz((unsigned)side); bit++) {
    RP_UNROLL
    for (ptrdiff_t i = 0; i < side; i++)
      zipped[i] = zip(rows[i / 2], rows[(i + side) / 2], size, i % 2);
    RP_UNROLL
    for (ptrdiff_t i = 0; i < side; i++) rows[i] = zipped[i];
  }
  RP_UNROLL
  for (ptrdiff_t i = 0; i < side; i++) {
    const tile_row row = rows[i];
    memcpy(to + i * to_stride, &row, (size_t)(tiles * HALF_BYTES));
  }
}

/* Transposes a block of destination rows, one cache line at a time. */
RP_INLINE void transpose(rectangle p, ptrdiff_t size, ptrdiff_t tiles) {
  enum { BLOCK_ROWS = 128 };
  const ptrdiff_t side = HALF_BYTES / size, width = tiles * side, line = LINE_BYTES / size;
  for (ptrdiff_t block = 0; block < p.outer.length; block += BLOCK_ROWS) {
    const ptrdiff_t block_end = RP_MIN(block + BLOCK_ROWS, p.outer.length);
    for (ptrdiff_t strip = 0; strip < p.inner.length; strip += line) {
      const ptrdiff_t strip_end = RP_MIN(strip + line, p.inner.length);
      for (ptrdiff_t y = block; y < block_end; y += side) {
        const ptrdiff_t row = block_start(y, side, p.outer.length);
        for (ptrdiff_t x = strip; x < strip_end; x += width) {
          const ptrdiff_t column = block_start(x, width, p.inner.length);
          transpose_tiles(p.to + row * p.outer.to + column * size, p.outer.to,
                          p.from + column * p.inner.from + row * size, p.inner.from, size, tiles);
        }
      }
    }
  }
}

RP_INLINE bool try_transposing(rectangle p, ptrdiff_t size) {
  const ptrdiff_t side = HALF_BYTES / size;
  if (p.inner.length < side || p.outer.length < side)
    return try_interleaving(p, size, 2) || try_interleaving(p, size, 3) ||
           try_interleaving(p, size, 4);
  if (HALVES == 1 || p.inner.length >= HALVES * side) {
    transpose(p, size, HALVES);
  } else {
    transpose(p, size, 1);
  }
  return true;
}

/* ---- Dispatch ---- */

/* For a rectangle whose destination rows are contiguous items of `size` bytes. */
RP_INLINE bool try_vectors(const rectangle *p, ptrdiff_t size) {
  if (p->inner.from == 0) {
    fill_rows(*p, size);
    return true;
  }
  if (size == 8) return false;
  if (p->inner.from == -size && p->inner.length * size >= STEP_BYTES) {
    reverse_rows(*p, size);
    return true;
  }
  return p->outer.from == size && try_transposing(*p, size);
}

#define DEFINE_SIZE(size)                                                        \
  __attribute__((noinline)) static bool try_vectors_##size(const rectangle *p) { \
    return try_vectors(p, size);                                                 \
  }
DEFINE_SIZE(1)
DEFINE_SIZE(2)
DEFINE_SIZE(4)
DEFINE_SIZE(8)

static bool try_any_vectors(const rectangle *p) {
  switch (p->inner.to == p->run ? p->run : 0) {
    case 1: return try_vectors_1(p);
    case 2: return try_vectors_2(p);
    case 4: return try_vectors_4(p);
    case 8: return try_vectors_8(p);
    default: return false;
  }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the rectangle. */
static void copy_2d(char *to, const char *from, ptrdiff_t run, const rp_copy_axis *axes) {
  const rectangle p = {to, from, run, axes[0], axes[1]};
  if (!try_any_vectors(&p)) copy_any(&p);
}

RP_DEFINE_FAMILY(copy_2d) = {RP_ISA_NEEDS, copy_2d};
