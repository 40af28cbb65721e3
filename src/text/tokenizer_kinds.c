/* Finds which kind of tokenizer a file holds, and hands each text to the code for that kind. */
#include "text/hugging_face/pipeline.h"
#include "text/names.h"
#include "text/pattern.h"
#include "text/text_file.h"
#include "text/tokenizer.h"

/* Model Maker's, for a vocabulary that comes without any. */
static const char usual_delimiters[] = "[^\\w']+";

static bool read_trailing_number(const char *line, int32_t *number) {
  const char *gap = line + strcspn(line, " \t");
  return rp_read_index(gap + strspn(gap, " \t"), number);
}

/* Lines of "WORD NUMBER" need only be most, since a word may itself be a space, or empty. */
static void make_keys(const rp_names *names, rp_trie_key *keys) {
  size_t numbered = 0;
  int32_t number;
  for (size_t i = 0; names->is_plain && i < names->count; i++)
    numbered += read_trailing_number(names->items[i].text, &number);
  for (size_t i = 0; i < names->count; i++) {
    const rp_name *name = &names->items[i];
    keys[i] = (rp_trie_key){rp_string_from(name->text), (uint32_t)name->number};
    if (numbered <= names->count / 2) continue;
    keys[i] = read_trailing_number(name->text, &number)
                  ? (rp_trie_key){{name->text, strcspn(name->text, " \t")}, (uint32_t)number}
                  : (rp_trie_key){{"", 0}, 0};
  }
}

static int32_t id_among(const rp_trie_key *keys, size_t count, const char *const *words,
                        int32_t otherwise) {
  for (; *words; words++) {
    for (size_t i = 0; i < count; i++) {
      if (keys[i].text.size == strlen(*words) && rp_starts_with(keys[i].text, *words))
        return (int32_t)keys[i].value;
    }
  }
  return otherwise;
}

#define ID_OF(otherwise, ...) id_among(keys, count, (const char *[]){__VA_ARGS__, NULL}, otherwise)

static rp_status read_vocabulary(rp_arena *arena, rp_text_context *scratch, const rp_names *names,
                                 rp_tokenizer *self) {
  const size_t count = names->count;
  rp_trie_key *keys = rp_arena_take(scratch->arena, count + 1, sizeof *keys);
  RP_HAVE(keys);
  make_keys(names, keys);
  bool is_cased = false;
  for (size_t i = 0; i < count; i++) {
    RP_SUPPORT(keys[i].value < RP_MOST_TOKENS, "it has the id %u, and the limit is %d",
               (unsigned)keys[i].value, RP_MOST_TOKENS - 1);
    self->id_count = RP_MAX(self->id_count, (int32_t)keys[i].value + 1);
    is_cased = is_cased || rp_is_cased_word(keys[i].text);
  }
  /* The Task Library, which metadata is written for, looks words up in their own case. */
  self->is_uncased = !is_cased && self->kind != RP_WORDS;
  self->first = ID_OF(RP_NO_TOKEN, "[CLS]");
  if (!self->kind) self->kind = self->first == RP_NO_TOKEN ? RP_WORDS : RP_WORDPIECE;
  self->padding = ID_OF(0, "[PAD]", "<PAD>", "<pad>");
  self->unknown = ID_OF(0, "[UNK]", "<UNKNOWN>", "<UNK>", "<unk>", "<OOV>");
  if (self->kind == RP_WORDPIECE) {
    self->last = ID_OF(RP_NO_TOKEN, "[SEP]");
    return rp_build_wordpiece(arena, scratch, keys, count, self);
  }
  RP_SUPPORT(ID_OF(RP_NO_TOKEN, "Ġthe", "▁the") == RP_NO_TOKEN,
             "it holds pieces of words without their rules; give the tokenizer.json or the "
             "SentencePiece .model file");
  self->first = ID_OF(RP_NO_TOKEN, "<START>");
  self->last = RP_NO_TOKEN;
  if (!self->delimiters) self->delimiters = usual_delimiters;
  rp_list visits;
  return rp_build_trie(arena, scratch, keys, count, &self->words, &visits);
}

/* A WordPiece tokenizer.json is read as a list of names, like BERT's other vocabularies. */
static bool is_pipeline(const cJSON *root) {
  const cJSON *model = rp_member(root, "model");
  const char *type = cJSON_GetStringValue(rp_member(model, "type"));
  return rp_member(model, "vocab") &&
         (type ? strcmp(type, "WordPiece") != 0 : !rp_member(model, "max_input_chars_per_word"));
}

static rp_status open_with(rp_arena *arena, rp_text_context *scratch, const char *file,
                           rp_string contents, rp_tokenizer *self) {
  rp_status status;
  if (self->kind == RP_SENTENCEPIECE || rp_is_sentencepiece_model(contents)) {
    self->kind = RP_SENTENCEPIECE;
    status = rp_read_sentencepiece(arena, scratch, contents, self);
  } else {
    cJSON *root = NULL;
    rp_string json = contents;
    RP_TRY(rp_modify_nulls(&scratch->op, &json));
    status = rp_parse_json(json, &root);
    const bool has_pipeline = self->kind == RP_HUGGING_FACE || is_pipeline(root);
    if (has_pipeline && status == RP_OK) status = rp_read_pipeline(arena, scratch, root, self);
    cJSON_Delete(root);
    rp_names names;
    if (!has_pipeline) RP_TRY(rp_read_names(scratch->arena, file, contents, &names));
    if (!has_pipeline) status = read_vocabulary(arena, scratch, &names, self);
  }
  if (status != RP_OK) rp_error_prefix("%s: ", file);
  return status;
}

rp_status rp_tokenizer_open(rp_arena *arena, const char *file, rp_string contents,
                            rp_tokenizer *self) {
  rp_arena memory = {0};
  rp_text_context scratch = rp_text_context_in(&memory);
  const rp_status status = open_with(arena, &scratch, file, contents, self);
  rp_arena_release(&memory);
  return status;
}

typedef struct splitter {
  const rp_tokenizer *tokenizer;
  rp_op_context *context;
  rp_list *ids;
  const char *start; /* of the word that is being read */
} splitter;

static rp_status end_word(const rp_string delimiter[RP_PATTERN_GROUPS], void *user) {
  splitter *state = user;
  const rp_string word = {state->start, (size_t)(delimiter->data - state->start)};
  state->start = delimiter->data + delimiter->size;
  if (word.size == 0) return RP_OK;
  const int32_t id = rp_trie_find(state->tokenizer->words, word);
  return rp_list_add_int32(state->context, state->ids, id < 0 ? state->tokenizer->unknown : id);
}

static rp_status split_words(const rp_tokenizer *self, rp_op_context *context, rp_string text,
                             rp_list *ids) {
  if (self->is_uncased) RP_TRY(rp_fold_text(context, true, false, &text));
  splitter state = {self, context, ids, text.data};
  RP_TRY(rp_find_matches(self->delimiters, text, end_word, &state));
  return end_word((rp_string[RP_PATTERN_GROUPS]){{text.data + text.size, 0}}, &state);
}

int32_t rp_find_token(const rp_tokenizer *self, rp_string piece) {
  for (int32_t id = 0; piece.size && id < self->id_count; id++) {
    if (self->pieces[id].size == piece.size &&
        !memcmp(self->pieces[id].data, piece.data, piece.size))
      return id;
  }
  return RP_NO_TOKEN;
}

/* Text after a control token starts anew, as Llama 2 was trained. A user-defined piece is within
 * it. */
static rp_status split_stretch(void *user, rp_string text, const rp_added_token *before) {
  const splitter *state = user;
  const bool starts_text = !before || !state->tokenizer->sentencepiece.is_user_defined[before->id];
  return rp_split_sentencepieces(state->tokenizer, state->context, text, starts_text, state->ids);
}

rp_status rp_encode_text(const rp_tokenizer *self, rp_text_context *context, rp_marked_text text,
                         rp_list *ids) {
  if (self->kind == RP_HUGGING_FACE) return rp_encode_by_pipeline(self, context, text, ids);
  return rp_split_at_added_tokens(&self->added, &context->op, text, ids, split_stretch,
                                  &(splitter){self, &context->op, ids, NULL});
}

static rp_status split_text(const rp_tokenizer *self, rp_text_context *context, rp_string text,
                            size_t enough, rp_list *ids) {
  if (self->kind == RP_WORDS) return split_words(self, &context->op, text, ids);
  if (self->kind == RP_WORDPIECE) return rp_split_wordpieces(self, &context->op, text, enough, ids);
  if (self->kind == RP_SENTENCEPIECE)
    return rp_split_sentencepieces(self, &context->op, text, true, ids);
  bool *marks = rp_op_allocate(&context->op, text.size, sizeof *marks);
  RP_HAVE(marks);
  memset(marks, true, text.size);
  return rp_encode_text(self, context, (rp_marked_text){text, marks}, ids);
}

rp_status rp_tokenize(const rp_tokenizer *self, rp_arena *scratch, rp_string text, size_t most,
                      rp_tokens *tokens) {
  rp_text_context context = rp_text_context_in(scratch);
  rp_list ids = {0};
  if (self->first != RP_NO_TOKEN) RP_TRY(rp_list_add_int32(&context.op, &ids, self->first));
  RP_TRY(split_text(self, &context, text, most, &ids));
  const size_t room = most - (self->last != RP_NO_TOKEN);
  const bool is_cut = ids.count > room;
  ids.count = RP_MIN(ids.count, room);
  if (self->last != RP_NO_TOKEN) RP_TRY(rp_list_add_int32(&context.op, &ids, self->last));
  *tokens = (rp_tokens){ids.items, ids.count, is_cut};
  return RP_OK;
}
