/* The operators of TensorFlow Lite Micro's audio front end that remember earlier calls. Their
 * memory is a resource, so that a reset of the interpreter clears it. So does another shape of the
 * input. */
#include "ops/portable/portable.h"
#include "ops/support/builtin.h"

typedef struct history {
  void *data;
  size_t bytes;
  size_t filled; /* how many samples wait in each row */
} history;

static void release(void *object) { rp_free(((history *)object)->data); }

static const rp_resource_kind history_kind = {"history of a stream", sizeof(history), release};

/* A new history holds zeros, of which `filled` count. */
static rp_status open_history(rp_op_context *context, size_t bytes, size_t filled,
                              history **opened) {
  const int key[] = {rp_node_of(context)->origin.subgraph, rp_node_of(context)->origin.number};
  void *found;
  RP_TRY(rp_resource_open(&rp_environment_of(context)->resources, &history_kind,
                          (rp_string){(const char *)key, sizeof key}, &found));
  history *self = *opened = found;
  if (self->data && self->bytes == bytes) return RP_OK;
  rp_free(self->data);
  *self = (history){rp_allocate_zeroed(rp_size_add(bytes, 1), 1), bytes, filled};
  RP_HAVE(self->data);
  return RP_OK;
}

/* ---- SignalDelay, SignalFramer and SignalStacker ---- */

enum { DELAY, FRAMER, STACKER };

/* Each is a queue for every row. It takes `taken` samples at a time and, whenever it holds `size`,
 * gives those and drops `step`. */
typedef struct queue {
  int32_t taken, size, step;
  int32_t zeros, copies; /* what it starts with: silence, or more of the first samples */
  size_t rows, turns;
} queue;

static rp_status fit_delay(rp_op_context *context, queue *self, rp_shape *shape) {
  self->taken = self->size = self->step = shape->dims[shape->rank - 1];
  return rp_read_bounded(context, "delay_length", 0, INT32_MAX, &self->zeros);
}

static rp_status fit_framer(rp_op_context *context, queue *self, rp_shape *shape) {
  bool prefills;
  RP_TRY(rp_op_attr_bool(context, "prefill", &prefills));
  RP_TRY(rp_read_bounded(context, "frame_size", 1, INT32_MAX, &self->size));
  RP_TRY(rp_read_bounded(context, "frame_step", 1, self->size, &self->step));
  int32_t *length = &shape->dims[shape->rank - 1];
  RP_CHECK(*length % self->step == 0, "%d samples are no multiple of frame_step, %d", *length,
           self->step);
  self->taken = self->step;
  self->zeros = prefills ? self->size - self->step : 0;
  self->turns = (size_t)(*length /= self->step);
  return rp_shape_append(shape, self->size);
}

static rp_status fit_stacker(rp_op_context *context, queue *self, rp_shape *shape) {
  enum { MAX_CONTEXT = 1 << 20 };
  int32_t later, step;
  RP_TRY(rp_read_bounded(context, "num_channels", 1, INT32_MAX, &self->taken));
  RP_TRY(rp_read_bounded(context, "stacker_left_context", 0, MAX_CONTEXT, &self->copies));
  RP_TRY(rp_read_bounded(context, "stacker_right_context", 0, MAX_CONTEXT, &later));
  RP_TRY(rp_read_bounded(context, "stacker_step", 1, self->copies + later + 1, &step));
  RP_TRY(rp_expect_count(context->inputs[0], "the input", (size_t)self->taken));
  *shape = (rp_shape){0};
  RP_TRY(rp_shape_append(shape, (int64_t)self->taken * (self->copies + later + 1)));
  self->rows = 1;
  self->size = shape->dims[0];
  self->step = self->taken * step;
  return RP_OK;
}

static rp_status infer_queue(rp_op_context *context) {
  static rp_status (*const fits[])(rp_op_context *, queue *, rp_shape *) = {fit_delay, fit_framer,
                                                                            fit_stacker};
  queue *self = context->state;
  rp_shape shape = context->inputs[0]->shape;
  RP_CHECK(shape.rank > 0, "the input is a scalar");
  *self = (queue){.rows = rp_shape_span(&shape, 0, shape.rank - 1), .turns = 1};
  RP_TRY(fits[rp_variant(context)](context, self, &shape));
  if (context->output_count == 2) RP_TRY(rp_op_set_shape(context, 1, &(rp_shape){0}));
  return rp_op_set_shape(context, 0, &shape);
}

/* A frame that is not complete yet is zeros, and clears the second output. */
static rp_status invoke_queue(rp_op_context *context) {
  const queue *self = context->state;
  const size_t taken = (size_t)self->taken, size = (size_t)self->size,
               room = rp_size_add(size + taken, (size_t)self->zeros);
  history *kept;
  RP_TRY(open_history(context,
                      rp_size_multiply(rp_size_multiply(self->rows, room), sizeof(int16_t)),
                      SIZE_MAX, &kept));
  const int16_t *input = context->inputs[0]->data;
  int16_t *output = context->outputs[0]->data;
  const bool is_new = kept->filled > room - taken;
  const size_t before = is_new ? (size_t)self->zeros : kept->filled;
  bool is_complete = true;
  for (size_t row = 0; taken > 0 && row < self->rows; row++) {
    int16_t *waiting = (int16_t *)kept->data + row * room;
    kept->filled = before;
    for (size_t turn = 0; turn < self->turns; turn++, input += taken, output += size) {
      for (int32_t copy = is_new ? self->copies : 0; copy >= 0; copy--, kept->filled += taken)
        memcpy(waiting + kept->filled, input, taken * sizeof *input);
      if (kept->filled < size) {
        memset(output, 0, size * sizeof *output);
        is_complete = false;
        continue;
      }
      memcpy(output, waiting, size * sizeof *output);
      kept->filled -= (size_t)self->step;
      memmove(waiting, waiting + self->step, kept->filled * sizeof *waiting);
    }
  }
  if (context->output_count == 2) *(bool *)context->outputs[1]->data = is_complete;
  return RP_OK;
}

/* ---- SignalOverlapAdd ---- */

static rp_status infer_overlap(rp_op_context *context) {
  int32_t *step = context->state;
  rp_shape shape = context->inputs[0]->shape;
  RP_CHECK(shape.rank >= 2, "the input %s holds no frames", RP_SHAPE_TEXT(&shape));
  RP_TRY(rp_read_bounded(context, "frame_step", 1, shape.dims[--shape.rank], step));
  shape.dims[shape.rank - 1] *= *step;
  return rp_op_set_shape(context, 0, &shape);
}

static rp_status invoke_overlap(rp_op_context *context) {
  const rp_tensor *input = context->inputs[0];
  const size_t size = (size_t)rp_tensor_dim(input, -1), frames = (size_t)rp_tensor_dim(input, -2),
               rows = rp_shape_span(&input->shape, 0, input->shape.rank - 2),
               bytes = rp_type_bytes(input->type, size),
               step = rp_type_bytes(input->type, (size_t) * (const int32_t *)context->state);
  history *kept;
  RP_TRY(open_history(context, rp_size_multiply(rows, bytes), 0, &kept));
  for (size_t frame = 0; frame < rows * frames; frame++) {
    char *sums = (char *)kept->data + frame / frames * bytes;
    for (size_t i = 0, at = frame * size; i < size; i++, at++) {
      if (input->type == RP_FLOAT32) {
        ((float *)sums)[i] += ((const float *)input->data)[at];
      } else {
        const int sum = ((int16_t *)sums)[i] + ((const int16_t *)input->data)[at];
        ((int16_t *)sums)[i] = (int16_t)RP_CLAMP(sum, INT16_MIN, INT16_MAX);
      }
    }
    memcpy((char *)context->outputs[0]->data + frame * step, sums, step);
    memmove(sums, sums + step, bytes - step);
    memset(sums + bytes - step, 0, step);
  }
  return RP_OK;
}

/* ---- SignalFilterBankSpectralSubtraction ---- */

/* The noise is a running mean of the signal, with other weights in odd channels than in even ones.
 */
typedef struct subtraction {
  int32_t new_weights[2], old_weights[2], least_share, extra_bits, weight_bits;
  bool clamps;
} subtraction;

static rp_status init_subtraction(rp_op_context *context) {
  subtraction *self = context->state;
  RP_TRY(rp_read_bounded(context, "smoothing", 0, INT32_MAX, &self->new_weights[0]));
  RP_TRY(rp_read_bounded(context, "alternate_smoothing", 0, INT32_MAX, &self->new_weights[1]));
  RP_TRY(rp_read_bounded(context, "one_minus_smoothing", 0, INT32_MAX, &self->old_weights[0]));
  RP_TRY(rp_read_bounded(context, "alternate_one_minus_smoothing", 0, INT32_MAX,
                         &self->old_weights[1]));
  RP_TRY(rp_read_bounded(context, "min_signal_remaining", 0, INT32_MAX, &self->least_share));
  RP_TRY(rp_read_bounded(context, "smoothing_bits", 0, 31, &self->extra_bits));
  RP_TRY(rp_read_bounded(context, "spectral_subtraction_bits", 0, 63, &self->weight_bits));
  return rp_op_attr_bool(context, "clamping", &self->clamps);
}

static rp_status infer_subtraction(rp_op_context *context) {
  RP_TRY(rp_infer_same_shape(context));
  return rp_op_set_shape(context, 1, &context->inputs[0]->shape);
}

static rp_status invoke_subtraction(rp_op_context *context) {
  const subtraction *self = context->state;
  const uint32_t *signal = context->inputs[0]->data;
  uint32_t *cleaned = context->outputs[0]->data, *estimates = context->outputs[1]->data;
  history *kept;
  RP_TRY(open_history(context, context->inputs[0]->bytes, 0, &kept));
  uint32_t *noise = kept->data;
  for (size_t i = 0; i < rp_count(context->inputs[0]); i++) {
    const uint32_t finer = signal[i] << self->extra_bits,
                   least = (uint32_t)(signal[i] * (uint64_t)self->least_share >> self->weight_bits);
    noise[i] = (uint32_t)((finer * (uint64_t)self->new_weights[i % 2] +
                           noise[i] * (uint64_t)self->old_weights[i % 2]) >>
                          self->weight_bits);
    const uint32_t removed = RP_MIN(noise[i], finer);
    estimates[i] = noise[i] = self->clamps ? removed : noise[i];
    cleaned[i] = RP_MAX((finer - removed) >> self->extra_bits, least);
  }
  return RP_OK;
}

#define QUEUE(op_name, kind, declared_attrs, more_outputs)           \
  {                                                                  \
    .op = {.name = (op_name),                                        \
           .attrs = (declared_attrs),                                \
           .inputs = "input: int16",                                 \
           .outputs = "output: int16" more_outputs,                  \
           .state_size = sizeof(queue),                              \
           .infer = infer_queue,                                     \
           .invoke = invoke_queue},                                  \
    .types = RP_T(INT16), .flags = RP_OP_STATEFUL, .variant = (kind) \
  }

const rp_operator rp_op_signal_delay = QUEUE("SignalDelay", DELAY, "delay_length: int", "");
const rp_operator rp_op_signal_framer = QUEUE(
    "SignalFramer", FRAMER, "frame_size: int; frame_step: int; prefill: bool", "; is_valid: bool");
const rp_operator rp_op_signal_stacker = QUEUE(
    "SignalStacker", STACKER,
    "num_channels: int; stacker_left_context: int; stacker_right_context: int; stacker_step: int",
    "; is_valid: bool");

const rp_operator rp_op_signal_overlap_add = {
    .op = {.name = "SignalOverlapAdd",
           .attrs = "frame_step: int; T: {float, int16}",
           .inputs = "input: T",
           .outputs = "output: T",
           .state_size = sizeof(int32_t),
           .infer = infer_overlap,
           .invoke = invoke_overlap},
    .types = RP_T(FLOAT32) | RP_T(INT16),
    .flags = RP_OP_STATEFUL,
};

const rp_operator rp_op_signal_subtraction = {
    .op =
        {.name = "SignalFilterBankSpectralSubtraction",
         .attrs =
             "smoothing: int; one_minus_smoothing: int; alternate_smoothing: int; "
             "alternate_one_minus_smoothing: int; min_signal_remaining: int; smoothing_bits: int; "
             "spectral_subtraction_bits: int; clamping: bool",
         .inputs = "input: uint32",
         .outputs = "output: uint32; noise: uint32",
         .state_size = sizeof(subtraction),
         .init = init_subtraction,
         .infer = infer_subtraction,
         .invoke = invoke_subtraction},
    .types = RP_T(UINT32),
    .flags = RP_OP_STATEFUL,
};
