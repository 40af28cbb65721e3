/* redpoll bench for a language model: the rates at which it reads a prompt and makes tokens. */
#include <stdlib.h>

#include "base/program.h"
#include "language.h"
#include "tensor_text.h"

enum { USUAL_PREFILL = 256, USUAL_DECODE = 128, USUAL_RUNS = 3, MOST_KINDS = 64 };

/* In seconds. Prefill lasts until the first token is there, and decoding from then on. */
typedef struct timing {
  double prefill, decode;
} timing;

static double seconds_since(uint64_t start) { return (double)(rp_nanoseconds() - start) / 1e9; }

static exit_code time_reply(rp_llm *llm, const rp_request *request, timing *times) {
  rp_llm_reset(llm);
  const rp_reply *reply;
  const uint64_t start = rp_nanoseconds();
  TRY(check(rp_llm_start(llm, request, &reply), BAD_USAGE));
  while (!reply->generated_count) TRY(check(rp_llm_next(llm), RUN_FAILURE));
  times->prefill = seconds_since(start);
  while (!reply->finish) TRY(check(rp_llm_next(llm), RUN_FAILURE));
  times->decode = seconds_since(start) - times->prefill;
  return SUCCESS;
}

typedef struct profile {
  struct kind {
    const char *name;
    uint64_t nanoseconds;
  } kinds[MOST_KINDS];
  uint64_t total;
} profile;

static void add_node(const rp_node_time *time, void *user) {
  profile *self = user;
  const char *name = time->kernel ? time->kernel : time->op;
  struct kind *kind = self->kinds;
  while (kind < self->kinds + MOST_KINDS - 1 && kind->name && strcmp(kind->name, name) != 0) kind++;
  kind->name = name;
  kind->nanoseconds += time->nanoseconds;
  self->total += time->nanoseconds;
}

static int slowest_first(const void *left, const void *right) {
  const struct kind *a = left, *b = right;
  return (a->nanoseconds < b->nanoseconds) - (a->nanoseconds > b->nanoseconds);
}

static exit_code print_profile(const rp_llm_signature *signature) {
  profile self = {0};
  TRY(check(rp_runner_profile(signature->runner, add_node, &self), RUN_FAILURE));
  qsort(self.kinds, MOST_KINDS, sizeof *self.kinds, slowest_first);
  if (self.total) putchar('\n');
  for (const struct kind *kind = self.kinds; kind < self.kinds + MOST_KINDS && kind->nanoseconds;
       kind++) {
    rp_print_text(stdout, signature->name);
    printf(" %10.2f ms %5.1f%%  ", (double)kind->nanoseconds / 1e6,
           100.0 * (double)kind->nanoseconds / (double)self.total);
    rp_print_text(stdout, kind->name);
    putchar('\n');
  }
  return SUCCESS;
}

static void print_figures(const settings *chosen, const rp_request *request, double first_token,
                          timing best) {
  const int steps = request->max_tokens - 1;
  const double prefill = (double)request->token_count / best.prefill, decode = steps / best.decode;
  if (chosen->as_json) {
    printf(
        "{\"threads\": %d, \"prefill_tokens\": %zu, \"decode_tokens\": %d, "
        "\"prefill_tokens_per_second\": %.6g, \"decode_tokens_per_second\": %.6g, "
        "\"first_token_seconds\": %.6g, \"peak_memory_bytes\": %llu}\n",
        chosen->threads, request->token_count, steps, prefill, decode, first_token,
        (unsigned long long)rp_peak_memory());
    return;
  }
  printf("%-17s%d\n", "threads", chosen->threads);
  printf("%-17s%.1f tokens a second, for %zu\n", "prefill", prefill, request->token_count);
  printf("%-17s%.1f tokens a second, for %d\n", "decode", decode, steps);
  printf("%-17s%.1f ms, with the start-up\n", "first token", first_token * 1e3);
  if (rp_peak_memory()) printf("%-17s%s\n", "peak memory", BYTES_TEXT(rp_peak_memory()));
}

static exit_code measure(const settings *chosen, rp_llm *llm, double opening, int32_t **tokens) {
  const size_t count = chosen->prefill_tokens ? (size_t)chosen->prefill_tokens : USUAL_PREFILL,
               steps = chosen->decode_tokens ? (size_t)chosen->decode_tokens : USUAL_DECODE;
  if (count + steps >= llm->network.context_length)
    return FAIL(BAD_USAGE,
                "--prefill and --decode come to %zu tokens, and the context has room for %zu",
                count + steps, llm->network.context_length - 1);
  *tokens = allocate(count, sizeof **tokens);
  if (!*tokens) return SYSTEM_FAILURE;
  for (size_t i = 0; i < count; i++)
    (*tokens)[i] = (int32_t)((i + 1) * 2654435761U % llm->network.vocabulary_size);
  const rp_request request = {sizeof request,       .tokens = *tokens,
                              .token_count = count, .max_tokens = (int)steps + 1,
                              .ignores_end = true,  .has_temperature = true};
  timing best, each;
  TRY(time_reply(llm, &request, &best));
  const double first_token = opening + best.prefill;
  for (int run = 0; run < (chosen->runs ? chosen->runs : USUAL_RUNS); run++) {
    TRY(time_reply(llm, &request, &each));
    best = (timing){RP_MIN(best.prefill, each.prefill), RP_MIN(best.decode, each.decode)};
  }
  print_figures(chosen, &request, first_token, best);
  for (size_t i = 0; chosen->profiles && i < llm->network.prefill_count; i++)
    TRY(print_profile(&llm->network.prefills[i]));
  return chosen->profiles ? print_profile(&llm->network.decode) : SUCCESS;
}

exit_code bench_language_model(const settings *chosen) {
  TRY(refuse_other_options(chosen, RUNNING_OPTIONS | TOKEN_BENCH_OPTIONS,
                           "a language model's bundle"));
  if (chosen->as_json && chosen->profiles)
    return FAIL(BAD_USAGE, "give --json or --profile, not both");
  const uint64_t start = rp_nanoseconds();
  rp_llm *llm;
  TRY(open_language_model(chosen, &llm));
  int32_t *tokens = NULL;
  const exit_code code = measure(chosen, llm, seconds_since(start), &tokens);
  free(tokens);
  rp_llm_destroy(llm);
  return code;
}
