#include "replies.h"

#include <unistd.h>

#include "text/context.h"

static void print_for_terminal(rp_string text) {
  for (size_t start = 0, end = 0; start < text.size; start = ++end) {
    while (end < text.size && text.data[end] != '\n' && text.data[end] != '\t') end++;
    rp_print_bytes(stdout, text.data + start, end - start);
    if (end < text.size) putchar(text.data[end]);
  }
}

exit_code stream_reply(rp_llm *llm, const rp_reply *reply) {
  const bool is_terminal = isatty(STDOUT_FILENO);
  while (!reply->finish) {
    TRY(check(rp_llm_next(llm), RUN_FAILURE));
    if (is_terminal) print_for_terminal(reply->piece);
    if (!is_terminal) fwrite(reply->piece.data, 1, reply->piece.size, stdout);
    if (fflush(stdout) != 0) return SYSTEM_FAILURE;
  }
  putchar('\n');
  return SUCCESS;
}

/* `steps` has each token, and after it as many alternatives as any step has. */
static void print_steps(const rp_scored_token *steps, size_t count, size_t stride,
                        bool with_log_probabilities) {
  fputs("\"tokens\": [", stdout);
  for (size_t i = 0; i < count; i += stride) printf("%s%d", i ? ", " : "", (int)steps[i].token);
  if (with_log_probabilities) fputs("], \"logprobs\": [", stdout);
  for (size_t i = 0; with_log_probabilities && i < count; i += stride)
    printf("%s%.6g", i ? ", " : "", steps[i].log_probability);
  if (stride > 1) fputs("], \"alternatives\": [", stdout);
  for (size_t i = 0; stride > 1 && i < count; i += stride) {
    fputs(i ? ", [" : "[", stdout);
    for (size_t j = 1; j < stride && steps[i + j].token >= 0; j++)
      printf("%s[%d, %.6g]", j > 1 ? ", " : "", (int)steps[i + j].token,
             steps[i + j].log_probability);
    putchar(']');
  }
  putchar(']');
}

static rp_status gather_steps(rp_llm *llm, const rp_reply *reply, rp_op_context *context,
                              rp_list *steps, size_t *stride) {
  static const rp_scored_token none = {-1, 0};
  while (!reply->finish) {
    RP_TRY(rp_llm_next(llm));
    if (reply->last.token < 0) continue;
    if (!steps->count) *stride = 1 + (size_t)reply->alternative_count;
    RP_TRY(rp_list_extend(context, steps, &reply->last, 1, sizeof none));
    for (int i = 0; (size_t)i + 1 < *stride; i++)
      RP_TRY(rp_list_extend(context, steps,
                            i < reply->alternative_count ? &reply->alternatives[i] : &none, 1,
                            sizeof none));
  }
  return RP_OK;
}

exit_code print_reply_as_json(rp_llm *llm, const rp_reply *reply, bool with_log_probabilities) {
  static const char *const finishes[] = {"", "stop", "length", "context_full", "cancelled"};
  rp_arena memory = {0};
  rp_text_context context = rp_text_context_in(&memory);
  rp_list steps = {0};
  size_t stride = 1;
  const exit_code code = check(gather_steps(llm, reply, &context.op, &steps, &stride), RUN_FAILURE);
  if (code == SUCCESS) {
    fputs("{\"text\": ", stdout);
    rp_print_json_string(stdout, reply->text);
    printf(", \"finish\": \"%s\", \"cached_tokens\": %zu, \"prompt\": [", finishes[reply->finish],
           reply->cached_count);
    for (size_t i = 0; i < reply->prompt_count; i++)
      printf("%s%d", i ? ", " : "", (int)reply->prompt[i]);
    fputs("], ", stdout);
    print_steps(steps.items, steps.count, stride, with_log_probabilities);
    puts("}");
    fflush(stdout);
  }
  rp_arena_release(&memory);
  return code;
}
