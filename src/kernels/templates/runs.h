/* Folding runs of adjacent elements. Each run is first folded into one vector. LANES such vectors
 * are then folded across their lanes together, which costs about three instructions for each. */
#ifndef RP_KERNELS_TEMPLATES_RUNS_H
#define RP_KERNELS_TEMPLATES_RUNS_H

#include "kernels/fold.h"
#include "kernels/simd/lanes.h"

typedef uint16_t vw __attribute__((vector_size(VECTOR_BYTES)));

#define COUNT_FROM(first, lane) ((first) + (lane))
/* Every other lane of two vectors within each block of four, and every other such block. */
#define ALTERNATE_LANE(odd, lane) \
  ((lane) / 4 * 4 + (lane) / 2 % 2 * (VECTOR_BYTES / 4) + (lane) % 2 * 2 + (odd))
#define ALTERNATE_BLOCK(odd, lane) (((lane) / 4 * 2 + (odd)) * 4 + (lane) % 4)

RP_INLINE vi lane_numbers(void) { return (vi){EACH_LANE(COUNT_FROM, 0)}; }
RP_INLINE vb byte_numbers(void) { return (vb)(lane_numbers() * 0x04040404 + 0x03020100); }

/* Ways to merge two vectors, beyond those of rp_fold_kind. */
enum { MERGE_INT_SUM = RP_FOLD_KINDS, MERGE_INT_MIN, MERGE_BYTE_MAX, MERGE_WORD_MAX };

/* Each compiler makes one instruction of its own form, and many of the other's. */
RP_INLINE vw vw_max(vw a, vw b) {
#if defined(__clang__)
  return (a & (vw)(a > b)) | (b & ~(vw)(a > b));
#else
  for (size_t i = 0; i < 2 * LANES; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
  return a;
#endif
}

/* A maximum or minimum ignores NaN in `x`. */
RP_INLINE vf merge(int kind, vf total, vf x) {
  switch (kind) {
    case RP_FOLD_MAX: return vf_max(x, total);
    case RP_FOLD_MIN: return vf_min(x, total);
    case RP_FOLD_PRODUCT: return total * x;
    case MERGE_INT_SUM: return (vf)((vu)total + (vu)x);
    case MERGE_INT_MIN: return (vf)vi_min((vi)total, (vi)x);
    case MERGE_BYTE_MAX: return (vf)vb_max((vb)total, (vb)x);
    case MERGE_WORD_MAX: return (vf)vw_max((vw)total, (vw)x);
    default: return total + x;
  }
}

RP_INLINE vf identity(rp_fold_kind kind) {
  if (kind == RP_FOLD_MAX || kind == RP_FOLD_MIN)
    return vf_splat(kind == RP_FOLD_MAX ? -INFINITY : INFINITY);
  return vf_splat(kind == RP_FOLD_PRODUCT ? 1 : 0);
}

RP_INLINE vf take_in(rp_fold_kind kind, vf total, vf x) {
  return kind == RP_FOLD_NORM ? vf_fma(x, x, total) : merge(kind, total, x);
}

#define MERGE_ALTERNATE(kind, pattern, a, b)                        \
  merge(kind, __builtin_shufflevector(a, b, EACH_LANE(pattern, 0)), \
        __builtin_shufflevector(a, b, EACH_LANE(pattern, 1)))

/* Lane i of the result merges the lanes of parts[i]. */
RP_INLINE vf merge_across(int kind, const vf *parts) {
  vf level[LANES];
  RP_UNROLL
  for (size_t i = 0; i < LANES; i++) level[i] = parts[i];
  RP_UNROLL
  for (size_t halvings = 1; halvings <= 4; halvings++) {
    const size_t count = LANES >> halvings;
    RP_UNROLL
    for (size_t i = 0; i < count; i++) {
      const vf a = level[2 * i], b = level[2 * i + 1];
      level[i] = halvings <= 2 ? MERGE_ALTERNATE(kind, ALTERNATE_LANE, a, b)
                               : MERGE_ALTERNATE(kind, ALTERNATE_BLOCK, a, b);
    }
  }
  return level[0];
}

/* Every lane of the result merges the lanes of `x`. */
RP_INLINE vf merge_lanes(int kind, vf x) {
  x = MERGE_ALTERNATE(kind, ALTERNATE_LANE, x, x);
  x = MERGE_ALTERNATE(kind, ALTERNATE_LANE, x, x);
  if (LANES > 4) x = MERGE_ALTERNATE(kind, ALTERNATE_BLOCK, x, x);
  if (LANES > 8) x = MERGE_ALTERNATE(kind, ALTERNATE_BLOCK, x, x);
  return x;
}

/* `count` floats, at most LANES, and then `filler`. */
RP_INLINE vf load_padded(const float *from, size_t count, vf filler) {
  return vf_select(lane_numbers() < (int32_t)count, vf_load_part(from, count), filler);
}

/* One float from each of `count` runs; further lanes repeat the last. */
RP_INLINE vf load_across(const float *from, size_t stride, size_t count) {
#define FROM_RUN(last, lane) from[RP_MIN(lane, (int)(last)) * stride]
  return count == LANES ? (vf){EACH_LANE(FROM_RUN, LANES)} : (vf){EACH_LANE(FROM_RUN, count - 1)};
#undef FROM_RUN
}

/* `count` bytes and then any others. A whole load is faster where the buffer allows one. */
RP_INLINE vb load_bytes(const uint8_t *from, size_t count, const void *end) {
  if (__builtin_expect((const uint8_t *)end - from >= VECTOR_BYTES, 1)) return vb_load(from);
  return vb_load_part(from, count);
}

/* What is left of a run for its last vector: 1 to `step` elements. */
RP_INLINE size_t last_part(size_t length, size_t step) { return (length - 1) % step + 1; }

RP_INLINE vf fold_float_run(rp_fold_kind kind, const float *run, size_t length) {
  const size_t rest = last_part(length, LANES), whole = length - rest;
  const vf none = identity(kind);
  vf total = take_in(kind, none, load_padded(run + whole, rest, none));
  size_t i = 0;
  if (whole >= 4 * LANES) {
    vf totals[4] = {total, none, none, none};
    for (; i + 4 * LANES <= whole; i += 4 * LANES) {
      RP_UNROLL
      for (size_t v = 0; v < 4; v++)
        totals[v] = take_in(kind, totals[v], vf_load(run + i + v * LANES));
    }
    total = merge(kind, merge(kind, totals[0], totals[1]), merge(kind, totals[2], totals[3]));
  }
  for (; i < whole; i += LANES) total = take_in(kind, total, vf_load(run + i));
  return total;
}

RP_INLINE vf widen_for(int kind, vb x) {
  if (kind == MERGE_BYTE_MAX) return (vf)x;
  const vu pairs = (vu)(((vw)x & 0xFF) + ((vw)x >> 8));
  return (vf)((pairs & 0xFFFF) + (pairs >> 16));
}

/* `kind` is MERGE_INT_SUM or MERGE_BYTE_MAX. */
RP_INLINE vf fold_byte_run(int kind, const uint8_t *run, size_t length, const void *end, vb flip) {
  const size_t rest = last_part(length, VECTOR_BYTES), whole = length - rest;
  const vb is_inside = (vb)(byte_numbers() < (uint8_t)rest);
  vf total = widen_for(kind, (load_bytes(run + whole, rest, end) ^ flip) & is_inside);
  for (size_t i = 0; i < whole; i += VECTOR_BYTES)
    total = merge(kind, total, widen_for(kind, vb_load(run + i) ^ flip));
  return total;
}

/* The largest of the four bytes in each lane. */
RP_INLINE vi largest_byte(vf lanes) {
  const vb halves = vb_max((vb)lanes, (vb)((vu)lanes >> 16));
  return (vi)vb_max(halves, (vb)((vu)halves >> 8)) & 0xFF;
}

#endif
