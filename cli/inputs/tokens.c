#include "tokens.h"

#include <stdlib.h>

#include "../media/pattern.h"
#include "../media/unicode.h"

enum { LONGEST_WORD = 200 };

typedef struct splitter {
  const vocabulary *words;
  token_list *tokens;
  int32_t unknown;
  const char *start; /* of the word that is being read */
} splitter;

static void add(token_list *tokens, int32_t number) {
  tokens->is_cut |= tokens->count == tokens->most;
  if (!tokens->is_cut) tokens->numbers[tokens->count++] = number;
}

static int32_t look_up(const vocabulary *words, const char *prefix, rp_string word) {
  char text[LONGEST_WORD + sizeof "##"];
  if (word.size > LONGEST_WORD) return NO_WORD;
  snprintf(text, sizeof text, "%s%.*s", prefix, (int)word.size, word.data);
  return number_of(words, text);
}

static bool end_word(rp_string delimiter, void *user) {
  splitter *state = user;
  const rp_string word = {state->start, (size_t)(delimiter.data - state->start)};
  state->start = delimiter.data + delimiter.size;
  if (word.size == 0) return true;
  const int32_t number = look_up(state->words, "", word);
  add(state->tokens, number == NO_WORD ? state->unknown : number);
  return !state->tokens->is_cut;
}

static int32_t number_or_zero(const vocabulary *words, const char *word) {
  const int32_t number = number_of(words, word);
  return number == NO_WORD ? 0 : number;
}

exit_code split_words(const vocabulary *words, const char *delimiters, rp_string text,
                      token_list *tokens) {
  splitter state = {words, tokens, number_or_zero(words, "<UNKNOWN>"), text.data};
  if (number_of(words, "<START>") != NO_WORD) add(tokens, number_of(words, "<START>"));
  TRY(find_matches(delimiters, false, text, end_word, &state));
  end_word((rp_string){text.data + text.size, 0}, &state);
  return SUCCESS;
}

static bool add_pieces(rp_string word, void *user) {
  splitter *state = user;
  const token_list before = *state->tokens;
  size_t at = 0, length = word.size <= LONGEST_WORD ? word.size : 0;
  while (length) {
    const int32_t number =
        look_up(state->words, at ? "##" : "", (rp_string){word.data + at, length});
    if (number == NO_WORD) {
      length--;
      continue;
    }
    add(state->tokens, number);
    at += length;
    length = word.size - at;
  }
  if (at < word.size) {
    *state->tokens = before;
    add(state->tokens, state->unknown);
  }
  return !state->tokens->is_cut;
}

/* Punctuation, ASCII symbols and Chinese characters are words of their own. */
#define SINGLES "\\p{P}\\p{Han}!-/:-@\\[-`{-~"

exit_code split_pieces(const vocabulary *words, rp_string text, token_list *tokens) {
  splitter state = {words, tokens, number_or_zero(words, "[UNK]"), NULL};
  add(tokens, number_or_zero(words, "[CLS]"));
  file_bytes plain;
  exit_code code = normalize_for_bert(text, !is_cased(words), &plain);
  if (code == SUCCESS)
    code =
        find_matches("[" SINGLES "]|[^\\s" SINGLES "]+", true, view_of(plain), add_pieces, &state);
  free(plain.data);
  TRY(code);
  if (tokens->count == tokens->most) {
    tokens->is_cut = true;
    tokens->count--;
  }
  tokens->numbers[tokens->count++] = number_or_zero(words, "[SEP]");
  return SUCCESS;
}
