#include "tasks/elements.h"

#include <math.h>

#include "base/half.h"

bool rp_is_floating(rp_type type) {
  switch (type) {
    case RP_FLOAT8_E4M3FN:
    case RP_FLOAT8_E5M2:
    case RP_BFLOAT16:
    case RP_FLOAT16:
    case RP_FLOAT32:
    case RP_FLOAT64:
    case RP_COMPLEX64:
    case RP_COMPLEX128: return true;
    default: return false;
  }
}

/* A format without infinities uses the top exponent for numbers too, and has one NaN. */
static double small_float(unsigned bits, int exponent_bits, int fraction_bits, bool has_infinity) {
  const unsigned top_exponent = (1U << exponent_bits) - 1, one = 1U << fraction_bits;
  const unsigned exponent = bits >> fraction_bits & top_exponent, fraction = bits & (one - 1);
  const double sign = bits >> (exponent_bits + fraction_bits) ? -1 : 1;
  if (exponent == top_exponent && (has_infinity || fraction == one - 1))
    return fraction ? NAN : sign * INFINITY;
  const int power = (int)(exponent ? exponent : 1) - (int)(top_exponent / 2) - fraction_bits;
  return sign * ldexp(exponent ? one + fraction : fraction, power);
}

double rp_stored_real(const rp_tensor *tensor, size_t index) {
  const void *data = tensor->data;
  switch (tensor->type) {
    case RP_FLOAT8_E4M3FN: return small_float(((const uint8_t *)data)[index], 4, 3, false);
    case RP_FLOAT8_E5M2: return small_float(((const uint8_t *)data)[index], 5, 2, true);
    case RP_BFLOAT16: return small_float(((const uint16_t *)data)[index], 8, 7, true);
    case RP_FLOAT16: return small_float(((const uint16_t *)data)[index], 5, 10, true);
    case RP_FLOAT64:
    case RP_COMPLEX128: return ((const double *)data)[index];
    default: return ((const float *)data)[index];
  }
}

static int64_t packed_at(const uint8_t *bytes, size_t index, size_t bits, bool is_signed) {
  const int field = bytes[index * bits / 8] >> (index * bits % 8) & ((1 << bits) - 1);
  const int sign = is_signed << (bits - 1);
  return (field ^ sign) - sign;
}

int64_t rp_stored_integer(const rp_tensor *tensor, size_t index) {
  const void *data = tensor->data;
  switch (tensor->type) {
    case RP_INT2: return packed_at(data, index, 2, true);
    case RP_INT4: return packed_at(data, index, 4, true);
    case RP_UINT4: return packed_at(data, index, 4, false);
    case RP_INT8: return ((const int8_t *)data)[index];
    case RP_INT16: return ((const int16_t *)data)[index];
    case RP_UINT16: return ((const uint16_t *)data)[index];
    case RP_INT32:
    case RP_RESOURCE: return ((const int32_t *)data)[index];
    case RP_UINT32: return ((const uint32_t *)data)[index];
    case RP_INT64:
    case RP_UINT64: return ((const int64_t *)data)[index];
    default: return ((const uint8_t *)data)[index];
  }
}

double rp_value_at(const rp_tensor *tensor, size_t index) {
  if (rp_is_floating(tensor->type)) return rp_stored_real(tensor, index);
  const int64_t bits = rp_stored_integer(tensor, index);
  const double stored = tensor->type == RP_UINT64 ? (double)(uint64_t)bits : (double)bits;
  return tensor->scale > 0 ? tensor->scale * (stored - tensor->zero_point) : stored;
}

static int integer_bits(rp_type type) {
  switch (type) {
    case RP_BOOL: return 1;
    case RP_INT8:
    case RP_UINT8: return 8;
    case RP_INT16:
    case RP_UINT16: return 16;
    case RP_INT32:
    case RP_UINT32: return 32;
    case RP_INT64:
    case RP_UINT64: return 64;
    default: return 0;
  }
}

bool rp_holds_plain_numbers(rp_type type) {
  return integer_bits(type) || type == RP_FLOAT16 || type == RP_BFLOAT16 || type == RP_FLOAT32 ||
         type == RP_FLOAT64;
}

void rp_stored_range(rp_type type, double *least, double *most) {
  const bool is_signed =
      type == RP_INT8 || type == RP_INT16 || type == RP_INT32 || type == RP_INT64;
  const double limit = ldexp(1, integer_bits(type) - is_signed);
  *least = is_signed ? -limit : 0;
  *most = floor(nextafter(limit, 0));
}

static void store_integer(const rp_tensor *tensor, size_t index, double number) {
  double least, most;
  rp_stored_range(tensor->type, &least, &most);
  const double whole = fmin(fmax(round(number), least), most);
  const uint64_t bits = whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
  const size_t bytes = (size_t)(integer_bits(tensor->type) + 7) / 8;
  memcpy((char *)tensor->data + index * bytes, &bits, bytes); /* models are little-endian */
}

void rp_store_number(const rp_tensor *tensor, size_t index, double number) {
  void *data = tensor->data;
  switch (tensor->type) {
    case RP_FLOAT64: ((double *)data)[index] = number; break;
    case RP_FLOAT32: ((float *)data)[index] = (float)number; break;
    case RP_FLOAT16: ((uint16_t *)data)[index] = rp_half_from_float((float)number); break;
    case RP_BFLOAT16: ((uint16_t *)data)[index] = rp_bfloat_from_float((float)number); break;
    default: store_integer(tensor, index, number);
  }
}

void rp_store_value(const rp_tensor *tensor, size_t index, double value) {
  const bool is_quantized = tensor->scale > 0 && !rp_is_floating(tensor->type);
  rp_store_number(tensor, index,
                  is_quantized ? round(value / tensor->scale) + tensor->zero_point : value);
}

bool rp_quantized_range(const rp_tensor *tensor, double *least, double *most) {
  if (rp_is_floating(tensor->type) || !(tensor->scale > 0) || tensor->quantization->count != 1)
    return false;
  rp_stored_range(tensor->type, least, most);
  *least = tensor->scale * (*least - tensor->zero_point);
  *most = tensor->scale * (*most - tensor->zero_point);
  return true;
}

const float *rp_values_of(const rp_tensor *tensor, rp_arena *arena) {
  const size_t count = rp_shape_count(&tensor->shape);
  if (tensor->type == RP_FLOAT32 && count) return tensor->data;
  float *values = rp_arena_take(arena, count, sizeof *values), table[256];
  if (!values) return NULL;
  if (integer_bits(tensor->type) != 8) {
    for (size_t i = 0; i < count; i++) values[i] = (float)rp_value_at(tensor, i);
    return values;
  }
  uint8_t byte = 0;
  rp_tensor single = *tensor;
  single.data = &byte;
  do table[byte] = (float)rp_value_at(&single, 0);
  while (++byte);
  for (size_t i = 0; i < count; i++) values[i] = table[((const uint8_t *)tensor->data)[i]];
  return values;
}
