#include "graph/weight_cache.h"

#include "base/memory.h"

typedef struct rp_weight_entry {
  struct rp_weight_entry *next;
  rp_weight_key key;
  _Alignas(RP_ALIGNMENT) char packed[];
} entry;

void rp_weight_cache_init(rp_weight_cache *cache, const rp_mapping *mapping) {
  *cache = (rp_weight_cache){.mapping = mapping};
  rp_lock_init(&cache->lock);
}

void rp_weight_cache_release(rp_weight_cache *cache) {
  for (size_t i = 0; i < RP_LENGTH(cache->buckets); i++) {
    while (cache->buckets[i]) {
      entry *first = cache->buckets[i];
      cache->buckets[i] = first->next;
      rp_free(first);
    }
  }
  rp_lock_destroy(&cache->lock);
}

static entry **bucket_of(rp_weight_cache *cache, const rp_weight_key *key) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  return &cache->buckets[((uintptr_t)key->data * golden_ratio >> 56) % RP_LENGTH(cache->buckets)];
}

const void *rp_weight_cache_get(rp_weight_cache *cache, const rp_weight_key *key, size_t bytes,
                                rp_packer *pack, const void *job) {
  rp_lock_enter(&cache->lock);
  entry **bucket = bucket_of(cache, key);
  entry *found = *bucket;
  while (found && memcmp(&found->key, key, sizeof *key) != 0) found = found->next;
  if (!found) {
    found = rp_allocate(rp_size_add(sizeof(entry), bytes));
    if (found) {
      found->key = *key;
      found->next = *bucket;
      *bucket = found;
      pack(job, found->packed);
      if (cache->mapping) rp_mapping_evict(cache->mapping, key->data, key->data_bytes);
      if (cache->mapping) rp_mapping_evict(cache->mapping, key->detail, key->detail_bytes);
    }
  }
  rp_lock_leave(&cache->lock);
  return found ? found->packed : NULL;
}
