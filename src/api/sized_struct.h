/* A caller built against another release passes a shorter or a longer struct. */
#ifndef RP_API_SIZED_STRUCT_H
#define RP_API_SIZED_STRUCT_H

#include "base/arithmetic.h"
#include "base/status.h"

/* Copies a struct that starts with its size, or NULL, and zeroes the fields that it lacks. */
#define RP_READ_SIZED(type, role, given, copy) rp_read_sized(#type, role, given, copy, sizeof(type))

static inline rp_status rp_read_sized(const char *type, const char *role, const void *given,
                                      void *copy, size_t known_size) {
  memset(copy, 0, known_size);
  if (!given) return RP_OK;
  const size_t size = *(const size_t *)given;
  RP_CHECK(size >= sizeof size, "%s: size is %zu; set it to sizeof(%s)", role, size, type);
  memcpy(copy, given, RP_MIN(size, known_size));
  for (size_t i = known_size; i < size; i++)
    RP_SUPPORT(((const char *)given)[i] == 0, "%s: a field of a newer Redpoll is set", role);
  return RP_OK;
}

#endif
