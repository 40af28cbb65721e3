/* Files that make a second start quick. Any of them may be missing, damaged or unwritable at no
 * cost but time, so nothing here fails. They are in REDPOLL_CACHE_DIR, or else in the folder
 * "redpoll" of the user's cache. */
#ifndef RP_GPU_DISK_CACHE_H
#define RP_GPU_DISK_CACHE_H

#include "base/memory.h"
#include "base/status.h"

/* A key covers everything that its entry depends on. */
typedef enum rp_cache_kind { RP_CACHED_PROGRAM, RP_CACHED_TUNING } rp_cache_kind;

/* A copy in `memory`, or no bytes. */
rp_string rp_cache_read(uint64_t key, rp_cache_kind kind, rp_arena *memory);

void rp_cache_write(uint64_t key, rp_cache_kind kind, rp_string content);

/* Removes the oldest entries until the rest take 256 MiB at most. Other files are left alone. */
void rp_cache_trim(void);

#endif
