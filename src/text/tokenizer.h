/* Turns text into token ids and back. A tokenizer lives in an arena, and does not change once it is
 * open. */
#ifndef RP_TEXT_TOKENIZER_H
#define RP_TEXT_TOKENIZER_H

#include "ops/tokenizers/unigram.h"
#include "ops/tokenizers/wordpiece_automaton.h"
#include "text/marked_text.h"
#include "text/trie_builder.h"

/* But for the last, they are numbered as in a model's metadata. */
typedef enum rp_tokenizer_kind {
  RP_NO_TOKENIZER,
  RP_WORDPIECE = 4,
  RP_SENTENCEPIECE,
  RP_WORDS,       /* what lies between delimiters */
  RP_HUGGING_FACE /* the pipeline of a tokenizer.json */
} rp_tokenizer_kind;

enum { RP_NO_TOKEN = -1, RP_MOST_TOKENS = 1 << 22 };

typedef struct rp_sentencepiece {
  rp_unigram_model model;
  bool is_bpe, adds_dummy_prefix, removes_extra_spaces, escapes_spaces, has_byte_fallback;
  const bool *is_user_defined; /* for each id */
  int32_t byte_ids[256];
} rp_sentencepiece;

/* A token that is found in the text before the rest is split. */
typedef struct rp_added_token {
  rp_string text;
  int32_t id;
  bool is_special;
  bool is_normalized;             /* it is looked for in the normalised text */
  bool is_word;                   /* it counts only between the ends of words */
  bool strips_left, strips_right; /* it takes in the whitespace on that side */
} rp_added_token;

typedef struct rp_added_tokens {
  const rp_added_token *all;
  rp_trie trie; /* a value is an index into `all` */
} rp_added_tokens;

/* How a piece of the vocabulary becomes text, in this order. */
typedef struct rp_decoding {
  bool is_byte_level;       /* each character stands for a byte, as in GPT-2 */
  bool has_byte_pieces;     /* such as <0x0A> */
  rp_string space;          /* what stands for one, if it is not empty */
  bool strips_first_space;  /* of a text, since encoding adds one */
  const char *unknown_step; /* of a tokenizer.json's decoder, or NULL */
} rp_decoding;

typedef enum rp_piece_kind { RP_PIECE_PLAIN, RP_PIECE_ADDED, RP_PIECE_SPECIAL } rp_piece_kind;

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
  const struct rp_pipeline *pipeline;

  /* The rest is for SentencePiece and Hugging Face's pipeline. */
  const rp_string *pieces;    /* for each id */
  const uint8_t *piece_kinds; /* likewise */
  rp_added_tokens added;
  rp_decoding decoding;
  /* SentencePiece does not tell a chat's markers from other user-defined pieces. Those in angle or
   * square brackets that this text holds are special. */
  rp_string markup;
} rp_tokenizer;

/* The caller may set `kind`, `delimiters` and `markup`, and zeroes the rest. Without a kind, the
 * file tells it. The contents must outlive the tokenizer. */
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

/* ---- For language models: SentencePiece and Hugging Face's pipeline only. ---- */

/* Adds the ids of valid UTF-8 to a list of int32, with nothing around them. Marked bytes are part
 * of no special token. */
rp_status rp_encode_text(const rp_tokenizer *self, rp_text_context *context, rp_marked_text text,
                         rp_list *ids);

/* Appends a token's bytes, which need not be whole characters. An id out of range has none. */
rp_status rp_decode_token(const rp_tokenizer *self, rp_op_context *context, int32_t id,
                          rp_list *bytes);

/* The id of the piece that is spelt so, or RP_NO_TOKEN. It looks at them all. */
int32_t rp_find_token(const rp_tokenizer *self, rp_string piece);

static inline bool rp_is_special_token(const rp_tokenizer *self, int32_t id) {
  return id >= 0 && id < self->id_count && self->piece_kinds[id] == RP_PIECE_SPECIAL;
}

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

/* SentencePiece's rules are their trie's size in bytes, the trie, and the replacements. */
rp_status rp_read_normalization_rules(rp_string bytes, rp_unigram_model *model);

bool rp_is_sentencepiece_model(rp_string contents);
rp_status rp_read_sentencepiece(rp_arena *arena, rp_text_context *scratch, rp_string contents,
                                rp_tokenizer *self);
rp_status rp_split_sentencepieces(const rp_tokenizer *self, rp_op_context *context, rp_string text,
                                  bool starts_text, rp_list *ids);

/* Builds the trie over those of the tokens that are, or are not, looked for in normalised text. */
rp_status rp_index_added_tokens(rp_arena *arena, rp_text_context *scratch,
                                const rp_added_token *all, size_t count, bool are_normalized,
                                rp_added_tokens *index);

/* Gets each stretch of text between added tokens, with the token before it or NULL. */
typedef rp_status rp_stretch_visitor(void *user, rp_string text, const rp_added_token *before);

/* Goes through the text in order. It adds the added tokens' ids, and leaves the rest to `visit`. */
rp_status rp_split_at_added_tokens(const rp_added_tokens *added, rp_op_context *context,
                                   rp_marked_text text, rp_list *ids, rp_stretch_visitor *visit,
                                   void *user);

/* Spells each byte as its character in GPT-2's alphabet. */
rp_status rp_to_byte_level(rp_op_context *context, rp_string *text);

#endif
