/* RFFT and IRFFT: the Fourier transform of real numbers along the last axis, and its inverse. That
 * axis is first cropped or padded with zeros to what `fft_length` needs. */
#include "ops/signal/fft.h"

enum { INPUT, FFT_LENGTH };
enum { FORWARD, INVERSE };

typedef struct rfft {
  size_t length;
  rp_real_fft transform;
  size_t spectrum_at; /* in a thread's scratch, after the transform's working memory */
} rfft;

static rp_status infer(rp_op_context *context) {
  const bool is_inverse = rp_variant(context) == INVERSE;
  rp_shape shape = context->inputs[INPUT]->shape;
  int64_t length;
  RP_CHECK(shape.rank > 0, "the input is a scalar");
  RP_TRY(rp_read_scalar(context->inputs[FFT_LENGTH], "fft_length", &length));
  RP_CHECK(length >= 0, "fft_length is %lld", (long long)length);
  ((rfft *)context->state)->length = (size_t)length;
  shape.rank--;
  RP_TRY(rp_shape_append(&shape, is_inverse || length == 0 ? length : length / 2 + 1));
  return rp_op_set_output(context, 0, is_inverse ? RP_FLOAT32 : RP_COMPLEX64, &shape);
}

static rp_status prepare(rp_op_context *context) {
  rfft *self = context->state;
  if (rp_count(context->outputs[0]) == 0) return RP_OK;
  RP_TRY(rp_prepare_real_fft(context, self->length, &self->transform));
  size_t bytes = rp_aligned_size(self->transform.work_bytes);
  self->spectrum_at = rp_scratch_part(&bytes, rp_size_multiply(self->length + 2, sizeof(float)));
  return rp_reserve_thread_scratch(context, bytes);
}

/* The Hartley transform of the samples whose spectrum starts with these bins, times `scale`. */
static void hartley_of(const float *spectrum, size_t bins, size_t length, float scale, float *to) {
  for (size_t k = 0; k <= length / 2; k++) {
    const bool has_mirror = k > 0 && 2 * k < length;
    const float real = k < bins ? spectrum[2 * k] : 0;
    const float imaginary = k < bins && has_mirror ? spectrum[2 * k + 1] : 0;
    to[k] = (real - imaginary) * scale;
    if (has_mirror) to[length - k] = (real + imaginary) * scale;
  }
}

/* The Hartley transform is its own inverse, so the forward transform serves here too. */
static void invert(const rfft *self, const float *bins, size_t count, float *samples, char *work) {
  float *spectrum = (float *)(work + self->spectrum_at);
  hartley_of(bins, count, self->length, 1, samples);
  rp_run_real_fft(&self->transform, samples, self->length, spectrum, work);
  hartley_of(spectrum, self->length, self->length, 1 / (float)self->length, samples);
}

static void transform_rows(const void *job, size_t first, size_t end, size_t thread) {
  const rp_op_context *context = job;
  const rfft *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *output = context->outputs[0];
  const size_t given = (size_t)rp_tensor_dim(input, -1), made = (size_t)rp_tensor_dim(output, -1);
  char *work = rp_thread_scratch(context, thread);
  const float *from = input->data;
  float *to = output->data;
  for (size_t row = first; row < end; row++) {
    if (rp_variant(context) == INVERSE) {
      invert(self, from + 2 * row * given, given, to + row * made, work);
    } else {
      rp_run_real_fft(&self->transform, from + row * given, RP_MIN(given, self->length),
                      to + 2 * row * made, work);
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  const rp_shape *shape = &context->outputs[0]->shape;
  rp_run_long_ranges(context, rp_shape_span(shape, 0, shape->rank - 1),
                     ((const rfft *)context->state)->transform.cycles, transform_rows, context);
  return RP_OK;
}

#define TRANSFORM(op_name, direction, from, to, accepted, statements)              \
  {                                                                                \
    .op = {.name = (op_name),                                                      \
           .attrs =                                                                \
               "Treal: {float, double} = DT_FLOAT; "                               \
               "Tcomplex: {complex64, complex128} = DT_COMPLEX64",                 \
           .inputs = "input: " from "; fft_length: int32",                         \
           .outputs = "output: " to,                                               \
           .state_size = sizeof(rfft),                                             \
           .infer = infer,                                                         \
           .invoke = invoke},                                                      \
    .prepare = prepare, .types = (accepted), .shape_inputs = RP_INPUT(FFT_LENGTH), \
    .variant = (direction), .formula = (statements),                               \
    .notes = "Any length works, and powers of two are several times faster."       \
  }

const rp_operator rp_op_rfft =
    TRANSFORM("RFFT", FORWARD, "Treal", "Tcomplex", RP_T(FLOAT32),
              "output = if input is float32 { self(input, fft_length) -> output } else {"
              "  n = one_length(fft_length);"
              "  fit(Fourier(fit(input, n, -1) as complex128, -1), n / 2 + MINIMUM(n, 1), -1) }");
const rp_operator rp_op_irfft =
    TRANSFORM("IRFFT", INVERSE, "Tcomplex", "Treal", RP_T(COMPLEX64),
              "output = if input is complex64 { self(input, fft_length) -> output } else {"
              "  n = one_length(fft_length); k = RANGE(0, n, 1);"
              "  weights = SELECT_V2(k == 0 | 2 * k == n, 1, SELECT_V2(2 * k < n, 2, 0)) as input;"
              "  re(inverse_fourier(fit(input, n, -1) * weights, -1)) }");
