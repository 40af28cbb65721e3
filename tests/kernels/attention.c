#include "kernels/attention.h"

#include "checker.h"

static void check_product(const rp_attention_kernels *kernels, bool runs_along_depth,
                          size_t columns) {
  const size_t rows = (size_t)random_int(1, 14), depth = (size_t)random_int(1, 40),
               gap = (size_t)random_int(0, 3);
  const size_t inner = runs_along_depth ? depth : columns, outer = depth + columns - inner,
               count = rows * (columns + gap) - gap;
  const rp_plain_product job = {rows,
                                depth,
                                columns,
                                random_whole_floats(rows * (depth + gap) - gap, 9),
                                random_whole_floats(outer * (inner + gap) - gap, 9),
                                random_whole_floats(count, 9),
                                depth + gap,
                                inner + gap,
                                columns + gap};
  float *want = memcpy(test_buffer(count * sizeof *want), job.output, count * sizeof *want);
  for (size_t i = 0; i < rows * columns; i++) {
    const size_t row = i / columns, column = i % columns;
    float sum = 0;
    for (size_t k = 0; k < depth; k++)
      sum += job.left[row * job.left_stride + k] *
             job.right[runs_along_depth ? column * job.right_stride + k
                                        : k * job.right_stride + column];
    want[row * job.output_stride + column] = sum;
  }
  (runs_along_depth ? kernels->dot_rows : kernels->mix_rows)(&job);
  expect_close(job.output, want, count, 0, 0, "%zu by %zu by %zu, along the depth: %d", rows, depth,
               columns, runs_along_depth);
  end_case();
}

static void check_rows(const rp_attention_kernels *kernels, size_t count) {
  const float *input = random_floats(count, -60, 60);
  float *got = test_buffer(count * sizeof *got), *want = test_buffer(count * sizeof *want);
  kernels->scale_row(got, input, count, 0.3F);
  for (size_t i = 0; i < count; i++) want[i] = input[i] * 0.3F;
  expect_same(got, want, count * sizeof *got, "scaling %zu", count);
  kernels->cap_scores(got, count, 7);
  for (size_t i = 0; i < count; i++) want[i] = 7 * tanhf(want[i] / 7);
  expect_close(got, want, count, 1e-6, 2e-6, "capping %zu", count);
  end_case();
}

static void check_mask(const rp_attention_kernels *kernels, size_t count, bool is_bool) {
  const size_t first = (size_t)random_int(0, (int)count),
               end = (size_t)random_int((int)first, (int)count);
  uint8_t *bools = test_buffer(count);
  float *floats = random_floats(count, -9, 9), *scores = random_floats(count, -9, 9),
        *want = test_buffer(count * sizeof *want);
  for (size_t i = 0; i < count; i++) {
    bools[i] = i >= first && i < end && (i == first || i + 1 == end || random_int(0, 1));
    if (!bools[i]) floats[i] = i % 2 ? -INFINITY : RP_CLOSED_MASK;
    want[i] = !is_bool ? scores[i] + floats[i] : bools[i] ? scores[i] : RP_MASKED_SCORE;
  }
  const rp_mask_row mask = {is_bool ? (const void *)bools : floats, is_bool};
  size_t open[2];
  kernels->find_open_keys(mask, count, &open[0], &open[1]);
  expect_true(first < end ? open[0] == first && open[1] == end : open[0] == 0 && open[1] == count,
              "keys %zu to %zu of %zu are open", first, end, count);
  kernels->mask_scores(scores, count, mask);
  expect_same(scores, want, count * sizeof *want, "masking %zu", count);
  end_case();
}

static void check(const rp_attention_kernels *kernels) {
  for (size_t count = 1; count <= 140; count++) {
    check_rows(kernels, count);
    for (int kind = 0; kind < 2; kind++) {
      check_product(kernels, kind, count);
      check_mask(kernels, count, kind);
    }
  }
}

static void time_shapes(const rp_attention_kernels *kernels) {
  const size_t rows = 48, depth = 64, keys = 512;
  const float *left = random_floats(rows * depth, -1, 1),
              *right = random_floats(keys * depth, -1, 1);
  float *scores = test_buffer(rows * keys * sizeof *scores);
  TIME("scores, 48x64x512", rows * depth * keys, "MAC")
  kernels->mix_rows(&(rp_plain_product){rows, depth, keys, left, right, scores, depth, keys, keys});
  TIME("scores along the depth, 3x64x512", 3 * depth * keys, "MAC")
  kernels->dot_rows(&(rp_plain_product){3, depth, keys, left, right, scores, depth, depth, keys});
  end_case();
}

CHECK_FAMILY(attention, check, time_shapes)
