/* SentencePiece's normalisation rules and its unigram model, for the operator and for src/text. */
#ifndef RP_OPS_TOKENIZERS_UNIGRAM_H
#define RP_OPS_TOKENIZERS_UNIGRAM_H

#include "ops/portable/portable.h"
#include "ops/tokenizers/trie.h"

typedef struct rp_unigram_model {
  rp_trie pieces; /* a value is an index into the scores */
  rp_fb_vector scores;
  /* If this is not NULL it has the scores, and they are added in doubles, as Hugging Face does. */
  const double *exact_scores;
  rp_trie rules; /* a value is the offset of a replacement, which ends in NUL */
  rp_fb_vector replacements;
  int32_t unknown_id; /* negative if there is none */
  double unknown_score;
  bool scores_unknown_characters; /* as SentencePiece does; the operator scores their bytes */
} rp_unigram_model;

/* The best way found to cover the text up to some byte, and its last piece. */
typedef struct rp_unigram_path {
  double score;
  int32_t piece;
  uint32_t piece_size; /* 0 if there is no way yet */
} rp_unigram_path;

/* Set the first two fields, and zero the rest, which is scratch that every text uses again. */
typedef struct rp_unigram {
  rp_op_context *context;
  rp_unigram_model model;
  rp_list replaced;
  rp_unigram_path *paths;
  size_t path_capacity, searches;
  bool is_stopped;
} rp_unigram;

/* Applies the longest rule at each byte. *text then points into the scratch. */
rp_status rp_unigram_apply_rules(rp_unigram *e, rp_string *text);

/* The Viterbi algorithm: sets paths[i] to the pieces with the highest sum of scores that cover the
 * first i bytes. A run of unknown text is one piece. */
rp_status rp_unigram_find_paths(rp_unigram *e, rp_string text);

#endif
