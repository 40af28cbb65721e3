/* BERT's tokenizer: builds the operators' WordPiece automaton from a vocabulary, and finds words.
 */
#include "ops/portable/unicode.h"
#include "ops/portable/utf8.h"
#include "text/text_file.h"
#include "text/tokenizer.h"

enum { LONGEST_WORD = 100 /* characters */, COUNT_MASK = (1 << RP_WORDPIECE_COUNT_BITS) - 1 };

/* It stands for "##" in the trie. No text holds this byte, so none is taken for a suffix. */
#define SUFFIX_MARK "\xff"

static rp_status pack_key(rp_arena *scratch, rp_trie_key *key) {
  const bool is_suffix = key->text.size > 2 && rp_starts_with(key->text, "##");
  if (is_suffix) {
    char *marked = rp_copy_text(scratch, rp_text_between(key->text, 1, key->text.size));
    RP_HAVE(marked);
    *marked = *SUFFIX_MARK;
    key->text = (rp_string){marked, key->text.size - 1};
  }
  if (rp_starts_with(key->text, SUFFIX_MARK) != is_suffix) key->text.size = 0;
  key->value = (is_suffix ? RP_WORDPIECE_SUFFIX_FLAG : 0) | key->value << RP_WORDPIECE_COUNT_BITS |
               (uint32_t)((key->text.size - is_suffix - 1) & COUNT_MASK);
  return RP_OK;
}

typedef struct linker {
  rp_op_context *context;
  const rp_wordpiece_automaton *model;
  rp_wordpiece_failure *failures;
  rp_list pops;
} linker;

static rp_status repeat_pops(linker *self, uint32_t packed) {
  return rp_list_extend(self->context, &self->pops,
                        (uint32_t *)self->pops.items + (packed >> RP_WORDPIECE_COUNT_BITS),
                        (packed & COUNT_MASK) + 1, sizeof(uint32_t));
}

/* A node that is no piece gives out what its parent does, and what each link from there does, up to
 * the first node that can go on with its label. */
static rp_status link_node(linker *self, const rp_trie_visit *visit) {
  const size_t first = self->pops.count;
  uint32_t piece, link = self->model->suffix_root;
  if (rp_trie_value(self->model->trie, visit->node, &piece)) {
    RP_TRY(rp_list_add_int32(self->context, &self->pops, (int32_t)piece));
  } else {
    for (uint32_t from = visit->parent;; from = link) {
      link = self->failures[from].link;
      if (link == RP_WORDPIECE_NO_LINK) {
        self->pops.count = first;
        return RP_OK;
      }
      RP_TRY(repeat_pops(self, self->failures[from].pops));
      if (rp_trie_follow(self->model->trie, &link, (const char *)&visit->label, 1)) break;
    }
  }
  RP_SUPPORT(first <= UINT32_MAX >> RP_WORDPIECE_COUNT_BITS, "the vocabulary is too large");
  self->failures[visit->node] = (rp_wordpiece_failure){
      link, (uint32_t)(first << RP_WORDPIECE_COUNT_BITS | (self->pops.count - first - 1))};
  return RP_OK;
}

/* `keys` has room for one more, which makes the suffixes' root in a vocabulary that has none. */
rp_status rp_build_wordpiece(rp_arena *arena, rp_text_context *scratch, rp_trie_key *keys,
                             size_t count, rp_tokenizer *self) {
  for (size_t i = 0; i < count; i++) RP_TRY(pack_key(scratch->arena, &keys[i]));
  keys[count] = (rp_trie_key){rp_string_from(SUFFIX_MARK), 0};
  rp_wordpiece_automaton *model = &self->automaton;
  *model = (rp_wordpiece_automaton){.after_punctuation = RP_WORDPIECE_NO_LINK,
                                    .unknown_id = self->unknown,
                                    .max_word_bytes = SIZE_MAX};
  rp_list visits;
  RP_TRY(rp_build_trie(arena, scratch, keys, count + 1, &model->trie, &visits));
  rp_trie_follow(model->trie, &model->suffix_root, SUFFIX_MARK, 1);

  rp_text_context lasting = rp_text_context_in(arena);
  linker links = {
      &lasting.op, model, rp_arena_take(arena, model->trie.count, sizeof *links.failures), {0}};
  RP_HAVE(links.failures);
  for (size_t i = 0; i < model->trie.count; i++) links.failures[i].link = RP_WORDPIECE_NO_LINK;
  for (size_t i = 1; i < visits.count; i++) {
    const rp_trie_visit *visit = (const rp_trie_visit *)visits.items + i;
    if (visit->node != model->suffix_root) RP_TRY(link_node(&links, visit));
  }
  model->failures =
      (rp_fb_vector){.data = (const uint8_t *)links.failures, .count = model->trie.count};
  model->pops = (rp_fb_vector){.data = links.pops.items, .count = links.pops.count};
  return RP_OK;
}

/* Moves *at past the word that starts there, and past a space that ends it. */
static rp_string next_word(rp_string text, size_t *at, size_t *characters) {
  const size_t start = *at;
  for (*characters = 0; *at < text.size; ++*characters) {
    const size_t end = *at;
    const int32_t character = rp_utf8_next(text, at);
    if (rp_is_white_space(character)) return rp_text_between(text, start, end);
    if (!rp_stands_alone(character)) continue;
    if (end > start) *at = end;
    break;
  }
  return rp_text_between(text, start, *at);
}

rp_status rp_split_wordpieces(const rp_tokenizer *self, rp_op_context *context, rp_string text,
                              size_t enough, rp_list *ids) {
  RP_TRY(rp_fold_text(context, self->is_uncased, self->is_uncased, &text));
  rp_wordpiece_tokenizer pieces = {.context = context, .model = self->automaton};
  for (size_t at = 0, characters; at < text.size && ids->count <= enough;) {
    const rp_string word = next_word(text, &at, &characters);
    pieces.tokens.count = 0;
    RP_TRY(characters > LONGEST_WORD ? rp_list_add_int32(context, ids, self->unknown)
                                     : rp_wordpiece_tokenize(&pieces, word));
    for (size_t i = 0; i < pieces.tokens.count; i++)
      RP_TRY(rp_list_add_int32(context, ids, ((rp_wordpiece_token *)pieces.tokens.items)[i].id));
  }
  return RP_OK;
}
