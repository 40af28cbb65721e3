/* The pipeline of a tokenizer.json: added tokens, normalizers, pre-tokenizers, and a model that
 * cuts each word into pieces. A part that is not here is refused by name. */
#ifndef RP_TEXT_HUGGING_FACE_PIPELINE_H
#define RP_TEXT_HUGGING_FACE_PIPELINE_H

#include "text/bpe.h"
#include "text/document.h"
#include "text/pattern.h"
#include "text/tokenizer.h"

/* ---- Reading ---- */

typedef struct rp_pipeline_reader {
  rp_text_context lasting;
  rp_text_context *scratch;
  struct rp_pipeline *pipeline;
} rp_pipeline_reader;

typedef rp_status rp_step_reader(rp_pipeline_reader *reader, const char *type, const cJSON *step);

/* Reads a part, which may be null, or each step of a Sequence, whose list has the name `key`. */
rp_status rp_read_steps(rp_pipeline_reader *reader, const cJSON *part, const char *key,
                        rp_step_reader *read);

/* A lasting copy of a member. One that is no string is empty. */
rp_status rp_copy_member(rp_pipeline_reader *reader, const cJSON *object, const char *key,
                         rp_string *text);

/* A step's "pattern", which is a String, or a Regex in Oniguruma's syntax. */
rp_status rp_read_step_pattern(rp_pipeline_reader *reader, const cJSON *step,
                               const rp_pattern **pattern);

static inline bool rp_flag(const cJSON *object, const char *key, bool otherwise) {
  const cJSON *member = rp_member(object, key);
  return cJSON_IsBool(member) ? cJSON_IsTrue(member) : otherwise;
}

static inline bool rp_member_is(const cJSON *object, const char *key, const char *text) {
  const char *value = cJSON_GetStringValue(rp_member(object, key));
  return value && strcmp(value, text) == 0;
}

rp_step_reader rp_read_normalizer, rp_read_pre_tokenizer;

/* The pieces have been read. */
rp_status rp_read_piece_model(rp_pipeline_reader *reader, const cJSON *json,
                              const rp_tokenizer *tokenizer);

/* Fills in a tokenizer from the file's tree, of which it keeps nothing. */
rp_status rp_read_pipeline(rp_arena *arena, rp_text_context *scratch, const cJSON *root,
                           rp_tokenizer *self);

/* ---- Encoding ---- */

typedef struct rp_pipeline {
  rp_list normalizers, pre_tokenizers; /* each holds its own file's steps */
  rp_added_tokens normalized;
  const struct rp_piece_model *model;
} rp_pipeline;

/* What one text needs. Zero the scratch, from `bpe` on. */
typedef struct rp_encoding {
  const rp_pipeline *pipeline;
  rp_text_context *context;
  rp_matcher *matcher;
  rp_list *ids;
  size_t allowance; /* the longest that a step may make the text */
  bool is_at_start;
  rp_bpe bpe;
  rp_unigram unigram;
} rp_encoding;

rp_status rp_encode_by_pipeline(const rp_tokenizer *self, rp_text_context *context,
                                rp_marked_text text, rp_list *ids);

rp_status rp_normalize(const rp_encoding *state, rp_string *text);

/* Cuts normalised text into words, and encodes each. */
rp_status rp_encode_words(rp_encoding *state, rp_string text);
rp_status rp_encode_word(rp_encoding *state, rp_string word);

/* Replaces each match. */
rp_status rp_replace_matches(const rp_encoding *state, const rp_pattern *pattern, rp_string content,
                             rp_string *text);

#endif
