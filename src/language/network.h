/* A bundle's models, and the running of tokens through them. */
#ifndef RP_LANGUAGE_NETWORK_H
#define RP_LANGUAGE_NETWORK_H

#include "language/bundle.h"
#include "language/states.h"
#include "redpoll/language.h"

/* A separate model that makes one token's embeddings. Its runner is NULL if there is none. */
typedef struct rp_embedder {
  rp_interpreter *interpreter;
  rp_runner *runner;
} rp_embedder;

typedef struct rp_llm_network {
  rp_interpreter *interpreter;
  rp_embedder embedders[2]; /* for RP_PORT_EMBEDDINGS and the port after it */
  rp_llm_signature decode, *prefills;
  size_t prefill_count;
  rp_llm_states states;
  int logits;             /* the index of decode's output */
  size_t vocabulary_size; /* of that */
  size_t capacity;        /* the positions that the caches have room for */
  size_t context_length;  /* the positions that may be used */
  int32_t padding;
  size_t sliding_window;
} rp_llm_network;

typedef struct rp_network_source {
  const char *path; /* or NULL */
  const rp_bundle *bundle;
  const rp_llm_metadata *metadata;
  const rp_llm_options *options;
} rp_network_source;

/* The network starts zeroed but for its padding, and must be closed even after a failure. A
 * signature is planned when it first runs. */
rp_status rp_open_llm_network(rp_arena *arena, const rp_network_source *source,
                              rp_llm_network *network);
void rp_close_llm_network(rp_llm_network *network);

/* Runs some of the tokens from *done up to `end` into the caches, at least one, and moves *done
 * past them. `tokens` has all the sequence, of which the caches hold the first *done. */
rp_status rp_prefill(rp_llm_network *network, const int32_t *tokens, size_t end, size_t *done);

/* Runs the token at that position. The logits for the next one last until the next call. */
rp_status rp_decode(rp_llm_network *network, const int32_t *tokens, size_t position,
                    const rp_tensor **logits);

#endif
