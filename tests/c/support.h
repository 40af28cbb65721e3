/* What the C tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "redpoll/redpoll.h"

/* ---- Tests. No test library can be had for every system that these are cross-compiled for. ----
 */

typedef struct test {
  const char *name;
  int line;
  void (*run)(void);
  struct test *next;
} test;

void register_test(test *added);

#define TEST(name)                                                 \
  static void name(void);                                          \
  __attribute__((constructor)) static void register_##name(void) { \
    static test self = {#name, __LINE__, name, NULL};              \
    register_test(&self);                                          \
  }                                                                \
  static void name(void)

/* Runs the program's tests in the order of their lines. The first failure ends the program. */
int run_tests(void);

__attribute__((noreturn, format(printf, 3, 4))) void fail_test(const char *file, int line,
                                                               const char *format, ...);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, __VA_ARGS__))

static inline void require_within(int64_t value, int64_t least, int64_t most, const char *what,
                                  const char *file, int line) {
  if (value < least || value > most)
    fail_test(file, line, "%s is %lld, not from %lld to %lld", what, (long long)value,
              (long long)least, (long long)most);
}

static inline void require_equal(int64_t value, int64_t wanted, const char *what, const char *file,
                                 int line) {
  if (value != wanted)
    fail_test(file, line, "%s is %lld, not %lld", what, (long long)value, (long long)wanted);
}

static inline void require_text(const char *text, const char *wanted, const char *file, int line) {
  if (!text || strcmp(text, wanted) != 0)
    fail_test(file, line, "\"%s\" is not \"%s\"", text ? text : "(null)", wanted);
}

#define assert_true(condition) REQUIRE(condition, "not %s", #condition)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b) require_equal((int64_t)(a), (int64_t)(b), #a, __FILE__, __LINE__)
#define assert_int_not_equal(a, b) assert_true((int64_t)(a) != (int64_t)(b))
#define assert_in_range(value, least, most) \
  require_within((int64_t)(value), (int64_t)(least), (int64_t)(most), #value, __FILE__, __LINE__)
#define assert_string_equal(a, b) require_text(a, b, __FILE__, __LINE__)
#define assert_memory_equal(a, b, size) \
  assert_true(memcmp((const void *)(a), (const void *)(b), size) == 0)

#define assert_contains(text, part) REQUIRE(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

#define assert_ok(call) REQUIRE((call) == RP_OK, "%s: %s", #call, rp_error_message())

#define assert_fails(call, status, message)       \
  do {                                            \
    assert_int_equal(call, status);               \
    assert_contains(rp_error_message(), message); \
  } while (0)

/* ---- Data ---- */

typedef struct bytes {
  uint8_t *data;
  size_t size;
} bytes;

/* Both give a block of exactly that size, which a sanitizer guards. The caller frees it. */
bytes read_file(const char *path);
bytes copy_bytes(const void *data, size_t size);

/* From 0 to limit - 1. The seed is the first state. */
uint32_t random_below(uint64_t *state, size_t limit);

/* ---- The system ---- */

/* NULL removes the variable. */
void set_variable(const char *name, const char *value);

void sleep_milliseconds(int count);

/* The threads of this process. */
int count_threads(void);

#endif
