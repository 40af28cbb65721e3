/* redpoll chat: talks with a language model. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands.h"
#include "language.h"
#include "replies.h"

typedef struct chat {
  const settings *chosen;
  rp_llm *llm;
  rp_text_context context;
  rp_list messages;
  bool is_interactive;
} chat;

static rp_llm *volatile replying;

/* The first Ctrl-C ends the reply, and one at any other time the program. */
static void interrupt(int number) {
  signal(number, SIG_DFL);
  /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it only sets two atomic flags. */
  rp_llm_cancel(replying);
}

static exit_code add_message(chat *self, const char *role, rp_string text) {
  const rp_message message = {role, {rp_copy_text(self->context.arena, text), text.size}};
  return check(message.text.data
                   ? rp_list_extend(&self->context.op, &self->messages, &message, 1, sizeof message)
                   : RP_OUT_OF_MEMORY,
               SYSTEM_FAILURE);
}

static exit_code start_reply(const chat *self, rp_string prompt, const rp_reply **reply) {
  const settings *chosen = self->chosen;
  rp_string stops[MOST_REPEATS];
  for (size_t i = 0; i < chosen->stops.count; i++)
    stops[i] = rp_string_from(chosen->stops.words[i]);
  const rp_request request = {
      sizeof request,
      self->messages.items,
      self->messages.count,
      chosen->is_raw ? prompt : (rp_string){0},
      .variables = chosen->variables,
      .max_tokens = chosen->max_tokens,
      .stops = stops,
      .stop_count = chosen->stops.count,
      .has_temperature = !isnan(chosen->temperature),
      .has_seed = chosen->seed >= 0,
      .temperature = isnan(chosen->temperature) ? 0 : (float)fmin(chosen->temperature, 1e30),
      .top_k = chosen->top_k,
      .top_p = isnan(chosen->top_p) ? 0 : (float)chosen->top_p,
      .seed = (uint64_t)chosen->seed,
      .wants_log_probabilities = chosen->alternatives >= 0,
      .alternative_count = RP_MAX(chosen->alternatives, 0)};
  return check(rp_llm_start(self->llm, &request, reply), BAD_INPUT);
}

/* A prompt that is refused, such as for its length, leaves the conversation as it was. */
static exit_code answer(chat *self, rp_string prompt) {
  const settings *chosen = self->chosen;
  const size_t before = self->messages.count;
  const rp_reply *reply;
  if (!chosen->is_raw) TRY(add_message(self, "user", prompt));
  exit_code code = start_reply(self, prompt, &reply);
  if (code == SUCCESS) {
    replying = self->llm;
    signal(SIGINT, interrupt);
    code = chosen->as_json ? print_reply_as_json(self->llm, reply, chosen->alternatives >= 0)
                           : stream_reply(self->llm, reply);
    signal(SIGINT, SIG_DFL);
  }
  if (code != SUCCESS) self->messages.count = before;
  TRY(code);
  if (reply->finish == RP_FINISH_CONTEXT_FULL)
    report("the reply is cut short, since the context of %d tokens is full%s",
           rp_llm_context_length(self->llm), self->is_interactive ? "; /clear starts anew" : "");
  return chosen->is_raw ? SUCCESS : add_message(self, "assistant", reply->text);
}

/* Up to `end`, which it drops, or to the input's end. The text has no data if nothing is left. */
static exit_code read_input(rp_arena *arena, int end, rp_string *text) {
  rp_text_context context = rp_text_context_in(arena);
  rp_list bytes = {0};
  int byte = 0;
  while (bytes.count <= RP_MOST_TEXT_BYTES && (byte = getchar()) != EOF && byte != end)
    TRY(check(rp_list_extend(&context.op, &bytes, &(char){(char)byte}, 1, 1), SYSTEM_FAILURE));
  *text = rp_bytes_since(&bytes, 0);
  const rp_status status = rp_clean_text(arena, text);
  if (status != RP_OK) rp_error_prefix("standard input: ");
  if (byte == EOF && !bytes.count && end != EOF) text->data = NULL;
  return check(status, BAD_INPUT);
}

/* Text whose lines ended in carriage returns has several. */
static exit_code answer_lines(chat *self, rp_string text) {
  for (size_t start = 0, end = 0; start < text.size; start = ++end) {
    while (end < text.size && text.data[end] != '\n') end++;
    const rp_string line = rp_text_between(text, start, end);
    if (rp_trimmed(line).size) TRY(answer(self, line));
  }
  return SUCCESS;
}

/* Each line is a turn. On a terminal, one that fails ends nothing. */
static exit_code converse(chat *self) {
  const size_t opening = self->messages.count;
  if (self->is_interactive)
    fputs("Ctrl-C ends a reply, /clear starts anew, and Ctrl-D leaves.\n", stderr);
  for (;;) {
    if (self->is_interactive) fprintf(stderr, "\n%s> %s", style("\33[1m"), style("\33[0m"));
    rp_string line;
    exit_code code = read_input(self->context.arena, '\n', &line);
    if (code == SUCCESS && !line.data) return SUCCESS;
    if (code == SUCCESS && self->is_interactive && !strcmp(line.data, "/clear")) {
      self->messages.count = opening;
    } else if (code == SUCCESS) {
      code = answer_lines(self, line);
    }
    if (!self->is_interactive) TRY(code);
  }
}

static exit_code talk(chat *self) {
  const settings *chosen = self->chosen;
  if (chosen->system) TRY(add_message(self, "system", rp_string_from(chosen->system)));
  if (!chosen->prompt) return converse(self);
  rp_string prompt = rp_string_from(chosen->prompt);
  if (!strcmp(chosen->prompt, "-")) TRY(read_input(self->context.arena, EOF, &prompt));
  return answer(self, prompt);
}

static exit_code run_chat(session *opened) {
  const settings *chosen = opened->chosen;
  if (chosen->is_raw && (chosen->system || chosen->chat_template || chosen->variables))
    return FAIL(BAD_USAGE, "--system, --chat-template and --variables have no effect with --raw");
  if (chosen->alternatives >= 0 && !chosen->as_json)
    return FAIL(BAD_USAGE, "--logprobs needs --json");
  if (chosen->top_p <= 0 || chosen->top_p > 1)
    return FAIL(BAD_USAGE, "--top-p must be above 0 and at most 1");
  if (chosen->temperature < 0) return FAIL(BAD_USAGE, "--temperature must be 0 or more");
  rp_arena memory = {0};
  chat self = {chosen, .context = rp_text_context_in(&memory),
               .is_interactive = !chosen->prompt && isatty(STDIN_FILENO)};
  TRY(open_language_model(chosen, &self.llm));
  const exit_code code = talk(&self);
  rp_llm_destroy(self.llm);
  rp_arena_release(&memory);
  return code;
}

const command chat_command = {
    .name = "chat",
    .summary = "talk with a language model",
    .operands = "MODEL",
    .description =
        "The model is a .litertlm or a .task bundle. Without --prompt, each line of standard input "
        "is a\n"
        "turn of one conversation. The bundle says how to sample, and the options override it.\n",
    .examples =
        "  redpoll chat model.litertlm --threads 4\n"
        "  redpoll chat model.litertlm --prompt \"Why do birds fly south?\"\n",
    .options = RUNNING_OPTIONS | CHAT_OPTIONS,
    .run = run_chat,
};
