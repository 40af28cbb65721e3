/* A block is the header, the slots, and then records in the order in which they were written. */
#include "ops/lists/list_block.h"

typedef struct record {
  size_t bytes;
  rp_shape shape;
  uint64_t data[]; /* no type needs a stricter alignment */
} record;

static size_t record_size(size_t bytes) {
  return sizeof(record) + rp_round_up(bytes, _Alignof(record));
}

static size_t header_size(size_t slot_count) {
  return rp_round_up(sizeof(rp_list_block) + slot_count * sizeof(size_t), _Alignof(record));
}

static record *record_at(const rp_list_block *list, size_t index) {
  if (index >= list->slot_count || !list->slots[index]) return NULL;
  return (record *)((const char *)list + list->slots[index]);
}

rp_status rp_list_block_create(rp_value *value, rp_block_pool *pool, rp_type type,
                               const rp_shape *element_shape, int32_t length) {
  RP_TRY(rp_value_allocate(value, pool, header_size(0)));
  *(rp_list_block *)value->view.data = (rp_list_block){.type = type,
                                                       .length = length,
                                                       .element_shape = *element_shape,
                                                       .first_shape.rank = RP_UNKNOWN,
                                                       .used_bytes = header_size(0)};
  return RP_OK;
}

rp_status rp_list_block_of(const rp_tensor *tensor, const rp_list_block **list) {
  RP_CHECK(tensor->bytes > 0, "the variant is not a list that an operator has made");
  *list = tensor->data;
  return RP_OK;
}

rp_tensor rp_list_block_get(const rp_list_block *list, size_t index) {
  record *found = record_at(list, index);
  if (!found) return (rp_tensor){.type = list->type};
  return (rp_tensor){
      .type = list->type, .shape = found->shape, .data = found->data, .bytes = found->bytes};
}

/* The list must already have a slot for `index` and space for the element. */
static void put(rp_list_block *list, size_t index, const rp_tensor *element) {
  record *target = record_at(list, index);
  if (!target || target->bytes < element->bytes) {
    list->slots[index] = list->used_bytes;
    list->used_bytes += record_size(element->bytes);
    target = record_at(list, index);
  }
  *target = (record){element->bytes, element->shape};
  if (element->bytes) memcpy(target->data, element->data, element->bytes);
}

static bool can_put_in_place(const rp_value *value, size_t index, size_t bytes) {
  const rp_list_block *list = value->view.data;
  if (value->block->references > 1 || index >= list->slot_count) return false;
  const record *old = record_at(list, index);
  return (old && old->bytes >= bytes) || record_size(bytes) <= value->view.bytes - list->used_bytes;
}

/* Moves the list to a block with a slot for `index` and space for `bytes`, and drops replaced
 * elements. The slots and the space double, so that the amortised cost is constant. */
static rp_status move_list(rp_value *value, rp_block_pool *pool, size_t index, size_t bytes) {
  const rp_list_block *old = value->view.data;
  const size_t slot_count =
      index < old->slot_count ? old->slot_count : RP_MAX(index + 1, 2 * old->slot_count);
  RP_SUPPORT(slot_count <= SIZE_MAX / 2 / sizeof(size_t), "index %zu is too large", index);
  size_t needed = rp_size_add(header_size(slot_count), record_size(bytes));
  for (size_t i = 0; i < old->slot_count; i++) {
    const record *kept = record_at(old, i);
    if (kept) needed = rp_size_add(needed, record_size(kept->bytes));
  }
  rp_value moved = {.view.type = RP_VARIANT};
  RP_TRY(rp_value_allocate(&moved, pool, rp_size_multiply(needed, 2)));
  rp_list_block *list = moved.view.data;
  *list = *old;
  list->slot_count = slot_count;
  list->used_bytes = header_size(slot_count);
  memset(list->slots, 0, slot_count * sizeof(size_t));
  for (size_t i = 0; i < old->slot_count; i++) {
    const rp_tensor element = rp_list_block_get(old, i);
    if (element.data && i != index) put(list, i, &element);
  }
  const rp_status status = rp_value_take_data(value, pool, &moved);
  rp_value_clear(&moved);
  return status;
}

rp_status rp_list_block_set(rp_value *value, rp_block_pool *pool, size_t index,
                            const rp_tensor *element) {
  if (!can_put_in_place(value, index, element->bytes))
    RP_TRY(move_list(value, pool, index, element->bytes));
  rp_list_block *list = value->view.data;
  put(list, index, element);
  list->length = RP_MAX(list->length, (int32_t)index + 1);
  if (list->first_shape.rank == RP_UNKNOWN) list->first_shape = element->shape;
  list->has_other_shapes |= !rp_shape_equal(&list->first_shape, &element->shape);
  return RP_OK;
}

rp_status rp_list_block_resize(rp_value *value, rp_block_pool *pool, int32_t length) {
  if (value->block->references > 1) {
    rp_value copy = {.view.type = RP_VARIANT};
    RP_TRY(rp_value_allocate(&copy, pool, value->view.bytes));
    memcpy(copy.view.data, value->view.data, ((const rp_list_block *)value->view.data)->used_bytes);
    const rp_status status = rp_value_take_data(value, pool, &copy);
    rp_value_clear(&copy);
    RP_TRY(status);
  }
  rp_list_block *list = value->view.data;
  for (size_t i = (size_t)length; i < RP_MIN((size_t)list->length, list->slot_count); i++)
    list->slots[i] = 0;
  /* The first element may be gone, so its shape no longer stands for the others. */
  list->has_other_shapes |= length < list->length;
  list->length = length;
  return RP_OK;
}

rp_status rp_read_list(const rp_op_context *context, rp_type type, const rp_list_block **list) {
  RP_TRY(rp_list_block_of(context->inputs[0], list));
  RP_CHECK((*list)->type == type, "the list holds %s, not %s", rp_type_name((*list)->type),
           rp_type_name(type));
  return RP_OK;
}

rp_status rp_read_list_index(const rp_tensor *tensor, size_t position, const rp_list_block *list,
                             bool may_grow, size_t *index) {
  const int64_t value = rp_integer_at(tensor, position);
  RP_CHECK(value >= 0 && value < (may_grow ? INT32_MAX : list->length),
           "index %lld is outside a list of %d elements", (long long)value, list->length);
  *index = (size_t)value;
  return RP_OK;
}
