#include "kernels/gemm_weight_only.h"

#include "checker.h"

typedef struct stored_case {
  rp_stored_panels layout;
  size_t lanes, panels, depth;
  char *stored;
  float *reals; /* as panels of gemm_float */
} stored_case;

/* Tables do not tell their lanes, but a panel of one weight has that many floats. */
static size_t count_lanes(const rp_gemm_weight_only_kernels *kernels) {
  const float nothing[2 * RP_GEMM_MAX_LANES] = {0};
  float panel[RP_GEMM_MAX_LANES + 1];
  for (size_t i = 0; i < RP_LENGTH(panel); i++) panel[i] = 1;
  kernels->widen(panel, nothing, 1, (rp_stored_panels){.blocks = 1, .block_steps = 1});
  size_t lanes = 0;
  while (panel[lanes] == 0) lanes++;
  return lanes;
}

static stored_case make_case(size_t lanes, size_t columns, rp_stored_panels layout) {
  const size_t halves = 1 + layout.has_nibbles, panels = rp_divide_up(columns, lanes);
  const stored_case test = {
      layout,
      lanes,
      panels,
      layout.blocks * layout.block_steps * halves,
      test_buffer(panels * rp_stored_panel_bytes(layout, lanes)),
      test_buffer(panels * layout.blocks * layout.block_steps * halves * lanes * sizeof(float))};
  float *real = test.reals;
  char *next = test.stored;
  for (size_t block = 0; block < panels * layout.blocks; block++) {
    float scales[RP_GEMM_MAX_LANES], zeros[RP_GEMM_MAX_LANES];
    for (size_t lane = 0; lane < lanes; lane++) {
      scales[lane] = (float)random_int(-3, 3);
      zeros[lane] = (float)random_int(-9, 9);
    }
    for (size_t i = 0; i <= layout.has_zeros; i++, next += lanes * sizeof(float))
      memcpy(next, i ? zeros : scales, lanes * sizeof(float));
    for (size_t step = 0; step < layout.block_steps; step++, real += halves * lanes) {
      for (size_t lane = 0; lane < lanes; lane++) {
        const int low = layout.has_nibbles ? random_int(-8, 7) : random_int(-128, 127),
                  high = random_int(-8, 7);
        const float zero = layout.has_zeros ? zeros[lane] : 0;
        *next++ = (char)(layout.has_nibbles ? high * 16 + (low & 15) : low);
        real[lane] = ((float)low - zero) * scales[lane];
        if (layout.has_nibbles) real[lanes + lane] = ((float)high - zero) * scales[lane];
      }
    }
  }
  return test;
}

static rp_gemm make_row(const stored_case *test, size_t columns) {
  static const size_t segment = sizeof(float);
  return (rp_gemm){.rows = 1,
                   .columns = columns,
                   .input = random_whole_floats(1 + test->depth, 9),
                   .segments = &segment,
                   .weights = test->stored,
                   .panel_bytes = rp_stored_panel_bytes(test->layout, test->lanes),
                   .bias = random_whole_floats(test->panels * test->lanes, 99),
                   .output = random_whole_floats(columns, 99),
                   .min = -900,
                   .max = INFINITY,
                   .sum_min = -INFINITY,
                   .sum_max = 900};
}

static void check_case(const rp_gemm_weight_only_kernels *kernels, size_t columns, int kind) {
  const size_t lanes = count_lanes(kernels);
  const stored_case test = make_case(
      lanes, columns,
      (rp_stored_panels){(size_t)random_int(1, 3), (size_t)random_int(1, 9), kind % 2, kind / 2});
  const size_t count = test.panels * test.depth * lanes;
  float *widened = test_buffer(count * sizeof *widened),
        *want = test_buffer(columns * sizeof *want);
  kernels->widen(widened, test.stored, test.panels, test.layout);
  expect_close(widened, test.reals, count, 0, 0, "widening %zu columns of kind %d", columns, kind);
  rp_gemm job = make_row(&test, columns);
  if (random_int(0, 1)) job.addend = job.output;
  for (size_t column = 0; column < columns; column++) {
    float sum = ((const float *)job.bias)[column];
    for (size_t k = 0; k < test.depth; k++)
      sum += ((const float *)job.input)[1 + k] *
             test.reals[(column / lanes * test.depth + k) * lanes + column % lanes];
    sum = fmaxf(sum, job.min);
    want[column] = job.addend ? fminf(sum + job.addend[column], job.sum_max) : sum;
  }
  kernels->multiply_row(&job, test.layout);
  expect_close(job.output, want, columns, 0, 0, "a row by %zu columns of kind %d", columns, kind);
  end_case();
}

static void check(const rp_gemm_weight_only_kernels *kernels) {
  for (size_t columns = 1; columns <= 170; columns++) {
    for (int kind = 0; kind < 4; kind++) check_case(kernels, columns, kind);
  }
}

static void time_shapes(const rp_gemm_weight_only_kernels *kernels) {
  const size_t columns = 128, depth = 256;
  const stored_case test =
      make_case(count_lanes(kernels), columns, (rp_stored_panels){1, depth, false, false});
  const rp_gemm job = make_row(&test, columns);
  TIME("1x256x128", columns * depth, "MAC") kernels->multiply_row(&job, test.layout);
  TIME("widening", columns * depth, "weight")
  kernels->widen(test.reals, test.stored, test.panels, test.layout);
  end_case();
}

CHECK_FAMILY(gemm_weight_only, check, time_shapes)
