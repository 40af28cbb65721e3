/* What the JavaScript package needs of language.h, without its structs. */
#ifndef JS_CHAT_GLUE_H
#define JS_CHAT_GLUE_H

#include "redpoll/language.h"

/* `limits` has the six numbers of rp_limits. */
rp_status js_open_llm(const void *bytes, size_t size, const uint64_t *limits, int threads,
                      int context_length, const rp_string *chat_template, rp_llm **llm);

/* `kind` is 0 for messages, 1 for a text and 2 for tokens. `numbers` has max_tokens, temperature,
 * top_k, top_p, seed and the count of alternatives, with NaN for one that is not given. */
rp_status js_start_reply(rp_llm *llm, int kind, const void *prompt, size_t count,
                         const rp_string *stops, size_t stop_count, const char *variables,
                         const double *numbers);

/* The reply's piece and its size, its finish, last token and that one's log probability, its
 * alternatives and their count, its prompt and that one's count, and the cached count. */
const double *js_reply(void);

#endif
