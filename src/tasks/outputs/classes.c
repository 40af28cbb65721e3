/* Outputs that have a score for each class. */
#include "tasks/elements.h"
#include "tasks/outputs/answers.h"

enum { USUAL_TOP = 5 };

/* A batch has one row for each sample, and a sound one for each frame. */
static bool is_rows_of_scores(const rp_tensor *tensor) {
  const rp_shape *shape = &tensor->shape;
  if (!rp_holds_plain_numbers(tensor->type) || shape->rank < 1 || rp_shape_count(shape) == 0)
    return false;
  for (int axis = 1; axis < shape->rank - 1; axis++) {
    if (shape->dims[axis] != 1) return false;
  }
  return true;
}

static bool is_probability(const rp_task *task, int output) {
  const char *op = task->outputs[output].producer;
  return strcmp(op, "SOFTMAX") == 0 || strcmp(op, "LOGISTIC") == 0;
}

/* The options mean the output that the model itself marks as classes, or else its first. */
static bool is_asked_for(const rp_task *task, int output) {
  const rp_task_options *given = &task->settings.given;
  if (!given->labels.data && !given->top && given->kind != RP_KIND_CLASSES) return false;
  for (int i = 0; i < task->network->output_count; i++) {
    if (rp_has_own_labels(task, i) || is_probability(task, i)) return i == output;
  }
  return output == 0;
}

rp_status rp_answer_classes(rp_task *task, int output, int rows, rp_result **results) {
  const rp_output_state *state = &task->outputs[output];
  const float threshold =
      rp_choose_threshold(task, &task->network->outputs[output].metadata, -INFINITY);
  const size_t most = RP_MIN(rp_choose_top(task, USUAL_TOP), state->length);
  rp_result *all = *results = rp_arena_take(&task->results, (size_t)rows, most * sizeof *all);
  RP_HAVE(all);
  size_t total = 0;
  for (int row = 0; row < rows; row++) {
    size_t count = state->length;
    const rp_ranked *ranked = rp_rank(task, state->vector + (size_t)row * count, &count, threshold);
    RP_HAVE(ranked);
    for (size_t i = 0; i < count && i < most; i++)
      all[total++] = (rp_result){row, ranked[i].index, rp_label_of(&state->labels, ranked[i].index),
                                 .score = ranked[i].score};
  }
  rp_answer *answer = rp_add_answer(task, RP_KIND_CLASSES, output);
  answer->rows = rows;
  return rp_set_results(task, answer, all, total);
}

rp_status rp_read_classes(rp_task *task, int output) {
  rp_output_state *state = &task->outputs[output];
  const rp_tensor *tensor = &state->view;
  if (!is_rows_of_scores(tensor)) return RP_OK;
  const size_t classes = (size_t)tensor->shape.dims[tensor->shape.rank - 1],
               count = rp_shape_count(&tensor->shape);
  const bool is_chosen = is_asked_for(task, output);
  if (!is_chosen && !rp_has_own_labels(task, output) &&
      !(is_probability(task, output) && rp_has_media(task) && classes > 1))
    return RP_OK;
  if (is_chosen || !task->settings.given.labels.data)
    RP_TRY(rp_load_labels(task, output, classes, false));
  RP_TRY(rp_load_calibration(task, output, classes));
  if (!state->labels.count)
    rp_note(&task->settings, "the model has no names for its classes (see %s)",
            rp_option_name(&task->settings, RP_OPTION_LABELS));

  const size_t kept = task->has_window ? classes : count, averaged = count / kept;
  const float *values = rp_values_of(tensor, &task->results);
  float *scores = rp_arena_take(&task->results, kept, sizeof *scores);
  RP_HAVE(values && scores);
  for (size_t i = 0; i < count; i++)
    scores[i % kept] +=
        rp_calibrated(&state->calibration, i % classes, values[i]) / (float)averaged;
  state->vector_kind = RP_KIND_CLASSES;
  state->vector = scores;
  state->length = classes;
  rp_result *results;
  return rp_answer_classes(task, output, (int)(kept / classes), &results);
}
