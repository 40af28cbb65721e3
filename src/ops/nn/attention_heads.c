#include "ops/nn/attention_heads.h"

size_t rp_head_offset(const rp_head_view *view, size_t head) {
  size_t offset = 0;
  for (int axis = view->rank - 1; axis >= 0; axis--) {
    if (head < view->dims[axis]) return offset + head * view->strides[axis];
    offset += head % view->dims[axis] * view->strides[axis];
    head /= view->dims[axis];
  }
  return offset;
}

static size_t row_offset(const rp_heads *heads, int view, size_t head, size_t query) {
  const rp_head_view *of = &heads->of->views[view];
  return rp_head_offset(of, heads->first + head) + query * of->row_stride;
}

static rp_mask_row mask_row(const rp_heads *heads, size_t head, size_t query, size_t first_key) {
  const rp_tensor *mask = heads->context->inputs[RP_MASK];
  const rp_mask_rule rule = heads->of->mask;
  const size_t element = row_offset(heads, RP_MASK, head, query) + first_key;
  return (rp_mask_row){(const char *)mask->data + element * (rule.is_bool ? 1 : sizeof(float)),
                       rule};
}

rp_key_table rp_key_table_of(const rp_heads *heads, int input) {
  const rp_head_view *view = &heads->of->views[input];
  return (rp_key_table){
      (const float *)heads->context->inputs[input]->data + rp_head_offset(view, heads->first),
      view->row_stride, view->column_stride};
}

void rp_list_open_keys(const rp_op_context *context, const rp_attention *attention) {
  const rp_heads first = rp_heads_of(context, attention, 0, 1);
  for (size_t query = 0; query < attention->queries; query++) {
    rp_interval *open = &attention->open_keys->of_query[query];
    first.kernels->find_open_keys(mask_row(&first, 0, query, 0), attention->keys, &open->first,
                                  &open->end);
  }
}

rp_interval rp_find_open_keys(const rp_heads *heads, rp_interval queries) {
  const rp_attention *of = heads->of;
  if (!of->has_mask || of->is_exact) return (rp_interval){0, of->keys};
  rp_interval all = {0}, open;
  const void *seen = NULL;
  for (size_t query = queries.first; query < queries.end; query++) {
    if (of->open_keys) all = rp_interval_join(all, of->open_keys->of_query[query]);
    for (size_t head = 0; !of->open_keys && head < heads->count; head++) {
      const rp_mask_row mask = mask_row(heads, head, query, 0);
      if (mask.data == seen) continue;
      seen = mask.data;
      heads->kernels->find_open_keys(mask, of->keys, &open.first, &open.end);
      all = rp_interval_join(all, open);
    }
  }
  return all;
}

void rp_gather_queries(const rp_heads *heads, rp_interval queries, float *to) {
  const rp_attention *of = heads->of;
  const float scale = of->query_scale * (of->is_exact ? 1 : of->key_scale);
  const float *all = heads->context->inputs[RP_QUERIES]->data;
  for (size_t head = 0; head < heads->count; head++) {
    const float *from = all + row_offset(heads, RP_QUERIES, head, queries.first);
    for (size_t i = 0; i < queries.end - queries.first; i++, to += of->depth)
      heads->kernels->scale_row(to, from + i * of->views[RP_QUERIES].row_stride, of->depth, scale);
  }
}

void rp_limit_scores(const rp_heads *heads, rp_interval queries, rp_interval keys, float *scores) {
  const rp_attention *of = heads->of;
  const size_t count = keys.end - keys.first;
  for (size_t i = 0; i < of->step_count; i++)
    heads->kernels->map_scores(scores, heads->count * (queries.end - queries.first) * count,
                               of->steps[i]);
  for (size_t head = 0; of->has_mask && head < heads->count; head++) {
    for (size_t query = queries.first; query < queries.end; query++, scores += count)
      heads->kernels->mask_scores(scores, count, mask_row(heads, head, query, keys.first));
  }
}

float *rp_attended_row(const rp_heads *heads, size_t head, size_t query) {
  return (float *)heads->context->outputs[0]->data + row_offset(heads, RP_ATTENDED, head, query);
}
