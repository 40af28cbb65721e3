#include "format/checkpoint.h"

#include "format/node_def.h"
#include "graph/checks.h"

/* Field numbers, by message. */
enum { SHAPE_DIM = 2, DIM_SIZE = 1, VERSION_PRODUCER = 1 };
enum { SLICES_META = 1, SLICES_DATA, META_TENSOR = 1, META_VERSIONS };
enum { TENSOR_NAME = 1, TENSOR_SHAPE, TENSOR_TYPE, TENSOR_SLICE, SLICE_EXTENT = 1 };
enum { DATA_NAME = 1, DATA_SLICE, DATA_VALUES };
enum { HEADER_SHARDS = 1, HEADER_ENDIANNESS, HEADER_VERSION };
enum {
  ENTRY_TYPE = 1,
  ENTRY_SHAPE,
  ENTRY_SHARD,
  ENTRY_OFFSET,
  ENTRY_SIZE,
  ENTRY_CHECKSUM,
  ENTRY_SLICES
};

/* The field of a TensorProto that holds a type's values; 0 for a type that Save does not take. */
static const uint8_t value_fields[RP_TYPE_COUNT] = {
    [RP_FLOAT32] = 5, [RP_FLOAT64] = 6,     [RP_INT32] = 7,   [RP_INT16] = 7,     [RP_UINT16] = 7,
    [RP_INT8] = 7,    [RP_UINT8] = 7,       [RP_STRING] = 8,  [RP_COMPLEX64] = 9, [RP_INT64] = 10,
    [RP_BOOL] = 11,   [RP_COMPLEX128] = 12, [RP_FLOAT16] = 13};
#define FIXED_WIDTH_TYPES (RP_T(FLOAT32) | RP_T(FLOAT64) | RP_COMPLEX_TYPES)

/* A float16 is stored as the integer of its bits. */
static rp_type as_integer(rp_type type) { return type == RP_FLOAT16 ? RP_UINT16 : type; }

static void write_shape(rp_writer *to, unsigned field, const rp_shape *shape) {
  rp_writer dims = rp_writer_like(to);
  for (int axis = 0; axis < shape->rank; axis++) {
    rp_writer dim = rp_writer_like(to);
    rp_write_number_field(&dim, DIM_SIZE, (uint64_t)shape->dims[axis]);
    rp_write_delimited_field(&dims, SHAPE_DIM, rp_written(&dim));
  }
  rp_write_delimited_field(to, field, rp_written(&dims));
}

static void write_version(rp_writer *to, unsigned field) {
  rp_write_delimited_field(to, field, (rp_string){(const char[]){VERSION_PRODUCER << 3, 1}, 2});
}

/* Gives the tensor its type, shape and size. */
static rp_status read_layout(rp_pb_message in, unsigned type_field, unsigned shape_field,
                             rp_tensor *tensor) {
  *tensor = (rp_tensor){0};
  RP_CHECK(rp_type_from_tensorflow((int64_t)rp_pb_find(in, type_field).bits, &tensor->type),
           "its type is unknown");
  rp_pb_message dims = rp_pb_find(in, shape_field).content;
  for (rp_pb_field dim; rp_pb_next(&dims, &dim);) {
    if (dim.number == SHAPE_DIM)
      RP_TRY(rp_shape_append(&tensor->shape, (int64_t)rp_pb_find(dim.content, DIM_SIZE).bits));
  }
  RP_TRY(rp_shape_check(&tensor->shape));
  tensor->bytes = rp_type_bytes(tensor->type, rp_count(tensor));
  return RP_OK;
}

/* ---- One table ---- */

/* A key is in TensorFlow's ordered code: the number 0, the name with its two special bytes escaped,
 * and then the rank and each axis' start and length. This writes it up to the rank. */
static void write_key(rp_writer *to, rp_string name) {
  rp_write_bytes(to, "", 1);
  for (const char *at = name.data; at < name.data + name.size; at++) {
    const char escaped[] = {*at, (char)~*at};
    rp_write_bytes(to, escaped, 1U + (*at == '\0' || *at == '\xff'));
  }
  rp_write_bytes(to, "\0\1", 2);
}

static void write_values(rp_writer *to, const rp_tensor *tensor) {
  const unsigned field = value_fields[tensor->type];
  rp_writer integers = rp_writer_like(to);
  if (rp_type_in(tensor->type, FIXED_WIDTH_TYPES)) {
    rp_write_delimited_field(to, field, (rp_string){tensor->data, tensor->bytes});
    return;
  }
  for (size_t i = 0, count = rp_count(tensor); i < count; i++) {
    if (tensor->type == RP_STRING) {
      rp_write_delimited_field(to, field, rp_tensor_string(tensor, i));
    } else {
      rp_write_varint(&integers,
                      (uint64_t)rp_read_integer(tensor->data, as_integer(tensor->type), i));
    }
  }
  if (integers.size) rp_write_delimited_field(to, field, rp_written(&integers));
}

/* An extent without fields, like the length -1 in a key, is a whole axis. */
static rp_table_item describe(rp_writer *meta, rp_string name, const rp_tensor *tensor) {
  rp_writer key = rp_writer_like(meta), slice = key, entry = key, values = key, data = key,
            item = key;
  const int rank = tensor->shape.rank;
  write_key(&key, name);
  rp_write_bytes(&key, (char[]){(char)(rank > 0), (char)rank}, 1U + (rank > 0));
  for (int axis = 0; axis < rank; axis++) {
    rp_write_bytes(&key, "\x80\x7f", 2);
    rp_write_delimited_field(&slice, SLICE_EXTENT, (rp_string){"", 0});
  }
  rp_write_delimited_field(&entry, TENSOR_NAME, name);
  write_shape(&entry, TENSOR_SHAPE, &tensor->shape);
  rp_write_number_field(&entry, TENSOR_TYPE, (uint64_t)rp_type_to_tensorflow(tensor->type));
  rp_write_delimited_field(&entry, TENSOR_SLICE, rp_written(&slice));
  rp_write_delimited_field(meta, META_TENSOR, rp_written(&entry));
  write_values(&values, tensor);
  rp_write_delimited_field(&data, DATA_NAME, name);
  rp_write_delimited_field(&data, DATA_SLICE, rp_written(&slice));
  rp_write_delimited_field(&data, DATA_VALUES, rp_written(&values));
  rp_write_delimited_field(&item, SLICES_DATA, rp_written(&data));
  return (rp_table_item){rp_written(&key), rp_written(&item)};
}

rp_status rp_write_checkpoint(rp_writer *to, rp_named_tensors all) {
  rp_table_item *items = rp_arena_take(to->memory, all.count + 1, sizeof *items);
  RP_HAVE(items);
  rp_writer meta = rp_writer_like(to), first = meta;
  for (size_t i = 0; i < all.count; i++) {
    RP_SUPPORT(value_fields[all.tensors[i]->type], "%s cannot be saved",
               rp_type_name(all.tensors[i]->type));
    items[i] = describe(&meta, rp_tensor_string(all.names, i), all.tensors[i]);
  }
  write_version(&meta, META_VERSIONS);
  rp_write_delimited_field(&first, SLICES_META, rp_written(&meta));
  items[all.count] = (rp_table_item){{"", 0}, rp_written(&first)};
  return rp_write_table(to, items, all.count + 1);
}

/* Every value takes at least a byte of the message, which bounds what is allocated. */
static rp_status read_values(rp_pb_message in, rp_arena *memory, rp_tensor *tensor) {
  const rp_type type = tensor->type;
  const size_t count = rp_count(tensor);
  rp_pb_message packed = rp_pb_find(in, value_fields[type]).content;
  size_t found = 0;
  RP_SUPPORT(value_fields[type] && count <= in.rest.size, "it is not stored whole");
  tensor->data =
      rp_arena_take(memory, count, type == RP_STRING ? sizeof(rp_string) : rp_type_bytes(type, 1));
  RP_HAVE(tensor->data);
  if (type == RP_STRING) {
    for (rp_pb_field each; found < count && rp_pb_next(&in, &each);) {
      if (each.number == value_fields[type])
        ((rp_string *)tensor->data)[found++] = each.content.rest;
    }
  } else if (!rp_type_in(type, FIXED_WIDTH_TYPES)) {
    for (; found < count && rp_pb_has_more(&packed); found++) {
      const uint64_t value = rp_pb_varint(&packed);
      rp_write_integer(tensor->data, as_integer(type), found,
                       type == RP_BOOL ? value != 0 : (int64_t)value);
    }
  } else if (packed.rest.size == tensor->bytes) {
    memcpy(tensor->data, packed.rest.data, tensor->bytes);
    found = count;
  }
  RP_SUPPORT(found == count, "it is not stored whole");
  return RP_OK;
}

/* Fails unless the table has a key that starts with this one or, if `is_exact`, equals it. */
static rp_status find(FILE *file, rp_string key, bool is_exact, rp_arena *memory,
                      rp_pb_message *value) {
  rp_table_item item;
  RP_TRY(rp_seek_in_table(file, key, memory, &item));
  if (!is_exact) item.key.size = RP_MIN(item.key.size, key.size);
  RP_CHECK(item.key.data && rp_string_equal(item.key, key), "%s",
           key.size ? "it has no such tensor" : "it has no header");
  value->rest = item.value;
  return RP_OK;
}

rp_status rp_read_checkpoint(FILE *file, rp_string name, rp_arena *memory, rp_tensor *tensor) {
  bool is_damaged = false, has_failed = false;
  rp_pb_message header = {.is_damaged = &is_damaged}, item = header;
  rp_writer key = {.memory = memory, .has_failed = &has_failed};
  write_key(&key, name);
  RP_HAVE(!has_failed);
  RP_TRY(find(file, rp_string_of(""), true, memory, &header));
  RP_TRY(find(file, rp_written(&key), false, memory, &item));
  rp_pb_message meta = rp_pb_find(header, SLICES_META).content;
  for (rp_pb_field each; rp_pb_next(&meta, &each);) {
    if (each.number != META_TENSOR ||
        !rp_string_equal(rp_pb_find(each.content, TENSOR_NAME).content.rest, name))
      continue;
    RP_TRY(read_layout(each.content, TENSOR_TYPE, TENSOR_SHAPE, tensor));
    RP_TRY(read_values(rp_pb_find(rp_pb_find(item, SLICES_DATA).content, DATA_VALUES).content,
                       memory, tensor));
    if (!is_damaged) return RP_OK;
  }
  return RP_FAIL(RP_INVALID, "it is damaged");
}

/* ---- An index and a data file ---- */

rp_status rp_write_bundle_index(rp_writer *to, rp_named_tensors all) {
  rp_table_item *items = rp_arena_take(to->memory, all.count + 1, sizeof *items);
  RP_HAVE(items);
  uint64_t offset = 0;
  for (size_t i = 0; i < all.count; offset += all.tensors[i++]->bytes) {
    const rp_tensor *tensor = all.tensors[i];
    RP_SUPPORT(rp_type_in(tensor->type, RP_PLAIN_TYPES), "%s cannot be saved",
               rp_type_name(tensor->type));
    const uint32_t checksum = rp_masked_checksum((rp_string){tensor->data, tensor->bytes});
    rp_writer entry = rp_writer_like(to);
    rp_write_number_field(&entry, ENTRY_TYPE, (uint64_t)rp_type_to_tensorflow(tensor->type));
    write_shape(&entry, ENTRY_SHAPE, &tensor->shape);
    rp_write_number_field(&entry, ENTRY_OFFSET, offset);
    rp_write_number_field(&entry, ENTRY_SIZE, tensor->bytes);
    rp_write_varint(&entry, ENTRY_CHECKSUM << 3 | RP_PB_FIXED32);
    rp_write_bytes(&entry, &checksum, sizeof checksum);
    items[i] = (rp_table_item){rp_tensor_string(all.names, i), rp_written(&entry)};
  }
  rp_writer header = rp_writer_like(to);
  rp_write_number_field(&header, HEADER_SHARDS, 1);
  write_version(&header, HEADER_VERSION);
  items[all.count] = (rp_table_item){{"", 0}, rp_written(&header)};
  return rp_write_table(to, items, all.count + 1);
}

rp_status rp_read_bundle(FILE *index, FILE *data, rp_string name, rp_arena *memory,
                         rp_tensor *tensor) {
  bool is_damaged = false;
  rp_pb_message header = {.is_damaged = &is_damaged}, entry = header;
  RP_TRY(find(index, rp_string_of(""), true, memory, &header));
  RP_SUPPORT(rp_pb_find(header, HEADER_SHARDS).bits == 1 &&
                 rp_pb_find(header, HEADER_ENDIANNESS).bits == 0,
             "it has several shards or is big-endian, which is not supported");
  RP_TRY(find(index, name, true, memory, &entry));
  RP_TRY(read_layout(entry, ENTRY_TYPE, ENTRY_SHAPE, tensor));
  RP_SUPPORT(rp_type_in(tensor->type, RP_PLAIN_TYPES), "%s cannot be restored",
             rp_type_name(tensor->type));
  RP_SUPPORT(!rp_pb_find(entry, ENTRY_SLICES).number, "it is not stored whole");
  RP_CHECK(!is_damaged && rp_pb_find(entry, ENTRY_SIZE).bits == tensor->bytes, "it is damaged");
  rp_string bytes;
  RP_TRY(rp_read_part(data, rp_pb_find(entry, ENTRY_OFFSET).bits, tensor->bytes, memory, &bytes));
  RP_CHECK(rp_masked_checksum(bytes) == rp_pb_find(entry, ENTRY_CHECKSUM).bits,
           "a checksum shows that it is damaged");
  tensor->data = (void *)bytes.data;
  for (size_t i = 0; tensor->type == RP_BOOL && i < bytes.size; i++)
    ((uint8_t *)tensor->data)[i] = bytes.data[i] != 0;
  return RP_OK;
}
