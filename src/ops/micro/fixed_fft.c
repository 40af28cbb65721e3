/* SignalRfft and SignalIrfft, whose complex numbers are pairs along the last axis. In fixed point
 * every stage divides by its radix, so the result is scaled by 1 / length. Models were trained on
 * Micro's rounding errors, so the stages and their roundings are those of its FFT, KISS FFT:
 * decimation in time, by 4 as far as that goes. */
#include <math.h>

#include "ops/portable/portable.h"

enum { MAX_LENGTH = 1 << 20 };

typedef struct number {
  int64_t re, im;
} number;

/* A real transform is a complex one of half the length, whose two interleaved spectra are then
 * parted. */
typedef struct transform {
  int32_t length;
  size_t points;
  int bits;               /* after the point */
  int sign;               /* of the exponent */
  const number *twiddles; /* `points` of them, and then those for parting */
} transform;

static int64_t wrapped(const transform *self, int64_t value) {
  return self->bits == 15 ? (int16_t)value : (int32_t)value;
}

static number sum(const transform *self, number a, number b) {
  return (number){wrapped(self, a.re + b.re), wrapped(self, a.im + b.im)};
}

static number difference(const transform *self, number a, number b) {
  return sum(self, a, (number){-b.re, -b.im});
}

static number conjugate(const transform *self, number a) {
  return (number){a.re, wrapped(self, -a.im)};
}

static number product(const transform *self, number a, number b) {
  const int64_t half = (int64_t)1 << (self->bits - 1);
  return (number){wrapped(self, (a.re * b.re - a.im * b.im + half) >> self->bits),
                  wrapped(self, (a.re * b.im + a.im * b.re + half) >> self->bits)};
}

static number divided(const transform *self, number a, size_t divisor) {
  return product(self, a, (number){(((int64_t)1 << self->bits) - 1) / (int64_t)divisor, 0});
}

/* Transforms `count` inputs that lie `stride` apart. */
static void decimate(const transform *self, const number *input, size_t stride, size_t count,
                     number *output) {
  *output = *input;
  if (count == 1) return;
  const size_t radix = count % 4 ? 2 : 4, part = count / radix;
  for (size_t i = 0; i < radix; i++)
    decimate(self, input + i * stride, stride * radix, part, output + i * part);
  for (size_t k = 0; k < part; k++) {
    number terms[4] = {divided(self, output[k], radix)};
    for (size_t i = 1; i < radix; i++)
      terms[i * 4 / radix] =
          product(self, divided(self, output[k + i * part], radix), self->twiddles[k * i * stride]);
    const number even = sum(self, terms[0], terms[2]), odd = sum(self, terms[1], terms[3]),
                 rest = difference(self, terms[0], terms[2]),
                 skew = difference(self, terms[1], terms[3]),
                 turned = {-self->sign * skew.im, self->sign * skew.re};
    const number results[] = {sum(self, even, odd), sum(self, rest, turned),
                              difference(self, even, odd), difference(self, rest, turned)};
    for (size_t i = 0; i < radix; i++) output[k + i * part] = results[i];
  }
}

/* Parts the spectra after a forward transform, or mixes them before an inverse one. Only the first
 * halves its results. */
static void mirror(const transform *self, number *bins) {
  for (size_t k = 1; k <= self->points / 2; k++) {
    const number own = divided(self, bins[k], 2),
                 other = divided(self, conjugate(self, bins[self->points - k]), 2);
    const number even = sum(self, own, other), odd = product(self, difference(self, own, other),
                                                             self->twiddles[self->points + k]);
    const int shift = self->sign < 0;
    bins[k] = (number){wrapped(self, (even.re + odd.re) >> shift),
                       wrapped(self, (even.im + odd.im) >> shift)};
    bins[self->points - k] = (number){wrapped(self, (even.re - odd.re) >> shift),
                                      wrapped(self, (odd.im - even.im) >> shift)};
  }
}

static void run_forward(const transform *self, number *samples, number *bins) {
  decimate(self, samples, 1, self->points, bins);
  const number ends = divided(self, bins[0], 2);
  bins[0] = (number){wrapped(self, ends.re + ends.im), 0};
  bins[self->points] = (number){wrapped(self, ends.re - ends.im), 0};
  mirror(self, bins);
}

static void run_inverse(const transform *self, number *bins, number *samples) {
  const int64_t first = bins[0].re, last = bins[self->points].re;
  bins[0] = divided(self, (number){wrapped(self, first + last), wrapped(self, first - last)}, 2);
  mirror(self, bins);
  decimate(self, bins, 1, self->points, samples);
}

static rp_status init(rp_op_context *context, int sign) {
  transform *self = context->state;
  RP_TRY(rp_read_bounded(context, "fft_length", 4, MAX_LENGTH, &self->length));
  if (context->inputs[0]->type == RP_FLOAT32 || !rp_is_power_of_two(self->length))
    return rp_op_fail(context, RP_UNSUPPORTED,
                      "here it takes only integers, and a power of two as fft_length");
  const size_t points = (size_t)self->length / 2;
  number *twiddles = rp_op_allocate(context, 2 * points, sizeof *twiddles);
  RP_HAVE(twiddles);
  *self = (transform){self->length, points, (int)rp_type_bits(context->inputs[0]->type) - 1, sign,
                      twiddles};
  const double one = ldexp(1, self->bits) - 1, pi = 3.14159265358979323846;
  for (size_t k = 0; k < 2 * points; k++) {
    const double angle = sign * (k < points ? 2 * pi * (double)k / (double)points
                                            : pi * ((double)(k - points) / (double)points + 0.5));
    twiddles[k] =
        (number){(int64_t)floor(0.5 + one * cos(angle)), (int64_t)floor(0.5 + one * sin(angle))};
  }
  return RP_OK;
}

static rp_status init_forward(rp_op_context *context) { return init(context, -1); }
static rp_status init_inverse(rp_op_context *context) { return init(context, 1); }

static rp_status infer(rp_op_context *context) {
  const transform *self = context->state;
  if (!rp_inputs_are_known(context)) return RP_OK;
  rp_shape shape = context->inputs[0]->shape;
  const int32_t given = rp_tensor_dim(context->inputs[0], -1);
  RP_OP_CHECK(context,
              self->sign < 0 ? given > 0 && given <= self->length : given == self->length + 2,
              "rows of %d numbers do not suit an fft_length of %d", given, self->length);
  shape.dims[shape.rank - 1] = self->length + (self->sign < 0 ? 2 : 0);
  return rp_op_set_shape(context, 0, &shape);
}

static rp_status invoke(rp_op_context *context) {
  const transform *self = context->state;
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  const size_t given = (size_t)rp_tensor_dim(input, -1), made = (size_t)rp_tensor_dim(output, -1);
  number *from = rp_op_allocate(context, 2 * (self->points + 1), sizeof *from);
  RP_HAVE(from);
  number *to = from + self->points + 1;
  for (size_t row = 0; row < rp_count(input) / given && !rp_op_must_stop(context); row++) {
    for (size_t i = 0; i < given; i += 2) {
      from[i / 2] = (number){rp_integer_at(input, row * given + i),
                             i + 1 < given ? rp_integer_at(input, row * given + i + 1) : 0};
    }
    (self->sign < 0 ? run_forward : run_inverse)(self, from, to);
    for (size_t i = 0; i < made; i++)
      rp_write_integer(output->data, output->type, row * made + i,
                       i % 2 ? to[i / 2].im : to[i / 2].re);
  }
  return RP_OK;
}

#define TRANSFORM(op_name, opener, in_float32)                                            \
  {                                                                                       \
    .op = {.size = sizeof(rp_op),                                                         \
           .name = (op_name),                                                             \
           .attrs = "fft_length: int; T: {float, int16, int32}",                          \
           .inputs = "x: T",                                                              \
           .outputs = "y: T",                                                             \
           .state_size = sizeof(transform),                                               \
           .init = (opener),                                                              \
           .infer = infer,                                                                \
           .invoke = invoke},                                                             \
    .types = RP_T(FLOAT32) | RP_T(INT16) | RP_T(INT32),                                   \
    .formula = "y = if x is float32 { " in_float32 " } else { self(x) }",                 \
    .notes = "Integers need a power of two as the length. Only they work in other hosts." \
  }

const rp_operator rp_op_signal_rfft = TRANSFORM(
    "SignalRfft", init_forward, "unroll(BITCAST(RFFT(x, [fft_length]) -> complex64) -> x)");
const rp_operator rp_op_signal_irfft =
    TRANSFORM("SignalIrfft", init_inverse,
              "bins = BITCAST(RESHAPE(x, join(upto(shape(x), -1), [-1, 2]))) -> complex64;"
              "IRFFT(bins, [fft_length]) -> x");
