/* How a model wants its text: its tokenizer, its chat template, and the tokens that start and stop
 * it. */
#ifndef RP_LANGUAGE_CHAT_FORMAT_H
#define RP_LANGUAGE_CHAT_FORMAT_H

#include "language/bundle.h"
#include "language/metadata.h"
#include "redpoll/language.h"
#include "text/jinja/template.h"
#include "text/tokenizer.h"

typedef struct rp_chat_format {
  rp_tokenizer tokenizer;
  const rp_llm_metadata *metadata;
  rp_string template_source;              /* empty if there is none */
  rp_list start_ids, stop_ids, shown_ids; /* the last are special, but mark a channel in the text */
  rp_list stop_texts;
  rp_string start_text, end_text;
  int32_t padding;
  size_t context_length; /* for rp_check_prompt_size; the caller sets it */
  /* These are found when a chat first needs them. */
  const jinja_node *template;
  bool takes_parts; /* a message's content is a list, as LiteRT-LM gives it */
} rp_chat_format;

/* `own_template` replaces the bundle's, unless it is empty. */
rp_status rp_read_chat_format(rp_arena *arena, const rp_bundle *bundle,
                              const rp_llm_metadata *metadata, rp_string own_template,
                              rp_chat_format *format);

/* Adds the ids of a text, which fails unless that is UTF-8. */
rp_status rp_encode_plain(const rp_chat_format *format, rp_text_context *context, rp_string text,
                          bool allows_special, rp_list *ids);

/* The tokens of a request's messages, with the start token, and with or without the opening of the
 * assistant's turn. The template is parsed into `lasting`. */
rp_status rp_encode_chat(rp_chat_format *format, rp_arena *lasting, rp_text_context *context,
                         const rp_request *request, bool opens_turn, rp_list *ids);

/* Refuses a text that could not fit the context, before any time goes into its tokens. */
rp_status rp_check_prompt_size(const rp_chat_format *format, size_t bytes);

bool rp_has_id(const rp_list *ids, int32_t id);

#endif
