#include "graph/weight_cache.h"

#include "base/farmhash.h"

/* Entries form a trie, indexed by the bits of their keys' hashes. */
enum { LEAST_EVICTED_BYTES = 64 * 1024 };

typedef struct rp_weight_entry {
  struct rp_weight_entry *children[2];
  rp_weight_key key;
  void *packed;
} entry;

void rp_weight_cache_init(rp_weight_cache *cache, const rp_watched_file *file, size_t model_bytes) {
  *cache = (rp_weight_cache){.file = file, .unpacked_bytes = model_bytes};
  rp_lock_init(&cache->lock);
}

void rp_weight_cache_release(rp_weight_cache *cache) {
  rp_page_pool_release(&cache->pages);
  rp_arena_release(&cache->entries);
  rp_lock_destroy(&cache->lock);
}

/* The link to the key's entry, or the empty one where it belongs. */
static entry **place_of(rp_weight_cache *cache, const rp_weight_key *key) {
  uint64_t way = rp_fingerprint64((const char *)key, sizeof *key);
  entry **place = &cache->root;
  for (; *place && memcmp(&(*place)->key, key, sizeof *key) != 0; way /= 2)
    place = &(*place)->children[way % 2];
  return place;
}

static entry *make_entry(rp_weight_cache *cache, const rp_weight_key *key, size_t bytes,
                         rp_packer *pack, const void *job) {
  const size_t used_up = key->is_survey ? 0 : key->sources[0].size,
               left = cache->unpacked_bytes - RP_MIN(used_up, cache->unpacked_bytes);
  entry *made = rp_arena_take(&cache->entries, 1, sizeof *made);
  if (made) made->packed = rp_page_pool_take(&cache->pages, bytes, left);
  if (!made || !made->packed) return NULL;
  made->key = *key;
  cache->unpacked_bytes = left;
  pack(job, made->packed);
  for (size_t i = 0; cache->file && used_up && i < RP_LENGTH(key->sources); i++)
    rp_watched_file_evict(cache->file, key->sources[i].data, key->sources[i].size);
  return made;
}

const void *rp_weight_cache_get(rp_weight_cache *cache, const rp_weight_key *key, size_t bytes,
                                rp_packer *pack, const void *job) {
  rp_lock_enter(&cache->lock);
  entry **place = place_of(cache, key);
  /* To choose an algorithm, a later interpreter has looked at the constant again, and the system
   * maps much more than it was asked for. */
  if (*place && cache->file && !key->is_survey && key->sources[0].size >= LEAST_EVICTED_BYTES)
    rp_watched_file_evict(cache->file, key->sources[0].data, key->sources[0].size);
  if (!*place) *place = make_entry(cache, key, bytes, pack, job);
  const void *packed = *place ? (*place)->packed : NULL;
  rp_lock_leave(&cache->lock);
  return packed;
}
