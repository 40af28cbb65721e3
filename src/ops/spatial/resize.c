/* RESIZE_BILINEAR and RESIZE_NEAREST_NEIGHBOR: resample the height and width of an NHWC tensor. */
#include "kernels/resize.h"

#include "ops/support/builtin.h"
#include "ops/support/lowering.h"

enum { INPUT, SIZE };
enum { BILINEAR, NEAREST };

/* Output rows between the same two source rows are blended in strips, which stay in the cache. */
enum { STRIP = 2048 };

/* int16 positions have this many fractional bits. */
enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS };

typedef struct resize {
  bool aligns_corners, has_half_pixel_centers;
  const rp_sample *rows, *columns;
} resize;

static rp_status init(rp_op_context *context) {
  resize *self = context->state;
  const bool is_nearest = rp_variant(context) == NEAREST;
  const rp_fb_table options = rp_builtin_options(
      context, is_nearest ? RP_OPTIONS_RESIZE_NEAREST_NEIGHBOR : RP_OPTIONS_RESIZE_BILINEAR);
  const int first_slot = is_nearest ? 0 : 2;
  self->aligns_corners = rp_fb_bool(options, first_slot, false);
  self->has_half_pixel_centers = rp_fb_bool(options, first_slot + 1, false);
  RP_CHECK(is_nearest || !(self->aligns_corners && self->has_half_pixel_centers),
           "align_corners and half_pixel_centers are both set");
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  const rp_tensor *input = context->inputs[INPUT];
  rp_shape size;
  RP_TRY(rp_expect_rank(input, "the input", 4));
  RP_TRY(rp_expect_count(context->inputs[SIZE], "the size", 2));
  RP_TRY(rp_read_shape(context->inputs[SIZE], "the size", &size));
  RP_CHECK(rp_variant(context) == NEAREST || rp_shape_count(&size) > 0,
           "the size is %s, but must be positive", RP_SHAPE_TEXT(&size));
  const rp_shape shape = {4,
                          {input->shape.dims[0], size.dims[0], size.dims[1], input->shape.dims[3]}};
  RP_TRY(rp_op_set_output(context, 0, input->type, &shape));
  RP_CHECK(rp_count(input) > 0 || rp_shape_count(&shape) == 0,
           "the input's shape is %s, which has no pixel to sample", RP_SHAPE_TEXT(&input->shape));
  return RP_OK;
}

/* ---- Where outputs lie in the input ---- */

static rp_sample sample_at(double position, int32_t length) {
  const double inside = RP_CLAMP(position, 0, length - 1);
  const int32_t first = (int32_t)inside;
  return (rp_sample){first, first + (inside > first), (float)(inside - first)};
}

/* `from` input steps are as long as `to` output steps. Each rule rounds as LiteRT's does. */
static double position_of(const rp_op_context *context, int32_t output, int64_t from, int64_t to) {
  const resize *self = context->state;
  const float half = self->has_half_pixel_centers ? 0.5F : 0;
  const float centre = ((float)output + half) * ((float)from / (float)to);
  if (rp_variant(context) == NEAREST) return self->aligns_corners ? roundf(centre) : floorf(centre);
  if (context->inputs[INPUT]->type != RP_INT16) return centre - half;
  const int64_t step = (from * ONE + to / 2) / to;
  const int64_t shift = self->has_half_pixel_centers ? step / 2 - ONE / 2 : 0;
  return (double)(output * step + shift) / ONE;
}

static rp_sample sample_of(const rp_op_context *context, int axis, int32_t output) {
  const resize *self = context->state;
  const int32_t from = context->inputs[INPUT]->shape.dims[axis];
  const int32_t to = context->outputs[0]->shape.dims[axis];
  const int ends = self->aligns_corners && to > 1;
  return sample_at(position_of(context, output, from - ends, to - ends), from);
}

static const rp_sample *plan_axis(rp_op_context *context, int axis) {
  const int32_t count = context->outputs[0]->shape.dims[axis];
  rp_sample *samples = rp_node_memory(context, (size_t)count, sizeof *samples);
  for (int32_t i = 0; samples && i < count; i++) samples[i] = sample_of(context, axis, i);
  return samples;
}

/* The size of one input row resized to the output's width. Each thread has two in its scratch. */
static size_t stretched_bytes(const rp_tensor *output) {
  return rp_aligned_size(
      rp_size_multiply(rp_shape_span(&output->shape, 2, 4) + RP_STRETCH_SLACK, sizeof(float)));
}

static rp_status prepare(rp_op_context *context) {
  resize *self = context->state;
  self->rows = plan_axis(context, 1);
  RP_HAVE(self->rows);
  self->columns = plan_axis(context, 2);
  RP_HAVE(self->columns);
  if (rp_variant(context) == NEAREST) return RP_OK;
  return rp_reserve_scratch(context, rp_size_multiply(stretched_bytes(context->outputs[0]),
                                                      2 * rp_thread_count(context)));
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  const rp_type type = context->inputs[INPUT]->type;
  RP_TRY(rp_expect_lowerable(context->inputs[INPUT], RP_EPILOGUE_TYPES));
  rp_action *action = rp_add_action(context, into, RP_ACT_RESIZE);
  RP_HAVE(action);
  action->resize.rows = plan_axis(context, 1);
  action->resize.columns = plan_axis(context, 2);
  RP_HAVE(action->resize.rows && action->resize.columns);
  action->resize.blends = rp_variant(context) == BILINEAR;
  const uint8_t flip = type == RP_INT8 ? 0x80 : 0;
  if (action->resize.blends && type != RP_FLOAT32)
    rp_add_rounding(action, RP_BLEND_TIE_BREAKER, (rp_byte_format){flip, flip, 0, UINT8_MAX});
  return RP_OK;
}

/* ---- Running. Rows are numbered through all batches. ---- */

typedef struct job {
  const resize *self;
  const rp_tensor *input, *output;
  const rp_resize_kernels *kernels;
  char *scratch;
  rp_stretch across;
  size_t size, length; /* bytes in an element, and elements in an output row */
  uint8_t flip;
} job;

static rp_sample sample_rows(const job *work, size_t row) {
  const size_t height = (size_t)work->output->shape.dims[1];
  const int32_t top = (int32_t)(row / height) * work->input->shape.dims[1];
  const rp_sample sample = work->self->rows[row % height];
  return (rp_sample){top + sample.first, top + sample.second, sample.weight};
}

static const void *input_row(const job *work, int32_t row) {
  return (const char *)work->input->data +
         (size_t)row * rp_shape_span(&work->input->shape, 2, 4) * work->size;
}

static void *output_at(const job *work, size_t row, size_t element) {
  return (char *)work->output->data + (row * work->length + element) * work->size;
}

/* Called with a constant size where that turns the copy into moves. */
static inline void pick_pixels(rp_stretch across, const char *from, char *to, size_t bytes) {
  for (size_t x = 0; x < across.count; x++)
    memcpy(to + x * bytes, from + (size_t)across.samples[x].first * bytes, bytes);
}

static void nearest_row(const job *work, const char *from, char *to) {
  const size_t bytes = work->across.channels * work->size;
  switch (bytes) {
    case 1: pick_pixels(work->across, from, to, 1); break;
    case 3: pick_pixels(work->across, from, to, 3); break;
    case 4: pick_pixels(work->across, from, to, 4); break;
    case 8: pick_pixels(work->across, from, to, 8); break;
    case 12: pick_pixels(work->across, from, to, 12); break;
    case 16: pick_pixels(work->across, from, to, 16); break;
    case 32: pick_pixels(work->across, from, to, 32); break;
    default: pick_pixels(work->across, from, to, bytes);
  }
}

static void nearest_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const job *work = opaque;
  int32_t previous = -1;
  for (size_t row = first; row < end; row++) {
    const int32_t source = sample_rows(work, row).first;
    if (source == previous) {
      memcpy(output_at(work, row, 0), output_at(work, row - 1, 0), work->length * work->size);
    } else {
      nearest_row(work, input_row(work, source), output_at(work, row, 0));
    }
    previous = source;
  }
}

static int64_t lerp_fixed(int64_t first, int64_t second, float weight) {
  return first * ONE + (second - first) * (int64_t)(weight * ONE);
}

static void int16_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const job *work = opaque;
  const size_t channels = work->across.channels;
  for (size_t row = first; row < end; row++) {
    const rp_sample down = sample_rows(work, row);
    const int16_t *upper = input_row(work, down.first), *lower = input_row(work, down.second);
    int16_t *to = output_at(work, row, 0);
    for (size_t x = 0; x < work->across.count; x++) {
      const rp_sample across = work->across.samples[x];
      const size_t left = (size_t)across.first * channels, right = (size_t)across.second * channels;
      for (size_t c = 0; c < channels; c++) {
        const int64_t value =
            lerp_fixed(lerp_fixed(upper[left + c], upper[right + c], across.weight),
                       lerp_fixed(lower[left + c], lower[right + c], across.weight), down.weight);
        *to++ = (int16_t)((value + ONE * ONE / 2 - (value < 0)) >> 2 * FRACTION_BITS);
      }
    }
  }
}

/* The two input rows that a thread last resized in width: an even one and an odd one. */
typedef struct row_cache {
  int32_t numbers[2];
  float *rows[2];
} row_cache;

static const float *stretched_row(const job *work, row_cache *cache, int32_t number) {
  float *row = cache->rows[number % 2];
  if (cache->numbers[number % 2] == number) return row;
  cache->numbers[number % 2] = number;
  memset(row + work->length, 0, RP_STRETCH_SLACK * sizeof(float));
  if (work->input->type == RP_FLOAT32) {
    work->kernels->stretch_floats(&work->across, input_row(work, number), row);
  } else {
    work->kernels->stretch_bytes(&work->across, input_row(work, number), row, work->flip);
  }
  return row;
}

static void blend_rows(const job *work, const float *upper, const float *lower, size_t first,
                       size_t end) {
  for (size_t at = 0; at < work->length; at += STRIP) {
    const size_t count = RP_MIN(STRIP, work->length - at);
    for (size_t row = first; row < end; row++) {
      const float weight = sample_rows(work, row).weight;
      void *to = output_at(work, row, at);
      if (work->input->type == RP_FLOAT32) {
        work->kernels->blend_floats(upper + at, lower + at, weight, to, count);
      } else {
        work->kernels->blend_bytes(upper + at, lower + at, weight, to, count, work->flip);
      }
    }
  }
}

static void bilinear_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  const job *work = opaque;
  const size_t bytes = stretched_bytes(work->output);
  char *memory = work->scratch + 2 * thread * bytes;
  row_cache cache = {{-1, -1}, {(float *)memory, (float *)(memory + bytes)}};
  for (size_t row = first, next; row < end; row = next) {
    const rp_sample down = sample_rows(work, row);
    for (next = row + 1; next < end; next++) {
      const rp_sample later = sample_rows(work, next);
      if (later.first != down.first || later.second != down.second) break;
    }
    const float *upper = stretched_row(work, &cache, down.first);
    blend_rows(work, upper, stretched_row(work, &cache, down.second), row, next);
  }
}

/* Whether every output pixel is a copy of one input pixel. */
static bool only_copies(const rp_op_context *context) {
  const rp_shape *input = &context->inputs[INPUT]->shape;
  return rp_variant(context) == NEAREST || rp_shape_span(input, 1, 3) == 1;
}

static job make_job(const rp_op_context *context) {
  const resize *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *output = context->outputs[0];
  const int32_t *dims = output->shape.dims;
  return (job){.self = self,
               .input = input,
               .output = output,
               .kernels = RP_KERNELS(context, resize),
               .scratch = rp_scratch(context),
               .across = {self->columns, (size_t)dims[2], (size_t)dims[3],
                          (const char *)input->data + input->bytes},
               .size = rp_type_bits(input->type) / 8,
               .length = rp_shape_span(&output->shape, 2, 4),
               .flip = input->type == RP_INT8 ? 0x80 : 0};
}

typedef struct method {
  rp_range_task *run;
  double row_cycles;
} method;

static method choose_method(const rp_op_context *context) {
  const rp_tensor *output = context->outputs[0];
  const double width = output->shape.dims[2], length = width * output->shape.dims[3];
  if (only_copies(context))
    return (method){nearest_rows, 2 * width + length * (double)rp_type_bits(output->type) / 128};
  if (output->type == RP_INT16) return (method){int16_rows, 6 * length};
  return (method){bilinear_rows, 2 * width + length / 3};
}

static bool is_identity(const rp_op_context *context) {
  return rp_variant(context) == BILINEAR &&
         rp_shape_equal(&context->inputs[INPUT]->shape, &context->outputs[0]->shape);
}

static rp_status invoke(rp_op_context *context) {
  if (is_identity(context)) return rp_forward(context, 0, context->inputs[INPUT]);
  const job work = make_job(context);
  const method chosen = choose_method(context);
  rp_run_ranges(context, rp_row_count(work.output), chosen.row_cycles, chosen.run, &work);
  return RP_OK;
}

static void run_tile(const rp_op_context *context, rp_interval rows) {
  const job work = make_job(context);
  choose_method(context).run(&work, rows.first, rows.end, 0);
}

static rp_interval reach(const rp_op_context *context, rp_interval rows) {
  const size_t from = (size_t)context->inputs[INPUT]->shape.dims[1],
               to = (size_t)context->outputs[0]->shape.dims[1], last = rows.end - 1;
  return (rp_interval){
      rows.first / to * from + (size_t)sample_of(context, 1, (int32_t)(rows.first % to)).first,
      last / to * from + (size_t)sample_of(context, 1, (int32_t)(last % to)).second + 1};
}

static rp_tiling find_tiling(rp_op_context *context) {
  if (is_identity(context)) return (rp_tiling){0};
  return (rp_tiling){
      .run = run_tile,
      .inputs = RP_INPUT(INPUT),
      .reach = reach,
      .cycles = choose_method(context).row_cycles * (double)rp_row_count(context->outputs[0])};
}

#define RESIZE(op_name, method, accepted, text)                                          \
  {                                                                                      \
    .op = {.name = (op_name),                                                            \
           .inputs = "input; size",                                                      \
           .outputs = "output",                                                          \
           .state_size = sizeof(resize),                                                 \
           .init = init,                                                                 \
           .infer = infer,                                                               \
           .invoke = invoke},                                                            \
    .prepare = prepare, .lower = lower, .find_tiling = find_tiling, .types = (accepted), \
    .flags = RP_OP_SETS_TYPES, .shape_inputs = RP_INPUT(SIZE), .variant = (method),      \
    .notes = (text)                                                                      \
  }

const rp_operator rp_op_resize_bilinear =
    RESIZE("RESIZE_BILINEAR", BILINEAR, RP_T(FLOAT32) | RP_QUANTIZED_TYPES,
           "It does not requantise. int8 is sampled at exact positions, as XNNPACK does, not in "
           "steps rounded to 10 bits.");
const rp_operator rp_op_resize_nearest_neighbor =
    RESIZE("RESIZE_NEAREST_NEIGHBOR", NEAREST, RP_PLAIN_TYPES, "It does not requantise.");
