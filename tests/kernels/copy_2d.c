#include "kernels/copy_2d.h"

#include <stdlib.h>
#include <string.h>

#include "checker.h"

typedef struct copy_case {
  ptrdiff_t run;
  rp_copy_axis axes[2];
} copy_case;

/* The buffer that a copy just fits into, and where in it the first run is. */
typedef struct extent {
  size_t bytes, start;
} extent;

static extent extent_of(const copy_case *copy, bool of_source) {
  extent result = {(size_t)copy->run, 0};
  for (int i = 0; i < 2; i++) {
    const rp_copy_axis axis = copy->axes[i];
    const ptrdiff_t reach = (axis.length - 1) * (of_source ? axis.from : axis.to);
    result.bytes += (size_t)llabs(reach);
    if (reach < 0) result.start += (size_t)-reach;
  }
  return result;
}

static void check_case(const rp_copy_2d_kernels *kernels, const char *kind, copy_case copy) {
  const extent source = extent_of(&copy, true), target = extent_of(&copy, false);
  const char *from = (const char *)random_bytes(source.bytes) + source.start;
  char *got = test_buffer(target.bytes), *want = test_buffer(target.bytes);
  memcpy(want, got, target.bytes);
  const rp_copy_axis inner = copy.axes[0], outer = copy.axes[1];
  for (ptrdiff_t y = 0; y < outer.length; y++) {
    for (ptrdiff_t x = 0; x < inner.length; x++) {
      memcpy(want + target.start + y * outer.to + x * inner.to,
             from + y * outer.from + x * inner.from, (size_t)copy.run);
    }
  }
  kernels->run(got + target.start, from, copy.run, copy.axes);
  expect_same(got, want, target.bytes, "%s of %td rows of %td runs of %td bytes", kind,
              outer.length, inner.length, copy.run);
  end_case();
}

/* The gaps follow each row, in items. */
static copy_case transposition(ptrdiff_t size, ptrdiff_t rows, ptrdiff_t columns,
                               ptrdiff_t from_gap, ptrdiff_t to_gap) {
  return (copy_case){
      size, {{columns, (rows + from_gap) * size, size}, {rows, size, (columns + to_gap) * size}}};
}

static void check_transpositions(const rp_copy_2d_kernels *kernels, ptrdiff_t size) {
  static const ptrdiff_t sides[] = {1, 2, 3, 4, 5, 8, 15, 16, 17, 32, 35, 67, 131};
  for (size_t y = 0; y < RP_LENGTH(sides); y++) {
    for (size_t x = 0; x < RP_LENGTH(sides); x++) {
      check_case(kernels, "transposition", transposition(size, sides[y], sides[x], 0, 0));
      check_case(kernels, "transposition with gaps",
                 transposition(size, sides[y], sides[x], random_int(0, 1), random_int(0, 1)));
    }
  }
}

static void check_rows(const rp_copy_2d_kernels *kernels, ptrdiff_t size) {
  for (ptrdiff_t length = 1; length <= 70; length++) {
    const ptrdiff_t rows = random_int(1, 4), row = (length + random_int(0, 2)) * size;
    check_case(kernels, "fill", (copy_case){size, {{length, 0, size}, {rows, 0, row}}});
    check_case(kernels, "broadcast", (copy_case){size, {{length, 0, size}, {rows, size, row}}});
    check_case(kernels, "reversal", (copy_case){size, {{length, -size, size}, {rows, row, row}}});
  }
}

static void check_runs(const rp_copy_2d_kernels *kernels) {
  for (ptrdiff_t run = 1; run <= 600; run += run < 140 ? 1 : 23) {
    const ptrdiff_t length = random_int(1, 12), step = run + random_int(0, 3);
    const ptrdiff_t rows = random_int(0, 3) ? random_int(1, 9) : 70, row = length * step;
    check_case(kernels, "copy",
               (copy_case){run,
                           {{length, random_int(-2, 2) * run, step},
                            {rows, random_int(-2, 2) * row, random_int(0, 1) ? row : -row}}});
  }
}

static void check(const rp_copy_2d_kernels *kernels) {
  static const ptrdiff_t sizes[] = {1, 2, 4, 8, 12};
  for (size_t i = 0; i < RP_LENGTH(sizes); i++) {
    check_transpositions(kernels, sizes[i]);
    check_rows(kernels, sizes[i]);
  }
  check_runs(kernels);
}

static void time_transpositions(const rp_copy_2d_kernels *kernels) {
  static const struct {
    const char *label;
    ptrdiff_t size, rows, columns;
  } shapes[] = {{"float32 28x28x96 to planes", 4, 96, 784},
                {"float32 28x28x96 from planes", 4, 784, 96},
                {"float32 128x128x3 to planes", 4, 3, 16384},
                {"float32 128x128x3 from planes", 4, 16384, 3},
                {"float32 256x256", 4, 256, 256},
                {"int16 28x28x96 to planes", 2, 96, 784},
                {"int8 28x28x96 to planes", 1, 96, 784},
                {"int8 128x128x3 to planes", 1, 3, 16384},
                {"int8 128x128x3 from planes", 1, 16384, 3}};
  for (size_t i = 0; i < RP_LENGTH(shapes); i++) {
    const copy_case copy = transposition(shapes[i].size, shapes[i].rows, shapes[i].columns, 0, 0);
    const size_t bytes = extent_of(&copy, true).bytes;
    const char *from = (const char *)random_bytes(bytes);
    char *to = test_buffer(bytes);
    TIME(shapes[i].label, bytes, "B") kernels->run(to, from, copy.run, copy.axes);
    end_case();
  }
}

CHECK_FAMILY(copy_2d, check, time_transpositions)
