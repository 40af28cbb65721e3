/* STRIDED_SLICE and TensorFlow's StridedSlice: NumPy's basic indexing. Entry i of begin, end and
 * strides is a range, unless bit i of a mask makes it an ellipsis, a new axis or a single index. */
#include "ops/array/lowered_moves.h"

enum { INPUT, BEGIN, END, STRIDES };
enum { MAX_ENTRIES = 31 };

typedef struct strided_slice {
  rp_strided_copy copy;
  uint32_t begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_mask;
  bool end_is_offset; /* `end` is relative to `begin` */
  bool is_strict;     /* rejects what TensorFlow rejects, even if LiteRT accepts it */
} strided_slice;

static rp_status init(rp_op_context *context) {
  enum { BEGIN_MASK, END_MASK, ELLIPSIS_MASK, NEW_AXIS_MASK, SHRINK_AXIS_MASK, OFFSET };
  strided_slice *self = context->state;
  const rp_fb_table options = rp_builtin_options(context, RP_OPTIONS_STRIDED_SLICE);
  self->begin_mask = (uint32_t)rp_fb_int32(options, BEGIN_MASK, 0);
  self->end_mask = (uint32_t)rp_fb_int32(options, END_MASK, 0);
  self->ellipsis_mask = (uint32_t)rp_fb_int32(options, ELLIPSIS_MASK, 0);
  self->new_axis_mask = (uint32_t)rp_fb_int32(options, NEW_AXIS_MASK, 0) & ~self->ellipsis_mask;
  self->shrink_mask = (uint32_t)rp_fb_int32(options, SHRINK_AXIS_MASK, 0);
  self->end_is_offset = rp_fb_bool(options, OFFSET, false);
  return RP_OK;
}

static rp_status init_flex(rp_op_context *context) {
  strided_slice *self = context->state;
  const struct {
    const char *name;
    uint32_t *bits;
  } masks[] = {{"begin_mask", &self->begin_mask},
               {"end_mask", &self->end_mask},
               {"ellipsis_mask", &self->ellipsis_mask},
               {"new_axis_mask", &self->new_axis_mask},
               {"shrink_axis_mask", &self->shrink_mask}};
  for (size_t i = 0; i < RP_LENGTH(masks); i++) {
    int64_t value;
    RP_TRY(rp_op_attr_int(context, masks[i].name, &value));
    *masks[i].bits = (uint32_t)value;
  }
  self->new_axis_mask &= ~self->ellipsis_mask;
  /* In TensorFlow a single index always comes from begin. */
  self->begin_mask &= ~self->shrink_mask;
  self->is_strict = true;
  return RP_OK;
}

static bool has(uint32_t mask, int entry) { return mask >> entry & 1; }

/* One pass over the entries. */
typedef struct reader {
  const strided_slice *self;
  const rp_tensor *const *inputs;
  bool has_runtime_data; /* true in invoke; in infer only constants can be read */
  int axis;              /* the next axis of the input */
  rp_span spans[RP_MAX_RANK];
  rp_shape shape; /* of the result; RP_UNKNOWN where it depends on data that cannot be read */
} reader;

static bool can_read(const reader *r, int input, uint32_t mask, int entry) {
  return r->has_runtime_data || r->inputs[input]->is_constant || has(mask, entry);
}

/* All values beyond the longest possible axis are equivalent. Clamping them prevents overflow. */
static int64_t value_at(const reader *r, int input, int entry) {
  const int64_t limit = (int64_t)1 << 32, value = rp_integer_at(r->inputs[input], (size_t)entry);
  return RP_CLAMP(value, -limit, limit);
}

static int32_t next_length(const reader *r) { return r->inputs[INPUT]->shape.dims[r->axis]; }

static int64_t from_start(int64_t index, int32_t length) {
  return index < 0 ? index + length : index;
}

static rp_status add_dimension(reader *r, int64_t length) {
  RP_SUPPORT(r->shape.rank < RP_MAX_RANK, "the result's rank is above the limit of %d",
             RP_MAX_RANK);
  r->shape.dims[r->shape.rank++] = (int32_t)length;
  return RP_OK;
}

static rp_status take_whole_axes(reader *r, int end) {
  for (; r->axis < end; r->axis++) {
    r->spans[r->axis] = rp_span_of(next_length(r), 0, 0);
    RP_TRY(add_dimension(r, next_length(r)));
  }
  return RP_OK;
}

static rp_status take_index(reader *r, int entry, int64_t stride) {
  RP_CHECK(!r->self->is_strict || stride > 0, "entry %d is a single index, but its stride is %lld",
           entry, (long long)stride);
  if (!can_read(r, BEGIN, r->self->begin_mask, entry)) return RP_OK;
  const int32_t length = next_length(r);
  const int64_t outermost = stride > 0 ? 0 : -1;
  const int64_t index = has(r->self->begin_mask, entry) ? outermost : value_at(r, BEGIN, entry);
  RP_CHECK(index >= -length && index < length, "index %lld is out of range for axis %d of shape %s",
           (long long)index, r->axis, RP_SHAPE_TEXT(&r->inputs[INPUT]->shape));
  r->spans[r->axis] = rp_span_of(1, from_start(index, length), 0);
  return RP_OK;
}

static rp_status take_range(reader *r, int entry, int64_t stride) {
  const strided_slice *self = r->self;
  if (!can_read(r, BEGIN, self->begin_mask, entry) || !can_read(r, END, self->end_mask, entry))
    return add_dimension(r, RP_UNKNOWN);
  const int32_t length = next_length(r);
  const int64_t low = stride > 0 ? 0 : -1, high = low + length;
  int64_t begin = stride > 0 ? low : high, end = stride > 0 ? high : low;
  if (!has(self->begin_mask, entry)) begin = from_start(value_at(r, BEGIN, entry), length);
  begin = RP_CLAMP(begin, low, high);
  if (!has(self->end_mask, entry)) {
    const int64_t stored = value_at(r, END, entry);
    end = self->end_is_offset ? begin + stored : from_start(stored, length);
  }
  end = RP_CLAMP(end, low, high);
  const int64_t distance = stride > 0 ? end - begin : begin - end, step = RP_MAX(stride, -stride);
  const int64_t count = distance > 0 ? (distance - 1) / step + 1 : 0;
  r->spans[r->axis] = (rp_span){count, {begin, stride}, {0, 1}};
  return add_dimension(r, count);
}

static rp_status take_entry(reader *r, int entry, int count) {
  const strided_slice *self = r->self;
  const int rank = r->inputs[INPUT]->shape.rank;
  if (has(self->new_axis_mask, entry)) return add_dimension(r, 1);
  if (has(self->ellipsis_mask, entry)) {
    const uint32_t later = ((1U << count) - 1) & ~((2U << entry) - 1);
    RP_CHECK(!(self->ellipsis_mask & later), "ellipsis_mask %u has more than one ellipsis",
             self->ellipsis_mask);
    const int indexed = __builtin_popcount(later & ~self->new_axis_mask);
    RP_CHECK(indexed <= rank - r->axis, "%d entries follow the ellipsis, but only %d axes", indexed,
             rank - r->axis);
    return take_whole_axes(r, rank - indexed);
  }
  RP_CHECK(!self->is_strict || r->axis < rank, "entry %d has no axis left in shape %s", entry,
           RP_SHAPE_TEXT(&r->inputs[INPUT]->shape));
  /* LiteRT ignores entries beyond the rank. */
  if (r->axis == rank) return RP_OK;
  const int64_t stride = value_at(r, STRIDES, entry);
  RP_CHECK(stride != 0, "stride %d is 0", entry);
  RP_TRY((has(self->shrink_mask, entry) ? take_index : take_range)(r, entry, stride));
  r->axis++;
  return RP_OK;
}

static bool has_constant_bounds(const rp_op_context *context) {
  return context->inputs[BEGIN]->is_constant && context->inputs[END]->is_constant;
}

/* Gives the result's shape, and plans the copy if everything can be read. */
static rp_status plan_slice(rp_op_context *context, bool has_runtime_data, const int *order,
                            rp_shape *shape) {
  strided_slice *self = context->state;
  const rp_tensor *input = context->inputs[INPUT];
  /* An initialiser would zero every span, which is slow for a small slice in a loop body. */
  reader r;
  r.self = self;
  r.inputs = context->inputs;
  r.has_runtime_data = has_runtime_data;
  r.axis = 0;
  r.shape = (rp_shape){0};
  const int count = context->inputs[BEGIN]->shape.dims[0];
  for (int entry = 0; entry < count; entry++) RP_TRY(take_entry(&r, entry, count));
  RP_TRY(take_whole_axes(&r, input->shape.rank));
  if (has_runtime_data || has_constant_bounds(context))
    rp_plan_slice(&self->copy, input, r.spans, order);
  *shape = r.shape;
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  const int count = (int)rp_count(context->inputs[BEGIN]);
  RP_SUPPORT(count <= MAX_ENTRIES, "begin has %d entries, above the limit of %d", count,
             MAX_ENTRIES);
  RP_TRY(rp_expect_integers(context->inputs[BEGIN], "begin", count));
  RP_TRY(rp_expect_integers(context->inputs[END], "end", count));
  RP_TRY(rp_expect_integers(context->inputs[STRIDES], "strides", count));
  rp_shape shape;
  RP_TRY(plan_slice(context, false, NULL, &shape));
  return rp_op_set_output(context, 0, context->inputs[INPUT]->type, &shape);
}

static rp_status invoke(rp_op_context *context) {
  if (!has_constant_bounds(context)) {
    rp_shape shape;
    RP_TRY(plan_slice(context, true, NULL, &shape));
    RP_TRY(rp_resize_dynamic_output(context, &shape));
  }
  return rp_invoke_copy(context);
}

static bool reorder(rp_op_context *context, const int *order, bool applies) {
  const strided_slice *self = context->state;
  rp_shape shape;
  return has_constant_bounds(context) && !self->new_axis_mask && !self->shrink_mask &&
         (!applies || plan_slice(context, false, order, &shape) == RP_OK);
}

const rp_operator rp_op_strided_slice = {
    .op = {.name = "STRIDED_SLICE",
           .inputs = "input; begin; end; strides",
           .outputs = "output",
           .state_size = sizeof(strided_slice),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .lower = rp_lower_planned_copy,
    .reorder = reorder,
    .types = RP_DATA_TYPES,
    .flags = RP_OP_CHECKS_EMPTY,
    .shape_inputs = RP_INPUT(STRIDES),
    .notes = "Ranges are clipped to the axis, but a single index outside it is an error.",
};

const rp_operator rp_op_flex_strided_slice = {
    .op = {.name = "StridedSlice",
           .attrs =
               "T: type; Index: {int16, int32, int64}; begin_mask: int = 0; end_mask: int = 0; "
               "ellipsis_mask: int = 0; new_axis_mask: int = 0; shrink_axis_mask: int = 0",
           .inputs = "input: T; begin: Index; end: Index; strides: Index",
           .outputs = "output: T",
           .state_size = sizeof(strided_slice),
           .init = init_flex,
           .infer = infer,
           .invoke = invoke},
    .lower = rp_lower_planned_copy,
    .reorder = reorder,
    .types = RP_PLAIN_TYPES | RP_T(STRING),
    .flags = RP_OP_CHECKS_EMPTY,
    .shape_inputs = RP_INPUT(STRIDES),
};
