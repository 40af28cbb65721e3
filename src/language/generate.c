/* The steps of a reply. */
#include <math.h>

#include "language/llm.h"
#include "language/sampler.h"
#include "tasks/elements.h"

/* States that cannot be rewound are saved where the next request will probably part from this one.
 */
static rp_status save_if_due(rp_llm *llm) {
  if (llm->network.states.can_rewind || llm->cached != llm->generation.lasting_count ||
      llm->cached == llm->saved)
    return RP_OK;
  llm->saved = 0;
  RP_TRY(rp_save_states(&llm->network.states));
  llm->saved = llm->cached;
  return RP_OK;
}

static rp_status read_prompt(rp_llm *llm) {
  const size_t lasting = llm->generation.lasting_count;
  return rp_prefill(&llm->network, llm->tokens, llm->cached < lasting ? lasting : llm->count - 1,
                    &llm->cached);
}

static rp_status score_tokens(rp_llm *llm, const float *logits) {
  const rp_request *request = &llm->generation.request;
  if (!request->wants_log_probabilities && !request->alternative_count) return RP_OK;
  const float excess = rp_log_sum_exp(logits, llm->network.vocabulary_size);
  size_t count = (size_t)request->alternative_count;
  rp_scored_token *best =
      rp_likeliest(&llm->step_memory, logits, llm->network.vocabulary_size, &count);
  RP_HAVE(best);
  for (size_t i = 0; i < count; i++) best[i].log_probability -= excess;
  llm->reply.last.log_probability = logits[llm->reply.last.token] - excess;
  llm->reply.alternatives = best;
  llm->reply.alternative_count = (int)count;
  return RP_OK;
}

static rp_status suppress_tokens(rp_llm *llm, const float **logits) {
  const rp_list *ids = &llm->metadata.suppressed;
  const size_t count = llm->network.vocabulary_size;
  if (!ids->count) return RP_OK;
  float *copy = rp_arena_take(&llm->step_memory, count, sizeof *copy);
  RP_HAVE(copy);
  *logits = memcpy(copy, *logits, count * sizeof *copy);
  for (size_t i = 0; i < ids->count; i++) {
    const size_t id = (size_t)((const int32_t *)ids->items)[i];
    if (id < count) copy[id] = -INFINITY;
  }
  return RP_OK;
}

static rp_status choose_token(rp_llm *llm) {
  const rp_tensor *output;
  RP_TRY(rp_decode(&llm->network, llm->tokens, llm->cached, &output));
  llm->cached++;
  const float *logits = rp_values_of(output, &llm->step_memory);
  RP_HAVE(logits);
  RP_TRY(suppress_tokens(llm, &logits));
  RP_TRY(rp_sample(&llm->step_memory, &llm->generation.sampling, logits,
                   llm->network.vocabulary_size, &llm->generation.random, &llm->reply.last.token));
  llm->tokens[llm->count++] = llm->reply.last.token;
  llm->reply.generated_count++;
  return score_tokens(llm, logits);
}

static rp_status add_text(rp_llm *llm, int32_t token) {
  const rp_chat_format *format = &llm->format;
  rp_generation *self = &llm->generation;
  rp_list *bytes = &self->stream.bytes;
  if (rp_is_special_token(&format->tokenizer, token) && !rp_has_id(&format->shown_ids, token))
    return RP_OK;
  RP_TRY(rp_decode_token(&format->tokenizer, &self->context.op, token, bytes));
  if (!self->strips_space || !bytes->count) return RP_OK;
  self->strips_space = false;
  if (*(char *)bytes->items == ' ') memmove(bytes->items, (char *)bytes->items + 1, --bytes->count);
  return RP_OK;
}

static rp_status make_token(rp_llm *llm) {
  const rp_request *request = &llm->generation.request;
  rp_reply *reply = &llm->reply;
  RP_TRY(choose_token(llm));
  if (!request->ignores_end && rp_has_id(&llm->format.stop_ids, reply->last.token)) {
    reply->finish = RP_FINISH_STOP;
    return RP_OK;
  }
  if (llm->count == llm->network.context_length) reply->finish = RP_FINISH_CONTEXT_FULL;
  if (reply->generated_count == (size_t)request->max_tokens) reply->finish = RP_FINISH_LENGTH;
  return add_text(llm, reply->last.token);
}

/* A call that has failed may have written some states and not others. Keys and values beyond the
 * cached ones do no harm. */
static rp_status run_step(rp_llm *llm) {
  if (atomic_load(&llm->is_cancelled)) return RP_CANCELLED;
  rp_status status = save_if_due(llm);
  if (status == RP_OK) status = llm->cached + 1 < llm->count ? read_prompt(llm) : make_token(llm);
  if (status != RP_OK && !llm->network.states.can_rewind) llm->cached = llm->saved = 0;
  return status;
}

rp_status rp_llm_next(rp_llm *llm) {
  RP_CHECK(llm, "rp_llm_next: llm is NULL");
  RP_CHECK(llm->is_generating, "there is no reply to go on with; call rp_llm_start");
  rp_reply *reply = &llm->reply;
  rp_text_stream *stream = &llm->generation.stream;
  rp_arena_rewind(&llm->step_memory);
  reply->last = (rp_scored_token){RP_NO_TOKEN, 0};
  reply->alternative_count = 0;
  rp_status status = run_step(llm);
  if (status != RP_OK) reply->finish = RP_FINISH_CANCELLED;
  if (status == RP_CANCELLED && atomic_load(&llm->is_cancelled)) status = RP_OK;
  if (status == RP_OK) status = rp_advance_stream(stream, reply->finish);
  if (stream->has_stopped) reply->finish = RP_FINISH_STOP;
  if (status != RP_OK) reply->finish = RP_FINISH_CANCELLED;
  const rp_string text = rp_text_between(rp_bytes_since(&stream->text, 0), 0, stream->released);
  reply->piece = rp_text_between(text, reply->text.size, text.size);
  reply->text = text;
  llm->is_generating = !reply->finish;
  return status;
}

void rp_llm_cancel(rp_llm *llm) {
  if (!llm) return;
  atomic_store(&llm->is_cancelled, true);
  rp_interpreter_cancel(llm->network.interpreter);
}

void rp_llm_reset(rp_llm *llm) {
  if (!llm) return;
  if (llm->is_generating) llm->reply.finish = RP_FINISH_CANCELLED;
  llm->is_generating = false;
  llm->cached = llm->saved = 0;
}
