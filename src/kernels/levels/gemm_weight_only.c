#include "kernels/gemm_weight_only.h"

#include "kernels/levels/over_array.h"

/* As in dot/gemm_streams.h, a lone row reads panels that lie far apart. */
enum { STREAMS = 4 };

typedef struct block {
  vf scales, zeros;
} block;

RP_INLINE size_t header_bytes(bool has_zeros) { return (size_t)(1 + has_zeros) * VECTOR_BYTES; }

RP_INLINE block read_header(const char *from, bool has_zeros) {
  return (block){(vf)vb_load(from), has_zeros ? (vf)vb_load(from + VECTOR_BYTES) : vf_splat(0)};
}

RP_INLINE vf real_weights(block of, const char *step, bool has_nibbles, size_t half) {
  const vi bytes = vi_load_s8(step), weights = !has_nibbles ? bytes
                                               : half       ? bytes >> 4
                                                            : (vi)((vu)bytes << 28) >> 28;
  return (vf_from_int(weights) - of.zeros) * of.scales;
}

RP_INLINE void widen_blocks(float *to, const char *from, size_t count, rp_stored_panels layout,
                            bool has_nibbles) {
  for (; count > 0; count--) {
    const block header = read_header(from, layout.has_zeros);
    from += header_bytes(layout.has_zeros);
    for (size_t step = 0; step < layout.block_steps; step++, from += LANES) {
      RP_UNROLL
      for (size_t half = 0; half <= has_nibbles; half++, to += LANES)
        vf_store(to, real_weights(header, from, has_nibbles, half));
    }
  }
}

static void widen(float *panels, const void *stored, size_t count, rp_stored_panels layout) {
  if (layout.has_nibbles) {
    widen_blocks(panels, stored, count * layout.blocks, layout, true);
  } else {
    widen_blocks(panels, stored, count * layout.blocks, layout, false);
  }
}

RP_INLINE void add_panels(const float *input, const char *const *panels, rp_stored_panels layout,
                          bool has_nibbles, bool has_zeros, vf *sums) {
  for (size_t number = 0, at = 0; number < layout.blocks; number++) {
    block headers[STREAMS];
    RP_UNROLL
    for (size_t s = 0; s < STREAMS; s++) headers[s] = read_header(panels[s] + at, has_zeros);
    at += header_bytes(has_zeros);
    for (size_t step = 0; step < layout.block_steps; step++, at += LANES) {
      RP_UNROLL
      for (size_t half = 0; half <= has_nibbles; half++, input++) {
        RP_UNROLL
        for (size_t s = 0; s < STREAMS; s++)
          sums[s] = vf_fma_scalar(
              *input, real_weights(headers[s], panels[s] + at, has_nibbles, half), sums[s]);
      }
    }
  }
}

static void store_panel(const rp_gemm *job, size_t column, vf sums) {
  const size_t count = RP_MIN(LANES, job->columns - column);
  vf result = vf_clamp(sums, vf_splat(job->min), vf_splat(job->max));
  if (job->addend)
    result = vf_clamp(result + vf_load_n(job->addend + column, count), vf_splat(job->sum_min),
                      vf_splat(job->sum_max));
  vf_store_n((float *)job->output + column, result, count);
}

/* Streams beyond the last panel repeat it. */
static void multiply_row(const rp_gemm *restrict job, rp_stored_panels layout) {
  const float *input = (const float *)((const char *)job->input + job->segments[0]);
  const size_t count = rp_divide_up(job->columns, LANES), spread = rp_divide_up(count, STREAMS);
  for (size_t first = 0; first < spread; first++) {
    const char *panels[STREAMS];
    vf sums[STREAMS];
    RP_UNROLL
    for (size_t s = 0; s < STREAMS; s++) {
      const size_t panel = RP_MIN(first + s * spread, count - 1);
      panels[s] = (const char *)job->weights + panel * job->panel_bytes;
      sums[s] = vf_load((const float *)job->bias + panel * LANES);
    }
    if (layout.has_nibbles && layout.has_zeros) add_panels(input, panels, layout, true, true, sums);
    if (layout.has_nibbles && !layout.has_zeros)
      add_panels(input, panels, layout, true, false, sums);
    if (!layout.has_nibbles && layout.has_zeros)
      add_panels(input, panels, layout, false, true, sums);
    if (!layout.has_nibbles && !layout.has_zeros)
      add_panels(input, panels, layout, false, false, sums);
    RP_UNROLL
    for (size_t s = 0; s < STREAMS; s++) {
      if (first + s * spread < count) store_panel(job, (first + s * spread) * LANES, sums[s]);
    }
  }
}

RP_DEFINE_FAMILY(gemm_weight_only) = {widen, multiply_row};
