/* PAD, PADV2 and MIRROR_PAD: pad both ends of each axis with a constant or with a
 * mirror image of the input. */
#include "ops/array/lowered_moves.h"

enum { INPUT, PADDINGS, VALUE };
enum { REFLECT, SYMMETRIC };

typedef struct pad {
  rp_span spans[RP_MAX_RANK]; /* where the input goes */
  rp_item zero;
  int skipped; /* 1 if a mirror image leaves out the edge, else 0 */
  bool repeats_edge;
} pad;

/* Returns the padding value, or NULL if the node has none. */
static const rp_tensor *value_of(const rp_op_context *context) {
  return context->input_count > VALUE ? context->inputs[VALUE] : NULL;
}

static rp_status infer_padded_shape(rp_op_context *context) {
  pad *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *paddings = context->inputs[PADDINGS];
  RP_TRY(rp_expect_paddings(paddings, "the paddings", input->shape.rank));
  rp_shape shape = {0};
  for (size_t axis = 0; axis < (size_t)input->shape.rank; axis++) {
    const int64_t length = input->shape.dims[axis], before = rp_integer_at(paddings, 2 * axis);
    self->spans[axis] = rp_span_of(length, 0, before);
    RP_TRY(rp_shape_append(&shape, before + length + rp_integer_at(paddings, 2 * axis + 1)));
  }
  return rp_op_set_output(context, 0, input->type, &shape);
}

static rp_status init_pad(rp_op_context *context) {
  const rp_tensor *value = value_of(context), *output = context->outputs[0];
  if (!value) return rp_zero_item(output, &((pad *)context->state)->zero);
  /* If the input is not quantised, LiteRT uses the stored value and ignores its scale. */
  if (!rp_type_in(output->type, RP_QUANTIZED_TYPES) || !context->inputs[INPUT]->quantization)
    return RP_OK;
  return rp_expect_same_quantization(value, "the padding value", output);
}

static rp_status infer_pad(rp_op_context *context) {
  const rp_tensor *value = value_of(context);
  if (value) RP_TRY(rp_expect_item(value, "the padding value", context->inputs[INPUT]));
  return infer_padded_shape(context);
}

static rp_status pad_with_value(rp_op_context *context) {
  const pad *self = context->state;
  const rp_tensor *value = value_of(context);
  rp_pad_box(context, context->outputs[0], context->inputs[INPUT], self->spans,
             value ? value->data : &self->zero);
  return RP_OK;
}

static rp_status invoke_pad(rp_op_context *context) {
  return rp_move_elements(context, pad_with_value);
}

/* Copies a box into output 0. With `into`, it adds a device action instead of copying now. */
static rp_status copy_box(rp_op_context *context, rp_lowering *into, const rp_tensor *from,
                          const rp_span *spans) {
  const rp_tensor *to = context->outputs[0];
  rp_strided_copy copy;
  rp_plan_box(&copy, to->type, &to->shape, &from->shape, spans);
  if (into) return rp_lower_copy(context, into, &copy, to, from);
  rp_run_copy(context, &copy, to->data, from->data);
  return RP_OK;
}

static rp_status lower_pad(rp_op_context *context, rp_lowering *into) {
  const pad *self = context->state;
  const rp_tensor *value = context->inputs[VALUE];
  RP_SUPPORT(!value || value->is_constant, "the padding value is not a constant");
  RP_TRY(rp_lower_fill(context, into, value ? value->data : &self->zero));
  return copy_box(context, into, context->inputs[INPUT], self->spans);
}

static bool pads_with_zeros(const rp_op_context *context) {
  const rp_tensor *input = context->inputs[INPUT], *value = value_of(context),
                  *output = context->outputs[0];
  rp_item zero;
  if (!rp_type_in(input->type, RP_PLAIN_TYPES) || input->type != output->type ||
      input->scale != output->scale || input->zero_point != output->zero_point)
    return false;
  return !value ||
         (value->is_constant && value->type == input->type && rp_count(value) == 1 &&
          rp_zero_item(output, &zero) == RP_OK && memcmp(value->data, &zero, value->bytes) == 0);
}

/* This may run before infer. Paddings for four axes imply rank 4, which infer enforces. */
static rp_meaning describe_pad(const rp_op_context *context) {
  enum { BATCH, HEIGHT, WIDTH, DEPTH, IMAGE_RANK };
  const rp_tensor *paddings = context->inputs[PADDINGS];
  const rp_meaning other = {.kind = RP_MEANS_OTHER};
  if (!paddings->is_constant || !pads_with_zeros(context) ||
      rp_expect_paddings(paddings, "the paddings", IMAGE_RANK) != RP_OK)
    return other;
  rp_meaning meaning = {.kind = RP_MEANS_PADDING};
  for (size_t axis = 0; axis < IMAGE_RANK; axis++) {
    const int32_t before = (int32_t)rp_integer_at(paddings, 2 * axis),
                  after = (int32_t)rp_integer_at(paddings, 2 * axis + 1);
    if (axis == HEIGHT || axis == WIDTH) {
      meaning.padding.before[axis - HEIGHT] = before;
      meaning.padding.after[axis - HEIGHT] = after;
    } else if (before != 0 || after != 0) {
      return other;
    }
  }
  return meaning;
}

/* Returns a view of an interval of rows. */
static rp_tensor view_rows(const rp_tensor *whole, rp_interval rows) {
  rp_tensor part = *whole;
  part.data = (char *)whole->data + rows.first * (whole->bytes / rp_row_count(whole));
  part.shape.dims[0] = 1;
  part.shape.dims[rp_row_axes(&whole->shape) - 1] = (int32_t)(rows.end - rows.first);
  return part;
}

static void pad_tile(const rp_op_context *context, rp_interval rows) {
  const pad *self = context->state;
  const rp_tensor from = view_rows(context->inputs[INPUT], rows),
                  to = view_rows(context->outputs[0], rows), *value = value_of(context);
  rp_span spans[RP_MAX_RANK];
  memcpy(spans, self->spans, sizeof spans);
  for (int axis = 0; axis < rp_row_axes(&to.shape); axis++) spans[axis].count = to.shape.dims[axis];
  rp_pad_box(context, &to, &from, spans, value ? value->data : &self->zero);
}

/* Tiling is possible only if the padding adds no rows, as when it adds channels. */
static rp_tiling find_pad_tiling(rp_op_context *context) {
  const rp_tensor *output = context->outputs[0];
  if (output->shape.rank < 2 || rp_row_count(output) != rp_row_count(context->inputs[INPUT]))
    return (rp_tiling){0};
  return (rp_tiling){
      .run = pad_tile, .inputs = RP_INPUT(INPUT), .cycles = (double)output->bytes / 8};
}

#define PAD_OPERATOR(NAME)                                                        \
  {                                                                               \
    .op = {.name = #NAME,                                                         \
           .inputs = "input; paddings; constant_values?",                         \
           .outputs = "output",                                                   \
           .state_size = sizeof(pad),                                             \
           .init = init_pad,                                                      \
           .infer = infer_pad,                                                    \
           .invoke = invoke_pad},                                                 \
    .describe = describe_pad, .lower = lower_pad, .find_tiling = find_pad_tiling, \
    .types = RP_DATA_TYPES, .shape_inputs = RP_INPUT(PADDINGS),                   \
  }

const rp_operator rp_op_pad = PAD_OPERATOR(PAD);
const rp_operator rp_op_padv2 = PAD_OPERATOR(PADV2);

static rp_status init_mirror_pad(rp_op_context *context) {
  const int mode = rp_fb_byte(rp_builtin_options(context, RP_OPTIONS_MIRROR_PAD), 0, REFLECT);
  RP_CHECK(mode == REFLECT || mode == SYMMETRIC, "its mode is the unknown number %d", mode);
  ((pad *)context->state)->skipped = mode == REFLECT;
  if (!rp_type_in(context->inputs[INPUT]->type, RP_QUANTIZED_TYPES)) return RP_OK;
  return rp_expect_same_quantization(context->inputs[INPUT], "the input", context->outputs[0]);
}

static rp_status infer_mirror_pad(rp_op_context *context) {
  const pad *self = context->state;
  const rp_shape *shape = &context->inputs[INPUT]->shape;
  RP_TRY(infer_padded_shape(context));
  for (int i = 0; i < 2 * shape->rank; i++) {
    const int64_t padding = rp_integer_at(context->inputs[PADDINGS], (size_t)i);
    RP_CHECK(padding == 0 || padding <= shape->dims[i / 2] - self->skipped,
             "padding %lld is more than axis %d of shape %s can mirror", (long long)padding, i / 2,
             RP_SHAPE_TEXT(shape));
  }
  return RP_OK;
}

/* Grows the finished part of the output by one axis at a time, from the last. */
static rp_status mirror(rp_op_context *context, rp_lowering *into) {
  const pad *self = context->state;
  const rp_tensor *output = context->outputs[0];
  const int step = self->repeats_edge ? 0 : -1;
  RP_TRY(copy_box(context, into, context->inputs[INPUT], self->spans));
  rp_span done[RP_MAX_RANK];
  for (int axis = 0; axis < output->shape.rank; axis++) {
    const int64_t first = self->spans[axis].to.first;
    done[axis] = rp_span_of(self->spans[axis].count, first, first);
  }
  for (int axis = output->shape.rank - 1; axis >= 0; axis--) {
    const int64_t first = done[axis].to.first, end = first + done[axis].count;
    const int64_t length = output->shape.dims[axis];
    done[axis] = (rp_span){
        first, {self->repeats_edge ? first : 2 * first - 1 + self->skipped, step}, {0, 1}};
    RP_TRY(copy_box(context, into, output, done));
    done[axis] = (rp_span){length - end, {end - 1 - self->skipped, step}, {end, 1}};
    RP_TRY(copy_box(context, into, output, done));
    done[axis] = rp_span_of(length, 0, 0);
  }
  return RP_OK;
}

static rp_status run_mirror(rp_op_context *context) { return mirror(context, NULL); }

static rp_status invoke_mirror_pad(rp_op_context *context) {
  return rp_move_elements(context, run_mirror);
}

const rp_operator rp_op_mirror_pad = {
    .op = {.name = "MIRROR_PAD",
           .inputs = "input; paddings",
           .outputs = "output",
           .state_size = sizeof(pad),
           .init = init_mirror_pad,
           .infer = infer_mirror_pad,
           .invoke = invoke_mirror_pad},
    .lower = mirror,
    .types = RP_DATA_TYPES,
    .shape_inputs = RP_INPUT(PADDINGS),
};

static rp_status infer_edge_pad(rp_op_context *context) {
  ((pad *)context->state)->repeats_edge = true;
  RP_CHECK(rp_count(context->inputs[INPUT]) > 0, "the input is empty, so it has no edge");
  return infer_padded_shape(context);
}

const rp_operator rp_op_edge_pad = {
    .op = {.name = "Redpoll>EdgePad",
           .attrs = "T: type; Tpaddings: {int32, int64}",
           .inputs = "input: T; paddings: Tpaddings",
           .outputs = "output: T",
           .state_size = sizeof(pad),
           .infer = infer_edge_pad,
           .invoke = invoke_mirror_pad},
    .lower = mirror,
    .types = RP_PLAIN_TYPES,
    .shape_inputs = RP_INPUT(PADDINGS),
    .notes = "As PAD, but with copies of the nearest element.",
};
