#include "api/model_limits.h"

#include <stdlib.h>

#include "api/sized_struct.h"
#include "base/allowance.h"
#include "base/arithmetic.h"
#include "base/files.h"
#include "base/system.h"

typedef struct limit {
  const char *name;
  uint64_t *value, usual, most;
} limit;

/* "NAME=NUMBER", with K, M or G after the number for 1024 and its powers. */
static rp_status read_item(const char *item, size_t length, const limit *limits) {
  static const char units[] = "KMG";
  const size_t name_length = strcspn(item, "=,");
  const int shown = (int)RP_MIN(length, 60);
  const limit *named = limits;
  while (named->name &&
         (strlen(named->name) != name_length || memcmp(named->name, item, name_length) != 0))
    named++;
  RP_CHECK(named->name,
           "REDPOLL_LIMITS: \"%.*s\" is none of memory_bytes, milliseconds, tensors, nodes, rank "
           "and nesting",
           shown, item);
  const char *digits = item + name_length + (name_length < length);
  const char *end = digits + strspn(digits, "0123456789");
  const char *unit = *end && end > digits ? strchr(units, *end) : NULL;
  const int shift = unit ? 10 * (int)(unit - units + 1) : 0;
  const uint64_t number = strtoull(digits, NULL, 10);
  RP_CHECK(end > digits && end + (unit != NULL) == item + length && number < UINT64_MAX >> shift,
           "REDPOLL_LIMITS: \"%.*s\" needs a whole number, as in memory_bytes=512M", shown, item);
  if (*named->value == 0) *named->value = number << shift;
  return RP_OK;
}

rp_status rp_choose_limits(const rp_limits *given, rp_limits *limits) {
  RP_TRY(RP_READ_SIZED(rp_limits, "limits", given, limits));
  RP_CHECK(!limits->folder || rp_is_folder(limits->folder), "limits: \"%.400s\" is no folder",
           limits->folder);
  const limit all[] = {
      /* The rest is for the application, the system and the mapped file. */
      {"memory_bytes", &limits->memory_bytes, rp_allowed_memory() / 4 * 3, UINT64_MAX},
      {"milliseconds", &limits->milliseconds, 0, UINT64_C(1) << 40},
      {"tensors", &limits->tensors, 1 << 22, INT32_MAX},
      {"nodes", &limits->nodes, 1 << 22, INT32_MAX},
      {"rank", &limits->rank, RP_MAX_RANK, RP_MAX_RANK},
      /* Each level takes stack. */
      {"nesting", &limits->nesting, 32, 128},
      {0}};
  for (const char *item = rp_setting("REDPOLL_LIMITS"); item && *(item += strspn(item, ", "));) {
    const size_t length = strcspn(item, ", ");
    RP_TRY(read_item(item, length, all));
    item += length;
  }
  for (const limit *each = all; each->name; each++) {
    if (*each->value == 0) *each->value = each->usual;
    RP_CHECK(*each->value <= each->most, "limits: %s is %llu, but can be at most %llu", each->name,
             (unsigned long long)*each->value, (unsigned long long)each->most);
  }
  return RP_OK;
}
