#include "gpu/gemm_weights.h"

#include "base/half.h"
#include "gemm/arithmetic.h"
#include "gemm/weights/key.h"

enum { CHUNK_BITS = 128 };

/* ---- The layout ---- */

static bool suits_local_memory(const rp_gpu_properties *device, const rp_gemm_layout *how) {
  enum { GROUP = 128, LOCAL_BYTES = 16 * 1024, LEAST_GROUP_COLUMNS = 8 };
  const rp_gemm_problem *problem = how->problem;
  const rp_tensor *weights = problem->weights.tensor;
  /* Where local memory is only a cache, it pays only for keeping a language model's weights small.
   */
  const bool has_small_weights =
      problem->input->type == RP_FLOAT32 && weights->quantization && rp_tap_count(problem) == 1;
  return device->is_gpu && !device->wants_plain_kernels && device->largest_group >= GROUP &&
         device->local_bytes >= LOCAL_BYTES &&
         (device->has_fast_local_memory || has_small_weights) &&
         (weights->is_constant || !how->is_integer) &&
         (rp_group_count(problem) == 1 || problem->weights.columns >= LEAST_GROUP_COLUMNS);
}

/* Whether the tensor already lies by columns, with nothing to pad. */
static bool needs_no_padding(const rp_gemm_problem *problem) {
  const rp_weights_view *view = &problem->weights;
  const size_t depth = rp_tap_count(problem) * view->channels;
  ptrdiff_t stride = (ptrdiff_t)view->channels;
  for (int axis = RP_SPATIAL_AXES - 1; axis >= 0; stride *= problem->windows[axis--].size) {
    if (problem->windows[axis].size > 1 && view->tap_strides[axis] != stride) return false;
  }
  return view->first == 0 && view->channel_stride == 1 && view->channels % 4 == 0 &&
         depth * (size_t)rp_type_bits(view->tensor->type) % CHUNK_BITS == 0 &&
         (view->columns == 1 || view->column_stride == stride) &&
         (view->matrices == 1 || view->matrix_stride == stride * (ptrdiff_t)view->columns) &&
         rp_count(view->tensor) == view->matrices * view->columns * depth;
}

static void choose_column_type(rp_gemm_layout *how) {
  const rp_tensor *weights = how->problem->weights.tensor;
  const bool is_dense = needs_no_padding(how->problem);
  if (how->is_integer) {
    /* For dynamic range, early converters called int8 weights uint8; the low byte is right. */
    how->weight_offset = weights->type == RP_UINT8 && !how->is_dynamic_range ? 128 : 0;
    how->weight_zero = how->is_dynamic_range ? 0 : weights->zero_point - how->weight_offset;
    how->type = rp_type_bits(weights->type) <= 4 && !how->weight_zero ? RP_INT4 : RP_INT8;
  } else if (is_dense && rp_find_scale_runs(weights, &how->runs) &&
             how->runs.length * (size_t)rp_type_bits(weights->type) % CHUNK_BITS == 0) {
    how->type = weights->type;
  } else {
    how->runs = (rp_scale_runs){0};
    if (weights->type == RP_FLOAT16) how->type = RP_FLOAT16;
  }
  how->is_as_stored = is_dense && how->type == weights->type;
  how->channels = rp_round_up(how->channels, 4);
  how->column_length = rp_round_up(rp_tap_count(how->problem) * how->channels,
                                   CHUNK_BITS / (size_t)rp_type_bits(how->type));
}

static void choose_blocks(const rp_gpu_properties *device, rp_gemm_layout *how) {
  const rp_weights_view *view = &how->problem->weights;
  /* Groups of one channel become the columns of one matrix. */
  how->is_depthwise = !device->wants_plain_kernels && how->problem->has_groups &&
                      view->matrices > 1 && view->channels == 1 && view->columns == 1 &&
                      (view->tensor->is_constant || view->matrix_stride == 1);
  if (how->is_depthwise) {
    how->matrices = 1;
    how->columns = view->matrices;
    how->column_stride = view->matrix_stride;
  }
  const size_t widest = !device->is_gpu ? 16 : how->is_depthwise ? 4 : 8;
  how->lanes =
      device->wants_plain_kernels ? 1 : RP_CLAMP(rp_power_of_two_above(how->columns), 4, widest);
  /* Neighbours on a GPU read neighbouring vectors, so there all blocks of a channel lie together.
   * On a CPU one work-item streams through its own block. */
  how->interleaves_blocks = device->is_gpu && how->lanes > 1;
  if (!how->is_integer || !view->tensor->is_constant) return;
  how->weight_offset = how->is_dynamic_range ? 0 : view->tensor->zero_point;
  const bool fits_a_byte =
      how->is_dynamic_range || (view->tensor->type != RP_UINT8 && !how->weight_offset);
  how->type = fits_a_byte ? RP_INT8 : RP_INT16;
}

rp_gemm_layout rp_lay_out_gemm(const rp_partition *partition, const rp_action *action) {
  const rp_gpu_properties *device = &partition->device->properties;
  const rp_gemm_problem *problem = &action->gemm.problem;
  const rp_weights_view *view = &problem->weights;
  rp_gemm_layout how = {
      .problem = problem,
      .is_integer = problem->input->type != RP_FLOAT32 || action->gemm.is_dynamic_range,
      .is_dynamic_range = action->gemm.is_dynamic_range,
      .matrices = view->matrices,
      .columns = view->columns,
      .column_stride = view->column_stride,
      .channels = view->channels,
      .type = partition->allows_float16 ? RP_FLOAT16 : RP_FLOAT32};
  if (!view->tensor->is_constant) {
    how.type = rp_stored_type(partition, view->tensor);
    how.weight_zero = how.is_integer ? view->tensor->zero_point : 0;
  }
  how.is_by_columns = suits_local_memory(device, &how);
  if (!how.is_by_columns) choose_blocks(device, &how);
  if (how.is_by_columns && view->tensor->is_constant) choose_column_type(&how);
  return how;
}

/* The elements of one packed matrix. */
static size_t matrix_length(const rp_gemm_layout *how) {
  if (how->is_by_columns) return rp_size_multiply(how->columns, how->column_length);
  return rp_size_multiply(rp_round_up(how->columns, how->lanes),
                          rp_tap_count(how->problem) * how->channels);
}

void rp_describe_weights(const rp_gemm_layout *how, rp_gpu_gemm *to) {
  const rp_weights_view *view = &how->problem->weights;
  to->weight_zero = how->weight_zero;
  if (!view->tensor->is_constant) {
    to->weight_first = (int)view->first;
    to->weight_matrix = (int)view->matrix_stride;
    to->weight_block = (int)(how->column_stride * (ptrdiff_t)how->lanes);
    to->weight_column = (int)how->column_stride;
    to->weight_row = (int)view->tap_strides[RP_HEIGHT_AXIS];
    to->weight_tap = (int)view->tap_strides[RP_WIDTH_AXIS];
    to->weight_channel = (int)view->channel_stride;
    return;
  }
  const size_t step = how->is_by_columns        ? 1
                      : how->interleaves_blocks ? rp_round_up(how->columns, how->lanes)
                                                : how->lanes;
  to->weight_matrix = (int)matrix_length(how);
  to->weight_block =
      (int)(how->lanes *
            (how->interleaves_blocks ? 1 : rp_tap_count(how->problem) * how->channels));
  to->weight_column = (int)how->column_length;
  to->weight_row = how->problem->windows[RP_WIDTH_AXIS].size * (int)(how->channels * step);
  to->weight_tap = (int)(how->channels * step);
  to->weight_channel = (int)step;
}

/* ---- Packing ---- */

/* Where a tap of a column starts in the tensor. Columns count through all matrices. */
static ptrdiff_t stored_start(const rp_gemm_layout *how, size_t column, size_t tap) {
  const rp_weights_view *view = &how->problem->weights;
  const size_t width = (size_t)how->problem->windows[RP_WIDTH_AXIS].size;
  return view->first + (ptrdiff_t)(column / how->columns) * view->matrix_stride +
         (ptrdiff_t)(column % how->columns) * how->column_stride +
         (ptrdiff_t)(tap / width) * view->tap_strides[RP_HEIGHT_AXIS] +
         (ptrdiff_t)(tap % width) * view->tap_strides[RP_WIDTH_AXIS];
}

static void pack_weight(const rp_gemm_layout *how, size_t from, void *packed, size_t to) {
  const rp_tensor *weights = how->problem->weights.tensor;
  if (how->is_integer) {
    rp_write_integer(packed, how->type, to, rp_integer_at(weights, from) - how->weight_offset);
  } else if (how->type == RP_FLOAT16) {
    ((uint16_t *)packed)[to] = rp_half_from_float(rp_real_weight(weights, from));
  } else {
    ((float *)packed)[to] = rp_real_weight(weights, from);
  }
}

static void pack_weights(const void *job, void *packed) {
  const rp_gemm_layout *how = job;
  const rp_weights_view *view = &how->problem->weights;
  rp_gpu_gemm strides;
  rp_describe_weights(how, &strides);
  for (size_t i = 0; i < how->matrices * how->columns; i++) {
    const size_t column = i % how->columns;
    const size_t first = i / how->columns * (size_t)strides.weight_matrix +
                         (how->is_by_columns ? column * how->column_length
                                             : column / how->lanes * (size_t)strides.weight_block +
                                                   column % how->lanes);
    for (size_t tap = 0; tap < rp_tap_count(how->problem); tap++) {
      ptrdiff_t from = stored_start(how, i, tap);
      size_t to = first + tap * (size_t)strides.weight_tap;
      for (size_t c = 0; c < view->channels;
           c++, from += view->channel_stride, to += (size_t)strides.weight_channel)
        pack_weight(how, (size_t)from, packed, to);
    }
  }
}

static int32_t sum_column(const rp_gemm_layout *how, size_t column) {
  const rp_weights_view *view = &how->problem->weights;
  const bool has_bytes = rp_type_bits(view->tensor->type) == 8;
  const uint8_t *bytes = view->tensor->data;
  uint32_t sum = 0;
  for (size_t tap = 0; tap < rp_tap_count(how->problem); tap++) {
    ptrdiff_t from = stored_start(how, column, tap);
    for (size_t c = 0; c < view->channels; c++, from += view->channel_stride)
      sum += (uint32_t)(has_bytes ? (int8_t)(bytes[from] - how->weight_offset)
                                  : rp_integer_at(view->tensor, (size_t)from));
  }
  return (int32_t)sum;
}

/* The terms are lists of four bytes for each output channel, and then the pixel of zeros. */
enum { BIASES, SCALES, COLUMN_SUMS, ZEROS };

static size_t channel_count(const rp_gemm_problem *problem) {
  return rp_group_count(problem) * problem->weights.columns;
}

static size_t term_offset(const rp_gemm_layout *how, size_t term) {
  const size_t lists = how->is_integer ? term : RP_MIN(term, SCALES);
  return lists * rp_padded_bytes(channel_count(how->problem) * sizeof(float));
}

static bool needs_column_sums(const rp_gemm_layout *how) {
  return how->is_integer && how->is_by_columns &&
         !(how->is_dynamic_range && how->problem->quantizes_symmetrically);
}

static void pack_terms(const void *job, void *packed) {
  const rp_gemm_layout *how = job;
  const rp_gemm_problem *problem = how->problem;
  const bool is_real = problem->input->type == RP_FLOAT32;
  float *scales = (float *)((char *)packed + term_offset(how, SCALES));
  int32_t *sums = (int32_t *)((char *)packed + term_offset(how, COLUMN_SUMS));
  for (size_t i = 0; i < channel_count(problem); i++) {
    if (is_real) ((float *)packed)[i] = rp_real_bias(problem->bias, i);
    if (!is_real) rp_write_integer(packed, RP_INT32, i, rp_integer_bias(problem->bias, i));
    if (how->is_integer) scales[i] = (float)rp_channel_scale(problem, i);
    if (needs_column_sums(how)) sums[i] = sum_column(how, i);
  }
  if (!is_real && !how->is_by_columns)
    memset((char *)packed + term_offset(how, ZEROS), problem->input->zero_point, how->channels);
}

/* ---- Uploading ---- */

static rp_weight_key key_of(const rp_gemm_layout *how) {
  const rp_weights_view *view = &how->problem->weights;
  const rp_tensor *weights = view->tensor;
  const rp_window *windows = how->problem->windows;
  return (rp_weight_key){
      {{weights->is_constant ? weights->data : NULL, weights->bytes}},
      .layout = "weights",
      .numbers = {
          weights->type, how->type, how->is_by_columns, how->lanes, how->matrices, how->columns,
          view->channels, (size_t)windows[RP_HEIGHT_AXIS].size, (size_t)windows[RP_WIDTH_AXIS].size,
          (size_t)view->first, (size_t)view->matrix_stride, (size_t)how->column_stride,
          (size_t)view->tap_strides[RP_HEIGHT_AXIS], (size_t)view->tap_strides[RP_WIDTH_AXIS],
          (size_t)view->channel_stride, (size_t)how->weight_offset}};
}

static rp_status place_weights(rp_partition *partition, const rp_gemm_layout *how,
                               rp_gpu_place *place) {
  const rp_weights_view *view = &how->problem->weights;
  const rp_tensor *weights = view->tensor;
  if (how->is_as_stored)
    return rp_place_bytes(partition, (rp_string){weights->data, weights->bytes},
                          rp_outlasts_plan(weights), place);
  const size_t count = rp_size_multiply(how->matrices, matrix_length(how));
  const rp_weight_key key = how->is_integer ? key_of(how) : rp_with_quantization(key_of(how), view);
  return rp_device_constant(partition->device,
                            rp_constants_for(partition, rp_outlasts_plan(weights)), &key,
                            rp_type_bytes(how->type, count), pack_weights, how, place);
}

static rp_status place_terms(rp_partition *partition, const rp_gemm_layout *how,
                             rp_gpu_place *place) {
  const rp_gemm_problem *problem = how->problem;
  rp_weight_key key = rp_with_quantization(key_of(how), &problem->weights);
  memcpy(key.layout, "terms", sizeof "terms");
  uint32_t scales[2];
  memcpy(&scales[0], &problem->input->scale, sizeof(float));
  memcpy(&scales[1], &problem->output->scale, sizeof(float));
  const size_t more[] = {
      problem->bias ? (size_t)problem->bias->data : 0,
      (problem->bias ? problem->bias->type : 0) * RP_TYPE_COUNT + problem->input->type,
      (size_t)problem->input->zero_point,
      scales[0],
      scales[1],
      channel_count(problem) * 4 + (size_t)how->is_integer * 2 + needs_column_sums(how)};
  memcpy(key.numbers + RP_LENGTH(key.numbers) - RP_LENGTH(more), more, sizeof more);
  const bool lasts = rp_outlasts_plan(problem->weights.tensor) && rp_outlasts_plan(problem->bias);
  const size_t bytes =
      term_offset(how, ZEROS) + (how->is_by_columns ? 0 : how->channels * sizeof(float));
  return rp_device_constant(partition->device, rp_constants_for(partition, lasts), &key, bytes,
                            pack_terms, how, place);
}

static void pass_term(rp_encoder *encoder, const rp_gemm_layout *how, rp_gpu_place terms,
                      size_t term, bool is_named) {
  static const char *const names[] = {"BIASES", "SCALES", "COLUMN_SUMS", "ZEROS"};
  const char *const types[] = {how->problem->input->type == RP_FLOAT32 ? "float" : "int", "float",
                               "int", "INPUT"};
  terms.offset = term_offset(how, term);
  rp_pass(encoder, is_named ? names[term] : NULL, types[term], terms);
}

rp_status rp_pass_weights(rp_encoder *encoder, const rp_gemm_layout *how, bool is_first_part) {
  rp_partition *partition = encoder->partition;
  const rp_tensor *weights = how->problem->weights.tensor;
  const int first_slot = encoder->launch->tensor_count;
  rp_gpu_place place;
  if (weights->is_constant) {
    const size_t count = rp_size_multiply(how->matrices, matrix_length(how));
    RP_SUPPORT(count <= INT32_MAX, "%zu packed weights are too many", count);
    RP_TRY(place_weights(partition, how, &place));
    rp_pass(encoder, is_first_part ? "WEIGHTS" : NULL,
            how->is_by_columns ? "uint" : rp_kernel_type(how->type), place);
  } else {
    rp_pass_tensor(encoder, "WEIGHTS", weights);
  }
  const rp_scale_runs *runs = &how->runs;
  if (runs->count) {
    RP_TRY(rp_place_bytes(partition,
                          (rp_string){runs->scales, rp_type_bytes(runs->type, runs->count)}, true,
                          &place));
    rp_pass(encoder, is_first_part ? "RUN_SCALES" : NULL, rp_kernel_type(runs->type), place);
  }
  RP_TRY(place_terms(partition, how, &place));
  pass_term(encoder, how, place, BIASES, is_first_part);
  if (how->is_integer) pass_term(encoder, how, place, SCALES, is_first_part);
  if (needs_column_sums(how)) pass_term(encoder, how, place, COLUMN_SUMS, is_first_part);
  if (!how->is_by_columns) pass_term(encoder, how, place, ZEROS, is_first_part);
  if (!is_first_part) return RP_OK;
  rp_define_number(encoder, "PART_SLOTS", (size_t)(encoder->launch->tensor_count - first_slot));
  rp_define_number(encoder, "IS_INTEGER", how->is_integer);
  rp_define_number(encoder, "IS_DYNAMIC_RANGE", how->is_dynamic_range);
  return RP_OK;
}

int rp_define_words(rp_encoder *encoder, const rp_gemm_layout *how, size_t per_word) {
  const rp_tensor *input = how->problem->input;
  const int flip = input->type == RP_UINT8 ? 128 : 0;
  rp_define_number(encoder, "PER_WORD", per_word);
  rp_define_number(encoder, "INPUT_FLIP", (size_t)flip);
  rp_define_number(encoder, "HAS_WEIGHT_ZERO", how->weight_zero != 0);
  if (how->problem->weights.tensor->is_constant)
    rp_define_number(encoder, "WEIGHT_BITS", (size_t)rp_type_bits(how->type));
  if (how->runs.count) rp_define_number(encoder, "RUN", how->runs.length);
  return input->type == RP_FLOAT32 ? 0 : input->zero_point - flip;
}
