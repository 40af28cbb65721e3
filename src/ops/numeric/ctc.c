/* The decoders of connectionist temporal classification, after Graves, "Supervised sequence
 * labelling with recurrent neural networks". The logits are [time, batch, classes], and each path
 * comes out as a sparse matrix with a row for each sequence. */
#include <math.h>

#include "ops/portable/portable.h"

enum { LOGITS, LENGTHS };

static rp_status infer(rp_op_context *context) {
  const rp_tensor *logits = context->inputs[LOGITS];
  RP_TRY(rp_op_expect_rank(context, LOGITS, 3));
  RP_TRY(rp_op_expect_rank(context, LENGTHS, 1));
  const int32_t batch = logits->shape.dims[1], paths = context->output_count / 3;
  RP_OP_CHECK(context, logits->shape.dims[2] > 0, "the logits have no classes");
  RP_OP_CHECK(context, context->inputs[LENGTHS]->shape.dims[0] == batch,
              "there are %d sequences, but %d lengths", batch,
              context->inputs[LENGTHS]->shape.dims[0]);
  return rp_op_set_shape(context, 3 * paths, &(rp_shape){2, {batch, paths}});
}

static rp_status read_length(rp_op_context *context, size_t sequence, size_t *length) {
  const int64_t stored = rp_integer_at(context->inputs[LENGTHS], sequence);
  RP_OP_CHECK(context, stored >= 0 && stored <= context->inputs[LOGITS]->shape.dims[0],
              "sequence %zu has length %lld, but there are %d steps", sequence, (long long)stored,
              context->inputs[LOGITS]->shape.dims[0]);
  *length = (size_t)stored;
  return RP_OK;
}

static double logit_at(const rp_op_context *context, size_t time, size_t sequence, size_t label) {
  const rp_tensor *logits = context->inputs[LOGITS];
  return rp_real_at(
      logits,
      (time * (size_t)logits->shape.dims[1] + sequence) * (size_t)logits->shape.dims[2] + label);
}

static size_t best_label(const rp_op_context *context, size_t time, size_t sequence) {
  size_t best = 0;
  for (size_t label = 1; label < (size_t)context->inputs[LOGITS]->shape.dims[2]; label++) {
    if (logit_at(context, time, sequence, label) > logit_at(context, time, sequence, best))
      best = label;
  }
  return best;
}

typedef struct decoded {
  rp_list indices, labels;
  int64_t longest;
} decoded;

static rp_status add_label(rp_op_context *context, decoded *path, size_t sequence, int64_t position,
                           int64_t label) {
  path->longest = RP_MAX(path->longest, position + 1);
  RP_TRY(rp_list_extend(context, &path->indices, (int64_t[]){(int64_t)sequence, position}, 2,
                        sizeof(int64_t)));
  return rp_list_add_int64(context, &path->labels, label);
}

static rp_status write_path(rp_op_context *context, int index, const decoded *path) {
  const int paths = context->output_count / 3;
  RP_TRY(rp_op_allocate_output(context, index, &(rp_shape){2, {(int32_t)path->labels.count, 2}}));
  if (path->labels.count)
    memcpy(context->outputs[index]->data, path->indices.items, context->outputs[index]->bytes);
  RP_TRY(rp_list_output(context, paths + index, &path->labels));
  return rp_op_fill_vector(context, 2 * paths + index,
                           (int64_t[]){context->inputs[LOGITS]->shape.dims[1], path->longest}, 2);
}

static rp_status invoke_greedy(rp_op_context *context) {
  const int32_t classes = context->inputs[LOGITS]->shape.dims[2];
  bool merges;
  int64_t blank;
  RP_TRY(rp_op_attr_bool(context, "merge_repeated", &merges));
  RP_TRY(rp_op_attr_int(context, "blank_index", &blank));
  RP_OP_CHECK(context, blank >= -classes && blank < classes,
              "blank_index is %lld, but there are %d classes", (long long)blank, classes);
  if (blank < 0) blank += classes;
  decoded path = {0};
  for (size_t sequence = 0, length; sequence < rp_count(context->inputs[LENGTHS]); sequence++) {
    RP_TRY(read_length(context, sequence, &length));
    double cost = 0;
    int64_t previous = -1, position = 0;
    for (size_t time = 0; time < length; time++) {
      const int64_t label = (int64_t)best_label(context, time, sequence);
      cost -= logit_at(context, time, sequence, (size_t)label);
      if (label != blank && !(merges && label == previous))
        RP_TRY(add_label(context, &path, sequence, position++, label));
      previous = label;
    }
    rp_set_real(context->outputs[3], sequence, cost);
  }
  return write_path(context, 0, &path);
}

/* ---- Prefix beam search. The blank is the last class. ---- */

/* Logarithms of the chances that the steps so far spell a prefix and end in a blank, or in its
 * label. */
typedef struct chances {
  double blank, label, total;
} chances;

static const chances none = {-INFINITY, -INFINITY, -INFINITY};

typedef struct prefix {
  struct prefix *parent, *first_child, *sibling;
  size_t label;
  chances before, now; /* `now` is none unless it is in the beam */
} prefix;

typedef struct search {
  rp_op_context *context;
  size_t width, count, blank;
  prefix **beam, **earlier; /* the likeliest first */
  prefix **children;        /* by label, of the prefix at hand */
  double *scores;           /* the step's log-softmax */
} search;

static double add_chances(double a, double b) {
  const double larger = fmax(a, b);
  return isinf(larger) ? larger : larger + log1p(exp(fmin(a, b) - larger));
}

static bool is_likely(const search *self, double total) {
  return total > -INFINITY &&
         (self->count < self->width || total > self->beam[self->count - 1]->now.total);
}

static void enter(search *self, prefix *entry) {
  if (self->count == self->width) self->beam[--self->count]->now = none;
  size_t at = self->count++;
  for (; at > 0 && self->beam[at - 1]->now.total < entry->now.total; at--)
    self->beam[at] = self->beam[at - 1];
  self->beam[at] = entry;
}

/* A repeated label counts twice only across a blank. */
static double chance_before(const prefix *parent, size_t label) {
  return label == parent->label ? parent->before.blank : parent->before.total;
}

static rp_status extend(search *self, prefix *parent) {
  memset(self->children, 0, self->blank * sizeof(prefix *));
  for (prefix *child = parent->first_child; child; child = child->sibling)
    self->children[child->label] = child;
  for (size_t label = 0; label < self->blank; label++) {
    prefix *child = self->children[label];
    const double total = self->scores[label] + chance_before(parent, label);
    if (child && child->now.total != -INFINITY) continue;
    if (!is_likely(self, total)) {
      if (child) child->before = none;
      continue;
    }
    if (!child) {
      child = rp_op_allocate(self->context, 1, sizeof *child);
      RP_HAVE(child);
      *child = (prefix){parent, NULL, parent->first_child, label, none, none};
      parent->first_child = child;
    }
    child->now = (chances){-INFINITY, total, total};
    enter(self, child);
  }
  return RP_OK;
}

static rp_status step(search *self, size_t time, size_t sequence) {
  double all = -INFINITY;
  for (size_t label = 0; label <= self->blank; label++)
    all = add_chances(all, self->scores[label] = logit_at(self->context, time, sequence, label));
  for (size_t label = 0; label <= self->blank; label++) self->scores[label] -= all;
  const size_t count = self->count;
  memcpy(self->earlier, self->beam, count * sizeof(prefix *));
  self->count = 0;
  for (size_t i = 0; i < count; i++) self->earlier[i]->before = self->earlier[i]->now;
  for (size_t i = 0; i < count; i++) {
    prefix *each = self->earlier[i];
    if (each->parent && each->parent->now.total != -INFINITY)
      each->now.label = add_chances(each->now.label, chance_before(each->parent, each->label));
    if (each->parent) each->now.label += self->scores[each->label];
    each->now.blank = each->before.total + self->scores[self->blank];
    each->now.total = add_chances(each->now.blank, each->now.label);
    enter(self, each);
  }
  for (size_t i = 0; i < count; i++) {
    if (is_likely(self, self->earlier[i]->before.total)) RP_TRY(extend(self, self->earlier[i]));
  }
  return RP_OK;
}

static rp_status add_prefix(rp_op_context *context, const prefix *last, bool merges,
                            size_t sequence, decoded *path) {
  rp_list reversed = {0};
  for (; last->parent; last = last->parent) {
    if (!merges || last->label != last->parent->label)
      RP_TRY(rp_list_add_int64(context, &reversed, (int64_t)last->label));
  }
  for (size_t i = 0; i < reversed.count; i++)
    RP_TRY(add_label(context, path, sequence, (int64_t)i,
                     ((const int64_t *)reversed.items)[reversed.count - 1 - i]));
  return RP_OK;
}

static rp_status invoke_beam_search(rp_op_context *context) {
  const size_t paths = (size_t)context->output_count / 3,
               classes = (size_t)context->inputs[LOGITS]->shape.dims[2];
  bool merges;
  int64_t width;
  RP_TRY(rp_op_attr_bool(context, "merge_repeated", &merges));
  RP_TRY(rp_op_attr_int(context, "beam_width", &width));
  RP_OP_CHECK(context, width <= 1 << 20, "beam_width is %lld, above the limit of %d",
              (long long)width, 1 << 20);
  prefix **lists = rp_op_allocate(context, 2 * (size_t)width + classes, sizeof(prefix *));
  search self = {context, (size_t)width, 0, classes - 1,
                 .scores = rp_op_allocate(context, classes, sizeof(double))};
  decoded *found = rp_op_allocate(context, paths, sizeof *found);
  RP_HAVE(lists && self.scores && found);
  self.beam = lists;
  self.earlier = lists + width;
  self.children = lists + 2 * width;
  for (size_t sequence = 0, length; sequence < rp_count(context->inputs[LENGTHS]); sequence++) {
    prefix empty = {.label = self.blank, .now = {0, -INFINITY, 0}};
    RP_TRY(read_length(context, sequence, &length));
    self.count = 0;
    enter(&self, &empty);
    for (size_t time = 0; time < length && !rp_op_must_stop(context); time++)
      RP_TRY(step(&self, time, sequence));
    RP_OP_CHECK(context, self.count >= paths, "top_paths is %zu, but the beam holds only %zu",
                paths, self.count);
    for (size_t i = 0; i < paths; i++) {
      RP_TRY(add_prefix(context, self.beam[i], merges, sequence, &found[i]));
      rp_set_real(context->outputs[3 * paths], sequence * paths + i, self.beam[i]->now.total);
    }
  }
  for (size_t i = 0; i < paths; i++) RP_TRY(write_path(context, (int)i, &found[i]));
  return RP_OK;
}

#define DECODER(op_name, more_attrs, each, callback)                                              \
  {                                                                                               \
    .op = {.size = sizeof(rp_op),                                                                 \
           .name = (op_name),                                                                     \
           .attrs = "T: {float, double}; " more_attrs,                                            \
           .inputs = "inputs: T; sequence_length: int32",                                         \
           .outputs = "decoded_indices: " each "; decoded_values: " each "; decoded_shape: " each \
                      "; log_probability: T",                                                     \
           .infer = infer,                                                                        \
           .invoke = (callback)},                                                                 \
    .types = RP_T(FLOAT32) | RP_T(FLOAT64)                                                        \
  }

const rp_operator rp_op_ctc_greedy_decoder =
    DECODER("CTCGreedyDecoder", "merge_repeated: bool = false; blank_index: int = -1", "int64",
            invoke_greedy);
const rp_operator rp_op_ctc_beam_search_decoder =
    DECODER("CTCBeamSearchDecoder",
            "beam_width: int >= 1; top_paths: int >= 1; merge_repeated: bool = true",
            "top_paths * int64", invoke_beam_search);
