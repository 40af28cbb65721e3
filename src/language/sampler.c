#include "language/sampler.h"

#include <math.h>
#include <stdlib.h>

static int by_score(const void *left, const void *right) {
  const rp_scored_token *a = left, *b = right;
  if (a->log_probability != b->log_probability)
    return a->log_probability > b->log_probability ? -1 : 1;
  return (a->token > b->token) - (a->token < b->token);
}

/* Candidates gather in a buffer. Whenever it is full, the worst that is still wanted becomes the
 * bar. */
rp_scored_token *rp_likeliest(rp_arena *scratch, const float *logits, size_t count,
                              size_t *wanted) {
  const size_t most = RP_MIN(*wanted, count), room = 2 * most + 16;
  rp_scored_token *best = rp_arena_take(scratch, room, sizeof *best);
  if (!best || !most) return best;
  size_t found = 0;
  float bar = -INFINITY;
  for (size_t i = 0; i < count; i++) {
    if (!(logits[i] > bar)) continue;
    best[found++] = (rp_scored_token){(int32_t)i, logits[i]};
    if (found < room) continue;
    qsort(best, found, sizeof *best, by_score);
    found = most;
    bar = best[most - 1].log_probability;
  }
  qsort(best, found, sizeof *best, by_score);
  *wanted = RP_MIN(found, most);
  return best;
}

/* Relative to the likeliest token's. Below this limit it is under 1e-13, and is not worth
 * computing. */
static double weight_of(float logit, float top, float temperature) {
  const float exponent = (logit - top) / temperature;
  return exponent > -30 ? expf(exponent) : 0;
}

static double sum_weights(const float *logits, size_t count, float top, float temperature) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += weight_of(logits[i], top, temperature);
  return sum;
}

float rp_log_sum_exp(const float *logits, size_t count) {
  float top = -INFINITY;
  for (size_t i = 0; i < count; i++) top = logits[i] > top ? logits[i] : top;
  return top + (float)log(sum_weights(logits, count, top, 1));
}

/* SplitMix64, as a number from 0 up to 1. */
static double draw(uint64_t *state) {
  uint64_t bits = *state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/* Without limits the tokens need no order. */
static void sample_among_all(const float *logits, size_t count, float temperature, uint64_t *random,
                             int32_t *token) {
  const float top = logits[*token];
  double left = sum_weights(logits, count, top, temperature) * draw(random);
  for (size_t i = 0; i < count && left >= 0; i++) {
    left -= weight_of(logits[i], top, temperature);
    if (left < 0) *token = (int32_t)i;
  }
}

/* How many of the best it takes to reach `goal`, or all of them; and the sum of their weights. */
static size_t count_up_to(const rp_scored_token *best, size_t count, float temperature, double goal,
                          double *sum) {
  size_t taken = 0;
  *sum = 0;
  do {
    *sum += weight_of(best[taken++].log_probability, best->log_probability, temperature);
  } while (taken < count && *sum < goal);
  return taken;
}

rp_status rp_sample(rp_arena *scratch, const rp_sampling *how, const float *logits, size_t count,
                    uint64_t *random, int32_t *token) {
  enum { FIRST_GUESS = 64, GROWTH = 16 };
  const bool is_greedy = how->temperature == 0, is_unlimited = !how->top_k && how->top_p >= 1;
  size_t asked = is_greedy || is_unlimited ? 1
                 : how->top_k              ? (size_t)how->top_k
                                           : FIRST_GUESS,
         found = asked;
  const rp_scored_token *best = rp_likeliest(scratch, logits, count, &found);
  RP_HAVE(best);
  RP_CHECK(found && isfinite(best->log_probability), "the model's logits are not finite");
  *token = best->token;
  if (is_unlimited && !is_greedy) sample_among_all(logits, count, how->temperature, random, token);
  if (is_unlimited || is_greedy) return RP_OK;
  double total, kept;
  count_up_to(best, found, how->temperature, INFINITY, &total);
  if (!how->top_k) total = sum_weights(logits, count, best->log_probability, how->temperature);
  /* The nucleus is mostly small, so more tokens are put in order only while it needs them. */
  for (count_up_to(best, found, how->temperature, how->top_p * total, &kept);
       kept < how->top_p * total && found == asked && !how->top_k;
       count_up_to(best, found, how->temperature, how->top_p * total, &kept)) {
    found = asked *= GROWTH;
    RP_HAVE(best = rp_likeliest(scratch, logits, count, &found));
  }
  *token = best[count_up_to(best, found, how->temperature, kept * draw(random), &total) - 1].token;
  return RP_OK;
}
