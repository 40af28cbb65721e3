#include "ops/nn/attention.h"

#include "kernels/normalize.h"
#include "kernels/strided_copy.h"
#include "ops/nn/attention_heads.h"
#include "ops/nn/attention_step.h"
#include "ops/support/lowering.h"

enum {
  BLOCK_SCORES = 32 * 1024,
  /* With fewer rows, long keys and values would come from memory faster than it can give them. */
  LEAST_BLOCK_ROWS = 24,
  MOST_BLOCK_ROWS = 48,
  TILE_ROWS = 6,
  /* With this many rows for a head's keys and values, a packed copy of them pays. */
  LEAST_ROWS_FOR_COPIES = 16,
  /* So much of a panel of values stays in the L1 cache for all the rows of a block. */
  SLICE_FLOATS = 4096
};

static bool has_many_rows(const rp_attention *self) {
  return self->queries * self->group >= LEAST_ROWS_FOR_COPIES;
}

static bool is_a_step(const rp_attention *self) { return !self->is_exact && !has_many_rows(self); }

rp_status rp_attention_prepare(rp_op_context *context, rp_attention *self) {
  struct rp_attention_plan *plan = &self->plan;
  const uint64_t products =
      (uint64_t)self->heads * self->queries * self->keys * (self->depth + self->value_depth);
  rp_node_of(context)->work = (struct rp_work){"attention", products};
  if (self->open_keys) {
    self->finds_open_keys = !self->open_keys->has_finder;
    self->open_keys->has_finder = true;
  }
  if (is_a_step(self)) return rp_prepare_attention_step(context, self);
  /* Results depend on the blocks, so these must not depend on the threads. */
  const size_t rows = RP_CLAMP(BLOCK_SCORES / self->keys / TILE_ROWS * TILE_ROWS, LEAST_BLOCK_ROWS,
                               MOST_BLOCK_ROWS);
  *plan = (struct rp_attention_plan){
      .block_queries = RP_MAX(RP_MIN(rows / self->group, self->queries), 1),
      .is_shared = rp_is_worth_threads(context, (double)products / 16),
      .copies_keys = has_many_rows(self) || self->views[RP_KEYS].row_stride != 1 ||
                     (self->is_exact && self->key_scale != 1),
      .copies_values = has_many_rows(self) || self->views[RP_VALUES].column_stride != 1};
  const size_t threads = plan->is_shared ? rp_thread_count(context) : 1,
               groups = self->heads / self->group, block_rows = plan->block_queries * self->group;
  plan->parts =
      groups % rp_part_count(rp_environment_of(context), threads) == 0 || groups >= 4 * threads
          ? 1
          : RP_MIN(threads, rp_divide_up(self->queries, plan->block_queries));
  size_t *bytes = &plan->thread_bytes;
  plan->open_keys_at = rp_scratch_part(
      bytes,
      rp_size_multiply(rp_divide_up(self->queries, plan->block_queries), sizeof(rp_interval)));
  plan->queries_at = rp_scratch_part(bytes, rp_float_bytes(block_rows, self->depth));
  plan->scores_at = rp_scratch_part(bytes, rp_float_bytes(block_rows, self->keys));
  plan->results_at = rp_scratch_part(bytes, rp_float_bytes(block_rows, self->value_depth));
  const size_t width = RP_KERNELS(context, attention)->tile_columns;
  plan->keys_at = rp_scratch_part(
      bytes, plan->copies_keys ? rp_float_bytes(self->depth, rp_round_up(self->keys, width)) : 0);
  plan->values_at = rp_scratch_part(
      bytes,
      plan->copies_values ? rp_float_bytes(self->keys, rp_round_up(self->value_depth, width)) : 0);
  return rp_reserve_scratch(context, rp_size_multiply(threads, *bytes));
}

/* The right matrix of a GEMM, in panels of `width` columns. The keys are columns of the first GEMM,
 * and the values are rows of the second. A matrix that is read in place is one panel. */
typedef struct panels {
  const float *data;
  size_t width, row_stride, panel_stride;
} panels;

/* Some blocks of queries, in the heads of one group. */
typedef struct task {
  rp_heads heads;
  char *scratch;
  panels keys, values;
  rp_interval loaded; /* the keys that those have */
} task;

typedef struct job {
  const rp_op_context *context;
  const rp_attention *self;
} job;

static rp_interval queries_of(const rp_attention *self, size_t block) {
  const size_t first = block * self->plan.block_queries;
  return (rp_interval){first, RP_MIN(first + self->plan.block_queries, self->queries)};
}

static const float *element_of(const panels *matrix, size_t row, size_t column) {
  return matrix->data + column / matrix->width * matrix->panel_stride + row * matrix->row_stride +
         column % matrix->width;
}

/* Where the panel that has this column ends, or `end` if that is sooner. */
static size_t end_of_panel(const panels *matrix, size_t column, size_t end) {
  return RP_MIN(end, column - column % matrix->width + matrix->width);
}

static void pack(const task *at, const float *from, size_t row_stride, size_t column_stride,
                 rp_interval rows, rp_interval columns, const panels *to) {
  for (size_t column = columns.first, end; column < columns.end; column = end) {
    end = end_of_panel(to, column, columns.end);
    rp_strided_copy copy;
    rp_copy_start(&copy, sizeof(float));
    rp_copy_repeat(&copy, (ptrdiff_t)(end - column), (ptrdiff_t)column_stride, 1);
    rp_copy_repeat(&copy, (ptrdiff_t)(rows.end - rows.first), (ptrdiff_t)row_stride,
                   (ptrdiff_t)to->row_stride);
    rp_copy_run(RP_KERNELS(at->heads.context, copy_2d), &copy,
                (float *)element_of(to, rows.first, column),
                from + rows.first * row_stride + column * column_stride);
  }
}

/* Multiplies dense rows by that part of a matrix, into dense rows. */
static void multiply(const task *at, const float *left, size_t count, const panels *right,
                     rp_interval rows, rp_interval columns, float *output) {
  const size_t slice = SLICE_FLOATS / at->heads.kernels->tile_columns;
  rp_matmul part = {count, .left_stride = rows.end - rows.first, .right_stride = right->row_stride,
                    .output_stride = columns.end - columns.first};
  for (size_t row = rows.first; row < rows.end; row += slice) {
    part.depth = RP_MIN(slice, rows.end - row);
    part.left = left + (row - rows.first);
    for (size_t column = columns.first; column < columns.end; column += part.columns) {
      part.columns = end_of_panel(right, column, columns.end) - column;
      part.right = element_of(right, row, column);
      part.output = output + (column - columns.first);
      at->heads.kernels->gemm(&part);
    }
    part.accumulates = true;
  }
}

static void scatter_results(const rp_heads *heads, rp_interval queries, const float *from) {
  const size_t depth = heads->of->value_depth, stride = heads->of->views[RP_ATTENDED].row_stride;
  for (size_t head = 0; head < heads->count; head++) {
    float *to = rp_attended_row(heads, head, queries.first);
    for (size_t i = 0; i < queries.end - queries.first; i++, from += depth)
      memcpy(to + i * stride, from, depth * sizeof *to);
  }
}

static void load_tables(task *at, rp_interval wanted) {
  const rp_attention *self = at->heads.of;
  const struct rp_attention_plan *plan = &self->plan;
  const rp_key_table keys = rp_key_table_of(&at->heads, RP_KEYS),
                     values = rp_key_table_of(&at->heads, RP_VALUES);
  const size_t width = at->heads.kernels->tile_columns;
  at->loaded = wanted;
  at->keys = (panels){keys.data, self->keys, keys.item_stride, 0};
  at->values = (panels){values.data, self->value_depth, values.key_stride, 0};
  if (plan->copies_keys) {
    float *copy = (float *)(at->scratch + plan->keys_at);
    at->keys = (panels){copy, width, width, width * self->depth};
    pack(at, keys.data, keys.item_stride, keys.key_stride, (rp_interval){0, self->depth}, wanted,
         &at->keys);
    if (self->is_exact && self->key_scale != 1)
      at->heads.kernels->scale_row(copy, copy, self->depth * rp_round_up(self->keys, width),
                                   self->key_scale);
  }
  if (plan->copies_values) {
    at->values =
        (panels){(float *)(at->scratch + plan->values_at), width, width, width * self->keys};
    pack(at, values.data, values.key_stride, values.item_stride, wanted,
         (rp_interval){0, self->value_depth}, &at->values);
  }
}

static bool outweigh_closed_keys(const rp_attention *self, const float *scores, size_t rows,
                                 size_t count) {
  for (size_t row = 0; row < rows; row++, scores += count) {
    size_t key = 0;
    while (key < count && !rp_outweighs_closed_keys(self, scores[key])) key++;
    if (key == count) return false;
  }
  return true;
}

/* Returns false, having written nothing, if the keys that are left out could have a weight. */
static bool attend(const task *at, rp_interval queries, rp_interval keys) {
  const rp_heads *heads = &at->heads;
  const rp_attention *self = heads->of;
  const size_t rows = (queries.end - queries.first) * self->group, count = keys.end - keys.first;
  float *gathered = (float *)(at->scratch + self->plan.queries_at),
        *scores = (float *)(at->scratch + self->plan.scores_at),
        *results = (float *)(at->scratch + self->plan.results_at);
  rp_gather_queries(heads, queries, gathered);
  multiply(at, gathered, rows, &at->keys, (rp_interval){0, self->depth}, keys, scores);
  rp_limit_scores(heads, queries, keys, scores);
  if (count < self->keys && !outweigh_closed_keys(self, scores, rows, count)) return false;
  RP_KERNELS(heads->context, normalize)->softmax((rp_rows){scores, scores, rows, count}, 1);
  multiply(at, scores, rows, &at->values, keys, (rp_interval){0, self->value_depth}, results);
  scatter_results(heads, queries, results);
  return true;
}

/* The parts take blocks in turn, since under a causal mask later queries have more keys. */
static void run_task(const void *opaque, size_t number, size_t thread) {
  const job *work = opaque;
  const rp_op_context *context = work->context;
  const rp_attention *self = work->self;
  const struct rp_attention_plan *plan = &self->plan;
  task at = {rp_heads_of(context, self, number / plan->parts, self->group),
             .scratch = (char *)rp_scratch(context) + thread * plan->thread_bytes};
  const size_t first = number % plan->parts,
               blocks = rp_divide_up(self->queries, plan->block_queries);
  rp_interval *open_keys = (rp_interval *)(at.scratch + plan->open_keys_at), all = {0};
  for (size_t block = first; block < blocks; block += plan->parts) {
    if (rp_op_must_stop(context)) return;
    open_keys[block] = rp_find_open_keys(&at.heads, queries_of(self, block));
    all = rp_interval_join(all, open_keys[block]);
  }
  load_tables(&at, all);
  const rp_interval every_key = {0, self->keys};
  for (size_t block = first; block < blocks && !rp_op_must_stop(context); block += plan->parts) {
    if (attend(&at, queries_of(self, block), open_keys[block])) continue;
    if (at.loaded.end - at.loaded.first < self->keys) load_tables(&at, every_key);
    attend(&at, queries_of(self, block), every_key);
  }
}

void rp_attention_run(const rp_op_context *context, const rp_attention *self) {
  if (self->finds_open_keys) rp_list_open_keys(context, self);
  if (is_a_step(self)) {
    rp_run_attention_step(context, self);
    return;
  }
  rp_run_long_tasks(context, self->plan.is_shared, self->heads / self->group * self->plan.parts,
                    run_task, &(job){context, self});
}

rp_status rp_attention_lower(rp_op_context *context, rp_lowering *into, const rp_attention *self) {
  rp_action *action = rp_add_whole_node(context, into, RP_ACT_ATTENTION);
  RP_HAVE(action);
  action->attention = self;
  return RP_OK;
}

static rp_status lower(rp_op_context *context, rp_lowering *into) {
  return rp_attention_lower(context, into, context->state);
}

static rp_status prepare(rp_op_context *context) {
  return rp_attention_prepare(context, context->state);
}

static rp_status invoke(rp_op_context *context) {
  rp_attention_run(context, context->state);
  return RP_OK;
}

static const rp_operator fused = {
    .op = {.name = "BATCH_MATMUL", .state_size = sizeof(rp_attention), .invoke = invoke},
    .prepare = prepare,
    .lower = lower};

rp_status rp_replace_with_attention(rp_node *node, const rp_attention *attention) {
  return rp_node_replace(node, &fused, attention);
}

const rp_attention *rp_attention_in(const rp_node *node) {
  return node->op == &fused ? node->context.state : NULL;
}
