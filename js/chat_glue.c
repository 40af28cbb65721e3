#include "chat_glue.h"

#include <math.h>
#include <string.h>

/* An instance of the module holds one model. */
static const rp_reply *reply;

rp_status js_open_llm(const void *bytes, size_t size, const uint64_t *limits, int threads,
                      int context_length, const rp_string *chat_template, rp_llm **llm) {
  const rp_limits bounds = {sizeof bounds, limits[0], limits[1], limits[2],
                            limits[3],     limits[4], limits[5], NULL};
  const rp_options running = {.size = sizeof running, .threads = threads};
  return rp_llm_from_buffer(
      bytes, size,
      &(rp_llm_options){sizeof(rp_llm_options), &running, &bounds, *chat_template, context_length},
      llm);
}

static double or_zero(double number) { return isnan(number) ? 0 : number; }

rp_status js_start_reply(rp_llm *llm, int kind, const void *prompt, size_t count,
                         const rp_string *stops, size_t stop_count, const char *variables,
                         const double *numbers) {
  enum { MESSAGES, TEXT, TOKENS };
  enum { MAX_TOKENS, TEMPERATURE, TOP_K, TOP_P, SEED, ALTERNATIVES };
  const rp_request request = {sizeof request,
                              prompt,
                              kind == MESSAGES ? count : 0,
                              {kind == TEXT ? prompt : NULL, count},
                              prompt,
                              kind == TOKENS ? count : 0,
                              variables,
                              (int)or_zero(numbers[MAX_TOKENS]),
                              stops,
                              stop_count,
                              .has_temperature = !isnan(numbers[TEMPERATURE]),
                              .has_seed = !isnan(numbers[SEED]),
                              .temperature = (float)or_zero(numbers[TEMPERATURE]),
                              .top_k = (int)or_zero(numbers[TOP_K]),
                              .top_p = (float)or_zero(numbers[TOP_P]),
                              .seed = (uint64_t)(int64_t)or_zero(numbers[SEED]),
                              .wants_log_probabilities = !isnan(numbers[ALTERNATIVES]),
                              .alternative_count = (int)or_zero(numbers[ALTERNATIVES])};
  return rp_llm_start(llm, &request, &reply);
}

const double *js_reply(void) {
  const double fields[] = {(double)(uintptr_t)reply->piece.data,
                           (double)reply->piece.size,
                           reply->finish,
                           reply->last.token,
                           reply->last.log_probability,
                           (double)(uintptr_t)reply->alternatives,
                           reply->alternative_count,
                           (double)(uintptr_t)reply->prompt,
                           (double)reply->prompt_count,
                           (double)reply->cached_count};
  static double kept[sizeof fields / sizeof *fields];
  return memcpy(kept, fields, sizeof fields);
}
