/* The copies that make an Einsum one batched matrix product: of its left operand to [batch, rows,
 * depth], of its right one to [batch, depth, columns], and of the product to the result. An axis
 * has stride 0 in an operand that broadcasts along it, and a diagonal has the sum of two strides.
 */
#include "base/system.h"
#include "ops/array/lowered_moves.h"

enum { INPUT, SHAPES, PART = SHAPES + 2 };
enum { LEFT, RIGHT, RESULT, TERMS };
enum { BATCH, ROWS, DEPTH, COLUMNS };

/* A label is a letter, or below those the position of an axis in the ellipsis, from its end. */
enum { LABELS = 128 };

typedef struct equation {
  uint8_t labels[TERMS][RP_MAX_RANK];
  int ranks[TERMS], ellipsis_rank;
  int32_t lengths[LABELS];
  uint8_t terms[LABELS]; /* a bit for each that has the label */
} equation;

/* `rank` is that of the term's tensor, or negative for the result. */
static rp_status read_term(equation *self, int term, rp_string text, int rank) {
  const char *dots = memchr(text.data, '.', text.size);
  const int64_t letters = (int64_t)text.size - (dots ? 3 : 0);
  const int64_t hidden = rank < 0 ? self->ellipsis_rank : rank - letters;
  RP_CHECK(!dots || (text.data + text.size - dots >= 3 && memcmp(dots, "...", 3) == 0),
           "the equation has a dot that is no ellipsis");
  RP_CHECK(dots ? hidden >= 0 : hidden == 0, "\"%.*s\" does not name every axis once",
           (int)RP_MIN(text.size, 80), text.data);
  RP_SUPPORT(letters + hidden <= RP_MAX_RANK, "the result's rank is above the limit of %d",
             RP_MAX_RANK);
  self->ellipsis_rank = RP_MAX(self->ellipsis_rank, (int)hidden);
  uint8_t *next = self->labels[term];
  for (const char *at = text.data; at < text.data + text.size; at += at == dots ? 3 : 1) {
    RP_CHECK(at == dots || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z'), "a label is not a letter");
    for (int64_t i = hidden; at == dots && i > 0; i--) *next++ = (uint8_t)i;
    if (at != dots) *next++ = (uint8_t)*at;
  }
  self->ranks[term] = (int)(next - self->labels[term]);
  return RP_OK;
}

static rp_status note_labels(equation *self, int term, const rp_shape *shape) {
  for (int axis = 0; axis < self->ranks[term]; axis++) {
    const uint8_t label = self->labels[term][axis];
    int32_t *length = &self->lengths[label];
    if (term == RESULT) {
      RP_CHECK(self->terms[label], "the result's label %c is in no input", label);
      RP_SUPPORT(!(self->terms[label] >> RESULT), "the result repeats the label %c", label);
    } else {
      const int32_t own = shape->dims[axis];
      const bool broadcasts = label <= RP_MAX_RANK && (own == 1 || *length == 1);
      RP_CHECK(!self->terms[label] || *length == own || broadcasts,
               "axis %d of input %d has length %d, but must have %d", axis, term, own, *length);
      if (!self->terms[label] || own != 1) *length = own;
    }
    self->terms[label] |= (uint8_t)(1 << term);
  }
  return RP_OK;
}

/* The right operand of an equation with one input is a scalar. */
static rp_status read_equation(rp_op_context *context, const rp_shape *shapes, equation *self) {
  rp_string text;
  RP_TRY(rp_op_attr_string(context, "equation", &text));
  const char *arrow = rp_find_bytes(text, (rp_string){"->", 2});
  RP_CHECK(arrow, "the equation has no \"->\"");
  const char *comma = memchr(text.data, ',', (size_t)(arrow - text.data));
  const char *starts[] = {text.data, comma ? comma + 1 : arrow, arrow + 2},
             *ends[] = {comma ? comma : arrow, arrow, text.data + text.size};
  for (int term = 0; term < TERMS; term++) {
    RP_TRY(read_term(self, term, (rp_string){starts[term], (size_t)(ends[term] - starts[term])},
                     term == RESULT ? -1 : shapes[term].rank));
    RP_TRY(note_labels(self, term, &shapes[term == RIGHT]));
  }
  return RP_OK;
}

/* Lists the labels of three groups in turn, and gives the groups' sizes as a shape. */
static rp_status list_labels(const equation *self, const int *groups, uint8_t *labels,
                             rp_shape *each, rp_shape *grouped) {
  static const int group_of[1 << TERMS] = {-1, DEPTH, DEPTH, DEPTH, -1, ROWS, COLUMNS, BATCH};
  *each = *grouped = (rp_shape){0};
  for (int i = 0; i < 3; i++) {
    const int first = each->rank;
    for (int label = 0; label < LABELS; label++) {
      if (group_of[self->terms[label]] != groups[i] || self->lengths[label] == 1) continue;
      RP_TRY(rp_shape_append(each, self->lengths[label]));
      labels[each->rank - 1] = (uint8_t)label;
    }
    RP_TRY(rp_shape_check(each));
    RP_TRY(rp_shape_append(grouped, (int64_t)rp_shape_span(each, first, each->rank)));
  }
  return RP_OK;
}

static void plan_copy(rp_op_context *context, const uint8_t *from_labels, const rp_shape *from,
                      const uint8_t *to_labels, const rp_shape *to) {
  size_t dense[RP_MAX_RANK], strides[RP_MAX_RANK] = {0};
  rp_dense_strides(from, dense);
  for (int axis = 0; axis < to->rank; axis++) {
    for (int i = 0; i < from->rank; i++)
      strides[axis] += from_labels[i] == to_labels[axis] && from->dims[i] > 1 ? dense[i] : 0;
  }
  rp_plan_gathering(context->state, context->inputs[INPUT]->type, to, strides);
}

static rp_status infer(rp_op_context *context) {
  static const int groups[TERMS][3] = {
      {BATCH, ROWS, DEPTH}, {BATCH, DEPTH, COLUMNS}, {BATCH, ROWS, COLUMNS}};
  const rp_shape *input = &context->inputs[INPUT]->shape;
  rp_shape shapes[2], each, grouped, result = {0};
  equation all = {0};
  uint8_t labels[RP_MAX_RANK];
  int64_t part;
  for (int i = 0; i < 2; i++)
    RP_TRY(rp_read_shape(context->inputs[SHAPES + i], "a shape", &shapes[i]));
  RP_TRY(rp_read_scalar(context->inputs[PART], "the part", &part));
  RP_CHECK(part >= LEFT && part <= RESULT, "there is no part %lld", (long long)part);
  RP_TRY(read_equation(context, shapes, &all));
  RP_TRY(list_labels(&all, groups[part], labels, &each, &grouped));
  RP_CHECK(rp_shape_equal(input, part == RESULT ? &grouped : &shapes[part]),
           "the input %s does not have the stated shape", RP_SHAPE_TEXT(input));
  if (part != RESULT) {
    plan_copy(context, all.labels[part], input, labels, &each);
    return rp_op_set_shape(context, 0, &grouped);
  }
  for (; result.rank < all.ranks[RESULT]; result.rank++)
    result.dims[result.rank] = all.lengths[all.labels[RESULT][result.rank]];
  plan_copy(context, labels, &each, all.labels[RESULT], &result);
  return rp_op_set_shape(context, 0, &result);
}

const rp_operator rp_op_einsum_layout = {
    .op = {.name = "Redpoll>EinsumLayout",
           .attrs = "equation: string; T: type",
           .inputs = "input: T; left_shape: int32; right_shape: int32; part: int32",
           .outputs = "output: T",
           .state_size = sizeof(rp_strided_copy),
           .infer = infer,
           .invoke = rp_invoke_copy},
    .lower = rp_lower_planned_copy,
    .types = RP_PLAIN_TYPES,
    .shape_inputs = RP_INPUT(SHAPES) | RP_INPUT(SHAPES + 1) | RP_INPUT(PART),
    .notes = "For the formula of Einsum: arranges an operand or the result of a matrix product.",
};
