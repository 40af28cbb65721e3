/* RFFT2D: the Fourier transform over the last two axes, which are first cropped or padded with
 * zeros to `fft_length`. Of the last axis only the half that is not redundant is kept. */
#include "ops/signal/complex_fft.h"

enum { INPUT, FFT_LENGTH };

typedef struct rfft2d {
  size_t height, width, bins;
  rp_real_fft rows;
  rp_complex_fft columns;
} rfft2d;

/* The converter writes tf.signal.fft of real numbers as this operator too. All that tells them
 * apart is that the file then gives the output the whole width. */
static bool wants_all_bins(const rp_op_context *context, int64_t width) {
  return rp_value_of(context->inputs[FFT_LENGTH])->constancy == RP_FIXED_FOR_MODEL &&
         rp_tensor_dim(&rp_value_of(context->outputs[0])->def->view, -1) == width;
}

static rp_status infer(rp_op_context *context) {
  rfft2d *self = context->state;
  const rp_tensor *lengths = context->inputs[FFT_LENGTH];
  rp_shape shape = context->inputs[INPUT]->shape;
  RP_CHECK(shape.rank >= 2, "the input %s has fewer than two axes", RP_SHAPE_TEXT(&shape));
  RP_TRY(rp_expect_types(lengths, "fft_length", RP_INDEX_TYPES));
  RP_TRY(rp_expect_count(lengths, "fft_length", 2));
  const int64_t height = rp_integer_at(lengths, 0), width = rp_integer_at(lengths, 1);
  RP_CHECK(height > 0 && width > 0, "fft_length is [%lld, %lld], but must be positive",
           (long long)height, (long long)width);
  shape.rank -= 2;
  RP_TRY(rp_shape_append(&shape, height));
  RP_TRY(rp_shape_append(&shape, wants_all_bins(context, width) ? width : width / 2 + 1));
  self->height = (size_t)height;
  self->width = (size_t)width;
  self->bins = (size_t)shape.dims[shape.rank - 1];
  return rp_op_set_output(context, 0, RP_COMPLEX64, &shape);
}

static rp_status prepare(rp_op_context *context) {
  rfft2d *self = context->state;
  if (rp_count(context->outputs[0]) == 0) return RP_OK;
  RP_TRY(rp_prepare_real_fft(context, self->width, &self->rows));
  RP_TRY(rp_prepare_complex_fft(context, self->height, RP_COMPLEX64, &self->columns));
  return rp_reserve_thread_scratch(context,
                                   RP_MAX(self->rows.work_bytes, self->columns.work_bytes));
}

static void transform_rows(const void *job, size_t first, size_t end, size_t thread) {
  const rp_op_context *context = job;
  const rfft2d *self = context->state;
  const rp_tensor *input = context->inputs[INPUT];
  const size_t height = (size_t)input->shape.dims[input->shape.rank - 2];
  const size_t width = (size_t)input->shape.dims[input->shape.rank - 1];
  for (size_t row = first; row < end; row++) {
    float *spectrum = (float *)context->outputs[0]->data + 2 * row * self->bins;
    const size_t image = row / self->height, y = row % self->height;
    if (y >= height || width == 0) {
      memset(spectrum, 0, 2 * self->bins * sizeof *spectrum);
      continue;
    }
    const float *samples = (const float *)input->data + (image * height + y) * width;
    rp_run_real_fft(&self->rows, samples, RP_MIN(width, self->width), spectrum,
                    rp_thread_scratch(context, thread));
    for (size_t k = self->width / 2 + 1; k < self->bins; k++) {
      spectrum[2 * k] = spectrum[2 * (self->width - k)];
      spectrum[2 * k + 1] = -spectrum[2 * (self->width - k) + 1];
    }
  }
}

static void transform_columns(const void *job, size_t first, size_t end, size_t thread) {
  const rp_op_context *context = job;
  const rfft2d *self = context->state;
  for (size_t column = first; column < end; column++) {
    const size_t top = column / self->bins * self->bins * self->height + column % self->bins;
    rp_run_complex_fft(&self->columns, (float *)context->outputs[0]->data + 2 * top, self->bins,
                       rp_thread_scratch(context, thread));
  }
}

static rp_status invoke(rp_op_context *context) {
  const rfft2d *self = context->state;
  const size_t count = rp_count(context->outputs[0]);
  rp_run_long_ranges(context, count / self->bins, self->rows.cycles, transform_rows, context);
  if (self->height > 1)
    rp_run_long_ranges(context, count / self->height, self->columns.cycles, transform_columns,
                       context);
  return RP_OK;
}

const rp_operator rp_op_rfft2d = {
    .op = {.name = "RFFT2D",
           .inputs = "input; fft_length",
           .outputs = "output",
           .state_size = sizeof(rfft2d),
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .types = RP_T(FLOAT32),
    .flags = RP_OP_SETS_TYPES,
    .shape_inputs = RP_INPUT(FFT_LENGTH),
    .notes =
        "Any lengths work, and powers of two are several times faster. An output that the file "
        "declares with the whole width gets it, as the converter means for tf.signal.fft.",
};
