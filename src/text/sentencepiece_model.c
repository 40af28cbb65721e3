/* Reads a SentencePiece .model file. The field numbers are those of sentencepiece_model.proto. */
#include <math.h>
#include <stdlib.h>

#include "text/text_file.h"
#include "text/tokenizer.h"

enum { VARINT = 0, FIXED64 = 1, BYTES = 2, FIXED32 = 5 };
enum { MODEL_PIECE = 1, MODEL_TRAINER, MODEL_NORMALIZER };
enum { PIECE_TEXT = 1, PIECE_SCORE, PIECE_TYPE };
enum { NORMAL = 1, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE };
enum { TRAINER_TYPE = 3, TRAINER_SPACE_AS_SUFFIX = 24, TRAINER_BYTE_FALLBACK = 35 };
enum { UNIGRAM = 1, BPE };
enum { NORMALIZER_RULES = 2, NORMALIZER_PREFIX, NORMALIZER_REMOVES, NORMALIZER_ESCAPES };
enum { UNKNOWN_PENALTY = 10 };

typedef struct field {
  uint64_t number, value;
  rp_string bytes;
} field;

static bool read_varint(rp_string *rest, uint64_t *value) {
  *value = 0;
  for (int shift = 0; shift < 64 && rest->size; shift += 7) {
    const uint8_t byte = (uint8_t)*rest->data;
    *rest = rp_text_between(*rest, 1, rest->size);
    *value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

static bool next_field(rp_string *rest, field *found) {
  uint64_t tag;
  if (!read_varint(rest, &tag)) return false;
  *found = (field){.number = tag >> 3, .bytes = {"", 0}};
  const int wire = (int)(tag & 7);
  uint64_t size = wire == FIXED32 ? 4 : 8;
  if (wire == VARINT) return read_varint(rest, &found->value);
  if (wire == BYTES ? !read_varint(rest, &size) : wire != FIXED32 && wire != FIXED64) return false;
  if (size > rest->size) return false;
  found->bytes = rp_text_between(*rest, 0, (size_t)size);
  *rest = rp_text_between(*rest, (size_t)size, rest->size);
  return true;
}

#define NEXT_FIELD(rest, found) RP_CHECK(next_field(rest, found), "it is no SentencePiece model")

/* The first piece's score has a tag that no text file holds. */
bool rp_is_sentencepiece_model(rp_string contents) {
  field piece, text;
  return next_field(&contents, &piece) && piece.number == MODEL_PIECE &&
         next_field(&piece.bytes, &text) && text.number == PIECE_TEXT &&
         rp_starts_with(piece.bytes, "\x15");
}

typedef struct piece {
  rp_string text;
  float score;
  uint64_t type;
} piece;

static rp_status read_piece(rp_op_context *context, rp_string rest, rp_list *pieces) {
  piece found = {{"", 0}, 0, NORMAL};
  for (field each; rest.size;) {
    NEXT_FIELD(&rest, &each);
    if (each.number == PIECE_TEXT) found.text = each.bytes;
    if (each.number == PIECE_TYPE) found.type = each.value;
    if (each.number == PIECE_SCORE && each.bytes.size == sizeof found.score)
      memcpy(&found.score, each.bytes.data, sizeof found.score);
  }
  RP_SUPPORT(pieces->count < RP_MOST_TOKENS, "it has more than %d pieces", RP_MOST_TOKENS);
  return rp_list_extend(context, pieces, &found, 1, sizeof found);
}

static rp_status read_trainer(rp_string rest, rp_sentencepiece *self) {
  for (field each; rest.size;) {
    NEXT_FIELD(&rest, &each);
    RP_SUPPORT(each.number != TRAINER_TYPE || each.value == UNIGRAM || each.value == BPE,
               "its model_type is neither unigram nor BPE");
    RP_SUPPORT(each.number != TRAINER_SPACE_AS_SUFFIX || !each.value,
               "it has treat_whitespace_as_suffix");
    if (each.number == TRAINER_TYPE) self->is_bpe = each.value == BPE;
    if (each.number == TRAINER_BYTE_FALLBACK) self->has_byte_fallback = each.value;
  }
  return RP_OK;
}

/* The rules are the trie's size in bytes, the trie, and the replacements. */
static rp_status read_rules(rp_string bytes, rp_unigram_model *model) {
  uint32_t size = UINT32_MAX;
  if (bytes.size >= sizeof size) memcpy(&size, bytes.data, sizeof size);
  RP_CHECK(size != UINT32_MAX && size <= bytes.size - sizeof size, "its rules are cut short");
  const uint8_t *units = (const uint8_t *)bytes.data + sizeof size;
  model->rules = (rp_trie){units, size / sizeof(uint32_t)};
  model->replacements =
      (rp_fb_vector){.data = units + size, .count = bytes.size - sizeof size - size};
  return RP_OK;
}

static rp_status read_normalizer(rp_string rest, rp_sentencepiece *self) {
  for (field each; rest.size;) {
    NEXT_FIELD(&rest, &each);
    if (each.number == NORMALIZER_RULES && each.bytes.size)
      RP_TRY(read_rules(each.bytes, &self->model));
    if (each.number == NORMALIZER_PREFIX) self->adds_dummy_prefix = each.value;
    if (each.number == NORMALIZER_REMOVES) self->removes_extra_spaces = each.value;
    if (each.number == NORMALIZER_ESCAPES) self->escapes_spaces = each.value;
  }
  return RP_OK;
}

static int32_t id_of(const rp_list *pieces, const char *text, const char *other) {
  for (size_t i = 0; i < pieces->count; i++) {
    const rp_string own = ((const piece *)pieces->items)[i].text;
    if ((own.size == strlen(text) && rp_starts_with(own, text)) ||
        (other && own.size == strlen(other) && rp_starts_with(own, other)))
      return (int32_t)i;
  }
  return RP_NO_TOKEN;
}

/* ALBERT has BERT's tokens around a text, and its case. Others have SentencePiece's own, if any. */
static void find_special_tokens(const rp_list *pieces, bool is_cased, rp_tokenizer *self) {
  self->padding = RP_MAX(id_of(pieces, "<pad>", "[PAD]"), 0);
  self->first = id_of(pieces, "[CLS]", NULL);
  self->last = id_of(pieces, "[SEP]", NULL);
  self->is_uncased = self->first != RP_NO_TOKEN && !is_cased;
  if (self->first != RP_NO_TOKEN) return;
  self->first = id_of(pieces, "<s>", "<bos>");
  self->last = id_of(pieces, "</s>", "<eos>");
}

static void note_byte(const piece *each, int32_t id, rp_sentencepiece *self) {
  if (each->text.size != strlen("<0xNN>")) return;
  const char digits[] = {each->text.data[3], each->text.data[4], '\0'};
  self->byte_ids[(uint8_t)strtoul(digits, NULL, 16)] = id;
}

static rp_status index_pieces(rp_arena *arena, rp_text_context *scratch, const rp_list *pieces,
                              rp_tokenizer *self) {
  rp_sentencepiece *own = &self->sentencepiece;
  float *scores = rp_arena_take(arena, pieces->count, sizeof *scores), least = INFINITY, most = 0;
  bool *is_user_defined = rp_arena_take(arena, pieces->count, sizeof(bool)), is_cased = false;
  rp_trie_key *keys = rp_arena_take(scratch->arena, pieces->count, sizeof *keys);
  RP_HAVE(scores && is_user_defined && keys);
  const piece *all = pieces->items;
  size_t count = 0;
  for (size_t i = 0; i < pieces->count; i++) {
    scores[i] = all[i].score;
    is_user_defined[i] = all[i].type == USER_DEFINED;
    if (all[i].type == UNKNOWN) self->unknown = (int32_t)i;
    if (all[i].type == BYTE) note_byte(&all[i], (int32_t)i, own);
    if (all[i].type == NORMAL || is_user_defined[i])
      keys[count++] = (rp_trie_key){all[i].text, (uint32_t)i};
    if (all[i].type != NORMAL) continue;
    least = fminf(least, scores[i]);
    most = fmaxf(most, scores[i]);
    is_cased = is_cased || rp_is_cased_word(all[i].text);
  }
  /* This makes a user's symbol beat any way to spell it with other pieces. */
  for (size_t i = 0; i < pieces->count; i++) {
    if (is_user_defined[i]) scores[i] = (float)all[i].text.size * most - 0.1F;
  }
  own->is_user_defined = is_user_defined;
  own->model.scores = (rp_fb_vector){.data = (const uint8_t *)scores, .count = pieces->count};
  own->model.unknown_id = self->unknown;
  own->model.unknown_score = least - UNKNOWN_PENALTY;
  self->id_count = (int32_t)pieces->count;
  find_special_tokens(pieces, is_cased, self);
  rp_list visits;
  return rp_build_trie(arena, scratch, keys, count, &own->model.pieces, &visits);
}

rp_status rp_read_sentencepiece(rp_arena *arena, rp_text_context *scratch, rp_string contents,
                                rp_tokenizer *self) {
  self->sentencepiece = (rp_sentencepiece){.model.scores_unknown_characters = true,
                                           .adds_dummy_prefix = true,
                                           .removes_extra_spaces = true,
                                           .escapes_spaces = true};
  rp_list pieces = {0};
  for (field each; contents.size;) {
    NEXT_FIELD(&contents, &each);
    if (each.number == MODEL_PIECE) RP_TRY(read_piece(&scratch->op, each.bytes, &pieces));
    if (each.number == MODEL_TRAINER) RP_TRY(read_trainer(each.bytes, &self->sentencepiece));
    if (each.number == MODEL_NORMALIZER) RP_TRY(read_normalizer(each.bytes, &self->sentencepiece));
  }
  return index_pieces(arena, scratch, &pieces, self);
}
