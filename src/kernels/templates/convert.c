#include "kernels/convert.h"

#include "kernels/simd/groups.h"
#include "kernels/simd/math.h"

/* ---- Tables ---- */

RP_INLINE void clamp_groups(const rp_byte_table *table, groups at) {
  const vb before = vb_splat(table->flip_before), after = vb_splat(table->flip_after);
  const vb min = vb_splat(table->min), max = vb_splat(table->max);
  for (; at.count; next_group(&at))
    vb_store(at.output, vb_min(vb_max(vb_load(at.inputs[0]) ^ before, min), max) ^ after);
}

#if defined(RP_NEON) && defined(__aarch64__)
/* One instruction reads a quarter of the table, and keeps the bytes whose index lies beyond it. */
RP_INLINE void shuffle_groups(const rp_byte_table *table, groups at) {
  uint8x16x4_t quarters[4];
  RP_UNROLL
  for (size_t i = 0; i < 4; i++) quarters[i] = vld1q_u8_x4(table->results + 64 * i);
  for (; at.count; next_group(&at)) {
    const vb x = vb_load(at.inputs[0]);
    vb found = vqtbl4q_u8(quarters[0], x);
    RP_UNROLL
    for (size_t i = 1; i < 4; i++) found = vqtbx4q_u8(found, quarters[i], x ^ (uint8_t)(64 * i));
    vb_store(at.output, found);
  }
}
enum { HAS_FAST_SHUFFLE = true };
#elif defined(RP_NEON)
/* One instruction reads 32 bytes of the table for 8 indices, which is no faster than 8 loads. */
RP_INLINE void shuffle_groups(const rp_byte_table *table, groups at) { (void)table, (void)at; }
enum { HAS_FAST_SHUFFLE = false };
#elif defined(RP_AVX512)
typedef uint16_t words __attribute__((vector_size(VECTOR_BYTES)));

/* The table is read as 128 words, and the byte in the low half of each word of `x` picks one. */
RP_INLINE words find_low_bytes(const __m512i *quarters, words x) {
  const __m512i place = (__m512i)(x >> 1);
  const words low = (words)_mm512_permutex2var_epi16(quarters[0], place, quarters[1]),
              high = (words)_mm512_permutex2var_epi16(quarters[2], place, quarters[3]);
  const words pair = low ^ ((low ^ high) & (words)((vs)(x << 8) >> 15));
  return pair >> ((x & 1) << 3);
}

RP_INLINE void shuffle_groups(const rp_byte_table *table, groups at) {
  __m512i quarters[4];
  RP_UNROLL
  for (size_t i = 0; i < 4; i++) quarters[i] = (__m512i)vb_load(table->results + 64 * i);
  for (; at.count; next_group(&at)) {
    const words x = (words)vb_load(at.inputs[0]);
    vb_store(at.output,
             (vb)((find_low_bytes(quarters, x) & 0xff) | find_low_bytes(quarters, x >> 8) << 8));
  }
}
enum { HAS_FAST_SHUFFLE = true };
#else
/* A shuffle gives 0 once the index has gone negative, so a byte collects the differences of the
 * rows up to its own. Both halves of the table are read, and the top bit chooses. */
RP_INLINE void shuffle_groups(const rp_byte_table *table, groups at) {
  for (; at.count; next_group(&at)) {
    const vb x = vb_load(at.inputs[0]);
    vb index = x & 127, low = {0}, high = {0};
    RP_UNROLL
    for (size_t row = 0; row < 128; row += 16) {
      low ^= vb_shuffle(table->differences + row, index);
      high ^= vb_shuffle(table->differences + 128 + row, index);
      index -= 16;
    }
    vb_store(at.output, low ^ ((low ^ high) & (vb)(x > 127)));
  }
}
enum { HAS_FAST_SHUFFLE = VECTOR_BYTES > 16 };
#endif

DEFINE_GROUP_KERNEL(clamp_bytes, clamp_groups(parameters, *all), 1, 1)
DEFINE_GROUP_KERNEL(shuffle_bytes, shuffle_groups(parameters, *all), 1, 1)

static void look_up(const void *parameters, const rp_row *row) {
  const rp_byte_table *table = parameters;
  if (table->is_clamp) {
    clamp_bytes(table, row);
  } else if (HAS_FAST_SHUFFLE) {
    shuffle_bytes(table, row);
  } else {
    const uint8_t *input = row->inputs[0];
    uint8_t *output = row->output;
    for (size_t i = 0, count = row->count; i < count; i++) output[i] = table->results[input[i]];
  }
}

/* ---- Quantisation ---- */

RP_INLINE void quantize_byte_groups(const rp_conversion *how, groups at) {
  const quantizer q = make_quantizer(how->to.bytes);
  const vf inverse = vf_splat(1 / how->scale);
  for (; at.count; next_group(&at)) {
    vf x[GROUP_VECTORS];
    FOR_VECTORS(v) x[v] = (vf)load_words(at.inputs[0], v) * inverse;
    vb_store(at.output, vb_quantize(&q, x[0], x[1], x[2], x[3]));
  }
}

RP_INLINE void quantize_int16_groups(rp_conversion how, groups at) {
  const vf low = vf_splat((float)(how.to.min - how.to.zero)),
           high = vf_splat((float)(how.to.max - how.to.zero));
  /* With a whole half, the float just below it would round up. */
  const vf almost_half = vf_splat(0x1.fffffep-2F);
  for (; at.count; next_group(&at)) {
    FOR_VECTORS(v) {
      const vf x = vf_max(vf_min((vf)load_words(at.inputs[0], v) / how.scale, high), low);
      store_int16(at.output, v, vi_truncate(x + vf_with_sign(almost_half, x)) + how.to.zero);
    }
  }
}

RP_INLINE void dequantize_groups(size_t size, rp_conversion how, groups at) {
  const centring centre = make_centring(how.from.bytes);
  for (; at.count; next_group(&at)) {
    FOR_VECTORS(v) {
      const vf x = size == 1 ? load_centred(at.inputs[0], v, centre)
                             : vf_from_int(load_int16(at.inputs[0], v) - how.from.zero);
      store_words(at.output, v, (vi)(x * how.scale));
    }
  }
}

RP_INLINE void rescale_groups(size_t from_size, size_t to_size, rp_conversion how, groups at) {
  const rescaler by = make_rescaler(how.multiplier);
  const rp_byte_format from = how.from.bytes, to = how.to.bytes;
  const int32_t zero = to_size == 1 ? to.zero : how.to.zero;
  const int32_t min = to_size == 1 ? to.min : how.to.min, max = to_size == 1 ? to.max : how.to.max;
  for (; at.count; next_group(&at)) {
    vi x[GROUP_VECTORS];
    FOR_VECTORS(v) {
      x[v] = from_size == 1 ? (vi_load_u8(at.inputs[0] + v * LANES) ^ from.flip) - from.zero
                            : load_int16(at.inputs[0], v) - how.from.zero;
      x[v] = vi_clamp(vi_rescale(x[v], &by), min - zero, max - zero) + zero;
      if (to_size == 2) store_int16(at.output, v, x[v]);
    }
    if (to_size == 1) store_bytes(at.output, x, to.flip);
  }
}

#define CONVERSION (*(const rp_conversion *)parameters)
DEFINE_GROUP_KERNEL(quantize_bytes, quantize_byte_groups(parameters, *all), 1, 4)
DEFINE_GROUP_KERNEL(quantize_int16, quantize_int16_groups(CONVERSION, *all), 2, 4)
DEFINE_GROUP_KERNEL(dequantize_bytes, dequantize_groups(1, CONVERSION, *all), 4, 1)
DEFINE_GROUP_KERNEL(dequantize_int16, dequantize_groups(2, CONVERSION, *all), 4, 2)
DEFINE_GROUP_KERNEL(rescale_bytes_to_int16, rescale_groups(1, 2, CONVERSION, *all), 2, 1)
DEFINE_GROUP_KERNEL(rescale_int16_to_bytes, rescale_groups(2, 1, CONVERSION, *all), 1, 2)
DEFINE_GROUP_KERNEL(rescale_int16, rescale_groups(2, 2, CONVERSION, *all), 2, 2)

/* ---- Casts ---- */

RP_INLINE vi load_bool(const char *from) { return vi_min(vi_load_u8(from), vi_splat(1)); }
RP_INLINE vf load_float(const char *from) { return (vf)vi_load(from); }

RP_INLINE vi truncate_saturated(vf x) {
  const vi fits = x < 0x1p31F;
  return vi_truncate((vf)((vi)vf_max(x, vf_splat(-0x1p31F)) & fits)) | (~fits & INT32_MAX);
}

/* `lanes` is an expression in `from`, which points to one vector's worth of input. */
#define DEFINE_CAST(name, from_size, to_size, lanes)               \
  RP_INLINE void name##_groups(groups at) {                        \
    for (; at.count; next_group(&at)) {                            \
      vi x[GROUP_VECTORS];                                         \
      FOR_VECTORS(v) {                                             \
        const char *from = at.inputs[0] + v * LANES * (from_size); \
        x[v] = (vi)(lanes);                                        \
        if ((to_size) == 4) store_words(at.output, v, x[v]);       \
      }                                                            \
      if ((to_size) == 1) store_bytes(at.output, x, 0);            \
    }                                                              \
  }                                                                \
  DEFINE_GROUP_KERNEL(name, name##_groups(*all), to_size, from_size)

DEFINE_CAST(uint8_to_float32, 1, 4, vf_from_int(vi_load_u8(from)))
DEFINE_CAST(int8_to_float32, 1, 4, vf_from_int(vi_load_s8(from)))
DEFINE_CAST(bool_to_float32, 1, 4, vf_from_int(load_bool(from)))
DEFINE_CAST(int16_to_float32, 2, 4, vf_from_int(load_int16(from, 0)))
DEFINE_CAST(int32_to_float32, 4, 4, vf_from_int(vi_load(from)))
DEFINE_CAST(float16_to_float32, 2, 4, vf_load_half((const uint16_t *)from))
DEFINE_CAST(uint8_to_int32, 1, 4, vi_load_u8(from))
DEFINE_CAST(int8_to_int32, 1, 4, vi_load_s8(from))
DEFINE_CAST(bool_to_int32, 1, 4, load_bool(from))
DEFINE_CAST(int16_to_int32, 2, 4, load_int16(from, 0))
DEFINE_CAST(float32_to_int32, 4, 4, truncate_saturated(load_float(from)))
DEFINE_CAST(float32_to_uint8, 4, 1, truncate_saturated(load_float(from)))
DEFINE_CAST(float32_to_bool, 4, 1, -((vi_load(from) & INT32_MAX) != 0))
DEFINE_CAST(int32_to_bool, 4, 1, -(vi_load(from) != 0))
DEFINE_CAST(int32_to_bytes, 4, 1, vi_load(from) & UINT8_MAX)

#define ENTRY(name) .name = (name)
RP_DEFINE_FAMILY(convert) = {RP_ISA_NEEDS,
                             ENTRY(look_up),
                             ENTRY(quantize_bytes),
                             ENTRY(quantize_int16),
                             ENTRY(dequantize_bytes),
                             ENTRY(dequantize_int16),
                             ENTRY(rescale_bytes_to_int16),
                             ENTRY(rescale_int16_to_bytes),
                             ENTRY(rescale_int16),
                             ENTRY(uint8_to_float32),
                             ENTRY(int8_to_float32),
                             ENTRY(bool_to_float32),
                             ENTRY(int16_to_float32),
                             ENTRY(int32_to_float32),
                             ENTRY(float16_to_float32),
                             ENTRY(uint8_to_int32),
                             ENTRY(int8_to_int32),
                             ENTRY(bool_to_int32),
                             ENTRY(int16_to_int32),
                             ENTRY(float32_to_int32),
                             ENTRY(float32_to_uint8),
                             ENTRY(float32_to_bool),
                             ENTRY(int32_to_bool),
                             ENTRY(int32_to_bytes)};
