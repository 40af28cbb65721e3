/* TFText>FastSentencepieceTokenize: normalises a text, then finds the pieces that cover it with the
 * highest sum of scores, by the Viterbi algorithm over its bytes (the unigram model). */
#include "ops/tokenizers/tokenizers.h"
#include "ops/tokenizers/unigram.h"

enum { MODEL, TEXTS, NBEST_SIZE, ALPHA, ADD_BOS, ADD_EOS, REVERSE };
enum { IDS, SPLITS };

/* The slots of EncoderConfig. Its tries are tables with the units in slot 0. */
enum {
  START_ID = 1,
  END_ID,
  UNKNOWN_ID,
  UNKNOWN_SCORE,
  ID_OFFSET,
  PIECES,
  SCORES,
  REMOVES_EXTRA_SPACES,
  ADDS_DUMMY_PREFIX,
  ESCAPES_SPACES,
  RULES,
  REPLACEMENTS
};

typedef struct encoder_model {
  int32_t start_id, end_id, id_offset;
  bool removes_extra_spaces, adds_dummy_prefix, escapes_spaces;
} encoder_model;

typedef struct encoder {
  rp_op_context *context;
  encoder_model model;
  rp_unigram unigram;
  bool adds_bos, adds_eos, reverses;
  rp_list ids;
  rp_list prefixed, spaced; /* scratch that every text uses again */
} encoder;

static rp_status open_model(encoder *e, rp_fb_table tables) {
  rp_op_context *context = e->unigram.context = e->context;
  RP_TRY(rp_check_sentencepiece_version(context, tables));
  const rp_unigram_model *model = &e->unigram.model;
  e->unigram.model = (rp_unigram_model){
      .pieces = rp_trie_in(rp_fb_child(tables, PIECES), 0),
      .scores = rp_fb_vector_of(tables, SCORES, sizeof(float)),
      .rules = rp_trie_in(rp_fb_child(tables, RULES), 0),
      .replacements = rp_fb_vector_of(tables, REPLACEMENTS, 1),
      .unknown_id = rp_fb_int32(tables, UNKNOWN_ID, -1),
      .unknown_score = rp_fb_float(tables, UNKNOWN_SCORE, 0),
  };
  e->model = (encoder_model){
      .start_id = rp_fb_int32(tables, START_ID, 0),
      .end_id = rp_fb_int32(tables, END_ID, 0),
      .id_offset = rp_fb_int32(tables, ID_OFFSET, 0),
      .removes_extra_spaces = rp_fb_bool(tables, REMOVES_EXTRA_SPACES, false),
      .adds_dummy_prefix = rp_fb_bool(tables, ADDS_DUMMY_PREFIX, false),
      .escapes_spaces = rp_fb_bool(tables, ESCAPES_SPACES, false),
  };
  RP_TRY(rp_check_tokenizer_tables(context, tables));
  RP_OP_CHECK(context, model->pieces.count > 0, "the tokenizer model has no trie");
  RP_OP_CHECK(context, (int64_t)e->model.id_offset + (int64_t)model->scores.count <= INT32_MAX,
              "the tokenizer model's %zu ids from %d on do not fit in int32", model->scores.count,
              e->model.id_offset);
  return RP_OK;
}

/* ---- Normalisation: each step changes *text to a string in its own scratch list ---- */

static rp_status add_dummy_prefix(encoder *e, rp_string *text) {
  e->prefixed.count = 0;
  RP_TRY(rp_bytes_append(e->context, &e->prefixed, (rp_string){" ", 1}));
  RP_TRY(rp_bytes_append(e->context, &e->prefixed, *text));
  *text = rp_bytes_since(&e->prefixed, 0);
  return RP_OK;
}

static bool is_space(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

/* Removing extra spaces collapses each run of several into one blank and drops a trailing run, but
 * not a leading one. Escaping replaces each remaining space with U+2581. */
static rp_status normalize_spaces(encoder *e, rp_string *text) {
  const bool removes_extra = e->model.removes_extra_spaces;
  e->spaced.count = 0;
  for (size_t at = 0, end = 0; at < text->size; at = end) {
    while (end < text->size && !is_space(text->data[end])) end++;
    RP_TRY(rp_bytes_append(e->context, &e->spaced, rp_text_between(*text, at, end)));
    if (end == text->size) break;
    rp_string space = {text->data + end++, 1};
    for (; removes_extra && end < text->size && is_space(text->data[end]); end++) space.data = " ";
    if (removes_extra && end == text->size) break;
    if (e->model.escapes_spaces) space = (rp_string){"\xE2\x96\x81", 3};
    RP_TRY(rp_bytes_append(e->context, &e->spaced, space));
  }
  *text = rp_bytes_since(&e->spaced, 0);
  return RP_OK;
}

static rp_status normalize(encoder *e, rp_string *text) {
  if (e->model.adds_dummy_prefix && text->size) RP_TRY(add_dummy_prefix(e, text));
  if (e->unigram.model.rules.count) RP_TRY(rp_unigram_apply_rules(&e->unigram, text));
  return normalize_spaces(e, text);
}

/* ---- Segmentation ---- */

static void reverse_from(rp_list *list, size_t first) {
  int32_t *ids = list->items;
  for (size_t low = first, high = list->count; low + 1 < high; low++, high--) {
    const int32_t id = ids[low];
    ids[low] = ids[high - 1];
    ids[high - 1] = id;
  }
}

/* A text that no path covers has no pieces. */
static rp_status encode(encoder *e, rp_string text) {
  const encoder_model *model = &e->model;
  RP_TRY(normalize(e, &text));
  RP_TRY(rp_unigram_find_paths(&e->unigram, text));
  const size_t first = e->ids.count;
  if (e->adds_eos) RP_TRY(rp_list_add_int32(e->context, &e->ids, model->end_id));
  for (const rp_unigram_path *last = &e->unigram.paths[text.size]; last->piece_size;
       last -= last->piece_size) {
    const int32_t offset = last->piece == e->unigram.model.unknown_id ? 0 : model->id_offset;
    RP_TRY(rp_list_add_int32(e->context, &e->ids, last->piece + offset));
  }
  if (e->adds_bos) RP_TRY(rp_list_add_int32(e->context, &e->ids, model->start_id));
  if (!e->reverses) reverse_from(&e->ids, first);
  return RP_OK;
}

/* ---- The operator ---- */

static rp_status init(rp_op_context *context) {
  if (context->outputs[IDS]->type == RP_INT32) return RP_OK;
  return rp_op_fail(context, RP_UNSUPPORTED, "out_type string is not supported");
}

static rp_status infer(rp_op_context *context) {
  for (int i = NBEST_SIZE; i <= REVERSE; i++) RP_TRY(rp_op_expect_rank(context, i, 0));
  return rp_infer_row_per_text(context, TEXTS, SPLITS);
}

static rp_status invoke(rp_op_context *context) {
  bool is_damaged;
  encoder e = {.context = context,
               .adds_bos = rp_integer_at(context->inputs[ADD_BOS], 0) != 0,
               .adds_eos = rp_integer_at(context->inputs[ADD_EOS], 0) != 0,
               .reverses = rp_integer_at(context->inputs[REVERSE], 0) != 0};
  RP_TRY(open_model(&e, rp_tokenizer_tables(context, MODEL, &is_damaged)));
  const size_t rows = rp_count(context->inputs[TEXTS]);
  rp_set_row_split(context->outputs[SPLITS], 0, 0);
  for (size_t row = 0; row < rows; row++) {
    RP_TRY(encode(&e, rp_tensor_string(context->inputs[TEXTS], row)));
    rp_set_row_split(context->outputs[SPLITS], row + 1, e.ids.count);
  }
  return rp_list_output(context, IDS, &e.ids);
}

/* tflite-support and MediaPipe have it under its earlier name. */
#define TOKENIZER(op_name)                                                                        \
  {                                                                                               \
    .op = {.size = sizeof(rp_op),                                                                 \
           .name = (op_name),                                                                     \
           .attrs = "out_type: {int32, string} = DT_INT32; Tsplits: {int32, int64} = DT_INT32",   \
           .inputs =                                                                              \
               "sp_model: uint8; input: string; nbest_size: int32; alpha: float; "                \
               "add_bos: bool; add_eos: bool; reverse: bool",                                     \
           .outputs = "output_values: out_type; output_splits: Tsplits",                          \
           .init = init,                                                                          \
           .infer = infer,                                                                        \
           .invoke = invoke},                                                                     \
    .types = RP_T(STRING), .typed_input = TEXTS,                                                  \
    .notes = "As in tensorflow-text, it gives only ids, and nbest_size and alpha have no effect." \
  }

const rp_operator rp_op_fast_sentencepiece_tokenize = TOKENIZER("TFText>FastSentencepieceTokenize");
const rp_operator rp_op_tf_sentencepiece_tokenize = TOKENIZER("TFSentencepieceTokenizeOp");
