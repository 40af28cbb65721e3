/* Inputs from text. */
#include <stdlib.h>

#include "../elements.h"
#include "feeds.h"
#include "tokens.h"

/* Model Maker's delimiter pattern, for a vocabulary that comes without one. */
static const char usual_delimiters[] = "[^\\w']+";

bool takes_text(const feed *in) {
  return in->source->stored.view->type == RP_STRING || in->source->notes.tokenizer ||
         in->opened->chosen->vocabulary;
}

static exit_code set_string(const feed *in, rp_string text) {
  rp_shape shape = in->source->stored.view->shape;
  for (int axis = 0; axis < shape.rank; axis++) shape.dims[axis] = 1;
  TRY(check(rp_runner_resize(in->opened->runner, in->index, &shape), BAD_INPUT));
  return check(rp_runner_set_strings(in->opened->runner, in->index, &text, 1), BAD_INPUT);
}

static exit_code load_vocabulary(const feed *in) {
  const tensor_notes *notes = &in->source->notes;
  const char *given = in->opened->chosen->vocabulary,
             *name = given ? given : notes->vocabulary_file;
  if (in->source->vocabulary) return SUCCESS;
  if (notes->tokenizer == SENTENCEPIECE)
    return FAIL(UNSUPPORTED_MODEL,
                "the model's metadata asks for SentencePiece; give the numbers as .npy files");
  if (!name) return FAIL(BAD_USAGE, "the model has no vocabulary; give --vocabulary");
  file_bytes text;
  exit_code code = given ? read_file(name, &text) : read_packed_file(in->opened, name, &text);
  if (code != SUCCESS) {
    free(text.data);
    return code;
  }
  code = vocabulary_parse(name, text, &in->source->vocabulary);
  if (code == SUCCESS) return SUCCESS;
  vocabulary_free(in->source->vocabulary);
  in->source->vocabulary = NULL;
  /* Not BAD_INPUT, after which a folder would go on to its next file. */
  return code != BAD_INPUT ? code : given ? BAD_USAGE : BAD_MODEL;
}

static exit_code tokenize(const feed *in, rp_string text, token_list *tokens) {
  const tensor_notes *notes = &in->source->notes;
  const vocabulary *words = in->source->vocabulary;
  const bool has_pieces =
      notes->tokenizer ? notes->tokenizer == WORDPIECE : number_of(words, "[CLS]") != NO_WORD;
  if (!notes->tokenizer)
    note("the model does not say how to split text; assuming %s",
         has_pieces ? "BERT's word pieces" : "words");
  TRY(has_pieces ? split_pieces(words, text, tokens)
                 : split_words(words, notes->delimiters ? notes->delimiters : usual_delimiters,
                               text, tokens));
  if (tokens->is_cut)
    note("%.80s: the model takes only the first %zu tokens", in->name, tokens->most);
  return SUCCESS;
}

/* Besides token ids, BERT takes a mask and segment ids. Only the inputs' names tell them apart. */
typedef enum token_role { IDS, MASK, SEGMENTS } token_role;

static token_role role_of(const session *opened, int index) {
  const input_source *source = &opened->sources[index];
  const char *name =
      source->notes.name ? source->notes.name : rp_runner_input_name(opened->runner, index);
  if (source->archive_position < 0) return IDS;
  if (strstr(name, "mask")) return MASK;
  return strstr(name, "segment") || strstr(name, "type") ? SEGMENTS : IDS;
}

static exit_code check_one_takes_ids(const feed *in) {
  int count = 0;
  for (int i = 0; i < in->opened->inputs.count; i++)
    count += in->opened->sources[i].archive_position >= 0 && role_of(in->opened, i) == IDS;
  if (in->source->archive_position < 0 || count == 1) return SUCCESS;
  return FAIL(BAD_USAGE,
              "the inputs' names do not tell which takes the tokens, the mask and the segments; "
              "give them as NAME=TEXT and NAME=FILE.npy");
}

static exit_code store_tokens(const feed *in, const token_list *tokens, const rp_shape *shape) {
  TRY(check_one_takes_ids(in));
  const bool is_mask = role_of(in->opened, in->index) == MASK,
             is_segments = role_of(in->opened, in->index) == SEGMENTS;
  const int32_t padding = number_of(in->source->vocabulary, "<PAD>");
  rp_tensor staged;
  TRY(stage_input(in, shape, &staged));
  for (size_t i = 0; !is_segments && i < rp_shape_count(shape); i++) {
    if (i < tokens->count) {
      store_number(&staged, i, is_mask ? 1 : tokens->numbers[i]);
    } else if (!is_mask && padding != NO_WORD) {
      store_number(&staged, i, padding);
    }
  }
  return deliver_input(in, &staged, SUCCESS);
}

exit_code feed_text(const feed *in, file_bytes *text) {
  TRY(clean_text(in->name, text));
  const rp_stored_tensor *stored = &in->source->stored;
  const rp_type type = stored->view->type;
  if (type == RP_STRING) return set_string(in, view_of(*text));
  rp_shape shape = stored->view->shape;
  const int last = shape.rank - 1;
  if ((type != RP_INT32 && type != RP_INT64 && type != RP_FLOAT32) || last < 0 ||
      shape.dims[last] < 1 || rp_shape_count(&shape) != (size_t)shape.dims[last])
    return refuse_kind(in, "row of tokens");
  if (text->size == 0)
    return FAIL(BAD_INPUT, "%s: there is no text", *in->name ? in->name : "\"\"");
  TRY(load_vocabulary(in));
  const bool is_free = stored->shape_signature.dims[last] == RP_UNKNOWN;
  token_list tokens = {.most = is_free ? text->size + 3 : (size_t)shape.dims[last]};
  tokens.numbers = allocate(tokens.most, sizeof *tokens.numbers);
  if (!tokens.numbers) return SYSTEM_FAILURE;
  exit_code code = tokenize(in, view_of(*text), &tokens);
  if (is_free) shape.dims[last] = (int32_t)tokens.count;
  if (code == SUCCESS) code = store_tokens(in, &tokens, &shape);
  free(tokens.numbers);
  return code;
}
