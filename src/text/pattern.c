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

static void *take(PCRE2_SIZE bytes, void *arena) { return rp_arena_take(arena, bytes, 1); }

static void leave(void *memory, void *arena) { (void)memory, (void)arena; }

rp_status rp_compile_pattern(rp_arena *arena, rp_string source, bool is_literal,
                             const rp_pattern **pattern) {
  pcre2_general_context *memory = pcre2_general_context_create(take, leave, arena);
  pcre2_compile_context *context = memory ? pcre2_compile_context_create(memory) : NULL;
  RP_HAVE(context);
  int error;
  PCRE2_SIZE at;
  const uint32_t options =
      is_literal ? PCRE2_LITERAL : PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C;
  *pattern = (const rp_pattern *)pcre2_compile((PCRE2_SPTR)source.data, source.size,
                                               PCRE2_UTF | options, &error, &at, context);
  return *pattern ? RP_OK : fail_with(source.data, error);
}

struct rp_matcher {
  pcre2_match_data *data;
  pcre2_match_context *context;
};

rp_matcher *rp_create_matcher(rp_arena *arena) {
  enum { MOST_KILOBYTES = 64 * 1024 };
  pcre2_general_context *memory = pcre2_general_context_create(take, leave, arena);
  rp_matcher *self = memory ? rp_arena_take(arena, 1, sizeof *self) : NULL;
  if (!self) return NULL;
  *self = (rp_matcher){pcre2_match_data_create(1, memory), pcre2_match_context_create(memory)};
  if (!self->data || !self->context) return NULL;
  pcre2_set_heap_limit(self->context, MOST_KILOBYTES);
  return self;
}

rp_status rp_next_match(const rp_pattern *pattern, rp_matcher *matcher, rp_string text,
                        rp_string *match) {
  const size_t start = match->data ? (size_t)(match->data - text.data) + match->size : 0;
  const int count =
      pcre2_match((const pcre2_code *)pattern, (PCRE2_SPTR)text.data, text.size, start,
                  match->data ? PCRE2_NOTEMPTY_ATSTART | PCRE2_NO_UTF_CHECK : 0, matcher->data,
                  matcher->context);
  *match = (rp_string){0};
  if (count < 0) return count == PCRE2_ERROR_NOMATCH ? RP_OK : fail_with("of the tokenizer", count);
  const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(matcher->data);
  *match = (rp_string){text.data + bounds[0], bounds[1] - bounds[0]};
  return RP_OK;
}
