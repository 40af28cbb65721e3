/* Constants in the layouts that kernels want, made on first use. Any thread may use a cache. */
#ifndef RP_GRAPH_WEIGHT_CACHE_H
#define RP_GRAPH_WEIGHT_CACHE_H

#include "base/page_pool.h"
#include "base/threads.h"
#include "base/watched_file.h"

/* Everything that decides the packed bytes. Zero it before filling it in. Only `sources` may hold
 * addresses, because the rest must mean the same in another process (weight_file.h). */
typedef struct rp_weight_key {
  /* The constant, and then others that the bytes depend on. They must outlive the cache. */
  rp_string sources[3];
  char layout[16]; /* a name */
  size_t features; /* those that the kernels which read it need */
  size_t numbers[22];
  size_t is_survey;      /* it only describes the constant, which will be read again */
  uint64_t quantization; /* a digest of it, if it matters */
} rp_weight_key;

/* Fills zeroed memory. */
typedef void rp_packer(const void *job, void *packed);

typedef struct rp_weight_cache {
  rp_lock lock;
  const rp_watched_file *file; /* its pages are given back once packed; may be NULL */
  size_t unpacked_bytes;       /* of the model */
  struct rp_weight_entry *root;
  rp_arena entries;
  rp_page_pool pages;
} rp_weight_cache;

/* `model_bytes` tells how much may come to be packed, and may be 0. */
void rp_weight_cache_init(rp_weight_cache *cache, const rp_watched_file *file, size_t model_bytes);
void rp_weight_cache_release(rp_weight_cache *cache);

/* The packed form, aligned to RP_ALIGNMENT and owned by the cache; or NULL and a message. */
const void *rp_weight_cache_get(rp_weight_cache *cache, const rp_weight_key *key, size_t bytes,
                                rp_packer *pack, const void *job);

#endif
