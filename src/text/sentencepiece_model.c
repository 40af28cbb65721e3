/* Reads a SentencePiece .model file. The field numbers are those of sentencepiece_model.proto. */
#include <math.h>
#include <stdlib.h>

#include "base/system.h"
#include "format/protobuf.h"
#include "text/text_file.h"
#include "text/tokenizer.h"

enum { MODEL_PIECE = 1, MODEL_TRAINER, MODEL_NORMALIZER };
enum { PIECE_TEXT = 1, PIECE_SCORE, PIECE_TYPE };
enum { NORMAL = 1, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE };
enum { TRAINER_TYPE = 3, TRAINER_SPACE_AS_SUFFIX = 24, TRAINER_BYTE_FALLBACK = 35 };
enum { UNIGRAM = 1, BPE };
enum { NORMALIZER_RULES = 2, NORMALIZER_PREFIX, NORMALIZER_REMOVES, NORMALIZER_ESCAPES };
enum { UNKNOWN_PENALTY = 10 };

/* The first piece's score has a tag that no text file holds. */
bool rp_is_sentencepiece_model(rp_string contents) {
  rp_pb_field piece, text;
  return rp_pb_next(&(rp_pb_message){contents, &(bool){false}}, &piece) &&
         piece.number == MODEL_PIECE && rp_pb_next(&piece.content, &text) &&
         text.number == PIECE_TEXT && rp_starts_with(piece.content.rest, "\x15");
}

typedef struct piece {
  rp_string text;
  float score;
  uint64_t type;
} piece;

static rp_status read_piece(rp_op_context *context, rp_pb_message in, rp_list *pieces) {
  piece found = {{"", 0}, 0, NORMAL};
  for (rp_pb_field each; rp_pb_next(&in, &each);) {
    if (each.number == PIECE_TEXT) found.text = each.content.rest;
    if (each.number == PIECE_TYPE) found.type = each.bits;
    if (each.number == PIECE_SCORE) found.score = rp_pb_float(each);
  }
  RP_SUPPORT(pieces->count < RP_MOST_TOKENS, "it has more than %d pieces", RP_MOST_TOKENS);
  return rp_list_extend(context, pieces, &found, 1, sizeof found);
}

static rp_status read_trainer(rp_pb_message in, rp_sentencepiece *self) {
  for (rp_pb_field each; rp_pb_next(&in, &each);) {
    RP_SUPPORT(each.number != TRAINER_TYPE || each.bits == UNIGRAM || each.bits == BPE,
               "its model_type is neither unigram nor BPE");
    RP_SUPPORT(each.number != TRAINER_SPACE_AS_SUFFIX || !each.bits,
               "it has treat_whitespace_as_suffix");
    if (each.number == TRAINER_TYPE) self->is_bpe = each.bits == BPE;
    if (each.number == TRAINER_BYTE_FALLBACK) self->has_byte_fallback = each.bits;
  }
  return RP_OK;
}

rp_status rp_read_normalization_rules(rp_string bytes, rp_unigram_model *model) {
  uint32_t size = UINT32_MAX;
  if (bytes.size >= sizeof size) memcpy(&size, bytes.data, sizeof size);
  RP_CHECK(size != UINT32_MAX && size <= bytes.size - sizeof size, "its rules are cut short");
  const uint8_t *units = (const uint8_t *)bytes.data + sizeof size;
  model->rules = (rp_trie){units, size / sizeof(uint32_t)};
  model->replacements =
      (rp_fb_vector){.data = units + size, .count = bytes.size - sizeof size - size};
  return RP_OK;
}

static rp_status read_normalizer(rp_pb_message in, rp_sentencepiece *self) {
  for (rp_pb_field each; rp_pb_next(&in, &each);) {
    if (each.number == NORMALIZER_RULES && each.content.rest.size)
      RP_TRY(rp_read_normalization_rules(each.content.rest, &self->model));
    if (each.number == NORMALIZER_PREFIX) self->adds_dummy_prefix = each.bits;
    if (each.number == NORMALIZER_REMOVES) self->removes_extra_spaces = each.bits;
    if (each.number == NORMALIZER_ESCAPES) self->escapes_spaces = each.bits;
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

static bool is_markup(const piece *each, rp_string markup) {
  return each->type == USER_DEFINED && markup.size && each->text.size > 2 &&
         (*each->text.data == '<' || *each->text.data == '[') && rp_find_bytes(markup, each->text);
}

static rp_status list_pieces(rp_arena *arena, rp_text_context *scratch, const rp_list *pieces,
                             rp_tokenizer *self) {
  rp_string *texts = rp_arena_take(arena, pieces->count, sizeof *texts);
  uint8_t *kinds = rp_arena_take(arena, pieces->count, 1);
  RP_HAVE(texts && kinds);
  rp_text_context lasting = rp_text_context_in(arena);
  rp_list added = {0};
  for (size_t i = 0; i < pieces->count; i++) {
    const piece *each = (const piece *)pieces->items + i;
    texts[i] = each->text;
    if (each->type != CONTROL && each->type != UNKNOWN && !is_markup(each, self->markup)) continue;
    kinds[i] = RP_PIECE_SPECIAL;
    RP_TRY(rp_list_extend(&lasting.op, &added,
                          &(rp_added_token){each->text, (int32_t)i, .is_special = true}, 1,
                          sizeof(rp_added_token)));
  }
  self->pieces = texts;
  self->piece_kinds = kinds;
  return rp_index_added_tokens(arena, scratch, added.items, added.count, false, &self->added);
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
    if (all[i].type == NORMAL || (is_user_defined[i] && self->piece_kinds[i] != RP_PIECE_SPECIAL))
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
  rp_pb_message in = {contents, &(bool){false}};
  for (rp_pb_field each; rp_pb_next(&in, &each);) {
    if (each.number == MODEL_PIECE) RP_TRY(read_piece(&scratch->op, each.content, &pieces));
    if (each.number == MODEL_TRAINER) RP_TRY(read_trainer(each.content, &self->sentencepiece));
    if (each.number == MODEL_NORMALIZER)
      RP_TRY(read_normalizer(each.content, &self->sentencepiece));
  }
  RP_CHECK(!*in.is_damaged, "it is no SentencePiece model");
  const rp_sentencepiece *own = &self->sentencepiece;
  self->decoding = (rp_decoding){.has_byte_pieces = own->has_byte_fallback,
                                 .space = rp_string_from("▁"),
                                 .strips_first_space = own->adds_dummy_prefix};
  RP_TRY(list_pieces(arena, scratch, &pieces, self));
  return index_pieces(arena, scratch, &pieces, self);
}
