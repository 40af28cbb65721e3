/* StringSplitV2: cuts each string of a vector at a separator, or at runs of ASCII white space if
 * that is empty, and gives the pieces as a sparse matrix. */
#include "base/system.h"

#include "ops/strings/map_strings.h"

enum { INPUT, SEPARATOR };
enum { INDICES, VALUES, SHAPE };

static rp_status init(rp_op_context *context) {
  return rp_op_attr_int(context, "maxsplit", context->state);
}

static rp_status infer(rp_op_context *context) {
  RP_TRY(rp_op_expect_rank(context, INPUT, 1));
  RP_TRY(rp_op_expect_rank(context, SEPARATOR, 0));
  return rp_op_set_shape(context, SHAPE, &(rp_shape){1, {2}});
}

static rp_string after(rp_string text, size_t count) {
  return (rp_string){text.data + count, text.size - count};
}

/* The length of the run of white space, or of anything else, that starts the text. */
static size_t run_length(rp_string text, bool of_space) {
  size_t length = 0;
  for (; length < text.size; length++) {
    if (rp_is_ascii_space(text.data[length]) != of_space) break;
  }
  return length;
}

/* For both, a negative `cuts` means no limit, and the last cut leaves the rest as one piece. */
static rp_status split_at_space(rp_op_context *context, rp_string text, int64_t cuts,
                                rp_list *pieces) {
  text = after(text, run_length(text, true));
  for (int64_t made = 0; made != cuts; made++) {
    if (text.size == 0) return RP_OK;
    const rp_string word = {text.data, run_length(text, false)};
    RP_TRY(rp_list_add_string(context, pieces, word));
    text = after(text, word.size);
    text = after(text, run_length(text, true));
  }
  return rp_list_add_string(context, pieces, text);
}

static rp_status split_at(rp_op_context *context, rp_string text, rp_string separator, int64_t cuts,
                          rp_list *pieces) {
  for (int64_t made = 0; made != cuts; made++) {
    const char *found = rp_find_bytes(text, separator);
    if (!found) break;
    const rp_string piece = {text.data, (size_t)(found - text.data)};
    RP_TRY(rp_list_add_string(context, pieces, piece));
    text = after(text, piece.size + separator.size);
  }
  return rp_list_add_string(context, pieces, text);
}

static rp_status write_positions(rp_op_context *context, const size_t *lengths, size_t rows,
                                 size_t total) {
  RP_TRY(rp_op_allocate_output(context, INDICES, &(rp_shape){2, {(int32_t)total, 2}}));
  int64_t *indices = context->outputs[INDICES]->data, *shape = context->outputs[SHAPE]->data;
  shape[0] = (int64_t)rows;
  shape[1] = 0;
  for (size_t row = 0; row < rows; row++) {
    shape[1] = RP_MAX(shape[1], (int64_t)lengths[row]);
    for (size_t column = 0; column < lengths[row]; column++) {
      *indices++ = (int64_t)row;
      *indices++ = (int64_t)column;
    }
  }
  return RP_OK;
}

static rp_status invoke(rp_op_context *context) {
  const int64_t cuts = *(const int64_t *)context->state;
  const rp_string separator = rp_tensor_string(context->inputs[SEPARATOR], 0);
  const size_t rows = rp_count(context->inputs[INPUT]);
  size_t *lengths = rp_op_allocate(context, rows, sizeof *lengths);
  RP_HAVE(lengths);
  rp_list pieces = {0};
  for (size_t row = 0; row < rows; row++) {
    const rp_string text = rp_tensor_string(context->inputs[INPUT], row);
    const size_t before = pieces.count;
    /* Without a cut, leading white space stays too. */
    RP_TRY(separator.size > 0 || cuts == 0 ? split_at(context, text, separator, cuts, &pieces)
                                           : split_at_space(context, text, cuts, &pieces));
    lengths[row] = pieces.count - before;
  }
  RP_TRY(rp_list_output(context, VALUES, &pieces));
  return write_positions(context, lengths, rows, pieces.count);
}

const rp_operator rp_op_string_split_v2 = {
    .op = {.size = sizeof(rp_op),
           .name = "StringSplitV2",
           .attrs = "maxsplit: int = -1",
           .inputs = "input: string; sep: string",
           .outputs = "indices: int64; values: string; shape: int64",
           .state_size = sizeof(int64_t),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .types = RP_T(STRING),
};
