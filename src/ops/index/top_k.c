/* TOPK_V2: the k largest elements along the last axis, largest first, and their indices. A min-heap
 * holds the best k so far. A block of elements is skipped if none exceeds the heap's root. */
#include <math.h>

#include "base/half.h"
#include "ops/index/items.h"

enum { INPUT, K };
enum { VALUES, INDICES };

/* Keys are ordered as the elements are, whatever their type. */
typedef struct candidate {
  int64_t key;
  size_t index;
} candidate;

static bool ranks_below(candidate a, candidate b) {
  return (a.key < b.key) | ((a.key == b.key) & (a.index > b.index));
}

/* Inserts `entry` at the empty `slot` of a min-heap. */
static void sift_down(candidate *heap, size_t count, size_t slot, candidate entry) {
  for (size_t child = 2 * slot + 1; child < count; child = 2 * slot + 1) {
    if (child + 1 < count) child += ranks_below(heap[child + 1], heap[child]);
    if (!ranks_below(heap[child], entry)) break;
    heap[slot] = heap[child];
    slot = child;
  }
  heap[slot] = entry;
}

static void make_heap(candidate *heap, size_t count) {
  for (size_t slot = count / 2; slot-- > 0;) sift_down(heap, count, slot, heap[slot]);
}

static void sort_descending(candidate *heap, size_t count) {
  while (count-- > 1) {
    const candidate last = heap[count];
    heap[count] = heap[0];
    sift_down(heap, count, 0, last);
  }
}

static int64_t float_key(float value) {
  if (isnan(value)) return INT64_MIN;
  const int64_t magnitude = rp_float_bits(value) & INT32_MAX;
  return value < 0 ? -magnitude : magnitude;
}

static int64_t integer_key(int64_t value) { return value; }

enum { BLOCK = 16 };

/* Builds a heap of the k largest elements of a row. The comparisons are negated so that every
 * element passes while the root is NaN. */
#define DEFINE_SELECTOR(name, type, key_of)                                         \
  static void name(const void *data, size_t length, size_t k, candidate *heap) {    \
    const type *row = data;                                                         \
    for (size_t i = 0; i < k; i++) heap[i] = (candidate){key_of(row[i]), i};        \
    make_heap(heap, k);                                                             \
    type smallest = row[heap->index];                                               \
    for (size_t first = k; first < length; first += BLOCK) {                        \
      if (length - first >= BLOCK) {                                                \
        int larger = 0;                                                             \
        for (size_t i = 0; i < BLOCK; i++) larger += !(row[first + i] <= smallest); \
        if (larger == 0) continue;                                                  \
      }                                                                             \
      for (size_t i = first; i < RP_MIN(first + BLOCK, length); i++) {              \
        if (row[i] <= smallest || key_of(row[i]) <= heap->key) continue;            \
        sift_down(heap, k, 0, (candidate){key_of(row[i]), i});                      \
        smallest = row[heap->index];                                                \
      }                                                                             \
    }                                                                               \
  }

DEFINE_SELECTOR(select_float32, float, float_key)
DEFINE_SELECTOR(select_float64, double, rp_double_order)
DEFINE_SELECTOR(select_int8, int8_t, integer_key)
DEFINE_SELECTOR(select_uint8, uint8_t, integer_key)
DEFINE_SELECTOR(select_int16, int16_t, integer_key)
DEFINE_SELECTOR(select_int32, int32_t, integer_key)
DEFINE_SELECTOR(select_int64, int64_t, integer_key)

typedef void selector(const void *data, size_t length, size_t k, candidate *heap);

static selector *selector_for(rp_type type) {
  switch (type) {
    case RP_FLOAT32: return select_float32;
    case RP_FLOAT64: return select_float64;
    case RP_INT8: return select_int8;
    case RP_UINT8: return select_uint8;
    case RP_INT16: return select_int16;
    case RP_INT32: return select_int32;
    default: return select_int64;
  }
}

typedef struct top_k {
  size_t rows, length, k;
} top_k;

static rp_status infer(rp_op_context *context) {
  top_k *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *indices = context->outputs[INDICES];
  RP_TRY(rp_expect_types(indices, "the indices", RP_INDEX_TYPES | RP_T(INT16)));
  const int last = input->shape.rank - 1;
  RP_CHECK(last >= 0, "the input is a scalar, but needs an axis to search");
  const int32_t length = input->shape.dims[last];
  int64_t k;
  RP_TRY(rp_read_scalar(context->inputs[K], "k", &k));
  RP_CHECK(k >= 0 && k <= length, "k is %lld, but the last axis has length %d", (long long)k,
           length);
  RP_CHECK(indices->type != RP_INT16 || length - 1 <= INT16_MAX,
           "an axis of length %d is too long for int16 indices", length);
  *self = (top_k){rp_shape_span(&input->shape, 0, last), (size_t)length, (size_t)k};
  rp_shape shape = input->shape;
  shape.dims[last] = (int32_t)k;
  RP_TRY(rp_op_set_output(context, VALUES, input->type, &shape));
  return rp_op_set_output(context, INDICES, indices->type, &shape);
}

static rp_status prepare(rp_op_context *context) {
  const top_k *self = context->state;
  return rp_reserve_thread_scratch(context, rp_size_multiply(self->k, sizeof(candidate)));
}

static void search_rows(const void *job, size_t first, size_t end, size_t thread) {
  const rp_op_context *context = job;
  const top_k *self = context->state;
  const rp_tensor *input = context->inputs[INPUT], *indices = context->outputs[INDICES];
  const rp_items values = rp_items_of(context);
  candidate *heap = (candidate *)rp_thread_scratch(context, thread);
  for (size_t row = first; row < end; row++) {
    const size_t start = row * self->length;
    selector_for(input->type)((const char *)input->data + start * values.size, self->length,
                              self->k, heap);
    sort_descending(heap, self->k);
    for (size_t i = 0; i < self->k; i++) {
      rp_put_item(values, row * self->k + i, input, start + heap[i].index);
      rp_write_integer(indices->data, indices->type, row * self->k + i, (int64_t)heap[i].index);
    }
  }
}

static rp_status invoke(rp_op_context *context) {
  const top_k *self = context->state;
  rp_run_ranges(context, self->rows, (double)self->length + 100 * (double)self->k, search_rows,
                context);
  return RP_OK;
}

const rp_operator rp_op_topk_v2 = {
    .op = {.name = "TOPK_V2",
           .inputs = "input; k",
           .outputs = "values; indices",
           .state_size = sizeof(top_k),
           .infer = infer,
           .invoke = invoke},
    .prepare = prepare,
    .types = RP_T(FLOAT32) | RP_T(FLOAT64) | RP_QUANTIZED_TYPES | RP_INDEX_TYPES,
    .flags = RP_OP_KEEPS_SUBNORMALS,
    .shape_inputs = RP_INPUT(K),
    .notes = "Equal elements keep their order, and NaN ranks below every number.",
};
