/* Static hash tables: HASHTABLE names one, the first HASHTABLE_IMPORT fills it, and HASHTABLE_FIND
 * and HASHTABLE_SIZE read it. A table takes its types from what is imported. TensorFlow's
 * HashTableV2 and LookupTable*V2 are the same, except that they go by names, give scalars and also
 * serve a MutableHashTableV2. */
#include "ops/index/items.h"
#include "ops/index/key_index.h"
#include "ops/state/handle.h"
#include "ops/state/mutable_table.h"

enum { HANDLE, KEYS, VALUES, DEFAULT_VALUE = VALUES };

#define TABLE_KEY_TYPES (RP_INDEX_TYPES | RP_T(STRING))
#define TABLE_VALUE_TYPES (RP_PLAIN_TYPES | RP_T(STRING))

/* For an operator that outputs a single element, the variant is that output's rank. */
enum { AS_SCALAR, AS_VECTOR };

/* The first byte of a table's key says what the rest is. */
enum { BY_ID, BY_NAME, BY_NODE };

typedef struct table {
  rp_value keys, values;
  rp_key_index index; /* without slots until the import */
  int64_t size;
} table;

static void release_table(void *object) {
  table *self = object;
  rp_value_clear(&self->keys);
  rp_value_clear(&self->values);
  rp_free(self->index.slots);
}

static const rp_resource_kind table_kind = {"hash table", sizeof(table), release_table};

static rp_status init_handle(rp_op_context *context) {
  enum { TABLE_ID };
  const int32_t id = rp_fb_int32(rp_builtin_options(context, RP_OPTIONS_HASHTABLE), TABLE_ID, 0);
  return rp_init_handle(context, &table_kind, BY_ID, (rp_string){"", 0},
                        (rp_string){(const char *)&id, sizeof id});
}

static rp_status infer_handle(rp_op_context *context) {
  return rp_op_set_output(context, 0, RP_RESOURCE, &(rp_shape){rp_variant(context), {1}});
}

const rp_operator rp_op_hashtable = {
    .op = {.name = "HASHTABLE",
           .inputs = "",
           .outputs = "handle",
           .state_size = sizeof(int32_t),
           .init = init_handle,
           .infer = infer_handle,
           .invoke = rp_invoke_handle},
    .variant = AS_VECTOR,
    .notes = "All subgraphs and signatures share the table of a given id.",
};

static rp_status open_named(rp_op_context *context, const rp_resource_kind *kind) {
  rp_string container, name;
  bool goes_by_node_name;
  RP_TRY(rp_op_attr_string(context, "container", &container));
  RP_TRY(rp_op_attr_string(context, "shared_name", &name));
  RP_TRY(rp_op_attr_bool(context, "use_node_name_sharing", &goes_by_node_name));
  if (name.size > 0) return rp_init_handle(context, kind, BY_NAME, container, name);
  /* No two nodes of a graph have one name, but those of two graphs may. */
  RP_SUPPORT(!goes_by_node_name || rp_environment_of(context)->model->subgraph_count == 1,
             "use_node_name_sharing is not supported without a shared_name");
  return rp_init_own_handle(context, kind, BY_NODE);
}

static rp_status init_named_handle(rp_op_context *context) {
  return open_named(context, &table_kind);
}

static rp_status init_mutable_handle(rp_op_context *context) {
  return open_named(context, &rp_mutable_table_kind);
}

#define NAMED_TABLE(op_name, opener)                                                       \
  {                                                                                        \
    .op = {.name = (op_name),                                                              \
           .attrs =                                                                        \
               "container: string = ''; shared_name: string = ''; "                        \
               "use_node_name_sharing: bool = false",                                      \
           .outputs = "table_handle: resource",                                            \
           .state_size = sizeof(int32_t),                                                  \
           .init = (opener),                                                               \
           .infer = infer_handle,                                                          \
           .invoke = rp_invoke_handle},                                                    \
    .variant = AS_SCALAR,                                                                  \
    .notes = "All subgraphs and signatures share the table of a given container and name." \
  }

const rp_operator rp_op_hash_table_v2 = NAMED_TABLE("HashTableV2", init_named_handle);
const rp_operator rp_op_mutable_hash_table_v2 =
    NAMED_TABLE("MutableHashTableV2", init_mutable_handle);

/* NULL unless the handle names a mutable table. */
static rp_mutable_table *if_mutable(rp_op_context *context) {
  const rp_tensor *handle = context->inputs[HANDLE];
  void *found = NULL;
  if (handle->type == RP_RESOURCE && rp_count(handle) == 1 &&
      rp_resource_is(&rp_environment_of(context)->resources, &rp_mutable_table_kind,
                     *(const int32_t *)handle->data))
    rp_resolve_handle(context, &rp_mutable_table_kind, &found);
  return found;
}

static rp_status infer_import(rp_op_context *context) {
  const rp_shape *keys = &context->inputs[KEYS]->shape, *values = &context->inputs[VALUES]->shape;
  RP_CHECK(rp_shape_equal(keys, values), "the keys have shape %s, but the values %s",
           RP_SHAPE_TEXT(keys), RP_SHAPE_TEXT(values));
  return rp_expect_types(context->inputs[VALUES], "the values", TABLE_VALUE_TYPES);
}

static rp_status invoke_import(rp_op_context *context) {
  rp_mutable_table *changing = if_mutable(context);
  if (changing) {
    rp_clear_table(changing);
    return rp_insert_entries(changing, context->inputs[KEYS], context->inputs[VALUES]);
  }
  void *found;
  RP_TRY(rp_resolve_handle(context, &table_kind, &found));
  table *self = found;
  if (self->index.slots) return RP_OK;
  RP_TRY(rp_retain_tensor(context, &self->keys, context->inputs[KEYS]));
  RP_TRY(rp_retain_tensor(context, &self->values, context->inputs[VALUES]));
  void *slots = rp_allocate(rp_key_index_bytes(&self->keys.view));
  RP_HAVE(slots);
  self->index = rp_key_index_start(&self->keys.view, slots);
  for (size_t i = 0, count = rp_count(&self->keys.view); i < count; i++)
    self->size += rp_key_index_add(&self->index, i) == i;
  return RP_OK;
}

const rp_operator rp_op_hashtable_import = {
    .op = {.name = "HASHTABLE_IMPORT",
           .inputs = "handle; keys; values",
           .outputs = "",
           .infer = infer_import,
           .invoke = invoke_import},
    .types = TABLE_KEY_TYPES,
    .typed_input = KEYS,
    .flags = RP_OP_STATEFUL,
    .notes =
        "The types are the keys'; values are numbers or strings. Only the first import counts, "
        "and the first of equal keys.",
};

const rp_operator rp_op_lookup_table_import_v2 = {
    .op = {.name = "LookupTableImportV2",
           .attrs = "Tin: type; Tout: type",
           .inputs = "table_handle: resource; keys: Tin; values: Tout",
           .infer = infer_import,
           .invoke = invoke_import},
    .types = TABLE_KEY_TYPES,
    .typed_input = KEYS,
    .flags = RP_OP_STATEFUL,
    .notes = "It replaces the contents of a mutable table. For any other it is HASHTABLE_IMPORT.",
};

static rp_status infer_find(rp_op_context *context) {
  const rp_tensor *fallback = context->inputs[DEFAULT_VALUE];
  RP_TRY(rp_expect_types(fallback, "the default", TABLE_VALUE_TYPES));
  RP_CHECK(rp_count(fallback) > 0, "the default is empty");
  return rp_op_set_output(context, 0, fallback->type, &context->inputs[KEYS]->shape);
}

/* There may be a default for each key. */
static rp_status find_in_mutable(rp_op_context *context, const rp_mutable_table *changing) {
  const rp_tensor *keys = context->inputs[KEYS], *fallback = context->inputs[DEFAULT_VALUE];
  const rp_items items = rp_items_of(context);
  const size_t count = rp_count(keys), step = rp_count(fallback) == count;
  for (size_t i = 0; i < count; i++) rp_put_item(items, i, fallback, i * step);
  RP_TRY(rp_find_entries(changing, keys, fallback->type, items));
  return rp_finish_items(context, items);
}

static rp_status invoke_find(rp_op_context *context) {
  const rp_mutable_table *changing = if_mutable(context);
  if (changing) return find_in_mutable(context, changing);
  const rp_tensor *keys = context->inputs[KEYS], *fallback = context->inputs[DEFAULT_VALUE];
  void *found;
  RP_TRY(rp_resolve_handle(context, &table_kind, &found));
  const table *self = found;
  RP_CHECK(self->index.slots, "the hash table is read before it has been filled");
  RP_TRY(rp_expect_type(keys, "the keys", self->keys.view.type));
  RP_TRY(rp_expect_type(fallback, "the default", self->values.view.type));
  const rp_items items = rp_items_of(context);
  for (size_t i = 0, count = rp_count(keys); i < count; i++) {
    const int32_t position = rp_key_index_find(&self->index, keys, i);
    if (position == RP_NO_KEY) {
      rp_put_item(items, i, fallback, 0);
    } else {
      rp_put_item(items, i, &self->values.view, (size_t)position);
    }
  }
  return rp_finish_items(context, items);
}

const rp_operator rp_op_hashtable_find = {
    .op = {.name = "HASHTABLE_FIND",
           .inputs = "handle; keys; default",
           .outputs = "values",
           .infer = infer_find,
           .invoke = invoke_find},
    .prepare = rp_prepare_items,
    .types = TABLE_KEY_TYPES,
    .typed_input = KEYS,
    .flags = RP_OP_STATEFUL,
    .notes = "The types are the keys'.",
};

const rp_operator rp_op_lookup_table_find_v2 = {
    .op = {.name = "LookupTableFindV2",
           .attrs = "Tin: type; Tout: type",
           .inputs = "table_handle: resource; keys: Tin; default_value: Tout",
           .outputs = "values: Tout",
           .infer = infer_find,
           .invoke = invoke_find},
    .prepare = rp_prepare_items,
    .types = TABLE_KEY_TYPES,
    .typed_input = KEYS,
    .flags = RP_OP_STATEFUL,
    .notes = "The types are the keys'.",
};

static rp_status infer_size(rp_op_context *context) {
  return rp_op_set_output(context, 0, RP_INT64, &(rp_shape){rp_variant(context), {1}});
}

static rp_status invoke_size(rp_op_context *context) {
  const rp_mutable_table *changing = if_mutable(context);
  void *found;
  if (!changing) RP_TRY(rp_resolve_handle(context, &table_kind, &found));
  *(int64_t *)context->outputs[0]->data =
      changing ? (int64_t)changing->size : ((const table *)found)->size;
  return RP_OK;
}

const rp_operator rp_op_hashtable_size = {
    .op = {.name = "HASHTABLE_SIZE",
           .inputs = "handle",
           .outputs = "size",
           .infer = infer_size,
           .invoke = invoke_size},
    .flags = RP_OP_STATEFUL,
    .variant = AS_VECTOR,
};

const rp_operator rp_op_lookup_table_size_v2 = {
    .op = {.name = "LookupTableSizeV2",
           .inputs = "table_handle: resource",
           .outputs = "size: int64",
           .infer = infer_size,
           .invoke = invoke_size},
    .flags = RP_OP_STATEFUL,
    .variant = AS_SCALAR,
};
