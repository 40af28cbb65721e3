#include "checker.h"

#include <math.h>
#include <stdlib.h>

#include "base/pages.h"
#include "base/system.h"
#include "guard_page.h"

enum {
  MAX_BUFFERS = 128,
  SENTINEL = 0xa5,
  MAX_REPORTED = 20,
  TIMED_NANOSECONDS = 30 * 1000 * 1000
};

static family_check *families;
static const char *current_family, *current_isa;
static size_t passed, failed;
static uint64_t random_state;

static struct buffer {
  uint8_t *pages;
  size_t lead, mapped; /* bytes before the data, and in all */
} buffers[MAX_BUFFERS];
static size_t buffer_count;

void register_family(family_check *family) {
  family_check **link = &families;
  while (*link && strcmp((*link)->name, family->name) < 0) link = &(*link)->next;
  family->next = *link;
  *link = family;
}

static uint32_t random_bits(void) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(random_state >> 32);
}

int random_int(int low, int high) {
  return (int)(low + (int64_t)random_bits() % ((int64_t)high - low + 1));
}

float random_float(float low, float high) {
  return low + (high - low) * ((float)(random_bits() >> 8) * 0x1p-24F);
}

rp_byte_format random_byte_format(void) {
  const bool is_clamped = random_int(0, 1);
  rp_byte_format format = {.flip = random_int(0, 1) ? 0x80 : 0};
  format.zero = (uint8_t)random_int(0, 255);
  format.min = (uint8_t)(is_clamped ? random_int(0, 100) : 0);
  format.max = (uint8_t)(is_clamped ? random_int(150, 255) : 255);
  return format;
}

void *test_buffer(size_t bytes) {
  const size_t page = rp_page_bytes(), open = rp_round_up(bytes + 64, page);
  uint8_t *pages = rp_map_pages(open + page);
  if (!pages || buffer_count == MAX_BUFFERS || !guard_page(pages + open, page)) {
    fprintf(stderr, "%s: cannot make buffer %zu of a case, %zu bytes\n", current_family,
            buffer_count, bytes);
    exit(2);
  }
  memset(pages, SENTINEL, open);
  buffers[buffer_count++] = (struct buffer){pages, open - bytes, open + page};
  return pages + open - bytes;
}

uint8_t *random_bytes(size_t count) {
  uint8_t *bytes = test_buffer(count);
  for (size_t i = 0; i < count; i++) {
    /* One in four is an extreme of int8 or uint8. */
    static const uint8_t extremes[] = {0, 127, 128, 255};
    const uint32_t bits = random_bits();
    bytes[i] = bits >> 30 ? (uint8_t)(bits >> 8) : extremes[bits >> 8 & 3];
  }
  return bytes;
}

float *random_whole_floats(size_t count, int limit) {
  float *values = test_buffer(count * sizeof(float));
  for (size_t i = 0; i < count; i++) values[i] = (float)random_int(-limit, limit);
  return values;
}

float *random_floats(size_t count, float low, float high) {
  float *values = test_buffer(count * sizeof(float));
  for (size_t i = 0; i < count; i++) values[i] = random_float(low, high);
  return values;
}

/* Counts a verdict, and starts the line of a failure if it is to be shown. */
__attribute__((format(printf, 2, 0))) static bool judge(bool holds, const char *format,
                                                        va_list arguments) {
  passed += holds;
  if (holds || ++failed > MAX_REPORTED) return false;
  printf("FAIL %s at %s: ", current_family, current_isa);
  vprintf(format, arguments);
  return true;
}

void expect_true(bool holds, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (judge(holds, format, arguments)) printf("\n");
  va_end(arguments);
}

void expect_same(const void *got, const void *want, size_t bytes, const char *format, ...) {
  const uint8_t *a = got, *b = want;
  size_t at = 0;
  while (at < bytes && a[at] == b[at]) at++;
  va_list arguments;
  va_start(arguments, format);
  if (judge(at == bytes, format, arguments) && at < bytes)
    printf(": byte %zu is %d, not %d\n", at, a[at], b[at]);
  va_end(arguments);
}

static bool is_close(double got, double want, double absolute, double relative) {
  if (!isfinite(want)) return isnan(want) ? isnan(got) : got == want;
  return fabs(got - want) <= absolute + relative * fabs(want);
}

void expect_close(const float *got, const float *want, size_t count, double absolute,
                  double relative, const char *format, ...) {
  size_t at = 0;
  while (at < count && is_close(got[at], want[at], absolute, relative)) at++;
  va_list arguments;
  va_start(arguments, format);
  if (judge(at == count, format, arguments) && at < count)
    printf(": value %zu is %.9g, not %.9g\n", at, got[at], want[at]);
  va_end(arguments);
}

void end_case(void) {
  for (; buffer_count > 0; buffer_count--) {
    const struct buffer *buffer = &buffers[buffer_count - 1];
    size_t at = 0;
    while (at < buffer->lead && buffer->pages[at] == SENTINEL) at++;
    if (at < buffer->lead) expect_true(false, "a kernel wrote before buffer %zu", buffer_count - 1);
    if (!is_guard_intact(buffer->pages + buffer->mapped - rp_page_bytes()))
      expect_true(false, "a kernel wrote after buffer %zu", buffer_count - 1);
    rp_unmap_pages(buffer->pages, buffer->mapped);
  }
}

bool timer_runs(const char *label, double units, const char *unit) {
  static uint64_t began, previous, best;
  const uint64_t now = rp_nanoseconds();
  best = began ? RP_MIN(best, now - previous) : UINT64_MAX;
  if (!began) began = now;
  previous = now;
  if (now - began < TIMED_NANOSECONDS) return true;
  printf("  %-10s %-48s %10.2f us %8.2f G%s/s\n", current_isa, label, (double)best / 1e3,
         units / (double)best, unit);
  began = 0;
  return false;
}

static bool is_chosen(const char *name, int argc, char **argv) {
  bool any_named = false;
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], name) == 0) return true;
    any_named |= argv[i][0] != '-';
  }
  return !any_named;
}

static bool has_option(const char *option, int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], option) == 0) return true;
  }
  return false;
}

#define LIST_NEEDS(arg, isa, name, families, needs) needs,
static const rp_cpu_features isa_needs[] = {RP_FOR_EACH_ISA(LIST_NEEDS, ) 0};

int main(int argc, char **argv) {
  const bool times = has_option("--time", argc, argv), only_best = has_option("--best", argc, argv);
  const rp_cpu cpu = rp_cpu_enable(rp_cpu_detect());
  size_t best = 0;
  while (!rp_cpu_has(cpu, isa_needs[best])) best++;
  const char *outcomes[RP_LENGTH(isa_needs)] = {NULL};
  setvbuf(stdout, NULL, _IONBF, 0);
  rp_float_mode_enter();
  for (const family_check *family = families; family; family = family->next) {
    if (!is_chosen(family->name, argc, argv)) continue;
    printf("%s\n", current_family = family->name);
    for (size_t i = RP_LENGTH(isa_needs); i-- > 0;) {
      const isa_records *records = &family->records[i];
      const bool is_native = rp_cpu_has(cpu, isa_needs[i]);
      const rp_cpu_features *record = is_native ? records->native : records->emulated;
      if (!record || !(is_native || rp_cpu_has(cpu, RP_CPU_AVX2 | RP_CPU_FMA)) ||
          (only_best && i != best))
        continue;
      outcomes[i] = is_native ? "ran" : "ran over SIMDe";
      current_isa = records->isa;
      expect_true(*record == isa_needs[i], "the record needs features %#x", *record);
      random_state = 1;
      family->check(record);
      end_case();
      if (times && is_native) family->time(record);
      end_case();
    }
  }
  for (size_t i = RP_LENGTH(isa_needs); families && i-- > 0;)
    printf("%-18s %s\n", families->records[i].isa, outcomes[i] ? outcomes[i] : "did not run");
  printf("kernels: %zu passed, %zu failed\n", passed, failed);
  return failed > 0 || passed == 0;
}
