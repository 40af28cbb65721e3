/* float32 and most 8-bit work goes to vector kernels. The rest is widened to 64 bits. */
#include "ops/reduce/reducer.h"

enum { CHUNK = 128 };

/* Multiplying the scale by this makes round-to-nearest send ties away from zero. */
static const float tie_breaker = 1 + 0x1p-21F;

rp_reducer rp_plain_reducer(const rp_op_context *context, rp_fold_kind kind, bool is_mean) {
  const rp_type type = context->inputs[0]->type;
  return (rp_reducer){.kind = kind,
                      .is_mean = is_mean,
                      .type = type,
                      .kernels = RP_KERNELS(context, fold),
                      .range = RP_UNBOUNDED,
                      .epilogue = is_mean ? RP_REDUCE_DIVIDE : RP_REDUCE_WRAP,
                      .limits = type == RP_BOOL ? (rp_integer_range){0, 1} : rp_type_range(type),
                      .scale = 1};
}

/* The division truncates the mantissa, as it does in LiteRT. */
static rp_multiplier divide_multiplier(rp_multiplier multiplier, size_t count) {
  const int bits = RP_MIN(63 - __builtin_clzll(count), 31 + multiplier.exponent);
  return (rp_multiplier){(int32_t)(((uint64_t)multiplier.mantissa << bits) / count),
                         multiplier.exponent - bits};
}

rp_status rp_rescale_reducer(const rp_op_context *context, rp_reducer *reducer, size_t count) {
  const rp_tensor *input = context->inputs[0], *output = context->outputs[0];
  RP_TRY(rp_expect_quantized(input, "the input"));
  RP_TRY(rp_expect_quantized(output, "the output"));
  reducer->epilogue = RP_REDUCE_REQUANTIZE;
  reducer->input_zero = input->zero_point;
  reducer->output_zero = output->zero_point;
  reducer->scale = fminf(input->scale / output->scale, 0x1p60F);
  const double scale = input->scale;
  /* In REDUCE_PROD the output scale is spread over the factors, so that no step overflows. */
  reducer->multiplier = reducer->kind == RP_FOLD_PRODUCT
                            ? rp_multiplier_of(scale / pow(output->scale, 1 / (double)count))
                            : divide_multiplier(rp_multiplier_of(scale / output->scale), count);
  return RP_OK;
}

static bool is_min_or_max(const rp_reducer *self) {
  return self->kind == RP_FOLD_MAX || self->kind == RP_FOLD_MIN;
}

static bool has_byte_kernel(const rp_reducer *self) {
  if (!rp_type_in(self->type, RP_8_BIT_TYPES | RP_T(BOOL))) return false;
  return is_min_or_max(self) || (self->kind == RP_FOLD_SUM && self->epilogue >= RP_REDUCE_AVERAGE);
}

double rp_reducer_cycles(const rp_reducer *reducer) {
  if (reducer->type == RP_FLOAT32) return 0.2;
  return has_byte_kernel(reducer) ? 0.06 : 2;
}

rp_byte_finish rp_reducer_byte_finish(const rp_reducer *reducer, size_t count) {
  const int32_t shift = reducer->type == RP_INT8 ? 128 : 0;
  return (rp_byte_finish){
      (int32_t)((uint32_t)(reducer->input_zero + shift) * count),
      reducer->scale * tie_breaker / (reducer->is_mean ? (float)count : 1),
      {(uint8_t)shift, (uint8_t)(reducer->output_zero + shift),
       (uint8_t)(reducer->limits.min + shift), (uint8_t)(reducer->limits.max + shift)}};
}

static void reduce_bytes(const rp_reducer *self, const rp_fold *job, size_t count) {
  const rp_byte_finish finish = rp_reducer_byte_finish(self, count);
  const rp_byte_format format = finish.format;
  if (self->kind == RP_FOLD_MAX) {
    self->kernels->byte_max(job, format);
  } else if (self->kind == RP_FOLD_MIN) {
    self->kernels->byte_max(job, (rp_byte_format){.flip = (uint8_t)~format.flip,
                                                  .min = (uint8_t)~format.max,
                                                  .max = (uint8_t)~format.min});
  } else {
    self->kernels->byte_sum(job, finish);
  }
}

static void widen(const rp_reducer *self, const rp_fold *job, size_t at, size_t count,
                  int64_t *values) {
  const size_t step = job->channels;
  if (self->type == RP_INT16) {
    for (size_t i = 0; i < count; i++) values[i] = ((const int16_t *)job->input)[at + i * step];
  } else if (self->type == RP_INT32) {
    for (size_t i = 0; i < count; i++) values[i] = ((const int32_t *)job->input)[at + i * step];
  } else {
    for (size_t i = 0; i < count; i++)
      values[i] = rp_read_integer(job->input, self->type, at + i * step);
  }
}

/* Sums and plain products wrap around. */
static int64_t fold_values(const rp_reducer *self, int64_t total, const int64_t *values,
                           const int64_t *end) {
  if (self->kind == RP_FOLD_SUM) {
    for (; values < end; values++) total = (int64_t)((uint64_t)total + (uint64_t)*values);
  } else if (self->kind == RP_FOLD_MAX) {
    for (; values < end; values++) total = RP_MAX(total, *values);
  } else if (self->kind == RP_FOLD_MIN) {
    for (; values < end; values++) total = RP_MIN(total, *values);
  } else if (self->epilogue == RP_REDUCE_REQUANTIZE) {
    for (; values < end; values++)
      total = rp_rescale_wide(total * (*values - self->input_zero), self->multiplier);
  } else {
    for (; values < end; values++) total = (int64_t)((uint64_t)total * (uint64_t)*values);
  }
  return total;
}

/* The total starts from the first element less the zero point. */
static int64_t fold_window(const rp_reducer *self, const rp_fold *job, size_t first) {
  int64_t values[CHUNK], total = 0;
  for (size_t row = 0; row < job->rows; row++) {
    for (size_t tap = 0; tap < job->taps; tap += CHUNK) {
      const size_t count = RP_MIN(CHUNK, job->taps - tap);
      const bool starts = row == 0 && tap == 0;
      widen(self, job, first + row * job->row_stride + tap * job->channels, count, values);
      if (starts) total = values[0] - self->input_zero;
      total = fold_values(self, total, values + starts, values + count);
    }
  }
  return total;
}

/* Returns the quantised result without the output's zero point. */
static int64_t rescale_total(const rp_reducer *self, int64_t total, int64_t count) {
  if (self->kind == RP_FOLD_PRODUCT) return rp_rescale_wide(total, self->multiplier);
  const int64_t sum = total - self->input_zero * (count - 1);
  if (self->is_mean && sum == rp_saturate_int32(sum))
    return rp_rescale((int32_t)sum, self->multiplier);
  const float steps = (float)sum * self->scale / (self->is_mean ? (float)count : 1);
  return (int64_t)roundf(RP_CLAMP(steps, -0x1p20F, 0x1p20F));
}

static int64_t apply_epilogue(const rp_reducer *self, int64_t total, int64_t count) {
  if (self->epilogue == RP_REDUCE_DIVIDE) return total / count;
  if (self->epilogue == RP_REDUCE_AVERAGE) {
    total = (total + (total > 0 ? count : -count) / 2) / count;
  } else if (self->epilogue == RP_REDUCE_REQUANTIZE) {
    total = rescale_total(self, total, count) + self->output_zero;
  } else if (!is_min_or_max(self) || self->type != RP_INT16) {
    return total;
  }
  return RP_CLAMP(total, self->limits.min, self->limits.max);
}

static void reduce_integers(const rp_reducer *self, const rp_fold *job, size_t count) {
  for (size_t w = 0; w < job->windows; w++) {
    for (size_t c = 0; c < job->count; c++) {
      const int64_t total = fold_window(self, job, w * job->window_stride + c);
      rp_write_integer(job->output, self->type, w * job->channels + c,
                       apply_epilogue(self, total, (int64_t)count));
    }
  }
}

static double fold_double(rp_fold_kind kind, double total, double value) {
  if (kind == RP_FOLD_SUM) return total + value;
  if (kind == RP_FOLD_PRODUCT) return total * value;
  return kind == RP_FOLD_MAX ? fmax(total, value) : fmin(total, value);
}

static void reduce_doubles(const rp_reducer *self, const rp_fold *job, size_t count) {
  for (size_t w = 0; w < job->windows; w++) {
    for (size_t c = 0; c < job->count; c++) {
      const double *window = (const double *)job->input + w * job->window_stride + c;
      double total = window[0];
      for (size_t row = 0; row < job->rows; row++) {
        for (size_t tap = row == 0; tap < job->taps; tap++)
          total =
              fold_double(self->kind, total, window[row * job->row_stride + tap * job->channels]);
      }
      ((double *)job->output)[w * job->channels + c] =
          self->is_mean ? total / (double)count : total;
    }
  }
}

void rp_reduce(const void *reducer, const rp_fold *job) {
  const rp_reducer *self = reducer;
  const size_t count = job->rows * job->taps;
  if (count == 0) return;
  if (self->type == RP_FLOAT32) {
    self->kernels->floats[self->kind](
        job, (rp_float_finish){self->is_mean ? (float)count : 1, self->range.min, self->range.max});
  } else if (self->type == RP_FLOAT64) {
    reduce_doubles(self, job, count);
  } else if (has_byte_kernel(self) && (is_min_or_max(self) || count <= RP_MOST_SUMMED_BYTES)) {
    reduce_bytes(self, job, count);
  } else {
    reduce_integers(self, job, count);
  }
}
