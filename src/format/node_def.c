#include "format/node_def.h"

#include "format/protobuf.h"
#include "graph/type.h"

/* Field numbers. An AttrValue and its list number their items alike. */
enum { NODE_ATTR = 5, ENTRY_KEY = 1, ENTRY_VALUE = 2 };
enum { VALUE_LIST = 1, ITEM_STRING, ITEM_INT, ITEM_FLOAT, ITEM_BOOL, ITEM_TYPE };

static const uint8_t data_types[RP_TYPE_COUNT] = {
    [RP_FLOAT32] = 1,     [RP_FLOAT64] = 2,  [RP_INT32] = 3,        [RP_UINT8] = 4,
    [RP_INT16] = 5,       [RP_INT8] = 6,     [RP_STRING] = 7,       [RP_COMPLEX64] = 8,
    [RP_INT64] = 9,       [RP_BOOL] = 10,    [RP_BFLOAT16] = 14,    [RP_UINT16] = 17,
    [RP_COMPLEX128] = 18, [RP_FLOAT16] = 19, [RP_RESOURCE] = 20,    [RP_VARIANT] = 21,
    [RP_UINT32] = 22,     [RP_UINT64] = 23,  [RP_FLOAT8_E5M2] = 24, [RP_FLOAT8_E4M3FN] = 25,
    [RP_INT4] = 29,       [RP_UINT4] = 30,   [RP_INT2] = 31,
};

int rp_type_to_tensorflow(rp_type type) {
  return (unsigned)type < RP_TYPE_COUNT ? data_types[type] : 0;
}

bool rp_type_from_tensorflow(int64_t data_type, rp_type *type) {
  for (int i = 0; i < RP_TYPE_COUNT; i++) {
    if (data_types[i] != data_type) continue;
    *type = (rp_type)i;
    return true;
  }
  return false;
}

/* Without room for items, it only counts. */
static void add_item(rp_attr_value *value, const rp_pb_field *from, uint64_t bits) {
  static const rp_attr_kind kinds[] = {RP_ATTR_STRING, RP_ATTR_INT, RP_ATTR_FLOAT, RP_ATTR_BOOL,
                                       RP_ATTR_TYPE};
  rp_attr_item item = {kinds[from->number - ITEM_STRING], (int64_t)bits, 0, from->content.rest};
  float real;
  memcpy(&real, &bits, sizeof real);
  if (item.kind == RP_ATTR_FLOAT) item.real = real;
  rp_type type;
  if (item.kind == RP_ATTR_TYPE)
    item.integer = rp_type_from_tensorflow(item.integer, &type) ? (int64_t)type : -1;
  if (value->items) value->items[value->count] = item;
  value->count++;
}

static void read_items(rp_pb_message in, rp_attr_value *value) {
  for (rp_pb_field next; rp_pb_next(&in, &next);) {
    if (next.number < ITEM_STRING || next.number > ITEM_TYPE) {
      value->form = RP_VALUE_FOREIGN;
    } else if (next.number == ITEM_STRING || next.wire_type != RP_PB_DELIMITED) {
      add_item(value, &next, next.bits);
    } else {
      for (rp_pb_message packed = next.content; rp_pb_has_more(&packed);) {
        add_item(value, &next,
                 next.number == ITEM_FLOAT ? rp_pb_fixed(&packed, sizeof(float))
                                           : rp_pb_varint(&packed));
      }
    }
  }
}

static rp_status read_attr_value(rp_pb_message in, rp_arena *memory, rp_attr_value *value) {
  rp_pb_message peek = in;
  rp_pb_field first;
  const bool is_list = rp_pb_next(&peek, &first) && first.number == VALUE_LIST;
  const rp_pb_message items = is_list ? first.content : in;
  *value = (rp_attr_value){.form = is_list ? RP_VALUE_LIST : RP_VALUE_SINGLE};
  read_items(items, value);
  if (!is_list && value->count != 1) value->form = RP_VALUE_FOREIGN;
  value->items = rp_arena_take(memory, value->count, sizeof(rp_attr_item));
  RP_HAVE(value->items);
  value->count = 0;
  read_items(items, value);
  return RP_OK;
}

rp_status rp_node_def_find(rp_string node_def, rp_string name, rp_arena *memory,
                           rp_attr_value *value) {
  *value = (rp_attr_value){.form = RP_VALUE_ABSENT};
  bool is_damaged = false;
  rp_pb_message node = {node_def, &is_damaged}, found = {0};
  for (rp_pb_field entry; rp_pb_next(&node, &entry);) {
    if (entry.number != NODE_ATTR) continue;
    rp_pb_message key = {rp_string_of(""), &is_damaged}, content = key;
    for (rp_pb_field part; rp_pb_next(&entry.content, &part);) {
      if (part.number == ENTRY_KEY) key = part.content;
      if (part.number == ENTRY_VALUE) content = part.content;
    }
    if (rp_string_equal(key.rest, name)) found = content;
  }
  if (found.rest.data) RP_TRY(read_attr_value(found, memory, value));
  RP_CHECK(!is_damaged, "its options are damaged");
  return RP_OK;
}
