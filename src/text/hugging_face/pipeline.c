/* Reads a tokenizer.json's parts, and passes a text through them. */
#include "text/hugging_face/pipeline.h"

#include "text/text_file.h"

enum { MOST_STEPS = 16 };

static rp_status read_nested(rp_pipeline_reader *reader, const cJSON *part, const char *key,
                             rp_step_reader *read, int *steps) {
  if (!part || cJSON_IsNull(part)) return RP_OK;
  RP_SUPPORT(++*steps <= MOST_STEPS, "it has more than %d %s", MOST_STEPS, key);
  const char *type = cJSON_GetStringValue(rp_member(part, "type"));
  RP_CHECK(type, "one of its %s has no type", key);
  if (strcmp(type, "Sequence") != 0) return read(reader, type, part);
  const cJSON *list = rp_member(part, key);
  for (const cJSON *step = list ? list->child : NULL; step; step = step->next)
    RP_TRY(read_nested(reader, step, key, read, steps));
  return RP_OK;
}

rp_status rp_read_steps(rp_pipeline_reader *reader, const cJSON *part, const char *key,
                        rp_step_reader *read) {
  return read_nested(reader, part, key, read, &(int){0});
}

static rp_status copy_text(rp_pipeline_reader *reader, const char *given, rp_string *text) {
  *text = rp_string_from(given ? given : "");
  char *copy = rp_copy_text(reader->lasting.arena, *text);
  RP_HAVE(copy);
  *text = (rp_string){copy, rp_restore_nulls(copy, text->size)};
  return RP_OK;
}

rp_status rp_copy_member(rp_pipeline_reader *reader, const cJSON *object, const char *key,
                         rp_string *text) {
  return copy_text(reader, cJSON_GetStringValue(rp_member(object, key)), text);
}

/* PCRE2's \s also takes U+180E, which Unicode no longer calls whitespace. */
rp_status rp_read_step_pattern(rp_pipeline_reader *reader, const cJSON *step,
                               const rp_pattern **pattern) {
  const cJSON *given = rp_member(step, "pattern");
  const char *literal = cJSON_GetStringValue(rp_member(given, "String")),
             *regex = cJSON_GetStringValue(rp_member(given, "Regex"));
  RP_CHECK(literal ? *literal : regex && *regex, "a step has no pattern");
  if (literal)
    return rp_compile_pattern(reader->lasting.arena, rp_string_from(literal), true, pattern);
  rp_list source = {0};
  for (size_t size; *regex; regex += size) {
    size = regex[0] == '\\' && regex[1] ? 2 : 1;
    const rp_string part = size == 2 && regex[1] == 's'   ? rp_string_from("\\p{White_Space}")
                           : size == 2 && regex[1] == 'S' ? rp_string_from("\\P{White_Space}")
                                                          : (rp_string){regex, size};
    RP_TRY(rp_bytes_append(&reader->scratch->op, &source, part));
  }
  RP_TRY(rp_list_extend(&reader->scratch->op, &source, "", 1, 1));
  return rp_compile_pattern(reader->lasting.arena, (rp_string){source.items, source.count - 1},
                            false, pattern);
}

/* ---- The vocabulary ---- */

typedef struct tokenizer_reader {
  rp_pipeline_reader base; /* first, so that a step's reader finds the rest */
  rp_tokenizer *tokenizer;
} tokenizer_reader;

/* BPE maps pieces to ids, Unigram lists them with their scores, and an added token has both. */
static rp_status read_entry(const cJSON *entry, int32_t position, const char **piece, int32_t *id) {
  const cJSON *number = cJSON_IsObject(entry) ? rp_member(entry, "id") : entry;
  *piece = cJSON_IsArray(entry)    ? cJSON_GetStringValue(entry->child)
           : cJSON_IsObject(entry) ? cJSON_GetStringValue(rp_member(entry, "content"))
                                   : entry->string;
  *id = position;
  RP_CHECK(*piece && (cJSON_IsArray(entry) || rp_document_index(number, id)),
           "entry %d of its vocabulary is no piece with an id", (int)position);
  RP_SUPPORT(*id < RP_MOST_TOKENS, "it has the id %d, and the limit is %d", (int)*id,
             RP_MOST_TOKENS - 1);
  return RP_OK;
}

/* Without room for the pieces it only counts them. */
static rp_status read_pieces(tokenizer_reader *reader, const cJSON *list, rp_string *pieces) {
  int32_t position = 0, id;
  for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next) {
    const char *piece;
    RP_TRY(read_entry(entry, position++, &piece, &id));
    reader->tokenizer->id_count = RP_MAX(reader->tokenizer->id_count, id + 1);
    if (pieces) RP_TRY(copy_text(&reader->base, piece, &pieces[id]));
  }
  return RP_OK;
}

/* A special token is always looked for in the text as it is given, which alone has the marks. */
static rp_status read_added_tokens(tokenizer_reader *reader, const cJSON *list, uint8_t *kinds) {
  rp_pipeline_reader *base = &reader->base;
  const rp_encoding state = {base->pipeline, &base->lasting,
                             rp_create_matcher(base->scratch->arena), .allowance = RP_LONGEST_KEY};
  RP_HAVE(state.matcher);
  rp_list added = {0};
  for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next) {
    const bool is_special = rp_flag(entry, "special", false);
    rp_added_token token = {.is_special = is_special,
                            .is_normalized = !is_special && rp_flag(entry, "normalized", true),
                            .is_word = rp_flag(entry, "single_word", false),
                            .strips_left = rp_flag(entry, "lstrip", false),
                            .strips_right = rp_flag(entry, "rstrip", false)};
    RP_CHECK(rp_document_index(rp_member(entry, "id"), &token.id), "an added token has no id");
    token.text = reader->tokenizer->pieces[token.id];
    if (token.is_normalized) RP_TRY(rp_normalize(&state, &token.text));
    kinds[token.id] = is_special ? RP_PIECE_SPECIAL : RP_PIECE_ADDED;
    RP_TRY(rp_list_extend(&base->lasting.op, &added, &token, 1, sizeof token));
  }
  RP_TRY(rp_index_added_tokens(base->lasting.arena, base->scratch, added.items, added.count, false,
                               &reader->tokenizer->added));
  return rp_index_added_tokens(base->lasting.arena, base->scratch, added.items, added.count, true,
                               &base->pipeline->normalized);
}

static rp_status read_vocabulary(tokenizer_reader *reader, const cJSON *root) {
  rp_tokenizer *self = reader->tokenizer;
  const cJSON *model = rp_member(root, "model"), *own = rp_member(model, "vocab"),
              *added = rp_member(root, "added_tokens");
  RP_CHECK(own && own->child, "it has no vocabulary");
  RP_TRY(read_pieces(reader, own, NULL));
  RP_TRY(read_pieces(reader, added, NULL));
  rp_string *pieces =
      rp_arena_take(reader->base.lasting.arena, (size_t)self->id_count, sizeof *pieces);
  uint8_t *kinds = rp_arena_take(reader->base.lasting.arena, (size_t)self->id_count, 1);
  RP_HAVE(pieces && kinds);
  self->pieces = pieces;
  self->piece_kinds = kinds;
  RP_TRY(read_pieces(reader, own, pieces));
  RP_TRY(read_pieces(reader, added, pieces));
  RP_TRY(read_added_tokens(reader, added, kinds));
  return rp_read_piece_model(&reader->base, model, self);
}

/* ---- What goes around a text, and the way back ---- */

static int32_t id_in_template(const cJSON *step, const cJSON *entry) {
  const char *name = cJSON_GetStringValue(rp_member(rp_member(entry, "SpecialToken"), "id"));
  const cJSON *ids =
      name ? rp_member(rp_member(rp_member(step, "special_tokens"), name), "ids") : NULL;
  int32_t id;
  return ids && rp_document_index(ids->child, &id) ? id : RP_NO_TOKEN;
}

static rp_status read_post_processor(rp_pipeline_reader *reader, const char *type,
                                     const cJSON *step) {
  rp_tokenizer *self = ((tokenizer_reader *)reader)->tokenizer;
  if (!strcmp(type, "TemplateProcessing")) {
    const cJSON *single = rp_member(step, "single");
    const int count = cJSON_GetArraySize(single);
    self->first = id_in_template(step, cJSON_GetArrayItem(single, 0));
    self->last = id_in_template(step, cJSON_GetArrayItem(single, count - 1));
    RP_SUPPORT(count <= 1 + (self->first >= 0) + (self->last >= 0),
               "its TemplateProcessing has several tokens on a side of the text");
  } else if (!strcmp(type, "RobertaProcessing") || !strcmp(type, "BertProcessing")) {
    RP_CHECK(rp_document_index(cJSON_GetArrayItem(rp_member(step, "cls"), 1), &self->first) &&
                 rp_document_index(cJSON_GetArrayItem(rp_member(step, "sep"), 1), &self->last),
             "its %s lacks cls or sep", type);
  } else {
    RP_SUPPORT(!strcmp(type, "ByteLevel"), "Redpoll has no post-processor %.80s", type);
  }
  return RP_OK;
}

/* A model that only reads text needs no decoder, so an unknown step fails when it is used. */
static rp_status read_decoder(rp_pipeline_reader *reader, const char *type, const cJSON *step) {
  rp_decoding *how = &((tokenizer_reader *)reader)->tokenizer->decoding;
  if (!strcmp(type, "ByteLevel")) {
    how->is_byte_level = true;
  } else if (!strcmp(type, "ByteFallback")) {
    how->has_byte_pieces = true;
  } else if (!strcmp(type, "Metaspace")) {
    how->strips_first_space =
        !rp_member_is(step, "prepend_scheme", "never") && rp_flag(step, "add_prefix_space", true);
    return rp_copy_member(reader, step, "replacement", &how->space);
  } else if (!strcmp(type, "Replace") && rp_member_is(step, "content", " ") &&
             rp_member(rp_member(step, "pattern"), "String")) {
    return rp_copy_member(reader, rp_member(step, "pattern"), "String", &how->space);
  } else if (!strcmp(type, "Strip") && rp_member_is(step, "content", " ") &&
             cJSON_GetNumberValue(rp_member(step, "start")) == 1 &&
             cJSON_GetNumberValue(rp_member(step, "stop")) == 0) {
    how->strips_first_space = true;
  } else if (strcmp(type, "Fuse") != 0) {
    RP_HAVE(how->unknown_step = rp_copy_text(reader->lasting.arena, rp_string_from(type)));
  }
  return RP_OK;
}

rp_status rp_read_pipeline(rp_arena *arena, rp_text_context *scratch, const cJSON *root,
                           rp_tokenizer *self) {
  tokenizer_reader reader = {
      {rp_text_context_in(arena), scratch, rp_arena_take(arena, 1, sizeof(rp_pipeline))}, self};
  RP_HAVE(reader.base.pipeline);
  *self = (rp_tokenizer){RP_HUGGING_FACE, .first = RP_NO_TOKEN, .last = RP_NO_TOKEN,
                         .pipeline = reader.base.pipeline};
  RP_TRY(rp_read_steps(&reader.base, rp_member(root, "normalizer"), "normalizers",
                       rp_read_normalizer));
  RP_TRY(rp_read_steps(&reader.base, rp_member(root, "pre_tokenizer"), "pretokenizers",
                       rp_read_pre_tokenizer));
  RP_TRY(read_vocabulary(&reader, root));
  RP_TRY(rp_read_steps(&reader.base, rp_member(root, "post_processor"), "processors",
                       read_post_processor));
  self->padding = RP_MAX(rp_find_token(self, rp_string_from("<pad>")), 0);
  if (!cJSON_IsObject(rp_member(root, "decoder"))) self->decoding.unknown_step = "null";
  return rp_read_steps(&reader.base, rp_member(root, "decoder"), "decoders", read_decoder);
}

/* ---- Encoding ---- */

static rp_status encode_normalized(void *user, rp_string text, const rp_added_token *before) {
  rp_encoding *state = user;
  state->is_at_start &= !before;
  return rp_encode_words(state, text);
}

static rp_status encode_stretch(void *user, rp_string text, const rp_added_token *before) {
  rp_encoding *state = user;
  state->is_at_start = !before;
  RP_TRY(rp_normalize(state, &text));
  return rp_split_at_added_tokens(&state->pipeline->normalized, &state->context->op,
                                  (rp_marked_text){text, NULL}, state->ids, encode_normalized,
                                  state);
}

rp_status rp_encode_by_pipeline(const rp_tokenizer *self, rp_text_context *context,
                                rp_marked_text text, rp_list *ids) {
  /* NFKC makes 33 bytes of U+FDFA's three, and a space may then become three. */
  enum { MOST_GROWTH = 16, SLACK = 1024 };
  rp_encoding state = {
      self->pipeline, context, rp_create_matcher(context->arena), ids,
      .allowance = rp_size_add(rp_size_multiply(text.bytes.size, MOST_GROWTH), SLACK)};
  RP_HAVE(state.matcher);
  return rp_split_at_added_tokens(&self->added, &context->op, text, ids, encode_stretch, &state);
}
