/* float16 and bfloat16: every value, and the floats around every midpoint between two values. */
#include <math.h>

#include "base/half.h"
#include "support.h"

enum { SIGN = 0x8000 };

typedef struct format {
  int fraction_bits, bias;
  unsigned infinity;
  float (*widen)(uint16_t);
  uint16_t (*narrow)(float);
} format;

static const format half = {10, 15, 0x7c00, rp_float_from_half, rp_half_from_float};
static const format bfloat = {7, 127, 0x7f80, rp_float_from_bfloat, rp_bfloat_from_float};

/* From the definition. The bits of infinity give the power of two at which it stands. */
static double magnitude_of(const format *type, unsigned bits) {
  const int one = 1 << type->fraction_bits, exponent = (int)bits / one, fraction = (int)bits % one;
  return ldexp(exponent ? one + fraction : fraction,
               (exponent ? exponent : 1) - type->bias - type->fraction_bits);
}

static void assert_narrows(const format *type, float magnitude, unsigned bits) {
  assert_int_equal(type->narrow(magnitude), bits);
  assert_int_equal(type->narrow(-magnitude), bits | SIGN);
}

static void check_values(const format *type) {
  for (unsigned bits = 0; bits < SIGN; bits++) {
    const float positive = type->widen((uint16_t)bits),
                negative = type->widen((uint16_t)(bits | SIGN));
    if (bits > type->infinity) {
      assert_true(isnan(positive) && isnan(negative));
      assert_true(isnan(type->widen(type->narrow(positive))));
      continue;
    }
    const float want = bits == type->infinity ? INFINITY : (float)magnitude_of(type, bits);
    assert_int_equal(rp_float_bits(positive), rp_float_bits(want));
    assert_int_equal(rp_float_bits(negative), rp_float_bits(-want));
    assert_narrows(type, want, bits);
  }
}

static void check_rounding(const format *type) {
  for (unsigned bits = 0; bits < type->infinity; bits++) {
    const float middle = (float)((magnitude_of(type, bits) + magnitude_of(type, bits + 1)) / 2);
    assert_narrows(type, nextafterf(middle, 0), bits);
    assert_narrows(type, middle, bits + bits % 2);
    assert_narrows(type, nextafterf(middle, INFINITY), bits + 1);
  }
  assert_narrows(type, 0x1p-149F, 0);
  assert_narrows(type, 0x1.fffffep127F, type->infinity);
  /* This NaN's payload lies wholly in the bits that are dropped. */
  assert_true(isnan(type->widen(type->narrow(rp_float_from_bits(0x7f800001)))));
}

TEST(every_float16_converts_exactly) { check_values(&half); }
TEST(every_bfloat16_converts_exactly) { check_values(&bfloat); }
TEST(float16_rounds_to_nearest_even) { check_rounding(&half); }
TEST(bfloat16_rounds_to_nearest_even) { check_rounding(&bfloat); }

int main(void) { return run_tests(); }
