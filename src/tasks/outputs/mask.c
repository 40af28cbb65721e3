/* Outputs that give each pixel a class. */
#include "tasks/elements.h"
#include "tasks/outputs/answers.h"

enum { MOST_CLASSES = UINT16_MAX + 1 };

typedef struct mask {
  int width, height;
  size_t pixels, channels, pixel_stride, channel_stride;
  bool holds_classes; /* rather than scores */
  rp_mask_form activation;
  const float *values;
} mask;

static bool is_size(const int32_t *dims, const rp_frame *frame) {
  return dims[0] == frame->height && dims[1] == frame->width;
}

/* Without labels, only an output of the input's size counts. */
static bool find_layout(const rp_task *task, const rp_tensor *tensor, bool is_expected,
                        mask *found) {
  const int32_t *dims = tensor->shape.dims;
  const int rank = tensor->shape.rank;
  if (!rp_holds_plain_numbers(tensor->type) || rank < 3 || rank > 4 || dims[0] != 1) return false;
  const bool has_planar_input =
      task->network->inputs[task->frame.input].tensor->shape.dims[3] == task->frame.width &&
      task->frame.width > 4;
  const bool is_planar = rank == 4 && !is_size(dims + 1, &task->frame) &&
                         (is_size(dims + 2, &task->frame) || has_planar_input);
  const int32_t *sides = dims + 1 + is_planar;
  const size_t channels = rank == 3 ? 1 : (size_t)dims[is_planar ? 1 : 3],
               pixels = (size_t)sides[0] * (size_t)sides[1];
  *found = (mask){
      sides[1],
      sides[0],
      pixels,
      channels,
      is_planar ? 1 : channels,
      is_planar ? pixels : 1,
      .holds_classes = channels == 1 && !rp_is_floating(tensor->type) && !(tensor->scale > 0)};
  if (channels < 1 || channels > MOST_CLASSES || sides[0] < 2 || sides[1] < 2) return false;
  return is_size(sides, &task->frame) || (is_expected && (rank == 4 || found->holds_classes));
}

static bool has_probabilities(const mask *self) {
  for (size_t i = 0; i < self->pixels * self->channels; i++) {
    if (self->values[i] < -0.01F || self->values[i] > 1.01F) return false;
  }
  return true;
}

static void find_classes(rp_task *task, const mask *self, uint16_t *classes) {
  float threshold =
      self->channels == 1 && !self->holds_classes ? rp_choose_threshold(task, NULL, 0.5F) : 0;
  /* An activation keeps the order of values, so it is enough to undo it on the threshold. */
  if (self->activation == RP_MASK_SIGMOID)
    threshold = threshold <= 0   ? -INFINITY
                : threshold >= 1 ? INFINITY
                                 : logf(threshold / (1 - threshold));
  for (size_t i = 0; i < self->pixels; i++) {
    const float *scores = self->values + i * self->pixel_stride;
    size_t best = self->holds_classes ? (size_t)RP_CLAMP(*scores, 0, UINT16_MAX)
                                      : self->channels == 1 && *scores >= threshold;
    for (size_t c = 1; c < self->channels; c++) {
      if (scores[c * self->channel_stride] > scores[best * self->channel_stride]) best = c;
    }
    classes[i] = (uint16_t)best;
  }
}

static void find_confidences(const mask *self, const uint16_t *classes, float *to) {
  const bool is_softmax = self->activation == RP_MASK_SOFTMAX && self->channels > 1;
  for (size_t i = 0; i < self->pixels; i++, to += self->channels) {
    const float *scores = self->values + i * self->pixel_stride;
    float total = 0;
    for (size_t c = 0; c < self->channels; c++) {
      const float score = scores[c * self->channel_stride];
      total += to[c] = is_softmax ? expf(score - scores[classes[i] * self->channel_stride])
                       : self->activation == RP_MASK_SIGMOID ? rp_sigmoid(score)
                                                             : score;
    }
    for (size_t c = 0; is_softmax && c < self->channels; c++) to[c] /= total;
  }
}

static rp_status count_shares(rp_task *task, int output, const mask *self, rp_answer *answer) {
  size_t count = self->holds_classes ? MOST_CLASSES : RP_MAX(self->channels, 2);
  uint32_t *totals = rp_arena_take(&task->results, count, sizeof *totals);
  float *shares = rp_arena_take(&task->results, count, sizeof *shares);
  RP_HAVE(totals && shares);
  for (size_t i = 0; i < self->pixels; i++) totals[answer->classes[i]]++;
  for (size_t i = 0; i < count; i++) shares[i] = (float)((double)totals[i] / (double)self->pixels);
  const rp_ranked *ranked = rp_rank(task, shares, &count, 0.5F / (float)self->pixels);
  count = RP_MIN(count, rp_choose_top(task, count));
  rp_result *results = rp_arena_take(&task->results, count, sizeof *results);
  RP_HAVE(ranked && results);
  /* A single score, with a single name, is that of class 1. */
  const rp_labels *labels = &task->outputs[output].labels;
  const int unnamed = self->channels == 1 && labels->count == 1;
  for (size_t i = 0; i < count; i++)
    results[i] = (rp_result){0, ranked[i].index, rp_label_of(labels, ranked[i].index - unnamed),
                             .score = ranked[i].score};
  return rp_set_results(task, answer, results, count);
}

static rp_status answer_mask(rp_task *task, int output, const mask *self) {
  RP_TRY(rp_load_labels(task, output, self->channels > 1 ? self->channels : 0, false));
  uint16_t *classes = rp_arena_take(&task->results, self->pixels, sizeof *classes);
  RP_HAVE(classes);
  find_classes(task, self, classes);
  rp_answer *answer = rp_add_answer(task, RP_KIND_MASK, output);
  answer->width = self->width;
  answer->height = self->height;
  answer->classes = classes;
  if (!self->holds_classes && rp_use_option(&task->settings, RP_OPTION_CONFIDENCES)) {
    float *confidences =
        rp_arena_take(&task->results, self->pixels, self->channels * sizeof(float));
    RP_HAVE(confidences);
    find_confidences(self, classes, confidences);
    answer->confidences = confidences;
    answer->length = self->channels;
  }
  return count_shares(task, output, self, answer);
}

rp_status rp_read_mask(rp_task *task, int output) {
  const rp_task_options *given = &task->settings.given;
  const rp_output_state *state = &task->outputs[output];
  const bool is_expected =
      given->kind == RP_KIND_MASK || given->labels.data || rp_has_own_labels(task, output);
  mask self;
  if (task->frame.input < 0 || !find_layout(task, &state->view, is_expected, &self)) return RP_OK;
  self.activation = task->network->outputs[output].metadata.activation;
  if (self.channels == 3 && !is_expected && !self.activation &&
      strcmp(state->producer, "SOFTMAX") != 0)
    return RP_OK;
  RP_HAVE(self.values = rp_values_of(&state->view, &task->results));
  const bool has_unit =
      self.activation || self.holds_classes || (self.channels == 1 && given->has_threshold);
  if (!has_unit && !has_probabilities(&self)) {
    self.activation = self.channels == 1 ? RP_MASK_SIGMOID : RP_MASK_SOFTMAX;
    if (self.channels == 1 && !is_expected) {
      rp_note(&task->settings,
              "output \"%s\" leaves 0 to 1, and may be a depth map or a mask's logits (see %s)",
              state->view.name, rp_option_name(&task->settings, RP_OPTION_KIND));
      return RP_OK;
    }
  }
  return answer_mask(task, output, &self);
}
