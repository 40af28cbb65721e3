#include "gpu/self_test.h"

#include "gpu/partition_runner.h"

enum { INPUT, WEIGHTS, OUTPUT, VALUES };
enum { MOST_ROWS = 19, COLUMNS = 37, DEPTH = 400 };

/* Small integers keep every sum exact, even in half. One input of each row is 127, so that dynamic
 * range has a step of 1. */
typedef struct numbers {
  float input[MOST_ROWS][DEPTH], weights[COLUMNS][DEPTH], output[MOST_ROWS][COLUMNS];
  int8_t bytes[COLUMNS][DEPTH];
} numbers;

static void draw(numbers *all) {
  uint32_t state = 1;
  for (size_t i = 0; i < (size_t)COLUMNS * DEPTH; i++) {
    const size_t line = i / DEPTH, at = i % DEPTH;
    state = state * 1664525 + 1013904223;
    all->weights[line][at] = all->bytes[line][at] = (int8_t)((int)(state >> 29) - 4);
    if (line < MOST_ROWS) all->input[line][at] = at == line ? 127 : (float)(state >> 20 & 7) - 3;
  }
}

static rp_status compare(const numbers *all, int32_t rows) {
  for (int row = 0; row < rows; row++) {
    for (int column = 0; column < COLUMNS; column++) {
      float sum = 0;
      for (int i = 0; i < DEPTH; i++) sum += all->input[row][i] * all->weights[column][i];
      if (all->output[row][column] != sum)
        return RP_FAIL(RP_SYSTEM_ERROR, "a product of %d rows gives %g where the CPU gives %g",
                       rows, all->output[row][column], sum);
    }
  }
  return RP_OK;
}

static rp_value value_of(rp_type type, int32_t rows, int32_t columns, void *data) {
  const size_t bytes = rp_type_bytes(type, (size_t)rows * (size_t)columns);
  return (rp_value){.view = {type, {2, {rows, columns}}, data, .bytes = bytes}, .producer = -1};
}

static rp_status test_product(rp_partition partition, numbers *all, int32_t rows, bool has_bytes) {
  static const float scale = 1;
  static const int32_t zero = 0;
  static const rp_quantization unit = {.count = 1, .scales = &scale, .zero_points = &zero};
  rp_value values[VALUES] = {value_of(RP_FLOAT32, rows, DEPTH, all->input),
                             has_bytes ? value_of(RP_INT8, COLUMNS, DEPTH, all->bytes)
                                       : value_of(RP_FLOAT32, COLUMNS, DEPTH, all->weights),
                             value_of(RP_FLOAT32, rows, COLUMNS, all->output)};
  rp_value_set_constancy(&values[WEIGHTS], RP_FIXED_FOR_PLAN);
  values[WEIGHTS].view.quantization = has_bytes ? &unit : NULL;
  values[OUTPUT].is_kept = true;
  rp_action action = {
      .kind = RP_ACT_GEMM,
      .inputs = {&values[INPUT].view},
      .outputs = {&values[OUTPUT].view},
      .gemm = {rp_matmul_problem(&values[INPUT].view, (size_t)rows, &values[WEIGHTS].view,
                                 &values[OUTPUT].view),
               .pixel_stride = DEPTH, .channel_stride = 1, .is_dynamic_range = has_bytes}};
  action.gemm.problem.quantizes_symmetrically = true;
  rp_lay_out_output(&action.gemm.problem, false);
  rp_arena memory = {0};
  rp_bound_value unbound[VALUES] = {0};
  partition.graph = &(rp_graph){.value_count = VALUES, .values = values, .memory = &memory};
  partition.bound = unbound;
  partition.actions = &action;
  memset(all->output, 0xff, sizeof all->output);
  rp_status status = rp_partition_build(&partition, NULL, NULL);
  if (status == RP_OK) status = rp_partition_run(&partition);
  rp_partition_release(&partition);
  rp_arena_release(&memory);
  return status == RP_OK ? compare(all, rows) : status;
}

rp_status rp_test_device(rp_device *device, bool allows_float16) {
  numbers *all = rp_allocate(sizeof *all);
  RP_HAVE(all);
  draw(all);
  rp_status status = RP_OK;
  for (int i = 0; status == RP_OK && i < 4; i++) {
    status = test_product((rp_partition){.device = device, .allows_float16 = allows_float16}, all,
                          i % 2 ? MOST_ROWS : 1, i / 2);
  }
  rp_free(all);
  return status;
}
