/* Finds added tokens as Hugging Face's library does: the leftmost first, and there the longest. */
#include <utf8proc.h>

#include "ops/portable/utf8.h"
#include "text/tokenizer.h"

rp_status rp_index_added_tokens(rp_arena *arena, rp_text_context *scratch,
                                const rp_added_token *all, size_t count, bool are_normalized,
                                rp_added_tokens *index) {
  *index = (rp_added_tokens){.all = all};
  rp_trie_key *keys = rp_arena_take(scratch->arena, count, sizeof *keys);
  RP_HAVE(keys);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    RP_SUPPORT(all[i].text.size <= RP_LONGEST_KEY, "an added token has more than %d bytes",
               RP_LONGEST_KEY);
    if (all[i].text.size && all[i].is_normalized == are_normalized)
      keys[kept++] = (rp_trie_key){all[i].text, (uint32_t)i};
  }
  rp_list visits;
  return kept ? rp_build_trie(arena, scratch, keys, kept, &index->trie, &visits) : RP_OK;
}

static size_t previous_character(rp_string text, size_t at) {
  while (--at > 0 && (text.data[at] & 0xC0) == 0x80) {
  }
  return at;
}

static bool is_space_at(rp_string text, size_t at) {
  const int32_t code = rp_utf8_next(text, &at);
  const utf8proc_category_t kind = utf8proc_category(code);
  return (code >= '\t' && code <= '\r') || code == 0x85 ||
         (kind >= UTF8PROC_CATEGORY_ZS && kind <= UTF8PROC_CATEGORY_ZP);
}

static bool is_in_word_at(rp_string text, size_t at) {
  enum { NON_JOINER = 0x200C, JOINER };
  const int32_t code = rp_utf8_next(text, &at);
  const utf8proc_category_t kind = utf8proc_category(code);
  return (kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_NL) ||
         kind == UTF8PROC_CATEGORY_PC || code == NON_JOINER || code == JOINER;
}

static const rp_added_token *token_at(const rp_added_tokens *added, rp_marked_text text,
                                      size_t at) {
  const rp_string bytes = text.bytes;
  const rp_added_token *found = NULL;
  for (rp_trie_prefix match = {0};
       rp_trie_next_prefix(added->trie, rp_text_between(bytes, at, bytes.size), &match);) {
    const rp_added_token *token = &added->all[match.value];
    if (!token->is_special || !rp_has_marks(rp_marked_between(text, at, at + match.size)))
      found = token;
  }
  if (!found || !found->is_word) return found;
  const size_t end = at + found->text.size;
  return (at && is_in_word_at(bytes, previous_character(bytes, at))) ||
                 (end < bytes.size && is_in_word_at(bytes, end))
             ? NULL
             : found;
}

rp_status rp_split_at_added_tokens(const rp_added_tokens *added, rp_op_context *context,
                                   rp_marked_text text, rp_list *ids, rp_stretch_visitor *visit,
                                   void *user) {
  const rp_string bytes = text.bytes;
  const rp_added_token *before = NULL;
  size_t start = 0;
  for (size_t at = 0; at < bytes.size; at = RP_MAX(at + 1, start)) {
    const rp_added_token *token = token_at(added, text, at);
    if (!token) continue;
    size_t end = at;
    while (token->strips_left && end > start && is_space_at(bytes, previous_character(bytes, end)))
      end = previous_character(bytes, end);
    if (end > start) RP_TRY(visit(user, rp_text_between(bytes, start, end), before));
    RP_TRY(rp_list_add_int32(context, ids, token->id));
    before = token;
    start = at + token->text.size;
    while (token->strips_right && start < bytes.size && is_space_at(bytes, start))
      rp_utf8_next(bytes, &start);
  }
  return start < bytes.size ? visit(user, rp_text_between(bytes, start, bytes.size), before)
                            : RP_OK;
}
