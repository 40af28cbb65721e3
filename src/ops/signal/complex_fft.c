/* What the kernels do not take is done in double: by radix 2 or, for other lengths, by Bluestein's
 * algorithm, which fft.c explains. */
#include "ops/signal/complex_fft.h"

typedef struct rp_complex_double {
  double real, imaginary;
} number;

static number multiply(number a, number b) {
  return (number){a.real * b.real - a.imaginary * b.imaginary,
                  a.real * b.imaginary + a.imaginary * b.real};
}

/* e^(-i pi share) */
static number turn(double share) {
  return (number){sin(RP_PI * (0.5 - share)), -sin(RP_PI * share)};
}

static void transform_in_place(const rp_complex_fft *self, number *values) {
  const size_t points = self->points;
  for (size_t i = 1, reversed = 0; i < points; i++) {
    size_t bit = points / 2;
    for (; reversed & bit; bit /= 2) reversed ^= bit;
    reversed |= bit;
    if (i > reversed) continue;
    const number moved = values[i];
    values[i] = values[reversed];
    values[reversed] = moved;
  }
  for (size_t half = 1, step = points / 2; half < points; half *= 2, step /= 2) {
    for (number *low = values; low < values + points; low += 2 * half) {
      for (size_t k = 0; k < half; k++) {
        const number a = low[k], b = multiply(low[k + half], self->twiddles[k * step]);
        low[k] = (number){a.real + b.real, a.imaginary + b.imaginary};
        low[k + half] = (number){a.real - b.real, a.imaginary - b.imaginary};
      }
    }
  }
}

static rp_status prepare_convolution(rp_op_context *context, rp_complex_fft *self) {
  const size_t length = self->length, points = self->points;
  number *chirp = rp_node_memory(context, rp_size_add(length, points), sizeof *chirp);
  RP_HAVE(chirp);
  number *filter = chirp + length;
  for (size_t j = 0; j < length; j++) {
    chirp[j] = turn((double)((uint64_t)j * j % (2 * (uint64_t)length)) / (double)length);
    filter[j] = filter[j ? points - j : 0] =
        (number){chirp[j].real / (double)points, -chirp[j].imaginary / (double)points};
  }
  transform_in_place(self, filter);
  self->chirp = chirp;
  self->filter = filter;
  return RP_OK;
}

rp_status rp_prepare_complex_fft(rp_op_context *context, size_t length, rp_type type,
                                 rp_complex_fft *transform) {
  const bool is_direct = rp_is_power_of_two((int64_t)length);
  size_t points = is_direct ? length : 1;
  RP_SUPPORT(length <= SIZE_MAX / 4, "a transform of %zu points is too long", length);
  while (!is_direct && points < 2 * length) points *= 2;
  *transform = (rp_complex_fft){.length = length,
                                .points = points,
                                .cycles = rp_fft_cycles(points),
                                .is_double = type == RP_COMPLEX128};
  if (is_direct && !transform->is_double) {
    transform->kernels = RP_KERNELS(context, transform);
    transform->work_bytes = rp_size_multiply(rp_fft_work_floats(points), sizeof(float));
    return rp_prepare_fft(context, points, false, &transform->fft);
  }
  number *twiddles = rp_node_memory(context, points / 2, sizeof *twiddles);
  RP_HAVE(twiddles);
  for (size_t k = 0; k < points / 2; k++) twiddles[k] = turn(2 * (double)k / (double)points);
  transform->twiddles = twiddles;
  transform->work_bytes = rp_size_multiply(points, sizeof(number));
  transform->cycles *= 10;
  return is_direct ? RP_OK : prepare_convolution(context, transform);
}

static void convolve(const rp_complex_fft *self, number *values) {
  for (size_t j = 0; j < self->points; j++)
    values[j] = j < self->length ? multiply(values[j], self->chirp[j]) : (number){0};
  transform_in_place(self, values);
  for (size_t j = 0; j < self->points; j++) values[j] = multiply(values[j], self->filter[j]);
  transform_in_place(self, values);
  /* A second forward transform is the inverse, in reverse order. */
  for (size_t k = 0; k < self->length; k++)
    values[k] = multiply(values[k ? self->points - k : 0], self->chirp[k]);
}

void rp_run_complex_fft(const rp_complex_fft *transform, void *values, size_t stride, void *work) {
  if (transform->length == 1) return;
  if (transform->kernels) {
    transform->kernels->complex_fft(&transform->fft, values, 2 * stride, work);
    return;
  }
  number *wide = work, *doubles = values;
  float *floats = values;
  for (size_t j = 0, at = 0; j < transform->length; j++, at += stride)
    wide[j] = transform->is_double ? doubles[at] : (number){floats[2 * at], floats[2 * at + 1]};
  (transform->chirp ? convolve : transform_in_place)(transform, wide);
  for (size_t j = 0, at = 0; j < transform->length; j++, at += stride) {
    if (transform->is_double) {
      doubles[at] = wide[j];
    } else {
      floats[2 * at] = (float)wide[j].real;
      floats[2 * at + 1] = (float)wide[j].imaginary;
    }
  }
}
