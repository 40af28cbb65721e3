/* Regular expressions in PCRE2's syntax, on valid UTF-8. */
#ifndef RP_TEXT_PATTERN_H
#define RP_TEXT_PATTERN_H

#include "base/memory.h"
#include "base/status.h"

enum { RP_PATTERN_GROUPS = 5 };

/* Group 0 is the whole match. One that took no part has NULL data. */
typedef rp_status rp_match_visitor(const rp_string groups[RP_PATTERN_GROUPS], void *user);

/* Visits the matches that are not empty, in order, until a visit fails. */
rp_status rp_find_matches(const char *pattern, rp_string text, rp_match_visitor *visit, void *user);

rp_status rp_has_match(const char *pattern, rp_string text, bool *has_match);

/* ---- For a pattern that is used often. All its memory is in arenas. ---- */

typedef struct rp_pattern rp_pattern;
typedef struct rp_matcher rp_matcher;

/* `source` ends in NUL. Classes such as \d and \w follow Unicode, and ^ and $ match at each line.
 */
rp_status rp_compile_pattern(rp_arena *arena, rp_string source, bool is_literal,
                             const rp_pattern **pattern);

/* Scratch for one thread's searches, or NULL and a message. */
rp_matcher *rp_create_matcher(rp_arena *arena);

/* Sets `match`, which starts zeroed, to the match after it, or its data to NULL. A match may be
 * empty, but not directly after another. */
rp_status rp_next_match(const rp_pattern *pattern, rp_matcher *matcher, rp_string text,
                        rp_string *match);

#endif
