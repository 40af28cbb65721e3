/* CUMSUM and Cumprod: running sums and products along an axis. Integers wrap around. */
#include "ops/reduce/axes.h"

enum { INPUT, AXIS };

/* This many adjacent elements of the inner axis are scanned together. */
enum { STRIP = 16 };

typedef struct cumsum {
  bool is_exclusive, is_reversed, multiplies;
  rp_axes axes;
} cumsum;

static rp_status init(rp_op_context *context) {
  enum { EXCLUSIVE, REVERSE };
  cumsum *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_CUMSUM);
  self->is_exclusive = rp_fb_bool(options, EXCLUSIVE, false);
  self->is_reversed = rp_fb_bool(options, REVERSE, false);
  return RP_OK;
}

static rp_status init_product(rp_op_context *context) {
  cumsum *self = context->state;
  self->multiplies = true;
  RP_TRY(rp_op_attr_bool(context, "exclusive", &self->is_exclusive));
  return rp_op_attr_bool(context, "reverse", &self->is_reversed);
}

/* Scans `count` neighbours from element `at`. A constant count keeps the sums in registers. */
#define DEFINE_SCAN(name, type)                                                                   \
  static inline __attribute__((always_inline)) void name(const cumsum *self, const void *input,   \
                                                         void *output, size_t at, size_t count) { \
    typedef type element;                                                                         \
    const size_t length = self->axes.length, inner = self->axes.inner;                            \
    element sums[STRIP];                                                                          \
    for (size_t c = 0; c < count; c++) sums[c] = self->multiplies;                                \
    for (size_t i = 0; i < length; i++) {                                                         \
      const size_t place = at + (self->is_reversed ? length - 1 - i : i) * inner;                 \
      if (self->is_exclusive) memcpy((element *)output + place, sums, count * sizeof(element));   \
      const element *next = (const element *)input + place;                                       \
      for (size_t c = 0; c < count && self->multiplies; c++) sums[c] *= next[c];                  \
      for (size_t c = 0; c < count && !self->multiplies; c++) sums[c] += next[c];                 \
      if (!self->is_exclusive) memcpy((element *)output + place, sums, count * sizeof(element));  \
    }                                                                                             \
  }
DEFINE_SCAN(scan_floats, float)
DEFINE_SCAN(scan_doubles, double)
DEFINE_SCAN(scan_32_bits, uint32_t)
DEFINE_SCAN(scan_64_bits, uint64_t)

static inline __attribute__((always_inline)) void scan(const rp_op_context *context, size_t at,
                                                       size_t count) {
  const cumsum self = *(const cumsum *)context->state;
  const rp_tensor *input = context->inputs[INPUT];
  void *output = context->outputs[0]->data;
  if (input->type == RP_FLOAT32) {
    scan_floats(&self, input->data, output, at, count);
  } else if (input->type == RP_FLOAT64) {
    scan_doubles(&self, input->data, output, at, count);
  } else if (input->type == RP_INT32) {
    scan_32_bits(&self, input->data, output, at, count);
  } else {
    scan_64_bits(&self, input->data, output, at, count);
  }
}

static void scan_strips(const void *opaque, size_t first, size_t end, size_t thread) {
  (void)thread;
  const rp_op_context *context = opaque;
  const rp_axes *axes = &((const cumsum *)context->state)->axes;
  const size_t strips = rp_divide_up(axes->inner, STRIP);
  for (size_t strip = first; strip < end; strip++) {
    const size_t base = strip / strips * axes->length * axes->inner, start = strip % strips * STRIP;
    if (start + STRIP <= axes->inner) {
      scan(context, base + start, STRIP);
    } else {
      for (size_t c = start; c < axes->inner; c++) scan(context, base + c, 1);
    }
  }
}

/* The axis does not change the output's shape, so it is read here. */
static rp_status invoke(rp_op_context *context) {
  cumsum *self = context->state;
  const rp_tensor *input = context->inputs[INPUT];
  int axis;
  RP_TRY(rp_read_axis(context->inputs[AXIS], &input->shape, &axis));
  if (rp_count(input) == 0) return RP_OK;
  self->axes = rp_collapse_axes(&input->shape, 1U << axis);
  rp_run_ranges(context, self->axes.outer * rp_divide_up(self->axes.inner, STRIP),
                6 * (double)self->axes.length, scan_strips, context);
  return RP_OK;
}

#define TYPES (RP_T(FLOAT32) | RP_T(FLOAT64) | RP_INDEX_TYPES)

const rp_operator rp_op_cumsum = {
    .op = {.name = "CUMSUM",
           .inputs = "input; axis",
           .outputs = "output",
           .state_size = sizeof(cumsum),
           .init = init,
           .infer = rp_infer_like_input,
           .invoke = invoke},
    .types = TYPES,
    .flags = RP_OP_CHECKS_EMPTY,
};

const rp_operator rp_op_cumprod = {
    .op = {.name = "Cumprod",
           .attrs = "exclusive: bool = false; reverse: bool = false",
           .inputs = "x; axis",
           .outputs = "out",
           .state_size = sizeof(cumsum),
           .init = init_product,
           .infer = rp_infer_like_input,
           .invoke = invoke},
    .types = TYPES,
    .flags = RP_OP_CHECKS_EMPTY,
    .formula = "out = self(x, axis)",
};
