/* The steps that cut a text into words. Each hands its parts to the next, and the last to the
 * model. */
#include "ops/portable/utf8.h"
#include "text/hugging_face/pipeline.h"
#include "text/text_file.h"

/* What becomes of a match. In the order of `behaviors`. */
typedef enum behavior {
  ISOLATED,
  REMOVED,
  CONTIGUOUS,
  MERGED_WITH_PREVIOUS,
  MERGED_WITH_NEXT
} behavior;

/* One of Hugging Face's pre-tokenizers may be several of these. */
typedef struct step {
  enum { SPLIT, REPLACE, PREFIX, PREFIX_AT_START, MAP_BYTES } kind;
  const rp_pattern *pattern;
  behavior behavior;
  bool is_inverted;
  rp_string text;
} step;

static rp_status pass_on(rp_encoding *state, size_t index, rp_string part);

typedef struct splitter {
  rp_encoding *state;
  size_t index;
  behavior behavior;
  rp_string pending; /* has no data before the first segment */
  bool ends_in_match;
} splitter;

static rp_status flush(const splitter *self) {
  return self->behavior == REMOVED && self->ends_in_match
             ? RP_OK
             : pass_on(self->state, self->index + 1, self->pending);
}

static rp_status add_segment(splitter *self, rp_string segment, bool is_match) {
  const bool joins = self->behavior == CONTIGUOUS ? is_match == self->ends_in_match
                     : self->behavior == MERGED_WITH_PREVIOUS
                         ? is_match && !self->ends_in_match
                         : self->behavior == MERGED_WITH_NEXT && !is_match && self->ends_in_match;
  if (joins && self->pending.data) {
    self->pending.size += segment.size;
  } else {
    RP_TRY(flush(self));
    self->pending = segment;
  }
  self->ends_in_match = is_match;
  return RP_OK;
}

static rp_status split(rp_encoding *state, size_t index, const step *how, rp_string text) {
  splitter self = {state, index, .behavior = how->behavior};
  size_t done = 0;
  for (rp_string match = {0};;) {
    RP_TRY(rp_next_match(how->pattern, state->matcher, text, &match));
    const size_t start = match.data ? (size_t)(match.data - text.data) : text.size;
    if (start > done)
      RP_TRY(add_segment(&self, rp_text_between(text, done, start), how->is_inverted));
    if (!match.data) return flush(&self);
    RP_TRY(add_segment(&self, match, !how->is_inverted));
    done = start + match.size;
  }
}

static rp_status add_prefix(const rp_encoding *state, rp_string prefix, rp_string *part) {
  if (rp_starts_with(*part, prefix.data)) return RP_OK;
  char *joined = rp_op_allocate(&state->context->op, prefix.size + part->size, 1);
  RP_HAVE(joined);
  memcpy(joined, prefix.data, prefix.size);
  memcpy(joined + prefix.size, part->data, part->size);
  *part = (rp_string){joined, prefix.size + part->size};
  return RP_OK;
}

static rp_status pass_on(rp_encoding *state, size_t index, rp_string part) {
  const rp_list *steps = &state->pipeline->pre_tokenizers;
  if (!part.size) return RP_OK;
  const size_t size = part.size;
  for (; index < steps->count; index++) {
    const step *each = (const step *)steps->items + index;
    if (each->kind == SPLIT) return split(state, index, each, part);
    if (each->kind == REPLACE) RP_TRY(rp_replace_matches(state, each->pattern, each->text, &part));
    if (each->kind == MAP_BYTES) RP_TRY(rp_to_byte_level(&state->context->op, &part));
    if (each->kind == PREFIX || (each->kind == PREFIX_AT_START && state->is_at_start))
      RP_TRY(add_prefix(state, each->text, &part));
    RP_SUPPORT(part.size <= RP_MAX(size, state->allowance),
               "the tokenizer makes a text far longer than it was");
  }
  state->is_at_start = false;
  return rp_encode_word(state, part);
}

rp_status rp_encode_words(rp_encoding *state, rp_string text) { return pass_on(state, 0, text); }

/* ---- Reading ---- */

static rp_status add_step(rp_pipeline_reader *reader, step added) {
  return rp_list_extend(&reader->lasting.op, &reader->pipeline->pre_tokenizers, &added, 1,
                        sizeof added);
}

static rp_status add_matching(rp_pipeline_reader *reader, const char *pattern, bool is_literal,
                              step added) {
  RP_TRY(rp_compile_pattern(reader->lasting.arena, rp_string_from(pattern), is_literal,
                            &added.pattern));
  return add_step(reader, added);
}

static rp_status read_behavior(const cJSON *json, behavior *found) {
  static const char *const behaviors[] = {"Isolated", "Removed", "Contiguous", "MergedWithPrevious",
                                          "MergedWithNext"};
  for (*found = ISOLATED; *found < RP_LENGTH(behaviors); ++*found) {
    if (!rp_member(json, "behavior") || rp_member_is(json, "behavior", behaviors[*found]))
      return RP_OK;
  }
  return RP_FAIL(RP_UNSUPPORTED, "a pre-tokenizer has a behavior that Redpoll lacks");
}

static rp_status read_byte_level(rp_pipeline_reader *reader, const cJSON *json) {
  static const char gpt2_words[] =
      "'(?:[stmd]|re|ve|ll)| ?\\p{L}+| ?\\p{N}+| ?[^\\p{White_Space}\\p{L}\\p{N}]+|"
      "\\p{White_Space}+(?!\\P{White_Space})|\\p{White_Space}+";
  if (rp_flag(json, "add_prefix_space", true))
    RP_TRY(add_step(reader, (step){PREFIX, .text = rp_string_from(" ")}));
  if (rp_flag(json, "use_regex", true))
    RP_TRY(add_matching(reader, gpt2_words, false, (step){.kind = SPLIT}));
  return add_step(reader, (step){.kind = MAP_BYTES});
}

static rp_status read_metaspace(rp_pipeline_reader *reader, const cJSON *json) {
  rp_string space;
  RP_TRY(rp_copy_member(reader, json, "replacement", &space));
  RP_CHECK(space.size && space.size <= RP_UTF8_MAX_BYTES,
           "its Metaspace has no character for a space");
  RP_TRY(add_matching(reader, " ", true, (step){REPLACE, .text = space}));
  if (rp_flag(json, "add_prefix_space", true) && !rp_member_is(json, "prepend_scheme", "never"))
    RP_TRY(add_step(reader,
                    (step){rp_member_is(json, "prepend_scheme", "first") ? PREFIX_AT_START : PREFIX,
                           .text = space}));
  return rp_flag(json, "split", true)
             ? add_matching(reader, space.data, true, (step){SPLIT, .behavior = MERGED_WITH_NEXT})
             : RP_OK;
}

#define WORD_CHARACTERS "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}"

rp_status rp_read_pre_tokenizer(rp_pipeline_reader *reader, const char *type, const cJSON *json) {
  if (!strcmp(type, "ByteLevel")) return read_byte_level(reader, json);
  if (!strcmp(type, "Metaspace")) return read_metaspace(reader, json);
  if (!strcmp(type, "WhitespaceSplit"))
    return add_matching(reader, "\\p{White_Space}", false, (step){SPLIT, .behavior = REMOVED});
  if (!strcmp(type, "Whitespace"))
    return add_matching(reader, "[" WORD_CHARACTERS "]+|[^\\p{White_Space}" WORD_CHARACTERS "]+",
                        false, (step){SPLIT, .behavior = REMOVED, .is_inverted = true});
  if (!strcmp(type, "Digits"))
    return add_matching(
        reader, "\\p{N}", false,
        (step){SPLIT,
               .behavior = rp_flag(json, "individual_digits", false) ? ISOLATED : CONTIGUOUS});
  step added = {SPLIT, .is_inverted = rp_flag(json, "invert", false)};
  RP_TRY(read_behavior(json, &added.behavior));
  if (!strcmp(type, "Punctuation"))
    return add_matching(reader, "[\\p{P}!-/:-@\\[-`{-~]", false, added);
  RP_SUPPORT(!strcmp(type, "Split"), "Redpoll has no pre-tokenizer %.80s", type);
  RP_TRY(rp_read_step_pattern(reader, json, &added.pattern));
  return add_step(reader, added);
}
