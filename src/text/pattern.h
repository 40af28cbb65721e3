/* Regular expressions in PCRE2's syntax, on valid UTF-8. */
#ifndef RP_TEXT_PATTERN_H
#define RP_TEXT_PATTERN_H

#include "base/status.h"

enum { RP_PATTERN_GROUPS = 5 };

/* Group 0 is the whole match. One that took no part has NULL data. */
typedef rp_status rp_match_visitor(const rp_string groups[RP_PATTERN_GROUPS], void *user);

/* Visits the matches that are not empty, in order, until a visit fails. */
rp_status rp_find_matches(const char *pattern, rp_string text, rp_match_visitor *visit, void *user);

rp_status rp_has_match(const char *pattern, rp_string text, bool *has_match);

#endif
