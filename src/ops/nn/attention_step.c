/* A task takes one part of the keys, for a bundle of heads whose keys are interleaved. It leaves a
 * record for each query: the values weighed as if the part's largest score were 0, and then the
 * summary of its scores. The caller joins the records. */
#include "ops/nn/attention_step.h"

#include <float.h>
#include <math.h>

#include "ops/nn/attention_heads.h"

enum { LEAST_TASK_BYTES = 48 * 1024, TASK_BYTES = 192 * 1024, MOST_PARTS = 16 };
/* The caller takes the first part, and reads this much before another thread is under way. */
enum { HEAD_START_BYTES = 32 * 1024 };
/* Where time is the values' last axis, each part reads a run of every row. A run of fewer keys than
 * this takes as long to read. */
enum { LEAST_RUN = 256 };

typedef struct job {
  const rp_op_context *context;
  const rp_attention *self;
  size_t parts;
  float *records;
  bool reads_every_key;
} job;

static size_t bundle_heads(const rp_attention *self) {
  return self->interleaved_groups * self->group;
}

static size_t record_floats(const rp_attention *self) {
  return rp_aligned_size(self->value_depth * sizeof(float) + sizeof(rp_score_summary)) /
         sizeof(float);
}

static rp_score_summary *summary_in(const rp_attention *self, float *record) {
  return (rp_score_summary *)(record + self->value_depth);
}

static size_t bytes_read(const rp_attention *self, size_t keys) {
  return rp_float_bytes(self->heads / self->group * keys, self->depth + self->value_depth);
}

/* Results depend on the parts, so these must not depend on the threads. They are halved while the
 * tasks are large or odd in number. */
static size_t count_parts(const rp_attention *self, size_t keys) {
  size_t parts = 1, tasks = self->heads / bundle_heads(self);
  for (size_t bytes = bytes_read(self, keys) / tasks;
       bytes / 2 >= LEAST_TASK_BYTES && tasks < MOST_PARTS && (bytes > TASK_BYTES || tasks % 2) &&
       (self->views[RP_VALUES].row_stride != 1 || tasks == 1 || keys / parts >= 2 * LEAST_RUN);
       bytes /= 2, tasks *= 2)
    parts *= 2;
  return parts;
}

rp_status rp_prepare_attention_step(rp_op_context *context, rp_attention *self) {
  struct rp_attention_plan *plan = &self->plan;
  *plan = (struct rp_attention_plan){0};
  const size_t rows = bundle_heads(self) * self->queries;
  plan->queries_at = rp_scratch_part(&plan->thread_bytes, rp_float_bytes(rows, self->depth));
  plan->scores_at = rp_scratch_part(&plan->thread_bytes, rp_float_bytes(rows, self->keys));
  /* Only the last thread's place for the records is used. */
  plan->results_at =
      rp_scratch_part(&plan->thread_bytes,
                      rp_float_bytes(count_parts(self, self->keys) * self->heads * self->queries,
                                     record_floats(self)));
  return rp_reserve_scratch(context,
                            rp_size_multiply(rp_thread_count(context), plan->thread_bytes));
}

/* Those of a part are in the order of the heads and then of the queries. */
static float *record_of(const job *work, size_t part, size_t head) {
  const rp_attention *self = work->self;
  return work->records + (part * self->heads + head) * self->queries * record_floats(self);
}

/* `product` lacks its right side. That is these keys' rows of the input, which run along the
 * product's columns or else along its depth. */
static void multiply(const rp_heads *heads, rp_matmul product, int input, size_t first_key,
                     bool keys_are_columns) {
  const rp_attention *self = heads->of;
  const rp_key_table table = rp_key_table_of(heads, input);
  const size_t column_stride = keys_are_columns ? table.key_stride : table.item_stride,
               depth_stride = keys_are_columns ? table.item_stride : table.key_stride;
  product.right = table.data + first_key * table.key_stride;
  product.right_stride = column_stride == 1 ? depth_stride : column_stride;
  (column_stride == 1 ? heads->kernels->gemv : heads->kernels->gemv_transposed)(&(rp_gemv_batch){
      product, self->interleaved_groups, rp_head_offset(&self->views[input], self->group)});
}

static rp_interval keys_to_read(const rp_heads *heads, bool reads_every_key) {
  return reads_every_key ? (rp_interval){0, heads->of->keys}
                         : rp_find_open_keys(heads, (rp_interval){0, heads->of->queries});
}

static rp_interval keys_of_part(const job *work, rp_interval open, size_t part) {
  const rp_attention *self = work->self;
  const size_t length = open.end - open.first,
               key_bytes =
                   rp_float_bytes(self->interleaved_groups, self->depth + self->value_depth),
               extra = RP_MIN(HEAD_START_BYTES / key_bytes, length), start = open.first + extra;
  return (rp_interval){part ? start + (length - extra) * part / work->parts : open.first,
                       start + (length - extra) * (part + 1) / work->parts};
}

static void run_task(const void *opaque, size_t number, size_t thread) {
  const job *work = opaque;
  const rp_attention *self = work->self;
  const size_t bundles = self->heads / bundle_heads(self), part = number / bundles;
  const rp_heads heads = rp_heads_of(work->context, self, number % bundles, bundle_heads(self));
  const rp_interval queries = {0, self->queries},
                    open = keys_to_read(&heads, work->reads_every_key),
                    keys = keys_of_part(work, open, part);
  const size_t count = keys.end - keys.first, group_rows = self->group * self->queries,
               rows = heads.count * self->queries, stride = record_floats(self);
  float *records = record_of(work, part, heads.first);
  if (count == 0) {
    memset(records, 0, rp_float_bytes(rows, stride));
    for (size_t row = 0; row < rows; row++)
      summary_in(self, records + row * stride)->max = -FLT_MAX;
    return;
  }
  char *scratch = rp_thread_scratch(work->context, thread);
  float *gathered = (float *)(scratch + self->plan.queries_at),
        *scores = (float *)(scratch + self->plan.scores_at);
  rp_gather_queries(&heads, queries, gathered);
  multiply(&heads,
           (rp_matmul){group_rows, self->depth, count, gathered, .output = scores,
                       .left_stride = self->depth, .output_stride = count},
           RP_KEYS, keys.first, true);
  rp_limit_scores(&heads, queries, keys, scores);
  for (size_t row = 0; row < rows; row++)
    *summary_in(self, records + row * stride) =
        heads.kernels->exponentiate(scores + row * count, count);
  multiply(&heads,
           (rp_matmul){group_rows, count, self->value_depth, scores, .output = records,
                       .left_stride = count, .output_stride = stride},
           RP_VALUES, keys.first, false);
}

/* Returns the largest score. */
static float join_parts(const job *work, const rp_heads *all, size_t head, size_t query) {
  const rp_attention *self = work->self;
  const size_t stride = self->heads * self->queries * record_floats(self);
  float *first = record_of(work, 0, head) + query * record_floats(self);
  float weights[MOST_PARTS], max = -FLT_MAX, sum = 0;
  for (size_t part = 0; part < work->parts; part++)
    max = RP_MAX(max, summary_in(self, first + part * stride)->max);
  for (size_t part = 0; part < work->parts; part++) {
    const rp_score_summary *summary = summary_in(self, first + part * stride);
    weights[part] = summary->max == max ? 1 : expf(summary->max - max);
    sum += weights[part] * summary->sum;
  }
  for (size_t part = 0; part < work->parts; part++) weights[part] /= sum;
  all->kernels->gemm(&(rp_matmul){1, work->parts, self->value_depth, weights, first,
                                  rp_attended_row(all, head, query), .right_stride = stride});
  return max;
}

/* Returns false if keys that the mask closes could have a weight. */
static bool attend(const rp_op_context *context, const rp_attention *self, bool reads_every_key) {
  const rp_heads all = rp_heads_of(context, self, 0, self->heads);
  const rp_interval open = keys_to_read(&all, reads_every_key);
  const size_t keys = open.end - open.first;
  char *last_scratch = rp_thread_scratch(context, rp_thread_count(context) - 1);
  const job work = {context, self, count_parts(self, keys),
                    (float *)(last_scratch + self->plan.results_at), reads_every_key};
  const bool is_shared = rp_thread_count(context) > 1 && bytes_read(self, keys) >= LEAST_TASK_BYTES;
  rp_run_long_tasks(context, is_shared, self->heads / bundle_heads(self) * work.parts, run_task,
                    &work);
  if (rp_op_must_stop(context)) return true;
  if (is_shared)
    rp_fetch_shared_result(work.records, rp_float_bytes(work.parts * self->heads * self->queries,
                                                        record_floats(self)));
  bool outweighs = true;
  for (size_t head = 0; head < self->heads; head++) {
    for (size_t query = 0; query < self->queries; query++)
      outweighs &= rp_outweighs_closed_keys(self, join_parts(&work, &all, head, query));
  }
  return outweighs || !self->has_mask;
}

void rp_run_attention_step(const rp_op_context *context, const rp_attention *self) {
  if (!attend(context, self, false)) attend(context, self, true);
}
