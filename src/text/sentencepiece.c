/* Splits text as SentencePiece's own library does. */
#include "ops/portable/utf8.h"
#include "text/bpe.h"
#include "text/text_file.h"
#include "text/tokenizer.h"

/* Unlike the operator, it drops leading spaces too, and takes only U+0020 for a space. */
static rp_status normalize_spaces(const rp_sentencepiece *self, rp_op_context *context,
                                  bool starts_text, rp_string *text) {
  const rp_string space = rp_string_from(self->escapes_spaces ? "▁" : " ");
  rp_list spaced = {0};
  for (size_t at = 0; at < text->size; at++) {
    const bool is_space = text->data[at] == ' ', is_last = at + 1 == text->size;
    if (is_space && self->removes_extra_spaces &&
        (!spaced.count || is_last || text->data[at + 1] == ' '))
      continue;
    if (!spaced.count && starts_text && self->adds_dummy_prefix)
      RP_TRY(rp_bytes_append(context, &spaced, space));
    RP_TRY(
        rp_bytes_append(context, &spaced, is_space ? space : rp_text_between(*text, at, at + 1)));
  }
  *text = rp_bytes_since(&spaced, 0);
  return RP_OK;
}

static rp_status find_best_pieces(rp_unigram *search, rp_string text, uint32_t **sizes) {
  RP_TRY(rp_unigram_find_paths(search, text));
  RP_HAVE(*sizes = rp_op_allocate(search->context, text.size, sizeof **sizes));
  for (size_t end = text.size; end; end -= search->paths[end].piece_size)
    (*sizes)[end - search->paths[end].piece_size] = search->paths[end].piece_size;
  return RP_OK;
}

typedef struct merging {
  const rp_sentencepiece *own;
  rp_string text;
} merging;

static bool is_users(const rp_sentencepiece *own, int32_t id) {
  return id >= 0 && own->is_user_defined[id];
}

static bool find_merged(const void *user, const rp_symbol *left, const rp_symbol *right,
                        int32_t *id, float *score) {
  const merging *state = user;
  if (is_users(state->own, left->id) || is_users(state->own, right->id)) return false;
  *id = rp_trie_find(state->own->model.pieces,
                     rp_text_between(state->text, left->start, right->start + right->size));
  if (*id >= 0) *score = rp_fb_float_at(state->own->model.scores, (size_t)*id);
  return *id >= 0;
}

/* Each character is a symbol, but a user's piece is one from the start, and joins no other. */
static rp_status merge_pairs(const rp_sentencepiece *own, rp_op_context *context, rp_string text,
                             uint32_t **sizes) {
  rp_bpe bpe = {context, find_merged, .user = &(merging){own, text}};
  for (size_t at = 0, end = 0; at < text.size; at = end) {
    int32_t id = RP_NO_TOKEN;
    rp_utf8_next(text, &end);
    for (rp_trie_prefix piece = {0};
         rp_trie_next_prefix(own->model.pieces, rp_text_between(text, at, text.size), &piece);) {
      if (!own->is_user_defined[piece.value]) continue;
      id = (int32_t)piece.value;
      end = at + piece.size;
    }
    RP_TRY(rp_bpe_add(&bpe, id, end - at));
  }
  RP_TRY(rp_bpe_merge(&bpe));
  RP_HAVE(*sizes = rp_op_allocate(context, text.size, sizeof **sizes));
  const rp_symbol *symbols = bpe.symbols.items;
  for (size_t i = 0; i < bpe.symbols.count; i++) (*sizes)[symbols[i].start] = symbols[i].size;
  return RP_OK;
}

rp_status rp_split_sentencepieces(const rp_tokenizer *self, rp_op_context *context, rp_string text,
                                  bool starts_text, rp_list *ids) {
  const rp_sentencepiece *own = &self->sentencepiece;
  rp_unigram search = {.context = context, .model = own->model};
  if (self->is_uncased) RP_TRY(rp_fold_text(context, true, true, &text));
  if (self->decoding.is_byte_level) RP_TRY(rp_to_byte_level(context, &text));
  if (own->model.rules.count) RP_TRY(rp_unigram_apply_rules(&search, &text));
  RP_TRY(normalize_spaces(own, context, starts_text, &text));
  uint32_t *sizes;
  RP_TRY(own->is_bpe ? merge_pairs(own, context, text, &sizes)
                     : find_best_pieces(&search, text, &sizes));
  bool follows_unknown = false;
  for (size_t at = 0; at < text.size; at += sizes[at]) {
    const int32_t id = rp_trie_find(own->model.pieces, rp_text_between(text, at, at + sizes[at]));
    if (id >= 0 || (!own->has_byte_fallback && !follows_unknown))
      RP_TRY(rp_list_add_int32(context, ids, id < 0 ? self->unknown : id));
    for (size_t i = 0; id < 0 && own->has_byte_fallback && i < sizes[at]; i++)
      RP_TRY(rp_list_add_int32(context, ids, own->byte_ids[(uint8_t)text.data[at + i]]));
    follows_unknown = id < 0;
  }
  return RP_OK;
}
