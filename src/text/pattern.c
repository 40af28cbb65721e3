#include "text/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static rp_status fail_with(const char *pattern, int error) {
  PCRE2_UCHAR cause[256];
  pcre2_get_error_message(error, cause, sizeof cause);
  return RP_FAIL(RP_INVALID, "the pattern \"%.200s\": %s", pattern, (const char *)cause);
}

static rp_status visit_matches(const char *pattern, const pcre2_code *compiled,
                               pcre2_match_data *match, rp_string text, rp_match_visitor *visit,
                               void *user) {
  for (PCRE2_SIZE at = 0;;) {
    const int count = pcre2_match(compiled, (PCRE2_SPTR)text.data, text.size, at,
                                  PCRE2_NOTEMPTY | (at ? PCRE2_NO_UTF_CHECK : 0), match, NULL);
    if (count < 0) return count == PCRE2_ERROR_NOMATCH ? RP_OK : fail_with(pattern, count);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(match);
    rp_string groups[RP_PATTERN_GROUPS] = {{0}};
    for (size_t i = 0; i < (count ? (size_t)count : RP_PATTERN_GROUPS); i++) {
      if (bounds[2 * i] != PCRE2_UNSET)
        groups[i] = (rp_string){text.data + bounds[2 * i], bounds[2 * i + 1] - bounds[2 * i]};
    }
    RP_TRY(visit(groups, user));
    at = bounds[1];
  }
}

rp_status rp_find_matches(const char *pattern, rp_string text, rp_match_visitor *visit,
                          void *user) {
  int error;
  PCRE2_SIZE at;
  pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                       PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, &error, &at, NULL);
  if (!compiled) return fail_with(pattern, error);
  pcre2_match_data *match = pcre2_match_data_create(RP_PATTERN_GROUPS, NULL);
  const rp_status status = match ? visit_matches(pattern, compiled, match, text, visit, user)
                                 : RP_FAIL(RP_OUT_OF_MEMORY, "out of memory");
  pcre2_match_data_free(match);
  pcre2_code_free(compiled);
  return status;
}

static rp_status stop(const rp_string groups[RP_PATTERN_GROUPS], void *user) {
  (void)groups;
  (void)user;
  return RP_CANCELLED;
}

rp_status rp_has_match(const char *pattern, rp_string text, bool *has_match) {
  const rp_status status = rp_find_matches(pattern, text, stop, NULL);
  *has_match = status == RP_CANCELLED;
  return *has_match ? RP_OK : status;
}
