/* Opens and closes a language model, and gives access to its tokenizer. */
#include "language/llm.h"

#include "api/sized_struct.h"
#include "text/text_file.h"

static rp_status read_metadata(rp_llm *self) {
  const rp_bundle *bundle = &self->bundle;
  rp_string own, executors;
  RP_TRY(rp_read_section(bundle, rp_find_section(bundle, RP_SECTION_METADATA, NULL), &self->memory,
                         &own));
  RP_TRY(rp_read_section(bundle, rp_find_section(bundle, RP_SECTION_EXECUTOR_METADATA, NULL),
                         &self->memory, &executors));
  return rp_read_llm_metadata(&self->memory, own, executors, &self->metadata);
}

static rp_status load(rp_llm *self, const char *path, const rp_llm_options *options) {
  RP_TRY(rp_bundle_open(&self->memory, path, &self->bundle));
  RP_TRY(read_metadata(self));
  RP_TRY(rp_read_chat_format(&self->memory, &self->bundle, &self->metadata, options->chat_template,
                             &self->format));
  self->network.padding = self->format.padding;
  RP_TRY(rp_open_llm_network(&self->memory,
                             &(rp_network_source){path, &self->bundle, &self->metadata, options},
                             &self->network));
  /* The models have opened the file again, which must have been the same one. */
  RP_TRY(rp_watched_file_check(&self->bundle.file));
  self->format.context_length = self->network.context_length;
  RP_HAVE(self->tokens =
              rp_arena_take(&self->memory, self->network.context_length + 1, sizeof *self->tokens));
  return RP_OK;
}

static rp_status read_options(rp_llm *self, const rp_llm_options *given, rp_llm_options *options) {
  RP_TRY(RP_READ_SIZED(rp_llm_options, "options", given, options));
  RP_CHECK(options->context_length >= 0, "options: context_length is %d", options->context_length);
  rp_string *source = &options->chat_template;
  if (!source->size) return RP_OK;
  RP_CHECK(source->data, "options: chat_template is NULL");
  if (rp_starts_with(*source, "\uFEFF"))
    *source = rp_text_between(*source, strlen("\uFEFF"), source->size);
  if (rp_check_text(*source) != RP_OK) {
    rp_error_prefix("the chat template: ");
    return RP_INVALID;
  }
  RP_HAVE(source->data = rp_copy_text(&self->memory, *source));
  return RP_OK;
}

static rp_status create(const char *path, rp_string bytes, const rp_llm_options *given,
                        rp_llm **llm) {
  RP_CHECK(llm, "llm is NULL");
  RP_HAVE(*llm = rp_allocate_zeroed(1, sizeof **llm));
  (*llm)->bundle.bytes = bytes;
  rp_llm_options options;
  rp_status status = read_options(*llm, given, &options);
  if (status == RP_OK) {
    status = load(*llm, path, &options);
    if (status != RP_OK && path && !rp_starts_with(rp_string_from(rp_error_message()), path))
      rp_error_prefix("%.400s: ", path);
  }
  if (status == RP_OK) return RP_OK;
  rp_llm_destroy(*llm);
  *llm = NULL;
  return status;
}

rp_status rp_llm_open(const char *path, const rp_llm_options *options, rp_llm **llm) {
  if (llm) *llm = NULL;
  RP_CHECK(path, "the path is NULL");
  return create(path, (rp_string){0}, options, llm);
}

rp_status rp_llm_from_buffer(const void *bytes, size_t size, const rp_llm_options *options,
                             rp_llm **llm) {
  return create(NULL, (rp_string){bytes, size}, options, llm);
}

void rp_llm_destroy(rp_llm *llm) {
  if (!llm) return;
  rp_close_llm_network(&llm->network);
  rp_watched_file_close(&llm->bundle.file);
  rp_arena_release(&llm->generation.memory);
  rp_arena_release(&llm->token_memory);
  rp_arena_release(&llm->step_memory);
  rp_arena_release(&llm->memory);
  rp_free(llm);
}

int rp_llm_context_length(const rp_llm *llm) { return llm ? (int)llm->network.context_length : 0; }

/* The argument may be the last call's result, whose memory therefore goes only afterwards. */
static rp_status keep_result(rp_llm *self, const rp_arena *memory, rp_status status) {
  rp_arena_release(&self->token_memory);
  self->token_memory = *memory;
  return status;
}

rp_status rp_llm_tokenize(rp_llm *llm, rp_string text, bool allows_special, const int32_t **tokens,
                          size_t *count) {
  RP_CHECK(llm && tokens && count, "rp_llm_tokenize: an argument is NULL");
  rp_arena memory = {0};
  rp_text_context context = rp_text_context_in(&memory);
  rp_list ids = {0};
  const rp_status status = rp_encode_plain(&llm->format, &context, text, allows_special, &ids);
  *tokens = ids.items;
  *count = status == RP_OK ? ids.count : 0;
  return keep_result(llm, &memory, status);
}

rp_status rp_llm_detokenize(rp_llm *llm, const int32_t *tokens, size_t count, rp_string *bytes) {
  RP_CHECK(llm && (tokens || !count) && bytes, "rp_llm_detokenize: an argument is NULL");
  rp_arena memory = {0};
  rp_text_context context = rp_text_context_in(&memory);
  rp_list text = {0};
  rp_status status = RP_OK;
  for (size_t i = 0; i < count && status == RP_OK; i++)
    status = rp_decode_token(&llm->format.tokenizer, &context.op, tokens[i], &text);
  *bytes = rp_bytes_since(&text, 0);
  return keep_result(llm, &memory, status);
}
