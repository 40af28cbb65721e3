#include "byte_products.h"
#include "kernels/sub_byte.h"

static int operand_at(const rp_gemm_i8_kernels *kernels, const void *operands, size_t index) {
  return operand_size(kernels) == 1
             ? (uint8_t)(((const uint8_t *)operands)[index] + kernels->operand_offset)
             : ((const int16_t *)operands)[index];
}

typedef enum weight_form { INT8, WIDE, INT2 } weight_form;

/* Packs all the case's weights, and sets their sums. */
static void *pack(const rp_gemm_i8_kernels *kernels, byte_case *test, weight_form form,
                  size_t panel_bytes) {
  gemm_case *geometry = &test->geometry;
  const size_t lanes = kernels->shape.lanes;
  char *packed = test_buffer(geometry->padded_columns / lanes * panel_bytes);
  int32_t *sums = test_buffer(geometry->padded_columns * sizeof *sums);
  for (size_t column = 0; column < geometry->padded_columns; column += lanes) {
    const dense_columns from = {geometry, test->weights + column * geometry->depth, lanes, 1};
    const rp_panel_source source = dense_source(&from, test->weight_flip);
    char *panel = packed + column / lanes * panel_bytes;
    if (form == WIDE) {
      kernels->pack_wide(panel, &source, (int16_t)geometry->job.weight_offset, sums + column);
    } else {
      (form == INT2 ? kernels->pack_int2 : kernels->pack)(panel, &source, sums + column);
    }
  }
  geometry->job.column_sums = sums;
  return packed;
}

static void fill_weights(const rp_gemm_i8_kernels *kernels, byte_case *test) {
  gemm_case *geometry = &test->geometry;
  rp_gemm_args *job = &geometry->job;
  job->weights = pack(kernels, test, INT8, job->panel_bytes);
  void *ones = test_buffer(job->panel_bytes);
  kernels->pack_ones(ones, job->slice_count, geometry->slice_length);
  job->ones = ones;
}

static byte_case make_packed_case(const rp_gemm_i8_kernels *kernels, rp_gemm_result result,
                                  size_t rows, size_t columns, size_t length, bool gaps) {
  byte_case test = make_byte_case(kernels, result, rows, columns, length, gaps);
  fill_weights(kernels, &test);
  return test;
}

static void check_gemm(const rp_gemm_i8_kernels *kernels, rp_gemm_result result, size_t rows,
                       size_t columns, size_t depth) {
  byte_case test = make_packed_case(kernels, result, rows, columns, depth, true);
  rp_gemm_args *job = &test.geometry.job;
  if (result == RP_GEMM_FLOATS) choose_addend(&test.geometry);
  if (result != RP_GEMM_FLOATS && random_int(0, 1)) job->weight_offset = random_int(-127, 128);
  void *want = copy_output(&test.geometry);
  for (size_t i = 0; i < rows * columns; i++) plain_result(&test, i / columns, i % columns, want);
  if (kernels->takes_wide_weights && random_int(0, 1)) {
    job->panel_bytes *= 2;
    job->weights = pack(kernels, &test, WIDE, job->panel_bytes);
    job->weight_offset = 0;
    job->has_wide_weights = true;
  }
  kernels->multiply(job);
  expect_same(job->output, want, test.geometry.output_count * test.geometry.output_size,
              "result kind %d, %zu rows, %zu columns, depth %zu", result, rows, columns,
              test.geometry.depth);
  end_case();
}

/* The weights keep their two low bits, as a signed number. */
static void check_int2_row(const rp_gemm_i8_kernels *kernels, rp_gemm_result result, size_t columns,
                           size_t depth) {
  byte_case test = make_packed_case(kernels, result, 1, columns, depth, false);
  rp_gemm_args *job = &test.geometry.job;
  uint8_t *weights = test.weights;
  for (size_t i = 0; i < test.geometry.padded_columns * depth; i++)
    weights[i] = (uint8_t)((weights[i] & 3) - 2) ^ test.weight_flip;
  job->weights = pack(kernels, &test, INT8, job->panel_bytes);
  const size_t bytes = rp_int2_packed_bytes(job->panel_bytes);
  rp_gemm_args narrow = *job;
  narrow.weights = pack(kernels, &test, INT2, bytes);
  narrow.panel_bytes = bytes;
  narrow.output = copy_output(&test.geometry);
  kernels->multiply(job);
  kernels->multiply_int2_row(&narrow);
  expect_same(narrow.output, job->output, test.geometry.output_count * test.geometry.output_size,
              "int2, result kind %d, %zu columns, depth %zu", result, columns, depth);
  end_case();
}

static void check_operands(const rp_gemm_i8_kernels *kernels, size_t count) {
  const int16_t *words = (const int16_t *)random_bytes(2 * count);
  const float *floats = random_floats(count, random_float(-9, 1), random_float(1, 9));
  const bool is_symmetric = random_int(0, 1);
  float low = 0, high = 0;
  for (size_t i = 0; i < count; i++) {
    low = fminf(low, floats[i]);
    high = fmaxf(high, floats[i]);
  }
  const double step = is_symmetric ? fmaxf(-low, high) / 127.0 : ((double)high - low) / 255;
  const rp_row_scale scale = kernels->choose_scale(floats, count, is_symmetric);
  expect_true(scale.scale == (float)step &&
                  scale.zero == (is_symmetric ? 128 : lround(-128 - low / step) + 128),
              "the scale of %zu floats", count);
  void *lows = operand_buffer(kernels, count), *highs = operand_buffer(kernels, count),
       *rounded = operand_buffer(kernels, count), *filled = operand_buffer(kernels, count);
  kernels->from_words(lows, words, count, false);
  kernels->from_words(highs, words, count, true);
  kernels->from_floats(rounded, floats, count, scale);
  kernels->from_constant(filled, 201, count);
  size_t wrong = 0;
  for (size_t i = 0; i < count; i++) {
    wrong +=
        256 * (operand_at(kernels, highs, i) - 128) + operand_at(kernels, lows, i) != words[i] ||
        operand_at(kernels, filled, i) != 201;
    const float steps = roundf(floats[i] * (1 / scale.scale)) + (float)scale.zero;
    wrong += operand_at(kernels, rounded, i) != (int)fminf(fmaxf(steps, 0), 255);
  }
  expect_true(wrong == 0, "%zu of %zu operands are wrong", wrong, count);
  end_case();
}

static void check(const rp_gemm_i8_kernels *kernels) {
  for (size_t depth = 1; depth <= 200; depth++)
    check_int2_row(kernels, depth % 3 ? RP_GEMM_FLOATS : RP_GEMM_BYTES, (size_t)random_int(1, 70),
                   depth);
  for (size_t columns = 1; columns <= 13 * kernels->shape.lanes; columns++) {
    check_operands(kernels, columns);
    for (size_t i = 0; i < 9; i++)
      check_gemm(kernels, (rp_gemm_result)(i % 3), i < 3 ? 1 : (size_t)random_int(2, 13), columns,
                 (size_t)random_int(1, random_int(0, 3) ? 9 : 37));
  }
  /* Deep tiles of one row and of one panel, which have loops of their own with AVX-512 VNNI. */
  for (size_t i = 0; i < 120; i++)
    check_gemm(kernels, (rp_gemm_result)(i % 3), i % 2 ? 1 : (size_t)random_int(4, 11),
               (size_t)random_int(1, i % 2 ? 250 : 16),
               16 * (size_t)random_int(4, 18) - (size_t)random_int(0, 4));
  /* Enough rows and depth for AMX, in pieces that overlap. */
  for (size_t i = 0; i < 180; i++)
    check_gemm(kernels, (rp_gemm_result)(i % 3), 12 * (size_t)random_int(2, 6),
               (size_t)random_int(1, 70), (size_t)random_int(13, i % 2 ? 40 : 150));
  /* Enough weights for AMX to take the panels in its outer loop. */
  for (size_t i = 0; i < 12; i++)
    check_gemm(kernels, (rp_gemm_result)(i % 3), 12 * (size_t)random_int(2, 4),
               (size_t)random_int(256, 300), (size_t)random_int(256, 280));
  /* Several chunks for the packers, and enough weights for a GEMV to read them as streams. */
  for (size_t depth = 128; depth < 168; depth++)
    check_gemm(kernels, RP_GEMM_FLOATS, 1, (size_t)random_int(256, 350), depth);
  for (size_t depth = 127; depth < 140; depth++) check_gemm(kernels, RP_GEMM_BYTES, 2, 5, depth);
}

static void time_shapes(const rp_gemm_i8_kernels *kernels) {
  for (const struct timed_gemm *size = timed_gemms; size < timed_gemms + RP_LENGTH(timed_gemms);
       size++) {
    const byte_case test =
        make_packed_case(kernels, RP_GEMM_BYTES, size->rows, size->columns, size->depth, false);
    TIME(size->label, size->rows * size->columns * size->depth, "MAC")
    kernels->multiply(&test.geometry.job);
    end_case();
  }
}

CHECK_FAMILY(gemm_i8, check, time_shapes)
