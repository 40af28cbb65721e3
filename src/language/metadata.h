/* What a bundle says of its model: LlmMetadata or MediaPipe's LlmParameters, and ExecutorMetadata.
 */
#ifndef RP_LANGUAGE_METADATA_H
#define RP_LANGUAGE_METADATA_H

#include "format/protobuf.h"
#include "text/context.h"

/* A bundle gives tokens by their ids, or else as text. */
typedef struct rp_given_tokens {
  rp_list ids; /* of int32 */
  rp_string text;
} rp_given_tokens;

typedef struct rp_sampling {
  float temperature, top_p; /* a temperature of 0 takes the likeliest token */
  int top_k;                /* 0 for no limit */
  bool has_seed;
  uint64_t seed;
} rp_sampling;

enum { RP_USER, RP_ASSISTANT, RP_SYSTEM, RP_ROLES };

typedef struct rp_state_buffer {
  rp_string input_names[2], output_names[2]; /* in prefill, and in decode */
  bool is_global; /* it has keys or values for every position, in order */
} rp_state_buffer;

/* Its texts are valid UTF-8, and borrow the sections' bytes. What the bundle leaves out is zero. */
typedef struct rp_llm_metadata {
  rp_given_tokens start, padding;
  rp_list stops;      /* of rp_given_tokens */
  rp_list suppressed; /* ids that are never sampled */
  rp_string chat_template;
  /* The older way to write a chat. */
  bool has_affixes;
  rp_string opening, prefixes[RP_ROLES], suffixes[RP_ROLES];
  rp_list channel_marks; /* the texts that start and end a part such as the model's thoughts */
  rp_sampling sampling;
  int context_length;
  int64_t cache_fill;
  bool maps_bytes; /* its SentencePiece model is over GPT-2's alphabet */

  rp_list states; /* of rp_state_buffer */
  int sliding_window;
} rp_llm_metadata;

/* Either section may be empty. */
rp_status rp_read_llm_metadata(rp_arena *arena, rp_string section, rp_string executor_section,
                               rp_llm_metadata *metadata);

#endif
