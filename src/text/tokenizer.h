/* Turns text into token ids. A tokenizer lives in an arena, and does not change once it is open. */
#ifndef RP_TEXT_TOKENIZER_H
#define RP_TEXT_TOKENIZER_H

#include "ops/tokenizers/unigram.h"
#include "ops/tokenizers/wordpiece_automaton.h"
#include "text/trie_builder.h"

/* Numbered as in a model's metadata. */
typedef enum rp_tokenizer_kind {
  RP_NO_TOKENIZER,
  RP_WORDPIECE = 4,
  RP_SENTENCEPIECE,
  RP_WORDS /* what lies between delimiters */
} rp_tokenizer_kind;

enum { RP_NO_TOKEN = -1, RP_MOST_TOKENS = 1 << 22 };

typedef struct rp_sentencepiece {
  rp_unigram_model model;
  bool is_bpe, adds_dummy_prefix, removes_extra_spaces, escapes_spaces, has_byte_fallback;
  const bool *is_user_defined; /* for each id */
  int32_t byte_ids[256];
} rp_sentencepiece;

typedef struct rp_tokenizer {
  rp_tokenizer_kind kind;
  int32_t id_count;         /* the highest id, plus 1 */
  int32_t first, last;      /* what goes around a text; either may be RP_NO_TOKEN */
  int32_t padding, unknown; /* 0 if the vocabulary has none */
  bool is_uncased;          /* text loses its capitals first, and for BERT its accents */
  const char *delimiters;   /* these and the trie are for RP_WORDS */
  rp_trie words;
  rp_wordpiece_automaton automaton;
  rp_sentencepiece sentencepiece;
} rp_tokenizer;

/* The caller may set `kind` and `delimiters`, and zeroes the rest. Without a kind, the file tells
 * it. The contents must outlive the tokenizer. */
rp_status rp_tokenizer_open(rp_arena *arena, const char *file, rp_string contents,
                            rp_tokenizer *self);

typedef struct rp_tokens {
  const int32_t *ids;
  size_t count;
  bool is_cut;
} rp_tokens;

/* Gives at most `most` ids of valid UTF-8, which is at least 1. The last token survives a cut. */
rp_status rp_tokenize(const rp_tokenizer *self, rp_arena *scratch, rp_string text, size_t most,
                      rp_tokens *tokens);

/* ---- The parts of each kind. Those that split text add to a list of int32 ids. ---- */

/* Whether a word has a capital, apart from special tokens such as [CLS] and <S>. */
bool rp_is_cased_word(rp_string word);

/* Drops control characters. `lowers` also lowers the text, and `strips` takes off its accents. */
rp_status rp_fold_text(rp_op_context *context, bool lowers, bool strips, rp_string *text);

/* The keys' values are the ids. */
rp_status rp_build_wordpiece(rp_arena *arena, rp_text_context *scratch, rp_trie_key *keys,
                             size_t count, rp_tokenizer *self);
rp_status rp_split_wordpieces(const rp_tokenizer *self, rp_op_context *context, rp_string text,
                              size_t enough, rp_list *ids);

bool rp_is_sentencepiece_model(rp_string contents);
rp_status rp_read_sentencepiece(rp_arena *arena, rp_text_context *scratch, rp_string contents,
                                rp_tokenizer *self);
rp_status rp_split_sentencepieces(const rp_tokenizer *self, rp_op_context *context, rp_string text,
                                  rp_list *ids);

/* Byte-pair encoding: merges the neighbours that make the piece with the highest score, until none
 * make a piece. Gives the sizes of what is left, at the first byte of each. */
rp_status rp_merge_pairs(const rp_sentencepiece *self, rp_op_context *context, rp_string text,
                         uint32_t **sizes);

#endif
