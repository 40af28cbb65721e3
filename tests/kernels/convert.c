#include "kernels/convert.h"

#include "base/half.h"
#include "rows.h"

#define AT(type) INPUT(type, row, 0, i)

static rp_byte_table random_table(bool is_clamp) {
  const rp_byte_format from = random_byte_format(), to = random_byte_format();
  rp_byte_table table;
  for (int i = 0; i <= UINT8_MAX; i++)
    table.results[i] = (uint8_t)(is_clamp ? RP_CLAMP(i ^ from.flip, to.min, to.max) ^ to.flip
                                          : random_int(0, UINT8_MAX));
  rp_finish_byte_table(&table);
  expect_true(table.is_clamp == is_clamp, "a table is known for what it is");
  return table;
}

static void check_tables(const rp_convert_kernels *k, size_t count) {
  const rp_row row = RANDOM_ROW(count, 0, 1, 1);
  for (int is_clamp = 0; is_clamp < 2; is_clamp++) {
    const rp_byte_table table = random_table(is_clamp);
    EXPECT_ROW(k->look_up, &table, row, uint8_t, table.results[AT(uint8_t)]);
  }
}

/* Quarters, which make ties, among numbers of every size and NaN. */
static rp_row float_row(size_t count, size_t output_size) {
  float *values = (float *)random_bytes(count * sizeof(float));
  for (size_t i = 0; i < count; i++) {
    if (isnan(values[i])) values[i] = NAN;
    if (random_int(0, 3)) values[i] = (float)random_int(-600, 1200) / 4;
  }
  return (rp_row){{values}, test_buffer(count * output_size), count, 0};
}

static double saturate(double x, double min, double max) { return fmax(fmin(x, max), min); }

static double to_int16(const rp_conversion *how, double steps) {
  return saturate(steps + how->to.zero, how->to.min, how->to.max);
}

static void check_quantization(const rp_convert_kernels *k, size_t count) {
  rp_conversion how = {.from = {random_byte_format(), 300, 0, 0}, .scale = count % 2 ? 0.5F : 0.7F};
  how.to = (rp_stored_form){random_byte_format(), -70, -30000, 31000};
  how.multiplier = count % 4 ? random_multiplier(-10, 9) : random_multiplier(-32, 30);
  rp_row row = float_row(count, 1);
  EXPECT_ROW(k->quantize_bytes, &how, row, uint8_t,
             quantized_byte(AT(float) * (1 / how.scale), how.to.bytes));
  row = float_row(count, 2);
  EXPECT_ROW(k->quantize_int16, &how, row, int16_t, to_int16(&how, roundf(AT(float) / how.scale)));
  row = RANDOM_ROW(count, 0, 4, 1);
  EXPECT_ROW(k->dequantize_bytes, &how, row, float,
             centred_byte(AT(uint8_t), how.from.bytes) * how.scale);
  row = RANDOM_ROW(count, 0, 4, 2);
  EXPECT_ROW(k->dequantize_int16, &how, row, float,
             (float)(AT(int16_t) - how.from.zero) * how.scale);
  row = RANDOM_ROW(count, 0, 2, 1);
  EXPECT_ROW(k->rescale_bytes_to_int16, &how, row, int16_t,
             to_int16(&how, rp_rescale((int32_t)centred_byte(AT(uint8_t), how.from.bytes),
                                       how.multiplier)));
  row = RANDOM_ROW(count, 0, 1, 2);
  EXPECT_ROW(
      k->rescale_int16_to_bytes, &how, row, uint8_t,
      quantized_byte((float)rp_rescale(AT(int16_t) - how.from.zero, how.multiplier), how.to.bytes));
  row = RANDOM_ROW(count, 0, 2, 2);
  EXPECT_ROW(k->rescale_int16, &how, row, int16_t,
             to_int16(&how, rp_rescale(AT(int16_t) - how.from.zero, how.multiplier)));
}

static void check_widening_casts(const rp_convert_kernels *k, size_t count) {
  rp_row row = RANDOM_ROW(count, 0, 4, 1);
  EXPECT_ROW(k->uint8_to_float32, NULL, row, float, AT(uint8_t));
  EXPECT_ROW(k->int8_to_float32, NULL, row, float, AT(int8_t));
  EXPECT_ROW(k->bool_to_float32, NULL, row, float, AT(uint8_t) != 0);
  EXPECT_ROW(k->uint8_to_int32, NULL, row, int32_t, AT(uint8_t));
  EXPECT_ROW(k->int8_to_int32, NULL, row, int32_t, AT(int8_t));
  EXPECT_ROW(k->bool_to_int32, NULL, row, int32_t, AT(uint8_t) != 0);
  row = RANDOM_ROW(count, 0, 4, 2);
  EXPECT_ROW(k->int16_to_float32, NULL, row, float, AT(int16_t));
  EXPECT_ROW(k->int16_to_int32, NULL, row, int32_t, AT(int16_t));
  uint16_t *halves = test_buffer(count * sizeof *halves);
  for (size_t i = 0; i < count; i++) halves[i] = rp_half_from_float(random_float(-7e4F, 7e4F));
  row.inputs[0] = halves;
  EXPECT_ROW(k->float16_to_float32, NULL, row, float, rp_float_from_half(halves[i]));
}

static void check_casts_of_words(const rp_convert_kernels *k, size_t count) {
  rp_row row = RANDOM_ROW(count, 0, 4, 4);
  EXPECT_ROW(k->int32_to_float32, NULL, row, float, AT(int32_t));
  row = RANDOM_ROW(count, 0, 1, 4);
  EXPECT_ROW(k->int32_to_bool, NULL, row, uint8_t, AT(int32_t) != 0);
  EXPECT_ROW(k->int32_to_bytes, NULL, row, uint8_t, AT(int32_t));
  row = float_row(count, 4);
  EXPECT_ROW(k->float32_to_int32, NULL, row, int32_t, saturate(AT(float), INT32_MIN, INT32_MAX));
  row = float_row(count, 1);
  EXPECT_ROW(k->float32_to_uint8, NULL, row, uint8_t, saturate(AT(float), 0, UINT8_MAX));
  EXPECT_ROW(k->float32_to_bool, NULL, row, uint8_t, rp_float_bits(AT(float)) << 1 != 0);
}

static void check(const rp_convert_kernels *kernels) {
  for (size_t count = 1; count <= LONGEST_ROW; count++) {
    check_tables(kernels, count);
    check_quantization(kernels, count);
    end_case();
    check_widening_casts(kernels, count);
    check_casts_of_words(kernels, count);
    end_case();
  }
}

static void time_conversions(const rp_convert_kernels *kernels) {
  enum { COUNT = 2048 };
  const rp_row row = {{random_floats(COUNT, 1, 2)}, test_buffer(COUNT * sizeof(float)), COUNT, 0};
  const rp_byte_table table = random_table(false);
  const rp_conversion how = {.to.bytes = random_byte_format(), .scale = 0.1F};
  TIME("look-up", COUNT, "element") kernels->look_up(&table, &row);
  TIME("quantize", COUNT, "element") kernels->quantize_bytes(&how, &row);
  TIME("dequantize", COUNT, "element") kernels->dequantize_bytes(&how, &row);
  end_case();
}

CHECK_FAMILY(convert, check, time_conversions)
