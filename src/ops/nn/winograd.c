#include "ops/nn/winograd.h"

#include "kernels/gemm.h"
#include "kernels/winograd.h"
#include "ops/nn/requantization.h"
#include "ops/nn/winograd_tiles.h"

/* Every tile of a block meets all the weights, which have to be fetched for so few rows. */
enum { LEAST_TILES = 16, LEAST_LARGE_TILES = 36 };

struct rp_winograd {
  rp_product_spec spec;
  const rp_gemm_float_kernels *gemm;
  const rp_winograd_transforms *transforms;
  rp_tiling tiling;
  size_t task_bytes;
  const float *weights, *bias, *zeros;
};

bool rp_suits_winograd(const rp_product_spec *spec) {
  return rp_can_tile(spec) && spec->input->type == RP_FLOAT32 &&
         rp_type_in(spec->weights.tensor->type, RP_T(FLOAT32) | RP_T(FLOAT16)) &&
         rp_count_tiles(spec, 2) >= LEAST_TILES;
}

/* ---- Preparing ---- */

typedef struct packing {
  const rp_op_context *context;
  const rp_winograd *self;
  float *packed;
} packing;

/* Each thread holds two panels of untransformed weights. */
static size_t packing_bytes(const rp_winograd *self) {
  return rp_size_multiply(self->tiling.channels,
                          2 * sizeof(float) * RP_TILE_TAPS * RP_GEMM_MAX_LANES);
}

static void pack_panels(const void *opaque, size_t first, size_t end, size_t thread) {
  const packing *job = opaque;
  const rp_winograd *self = job->self;
  const rp_tensor *filter = self->spec.weights.tensor;
  const size_t lanes = self->gemm->shape.lanes, depth = RP_TILE_TAPS * self->tiling.channels;
  float *panel = (float *)((char *)rp_scratch(job->context) + thread * packing_bytes(self)),
        *widened = panel + depth * lanes;
  for (size_t column = first * lanes; column < end * lanes; column += lanes) {
    const float *columns[RP_GEMM_MAX_LANES];
    for (size_t i = 0; filter->type != RP_FLOAT32 && i < depth * lanes; i++)
      widened[i] = rp_real_weight(filter, column * depth + i);
    for (size_t lane = 0; lane < lanes; lane++)
      columns[lane] =
          (filter->type == RP_FLOAT32 ? (const float *)filter->data + column * depth : widened) +
          lane * depth;
    self->gemm->interleave(panel, columns, depth);
    size_t stride;
    float *planes = job->packed + rp_find_tile_weights(&self->tiling, column, &stride);
    self->transforms->filter(panel, self->tiling.channels * lanes, planes, stride);
  }
}

static void pack(const void *opaque, void *packed) {
  packing job = *(const packing *)opaque;
  job.packed = packed;
  rp_run_ranges(job.context, job.self->tiling.columns / job.self->gemm->shape.lanes,
                (double)packing_bytes(job.self), pack_panels, &job);
}

rp_status rp_winograd_prepare(rp_op_context *context, const rp_product_spec *spec,
                              rp_winograd **winograd) {
  const size_t channels = spec->weights.channels, columns = spec->weights.columns;
  RP_TRY(rp_check_bias(spec->bias, RP_FLOAT32, columns));
  rp_winograd *self = *winograd = rp_node_memory(context, 1, sizeof *self);
  float *bias = rp_node_memory(context, columns, sizeof(float));
  const float *zeros =
      rp_node_memory(context, RP_MAX(channels, RP_TILE_BLOCK_COLUMNS), sizeof(float));
  RP_HAVE(self && bias && zeros);
  for (size_t i = 0; i < columns; i++) bias[i] = rp_real_bias(spec->bias, i);
  const size_t size = rp_count_tiles(spec, 4) >= LEAST_LARGE_TILES ? 4 : 2;
  const rp_winograd_kernels *kernels = RP_KERNELS(context, winograd);
  const rp_tiling tiling = rp_cut_tiles(context, spec, size, spec->images);
  *self = (rp_winograd){.spec = *spec,
                        .gemm = RP_KERNELS(context, gemm_float),
                        .transforms = size == 4 ? &kernels->of_4 : &kernels->of_2,
                        .tiling = tiling,
                        .task_bytes = rp_size_multiply(tiling.planes * sizeof(float),
                                                       tiling.input_stride + tiling.sums_stride),
                        .bias = bias,
                        .zeros = zeros};
  RP_TRY(rp_reserve_scratch(context, rp_size_multiply(RP_MAX(packing_bytes(self), self->task_bytes),
                                                      rp_thread_count(context))));
  const rp_tensor *filter = spec->weights.tensor;
  self->weights = rp_pack_constant(
      context, filter,
      (rp_weight_key){.layout = self->transforms, .numbers = {filter->type, channels, columns}},
      rp_size_multiply(channels * columns, tiling.planes * sizeof(float)), pack,
      &(packing){context, self, NULL});
  RP_HAVE(self->weights);
  return RP_OK;
}

/* ---- Running ---- */

typedef struct job {
  const rp_winograd *self;
  rp_product_call call;
  char *scratch;
} job;

static void spread_tile(const job *work, size_t tile, float *planes) {
  const rp_tiling *tiling = &work->self->tiling;
  ptrdiff_t numbers[RP_WINOGRAD_MAX_PLANES];
  const float *pixels[RP_WINOGRAD_MAX_PLANES];
  rp_find_tile_pixels(tiling, tile, true, numbers);
  for (size_t i = 0; i < tiling->planes; i++)
    pixels[i] = numbers[i] < 0
                    ? work->self->zeros
                    : (const float *)work->call.input + (size_t)numbers[i] * tiling->channels;
  work->self->transforms->input(pixels, tiling->channels, planes, tiling->input_stride);
}

static void collect_tile(const job *work, size_t number, size_t column, size_t count,
                         const float *sums) {
  const rp_winograd *self = work->self;
  const rp_tiling *tiling = &self->tiling;
  const rp_product_spec *spec = &self->spec;
  rp_winograd_tile tile = {{0},
                           (float *)work->call.output + column,
                           self->bias + column,
                           work->call.addend ? work->call.addend + column : NULL,
                           spec->range.min,
                           spec->range.max,
                           spec->sum_range.min,
                           spec->sum_range.max};
  rp_find_tile_pixels(tiling, number, false, tile.offsets);
  for (size_t i = 0; i < tiling->size * tiling->size; i++)
    tile.offsets[i] *= (ptrdiff_t)tiling->columns;
  self->transforms->output(sums, tiling->sums_stride, count, &tile);
}

static void run_task(const void *opaque, size_t number, size_t thread) {
  const job *work = opaque;
  const rp_winograd *self = work->self;
  const rp_tiling *tiling = &self->tiling;
  const rp_tile_task task = rp_find_tile_task(tiling, number);
  float *inputs = (float *)(work->scratch + thread * self->task_bytes),
        *sums = inputs + tiling->planes * tiling->input_stride;
  for (size_t row = 0; row < task.count; row++)
    spread_tile(work, task.first + row, inputs + row * tiling->channels);
  rp_gemm gemm = {.rows = task.count,
                  .line_length = task.count,
                  .input_strides.row = tiling->channels * sizeof(float),
                  .segments = &(size_t){0},
                  .segment_count = 1,
                  .segment_steps = tiling->channels,
                  .panel_bytes = tiling->channels * self->gemm->shape.lanes * sizeof(float),
                  .bias = self->zeros,
                  .fetches_ahead = true,
                  .output_strides.row = RP_TILE_BLOCK_COLUMNS * sizeof(float),
                  .min = -INFINITY,
                  .max = INFINITY};
  for (size_t column = task.first_column; column < task.end_column; column += gemm.columns) {
    gemm.columns = RP_MIN(RP_TILE_BLOCK_COLUMNS, task.end_column - column);
    size_t stride;
    const float *weights = self->weights + rp_find_tile_weights(tiling, column, &stride);
    for (size_t plane = 0; plane < tiling->planes; plane++) {
      gemm.input = inputs + plane * tiling->input_stride;
      gemm.weights = weights + plane * stride;
      gemm.output = sums + plane * tiling->sums_stride;
      self->gemm->multiply(&gemm);
    }
    for (size_t row = 0; row < task.count; row++)
      collect_tile(work, task.first + row, column, gemm.columns,
                   sums + row * RP_TILE_BLOCK_COLUMNS);
  }
}

void rp_winograd_run(const rp_op_context *context, const rp_winograd *self, rp_product_call call) {
  const rp_tiling *tiling = &self->tiling;
  rp_run_long_tasks(context, tiling->is_shared, tiling->block_count * tiling->part_count, run_task,
                    &(job){self, call, rp_scratch(context)});
}
