/* The table, and the operators that only it has. hashtable.c has those that serve both kinds. */
#include "ops/state/mutable_table.h"

#include "base/farmhash.h"
#include "format/attr_value.h"
#include "ops/state/handle.h"

enum { HANDLE, KEYS, VALUES };

typedef struct rp_table_entry {
  struct rp_table_entry *next;
  rp_string key, value; /* their bytes follow the entry */
} entry;

void rp_clear_table(rp_mutable_table *table) {
  for (size_t i = 0; i < table->bucket_count; i++) {
    for (entry *each = table->buckets[i], *next; each; each = next) {
      next = each->next;
      rp_free(each);
    }
  }
  rp_free(table->buckets);
  *table = (rp_mutable_table){0};
}

static void release(void *table) { rp_clear_table(table); }

const rp_resource_kind rp_mutable_table_kind = {"mutable hash table", sizeof(rp_mutable_table),
                                                release};

static rp_string bytes_of(const rp_tensor *tensor, size_t index) {
  if (tensor->type == RP_STRING) return rp_tensor_string(tensor, index);
  const size_t size = rp_type_bytes(tensor->type, 1);
  return (rp_string){(const char *)tensor->data + index * size, size};
}

/* The link that leads to the key's entry, or that ends its bucket. The table must have buckets. */
static entry **link_to(const rp_mutable_table *table, rp_string key) {
  entry **link = &table->buckets[rp_fingerprint64(key.data, key.size) % table->bucket_count];
  while (*link && !rp_string_equal((*link)->key, key)) link = &(*link)->next;
  return link;
}

static rp_status make_room(rp_mutable_table *table) {
  if (table->size < table->bucket_count) return RP_OK;
  rp_mutable_table larger = *table;
  larger.bucket_count = 2 * table->bucket_count + 15;
  larger.buckets = rp_allocate_zeroed(larger.bucket_count, sizeof(entry *));
  RP_HAVE(larger.buckets);
  for (size_t i = 0; i < table->bucket_count; i++) {
    for (entry *each = table->buckets[i], *next; each; each = next) {
      next = each->next;
      each->next = NULL;
      *link_to(&larger, each->key) = each;
    }
  }
  rp_free(table->buckets);
  *table = larger;
  return RP_OK;
}

static void remove_entry(rp_mutable_table *table, entry **link) {
  entry *removed = *link;
  if (!removed) return;
  *link = removed->next;
  table->size--;
  rp_free(removed);
}

static rp_status expect_types(const rp_mutable_table *table, rp_type keys, rp_type values) {
  RP_CHECK(table->size == 0 || (keys == table->key_type && values == table->value_type),
           "the table maps %s to %s, not %s to %s", rp_type_name(table->key_type),
           rp_type_name(table->value_type), rp_type_name(keys), rp_type_name(values));
  return RP_OK;
}

rp_status rp_insert_entries(rp_mutable_table *table, const rp_tensor *keys,
                            const rp_tensor *values) {
  RP_TRY(expect_types(table, keys->type, values->type));
  table->key_type = keys->type;
  table->value_type = values->type;
  for (size_t i = 0, count = rp_count(keys); i < count; i++) {
    const rp_string key = bytes_of(keys, i), value = bytes_of(values, i);
    RP_TRY(make_room(table));
    entry *made = rp_allocate_zeroed(1, sizeof *made + key.size + value.size);
    RP_HAVE(made);
    char *bytes = (char *)(made + 1);
    entry **link = link_to(table, key);
    remove_entry(table, link);
    *made = (entry){*link,
                    {memcpy(bytes, key.data, key.size), key.size},
                    {memcpy(bytes + key.size, value.data, value.size), value.size}};
    *link = made;
    table->size++;
  }
  return RP_OK;
}

static void put(rp_items items, size_t position, rp_type type, rp_string bytes) {
  memcpy(items.data + position * items.size, type == RP_STRING ? (const void *)&bytes : bytes.data,
         items.size);
}

rp_status rp_find_entries(const rp_mutable_table *table, const rp_tensor *keys, rp_type type,
                          rp_items items) {
  RP_TRY(expect_types(table, keys->type, type));
  for (size_t i = 0, count = rp_count(keys); table->size > 0 && i < count; i++) {
    const entry *found = *link_to(table, bytes_of(keys, i));
    if (found) put(items, i, type, found->value);
  }
  return RP_OK;
}

static rp_status invoke_insert(rp_op_context *context) {
  const rp_tensor *keys = context->inputs[KEYS], *values = context->inputs[VALUES];
  void *table;
  RP_CHECK(rp_shape_equal(&keys->shape, &values->shape),
           "the keys have shape %s, but the values %s", RP_SHAPE_TEXT(&keys->shape),
           RP_SHAPE_TEXT(&values->shape));
  RP_TRY(rp_resolve_handle(context, &rp_mutable_table_kind, &table));
  return rp_insert_entries(table, keys, values);
}

static rp_status invoke_remove(rp_op_context *context) {
  const rp_tensor *keys = context->inputs[KEYS];
  void *found;
  RP_TRY(rp_resolve_handle(context, &rp_mutable_table_kind, &found));
  rp_mutable_table *table = found;
  RP_TRY(expect_types(table, keys->type, table->value_type));
  for (size_t i = 0, count = rp_count(keys); table->size > 0 && i < count; i++)
    remove_entry(table, link_to(table, bytes_of(keys, i)));
  return RP_OK;
}

static rp_status invoke_export(rp_op_context *context) {
  void *found;
  RP_TRY(rp_resolve_handle(context, &rp_mutable_table_kind, &found));
  const rp_mutable_table *table = found;
  RP_TRY(expect_types(table, context->outputs[0]->type, context->outputs[1]->type));
  for (int output = 0; output < 2; output++) {
    const rp_type type = context->outputs[output]->type;
    const rp_items items = {rp_op_allocate(context, table->size, rp_item_size(type)),
                            rp_item_size(type)};
    RP_HAVE(items.data);
    for (size_t i = 0, count = 0; i < table->bucket_count; i++) {
      for (const entry *each = table->buckets[i]; each; each = each->next)
        put(items, count++, type, output ? each->value : each->key);
    }
    RP_TRY(rp_op_fill_vector(context, output, items.data, table->size));
  }
  return RP_OK;
}

#define OPERATOR(op_name, more_inputs, declared_outputs, callback)              \
  {                                                                             \
    .op = {.name = (op_name),                                                   \
           .attrs = "K: {int32, int64, string}; V: {numbertype, bool, string}", \
           .inputs = "table_handle: resource" more_inputs,                      \
           .outputs = (declared_outputs),                                       \
           .invoke = (callback)},                                               \
    .flags = RP_OP_STATEFUL                                                     \
  }

const rp_operator rp_op_lookup_table_insert_v2 =
    OPERATOR("LookupTableInsertV2", "; keys: K; values: V", NULL, invoke_insert);
const rp_operator rp_op_lookup_table_remove_v2 =
    OPERATOR("LookupTableRemoveV2", "; keys: K", NULL, invoke_remove);
const rp_operator rp_op_lookup_table_export_v2 =
    OPERATOR("LookupTableExportV2", "", "keys: K; values: V", invoke_export);
