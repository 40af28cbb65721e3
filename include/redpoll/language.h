/* Text from a language model in a .litertlm or a .task bundle. This is part of the library
 * redpoll_tasks, which is built on redpoll.h and reports errors as that does. See docs/chat.md.
 *
 *     const rp_message question = {"user", {"Why do birds fly south?", 23}};
 *     rp_llm_open("model.litertlm", NULL, &llm);
 *     rp_llm_start(llm, &(rp_request){sizeof(rp_request), &question, 1}, &reply);
 *     while (!reply->finish && rp_llm_next(llm) == RP_OK)
 *       fwrite(reply->piece.data, 1, reply->piece.size, stdout);
 *
 * A request holds its whole conversation. What it shares with the last one is already in the
 * model's cache, and is not computed again. One thread at a time may use a model, but for
 * rp_llm_cancel. */
#ifndef REDPOLL_LANGUAGE_H
#define REDPOLL_LANGUAGE_H

#include "redpoll/redpoll.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_llm rp_llm;

/* ---- Opening ---- */

/* Start from {.size = sizeof(rp_llm_options)}; zero is every field's default. All is copied. */
typedef struct rp_llm_options {
  size_t size;
  const rp_options *interpreter;
  const rp_limits *limits;
  rp_string chat_template; /* in Jinja, in place of the bundle's */
  /* The most tokens of a prompt and its reply together. Only a model with dynamic shapes can have
   * more than its bundle says. */
  int context_length;
} rp_llm_options;

/* `options` may be NULL. The second borrows `bytes`, which must stay unchanged until the model is
 * gone. */
RP_API rp_status rp_llm_open(const char *path, const rp_llm_options *options, rp_llm **llm);
RP_API rp_status rp_llm_from_buffer(const void *bytes, size_t size, const rp_llm_options *options,
                                    rp_llm **llm);

/* NULL is allowed. */
RP_API void rp_llm_destroy(rp_llm *llm);

RP_API int rp_llm_context_length(const rp_llm *llm);

/* ---- Tokens. A result lasts until the next call of either function. ---- */

/* Of UTF-8, with no start token. Unless it `allows_special`, no part of it becomes a special token.
 */
RP_API rp_status rp_llm_tokenize(rp_llm *llm, rp_string text, bool allows_special,
                                 const int32_t **tokens, size_t *count);

/* The tokens' bytes, special ones included. They need not be whole characters. */
RP_API rp_status rp_llm_detokenize(rp_llm *llm, const int32_t *tokens, size_t count,
                                   rp_string *bytes);

/* ---- Replies ---- */

/* The role is usually "system", "user" or "assistant". No part of the text becomes a special token.
 */
typedef struct rp_message {
  const char *role;
  rp_string text;
} rp_message;

/* Start from {.size = sizeof(rp_request)}; zero is every field's default. Text is UTF-8. All is
 * copied. */
typedef struct rp_request {
  size_t size;
  /* The prompt is one of these: messages for the chat template, a text to continue, or tokens. */
  const rp_message *messages;
  size_t message_count;
  rp_string text;
  const int32_t *tokens;
  size_t token_count;
  const char *variables; /* for the template, as a JSON object: {"enable_thinking": false} */

  int max_tokens;         /* of the reply; by default what the context has room for */
  const rp_string *stops; /* texts before which the reply ends: at most 64, of up to 1024 bytes */
  size_t stop_count;
  bool ignores_end; /* it goes on past the model's own stops, as when timing it */

  /* Without these the bundle chooses, and most take the likeliest token. */
  bool has_temperature, has_seed;
  float temperature; /* 0 takes the likeliest token */
  int top_k;         /* -1 for no limit */
  float top_p;
  uint64_t seed; /* by default the bundle's, or else a random one */

  bool wants_log_probabilities;
  int alternative_count; /* how many of the likeliest tokens to report at each step: up to 100 */
} rp_request;

typedef enum rp_finish {
  RP_FINISH_NONE,
  RP_FINISH_STOP,         /* the model has ended its turn, or a stop has come */
  RP_FINISH_LENGTH,       /* max_tokens */
  RP_FINISH_CONTEXT_FULL, /* nothing is ever dropped from the context to make room */
  RP_FINISH_CANCELLED
} rp_finish;

/* The natural logarithm is of the model's own probability, before any temperature or limit. */
typedef struct rp_scored_token {
  int32_t token;
  float log_probability;
} rp_scored_token;

/* The library owns it and may add fields at the end. Each step updates it, and may move its texts.
 */
typedef struct rp_reply {
  /* The reply so far, and what the last step has added to it, which may be nothing. Both are whole
   * UTF-8, without special tokens. Text that may yet become a stop is held back. */
  rp_string text, piece;
  rp_finish finish;
  rp_scored_token last;                /* its token is -1 if the step has made none */
  const rp_scored_token *alternatives; /* the likeliest first */
  int alternative_count;
  const int32_t *prompt;
  size_t prompt_count, cached_count, generated_count; /* the second were in the cache already */
} rp_reply;

/* Makes the prompt's tokens, and ends any earlier reply. It fails if they leave the context no room
 * for another token. The reply lasts as long as the model. */
RP_API rp_status rp_llm_start(rp_llm *llm, const rp_request *request, const rp_reply **reply);

/* One step: it reads a part of the prompt, or makes a token. A failure ends the reply. */
RP_API rp_status rp_llm_next(rp_llm *llm);

/* From any thread: the step that is running, or else the next, ends the reply as
 * RP_FINISH_CANCELLED. */
RP_API void rp_llm_cancel(rp_llm *llm);

/* Ends the reply, and forgets what the cache holds. */
RP_API void rp_llm_reset(rp_llm *llm);

#ifdef __cplusplus
}
#endif

#endif
