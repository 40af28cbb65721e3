/* Text as people save it. Results are in the arena, and end in NUL. */
#ifndef RP_TEXT_TEXT_FILE_H
#define RP_TEXT_TEXT_FILE_H

#include "base/memory.h"
#include "base/status.h"

enum { RP_MOST_TEXT_BYTES = 64 << 20 };

static inline rp_string rp_string_from(const char *text) { return (rp_string){text, strlen(text)}; }

bool rp_starts_with(rp_string bytes, const char *start);
bool rp_has_suffix(const char *name, const char *suffix); /* ignoring case */

char *rp_copy_text(rp_arena *arena, rp_string text);

/* Without spaces and tabs at either end. */
rp_string rp_trimmed(rp_string text);

/* Whether the whole text is a decimal number from 0 to INT32_MAX. */
bool rp_read_index(const char *text, int32_t *index);

/* Both name the first byte that is not UTF-8. The second also fails beyond RP_MOST_TEXT_BYTES. */
rp_status rp_check_utf8(rp_string text);
rp_status rp_check_text(rp_string text);

/* Drops a byte-order mark and the line ends at the end, and makes the other line ends "\n". Fails
 * unless it is UTF-8 without NUL, and has at most RP_MOST_TEXT_BYTES. */
rp_status rp_clean_text(rp_arena *arena, rp_string *text);

/* Splits cleaned text into trimmed lines, and drops the empty ones at the end. */
rp_status rp_split_lines(rp_arena *arena, rp_string text, const char ***lines, size_t *count);

#endif
