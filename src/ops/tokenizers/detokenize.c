/* TFText>FastWordpieceDetokenize and TFText>FastSentencepieceDetokenize: each row of ids becomes
 * the text that its pieces spell. */
#include "ops/tokenizers/tokenizers.h"

/* Wordpiece has the ids and their row splits before the model, and Sentencepiece after it. */
enum { WORDPIECE_IDS = 0, WORDPIECE_MODEL = 2, SENTENCEPIECE_MODEL = 0, SENTENCEPIECE_IDS = 1 };

/* The slots of Sentencepiece's DecoderConfig. tensorflow-text neither writes nor reads 3 and 4. */
enum { ID_OFFSET = 1, PIECES, REMOVES_DUMMY_PREFIX = 5 };

typedef struct decoder decoder;
struct decoder {
  rp_op_context *context;
  rp_fb_table tables;
  rp_fb_vector pieces;
  int32_t first_id;
  /* Appends piece `index` to the bytes. */
  rp_status (*append)(decoder *d, size_t index, bool starts_row);
  rp_list bytes;
  /* Wordpiece */
  rp_fb_vector is_suffix;
  rp_string suffix_indicator;
  /* Sentencepiece */
  bool removes_dummy_prefix;
};

/* The row splits follow input `ids`. */
static rp_status infer_text_per_row(rp_op_context *context, int ids) {
  RP_TRY(rp_op_expect_rank(context, ids, 1));
  RP_TRY(rp_op_expect_rank(context, ids + 1, 1));
  const int32_t splits = rp_tensor_dim(context->inputs[ids + 1], 0);
  const int32_t rows = splits > 0 ? splits - 1 : RP_UNKNOWN;
  return rp_op_set_shape(context, 0, &(rp_shape){1, {rows}});
}

static rp_status decode_rows(decoder *d, int ids_input) {
  rp_op_context *context = d->context;
  const rp_tensor *ids = context->inputs[ids_input], *splits = context->inputs[ids_input + 1];
  RP_TRY(rp_check_row_splits(context, ids_input + 1, rp_count(ids)));
  const size_t rows = rp_count(splits) - 1;
  rp_string *texts = rp_op_allocate(context, rows, sizeof *texts);
  RP_HAVE(texts);
  for (size_t row = 0; row < rows; row++) {
    const size_t start = d->bytes.count;
    const int64_t first = rp_integer_at(splits, row), end = rp_integer_at(splits, row + 1);
    for (int64_t i = first; i < end; i++) {
      const int32_t id = ((const int32_t *)ids->data)[i];
      const int64_t index = (int64_t)id - d->first_id;
      RP_OP_CHECK(context, index >= 0 && (uint64_t)index < d->pieces.count,
                  "id %d is not among the %zu from %d on", id, d->pieces.count, d->first_id);
      RP_TRY(d->append(d, (size_t)index, i == first));
    }
    texts[row] = rp_bytes_since(&d->bytes, start);
  }
  RP_TRY(rp_check_tokenizer_tables(context, d->tables));
  return rp_op_fill_vector(context, 0, texts, rows);
}

/* ---- Wordpiece ---- */

static rp_status infer_wordpiece(rp_op_context *context) {
  return infer_text_per_row(context, WORDPIECE_IDS);
}

/* A suffix joins the word before it, and keeps its indicator if there is none. */
static rp_status append_wordpiece(decoder *d, size_t index, bool starts_row) {
  const bool is_suffix = d->is_suffix.data[index] != 0;
  if (is_suffix && starts_row) RP_TRY(rp_bytes_append(d->context, &d->bytes, d->suffix_indicator));
  if (!is_suffix && !starts_row)
    RP_TRY(rp_bytes_append(d->context, &d->bytes, (rp_string){" ", 1}));
  return rp_bytes_append(d->context, &d->bytes, rp_fb_string_at(d->pieces, index));
}

static rp_status invoke_wordpiece(rp_op_context *context) {
  bool is_damaged;
  const rp_fb_table tables = rp_tokenizer_tables(context, WORDPIECE_MODEL, &is_damaged);
  const bool is_supported = rp_fb_bool(tables, RP_WORDPIECE_SUPPORTS_DETOKENIZATION, false);
  decoder d = {.context = context,
               .tables = tables,
               .pieces = rp_fb_tables(tables, RP_WORDPIECE_VOCABULARY),
               .append = append_wordpiece,
               .is_suffix = rp_fb_vector_of(tables, RP_WORDPIECE_IS_SUFFIX, 1),
               .suffix_indicator = rp_fb_string(tables, RP_WORDPIECE_SUFFIX_INDICATOR)};
  RP_TRY(rp_check_tokenizer_tables(context, tables));
  RP_OP_CHECK(context, is_supported,
              "the tokenizer model was built without support_detokenization");
  RP_OP_CHECK(context, d.is_suffix.count == d.pieces.count,
              "the tokenizer model has %zu suffix flags for %zu pieces", d.is_suffix.count,
              d.pieces.count);
  return decode_rows(&d, WORDPIECE_IDS);
}

const rp_operator rp_op_fast_wordpiece_detokenize = {
    .op = {.size = sizeof(rp_op),
           .name = "TFText>FastWordpieceDetokenize",
           .inputs = "input_values: int32; input_row_splits: int64; wp_model: uint8",
           .outputs = "output_words: string",
           .infer = infer_wordpiece,
           .invoke = invoke_wordpiece},
    .types = RP_T(INT32),
    .flags = RP_OP_CHECKS_EMPTY,
};

/* ---- Sentencepiece ---- */

static rp_status infer_sentencepiece(rp_op_context *context) {
  return infer_text_per_row(context, SENTENCEPIECE_IDS);
}

/* As in tensorflow-text, a piece ends at its first NUL, and the dummy prefix stays if it comes
 * after an empty piece such as the start marker. */
static rp_status append_sentencepiece(decoder *d, size_t index, bool starts_row) {
  const char *piece = rp_fb_string_at(d->pieces, index).data;
  if (starts_row && d->removes_dummy_prefix && piece[0] == ' ') piece++;
  return rp_bytes_append(d->context, &d->bytes, (rp_string){piece, strlen(piece)});
}

static rp_status invoke_sentencepiece(rp_op_context *context) {
  bool is_damaged;
  const rp_fb_table tables = rp_tokenizer_tables(context, SENTENCEPIECE_MODEL, &is_damaged);
  RP_TRY(rp_check_sentencepiece_version(context, tables));
  decoder d = {.context = context,
               .tables = tables,
               .pieces = rp_fb_tables(tables, PIECES),
               .first_id = rp_fb_int32(tables, ID_OFFSET, 0),
               .append = append_sentencepiece,
               .removes_dummy_prefix = rp_fb_bool(tables, REMOVES_DUMMY_PREFIX, false)};
  RP_TRY(rp_check_tokenizer_tables(context, tables));
  return decode_rows(&d, SENTENCEPIECE_IDS);
}

/* tflite-support has it under its earlier name. */
#define DETOKENIZER(op_name)                                                            \
  {                                                                                     \
    .op = {.size = sizeof(rp_op),                                                       \
           .name = (op_name),                                                           \
           .attrs = "Tsplits: {int32, int64} = DT_INT64",                               \
           .inputs = "sp_model: uint8; input_values: int32; input_splits: Tsplits",     \
           .outputs = "output: string",                                                 \
           .infer = infer_sentencepiece,                                                \
           .invoke = invoke_sentencepiece},                                             \
    .types = RP_T(INT32), .typed_input = SENTENCEPIECE_IDS, .flags = RP_OP_CHECKS_EMPTY \
  }

const rp_operator rp_op_fast_sentencepiece_detokenize =
    DETOKENIZER("TFText>FastSentencepieceDetokenize");
const rp_operator rp_op_tf_sentencepiece_detokenize = DETOKENIZER("TFSentencepieceDetokenizeOp");
