/* Opens a language model's bundle, and lists what is in it. */
#include "language.h"

#include <stdlib.h>

#include "contents.h"
#include "tensor_text.h"

exit_code open_language_model(const settings *chosen, rp_llm **llm) {
  if (chosen->input_count)
    return FAIL(BAD_USAGE, "a language model takes no input files, such as \"%s\"; see --help",
                chosen->inputs[0]);
  file_bytes source = {0};
  exit_code code = chosen->chat_template && read_file(chosen->chat_template, &source) != SUCCESS
                       ? BAD_USAGE
                       : SUCCESS;
  if (code == SUCCESS && chosen->chat_template && !source.size)
    code = FAIL(BAD_USAGE, "%s is empty", chosen->chat_template);
  const rp_options running = running_options(chosen);
  const rp_llm_options options = {sizeof options, &running, NULL, view_of(source),
                                  chosen->context_length};
  const rp_status status = code == SUCCESS ? rp_llm_open(chosen->model, &options, llm) : RP_OK;
  free(source.data);
  TRY(code);
  return check(status == RP_SYSTEM_ERROR ? RP_INVALID : status, BAD_MODEL);
}

static exit_code list_sections(const rp_bundle *bundle) {
  printf("%-17s%s\n", "bundle", bundle->format);
  for (const rp_section *each = bundle->sections; each < bundle->sections + bundle->count; each++) {
    printf("%-17s%s%s", "section", rp_section_name(each->type), *each->role ? " " : "");
    rp_print_text(stdout, each->role);
    printf(", %s\n", BYTES_TEXT(each->bytes.size));
  }
  for (const rp_section *each = bundle->sections; each < bundle->sections + bundle->count; each++) {
    if (each->type != RP_SECTION_MODEL) continue;
    printf("\n%-17s", "model");
    rp_print_text(stdout, each->role);
    putchar('\n');
    rp_model *model;
    if (check(rp_model_from_buffer(each->bytes.data, each->bytes.size, &model), BAD_MODEL) !=
        SUCCESS)
      continue;
    const exit_code code = print_contents(model);
    rp_model_release(model);
    TRY(code);
  }
  return SUCCESS;
}

static void print_tokens(const char *label, const rp_tokenizer *tokenizer, const rp_list *ids) {
  for (const int32_t *id = ids->items; ids->count && id < (const int32_t *)ids->items + ids->count;
       id++) {
    printf("%-17s%d ", label, (int)*id);
    if (*id >= 0 && *id < tokenizer->id_count)
      rp_print_bytes(stdout, tokenizer->pieces[*id].data, tokenizer->pieces[*id].size);
    putchar('\n');
  }
}

static void print_facts(const rp_llm *llm) {
  const rp_llm_network *network = &llm->network;
  const rp_sampling *sampling = &llm->metadata.sampling;
  size_t bytes = 0;
  for (size_t i = 0; i < network->states.count; i++) bytes += network->states.all[i].view.bytes;
  printf("\n%-17s%zu tokens\n", "context", network->context_length);
  printf("%-17s%zu tokens\n", "vocabulary", network->vocabulary_size);
  printf("%-17s%s when they are full\n", "caches", BYTES_TEXT(bytes));
  printf("%-17s%s\n", "chat template",
         llm->metadata.chat_template.size ? "Jinja"
         : llm->metadata.has_affixes      ? "prefixes and suffixes"
                                          : "none");
  print_tokens("start token", &llm->format.tokenizer, &llm->format.start_ids);
  print_tokens("stop token", &llm->format.tokenizer, &llm->format.stop_ids);
  if (sampling->temperature == 0) printf("%-17sthe likeliest token\n", "sampling");
  if (sampling->temperature > 0)
    printf("%-17stemperature %g, top-k %d, top-p %g\n", "sampling", sampling->temperature,
           sampling->top_k, sampling->top_p);
}

/* A bundle that cannot run can still be inspected, so its errors are shown but are not fatal. */
exit_code inspect_language_model(const settings *chosen) {
  TRY(refuse_other_options(chosen, CHAT_OPTIONS, "a language model's bundle"));
  rp_arena arena = {0};
  rp_bundle bundle = {0};
  exit_code code = check(rp_bundle_open(&arena, chosen->model, &bundle), BAD_MODEL);
  if (code == SUCCESS) code = list_sections(&bundle);
  rp_watched_file_close(&bundle.file);
  rp_arena_release(&arena);
  TRY(code);
  fflush(stdout);
  rp_llm *llm = NULL;
  code = open_language_model(chosen, &llm);
  if (code == SUCCESS) print_facts(llm);
  rp_llm_destroy(llm);
  return code == BAD_MODEL || code == UNSUPPORTED_MODEL ? SUCCESS : code;
}
