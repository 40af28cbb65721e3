#include "ops/tokenizers/wordpiece_automaton.h"

#include "ops/portable/unicode.h"
#include "ops/portable/utf8.h"

/* ---- One word ---- */

static void begin_word(rp_wordpiece_tokenizer *t) {
  t->start = t->covered = t->at;
  t->node = RP_TRIE_ROOT;
}

static int32_t id_of(uint32_t piece) {
  return (int32_t)(piece % RP_WORDPIECE_SUFFIX_FLAG >> RP_WORDPIECE_COUNT_BITS);
}

static size_t count_in(uint32_t packed) { return packed % (1 << RP_WORDPIECE_COUNT_BITS) + 1; }

/* Every piece covers at least one of the bytes that were read, and every link has a piece. So the
 * check here also ends a cycle of links, in linear time. */
static rp_status add_pieces(rp_wordpiece_tokenizer *t, rp_fb_vector pool, size_t first,
                            size_t count) {
  for (size_t i = first; i < first + count; i++) {
    const uint32_t piece = (uint32_t)rp_fb_int32_at(pool, i);
    const bool continues_word = t->covered > t->start;
    size_t size = count_in(piece);
    if (piece & RP_WORDPIECE_SUFFIX_FLAG && !continues_word) size += t->model.suffix_indicator.size;
    RP_OP_CHECK(t->context, size <= t->at - t->covered,
                "the tokenizer model gives a piece of %zu bytes where %zu are left", size,
                t->at - t->covered);
    const rp_wordpiece_token made = {id_of(piece), (uint32_t)t->covered,
                                     (uint32_t)(t->covered + size), continues_word};
    RP_TRY(rp_list_extend(t->context, &t->tokens, &made, 1, sizeof made));
    t->covered += size;
  }
  return RP_OK;
}

static rp_status follow_link(rp_wordpiece_tokenizer *t, bool *has_link) {
  const rp_wordpiece_automaton *model = &t->model;
  rp_wordpiece_failure found;
  memcpy(&found, model->failures.data + (size_t)t->node * sizeof found, sizeof found);
  *has_link = found.link != RP_WORDPIECE_NO_LINK;
  if (!*has_link) return RP_OK;
  const size_t first = found.pops >> RP_WORDPIECE_COUNT_BITS, count = count_in(found.pops);
  RP_OP_CHECK(t->context, found.link < model->trie.count,
              "the tokenizer model has a failure link to node %u of %zu", found.link,
              model->trie.count);
  RP_OP_CHECK(t->context, first + count <= model->pops.count,
              "the tokenizer model has failure pops that end at %zu in a pool of %zu",
              first + count, model->pops.count);
  t->node = found.link;
  return add_pieces(t, model->pops, first, count);
}

/* Consumes the bytes up to `end`, following failure links until a node accepts them. */
static rp_status advance(rp_wordpiece_tokenizer *t, size_t end, bool *is_taken) {
  *is_taken = true;
  while (*is_taken && !rp_trie_follow(t->model.trie, &t->node, t->text.data + t->at, end - t->at))
    RP_TRY(follow_link(t, is_taken));
  if (*is_taken) t->at = end;
  return RP_OK;
}

static rp_status end_unknown_word(rp_wordpiece_tokenizer *t) {
  const rp_wordpiece_token made = {t->model.unknown_id, (uint32_t)t->start, (uint32_t)t->at, false};
  t->tokens.count = t->settled++;
  return rp_list_extend(t->context, &t->tokens, &made, 1, sizeof made);
}

/* Emits tokens for the bytes of the word that no token covers yet. */
static rp_status end_word(rp_wordpiece_tokenizer *t) {
  const rp_wordpiece_automaton *model = &t->model;
  /* With an empty suffix indicator a known word can end here too. tensorflow-text leaves its tokens
   * unsettled, so that an unknown word after it replaces them. */
  if (t->node == RP_TRIE_ROOT) return RP_OK;
  if (t->node == model->suffix_root && t->tokens.count == t->settled) {
    const rp_fb_vector pieces = model->indicator_pieces;
    if (pieces.count == 1 && id_of((uint32_t)rp_fb_int32_at(pieces, 0)) == model->unknown_id)
      return end_unknown_word(t);
    RP_TRY(add_pieces(t, pieces, 0, pieces.count));
  }
  while (t->node != model->suffix_root && t->node != model->after_punctuation) {
    bool has_link;
    RP_TRY(follow_link(t, &has_link));
    if (!has_link) return end_unknown_word(t);
  }
  t->settled = t->tokens.count;
  return RP_OK;
}

static rp_status tokenize_word(rp_wordpiece_tokenizer *t) {
  begin_word(t);
  bool is_known = t->text.size <= t->model.max_word_bytes;
  while (is_known && t->at < t->text.size) RP_TRY(advance(t, t->at + 1, &is_known));
  t->at = t->text.size;
  return is_known ? end_word(t) : end_unknown_word(t);
}

/* ---- Finding words ---- */

/* Besides Unicode's punctuation, BERT treats these as words of their own: every ASCII symbol, and
 * the blocks of CJK ideographs in Unicode 8.0. */
static const rp_code_range symbols_and_ideographs[] = {
    {'!', '/'},       {':', '@'},       {'[', '`'},         {'{', '~'},         {0x3400, 0x4DBF},
    {0x4E00, 0x9FFF}, {0xF900, 0xFAFF}, {0x20000, 0x2A6DF}, {0x2A700, 0x2CEAF}, {0x2F800, 0x2FA1F}};

bool rp_stands_alone(int32_t character) {
  return rp_in_code_ranges(character, symbols_and_ideographs, RP_LENGTH(symbols_and_ideographs)) ||
         rp_is_punctuation(character);
}

/* The last two characters that were offered to the automaton, and where the later one ends. */
typedef struct lookahead {
  int32_t earlier, character;
  size_t end;
} lookahead;

static rp_status advance_while_possible(rp_wordpiece_tokenizer *t, lookahead *last) {
  bool is_taken = true;
  while (is_taken && t->at < t->text.size) {
    last->earlier = last->character;
    last->end = t->at;
    last->character = rp_utf8_next(t->text, &last->end);
    if (last->end - t->start > t->model.max_word_bytes) break;
    RP_TRY(advance(t, last->end, &is_taken));
  }
  return RP_OK;
}

/* Moves to the end of the word, and returns where the next one starts. That is past a separating
 * space, which the vocabulary might have as a piece. */
static size_t skip_rest_of_word(rp_wordpiece_tokenizer *t) {
  for (size_t next = t->at; next < t->text.size; t->at = next) {
    const int32_t character = rp_utf8_next(t->text, &next);
    if (rp_is_white_space(character)) return next;
    if (rp_stands_alone(character)) break;
  }
  return t->at;
}

/* Characters are classified only where the automaton stops, which it does at every word's end. */
static rp_status tokenize_words(rp_wordpiece_tokenizer *t) {
  lookahead last = {0};
  while (t->at < t->text.size) {
    begin_word(t);
    RP_TRY(advance_while_possible(t, &last));
    if (t->at == t->text.size) return end_word(t);
    if (rp_is_white_space(last.character)) {
      RP_TRY(end_word(t));
      t->at = last.end;
      continue;
    }
    const bool is_boundary = rp_stands_alone(last.character) || rp_stands_alone(last.earlier);
    if (is_boundary && t->at > t->start) {
      RP_TRY(end_word(t));
      continue;
    }
    t->at = last.end;
    const size_t next_word = is_boundary ? t->at : skip_rest_of_word(t);
    RP_TRY(end_unknown_word(t));
    t->at = next_word;
  }
  return RP_OK;
}

rp_status rp_wordpiece_tokenize(rp_wordpiece_tokenizer *t, rp_string text) {
  t->text = text;
  t->at = 0;
  t->settled = t->tokens.count;
  return t->model.is_end_to_end ? tokenize_words(t) : tokenize_word(t);
}
