/* Chat templates: Jinja's scanner, its parser, and all that a template can call. */
#include <stdlib.h>

#include "fuzzer.h"
#include "text/jinja/template.h"
#include "text/text_file.h"

static const char variables[] =
    "{\"messages\": [{\"role\": \"system\", \"content\": \" Be brief, 鳥.\"},"
    " {\"role\": \"user\", \"content\": \"Why?\\n\"},"
    " {\"role\": \"assistant\", \"content\": [{\"type\": \"text\", \"text\": \"é\"}]}],"
    " \"tools\": [{\"function\": {\"name\": \"f\", \"n\": 1.5}}], \"add_generation_prompt\": true}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static cJSON *given;
  if (!given && rp_parse_json(rp_string_from(variables), &given) != RP_OK) abort();
  const rp_string source = {(const char *)data, size};
  rp_arena arena = {0};
  const jinja_node *template;
  if (rp_check_utf8(source) == RP_OK && jinja_parse(&arena, source, &template) == RP_OK) {
    jinja_run run;
    jinja_start(&run, &arena);
    run.steps_left /= 200;
    run.bytes_left /= 50;
    const rp_marked_text text = jinja_render(&run, template, jinja_from_json(&run, given));
    if (jinja_ok(&run) && rp_check_utf8(text.bytes) != RP_OK) abort();
    if (jinja_ok(&run) && text.marks) touch(text.marks, text.bytes.size);
  }
  rp_arena_release(&arena);
  return 0;
}
