/* With several channels, each lane tracks the best tap of one. With one channel, a window is a run
 * (see runs.h), in which the extreme is found first and its position second. Short runs of bytes
 * take one pass, over 16-bit keys that hold a byte above the complement of its position. */
#include "kernels/arg_max.h"

#include "kernels/templates/runs.h"

enum { MOST_KEYED_BYTES = 256 };

RP_INLINE void store_positions(const rp_fold *job, size_t at, vi positions, size_t count,
                               bool is_wide) {
  typedef int64_t wide_lanes __attribute__((vector_size(2 * VECTOR_BYTES)));
  if (!is_wide) {
    vb_store_part((int32_t *)job->output + at, (vb)positions, count * sizeof(int32_t));
  } else if (count == LANES) {
    const wide_lanes wide = __builtin_convertvector(positions, wide_lanes);
    memcpy((int64_t *)job->output + at, &wide, sizeof wide);
  } else {
    for (size_t i = 0; i < count; i++) ((int64_t *)job->output)[at + i] = positions[i];
  }
}

/* Numbers that are largest where the wanted element is. `flip` changes bits of each element. */
RP_INLINE vf load_ranks(const rp_fold *job, bool has_bytes, size_t at, size_t count, int32_t flip) {
  if (!has_bytes) return (vf)((vi)vf_load_part((const float *)job->input + at, count) ^ flip);
  const uint8_t *from = (const uint8_t *)job->input + at;
  if ((const uint8_t *)job->input_end - from >= (ptrdiff_t)LANES)
    return vf_from_int(vi_load_u8(from) ^ flip);
  const vb last = vb_load_part(from, count);
  return vf_from_int(vi_load_u8(&last) ^ flip);
}

RP_INLINE void search_channels(const rp_fold *job, bool has_bytes, int32_t flip, bool is_wide) {
  for (size_t w = 0; w < job->windows; w++) {
    for (size_t c = 0; c < job->count; c += LANES) {
      const size_t count = RP_MIN(LANES, job->count - c), first = w * job->window_stride + c;
      vf best = identity(RP_FOLD_MAX);
      vi best_tap = {0}, this_tap = {0};
      for (size_t tap = 0; tap < job->taps; tap++, this_tap += 1) {
        const vf x = load_ranks(job, has_bytes, first + tap * job->channels, count, flip);
        best_tap = vi_max(best_tap, this_tap & (vf_comparable(x, best) > vf_comparable(best, x)));
        best = vf_max(x, best);
      }
      store_positions(job, w * job->channels + c, best_tap, count, is_wide);
    }
  }
}

RP_INLINE vi is_equal(vf a, vf b) { return vf_comparable(a, b) == vf_comparable(b, a); }

/* In each lane, the first of its positions that holds `wanted`, or INT32_MAX. */
RP_INLINE vi find_float(const float *run, size_t length, float wanted) {
  const size_t rest = last_part(length, LANES);
  size_t at = length - rest;
  vi positions = lane_numbers() + (int32_t)at;
  const vi is_wanted = is_equal(load_padded(run + at, rest, vf_splat(NAN)), vf_splat(wanted));
  vi found = positions | (~is_wanted & INT32_MAX);
  while (at > 0) {
    at -= LANES;
    positions -= (int32_t)LANES;
    found = vi_min(found, positions | (~is_equal(vf_load(run + at), vf_splat(wanted)) & INT32_MAX));
  }
  return found;
}

RP_INLINE void search_float_runs(const rp_fold *job, rp_fold_kind kind, bool is_wide) {
  vf parts[LANES] = {0};
  for (size_t w = 0; w < job->windows; w += LANES) {
    const size_t runs = RP_MIN(LANES, job->windows - w);
    const float *first = (const float *)job->input + w * job->window_stride;
    for (size_t i = 0; i < runs; i++)
      parts[i] = fold_float_run(kind, first + i * job->window_stride, job->taps);
    const vf extremes = merge_across(kind, parts);
    for (size_t i = 0; i < runs; i++)
      parts[i] = (vf)find_float(first + i * job->window_stride, job->taps, extremes[i]);
    const vi found = (vi)merge_across(MERGE_INT_MIN, parts) & (extremes != identity(kind));
    store_positions(job, w, found, runs, is_wide);
  }
}

static void floats(const rp_fold *shared, bool seeks_min, bool is_wide) {
  /* A copy, which no store to the output can change. */
  const rp_fold job = *shared;
  if (job.channels > 1) {
    search_channels(&job, false, seeks_min ? INT32_MIN : 0, is_wide);
  } else if (seeks_min) {
    search_float_runs(&job, RP_FOLD_MIN, is_wide);
  } else {
    search_float_runs(&job, RP_FOLD_MAX, is_wide);
  }
}

/* The better key of each pair of bytes. `marks` holds the complement of each one's position. */
RP_INLINE vf keys_of(vb x, vb marks) {
  const vw even = (vw)x << 8 | ((vw)marks & 0xFF), odd = ((vw)x & 0xFF00) | (vw)marks >> 8;
  return merge(MERGE_WORD_MAX, (vf)even, (vf)odd);
}

/* `whole` is how many bytes of a run come before its last vector. If `may_end`, that vector may
 * reach past the input. */
RP_INLINE vi search_keyed_group(const rp_fold *job, const uint8_t *run, size_t runs, vb flip,
                                size_t whole, bool may_end) {
  const size_t rest = job->taps - whole;
  const vb is_inside = (vb)(byte_numbers() < (uint8_t)rest);
  vf parts[LANES] = {0};
  RP_UNROLL
  for (size_t i = 0; i < LANES; i++) {
    if (i == runs) break;
    const uint8_t *from = run + i * job->window_stride;
    const vb last = may_end ? vb_load_part(from + whole, rest) : vb_load(from + whole);
    parts[i] = keys_of((last ^ flip) & is_inside, ~(byte_numbers() + (uint8_t)whole));
    vb marks = ~byte_numbers();
    for (size_t at = 0; at < whole; at += VECTOR_BYTES, marks -= VECTOR_BYTES)
      parts[i] = merge(MERGE_WORD_MAX, parts[i], keys_of(vb_load(from + at) ^ flip, marks));
  }
  const vf pairs = merge_across(MERGE_WORD_MAX, parts);
  return ~(vi)merge(MERGE_WORD_MAX, pairs, (vf)((vu)pairs >> 16)) & 0xFF;
}

RP_INLINE void search_keyed_runs(const rp_fold *job, vb flip, size_t whole, bool is_wide) {
  const uint8_t *input = job->input;
  const size_t readable = (size_t)((const uint8_t *)job->input_end - input);
  const size_t reach = (LANES - 1) * job->window_stride + whole + VECTOR_BYTES;
  size_t w = 0;
  for (; w + LANES <= job->windows && w * job->window_stride + reach <= readable; w += LANES) {
    const vi found =
        search_keyed_group(job, input + w * job->window_stride, LANES, flip, whole, false);
    store_positions(job, w, found, LANES, is_wide);
  }
  for (; w < job->windows; w++) {
    const vi found = search_keyed_group(job, input + w * job->window_stride, 1, flip, whole, true);
    store_positions(job, w, found, 1, is_wide);
  }
}

static void search_long_runs(const rp_fold *job, uint8_t flip, bool is_wide) {
  for (size_t w = 0; w < job->windows; w++) {
    const uint8_t *run = (const uint8_t *)job->input + w * job->window_stride;
    const vf maxima = fold_byte_run(MERGE_BYTE_MAX, run, job->taps, job->input_end, vb_splat(flip));
    const int best = largest_byte(merge_lanes(MERGE_BYTE_MAX, maxima))[0] ^ flip;
    const uint8_t *found = memchr(run, best, job->taps);
    store_positions(job, w, vi_splat((int32_t)(found - run)), 1, is_wide);
  }
}

static void bytes(const rp_fold *shared, uint8_t flip, bool is_wide) {
  const rp_fold job = *shared;
  if (job.channels > 1) {
    search_channels(&job, true, flip, is_wide);
  } else if (job.taps <= VECTOR_BYTES) {
    search_keyed_runs(&job, vb_splat(flip), 0, is_wide);
  } else if (job.taps <= MOST_KEYED_BYTES) {
    search_keyed_runs(&job, vb_splat(flip), job.taps - last_part(job.taps, VECTOR_BYTES), is_wide);
  } else {
    search_long_runs(&job, flip, is_wide);
  }
}

RP_DEFINE_FAMILY(arg_max) = {RP_ISA_NEEDS, floats, bytes};
