/* SparseCross and SparseCrossV2: for each row, every combination of one feature from each column,
 * as a joined string or as a hash. The inputs are the sparse columns' indices, their values and
 * their shapes, then the dense columns, and in V2 the separator. */
#include "base/farmhash.h"
#include "ops/portable/portable.h"

enum { INDICES, VALUES, SHAPE };

typedef struct column {
  const rp_tensor *indices, *values; /* a dense one has no indices */
  size_t first, end, chosen;         /* the features of the row at hand */
} column;

typedef struct crossing {
  column *columns;
  size_t column_count;
  rp_string separator;
  int64_t bucket_count, key;
  rp_list positions, values, text;
} crossing;

/* TensorFlow's FingerprintCat64. */
static uint64_t extend_hash(uint64_t hash, uint64_t next) {
  const uint64_t factor = 0xc6a4a7935bd1e995U;
  next *= factor;
  hash = (hash ^ factor ^ (next ^ next >> 47) * factor) * factor;
  hash = (hash ^ hash >> 47) * factor;
  return hash ^ hash >> 47;
}

static rp_status add_combination(rp_op_context *context, crossing *self) {
  const bool is_hashed = context->outputs[VALUES]->type == RP_INT64;
  const size_t start = self->text.count;
  uint64_t hash = (uint64_t)self->key;
  for (const column *each = self->columns; each < self->columns + self->column_count; each++) {
    const bool is_text = each->values->type == RP_STRING;
    const int64_t number = is_text ? 0 : rp_integer_at(each->values, each->chosen);
    char digits[24];
    rp_string feature =
        is_text ? rp_tensor_string(each->values, each->chosen) : (rp_string){digits, 0};
    if (is_hashed) {
      hash = extend_hash(hash,
                         is_text ? rp_fingerprint64(feature.data, feature.size) : (uint64_t)number);
      continue;
    }
    if (!is_text) feature.size = (size_t)snprintf(digits, sizeof digits, "%lld", (long long)number);
    if (each > self->columns) RP_TRY(rp_bytes_append(context, &self->text, self->separator));
    RP_TRY(rp_bytes_append(context, &self->text, feature));
  }
  if (!is_hashed)
    return rp_list_add_string(context, &self->values, rp_bytes_since(&self->text, start));
  return rp_list_add_int64(
      context, &self->values,
      (int64_t)(hash % (uint64_t)(self->bucket_count > 0 ? self->bucket_count : INT64_MAX)));
}

/* The last column varies fastest. */
static rp_status cross_row(rp_op_context *context, crossing *self, int64_t row, int64_t *count) {
  bool has_more = true;
  for (column *each = self->columns; each < self->columns + self->column_count; each++) {
    each->chosen = each->first = each->end;
    if (!each->indices) each->end += (size_t)each->values->shape.dims[1];
    while (each->indices && each->end < rp_count(each->values) &&
           rp_integer_at(each->indices, 2 * each->end) == row)
      each->end++;
    has_more &= each->end > each->first;
  }
  for (*count = 0; has_more && !rp_op_must_stop(context); ++*count) {
    RP_TRY(rp_list_extend(context, &self->positions, (int64_t[]){row, *count}, 2, sizeof(int64_t)));
    RP_TRY(add_combination(context, self));
    has_more = false;
    for (size_t i = self->column_count; !has_more && i-- > 0;) {
      column *each = &self->columns[i];
      has_more = ++each->chosen < each->end;
      if (!has_more) each->chosen = each->first;
    }
  }
  return RP_OK;
}

static rp_status find_columns(rp_op_context *context, int input_count, crossing *self,
                              int64_t *rows) {
  int64_t sparse;
  RP_TRY(rp_op_attr_int(context, "N", &sparse));
  RP_OP_CHECK(context, input_count > 0 && sparse <= input_count / 3,
              "%d inputs do not make columns, %lld of them sparse", input_count, (long long)sparse);
  self->column_count = (size_t)(input_count - 2 * sparse);
  self->columns = rp_op_allocate(context, self->column_count, sizeof(column));
  RP_HAVE(self->columns);
  for (size_t i = 0, n = (size_t)sparse; i < self->column_count; i++) {
    const rp_tensor *indices = i < n ? context->inputs[i] : NULL,
                    *shape = context->inputs[2 * n + i],
                    *values = i < n ? context->inputs[n + i] : shape;
    RP_OP_CHECK(context,
                indices ? indices->type == RP_INT64 && shape->type == RP_INT64 &&
                              rp_count(shape) == 2 && rp_count(indices) == 2 * rp_count(values)
                        : values->shape.rank == 2,
                "column %zu is not a matrix", i);
    const int64_t own = indices ? rp_integer_at(shape, 0) : values->shape.dims[0];
    RP_OP_CHECK(context, own >= 0 && own <= INT32_MAX && (i == 0 || own == *rows),
                "column %zu has the wrong number of rows, %lld", i, (long long)own);
    *rows = own;
    self->columns[i] = (column){.indices = indices, .values = values};
  }
  return RP_OK;
}

static rp_status cross(rp_op_context *context, int input_count, crossing *self) {
  int64_t shape[2] = {0};
  RP_TRY(find_columns(context, input_count, self, &shape[0]));
  for (int64_t row = 0, count; row < shape[0] && !rp_op_must_stop(context); row++) {
    RP_TRY(cross_row(context, self, row, &count));
    shape[1] = RP_MAX(shape[1], count);
  }
  RP_TRY(rp_op_allocate_output(context, INDICES, &(rp_shape){2, {(int32_t)self->values.count, 2}}));
  if (self->values.count)
    memcpy(context->outputs[INDICES]->data, self->positions.items,
           context->outputs[INDICES]->bytes);
  RP_TRY(rp_list_output(context, VALUES, &self->values));
  return rp_op_fill_vector(context, SHAPE, shape, 2);
}

static rp_status invoke(rp_op_context *context) {
  crossing self = {.separator = rp_string_of("_X_")};
  RP_TRY(rp_op_attr_int(context, "num_buckets", &self.bucket_count));
  RP_TRY(rp_op_attr_int(context, "hash_key", &self.key));
  return cross(context, context->input_count, &self);
}

static rp_status invoke_v2(rp_op_context *context) {
  const rp_tensor *separator = context->inputs[context->input_count - 1];
  RP_OP_CHECK(context, rp_count(separator) == 1, "the separator must be one string");
  return cross(context, context->input_count - 1,
               &(crossing){.separator = rp_tensor_string(separator, 0)});
}

#define COLUMNS "N: int >= 0; columns: list({int64, string})"

const rp_operator rp_op_sparse_cross = {
    .op = {.size = sizeof(rp_op),
           .name = "SparseCross",
           .attrs = COLUMNS "; num_buckets: int >= 0; hash_key: int; out_type: {int64, string}",
           .inputs = "inputs: columns",
           .outputs = "output_indices: int64; output_values: out_type; output_shape: int64",
           .invoke = invoke},
    .types = RP_T(INT64) | RP_T(STRING),
};

const rp_operator rp_op_sparse_cross_v2 = {
    .op = {.size = sizeof(rp_op),
           .name = "SparseCrossV2",
           .attrs = COLUMNS,
           .inputs = "inputs: columns; sep: string",
           .outputs = "output_indices: int64; output_values: string; output_shape: int64",
           .invoke = invoke_v2},
    .types = RP_T(INT64) | RP_T(STRING),
};
