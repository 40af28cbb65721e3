/* State that the nodes of all subgraphs of an interpreter share: variables, hash tables and the
 * record of what has been called once. A resource tensor holds a resource's number. */
#ifndef RP_GRAPH_RESOURCES_H
#define RP_GRAPH_RESOURCES_H

#include "base/status.h"

/* A kind of resource is known by the address of this. Zeroed memory is a new one. */
typedef struct rp_resource_kind {
  const char *name;
  size_t size;
  void (*release)(void *object); /* may be NULL */
} rp_resource_kind;

/* A zeroed table is an empty one. */
typedef struct rp_resources {
  struct rp_resource **items;
  int32_t count, capacity;
} rp_resources;

/* The number of the resource with this kind and key, which is made if it is new. */
rp_status rp_resource_find(rp_resources *resources, const rp_resource_kind *kind, rp_string key,
                           int32_t *number);

/* Its object, whose address is stable. Fails if `number` is not that of a resource of this kind. */
rp_status rp_resource_get(const rp_resources *resources, const rp_resource_kind *kind,
                          int32_t number, void **object);

bool rp_resource_is(const rp_resources *resources, const rp_resource_kind *kind, int32_t number);

/* The key of a resource that exists. A NUL follows it. */
rp_string rp_resource_key(const rp_resources *resources, int32_t number);

/* rp_resource_find and rp_resource_get at once, for a resource that no tensor names. */
rp_status rp_resource_open(rp_resources *resources, const rp_resource_kind *kind, rp_string key,
                           void **object);

/* Makes every resource new again. Numbers and addresses stay. */
void rp_resources_reset(rp_resources *resources);

void rp_resources_release(rp_resources *resources);

#endif
