/* Counts what the library allocates during calls. The linker sends its requests through here.
 *
 *   test_allocations [MODEL...] [--after-warm-up MODEL...]
 *
 * Once prepared, the demo model and each MODEL must allocate nothing, the first call included. The
 * models after the option have sizes that depend on the data, and must stop allocating. */
#include <stdatomic.h>
#include <sys/types.h>

#include "base/memory.h"
#include "opened.h"
#include "tiny_model.h"
#include "wrapping.h"

enum { COUNTED_CALLS = 2, WARM_UP_CALLS = 2 };

static atomic_size_t allocations;
static char **arguments;

#define COUNT(result, name, parameters, values) \
  DECLARE_WRAPPER(result, name, parameters);    \
  result wrapped_##name parameters {            \
    allocations++;                              \
    return real_##name values;                  \
  }

COUNT(void *, malloc, (size_t size), (size))
COUNT(void *, calloc, (size_t count, size_t size), (count, size))
COUNT(void *, realloc, (void *memory, size_t size), (memory, size))
COUNT(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
COUNT(int, posix_memalign, (void **memory, size_t alignment, size_t size),
      (memory, alignment, size))
COUNT(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset),
      (at, size, access, flags, file, offset))

/* From 1,024 bytes on, glibc's qsort calls malloc where the linker cannot see it. */
typedef int comparison(const void *, const void *);
DECLARE_WRAPPER(void, qsort, (void *items, size_t count, size_t size, comparison *compare));
void wrapped_qsort(void *items, size_t count, size_t size, comparison *compare) {
  allocations += count * size >= 1024;
  real_qsort(items, count, size, compare);
}

/* New data for each call. Integers wider than a byte may be indices, and stay 0. */
static void fill_inputs(rp_runner *runner, uint64_t *random) {
  for (int index = 0; index < rp_runner_input_count(runner); index++) {
    const rp_tensor *input = rp_runner_input(runner, index);
    const size_t count = rp_shape_count(&input->shape);
    for (size_t i = 0; i < count; i++) {
      const uint8_t byte = (uint8_t)random_below(random, 256);
      if (input->type == RP_FLOAT32) ((float *)input->data)[i] = (float)byte / 255;
      if (input->type == RP_INT8 || input->type == RP_UINT8) ((uint8_t *)input->data)[i] = byte;
    }
  }
}

static size_t allocations_in_calls(bytes file, int threads, int warm_up_calls) {
  const opened it = open_model(file, &(rp_options){.size = sizeof(rp_options), .threads = threads});
  assert_ok(rp_runner_prepare(it.runner));
  uint64_t random = 1;
  for (int call = -warm_up_calls; call < COUNTED_CALLS; call++) {
    if (call == 0) allocations = 0;
    fill_inputs(it.runner, &random);
    assert_ok(rp_runner_invoke(it.runner));
  }
  const size_t counted = allocations;
  close_model(&it);
  return counted;
}

static void assert_no_allocations(const char *path, int warm_up_calls) {
  for (int threads = 1; threads <= 2; threads++) {
    const size_t counted = allocations_in_calls(read_file(path), threads, warm_up_calls);
    REQUIRE(counted == 0, "%s on %d threads allocated %zu times", path, threads, counted);
  }
  fprintf(stderr, "no allocations%s: %s\n", warm_up_calls ? " after warming up" : "", path);
}

TEST(the_counter_sees_both_of_the_librarys_allocators) {
  allocations = 0;
  rp_free(rp_allocate(1));
  assert_int_equal(allocations, 1);
  rp_free(rp_allocate_zeroed(1, 1));
  assert_int_equal(allocations, 2);
}

/* A string's size depends on the data. */
TEST(the_counter_sees_a_call_that_allocates_until_it_is_warm) {
  assert_int_not_equal(allocations_in_calls(gather_model(RP_STRING), 1, 0), 0);
  assert_int_equal(allocations_in_calls(gather_model(RP_STRING), 1, WARM_UP_CALLS), 0);
}

TEST(calls_allocate_nothing) {
  assert_no_allocations(DEMO_MODEL, 0);
  int warm_up_calls = 0;
  for (char **word = arguments; *word; word++) {
    if (strcmp(*word, "--after-warm-up") == 0) {
      warm_up_calls = WARM_UP_CALLS;
    } else {
      assert_no_allocations(*word, warm_up_calls);
    }
  }
}

int main(int argc, char **argv) {
  arguments = argv + (argc > 0);
  return run_tests();
}
