/* The operators of MediaPipe's language detector: NGramHash numbers a text's runs of letters, and
 * KmeansEmbeddingLookup averages their product-quantised embeddings. */
#include "ops/portable/utf8.h"
#include "ops/strings/regex.h"

/* ---- NGramHash ---- */

typedef struct hasher {
  int64_t seed;
  const int64_t *lengths, *sizes;
  size_t count;
  int32_t most_characters;
  bool lowers;
  rp_list letters; /* rp_code_ranges */
} hasher;

static rp_status init(rp_op_context *context) {
  hasher *self = context->state;
  size_t size_count;
  RP_TRY(rp_op_attr_int(context, "seed", &self->seed));
  RP_TRY(rp_op_attr_int_list(context, "ngram_lengths", &self->lengths, &self->count));
  RP_TRY(rp_op_attr_int_list(context, "vocab_sizes", &self->sizes, &size_count));
  RP_TRY(rp_read_bounded(context, "max_splits", 1, INT32_MAX, &self->most_characters));
  RP_TRY(rp_op_attr_bool(context, "lowercase_input", &self->lowers));
  RP_OP_CHECK(context, size_count == self->count, "there are %zu lengths, but %zu vocabulary sizes",
              self->count, size_count);
  for (size_t i = 0; i < self->count; i++) {
    RP_OP_CHECK(context, self->lengths[i] > 0 && self->sizes[i] > 0 && self->sizes[i] <= INT32_MAX,
                "length or vocabulary size %zu is out of range", i);
  }
  return rp_add_property(context, rp_string_of("L"), &self->letters);
}

/* MurmurHash64A, by Austin Appleby. */
static uint64_t murmur(rp_string text, uint64_t seed) {
  const uint64_t factor = 0xc6a4a7935bd1e995U;
  uint64_t hash = seed ^ text.size * factor;
  for (size_t at = 0; at < text.size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, text.data + at, RP_MIN(text.size - at, sizeof word));
    if (text.size - at >= sizeof word) word = (word * factor ^ word * factor >> 47) * factor;
    hash = (hash ^ word) * factor;
  }
  hash = (hash ^ hash >> 47) * factor;
  return hash ^ hash >> 47;
}

static rp_status add_character(rp_op_context *context, int32_t character, rp_list *text,
                               rp_list *starts) {
  char bytes[RP_UTF8_MAX_BYTES];
  RP_TRY(rp_list_add_int64(context, starts, (int64_t)text->count));
  return rp_bytes_append(context, text, (rp_string){bytes, rp_utf8_write(character, bytes)});
}

/* The text lies between ^ and $, and has a space for anything but a letter. */
static rp_status clean(rp_op_context *context, rp_list *text, rp_list *starts) {
  const hasher *self = context->state;
  RP_OP_CHECK(context, rp_count(context->inputs[0]) == 1, "it takes one string");
  const rp_string given = rp_tensor_string(context->inputs[0], 0);
  RP_TRY(add_character(context, '^', text, starts));
  for (size_t at = 0; at < given.size && starts->count + 1 < (size_t)self->most_characters;
       at += rp_character_size(given, at)) {
    const int32_t character = rp_utf8_next(given, &(size_t){at});
    const bool is_letter = rp_in_code_ranges(character, self->letters.items, self->letters.count);
    RP_TRY(add_character(context,
                         !is_letter     ? ' '
                         : self->lowers ? rp_simple_lower(character)
                                        : character,
                         text, starts));
  }
  RP_TRY(add_character(context, '$', text, starts));
  return rp_list_add_int64(context, starts, (int64_t)text->count);
}

static rp_status invoke_hash(rp_op_context *context) {
  const hasher *self = context->state;
  rp_list text = {0}, starts = {0};
  RP_TRY(clean(context, &text, &starts));
  const int64_t *offsets = starts.items, count = (int64_t)starts.count - 1;
  RP_TRY(
      rp_op_allocate_output(context, 0, &(rp_shape){3, {1, (int32_t)self->count, (int32_t)count}}));
  int32_t *next = context->outputs[0]->data;
  for (size_t kind = 0; kind < self->count; kind++) {
    for (int64_t i = 0; i < count && !rp_op_must_stop(context); i++) {
      const rp_string gram =
          rp_text_between(rp_bytes_since(&text, 0), (size_t)offsets[i],
                          (size_t)offsets[i + RP_MIN(self->lengths[kind], count - i)]);
      *next++ = (int32_t)(murmur(gram, (uint64_t)self->seed) % (uint64_t)self->sizes[kind]) + 1;
    }
  }
  return RP_OK;
}

const rp_operator rp_op_ngram_hash = {
    .op = {.size = sizeof(rp_op),
           .name = "NGramHash",
           .attrs = "seed: int; ngram_lengths: list(int) >= 1; vocab_sizes: list(int); max_splits: "
                    "int = 128; "
                    "lowercase_input: bool = true",
           .inputs = "text: string",
           .outputs = "ids: int32",
           .state_size = sizeof(hasher),
           .init = init,
           .invoke = invoke_hash},
    .types = RP_T(STRING),
};

/* ---- KmeansEmbeddingLookup ---- */

enum { IDS, CODES, CODEBOOK };

static rp_status infer_lookup(rp_op_context *context) {
  if (!rp_inputs_are_known(context)) return RP_OK;
  for (int i = IDS; i <= CODEBOOK; i++) RP_TRY(rp_op_expect_rank(context, i, 2));
  const int64_t length =
      (int64_t)context->inputs[CODES]->shape.dims[1] * context->inputs[CODEBOOK]->shape.dims[1];
  RP_OP_CHECK(context, context->inputs[IDS]->shape.dims[0] == 1 && length <= INT32_MAX,
              "it takes a batch of 1, and embeddings of fewer than 2^31 numbers");
  return rp_op_set_shape(context, 0, &(rp_shape){2, {1, (int32_t)length}});
}

/* An id of 0 ends the text. */
static rp_status invoke_lookup(rp_op_context *context) {
  const rp_tensor *ids = context->inputs[IDS], *codes = context->inputs[CODES],
                  *codebook = context->inputs[CODEBOOK];
  const size_t blocks = (size_t)codes->shape.dims[1], size = (size_t)codebook->shape.dims[1];
  if (blocks * size == 0) return RP_OK;
  float *sums = memset(context->outputs[0]->data, 0, context->outputs[0]->bytes);
  size_t count = 0;
  for (int64_t id; count < rp_count(ids) && (id = rp_integer_at(ids, count)) != 0; count++) {
    RP_OP_CHECK(context, id > 0 && id < codes->shape.dims[0], "id %lld is outside a table of %d",
                (long long)id, codes->shape.dims[0]);
    for (size_t block = 0; block < blocks; block++) {
      const uint8_t code = ((const uint8_t *)codes->data)[(size_t)id * blocks + block];
      RP_OP_CHECK(context, code < codebook->shape.dims[0], "code %d is outside a codebook of %d",
                  code, codebook->shape.dims[0]);
      for (size_t i = 0; i < size; i++)
        sums[block * size + i] += rp_tensor_floats(codebook)[code * size + i];
    }
  }
  for (size_t i = 0; count > 0 && i < blocks * size; i++) sums[i] /= (float)count;
  return RP_OK;
}

const rp_operator rp_op_kmeans_embedding_lookup = {
    .op = {.size = sizeof(rp_op),
           .name = "KmeansEmbeddingLookup",
           .inputs = "ids: int32; codes: uint8; codebook: float",
           .outputs = "embedding: float",
           .infer = infer_lookup,
           .invoke = invoke_lookup},
    .types = RP_T(INT32),
};
