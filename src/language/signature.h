/* One signature of a language model, prefill or decode, and the filling of its inputs for some
 * tokens. */
#ifndef RP_LANGUAGE_SIGNATURE_H
#define RP_LANGUAGE_SIGNATURE_H

#include "language/metadata.h"

/* What an input or an output is for. States, such as KV caches, are apart from these. */
typedef enum rp_llm_port {
  RP_PORT_TOKENS,
  RP_PORT_EMBEDDINGS,
  RP_PORT_LAYER_EMBEDDINGS,
  RP_PORT_POSITIONS,
  RP_PORT_MASK,
  RP_PORT_LOCAL_MASK,
  RP_PORT_EXTENT, /* where a chunk starts and ends, for the composites that GPUs use */
  RP_LLM_PORTS
} rp_llm_port;

typedef struct rp_llm_signature {
  const char *name;
  rp_runner *runner;
  rp_stored_signature stored;
  int inputs[RP_LLM_PORTS]; /* each one's index, or -1 */
  size_t length;            /* the tokens of a call */
  size_t capacity, ring;    /* the slots that the masks cover, or 0 without that mask */
  size_t open_columns;      /* the mask is closed from here on */
} rp_llm_signature;

/* The port of an input of this name, or RP_LLM_PORTS. */
rp_llm_port rp_port_named(const char *name);

/* Finds the inputs of a signature that has its first three fields, and checks their shapes. It
 * gives those that are dynamic `length` and `capacity`. */
rp_status rp_fit_signature(const rp_model *model, bool is_prefill, size_t length, size_t capacity,
                           rp_llm_signature *self);

static inline const rp_tensor *rp_port_of(const rp_llm_signature *self, rp_llm_port port) {
  return rp_runner_input(self->runner, self->inputs[port]);
}

/* The tokens at the positions from `start` on. Padding follows them, up to the signature's length.
 */
typedef struct rp_chunk {
  const int32_t *tokens;
  size_t start, count;
  int32_t padding;
  size_t sliding_window;
} rp_chunk;

/* Fills all inputs but the embeddings and the states. */
void rp_fill_signature(rp_llm_signature *self, const rp_chunk *chunk);

#endif
