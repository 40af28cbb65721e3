/* The steps of TensorFlow Lite Micro's audio front end that keep no state. All are in fixed point,
 * and give its bits. */
#include <math.h>

#include "ops/portable/portable.h"

/* The number of binary digits. */
static int width_of(uint32_t value) { return value ? 32 - __builtin_clz(value) : 0; }

static rp_status invoke_window(rp_op_context *context) {
  const rp_tensor *input = context->inputs[0], *weights = context->inputs[1];
  const size_t count = rp_count(input), size = rp_count(weights);
  const int16_t *samples = input->data, *factors = weights->data;
  int16_t *output = context->outputs[0]->data;
  int32_t shift;
  RP_TRY(rp_read_bounded(context, "shift", 0, 31, &shift));
  RP_OP_CHECK(context, size > 0 && count % size == 0, "%zu samples are no frames of %zu", count,
              size);
  for (size_t first = 0; first < count; first += size) {
    for (size_t i = 0; i < size; i++)
      output[first + i] =
          (int16_t)RP_CLAMP(samples[first + i] * factors[i] >> shift, INT16_MIN, INT16_MAX);
  }
  return RP_OK;
}

static rp_status infer_auto_scale(rp_op_context *context) {
  RP_TRY(rp_infer_same_shape(context));
  return rp_op_set_shape(context, 1, &(rp_shape){0});
}

/* Shifts the samples up as far as the largest allows. */
static rp_status invoke_auto_scale(rp_op_context *context) {
  const int16_t *samples = context->inputs[0]->data;
  const size_t count = rp_count(context->inputs[0]);
  int32_t largest = 0;
  for (size_t i = 0; i < count; i++) largest = RP_MAX(largest, RP_MAX(samples[i], -samples[i]));
  const int shift = largest ? RP_MAX(15 - width_of((uint32_t)largest), 0) : 0;
  for (size_t i = 0; i < count; i++)
    ((int16_t *)context->outputs[0]->data)[i] = (int16_t)(samples[i] * (1 << shift));
  *(int32_t *)context->outputs[1]->data = shift;
  return RP_OK;
}

static rp_status infer_energy(rp_op_context *context) {
  RP_TRY(rp_op_expect_rank(context, 0, 1));
  const int32_t parts = rp_tensor_dim(context->inputs[0], 0);
  return rp_op_set_shape(context, 0, &(rp_shape){1, {parts < 0 ? parts : parts / 2}});
}

static rp_status invoke_energy(rp_op_context *context) {
  const int16_t *parts = context->inputs[0]->data;
  const int32_t bins = context->outputs[0]->shape.dims[0];
  int32_t first, end;
  RP_TRY(rp_read_bounded(context, "start_index", 0, bins, &first));
  RP_TRY(rp_read_bounded(context, "end_index", first, bins, &end));
  for (int32_t i = 0; i < bins; i++, parts += 2) {
    ((uint32_t *)context->outputs[0]->data)[i] =
        i < first || i >= end ? 0
                              : (uint32_t)(parts[0] * parts[0]) + (uint32_t)(parts[1] * parts[1]);
  }
  return RP_OK;
}

static rp_status infer_filter_bank(rp_op_context *context) {
  rp_shape shape = {1, {0}};
  RP_TRY(rp_read_bounded(context, "num_channels", 0, INT16_MAX, &shape.dims[0]));
  return rp_op_set_shape(context, 0, &shape);
}

/* Triangular filters overlap by half, so each band of bins is the falling side of one channel and
 * the rising side of the next. */
static rp_status invoke_filter_bank(rp_op_context *context) {
  enum { ENERGIES, FALLING, RISING, FIRST_BINS, FIRST_WEIGHTS, WIDTHS };
  const rp_tensor *const *inputs = context->inputs;
  const size_t channels = rp_count(context->outputs[0]),
               weight_count = RP_MIN(rp_count(inputs[FALLING]), rp_count(inputs[RISING]));
  uint64_t *sums = context->outputs[0]->data;
  for (int i = FIRST_BINS; i <= WIDTHS; i++)
    RP_OP_CHECK(context, rp_count(inputs[i]) > channels, "input %d must describe %zu bands", i,
                channels + 1);
  for (size_t band = 0; band <= channels; band++) {
    const int64_t bin = rp_integer_at(inputs[FIRST_BINS], band),
                  weight = rp_integer_at(inputs[FIRST_WEIGHTS], band);
    /* A band may be padded with weights of 0, beyond the last bin. */
    const int64_t width =
        RP_MIN(rp_integer_at(inputs[WIDTHS], band), (int64_t)rp_count(inputs[ENERGIES]) - bin);
    RP_OP_CHECK(context, bin >= 0 && weight >= 0 && weight + width <= (int64_t)weight_count,
                "band %zu lies outside the weights", band);
    if (band < channels) sums[band] = 0;
    for (int64_t i = 0; i < width; i++) {
      const uint64_t energy = ((const uint32_t *)inputs[ENERGIES]->data)[bin + i];
      if (band > 0)
        sums[band - 1] += energy * (uint64_t)((const int16_t *)inputs[FALLING]->data)[weight + i];
      if (band < channels)
        sums[band] += energy * (uint64_t)((const int16_t *)inputs[RISING]->data)[weight + i];
    }
  }
  return RP_OK;
}

/* To the nearest, but the root of 32 bits has at most 16. */
static uint32_t square_root(uint64_t square) {
  uint64_t root = RP_MIN((uint64_t)sqrt((double)square), UINT32_MAX);
  root -= root * root > square;
  root += square - root * root > root;
  return (uint32_t)RP_MIN(root, square >> 32 ? UINT32_MAX : UINT16_MAX);
}

static rp_status invoke_square_root(rp_op_context *context) {
  const rp_tensor *shift = context->inputs[1];
  RP_OP_CHECK(context, rp_count(shift) == 1 && (uint64_t)rp_integer_at(shift, 0) < 32,
              "the shift must be one number from 0 to 31");
  for (size_t i = 0; i < rp_count(context->inputs[0]); i++)
    ((uint32_t *)context->outputs[0]->data)[i] =
        square_root(((const uint64_t *)context->inputs[0]->data)[i]) >> rp_integer_at(shift, 0);
  return RP_OK;
}

/* The table has the gains of 0, 1 and 2, and then a parabola for each octave, four entries apart.
 */
enum { GAIN_TABLE_LENGTH = 4 * 32 - 3 };

static uint32_t gain_for(uint32_t noise, const int16_t *table) {
  if (noise <= 2) return (uint32_t)table[noise];
  const int width = width_of(noise);
  const int16_t *terms = table + (ptrdiff_t)4 * width - 6;
  const int64_t place = (int64_t)(((uint64_t)noise << 11 >> width) % 1024);
  return (uint32_t)(int16_t)(terms[0] +
                             ((((terms[2] * place >> 5) + (int64_t)terms[1] * 32) * place +
                               (1 << 14)) >>
                              15));
}

/* Per-channel amplitude normalisation. The ratio to the noise has 12 fractional bits and the
 * result 6. It grows as a square up to 2, and in a straight line from there. */
static rp_status invoke_pcan(rp_op_context *context) {
  enum { SIGNAL, NOISE, TABLE };
  const rp_tensor *const *inputs = context->inputs;
  int32_t shift;
  RP_TRY(rp_read_bounded(context, "snr_shift", 0, 63, &shift));
  RP_OP_CHECK(context,
              rp_count(inputs[NOISE]) == rp_count(inputs[SIGNAL]) &&
                  rp_count(inputs[TABLE]) >= GAIN_TABLE_LENGTH,
              "it needs the noise of each channel, and a table of %d gains", GAIN_TABLE_LENGTH);
  for (size_t i = 0; i < rp_count(inputs[SIGNAL]); i++) {
    const uint64_t gain = gain_for(((const uint32_t *)inputs[NOISE]->data)[i], inputs[TABLE]->data);
    const uint32_t ratio = (uint32_t)(((const uint32_t *)inputs[SIGNAL]->data)[i] * gain >> shift);
    ((uint32_t *)context->outputs[0]->data)[i] =
        ratio < 2 << 12 ? ratio * ratio >> 20 : (ratio >> 6) - (1 << 6);
  }
  return RP_OK;
}

/* How far log2(1 + x) lies above x at the start of one of 128 segments, with 16 fractional bits. */
static int32_t bulge(int32_t segment) {
  return (int32_t)lround(65536 * (log2(1 + segment / 128.0) - segment / 128.0));
}

/* The natural logarithm with 16 fractional bits. Within a segment it moves by only 1/128 of the way
 * to the next, as Micro's does. */
static uint32_t logarithm(uint32_t value) {
  enum { LOG_OF_2 = 45426, SEGMENT = 512 };
  const int octave = width_of(value) - 1;
  const int32_t fraction = (int32_t)(((uint64_t)value << 16 >> octave) % 65536),
                low = bulge(fraction / SEGMENT);
  const int32_t binary = (octave << 16) + fraction + low +
                         ((bulge(fraction / SEGMENT + 1) - low) * (fraction % SEGMENT) >> 16);
  return (uint32_t)(((uint64_t)binary * LOG_OF_2 + (1 << 15)) >> 16);
}

static rp_status invoke_log(rp_op_context *context) {
  int32_t scale, shift;
  RP_TRY(rp_read_bounded(context, "output_scale", 0, INT32_MAX, &scale));
  RP_TRY(rp_read_bounded(context, "input_correction_bits", 0, 31, &shift));
  for (size_t i = 0; i < rp_count(context->inputs[0]); i++) {
    const uint32_t value = ((const uint32_t *)context->inputs[0]->data)[i] << shift;
    const uint32_t scaled = value > 1 ? (logarithm(value) * (uint32_t)scale + (1 << 15)) >> 16 : 0;
    ((int16_t *)context->outputs[0]->data)[i] = (int16_t)RP_MIN(scaled, INT16_MAX);
  }
  return RP_OK;
}

#define OPERATOR(op_name, type, declared_attrs, declared_inputs, declared_outputs, shapes, values) \
  {                                                                                                \
    .op = {.size = sizeof(rp_op),                                                                  \
           .name = (op_name),                                                                      \
           .attrs = (declared_attrs),                                                              \
           .inputs = (declared_inputs),                                                            \
           .outputs = (declared_outputs),                                                          \
           .infer = (shapes),                                                                      \
           .invoke = (values)},                                                                    \
    .types = RP_T(type)                                                                            \
  }

const rp_operator rp_op_signal_window =
    OPERATOR("SignalWindow", INT16, "shift: int", "input: int16; weights: int16", "output: int16",
             rp_infer_same_shape, invoke_window);
const rp_operator rp_op_signal_auto_scale =
    OPERATOR("SignalFftAutoScale", INT16, NULL, "input: int16", "output: int16; scale_bits: int32",
             infer_auto_scale, invoke_auto_scale);
const rp_operator rp_op_signal_energy =
    OPERATOR("SignalEnergy", INT16, "start_index: int; end_index: int", "input: int16",
             "output: uint32", infer_energy, invoke_energy);
const rp_operator rp_op_signal_filter_bank = OPERATOR(
    "SignalFilterBank", UINT32, "num_channels: int",
    "input: uint32; weights: int16; unweights: int16; first_bins: int16; first_weights: int16; "
    "widths: int16",
    "output: uint64", infer_filter_bank, invoke_filter_bank);
const rp_operator rp_op_signal_square_root =
    OPERATOR("SignalFilterBankSquareRoot", UINT64, NULL, "input: uint64; scale_bits: int32",
             "output: uint32", rp_infer_same_shape, invoke_square_root);
const rp_operator rp_op_signal_pcan =
    OPERATOR("SignalPCAN", UINT32, "snr_shift: int", "input: uint32; noise: uint32; gains: int16",
             "output: uint32", rp_infer_same_shape, invoke_pcan);
const rp_operator rp_op_signal_log =
    OPERATOR("SignalFilterBankLog", UINT32, "output_scale: int; input_correction_bits: int",
             "input: uint32", "output: int16", rp_infer_same_shape, invoke_log);
