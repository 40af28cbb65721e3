/* The reader of custom operators' attributes. */
#include "base/arithmetic.h"
#include "format/flexbuffer.h"
#include "support.h"

/* As the flatbuffers package writes
 * {big: -2^40, flag: true, list: [1, 2], name: "redpoll", pi: 3.141592653589793}. */
static const uint8_t map[] = {
    98, 105, 103, 0, 102, 108, 97,  103, 0,   108, 105, 115, 116, 0,   2,   1,  2,  4,   4,   110,
    97, 109, 101, 0, 7,   114, 101, 100, 112, 111, 108, 108, 0,   112, 105, 0,  5,  37,  34,  30,
    21, 8,   0,   0, 0,   0,   0,   0,   11,  0,   0,   0,   0,   0,   0,   0,  1,  0,   0,   0,
    0,  0,   0,   0, 5,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,  0,  255, 255, 255,
    1,  0,   0,   0, 0,   0,   0,   0,   73,  0,   0,   0,   0,   0,   0,   0,  71, 0,   0,   0,
    0,  0,   0,   0, 24,  45,  68,  84,  251, 33,  9,   64,  7,   107, 40,  20, 15, 45,  39,  1};

static rp_arena memory;

static rp_status look_up(const void *data, size_t size, const char *key, rp_attr_value *value) {
  rp_arena_rewind(&memory);
  return rp_flex_find((rp_string){data, size}, rp_string_of(key), &memory, value);
}

static rp_attr_value find(const char *key, unsigned form) {
  rp_attr_value value;
  assert_ok(look_up(map, sizeof map, key, &value));
  assert_int_equal(value.form, form);
  return value;
}

static rp_attr_item find_single(const char *key, rp_attr_kind kind) {
  const rp_attr_item item = find(key, RP_VALUE_SINGLE).items[0];
  assert_int_equal(item.kind, kind);
  return item;
}

TEST(it_finds_each_kind) {
  assert_true(find_single("big", RP_ATTR_INT).integer == -(INT64_C(1) << 40));
  assert_true(find_single("flag", RP_ATTR_BOOL).integer == 1);
  assert_true(find_single("pi", RP_ATTR_FLOAT).real == 3.141592653589793);
  assert_true(rp_string_equal(find_single("name", RP_ATTR_STRING).text, rp_string_of("redpoll")));
  const rp_attr_value list = find("list", RP_VALUE_LIST);
  assert_true(list.count == 2 && list.items[0].integer == 1 && list.items[1].integer == 2);
  find("p", RP_VALUE_ABSENT);
  find("pie", RP_VALUE_ABSENT);
}

TEST(no_bytes_are_an_empty_map_and_a_number_is_no_map) {
  rp_attr_value value;
  assert_ok(look_up(NULL, 0, "pi", &value));
  assert_int_equal(value.form, RP_VALUE_ABSENT);
  assert_fails(look_up((uint8_t[]){7, 4, 1}, 3, "pi", &value), RP_INVALID, "not a FlexBuffer map");
}

/* Takes ownership of the buffer. A string that is found must lie inside it. */
static bool is_refused(bytes buffer) {
  static const char *const keys[] = {"big", "flag", "list", "name", "pi", "absent"};
  bool any_failed = false;
  for (size_t i = 0; i < RP_LENGTH(keys); i++) {
    rp_attr_value value;
    const rp_status status = look_up(buffer.data, buffer.size, keys[i], &value);
    any_failed |= status != RP_OK;
    for (size_t j = 0; status == RP_OK && j < value.count; j++) {
      const rp_string text = value.items[j].text;
      const size_t start = (uintptr_t)text.data - (uintptr_t)buffer.data;
      assert_true(!text.size || (start <= buffer.size && text.size <= buffer.size - start));
    }
  }
  free(buffer.data);
  return any_failed;
}

TEST(a_map_that_lacks_either_end_is_refused) {
  for (size_t size = 1; size < sizeof map; size++) {
    assert_true(is_refused(copy_bytes(map, size)));
    assert_true(is_refused(copy_bytes(map + sizeof map - size, size)));
  }
}

TEST(any_value_of_any_byte_is_read_or_refused) {
  size_t refused = 0;
  for (size_t at = 0; at < sizeof map; at++) {
    for (int value = 0; value < 256; value++) {
      const bytes copy = copy_bytes(map, sizeof map);
      copy.data[at] = (uint8_t)value;
      refused += is_refused(copy);
    }
  }
  assert_in_range(refused, 256, (sizeof map - 1) * 256);
}

TEST(several_damaged_bytes_are_read_or_refused) {
  enum { COPIES = 50000 };
  uint64_t random = 1;
  size_t refused = 0;
  for (int round = 0; round < COPIES; round++) {
    const bytes copy = copy_bytes(map, sizeof map);
    for (int i = 0; i < 4; i++) {
      const size_t at = random_below(&random, sizeof map);
      copy.data[at] = (uint8_t)random_below(&random, 256);
    }
    refused += is_refused(copy);
  }
  assert_in_range(refused, 1, COPIES - 1);
}

int main(void) { return run_tests(); }
