/* Vocabularies, SentencePiece models and tokenizer.json, and the tokenizers that are built from
 * them. */
#include <stdlib.h>

#include "fuzzer.h"
#include "text/tokenizer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char text[] = "  The Licensor's good film, abяab: café 鳥<br> ## \tﬁ ";
  rp_arena arena = {0};
  rp_tokenizer tokenizer = {0};
  rp_tokens tokens;
  if (rp_tokenizer_open(&arena, "words", (rp_string){(const char *)data, size}, &tokenizer) ==
          RP_OK &&
      rp_tokenize(&tokenizer, &arena, (rp_string){text, sizeof text - 1}, 1 + size % 64, &tokens) ==
          RP_OK) {
    rp_text_context context = rp_text_context_in(&arena);
    rp_list bytes = {0};
    for (size_t i = 0; i < tokens.count; i++) {
      if (tokens.ids[i] < 0 || tokens.ids[i] >= tokenizer.id_count) abort();
      if (tokenizer.pieces &&
          rp_decode_token(&tokenizer, &context.op, tokens.ids[i], &bytes) != RP_OK)
        break;
    }
  }
  rp_arena_release(&arena);
  return 0;
}
