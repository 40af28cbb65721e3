#include "graph/resources.h"

#include "base/farmhash.h"
#include "base/memory.h"

/* The key's bytes follow the object's. */
typedef struct rp_resource {
  const rp_resource_kind *kind;
  size_t key_size;
  int32_t number;
  struct rp_resource *next; /* in its bucket */
  _Alignas(max_align_t) char object[];
} resource;

/* There is a bucket for each place in `items`, and they follow those. */
static resource **bucket_of(const rp_resources *resources, rp_string key) {
  const size_t capacity = (size_t)resources->capacity;
  return resources->items + capacity + rp_fingerprint64(key.data, key.size) % capacity;
}

static rp_string key_of(const resource *item) {
  return (rp_string){item->object + item->kind->size, item->key_size};
}

static void file(rp_resources *resources, resource *item) {
  resource **bucket = bucket_of(resources, key_of(item));
  item->next = *bucket;
  *bucket = resources->items[item->number] = item;
}

static rp_status make_room(rp_resources *resources) {
  if (resources->count < resources->capacity) return RP_OK;
  const int32_t capacity = 2 * resources->capacity + 8;
  resource **old = resources->items,
           **items = rp_allocate_zeroed((size_t)capacity, 2 * sizeof(resource *));
  RP_HAVE(items);
  resources->items = items;
  resources->capacity = capacity;
  for (int32_t i = 0; i < resources->count; i++) file(resources, old[i]);
  rp_free(old);
  return RP_OK;
}

rp_status rp_resource_find(rp_resources *resources, const rp_resource_kind *kind, rp_string key,
                           int32_t *number) {
  RP_TRY(make_room(resources));
  for (const resource *item = *bucket_of(resources, key); item; item = item->next) {
    *number = item->number;
    if (item->kind == kind && item->key_size == key.size &&
        memcmp(key_of(item).data, key.data, key.size) == 0)
      return RP_OK;
  }
  resource *item = rp_allocate_zeroed(1, sizeof(resource) + kind->size + key.size + 1);
  RP_HAVE(item);
  item->kind = kind;
  item->key_size = key.size;
  memcpy(item->object + kind->size, key.data, key.size);
  *number = item->number = resources->count++;
  file(resources, item);
  return RP_OK;
}

bool rp_resource_is(const rp_resources *resources, const rp_resource_kind *kind, int32_t number) {
  return number >= 0 && number < resources->count && resources->items[number]->kind == kind;
}

rp_string rp_resource_key(const rp_resources *resources, int32_t number) {
  return key_of(resources->items[number]);
}

rp_status rp_resource_get(const rp_resources *resources, const rp_resource_kind *kind,
                          int32_t number, void **object) {
  RP_CHECK(rp_resource_is(resources, kind, number), "resource %d is not a %s", number, kind->name);
  *object = resources->items[number]->object;
  return RP_OK;
}

rp_status rp_resource_open(rp_resources *resources, const rp_resource_kind *kind, rp_string key,
                           void **object) {
  int32_t number;
  RP_TRY(rp_resource_find(resources, kind, key, &number));
  return rp_resource_get(resources, kind, number, object);
}

void rp_resources_reset(rp_resources *resources) {
  for (int32_t i = 0; i < resources->count; i++) {
    resource *item = resources->items[i];
    if (item->kind->release) item->kind->release(item->object);
    memset(item->object, 0, item->kind->size);
  }
}

void rp_resources_release(rp_resources *resources) {
  rp_resources_reset(resources);
  for (int32_t i = 0; i < resources->count; i++) rp_free(resources->items[i]);
  rp_free(resources->items);
  *resources = (rp_resources){0};
}
