#include "ops/nn/attention.h"

#include "kernels/attention.h"
#include "kernels/normalize.h"
#include "kernels/strided_copy.h"

enum {
  BLOCK_SCORES = 32 * 1024,
  MOST_BLOCK_ROWS = 48,
  TILE_ROWS = 6,
  /* With this many rows for a head's keys and values, a compact copy of them pays. */
  LEAST_ROWS_FOR_COPIES = 16,
  LINE_FLOATS = RP_ALIGNMENT / sizeof(float)
};

rp_head_view rp_head_view_of(const rp_shape *shape, const size_t *strides) {
  const int rank = shape->rank - 2;
  rp_head_view view = {rank, .row_stride = strides[rank], .column_stride = strides[rank + 1]};
  for (int axis = 0; axis < rank; axis++) {
    view.dims[axis] = (size_t)shape->dims[axis];
    view.strides[axis] = strides[axis];
  }
  return view;
}

bool rp_view_mask(const rp_shape *mask, const rp_shape *scores, rp_head_view *view) {
  const int missing = scores->rank - mask->rank;
  if (missing < 0 || mask->rank == 0 ||
      mask->dims[mask->rank - 1] != scores->dims[scores->rank - 1])
    return false;
  size_t strides[RP_MAX_RANK] = {0};
  rp_dense_strides(mask, strides + missing);
  for (int axis = 0; axis < mask->rank - 1; axis++) {
    if (mask->dims[axis] == 1) strides[missing + axis] = 0;
    if (mask->dims[axis] != 1 && mask->dims[axis] != scores->dims[missing + axis]) return false;
  }
  *view = rp_head_view_of(scores, strides);
  return true;
}

static size_t head_offset(const rp_head_view *view, size_t head) {
  size_t offset = 0;
  for (int axis = view->rank - 1; axis >= 0 && head > 0; axis--) {
    offset += head % view->dims[axis] * view->strides[axis];
    head /= view->dims[axis];
  }
  return offset;
}

/* An odd number of cache lines, so that the rows spread over the cache's sets. */
static size_t transposed_stride(size_t keys) {
  return (rp_divide_up(keys, LINE_FLOATS) | 1) * LINE_FLOATS;
}

static size_t float_bytes(size_t rows, size_t columns) {
  return rp_size_multiply(rp_size_multiply(rows, columns), sizeof(float));
}

static bool skips_keys(const rp_attention *self) { return self->has_mask && !self->is_stepwise; }

rp_status rp_attention_prepare(rp_op_context *context, rp_attention *self) {
  struct rp_attention_plan *plan = &self->plan;
  const uint64_t products =
      (uint64_t)self->heads * self->queries * self->keys * (self->depth + self->value_depth);
  rp_node_of(context)->work = (struct rp_work){"attention", products};
  /* Results depend on the blocks, so these must not depend on the threads. */
  const size_t rows =
      RP_CLAMP(BLOCK_SCORES / self->keys / TILE_ROWS * TILE_ROWS, TILE_ROWS, MOST_BLOCK_ROWS);
  const bool has_many_rows = self->queries * self->group >= LEAST_ROWS_FOR_COPIES;
  *plan = (struct rp_attention_plan){
      .block_queries = RP_MAX(RP_MIN(rows / self->group, self->queries), 1),
      .is_shared = rp_is_worth_threads(context, (double)products / 16),
      .copies_keys = has_many_rows || (self->is_stepwise && self->views[RP_KEYS].row_stride != 1),
      .copies_values =
          has_many_rows || (self->is_stepwise && self->views[RP_VALUES].column_stride != 1)};
  const size_t threads = plan->is_shared ? rp_thread_count(context) : 1,
               groups = self->heads / self->group, block_rows = plan->block_queries * self->group;
  plan->parts = groups % threads == 0 || groups >= 4 * threads
                    ? 1
                    : RP_MIN(threads, rp_divide_up(self->queries, plan->block_queries));
  size_t *bytes = &plan->thread_bytes;
  plan->open_keys_at = rp_scratch_part(
      bytes, rp_size_multiply(rp_divide_up(self->queries, plan->block_queries), sizeof(rp_band)));
  plan->queries_at = rp_scratch_part(bytes, float_bytes(block_rows, self->depth));
  plan->scores_at = rp_scratch_part(bytes, float_bytes(block_rows, self->keys));
  plan->results_at = rp_scratch_part(bytes, float_bytes(block_rows, self->value_depth));
  plan->keys_at = rp_scratch_part(
      bytes, plan->copies_keys ? float_bytes(self->depth, transposed_stride(self->keys)) : 0);
  plan->values_at =
      rp_scratch_part(bytes, plan->copies_values ? float_bytes(self->keys, self->value_depth) : 0);
  return rp_reserve_scratch(context, rp_size_multiply(threads, *bytes));
}

/* Keys or values: element (key, i) is data[key * key_stride + i * item_stride]. */
typedef struct table {
  const float *data;
  size_t key_stride, item_stride;
} table;

/* Some blocks of queries, in the heads of one group. */
typedef struct task {
  const rp_op_context *context;
  const rp_attention *self;
  const rp_attention_kernels *kernels;
  size_t first_head;
  char *scratch;
  table keys, values;
} task;

typedef struct job {
  const rp_op_context *context;
  const rp_attention *self;
} job;

static size_t row_offset(const task *at, int view, size_t member, size_t query) {
  const rp_head_view *of = &at->self->views[view];
  return head_offset(of, at->first_head + member) + query * of->row_stride;
}

static rp_mask_row mask_row(const task *at, size_t member, size_t query, size_t first_key) {
  const rp_tensor *mask = at->context->inputs[RP_MASK];
  const bool is_bool = mask->type == RP_BOOL;
  const size_t element = row_offset(at, RP_MASK, member, query) + first_key;
  return (rp_mask_row){(const char *)mask->data + element * (is_bool ? 1 : sizeof(float)), is_bool};
}

static rp_band queries_of(const rp_attention *self, size_t block) {
  const size_t first = block * self->plan.block_queries;
  return (rp_band){first, RP_MIN(first + self->plan.block_queries, self->queries)};
}

static rp_band find_open_keys(const task *at, rp_band queries) {
  if (!skips_keys(at->self)) return (rp_band){0, at->self->keys};
  rp_band all = {0}, open;
  const void *seen = NULL;
  for (size_t query = queries.first; query < queries.end; query++) {
    for (size_t member = 0; member < at->self->group; member++) {
      const rp_mask_row mask = mask_row(at, member, query, 0);
      if (mask.data == seen) continue;
      seen = mask.data;
      at->kernels->find_open_keys(mask, at->self->keys, &open.first, &open.end);
      all = rp_band_join(all, open);
    }
  }
  return all;
}

static table table_of(const task *at, int input) {
  const rp_head_view *view = &at->self->views[input];
  return (table){
      (const float *)at->context->inputs[input]->data + head_offset(view, at->first_head),
      view->row_stride, view->column_stride};
}

static table copy_table(const task *at, table from, rp_band keys, size_t items, table to) {
  const rp_copy_axis along_keys = {(ptrdiff_t)(keys.end - keys.first), (ptrdiff_t)from.key_stride,
                                   (ptrdiff_t)to.key_stride},
                     along_items = {(ptrdiff_t)items, (ptrdiff_t)from.item_stride,
                                    (ptrdiff_t)to.item_stride};
  const rp_copy_axis inner = to.key_stride == 1 ? along_keys : along_items,
                     outer = to.key_stride == 1 ? along_items : along_keys;
  rp_strided_copy copy;
  rp_copy_start(&copy, sizeof(float));
  rp_copy_repeat(&copy, inner.length, inner.from, inner.to);
  rp_copy_repeat(&copy, outer.length, outer.from, outer.to);
  rp_copy_run(RP_KERNELS(at->context, plane_copy), &copy,
              (float *)to.data + keys.first * to.key_stride,
              from.data + keys.first * from.key_stride);
  return to;
}

/* `right` has these strides along the depth and along the columns, and one of them is 1. */
static void multiply(const task *at, rp_plain_product product, size_t depth_stride,
                     size_t column_stride) {
  product.left_stride = product.depth;
  product.output_stride = product.columns;
  product.right_stride = column_stride == 1 ? depth_stride : column_stride;
  (column_stride == 1 ? at->kernels->mix_rows : at->kernels->dot_rows)(&product);
}

static void gather_queries(const task *at, rp_band queries, float *to) {
  const rp_attention *self = at->self;
  const float *all = at->context->inputs[RP_QUERIES]->data;
  for (size_t member = 0; member < self->group; member++) {
    const float *from = all + row_offset(at, RP_QUERIES, member, queries.first);
    for (size_t i = 0; i < queries.end - queries.first; i++, to += self->depth)
      at->kernels->scale_row(to, from + i * self->views[RP_QUERIES].row_stride, self->depth,
                             self->scale);
  }
}

static void mask_block(const task *at, rp_band queries, rp_band keys, float *scores) {
  const size_t count = keys.end - keys.first;
  for (size_t member = 0; member < at->self->group; member++) {
    for (size_t query = queries.first; query < queries.end; query++, scores += count)
      at->kernels->mask_scores(scores, count, mask_row(at, member, query, keys.first));
  }
}

static void scatter_results(const task *at, rp_band queries, const float *from) {
  const rp_attention *self = at->self;
  for (size_t member = 0; member < self->group; member++) {
    float *to =
        (float *)at->context->outputs[0]->data + row_offset(at, RP_ATTENDED, member, queries.first);
    for (size_t i = 0; i < queries.end - queries.first; i++, from += self->value_depth)
      memcpy(to + i * self->views[RP_ATTENDED].row_stride, from, self->value_depth * sizeof *to);
  }
}

static void attend(const task *at, rp_band queries, rp_band keys) {
  const rp_attention *self = at->self;
  const size_t rows = (queries.end - queries.first) * self->group, count = keys.end - keys.first;
  float *gathered = (float *)(at->scratch + self->plan.queries_at),
        *scores = (float *)(at->scratch + self->plan.scores_at),
        *results = (float *)(at->scratch + self->plan.results_at);
  gather_queries(at, queries, gathered);
  multiply(at,
           (rp_plain_product){rows, self->depth, count, gathered,
                              at->keys.data + keys.first * at->keys.key_stride, .output = scores},
           at->keys.item_stride, at->keys.key_stride);
  if (self->cap != 0) at->kernels->cap_scores(scores, rows * count, self->cap);
  if (self->has_mask) mask_block(at, queries, keys, scores);
  RP_KERNELS(at->context, normalize)->softmax((rp_rows){scores, scores, rows, count}, 1);
  multiply(
      at,
      (rp_plain_product){rows, count, self->value_depth, scores,
                         at->values.data + keys.first * at->values.key_stride, .output = results},
      at->values.key_stride, at->values.item_stride);
  scatter_results(at, queries, results);
}

/* The parts take blocks in turn, since under a causal mask later queries have more keys. */
static void run_task(const void *opaque, size_t number, size_t thread) {
  const job *work = opaque;
  const rp_attention *self = work->self;
  const struct rp_attention_plan *plan = &self->plan;
  task at = {work->context, self, RP_KERNELS(work->context, attention),
             number / plan->parts * self->group,
             .scratch = (char *)rp_scratch(work->context) + thread * plan->thread_bytes};
  const size_t first = number % plan->parts,
               blocks = rp_divide_up(self->queries, plan->block_queries);
  rp_band *open_keys = (rp_band *)(at.scratch + plan->open_keys_at), all = {0};
  for (size_t block = first; block < blocks; block += plan->parts) {
    if (rp_op_must_stop(at.context)) return;
    open_keys[block] = find_open_keys(&at, queries_of(self, block));
    all = rp_band_join(all, open_keys[block]);
  }
  at.keys = table_of(&at, RP_KEYS);
  at.values = table_of(&at, RP_VALUES);
  if (plan->copies_keys)
    at.keys = copy_table(
        &at, at.keys, all, self->depth,
        (table){(float *)(at.scratch + plan->keys_at), 1, transposed_stride(self->keys)});
  if (plan->copies_values)
    at.values = copy_table(&at, at.values, all, self->value_depth,
                           (table){(float *)(at.scratch + plan->values_at), self->value_depth, 1});
  for (size_t block = first; block < blocks && !rp_op_must_stop(at.context); block += plan->parts)
    attend(&at, queries_of(self, block), open_keys[block]);
}

void rp_attention_run(const rp_op_context *context, const rp_attention *self) {
  rp_run_long_tasks(context, self->plan.is_shared, self->heads / self->group * self->plan.parts,
                    run_task, &(job){context, self});
}

static rp_status prepare(rp_op_context *context) {
  return rp_attention_prepare(context, context->state);
}

static rp_status invoke(rp_op_context *context) {
  rp_attention_run(context, context->state);
  return RP_OK;
}

const rp_operator rp_op_attention = {.op = {.name = "BATCH_MATMUL", .invoke = invoke},
                                     .prepare = prepare};
