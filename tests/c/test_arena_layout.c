/* Properties of the memory layout, on random lifetimes and sizes. */
#include "base/memory.h"
#include "runtime/arena_layout.h"
#include "support.h"

enum { LAYOUTS = 2000, MOST_BUFFERS = 40, STEPS = 20 };

static size_t room_for(size_t size) { return rp_aligned_size(size + RP_GUARDS_MEMORY); }

static rp_buffer random_buffer(uint64_t *random) {
  const size_t limit = (size_t)1 << random_below(random, 16);
  rp_buffer buffer = {.bytes = random_below(random, limit)};
  buffer.first = (int)random_below(random, STEPS);
  buffer.last = buffer.first + (int)random_below(random, (size_t)(STEPS - buffer.first));
  return buffer;
}

static bool collide(const rp_buffer *a, const rp_buffer *b) {
  return RP_MAX(a->first, b->first) <= RP_MIN(a->last, b->last) &&
         RP_MAX(a->offset, b->offset) < RP_MIN(a->offset + a->bytes, b->offset + b->bytes);
}

static size_t most_in_use(const rp_buffer *buffers, size_t count) {
  size_t most = 0;
  for (int step = 0; step < STEPS; step++) {
    size_t in_use = 0;
    for (size_t i = 0; i < count; i++) {
      if (buffers[i].first <= step && step <= buffers[i].last) in_use += room_for(buffers[i].bytes);
    }
    most = RP_MAX(most, in_use);
  }
  return most;
}

TEST(live_buffers_never_overlap_and_little_is_wasted) {
  size_t all_totals = 0, all_bounds = 0;
  for (uint64_t seed = 0; seed < LAYOUTS; seed++) {
    uint64_t random = seed;
    rp_buffer buffers[MOST_BUFFERS];
    const size_t count = random_below(&random, MOST_BUFFERS + 1);
    for (size_t i = 0; i < count; i++) buffers[i] = random_buffer(&random);
    size_t total;
    assert_ok(rp_lay_out_arena(buffers, count, &total));
    for (size_t i = 0; i < count; i++) {
      assert_int_equal(buffers[i].offset % RP_ALIGNMENT, 0);
      assert_true(buffers[i].offset + buffers[i].bytes <= total);
      for (size_t j = 0; j < i; j++)
        REQUIRE(!collide(&buffers[i], &buffers[j]), "seed %d: %zu meets %zu", (int)seed, i, j);
    }
    all_totals += total;
    all_bounds += most_in_use(buffers, count);
  }
  /* No layout can be smaller than what is in use at one step. */
  assert_in_range(all_totals, all_bounds, all_bounds + all_bounds / 20);
}

TEST(a_huge_graph_reuses_memory_without_overlaps) {
  enum { COUNT = 20000, LONGEST_LIFE = 30 };
  static rp_buffer buffers[COUNT];
  uint64_t random = 1;
  size_t sum = 0, total;
  for (int i = 0; i < COUNT; i++) {
    buffers[i] = random_buffer(&random);
    buffers[i].first = (COUNT - i) / 2;
    buffers[i].last = buffers[i].first + (int)random_below(&random, LONGEST_LIFE);
    sum += buffers[i].bytes;
  }
  assert_ok(rp_lay_out_arena(buffers, COUNT, &total));
  for (int i = 0; i < COUNT; i++) {
    assert_int_equal(buffers[i].offset % RP_ALIGNMENT, 0);
    assert_true(buffers[i].offset + buffers[i].bytes <= total);
    for (int j = RP_MAX(0, i - 2 * LONGEST_LIFE - 2); j < i; j++)
      REQUIRE(!collide(&buffers[i], &buffers[j]), "%d meets %d", i, j);
  }
  assert_true(total < sum / 20);
  buffers[0].bytes = SIZE_MAX;
  assert_ok(rp_lay_out_arena(buffers, COUNT, &total));
  assert_true(total == SIZE_MAX);
}

TEST(a_chain_needs_room_for_two) {
  rp_buffer buffers[STEPS];
  for (int i = 0; i < STEPS; i++)
    buffers[i] = (rp_buffer){.bytes = 1000, .first = i, .last = i + 1};
  size_t total;
  assert_ok(rp_lay_out_arena(buffers, STEPS, &total));
  assert_int_equal(total, 2 * room_for(1000));
}

TEST(an_overflow_shows_in_the_total) {
  rp_buffer buffers[] = {{.bytes = SIZE_MAX / 2}, {.bytes = SIZE_MAX / 2}, {.bytes = 1}};
  size_t total;
  assert_ok(rp_lay_out_arena(buffers, RP_LENGTH(buffers), &total));
  assert_true(total == SIZE_MAX);
}

int main(void) { return run_tests(); }
