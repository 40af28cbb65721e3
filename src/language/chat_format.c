/* Reads a bundle's tokenizer, and finds the tokens that its metadata means. */
#include "language/chat_format.h"

#include "text/text_file.h"

enum { LONGEST_MARK = 1024 };

/* For a bundle that has only a prefix and a suffix for each role. */
static const char affix_template[] =
    "{{ opening }}{% for message in messages %}"
    "{% set role = message.role if affixes[message.role] | default([]) | join else 'user' %}"
    "{% set around = affixes.assistant if message.role == 'assistant' else affixes[role] %}"
    "{{ around[0] + message.content + (around[1] or (eos_token if message.role == 'assistant' else "
    "'')) }}"
    "{% endfor %}{{ affixes.assistant[0] if add_generation_prompt }}";

bool rp_has_id(const rp_list *ids, int32_t id) {
  for (size_t i = 0; i < ids->count; i++) {
    if (((const int32_t *)ids->items)[i] == id) return true;
  }
  return false;
}

rp_status rp_encode_plain(const rp_chat_format *format, rp_text_context *context, rp_string text,
                          bool allows_special, rp_list *ids) {
  RP_TRY(rp_check_text(text));
  bool *marks = allows_special ? NULL : rp_op_allocate(&context->op, text.size, sizeof *marks);
  RP_HAVE(marks || allows_special);
  if (marks) memset(marks, true, text.size);
  return rp_encode_text(&format->tokenizer, context, (rp_marked_text){text, marks}, ids);
}

rp_status rp_check_prompt_size(const rp_chat_format *format, size_t bytes) {
  RP_CHECK(bytes / RP_LONGEST_KEY <= format->context_length,
           "the prompt has %zu bytes, and the context holds only %zu tokens", bytes,
           format->context_length);
  return RP_OK;
}

/* All the text in which the bundle itself writes tokens. */
static rp_status gather_markup(rp_op_context *context, const rp_chat_format *self,
                               rp_string *markup) {
  const rp_llm_metadata *metadata = self->metadata;
  const rp_string single[] = {self->template_source, metadata->opening, metadata->start.text};
  rp_list all = {0};
  for (size_t i = 0; i < RP_LENGTH(single); i++) RP_TRY(rp_bytes_append(context, &all, single[i]));
  for (int role = 0; role < RP_ROLES; role++) {
    RP_TRY(rp_bytes_append(context, &all, metadata->prefixes[role]));
    RP_TRY(rp_bytes_append(context, &all, metadata->suffixes[role]));
  }
  for (size_t i = 0; i < metadata->stops.count; i++)
    RP_TRY(
        rp_bytes_append(context, &all, ((const rp_given_tokens *)metadata->stops.items)[i].text));
  *markup = rp_bytes_since(&all, 0);
  return RP_OK;
}

static rp_status open_tokenizer(rp_text_context *lasting, const rp_bundle *bundle,
                                rp_chat_format *self) {
  const rp_section *pieces = rp_find_section(bundle, RP_SECTION_SENTENCEPIECE, NULL),
                   *section =
                       pieces ? pieces : rp_find_section(bundle, RP_SECTION_HUGGING_FACE, NULL);
  RP_CHECK(section, "it has no tokenizer");
  self->tokenizer = (rp_tokenizer){.kind = pieces ? RP_SENTENCEPIECE : RP_HUGGING_FACE};
  RP_TRY(gather_markup(&lasting->op, self, &self->tokenizer.markup));
  rp_arena json = {0};
  rp_string contents;
  rp_status status = rp_read_section(bundle, section, pieces ? lasting->arena : &json, &contents);
  if (status == RP_OK)
    status = rp_tokenizer_open(lasting->arena, "its tokenizer", contents, &self->tokenizer);
  rp_arena_release(&json);
  self->tokenizer.is_uncased = false;
  if (pieces) self->tokenizer.decoding.is_byte_level = self->metadata->maps_bytes;
  return status;
}

/* Gives tokens both as ids and as text. */
static rp_status complete(const rp_chat_format *self, rp_text_context *context,
                          rp_given_tokens *tokens) {
  RP_SUPPORT(tokens->text.size <= LONGEST_MARK && tokens->ids.count <= LONGEST_MARK,
             "its metadata has a start or a stop of more than %d bytes", LONGEST_MARK);
  if (!tokens->ids.count) return rp_encode_plain(self, context, tokens->text, true, &tokens->ids);
  rp_list text = {0};
  for (size_t i = 0; i < tokens->ids.count; i++)
    RP_TRY(
        rp_decode_token(&self->tokenizer, &context->op, ((int32_t *)tokens->ids.items)[i], &text));
  tokens->text = rp_bytes_since(&text, 0);
  if (rp_check_utf8(tokens->text) != RP_OK) tokens->text = rp_string_from("");
  return RP_OK;
}

static bool ends_with(rp_string text, rp_string end) {
  return end.size <= text.size && !memcmp(text.data + text.size - end.size, end.data, end.size);
}

/* The exporter lists a turn's suffix again behind each mark of punctuation, in case a tokenizer
 * joins the two. Stops are matched on text here, where those would only take the mark out of the
 * reply. */
static rp_status add_stop_text(rp_op_context *context, rp_string added, rp_list *texts) {
  rp_string *all = texts->items;
  size_t kept = 0;
  for (size_t i = 0; i < texts->count; i++) {
    if (ends_with(added, all[i])) return RP_OK;
  }
  for (size_t i = 0; i < texts->count; i++) {
    if (!ends_with(all[i], added)) all[kept++] = all[i];
  }
  texts->count = kept;
  RP_SUPPORT(kept < 64, "its metadata has more than 64 texts that stop a reply");
  return rp_list_add_string(context, texts, added);
}

/* A stop that has a special token, such as "<end_of_turn>\n", ends the reply at that token. */
static rp_status add_stop(rp_chat_format *self, rp_text_context *context, rp_given_tokens stop) {
  const bool is_text = !stop.ids.count;
  RP_TRY(complete(self, context, &stop));
  const int32_t *ids = stop.ids.items;
  size_t at = 0;
  while (at < stop.ids.count && !rp_is_special_token(&self->tokenizer, ids[at]) &&
         (is_text || stop.ids.count > 1))
    at++;
  if (at == stop.ids.count)
    return stop.text.size ? add_stop_text(&context->op, stop.text, &self->stop_texts) : RP_OK;
  if (rp_is_special_token(&self->tokenizer, ids[at]) && (is_text || !self->end_text.size) &&
      rp_check_utf8(self->tokenizer.pieces[ids[at]]) == RP_OK)
    self->end_text = self->tokenizer.pieces[ids[at]];
  return rp_has_id(&self->stop_ids, ids[at])
             ? RP_OK
             : rp_list_add_int32(&context->op, &self->stop_ids, ids[at]);
}

static rp_status find_tokens(rp_chat_format *self, rp_text_context *context) {
  const rp_llm_metadata *metadata = self->metadata;
  rp_given_tokens start = metadata->start, padding = metadata->padding;
  RP_TRY(complete(self, context, &start));
  RP_TRY(complete(self, context, &padding));
  self->start_ids = start.ids;
  self->start_text = start.text;
  self->end_text = rp_string_from("");
  self->padding = padding.ids.count == 1 ? *(int32_t *)padding.ids.items : 0;
  for (size_t i = 0; i < metadata->stops.count; i++)
    RP_TRY(add_stop(self, context, ((const rp_given_tokens *)metadata->stops.items)[i]));
  for (size_t i = 0; i < metadata->channel_marks.count; i++)
    RP_TRY(rp_encode_plain(self, context, ((const rp_string *)metadata->channel_marks.items)[i],
                           true, &self->shown_ids));
  return RP_OK;
}

rp_status rp_read_chat_format(rp_arena *arena, const rp_bundle *bundle,
                              const rp_llm_metadata *metadata, rp_string own_template,
                              rp_chat_format *format) {
  *format = (rp_chat_format){
      .metadata = metadata,
      .template_source = own_template.size ? own_template : metadata->chat_template};
  if (!format->template_source.size && metadata->has_affixes)
    format->template_source = rp_string_from(affix_template);
  rp_text_context lasting = rp_text_context_in(arena);
  RP_TRY(open_tokenizer(&lasting, bundle, format));
  return find_tokens(format, &lasting);
}
