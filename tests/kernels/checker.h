/* The kernel checker compares every ISA of every family with plain C, and times it.
 *
 *   kernel_checker [--time] [--best] [FAMILY...]
 *
 * With --best it checks only the processor's best ISA.
 *
 * A family's check lives in FAMILY.c and is registered there with CHECK_FAMILY. Float data made of
 * small whole numbers has exact sums, so results compare byte for byte for every ISA. */
#ifndef RP_TESTS_CHECKER_H
#define RP_TESTS_CHECKER_H

#include <math.h>

#include "base/arithmetic.h"
#include "kernels/byte_format.h"
#include "kernels/family.h"

/* One ISA's record of a family, and the same compiled over SIMDe. Either is NULL if it is not
 * built. They point at `needs`, with which every record starts. */
typedef struct isa_records {
  const char *isa;
  const rp_cpu_features *native, *emulated;
} isa_records;

typedef struct family_check {
  const char *name;
  const isa_records *records; /* for each ISA of kernels/isa.h, and then the portable one */
  void (*check)(const void *record);
  void (*time)(const void *record);
  struct family_check *next;
} family_check;

void register_family(family_check *family);

/* The build defines EMULATED_ISAS as it does RP_BUILT_ISAS. */
#define DECLARE_RECORDS(family, isa, name, families, needs) \
  extern const rp_##family##_kernels rp_##family##_##isa##_simde;
#define RECORD_IF(isas, family, isa, families, record) \
  ((isas)&RP_BIT(isa) && RP_HAS_FAMILY(families, family) ? (const void *)&(record) : NULL)
#define LIST_RECORDS(family, isa, name, families, needs)                       \
  {#isa, RECORD_IF(RP_BUILT_ISAS, family, isa, families, rp_##family##_##isa), \
   RECORD_IF(EMULATED_ISAS, family, isa, families, rp_##family##_##isa##_simde)},

/* Both functions take a `const rp_NAME_kernels *`, once for each ISA. */
#define CHECK_FAMILY(name, check_function, time_function)                                    \
  RP_FOR_EACH_ISA(DECLARE_RECORDS, name)                                                     \
  static void check_record(const void *record) { check_function(record); }                   \
  static void time_record(const void *record) { time_function(record); }                     \
  __attribute__((constructor)) static void register_##name(void) {                           \
    static const isa_records records[] = {                                                   \
        RP_FOR_EACH_ISA(LIST_RECORDS, name){"portable", &rp_##name##_portable.needs, NULL}}; \
    static family_check family = {#name, records, check_record, time_record, NULL};          \
    register_family(&family);                                                                \
  }

/* ---- Data. It is the same on every run and for every ISA. ---- */

/* From `low` to `high`, inclusive. */
int random_int(int low, int high);
float random_float(float low, float high);
rp_byte_format random_byte_format(void);

/* Memory that ends at an inaccessible page, so reading or writing past it stops the checker (but
 * not in WebAssembly), and that has sentinels before it. It is aligned to the largest power of two
 * in `bytes`, and starts as junk. */
void *test_buffer(size_t bytes);
uint8_t *random_bytes(size_t count);
float *random_whole_floats(size_t count, int limit); /* from -limit to limit */
float *random_floats(size_t count, float low, float high);

/* Checks the sentinels and frees every buffer. Call it at the end of each case. */
void end_case(void);

/* The plain form of vb_quantize. */
static inline uint8_t plain_quantize(float value, rp_byte_format format) {
  return (uint8_t)fminf(fmaxf(nearbyintf(value) + (float)format.zero, format.min), format.max) ^
         format.flip;
}

/* ---- Verdicts. Each counts as one test; the printf-style text describes the case. ---- */

__attribute__((format(printf, 2, 3))) void expect_true(bool holds, const char *format, ...);
__attribute__((format(printf, 4, 5))) void expect_same(const void *got, const void *want,
                                                       size_t bytes, const char *format, ...);

/* Each value equals the wanted one, is NaN as that is, or is within absolute + relative * |want|.
 */
__attribute__((format(printf, 6, 7))) void expect_close(const float *got, const float *want,
                                                        size_t count, double absolute,
                                                        double relative, const char *format, ...);

/* ---- Timing ---- */

bool timer_runs(const char *label, double units, const char *unit);

/* Repeats the statement that follows, and prints its best time and its rate in giga-`unit`s. */
#define TIME(label, units, unit) while (timer_runs(label, (double)(units), unit))

#endif
