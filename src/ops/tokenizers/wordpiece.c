/* FastWordpieceTokenizeWithOffsets: cuts words into the longest pieces that a vocabulary has, from
 * the left. An end-to-end model also finds the words in a text; otherwise each text is one word. */
#include "ops/tokenizers/tokenizers.h"
#include "ops/tokenizers/wordpiece_automaton.h"

enum { TEXTS, MODEL };
enum { SUBWORDS, IDS, SPLITS, STARTS, ENDS };

static rp_status open_model(rp_op_context *context, rp_fb_table tables,
                            rp_wordpiece_automaton *model) {
  *model = (rp_wordpiece_automaton){
      .trie = rp_trie_in(tables, RP_WORDPIECE_TRIE),
      .failures = rp_fb_vector_of(tables, RP_WORDPIECE_FAILURES, sizeof(rp_wordpiece_failure)),
      .pops = rp_fb_vector_of(tables, RP_WORDPIECE_FAILURE_POPS, sizeof(int32_t)),
      .indicator_pieces = rp_fb_vector_of(tables, RP_WORDPIECE_INDICATOR_PIECES, sizeof(int32_t)),
      .suffix_root = (uint32_t)rp_fb_int32(tables, RP_WORDPIECE_SUFFIX_ROOT, 0),
      .after_punctuation = (uint32_t)rp_fb_int32(tables, RP_WORDPIECE_AFTER_PUNCTUATION, 0),
      .suffix_indicator = rp_fb_string(tables, RP_WORDPIECE_SUFFIX_INDICATOR),
      .unknown_token = rp_fb_string(tables, RP_WORDPIECE_UNKNOWN_TOKEN),
      .unknown_id = rp_fb_int32(tables, RP_WORDPIECE_UNKNOWN_ID, 0),
      .max_word_bytes = (uint32_t)rp_fb_int32(tables, RP_WORDPIECE_MAX_WORD_BYTES, 0),
      .is_end_to_end = rp_fb_bool(tables, RP_WORDPIECE_END_TO_END, false),
  };
  RP_TRY(rp_check_tokenizer_tables(context, tables));
  RP_OP_CHECK(context, model->trie.count > 0, "the tokenizer model has no trie");
  RP_OP_CHECK(context, model->failures.count == model->trie.count,
              "the tokenizer model has %zu failure links for %zu nodes", model->failures.count,
              model->trie.count);
  return RP_OK;
}

static rp_status infer(rp_op_context *context) {
  return rp_infer_row_per_text(context, TEXTS, SPLITS);
}

static rp_status subword_text(rp_wordpiece_tokenizer *t, const rp_wordpiece_token *made,
                              rp_list *bytes, rp_string *subword) {
  *subword = made->id == t->model.unknown_id ? t->model.unknown_token
                                             : rp_text_between(t->text, made->start, made->end);
  if (!made->continues_word) return RP_OK;
  const size_t start = bytes->count;
  RP_TRY(rp_bytes_append(t->context, bytes, t->model.suffix_indicator));
  RP_TRY(rp_bytes_append(t->context, bytes, *subword));
  *subword = rp_bytes_since(bytes, start);
  return RP_OK;
}

static rp_status write_tokens(rp_wordpiece_tokenizer *t) {
  rp_op_context *context = t->context;
  const rp_shape shape = {1, {(int32_t)t->tokens.count}};
  RP_TRY(rp_op_allocate_output(context, IDS, &shape));
  RP_TRY(rp_op_allocate_output(context, STARTS, &shape));
  RP_TRY(rp_op_allocate_output(context, ENDS, &shape));
  rp_string *subwords = rp_op_allocate(context, t->tokens.count, sizeof *subwords);
  RP_HAVE(subwords);
  const int64_t *splits = context->outputs[SPLITS]->data;
  int64_t *ids = context->outputs[IDS]->data, *starts = context->outputs[STARTS]->data,
          *ends = context->outputs[ENDS]->data;
  rp_list bytes = {0};
  for (size_t i = 0, row = 0; i < t->tokens.count; i++) {
    while ((size_t)splits[row + 1] <= i) row++;
    t->text = rp_tensor_string(context->inputs[TEXTS], row);
    const rp_wordpiece_token *made = (const rp_wordpiece_token *)t->tokens.items + i;
    ids[i] = made->id;
    starts[i] = made->start;
    ends[i] = made->end;
    RP_TRY(subword_text(t, made, &bytes, &subwords[i]));
  }
  return rp_op_write_strings(context, SUBWORDS, &shape, subwords);
}

static rp_status invoke(rp_op_context *context) {
  bool is_damaged;
  rp_wordpiece_tokenizer t = {.context = context};
  RP_TRY(open_model(context, rp_tokenizer_tables(context, MODEL, &is_damaged), &t.model));
  const size_t rows = rp_count(context->inputs[TEXTS]);
  rp_set_row_split(context->outputs[SPLITS], 0, 0);
  for (size_t row = 0; row < rows; row++) {
    RP_TRY(rp_wordpiece_tokenize(&t, rp_tensor_string(context->inputs[TEXTS], row)));
    rp_set_row_split(context->outputs[SPLITS], row + 1, t.tokens.count);
  }
  return write_tokens(&t);
}

const rp_operator rp_op_fast_wordpiece_tokenize = {
    .op = {.size = sizeof(rp_op),
           .name = "FastWordpieceTokenizeWithOffsets",
           .inputs = "input_values: string; wp_model: uint8",
           .outputs = "output_subwords: string; output_ids: int64; output_row_splits: int64; "
                      "start_values: int64; end_values: int64",
           .infer = infer,
           .invoke = invoke},
    .types = RP_T(STRING),
    .notes =
        "White space and punctuation are those of Unicode 16.0. A word that contains NUL is always "
        "unknown, whereas tensorflow-text sometimes drops part of it.",
};
