/* Starts a reply: checks the request, makes its tokens, and finds how many of them the caches hold.
 */
#include <math.h>

#include "api/sized_struct.h"
#include "base/system.h"
#include "language/llm.h"
#include "text/text_file.h"

enum { MOST_STOPS = 64, LONGEST_STOP = 1024, MOST_ALTERNATIVES = 100 };

static rp_status check_request(const rp_request *request) {
  RP_CHECK(
      (request->message_count > 0) + (request->text.data != NULL) + (request->token_count > 0) == 1,
      "a request needs one of messages, a text or tokens");
  RP_CHECK((request->messages || !request->message_count) &&
               (request->tokens || !request->token_count) &&
               (request->stops || !request->stop_count),
           "a list of the request is NULL");
  RP_CHECK(!request->variables || request->message_count,
           "the template's variables have no effect without messages");
  RP_CHECK(request->max_tokens >= 0, "max_tokens is %d, but must be positive", request->max_tokens);
  RP_CHECK(
      !request->has_temperature || (request->temperature >= 0 && isfinite(request->temperature)),
      "the temperature is %g, but must be 0 or more", request->temperature);
  RP_CHECK(request->top_k >= -1, "top_k is %d, but must be positive, or -1 for no limit",
           request->top_k);
  RP_CHECK(request->top_p >= 0 && request->top_p <= 1,
           "top_p is %g, but must be above 0 and at most 1", request->top_p);
  RP_CHECK(request->alternative_count >= 0 && request->alternative_count <= MOST_ALTERNATIVES,
           "%d alternatives are asked for, and the limit is %d", request->alternative_count,
           MOST_ALTERNATIVES);
  RP_CHECK(request->stop_count <= MOST_STOPS, "there are %zu stops, and the limit is %d",
           request->stop_count, MOST_STOPS);
  return RP_OK;
}

/* Whoever limits the choice of a model that takes the likeliest token means it to sample. */
static rp_status choose_sampling(const rp_sampling *usual, rp_generation *self) {
  const rp_request *request = &self->request;
  rp_sampling *how = &self->sampling;
  *how = *usual;
  if (how->temperature == 0 && (request->top_k || request->top_p > 0)) how->temperature = 1;
  if (request->has_temperature) how->temperature = request->temperature;
  if (request->top_k) how->top_k = RP_MAX(request->top_k, 0);
  if (request->top_p > 0) how->top_p = request->top_p;
  self->random = request->has_seed ? request->seed : usual->seed;
  return request->has_seed || usual->has_seed || how->temperature == 0
             ? RP_OK
             : rp_entropy(&self->random, sizeof self->random);
}

static rp_status open_stream(const rp_chat_format *format, rp_generation *self) {
  const rp_request *request = &self->request;
  rp_list stops = {0};
  if (!request->ignores_end)
    RP_TRY(rp_list_extend(&self->context.op, &stops, format->stop_texts.items,
                          format->stop_texts.count, sizeof(rp_string)));
  for (size_t i = 0; i < request->stop_count; i++) {
    rp_string stop = request->stops[i];
    RP_CHECK(stop.size && stop.size <= LONGEST_STOP && rp_check_text(stop) == RP_OK,
             "stop %zu must be UTF-8 of 1 to %d bytes", i + 1, LONGEST_STOP);
    RP_HAVE(stop.data = rp_copy_text(&self->memory, stop));
    RP_TRY(rp_list_add_string(&self->context.op, &stops, stop));
  }
  self->stream = (rp_text_stream){&self->context.op, stops.items, .stop_count = stops.count};
  self->strips_space = request->message_count && format->tokenizer.decoding.strips_first_space;
  return RP_OK;
}

static size_t common_prefix(const int32_t *a, size_t a_count, const int32_t *b, size_t b_count) {
  size_t count = 0;
  while (count < a_count && count < b_count && a[count] == b[count]) count++;
  return count;
}

/* A template may write the assistant's turn otherwise once it is history, so only what comes before
 * that turn is sure to start the next request. That matters to states that cannot be rewound. */
static rp_status encode_messages(rp_llm *llm, rp_text_context *scratch, rp_generation *self,
                                 rp_list *ids) {
  RP_TRY(rp_encode_chat(&llm->format, &llm->memory, scratch, &self->request, true, ids));
  rp_list history = {0};
  if (!llm->network.states.can_rewind &&
      rp_encode_chat(&llm->format, &llm->memory, scratch, &self->request, false, &history) == RP_OK)
    self->lasting_count = common_prefix(ids->items, ids->count, history.items, history.count);
  return RP_OK;
}

static rp_status encode_prompt(rp_llm *llm, rp_generation *self, rp_list *ids) {
  const rp_request *request = &self->request;
  const rp_chat_format *format = &llm->format;
  rp_text_context scratch = rp_text_context_in(&llm->step_memory);
  self->lasting_count = SIZE_MAX;
  if (request->message_count) return encode_messages(llm, &scratch, self, ids);
  if (request->token_count) {
    *ids = (rp_list){(void *)request->tokens, request->token_count, request->token_count};
    return RP_OK;
  }
  RP_TRY(rp_check_prompt_size(format, request->text.size));
  RP_TRY(rp_list_extend(&scratch.op, ids, format->start_ids.items, format->start_ids.count,
                        sizeof(int32_t)));
  return rp_encode_plain(format, &scratch, request->text, false, ids);
}

static rp_status check_prompt(const rp_llm_network *network, const int32_t *prompt, size_t count) {
  RP_CHECK(count, "the prompt is empty");
  RP_CHECK(count < network->context_length,
           "the prompt has %zu tokens, and the context holds %zu with the reply", count,
           network->context_length);
  for (size_t i = 0; i < count; i++)
    RP_CHECK(prompt[i] >= 0 && (size_t)prompt[i] < network->vocabulary_size,
             "the prompt has the token %d, but the model has %zu", (int)prompt[i],
             network->vocabulary_size);
  return RP_OK;
}

/* The prompt's last token always runs, since it makes the first logits. */
static rp_status reuse_caches(rp_llm *llm, const int32_t *prompt, size_t count) {
  const size_t shared = common_prefix(llm->tokens, llm->cached, prompt, count - 1);
  const rp_llm_states *states = &llm->network.states;
  if (llm->saved > shared) llm->saved = 0;
  if (states->can_rewind || (shared && shared == llm->cached)) {
    llm->cached = shared;
  } else {
    llm->cached = 0;
    RP_TRY((llm->saved ? rp_restore_states : rp_clear_states)(states));
    llm->cached = llm->saved;
  }
  memmove(llm->tokens, prompt, count * sizeof *prompt);
  llm->count = count;
  return RP_OK;
}

static rp_status prepare(rp_llm *llm, const rp_request *request, rp_generation *self) {
  self->context = rp_text_context_in(&self->memory);
  RP_CHECK(request, "the request is NULL");
  RP_TRY(RP_READ_SIZED(rp_request, "request", request, &self->request));
  RP_TRY(check_request(&self->request));
  RP_TRY(choose_sampling(&llm->metadata.sampling, self));
  RP_TRY(open_stream(&llm->format, self));
  rp_list ids = {0};
  RP_TRY(encode_prompt(llm, self, &ids));
  RP_TRY(check_prompt(&llm->network, ids.items, ids.count));
  RP_TRY(reuse_caches(llm, ids.items, ids.count));
  self->lasting_count = RP_MIN(self->lasting_count, ids.count - 1);
  return RP_OK;
}

/* The request may hold the last reply's text, whose memory therefore goes only afterwards. */
rp_status rp_llm_start(rp_llm *llm, const rp_request *request, const rp_reply **reply) {
  RP_CHECK(llm && reply, "rp_llm_start: an argument is NULL");
  atomic_store(&llm->is_cancelled, false);
  rp_arena earlier = llm->generation.memory;
  llm->generation = (rp_generation){0};
  const rp_status status = prepare(llm, request, &llm->generation);
  rp_arena_release(&earlier);
  rp_arena_release(&llm->step_memory);
  llm->is_generating = status == RP_OK;
  llm->reply = (rp_reply){{"", 0},
                          {"", 0},
                          .finish = llm->is_generating ? RP_FINISH_NONE : RP_FINISH_CANCELLED,
                          .last.token = RP_NO_TOKEN,
                          .prompt = llm->tokens,
                          .prompt_count = llm->is_generating ? llm->count : 0,
                          .cached_count = llm->is_generating ? llm->cached : 0};
  *reply = &llm->reply;
  return status;
}
