/* Chooses a tile and a split of the depth for kernels/gemm_tiled.cl. The choice follows from the
 * device's properties and not from timing, because a split changes the order of sums. */
#include "gpu/gemm_kernels.h"
#include "gpu/sources.h"

enum { WORDS = 16, WARP = 32, LANES = 4 };

typedef struct tile {
  size_t warps_down, warps_across, rows, columns; /* the last two of one work-item */
} tile;

static const tile tiles[] = {{2, 2, 8, 8}, {2, 2, 4, 8}, {2, 2, 4, 4}, {2, 1, 4, 4}, {1, 2, 4, 4}};

typedef struct product {
  size_t batches, length, width, steps;
  size_t per_word, unit;
  bool input_is_words, uses_tensor_cores;
  tile tile;
  size_t splits;
} product;

static size_t tile_rows(tile shape) { return 8 * shape.rows * shape.warps_down; }
static size_t tile_columns(tile shape) { return 4 * shape.columns * shape.warps_across; }
static size_t warps_of(tile shape) { return shape.warps_down * shape.warps_across; }

/* The largest tile leaves registers only for the simplest way to read, and only on a desktop's or
 * a Jetson's GPU, which is known by its local memory. */
static bool has_registers(const rp_gpu_properties *device, const product *it, tile shape) {
  enum { MANY_SUMS = 64, DESKTOP_LOCAL_BYTES = 48 * 1024 };
  return shape.rows * shape.columns < MANY_SUMS ||
         (device->local_bytes >= DESKTOP_LOCAL_BYTES && it->input_is_words &&
          it->unit == 4 * it->per_word && (it->per_word == 1 || it->uses_tensor_cores));
}

/* In cycles of a compute unit that issues four warps' instructions in each. A step takes as long as
 * all its work-groups' instructions do, or as one warp's and a wait for global memory. */
static double estimate(const rp_gpu_properties *device, const product *it, tile shape,
                       size_t splits) {
  enum { MEMORY_WAIT = 500, LAUNCH = 4000, UNIT_READ = 16, SUMS_PER_CYCLE = 2 };
  const size_t warps = warps_of(shape), units = device->compute_units;
  const size_t groups = it->batches * rp_divide_up(it->length, tile_rows(shape)) *
                        rp_divide_up(it->width, tile_columns(shape)) * splits;
  const size_t sums = shape.rows * shape.columns, local_reads = 2 * (shape.rows + shape.columns),
               unit_reads = (tile_rows(shape) + tile_columns(shape)) * WORDS * it->per_word /
                            it->unit / (warps * WARP);
  const size_t warp_cycles =
      WORDS * (sums + local_reads) / (it->uses_tensor_cores ? 4 : 1) + UNIT_READ * unit_reads;
  const size_t step =
      RP_MAX(rp_divide_up(groups, units) * warps * warp_cycles / 4, warp_cycles + MEMORY_WAIT);
  const double results = (double)it->batches * (double)it->length * (double)it->width;
  return (double)(rp_divide_up(it->steps, splits) + 1) * (double)step +
         (splits > 1 ? LAUNCH + results * (double)splits / (double)(SUMS_PER_CYCLE * units) : 0);
}

static void choose_tile(const rp_gpu_properties *device, product *it) {
  enum { MOST_SPLITS = 64, LEAST_STEPS = 2, MOST_PARTIAL_SUMS = 1 << 23 };
  const size_t results = it->batches * it->length * rp_round_up(it->width, LANES);
  const size_t most =
      RP_CLAMP(RP_MIN(it->steps / LEAST_STEPS, MOST_PARTIAL_SUMS / results), 1, MOST_SPLITS);
  double best = INFINITY;
  for (const tile *shape = tiles; shape < tiles + RP_LENGTH(tiles); shape++) {
    for (size_t splits = 1; has_registers(device, it, *shape) && splits <= most; splits++) {
      const double cycles = estimate(device, it, *shape, splits);
      if (cycles >= best) continue;
      best = cycles;
      it->tile = *shape;
      it->splits = splits;
    }
  }
}

static product plan_product(const rp_encoder *encoder, const rp_gemm_layout *how, rp_type input) {
  const rp_gpu_properties *device = encoder->device;
  const rp_gemm_problem *problem = how->problem;
  const size_t channels = problem->weights.channels;
  const bool has_pairs = encoder->action->gemm.pairs,
             uses_halves = encoder->partition->allows_float16 && device->has_half_arithmetic;
  product it = {.batches = has_pairs ? problem->images : rp_group_count(problem),
                .length = rp_position_count(problem) / (has_pairs ? problem->images : 1),
                .width = how->columns,
                .per_word = how->is_integer ? 4
                            : uses_halves   ? 2
                                            : 1};
  it.unit = RP_CLAMP(channels & -channels, 4, 4 * it.per_word);
  it.steps =
      rp_divide_up(rp_tap_count(problem) * rp_round_up(channels, it.unit), WORDS * it.per_word);
  it.input_is_words = channels % 4 == 0 && encoder->action->gemm.channel_stride == 1 &&
                      rp_type_bytes(input, it.per_word) == sizeof(uint32_t);
  it.uses_tensor_cores = device->has_tensor_cores && it.per_word > 1;
  choose_tile(device, &it);
  return it;
}

static rp_status start(rp_encoder *encoder, const rp_gemm_layout *how, const rp_gemm_source *source,
                       const product *it) {
  rp_gpu_gemm *to = &encoder->launch->own.gemm;
  RP_TRY(rp_describe_gemm(encoder, how, source));
  rp_use_lanes(encoder, LANES, it->width);
  to->input_zero = rp_define_words(encoder, how, it->per_word);
  to->batches = (int)it->batches;
  to->length = (int)it->length;
  to->splits = (int)it->splits;
  to->steps = (int)rp_divide_up(it->steps, it->splits);
  if (it->splits > 1)
    rp_pass(encoder, "PARTIAL_SUMS", "numbers",
            (rp_gpu_place){&encoder->partition->scratch, source->scratch_bytes});
  return RP_OK;
}

static void define_tile(rp_encoder *encoder, const rp_gemm_layout *how, const product *it) {
  rp_gpu_gemm *to = &encoder->launch->own.gemm;
  to->tiles = (int)rp_divide_up(it->length, tile_rows(it->tile));
  to->blocks = (int)rp_divide_up(it->width, tile_columns(it->tile));
  encoder->group = WARP * warps_of(it->tile);
  encoder->items =
      it->splits * it->batches * (size_t)to->tiles * (size_t)to->blocks * encoder->group;
  rp_define_number(encoder, "WARPS_DOWN", it->tile.warps_down);
  rp_define_number(encoder, "WARPS_ACROSS", it->tile.warps_across);
  rp_define_number(encoder, "ROWS", it->tile.rows);
  rp_define_number(encoder, "COLUMNS", it->tile.columns);
  rp_define_number(encoder, "HALF_COLUMNS", it->tile.columns / 2);
  rp_define_number(encoder, "UNIT", it->unit);
  rp_define_number(encoder, "UNIT_WORDS", it->unit / it->per_word);
  rp_define_number(encoder, "STORED_WORDS", rp_type_bytes(how->type, it->unit) / sizeof(uint32_t));
  rp_define_number(encoder, "INPUT_IS_WORDS", it->input_is_words);
  if (it->uses_tensor_cores)
    rp_define(encoder, "TENSOR_MMA", how->is_integer ? "MMA_BYTES" : "MMA_HALVES");
}

static rp_status end(rp_encoder *encoder) {
  return RP_END_LAUNCH(encoder, gemm, rp_source_gemm_terms, rp_source_gemm_words,
                       rp_source_gemm_tiled);
}

rp_status rp_encode_tiled_gemm(rp_encoder *encoder, const rp_gemm_layout *how,
                               const rp_gemm_source *source) {
  const product it = plan_product(encoder, how, source->type);
  RP_TRY(start(encoder, how, source, &it));
  define_tile(encoder, how, &it);
  if (it.splits > 1) {
    rp_gpu_memory *scratch = &encoder->partition->scratch;
    const size_t vectors = it.batches * it.length * rp_divide_up(it.width, LANES);
    scratch->bytes =
        RP_MAX(scratch->bytes, source->scratch_bytes + it.splits * vectors * LANES * sizeof(float));
    RP_TRY(end(encoder));
    rp_start_launch(encoder->partition, encoder->action, encoder);
    RP_TRY(start(encoder, how, source, &it));
    rp_define_number(encoder, "ADDS_SPLITS", true);
    encoder->items = vectors;
  }
  RP_TRY(rp_add_epilogues(encoder));
  return end(encoder);
}
