/* BPE and Unigram, which cut a word into pieces. */
#include <math.h>
#include <stdio.h>

#include "base/system.h"
#include "ops/portable/utf8.h"
#include "text/hugging_face/pipeline.h"
#include "text/text_file.h"

typedef struct merge {
  int32_t left, right, merged;
  uint32_t rank; /* from 1; 0 in an empty slot */
} merge;

/* Both tables are hashed with open addressing. The seed is random, so no file can crowd them. */
typedef struct rp_piece_model {
  const rp_string *pieces;
  uint64_t seed;
  int32_t *ids;  /* each plus 1 */
  merge *merges; /* NULL for Unigram */
  size_t id_mask, merge_mask;
  int32_t unknown, byte_ids[256];
  bool has_byte_fallback, fuses_unknown, ignores_merges;
  rp_unigram_model unigram;
} model;

static uint64_t mix(uint64_t hash, uint64_t bits) {
  hash = (hash ^ bits) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

static int32_t *slot_of_piece(const model *self, rp_string piece) {
  uint64_t hash = self->seed;
  for (size_t i = 0; i < piece.size; i++) hash = mix(hash, (uint8_t)piece.data[i]);
  for (;; hash++) {
    int32_t *slot = &self->ids[hash & self->id_mask];
    if (!*slot || (self->pieces[*slot - 1].size == piece.size &&
                   !memcmp(self->pieces[*slot - 1].data, piece.data, piece.size)))
      return slot;
  }
}

static int32_t find_piece(const model *self, rp_string piece) {
  return *slot_of_piece(self, piece) - 1;
}

static merge *slot_of_merge(const model *self, int32_t left, int32_t right) {
  for (uint64_t hash = mix(mix(self->seed, (uint32_t)left), (uint32_t)right);; hash++) {
    merge *slot = &self->merges[hash & self->merge_mask];
    if (!slot->rank || (slot->left == left && slot->right == right)) return slot;
  }
}

/* ---- Reading ---- */

/* For a table that stays at most two thirds full. */
static size_t mask_for(size_t count) {
  size_t mask = 1;
  while (mask <= count + count / 2) mask = 2 * mask + 1;
  return mask;
}

/* A merge is a pair of pieces or, in older files, the two with a space between. */
static rp_status read_merge(rp_pipeline_reader *reader, const model *self, const cJSON *entry,
                            rp_list *joined, merge *found) {
  const char *first = cJSON_GetStringValue(cJSON_IsArray(entry) ? entry->child : entry),
             *second = !first                 ? NULL
                       : cJSON_IsArray(entry) ? cJSON_GetStringValue(entry->child->next)
                                              : strchr(first, ' ');
  RP_CHECK(second, "merge %u is no pair", (unsigned)found->rank);
  const bool is_joined = cJSON_IsString(entry);
  const rp_string left = {first, is_joined ? (size_t)(second - first) : strlen(first)},
                  right = rp_string_from(second + is_joined);
  joined->count = 0;
  RP_TRY(rp_bytes_append(&reader->scratch->op, joined, left));
  const size_t middle = joined->count = rp_restore_nulls(joined->items, joined->count);
  RP_TRY(rp_bytes_append(&reader->scratch->op, joined, right));
  joined->count = rp_restore_nulls(joined->items, joined->count);
  const rp_string both = rp_bytes_since(joined, 0);
  *found = (merge){find_piece(self, rp_text_between(both, 0, middle)),
                   find_piece(self, rp_bytes_since(joined, middle)), find_piece(self, both),
                   found->rank};
  return RP_OK;
}

static rp_status read_bpe(rp_pipeline_reader *reader, const cJSON *json, model *self) {
  static const char *const affixes[] = {"continuing_subword_prefix", "end_of_word_suffix"};
  for (size_t i = 0; i < RP_LENGTH(affixes); i++)
    RP_SUPPORT(!cJSON_IsString(rp_member(json, affixes[i])) || rp_member_is(json, affixes[i], ""),
               "Redpoll has no BPE with %s", affixes[i]);
  RP_SUPPORT(!(cJSON_GetNumberValue(rp_member(json, "dropout")) > 0),
             "Redpoll has no BPE with dropout");
  self->fuses_unknown = rp_flag(json, "fuse_unk", false);
  self->ignores_merges = rp_flag(json, "ignore_merges", false);
  const cJSON *list = rp_member(json, "merges");
  const int count = cJSON_GetArraySize(list);
  RP_SUPPORT(count <= RP_MOST_TOKENS, "it has more than %d merges", RP_MOST_TOKENS);
  self->merge_mask = mask_for((size_t)count);
  RP_HAVE(self->merges = rp_arena_take(reader->lasting.arena, self->merge_mask + 1, sizeof(merge)));
  rp_list joined = {0};
  merge each = {0};
  for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next) {
    each.rank++;
    RP_TRY(read_merge(reader, self, entry, &joined, &each));
    /* Special tokens are not among the pieces, so that no merge makes one of a user's text. */
    if (each.left >= 0 && each.right >= 0 && each.merged >= 0)
      *slot_of_merge(self, each.left, each.right) = each;
  }
  return RP_OK;
}

static rp_status read_unigram(rp_pipeline_reader *reader, const cJSON *json, model *self) {
  enum { UNKNOWN_PENALTY = 10 };
  const cJSON *list = rp_member(json, "vocab");
  const size_t count = (size_t)cJSON_GetArraySize(list);
  double *scores = rp_arena_take(reader->lasting.arena, count, sizeof *scores), least = INFINITY;
  rp_trie_key *keys = rp_arena_take(reader->scratch->arena, count, sizeof *keys);
  RP_HAVE(scores && keys);
  size_t id = 0, kept = 0;
  for (const cJSON *entry = list->child; entry; entry = entry->next, id++) {
    RP_CHECK(cJSON_IsArray(entry) && cJSON_IsNumber(entry->child->next), "piece %zu has no score",
             id);
    scores[id] = entry->child->next->valuedouble;
    least = fmin(least, scores[id]);
    if (find_piece(self, self->pieces[id]) == (int32_t)id)
      keys[kept++] = (rp_trie_key){self->pieces[id], (uint32_t)id};
  }
  if (!rp_document_index(rp_member(json, "unk_id"), &self->unknown)) self->unknown = RP_NO_TOKEN;
  self->fuses_unknown = true;
  /* The search needs some id for what is unknown, even if the file has none. */
  self->unigram = (rp_unigram_model){.scores.count = count,
                                     .exact_scores = scores,
                                     .unknown_id = (int32_t)count,
                                     .unknown_score = least - UNKNOWN_PENALTY,
                                     .scores_unknown_characters = true};
  rp_list visits;
  return rp_build_trie(reader->lasting.arena, reader->scratch, keys, kept, &self->unigram.pieces,
                       &visits);
}

/* Special tokens are left out, so that no merge and no search makes one of a user's text. */
static rp_status index_pieces(rp_pipeline_reader *reader, const cJSON *json,
                              const rp_tokenizer *tokenizer, model *self) {
  self->id_mask = mask_for((size_t)tokenizer->id_count);
  RP_HAVE(self->ids = rp_arena_take(reader->lasting.arena, self->id_mask + 1, sizeof *self->ids));
  RP_TRY(rp_entropy(&self->seed, sizeof self->seed));
  int32_t position = 0;
  for (const cJSON *entry = rp_member(json, "vocab")->child; entry;
       entry = entry->next, position++) {
    int32_t id = position;
    if (!cJSON_IsArray(entry) && !rp_document_index(entry, &id)) continue;
    if (self->pieces[id].size && !rp_is_special_token(tokenizer, id))
      *slot_of_piece(self, self->pieces[id]) = id + 1;
  }
  for (int byte = 0; byte < 256; byte++) {
    char name[16];
    snprintf(name, sizeof name, "<0x%02X>", byte);
    self->byte_ids[byte] =
        self->has_byte_fallback ? find_piece(self, rp_string_from(name)) : RP_NO_TOKEN;
  }
  return RP_OK;
}

rp_status rp_read_piece_model(rp_pipeline_reader *reader, const cJSON *json,
                              const rp_tokenizer *tokenizer) {
  const char *type = cJSON_GetStringValue(rp_member(json, "type"));
  if (!type)
    type = rp_member(json, "merges")                 ? "BPE"
           : cJSON_IsArray(rp_member(json, "vocab")) ? "Unigram"
                                                     : "WordPiece";
  RP_SUPPORT(!strcmp(type, "BPE") || !strcmp(type, "Unigram"),
             "Redpoll has no tokenizer model %.80s", type);
  model *self = rp_arena_take(reader->lasting.arena, 1, sizeof *self);
  RP_HAVE(self);
  *self = (model){tokenizer->pieces, .has_byte_fallback = rp_flag(json, "byte_fallback", false)};
  reader->pipeline->model = self;
  RP_TRY(index_pieces(reader, json, tokenizer, self));
  if (*type == 'U') return read_unigram(reader, json, self);
  RP_TRY(read_bpe(reader, json, self));
  const char *unknown = cJSON_GetStringValue(rp_member(json, "unk_token"));
  self->unknown = unknown ? rp_find_token(tokenizer, rp_string_from(unknown)) : RP_NO_TOKEN;
  return RP_OK;
}

/* ---- Encoding ---- */

static bool find_merged(const void *user, const rp_symbol *left, const rp_symbol *right,
                        int32_t *id, float *score) {
  const merge *found = slot_of_merge(user, left->id, right->id);
  *id = found->merged;
  *score = -(float)found->rank;
  return found->rank;
}

/* Adds a piece or, if it is unknown, its bytes or the token for that. Without either it is dropped.
 */
static rp_status add_symbols(const model *self, rp_bpe *word, rp_string piece) {
  const int32_t id = find_piece(self, piece);
  if (id >= 0) return rp_bpe_add(word, id, 1);
  size_t known = 0;
  while (known < piece.size && self->byte_ids[(uint8_t)piece.data[known]] >= 0) known++;
  for (size_t i = 0; known == piece.size && i < known; i++)
    RP_TRY(rp_bpe_add(word, self->byte_ids[(uint8_t)piece.data[i]], 1));
  const size_t count = word->symbols.count;
  const bool is_fused = self->fuses_unknown && count &&
                        ((rp_symbol *)word->symbols.items)[count - 1].id == self->unknown;
  return known == piece.size || is_fused || self->unknown < 0 ? RP_OK
                                                              : rp_bpe_add(word, self->unknown, 1);
}

static rp_status find_best_pieces(rp_encoding *state, const model *self, rp_string word) {
  rp_unigram *search = &state->unigram;
  search->context = &state->context->op;
  search->model = self->unigram;
  RP_TRY(rp_unigram_find_paths(search, word));
  /* The paths lead backwards. This leaves each piece's size at its start instead. */
  uint32_t following = 0;
  for (size_t end = word.size;; end -= following) {
    const uint32_t size = search->paths[end].piece_size;
    search->paths[end].piece_size = following;
    following = size;
    if (end == 0) break;
  }
  for (size_t at = 0; at < word.size; at += search->paths[at].piece_size)
    RP_TRY(add_symbols(self, &state->bpe,
                       rp_text_between(word, at, at + search->paths[at].piece_size)));
  return RP_OK;
}

rp_status rp_encode_word(rp_encoding *state, rp_string word) {
  const model *self = state->pipeline->model;
  rp_bpe *bpe = &state->bpe;
  *bpe = (rp_bpe){&state->context->op, find_merged, self, bpe->symbols, bpe->heap};
  bpe->symbols.count = 0;
  if (!self->merges) {
    RP_TRY(find_best_pieces(state, self, word));
  } else if (self->ignores_merges && find_piece(self, word) >= 0) {
    RP_TRY(add_symbols(self, bpe, word));
  } else {
    for (size_t at = 0, end = 0; at < word.size; at = end) {
      rp_utf8_next(word, &end);
      RP_TRY(add_symbols(self, bpe, rp_text_between(word, at, end)));
    }
    RP_TRY(rp_bpe_merge(bpe));
  }
  for (size_t i = 0; i < bpe->symbols.count; i++)
    RP_TRY(rp_list_add_int32(bpe->context, state->ids, ((rp_symbol *)bpe->symbols.items)[i].id));
  return RP_OK;
}
