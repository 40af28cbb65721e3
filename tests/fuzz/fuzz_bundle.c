/* A language model's bundle: its container, its metadata, its signatures, and a short reply. */
#include <stdlib.h>

#include "fuzzer.h"
#include "redpoll/language.h"
#include "text/text_file.h"

static void answer(rp_llm *llm, rp_request request) {
  request.size = sizeof request;
  request.max_tokens = 4;
  request.has_seed = true;
  request.alternative_count = 2;
  const rp_reply *reply;
  if (rp_llm_start(llm, &request, &reply) != RP_OK) return;
  while (!reply->finish && rp_llm_next(llm) == RP_OK) {
    if (rp_check_utf8(reply->text) != RP_OK) abort();
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const rp_limits limits = {sizeof limits, .memory_bytes = 16 << 20, .milliseconds = 200};
  const rp_llm_options options = {sizeof options, .limits = &limits, .context_length = 48};
  rp_llm *llm;
  if (rp_llm_from_buffer(data, size, &options, &llm) != RP_OK) return 0;
  answer(llm, (rp_request){.messages = &(rp_message){"user", {"Why, é?", 8}}, .message_count = 1});
  answer(llm, (rp_request){.text = {"finch", 5}, .top_p = 0.9F});
  rp_llm_destroy(llm);
  return 0;
}
