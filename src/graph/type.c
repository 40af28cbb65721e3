#include "graph/type.h"

#include "base/arithmetic.h"

static const uint8_t type_bits[RP_TYPE_COUNT] = {
    [RP_FLOAT32] = 32,   [RP_FLOAT16] = 16,      [RP_INT32] = 32,      [RP_UINT8] = 8,
    [RP_INT64] = 64,     [RP_STRING] = 0,        [RP_BOOL] = 8,        [RP_INT16] = 16,
    [RP_COMPLEX64] = 64, [RP_INT8] = 8,          [RP_FLOAT64] = 64,    [RP_COMPLEX128] = 128,
    [RP_UINT64] = 64,    [RP_RESOURCE] = 32,     [RP_VARIANT] = 0,     [RP_UINT32] = 32,
    [RP_UINT16] = 16,    [RP_INT4] = 4,          [RP_BFLOAT16] = 16,   [RP_INT2] = 2,
    [RP_UINT4] = 4,      [RP_FLOAT8_E4M3FN] = 8, [RP_FLOAT8_E5M2] = 8,
};

size_t rp_type_bits(rp_type type) { return type_bits[type]; }

size_t rp_type_bytes(rp_type type, size_t count) {
  const size_t bits = type_bits[type];
  if (bits % 8 == 0) return rp_size_multiply(count, bits / 8);
  return rp_divide_up(count, 8 / bits);
}

static int64_t read_packed(const uint8_t *bytes, rp_type type, size_t index) {
  const size_t bits = type_bits[type], per_byte = 8 / bits;
  const int field = bytes[index / per_byte] >> (index % per_byte * bits) & ((1 << bits) - 1);
  const int sign = type == RP_UINT4 ? 0 : 1 << (bits - 1);
  return (field ^ sign) - sign;
}

int64_t rp_read_integer(const void *data, rp_type type, size_t index) {
  switch (type) {
    case RP_INT32:
    case RP_RESOURCE: return ((const int32_t *)data)[index];
    case RP_INT64:
    case RP_UINT64: return ((const int64_t *)data)[index];
    case RP_UINT32: return ((const uint32_t *)data)[index];
    case RP_INT16: return ((const int16_t *)data)[index];
    case RP_UINT16: return ((const uint16_t *)data)[index];
    case RP_INT8: return ((const int8_t *)data)[index];
    case RP_BOOL: return ((const uint8_t *)data)[index] != 0;
    case RP_INT4:
    case RP_UINT4:
    case RP_INT2: return read_packed(data, type, index);
    default: return ((const uint8_t *)data)[index];
  }
}

static void write_packed(uint8_t *bytes, size_t bits, size_t index, uint8_t value) {
  const size_t per_byte = 8 / bits, shift = index % per_byte * bits;
  const unsigned mask = ((1U << bits) - 1) << shift;
  uint8_t *byte = &bytes[index / per_byte];
  *byte = (uint8_t)((*byte & ~mask) | ((unsigned)value << shift & mask));
}

void rp_write_integer(void *data, rp_type type, size_t index, int64_t value) {
  switch (type_bits[type]) {
    case 64: ((int64_t *)data)[index] = value; break;
    case 32: ((uint32_t *)data)[index] = (uint32_t)value; break;
    case 16: ((uint16_t *)data)[index] = (uint16_t)value; break;
    case 4:
    case 2: write_packed(data, type_bits[type], index, (uint8_t)value); break;
    default: ((uint8_t *)data)[index] = (uint8_t)value;
  }
}
