/* Shares the tiles of a GEMM, or the GEMMs of a batch, among threads.
 *
 * A GEMV gets special care, because a step of decoding is over a hundred of them. Each takes about
 * ten microseconds, of which a hand-over between distant cores is one or two, and waits for memory.
 */
#include "gemm/algorithm.h"

void rp_choose_threads(const rp_op_context *context, rp_gemm_plan *plan) {
  const size_t threads = rp_thread_count(context);
  plan->shares_batch =
      plan->batch > 1 && (plan->batch >= 2 * threads || plan->batch % threads == 0);
  plan->threads = !plan->shares_batch && rp_is_worth_threads(context, plan->cycles) ? threads : 1;
  plan->parts = rp_part_count(rp_environment_of(context), plan->threads);
}

static bool streams_weights(const rp_gemm_plan *plan) {
  return plan->problem.is_fully_connected && plan->grid.rows == 1;
}

rp_status rp_schedule_tiles(rp_op_context *context, rp_gemm_plan *plan) {
  const rp_gemm_problem *problem = &plan->problem;
  const rp_gemm_grid *grid = &plan->grid;
  rp_node *node = rp_node_of(context);
  if (streams_weights(plan) && node->state != RP_NODE_DYNAMIC)
    node->graph->gemv_weight_bytes += problem->weights.tensor->bytes;
  if (grid->rows && grid->tile_rows) {
    const size_t period = grid->row_period ? grid->row_period : grid->rows;
    plan->period_tiles = rp_divide_up(period, grid->tile_rows);
    plan->row_tiles = grid->rows / period * plan->period_tiles;
    plan->tiles = plan->row_tiles * rp_divide_up(problem->weights.columns, grid->tile_columns);
  }
  /* rp_run_long_ranges decides by itself whether to share the rows. */
  if (grid->rows && !grid->tile_rows) plan->threads = rp_thread_count(context);
  if (plan->batch > 1) {
    plan->input_bytes = rp_type_bytes(plan->input.type, rp_image_elements(problem));
    plan->results = rp_count(&plan->output) / plan->batch;
  }
  plan->call_bytes = rp_aligned_size(plan->call_bytes);
  plan->thread_bytes = rp_aligned_size(plan->thread_bytes);
  const size_t bytes =
      rp_size_add(plan->call_bytes, rp_size_multiply(plan->threads, plan->thread_bytes));
  return rp_reserve_scratch(
      context,
      rp_size_add(plan->call_at,
                  rp_size_multiply(plan->shares_batch ? rp_thread_count(context) : 1, bytes)));
}

/* Where the scratch buffer holds nothing else, a thread's part starts at the same place in every
 * node, and so stays in its cache from one GEMV to the next. */
static char *thread_scratch(const rp_gemm_job *job, size_t thread) {
  const rp_gemm_plan *plan = job->plan;
  if (plan->call_at + plan->call_bytes == 0 && !plan->shares_batch)
    return rp_thread_scratch(job->context, thread);
  return job->call_scratch + plan->call_bytes + thread * plan->thread_bytes;
}

static void run_rows(const void *opaque, size_t first, size_t end, size_t thread) {
  const rp_gemm_job *job = opaque;
  job->plan->algorithm->run_tile(job, (rp_interval){first, end},
                                 (rp_interval){0, job->plan->problem.weights.columns},
                                 thread_scratch(job, thread));
}

static void run_task(const void *opaque, size_t number, size_t thread) {
  const rp_gemm_job *job = opaque;
  const rp_gemm_plan *plan = job->plan;
  const rp_gemm_grid *grid = &plan->grid;
  const size_t part = number < plan->row_tiles ? 0 : number / plan->row_tiles,
               tile = number - part * plan->row_tiles,
               period = tile < plan->period_tiles ? 0 : tile / plan->period_tiles;
  const size_t row = period * grid->row_period +
                     (tile - period * plan->period_tiles) * grid->tile_rows,
               limit = grid->row_period ? (period + 1) * grid->row_period : grid->rows,
               column = part * grid->tile_columns;
  plan->algorithm->run_tile(
      job, (rp_interval){row, RP_MIN(row + grid->tile_rows, limit)},
      (rp_interval){column, RP_MIN(column + grid->tile_columns, plan->problem.weights.columns)},
      thread_scratch(job, thread));
}

/* An item is the panels that the kernel reads at once. */
static void run_gemv_share(const void *opaque, size_t first, size_t end, size_t thread) {
  const rp_gemm_job *job = opaque;
  const size_t width = RP_GEMV_STREAMS * job->plan->grid.lanes;
  job->plan->algorithm->run_tile(
      job, (rp_interval){0, 1},
      (rp_interval){first * width, RP_MIN(end * width, job->plan->problem.weights.columns)},
      thread_scratch(job, thread));
}

/* The first rows are cut anew, so that every thread has some. */
typedef struct first_rows {
  const rp_gemm_job *job;
  size_t row_tiles;
} first_rows;

static void run_first_rows_task(const void *opaque, size_t number, size_t thread) {
  const first_rows *cut = opaque;
  const rp_gemm_plan *plan = cut->job->plan;
  const size_t rows = cut->job->call.rows, tile = number % cut->row_tiles,
               column = number / cut->row_tiles * plan->grid.tile_columns;
  plan->algorithm->run_tile(
      cut->job, (rp_interval){rows * tile / cut->row_tiles, rows * (tile + 1) / cut->row_tiles},
      (rp_interval){column,
                    RP_MIN(column + plan->grid.tile_columns, plan->problem.weights.columns)},
      thread_scratch(cut->job, thread));
}

static void run_first_rows(const rp_gemm_job *job) {
  const rp_gemm_plan *plan = job->plan;
  const size_t column_tiles = plan->tiles / plan->row_tiles,
               wanted = rp_round_up(rp_divide_up(job->call.rows, plan->grid.tile_rows),
                                    rp_divide_up(plan->threads, column_tiles));
  const first_rows cut = {job, RP_MIN(wanted, job->call.rows)};
  rp_run_long_tasks(job->context, plan->threads > 1, cut.row_tiles * column_tiles,
                    run_first_rows_task, &cut);
}

static void run_job(const rp_gemm_job *job) {
  const rp_gemm_plan *plan = job->plan;
  const rp_gemm_grid *grid = &plan->grid;
  if (plan->algorithm->start) plan->algorithm->start(job);
  if (!plan->algorithm->run_tile) return;
  if (job->call.rows && job->call.rows < grid->rows && plan->tiles && plan->takes_any_rows &&
      grid->rows == rp_position_count(&plan->problem)) {
    run_first_rows(job);
  } else if (plan->tiles == 1 && plan->threads == 1) {
    run_rows(job, 0, grid->rows, 0);
  } else if (plan->threads > 1 && grid->rows == 1 && grid->lanes) {
    const rp_weights_view *weights = &plan->problem.weights;
    const size_t items = rp_divide_up(weights->columns, RP_GEMV_STREAMS * grid->lanes);
    rp_run_shares(job->context, items, rp_gemv_cycles(weights->tensor->bytes) / (double)items,
                  run_gemv_share, job);
    rp_fetch_shared_result(job->call.output, weights->columns * sizeof(float));
  } else if (grid->tile_rows) {
    rp_run_long_tasks(job->context, plan->threads > 1, plan->tiles, run_task, job);
  } else {
    rp_run_long_ranges(job->context, grid->rows, plan->cycles / (double)grid->rows, run_rows, job);
  }
}

/* If all the weights that a call streams are too many for the caches, they are fetched past those,
 * so that they do not push out everything else. */
static rp_gemm_job make_job(const rp_op_context *context, const rp_gemm_plan *plan,
                            rp_gemm_call call) {
  const rp_node *node = rp_node_of(context);
  return (rp_gemm_job){
      context,
      plan,
      call,
      0,
      (char *)rp_scratch(context) + plan->call_at,
      streams_weights(plan) && rp_cpu_should_bypass_caches(node->graph->gemv_weight_bytes,
                                                           node->environment->thread_count)};
}

static void run_batch(const void *opaque, size_t first, size_t end, size_t thread) {
  const rp_gemm_job *whole = opaque;
  const rp_gemm_plan *plan = whole->plan;
  const rp_gemm_problem *problem = &plan->problem;
  for (size_t i = first; i < end && !rp_must_stop(rp_environment_of(whole->context)); i++) {
    rp_gemm_job job = *whole;
    const size_t input = problem->batch ? rp_batch_source(problem->input, problem->output, i) : i;
    if (problem->batch) job.matrix = rp_batch_source(problem->weights.tensor, problem->output, i);
    job.call.input = (const char *)job.call.input + input * plan->input_bytes;
    job.call.output = (char *)job.call.output + rp_type_bytes(plan->output.type, i * plan->results);
    if (job.call.addend) job.call.addend += i * plan->results;
    job.call_scratch += thread * (plan->call_bytes + plan->thread_bytes);
    run_job(&job);
  }
}

void rp_gemm_run(const rp_op_context *context, const rp_gemm_plan *plan, rp_gemm_call call) {
  if (plan->algorithm->run_tile && plan->grid.rows == 0) return;
  const rp_gemm_job job = make_job(context, plan, call);
  if (plan->batch == 1) {
    run_job(&job);
  } else if (plan->shares_batch) {
    rp_run_long_ranges(context, plan->batch, plan->cycles, run_batch, &job);
  } else {
    run_batch(&job, 0, plan->batch, 0);
  }
}

void rp_gemm_start_tiles(const rp_op_context *context, const rp_gemm_plan *plan,
                         rp_gemm_call call) {
  const rp_gemm_job job = make_job(context, plan, call);
  if (plan->batch == 1 && plan->algorithm->start) plan->algorithm->start(&job);
}

void rp_gemm_run_tile(const rp_op_context *context, const rp_gemm_plan *plan, rp_gemm_call call,
                      rp_interval tile) {
  const rp_gemm_job job = make_job(context, plan, call);
  if (streams_weights(plan)) {
    plan->algorithm->run_tile(&job, (rp_interval){0, 1}, tile, job.call_scratch);
    return;
  }
  if (plan->algorithm->run_steps) {
    plan->algorithm->run_steps(&job, tile, job.call_scratch + plan->call_bytes);
    return;
  }
  const rp_interval part =
      rp_items_of_rows(context, tile, plan->batch > 1 ? plan->batch : plan->grid.rows);
  (plan->batch > 1 ? run_batch : run_rows)(&job, part.first, part.end, 0);
}

/* ---- Packing ---- */

typedef struct packing_job {
  const rp_op_context *context;
  const rp_gemm_plan *plan;
  const rp_packing *packing;
  char *packed;
} packing_job;

static void pack_panels(const void *opaque, size_t first, size_t end, size_t thread) {
  const packing_job *job = opaque;
  char *scratch = rp_environment_of(job->context)->scratch;
  for (size_t panel = first; panel < end; panel++)
    job->packing->pack(job->plan, panel, job->packed,
                       scratch + thread * job->packing->scratch_bytes);
}

static void pack_all(const void *opaque, void *packed) {
  packing_job job = *(const packing_job *)opaque;
  job.packed = packed;
  const double panels = (double)job.packing->panels;
  rp_run_ranges(job.context, job.packing->panels, (double)job.packing->bytes / panels, pack_panels,
                &job);
}

const void *rp_pack_weights(rp_op_context *context, const rp_gemm_plan *plan, rp_packing packing) {
  packing.scratch_bytes = rp_aligned_size(packing.scratch_bytes);
  if (rp_grow_scratch(rp_environment_of(context),
                      rp_size_multiply(rp_thread_count(context), packing.scratch_bytes)) != RP_OK)
    return NULL;
  return rp_pack_constant(context, plan->problem.weights.tensor, packing.key, packing.bytes,
                          pack_all, &(packing_job){context, plan, &packing, NULL});
}
