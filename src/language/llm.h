/* The definition of the public handle. */
#ifndef RP_LANGUAGE_LLM_H
#define RP_LANGUAGE_LLM_H

#include <stdatomic.h>

#include "language/chat_format.h"
#include "language/network.h"
#include "language/stream.h"

/* The reply that is being made, all of whose memory is in its arena. */
typedef struct rp_generation {
  rp_arena memory;
  rp_text_context context;
  rp_request request; /* only its numbers are kept */
  rp_sampling sampling;
  uint64_t random;
  rp_text_stream stream;
  size_t lasting_count; /* so many tokens will probably start the next request too */
  bool strips_space;    /* at the start of the text */
} rp_generation;

struct rp_llm {
  rp_arena memory, step_memory, token_memory;
  rp_bundle bundle;
  rp_llm_metadata metadata;
  rp_chat_format format;
  rp_llm_network network;

  /* The sequence, with room for one more than the context. The caches hold its first `cached`
   * tokens, and the saved states its first `saved`. */
  int32_t *tokens;
  size_t count, cached, saved;

  rp_generation generation;
  rp_reply reply;
  bool is_generating;
  atomic_bool is_cancelled;
};

#endif
