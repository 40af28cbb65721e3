#include "ops/formula/options.h"

#include "graph/checks.h"

/* Every field has eight bytes. The format is little-endian, so a narrower one reads its start. */
enum { VTABLE_BYTES = 28, TABLE_AT = VTABLE_BYTES, FIELDS_AT = TABLE_AT + 4, FIELD_BYTES = 8 };
_Static_assert(VTABLE_BYTES >= 2 * (2 + RP_MAX_OPERANDS_OF_CALL), "a field has no place");

/* The contents of a string or a vector; no data for any other field. */
static rp_string contents_of(const rp_builder *self, rp_operand field) {
  const rp_tensor *tensor = rp_is_literal(field) ? NULL : rp_view_of(self, field);
  if (!tensor || !tensor->is_constant) return (rp_string){0};
  return tensor->type == RP_STRING ? rp_tensor_string(tensor, 0)
                                   : (rp_string){tensor->data, tensor->bytes};
}

/* A count, the contents, and the NUL that ends a string. */
static size_t stored_size(rp_string contents) {
  return contents.data ? rp_round_up(sizeof(uint32_t) + contents.size + 1, FIELD_BYTES) : 0;
}

static rp_status write_scalar(const rp_builder *self, rp_operand field, uint8_t *to) {
  if (field.kind == RP_REAL_LITERAL) {
    memcpy(to, &(float){(float)field.number}, sizeof(float));
    return RP_OK;
  }
  const double number = rp_is_literal(field) ? field.number : rp_type_of(self, field);
  RP_CHECK(number >= INT32_MIN && number <= INT32_MAX, "%.17g does not fit int32", number);
  memcpy(to, &(int64_t){(int64_t)number}, sizeof(int64_t));
  return RP_OK;
}

rp_status rp_build_options(rp_builder *self, const rp_operands *fields, rp_node_def *def) {
  size_t next = FIELDS_AT + (size_t)fields->count * FIELD_BYTES, size = next;
  for (int i = 0; i < fields->count; i++) size += stored_size(contents_of(self, fields->items[i]));
  uint8_t *bytes = rp_arena_take(self->lasting_memory, size, 1);
  RP_HAVE(bytes);
  uint16_t *vtable = (uint16_t *)bytes;
  vtable[0] = (uint16_t)(2 * (2 + fields->count));
  vtable[1] = (uint16_t)(next - TABLE_AT);
  memcpy(bytes + TABLE_AT, &(int32_t){TABLE_AT}, sizeof(int32_t));
  for (int i = 0; i < fields->count; i++) {
    const size_t at = FIELDS_AT + (size_t)i * FIELD_BYTES;
    const rp_string contents = contents_of(self, fields->items[i]);
    vtable[2 + i] = (uint16_t)(at - TABLE_AT);
    if (!contents.data) {
      RP_TRY(write_scalar(self, fields->items[i], bytes + at));
      continue;
    }
    const rp_tensor *tensor = rp_view_of(self, fields->items[i]);
    const size_t count = tensor->type == RP_STRING ? contents.size : rp_count(tensor);
    memcpy(bytes + at, &(uint32_t){(uint32_t)(next - at)}, sizeof(uint32_t));
    memcpy(bytes + next, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
    memcpy(bytes + next + sizeof(uint32_t), contents.data, contents.size);
    next += stored_size(contents);
  }
  def->translated_options = (rp_string){(const char *)bytes, size};
  def->options_position = TABLE_AT;
  return RP_OK;
}
