/* The steps that change a text before it is split. */
#include <stdlib.h>
#include <utf8proc.h>

#include "ops/portable/utf8.h"
#include "text/hugging_face/pipeline.h"
#include "text/text_file.h"

typedef struct normalizer {
  rp_status (*apply)(const rp_encoding *state, const struct normalizer *self, rp_string *text);
  const rp_pattern *pattern;
  rp_string content;
  utf8proc_option_t form;
  rp_unigram_model table; /* has only rules */
} normalizer;

static rp_status append(const rp_encoding *state, rp_list *out, rp_string text) {
  RP_SUPPORT(text.size <= state->allowance - out->count,
             "the tokenizer makes a text far longer than it was");
  return rp_bytes_append(&state->context->op, out, text);
}

rp_status rp_replace_matches(const rp_encoding *state, const rp_pattern *pattern, rp_string content,
                             rp_string *text) {
  rp_list out = {0};
  size_t copied = 0;
  for (rp_string match = {0};;) {
    RP_TRY(rp_next_match(pattern, state->matcher, *text, &match));
    const size_t start = match.data ? (size_t)(match.data - text->data) : text->size;
    RP_TRY(append(state, &out, rp_text_between(*text, copied, start)));
    if (!match.data) break;
    RP_TRY(append(state, &out, content));
    copied = start + match.size;
  }
  *text = rp_bytes_since(&out, 0);
  return RP_OK;
}

static rp_status replace(const rp_encoding *state, const normalizer *self, rp_string *text) {
  return rp_replace_matches(state, self->pattern, self->content, text);
}

/* utf8proc orders a run of combining marks in quadratic time. */
static rp_status check_combining_marks(rp_string text) {
  enum { MOST_IN_A_ROW = 256 };
  for (size_t at = 0, run = 0; at < text.size;) {
    const utf8proc_property_t *property = utf8proc_get_property(rp_utf8_next(text, &at));
    run = property->category == UTF8PROC_CATEGORY_MN || property->combining_class ||
                  property->boundclass == UTF8PROC_BOUNDCLASS_EXTEND
              ? run + 1
              : 0;
    RP_CHECK(run <= MOST_IN_A_ROW, "the text has more than %d combining marks in a row",
             MOST_IN_A_ROW);
  }
  return RP_OK;
}

static rp_status to_normal_form(const rp_encoding *state, const normalizer *self, rp_string *text) {
  RP_TRY(check_combining_marks(*text));
  uint8_t *mapped;
  const utf8proc_ssize_t size =
      utf8proc_map((const uint8_t *)text->data, (utf8proc_ssize_t)text->size, &mapped, self->form);
  if (size < 0)
    return RP_FAIL(size == UTF8PROC_ERROR_NOMEM ? RP_OUT_OF_MEMORY : RP_INVALID, "%s",
                   utf8proc_errmsg(size));
  rp_list out = {0};
  const rp_status status = append(state, &out, (rp_string){(const char *)mapped, (size_t)size});
  free(mapped);
  *text = rp_bytes_since(&out, 0);
  return status;
}

static rp_status to_lower_case(const rp_encoding *state, const normalizer *self, rp_string *text) {
  (void)self;
  enum { CAPITAL_I_WITH_DOT = 0x130 }; /* the one letter that lowers to two */
  rp_list out = {0};
  for (size_t at = 0; at < text->size;) {
    const int32_t code = rp_utf8_next(*text, &at);
    RP_CHECK(code >= 0, "the tokenizer has made text that is not UTF-8");
    char bytes[RP_UTF8_MAX_BYTES];
    RP_TRY(append(state, &out,
                  code == CAPITAL_I_WITH_DOT
                      ? rp_string_from("i\u0307")
                      : (rp_string){bytes, rp_utf8_write(utf8proc_tolower(code), bytes)}));
  }
  *text = rp_bytes_since(&out, 0);
  return RP_OK;
}

/* Hugging Face takes the shortest rule that starts a part, and replaces all the part. */
static bool find_rule(const rp_unigram_model *table, rp_string *part) {
  rp_trie_prefix rule = {0};
  if (!rp_trie_next_prefix(table->rules, *part, &rule) || rule.value >= table->replacements.count)
    return false;
  *part = rp_string_from((const char *)table->replacements.data + rule.value);
  return true;
}

static rp_status apply_to_grapheme(const rp_encoding *state, const rp_unigram_model *table,
                                   rp_string grapheme, rp_list *out) {
  enum { LONGEST_WHOLE_GRAPHEME = 5 };
  if (grapheme.size <= LONGEST_WHOLE_GRAPHEME && find_rule(table, &grapheme))
    return append(state, out, grapheme);
  for (size_t at = 0, end = 0; at < grapheme.size; at = end) {
    rp_utf8_next(grapheme, &end);
    rp_string character = rp_text_between(grapheme, at, end);
    find_rule(table, &character);
    RP_TRY(append(state, out, character));
  }
  return RP_OK;
}

static rp_status apply_table(const rp_encoding *state, const normalizer *self, rp_string *text) {
  rp_list out = {0};
  size_t start = 0;
  int32_t previous = 0, breaker = 0;
  for (size_t at = 0, end = 0; at < text->size; at = end) {
    const int32_t code = rp_utf8_next(*text, &end);
    if (at && utf8proc_grapheme_break_stateful(previous, code, &breaker)) {
      RP_TRY(apply_to_grapheme(state, &self->table, rp_text_between(*text, start, at), &out));
      start = at;
    }
    previous = code;
  }
  RP_TRY(apply_to_grapheme(state, &self->table, rp_text_between(*text, start, text->size), &out));
  *text = rp_bytes_since(&out, 0);
  return RP_OK;
}

/* SentencePiece's rules, in base64. The copy ends in NUL, and so does every replacement. */
static rp_status read_table(rp_pipeline_reader *reader, const cJSON *step,
                            rp_unigram_model *table) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  rp_string text;
  RP_TRY(rp_copy_member(reader, step, "precompiled_charsmap", &text));
  char *bytes = (char *)text.data;
  const size_t length = strspn(bytes, digits);
  RP_CHECK(!bytes[length] || bytes[length] == '=', "its precompiled_charsmap is not base64");
  size_t size = 0;
  uint32_t bits = 0;
  for (size_t i = 0; i < length; i++) {
    bits = bits << 6 | (uint32_t)(strchr(digits, bytes[i]) - digits);
    if (i % 4) bytes[size++] = (char)(bits >> (6 - i % 4 * 2) & 0xFF);
  }
  bytes[size] = '\0';
  return size ? rp_read_normalization_rules((rp_string){bytes, size}, table) : RP_OK;
}

/* These are replacements in all but name. */
static const char *fixed_pattern(const char *type, const cJSON *step) {
  if (!strcmp(type, "Prepend")) return "(?s)\\A(?=.)";
  if (!strcmp(type, "StripAccents")) return "\\p{M}";
  if (strcmp(type, "Strip") != 0) return NULL;
  static const char *const sides[] = {"(*FAIL)", "\\A\\p{White_Space}+",
                                      "\\p{White_Space}++(*SKIP)\\z",
                                      "\\A\\p{White_Space}+|\\p{White_Space}++(*SKIP)\\z"};
  return sides[rp_flag(step, "strip_left", true) + 2 * rp_flag(step, "strip_right", true)];
}

rp_status rp_read_normalizer(rp_pipeline_reader *reader, const char *type, const cJSON *step) {
  normalizer self = {.apply = replace};
  const char *fixed = fixed_pattern(type, step);
  if (fixed) {
    RP_TRY(rp_compile_pattern(reader->lasting.arena, rp_string_from(fixed), false, &self.pattern));
    RP_TRY(rp_copy_member(reader, step, "prepend", &self.content));
  } else if (!strcmp(type, "Replace")) {
    RP_TRY(rp_read_step_pattern(reader, step, &self.pattern));
    RP_TRY(rp_copy_member(reader, step, "content", &self.content));
  } else if (!strcmp(type, "NFC") || !strcmp(type, "NFD") || !strcmp(type, "NFKC") ||
             !strcmp(type, "NFKD")) {
    self.apply = to_normal_form;
    self.form = UTF8PROC_STABLE | (strchr(type, 'C') ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE) |
                (strchr(type, 'K') ? UTF8PROC_COMPAT : 0);
  } else if (!strcmp(type, "Precompiled")) {
    self.apply = apply_table;
    RP_TRY(read_table(reader, step, &self.table));
  } else {
    RP_SUPPORT(!strcmp(type, "Lowercase"), "Redpoll has no normalizer %.80s", type);
    self.apply = to_lower_case;
  }
  return rp_list_extend(&reader->lasting.op, &reader->pipeline->normalizers, &self, 1, sizeof self);
}

rp_status rp_normalize(const rp_encoding *state, rp_string *text) {
  const normalizer *steps = state->pipeline->normalizers.items;
  for (size_t i = 0; i < state->pipeline->normalizers.count && text->size; i++)
    RP_TRY(steps[i].apply(state, &steps[i], text));
  return RP_OK;
}
