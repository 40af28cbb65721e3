/* A hash table whose keys and values are single elements, and which changes as the model runs. */
#ifndef RP_OPS_STATE_MUTABLE_TABLE_H
#define RP_OPS_STATE_MUTABLE_TABLE_H

#include "ops/index/items.h"

typedef struct rp_mutable_table {
  struct rp_table_entry **buckets;
  size_t bucket_count, size;
  rp_type key_type, value_type; /* of the entries, if there are any */
} rp_mutable_table;

extern const rp_resource_kind rp_mutable_table_kind;

void rp_clear_table(rp_mutable_table *table);

/* The keys and the values have as many elements. A later one replaces an earlier one. */
rp_status rp_insert_entries(rp_mutable_table *table, const rp_tensor *keys,
                            const rp_tensor *values);

/* Replaces each item whose key the table has. `type` is the items'. */
rp_status rp_find_entries(const rp_mutable_table *table, const rp_tensor *keys, rp_type type,
                          rp_items items);

#endif
