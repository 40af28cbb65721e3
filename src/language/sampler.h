/* Chooses the next token from the logits. */
#ifndef RP_LANGUAGE_SAMPLER_H
#define RP_LANGUAGE_SAMPLER_H

#include "language/metadata.h"
#include "redpoll/language.h"

/* Applies the temperature, then top-k, then top-p. `random` is the generator's state, and starts as
 * the seed. */
rp_status rp_sample(rp_arena *scratch, const rp_sampling *how, const float *logits, size_t count,
                    uint64_t *random, int32_t *token);

/* The `wanted` likeliest tokens in order, or all if there are fewer, with their logits as scores.
 * Of equal ones the first comes first. NULL and a message if memory is short. */
rp_scored_token *rp_likeliest(rp_arena *scratch, const float *logits, size_t count, size_t *wanted);

/* What a logit exceeds its log probability by. */
float rp_log_sum_exp(const float *logits, size_t count);

#endif
