/* Renders a conversation with the chat template, and makes its tokens. */
#include "base/system.h"
#include "language/chat_format.h"
#include "text/text_file.h"

static void put(jinja_run *run, rp_list *map, const char *key, jinja_value value) {
  jinja_put(run, map, jinja_word(key), value);
}

static jinja_value text_or_empty(rp_string text) {
  return text.size ? jinja_plain(text) : jinja_word("");
}

/* Templates build special tokens from the usual roles, as in <|user|>, so those are not marked. */
static jinja_value role_of(jinja_run *run, const char *role) {
  static const char *const usual[] = {"system", "user", "assistant", "developer", "tool"};
  for (size_t i = 0; i < RP_LENGTH(usual); i++) {
    if (!strcmp(role, usual[i])) return jinja_word(role);
  }
  return jinja_marked(run, rp_string_from(role));
}

static jinja_value list_messages(jinja_run *run, const rp_request *request, bool as_parts) {
  rp_list messages = {0};
  for (size_t i = 0; i < request->message_count && jinja_ok(run); i++) {
    rp_list message = {0}, part = {0}, parts = {0};
    const jinja_value text = jinja_marked(run, request->messages[i].text);
    if (as_parts) {
      put(run, &part, "type", jinja_word("text"));
      put(run, &part, "text", text);
      jinja_push(run, &parts, jinja_collect(JINJA_MAP, &part));
    }
    put(run, &message, "role", role_of(run, request->messages[i].role));
    put(run, &message, "content", as_parts ? jinja_collect(JINJA_LIST, &parts) : text);
    jinja_push(run, &messages, jinja_collect(JINJA_MAP, &message));
  }
  return jinja_collect(JINJA_LIST, &messages);
}

static void put_affixes(jinja_run *run, rp_list *variables, const rp_llm_metadata *metadata) {
  static const char *const roles[RP_ROLES] = {"user", "assistant", "system"};
  rp_list affixes = {0};
  for (int role = 0; role < RP_ROLES; role++) {
    rp_list pair = {0};
    jinja_push(run, &pair, text_or_empty(metadata->prefixes[role]));
    jinja_push(run, &pair, text_or_empty(metadata->suffixes[role]));
    put(run, &affixes, roles[role], jinja_collect(JINJA_LIST, &pair));
  }
  put(run, variables, "affixes", jinja_collect(JINJA_MAP, &affixes));
  put(run, variables, "opening", text_or_empty(metadata->opening));
}

/* As in Transformers, there are no tools and no documents unless the request's variables have some.
 */
static rp_status render(const rp_chat_format *self, rp_arena *arena, const rp_request *request,
                        bool opens_turn, rp_marked_text *text) {
  cJSON *given = NULL;
  if (request->variables) RP_TRY(rp_parse_json(rp_string_from(request->variables), &given));
  jinja_run run;
  jinja_start(&run, arena);
  rp_list variables = {0};
  put(&run, &variables, "tools", (jinja_value){.kind = JINJA_NONE});
  put(&run, &variables, "documents", (jinja_value){.kind = JINJA_NONE});
  if (given && !cJSON_IsObject(given))
    run.status = RP_FAIL(RP_INVALID, "the template's variables are no JSON object");
  for (const cJSON *each = given && jinja_ok(&run) ? given->child : NULL; each; each = each->next)
    put(&run, &variables, each->string, jinja_from_json(&run, each));
  put(&run, &variables, "messages", list_messages(&run, request, self->takes_parts));
  put(&run, &variables, "add_generation_prompt", jinja_bool(opens_turn));
  put(&run, &variables, "bos_token", text_or_empty(self->start_text));
  put(&run, &variables, "eos_token", text_or_empty(self->end_text));
  if (self->metadata->has_affixes) put_affixes(&run, &variables, self->metadata);
  *text = jinja_render(&run, self->template, jinja_collect(JINJA_MAP, &variables));
  cJSON_Delete(given);
  return run.status;
}

static bool shows_a_message(const rp_chat_format *self, rp_arena *arena) {
  const rp_message probe = {"user", rp_string_from("Is this text here?")};
  rp_marked_text text;
  return render(self, arena, &(rp_request){.messages = &probe, .message_count = 1}, true, &text) ==
             RP_OK &&
         rp_find_bytes(text.bytes, probe.text);
}

/* A template for Transformers mostly takes a message's content as a string, and one for LiteRT-LM
 * as a list of parts. */
static rp_status prepare_template(rp_chat_format *self, rp_arena *lasting, rp_arena *scratch) {
  RP_CHECK(self->template_source.size,
           "the bundle has no chat template; give one, or give a text to continue");
  RP_TRY(jinja_parse(lasting, self->template_source, &self->template));
  if (shows_a_message(self, scratch)) return RP_OK;
  self->takes_parts = true;
  self->takes_parts = shows_a_message(self, scratch);
  return RP_OK;
}

static rp_status check_messages(const rp_request *request) {
  if (request->variables) RP_TRY(rp_check_text(rp_string_from(request->variables)));
  for (size_t i = 0; i < request->message_count; i++) {
    const rp_message *message = &request->messages[i];
    RP_CHECK(message->role, "message %zu has no role", i + 1);
    if (rp_check_text(rp_string_from(message->role)) == RP_OK &&
        rp_check_text(message->text) == RP_OK)
      continue;
    rp_error_prefix("message %zu: ", i + 1);
    return RP_INVALID;
  }
  return RP_OK;
}

rp_status rp_encode_chat(rp_chat_format *format, rp_arena *lasting, rp_text_context *context,
                         const rp_request *request, bool opens_turn, rp_list *ids) {
  RP_TRY(check_messages(request));
  if (!format->template) RP_TRY(prepare_template(format, lasting, context->arena));
  rp_marked_text text;
  RP_TRY(render(format, context->arena, request, opens_turn, &text));
  RP_TRY(rp_check_prompt_size(format, text.bytes.size));
  RP_TRY(rp_check_text(text.bytes));
  /* Some templates write the start token themselves, and others leave it to the runtime. */
  const rp_string start = format->start_text;
  const bool has_start = start.size && start.size <= text.bytes.size &&
                         !memcmp(text.bytes.data, start.data, start.size) &&
                         !rp_has_marks(rp_marked_between(text, 0, start.size));
  if (!has_start)
    RP_TRY(rp_list_extend(&context->op, ids, format->start_ids.items, format->start_ids.count,
                          sizeof(int32_t)));
  return rp_encode_text(&format->tokenizer, context, text, ids);
}
