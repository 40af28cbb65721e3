/* Cuts a prompt into chunks for the prefill signatures, and runs a chunk or one token. */
#include "language/network.h"

#include "tasks/elements.h"

static rp_status embed(const rp_embedder *embedder, const rp_chunk *chunk, size_t length,
                       const rp_tensor *into) {
  const size_t bytes = into->bytes / length;
  for (size_t i = 0; i < chunk->count; i++) {
    rp_store_number(rp_runner_input(embedder->runner, 0), 0, chunk->tokens[i]);
    RP_TRY(rp_runner_invoke(embedder->runner));
    const rp_tensor *made = rp_runner_output(embedder->runner, 0);
    RP_CHECK(made->bytes >= bytes, "the embedder's result has become too short");
    memcpy((char *)into->data + i * bytes, made->data, bytes);
  }
  memset((char *)into->data + chunk->count * bytes, 0, into->bytes - chunk->count * bytes);
  return RP_OK;
}

static rp_status run(const rp_llm_network *network, rp_llm_signature *signature,
                     const int32_t *tokens, size_t start, size_t count) {
  const rp_chunk chunk = {tokens + start, start, count, network->padding, network->sliding_window};
  RP_TRY(rp_runner_prepare(signature->runner));
  rp_fill_signature(signature, &chunk);
  for (int i = 0; i < 2; i++) {
    const rp_tensor *into = rp_port_of(signature, (rp_llm_port)(RP_PORT_EMBEDDINGS + i));
    if (into) RP_TRY(embed(&network->embedders[i], &chunk, signature->length, into));
  }
  const int sequence =
      signature->inputs[signature->inputs[RP_PORT_EMBEDDINGS] >= 0 ? RP_PORT_EMBEDDINGS
                                                                   : RP_PORT_TOKENS];
  RP_TRY(rp_runner_set_length(signature->runner, sequence, count));
  return rp_runner_invoke(signature->runner);
}

rp_status rp_decode(rp_llm_network *network, const int32_t *tokens, size_t position,
                    const rp_tensor **logits) {
  RP_TRY(run(network, &network->decode, tokens, position, 1));
  *logits = rp_runner_output(network->decode.runner, network->logits);
  RP_CHECK(rp_holds_plain_numbers((*logits)->type) &&
               rp_shape_count(&(*logits)->shape) == network->vocabulary_size,
           "the logits are not as the model declares them");
  return RP_OK;
}

/* The shortest that takes all the tokens, or else the longest; of those that have `room`. */
static rp_llm_signature *choose_prefill(const rp_llm_network *network, size_t count, size_t room) {
  rp_llm_signature *best = NULL;
  for (rp_llm_signature *each = network->prefills;
       each < network->prefills + network->prefill_count; each++) {
    if (each->length > room) continue;
    if (!best || (best->length < count ? each->length > best->length
                                       : each->length >= count && each->length < best->length))
      best = each;
  }
  return best;
}

/* A recurrent state skips the tokens of a chunk that look like padding, so decode takes those. */
static size_t count_until_padding(const rp_llm_network *network, const int32_t *tokens,
                                  size_t count) {
  if (network->states.can_rewind || network->decode.inputs[RP_PORT_TOKENS] < 0) return count;
  size_t plain = 0;
  while (plain < count && tokens[plain] != network->padding) plain++;
  return plain;
}

rp_status rp_prefill(rp_llm_network *network, const int32_t *tokens, size_t end, size_t *done) {
  size_t start = *done, count = count_until_padding(network, tokens + start, end - start);
  /* A chunk is written whole, padding and all. Near the caches' end it starts earlier, if it may.
   */
  rp_llm_signature *signature =
      count > 1 ? choose_prefill(network, count,
                                 network->capacity - (network->states.can_rewind ? 0 : start))
                : NULL;
  if (signature) {
    start = RP_MIN(start, network->capacity - signature->length);
    count = RP_MIN(count + (*done - start), signature->length);
  }
  RP_TRY(
      run(network, signature ? signature : &network->decode, tokens, start, signature ? count : 1));
  *done = start + (signature ? count : 1);
  return RP_OK;
}
