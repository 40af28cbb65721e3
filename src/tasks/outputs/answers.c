#include "tasks/outputs/answers.h"

#include <stdlib.h>

rp_answer *rp_add_answer(rp_task *task, rp_kind kind, int output) {
  rp_output_state *state = &task->outputs[output];
  state->is_read = true;
  if (kind == task->settings.given.kind) rp_use_option(&task->settings, RP_OPTION_KIND);
  rp_answer *answer = &task->answers[task->answer_count++];
  *answer = (rp_answer){kind,
                        state->view.name,
                        &state->view,
                        .rows = 1,
                        .windows = task->has_window,
                        .seconds = task->seconds,
                        .duration = task->duration};
  return answer;
}

rp_status rp_set_results(rp_task *task, rp_answer *answer, const rp_result *results, size_t count) {
  const rp_result **list = (const rp_result **)rp_arena_take(&task->results, count, sizeof(void *));
  RP_HAVE(list);
  for (size_t i = 0; i < count; i++) list[i] = &results[i];
  answer->results = list;
  answer->count = count;
  return RP_OK;
}

float rp_choose_threshold(rp_task *task, const rp_tensor_metadata *metadata, float usual) {
  if (rp_use_option(&task->settings, RP_OPTION_THRESHOLD)) return task->settings.given.threshold;
  return metadata && metadata->has_threshold ? metadata->threshold : usual;
}

size_t rp_choose_top(rp_task *task, size_t usual) {
  return rp_use_option(&task->settings, RP_OPTION_TOP) ? (size_t)task->settings.given.top : usual;
}

bool rp_has_own_labels(const rp_task *task, int output) {
  return task->usual_labels || task->network->outputs[output].metadata.label_file;
}

static rp_status match_file(rp_task *task, rp_string contents, rp_label_use use,
                            rp_labels *labels) {
  rp_names list;
  RP_TRY(rp_read_names(&task->memory, use.file, contents, &list));
  return rp_match_labels(&list, use, &task->settings, &task->memory, labels);
}

static rp_status load_own_labels(rp_task *task, const rp_tensor_metadata *metadata,
                                 rp_label_use use, rp_labels *labels) {
  use.is_packed = true;
  use.file = task->usual_labels ? "the model's list" : metadata->label_file;
  if (task->usual_labels)
    return rp_match_labels(task->usual_labels, use, &task->settings, &task->memory, labels);
  rp_string contents;
  RP_TRY(rp_read_packed_file(task->network, use.file, &task->memory, &contents));
  return match_file(task, contents, use, labels);
}

rp_status rp_load_labels(rp_task *task, int output, size_t class_count, bool is_for_boxes) {
  rp_settings *settings = &task->settings;
  rp_output_state *state = &task->outputs[output];
  const rp_tensor_metadata *metadata = &task->network->outputs[output].metadata;
  const rp_label_use use = {settings->given.labels_name, class_count, .is_for_boxes = is_for_boxes};
  if (state->has_tried_labels) return RP_OK;
  if (rp_use_option(settings, RP_OPTION_LABELS)) {
    RP_TRY(
        rp_blame(RP_CAUSE_OPTION, match_file(task, settings->given.labels, use, &state->labels)));
  } else if (rp_has_own_labels(task, output)) {
    if (rp_use_option(settings, RP_OPTION_LOCALE) && !metadata->has_locale)
      return RP_BAD_OPTION("the model has no labels in the locale %s; it has %s",
                           settings->given.locale,
                           *metadata->locales ? metadata->locales : "none in any");
    const rp_status status = load_own_labels(task, metadata, use, &state->labels);
    if (status == RP_OUT_OF_MEMORY) return status;
    if (status != RP_OK)
      rp_note(settings, "%s; going on without the model's labels (see %s)", rp_error_message(),
              rp_option_name(settings, RP_OPTION_LABELS));
  }
  state->has_tried_labels = true;
  return RP_OK;
}

rp_status rp_load_calibration(rp_task *task, int output, size_t class_count) {
  const rp_tensor_metadata *metadata = &task->network->outputs[output].metadata;
  rp_calibration *calibration = &task->outputs[output].calibration;
  if (!metadata->has_calibration || calibration->curves) return RP_OK;
  if (!metadata->calibration_file)
    return RP_BAD_MODEL("the metadata asks for score calibration, but names no file");
  *calibration = (rp_calibration){.transformation = metadata->transformation,
                                  .default_score = metadata->default_score};
  rp_string text;
  RP_TRY(rp_blame(RP_CAUSE_MODEL, rp_read_packed_file(task->network, metadata->calibration_file,
                                                      &task->memory, &text)));
  const rp_status status = rp_read_calibration(text, class_count, &task->memory, calibration);
  if (status != RP_OK) rp_error_prefix("%s: ", metadata->calibration_file);
  return rp_blame(RP_CAUSE_MODEL, status);
}

static int compare_ranked(const void *left, const void *right) {
  const rp_ranked *a = left, *b = right;
  if (a->score > b->score || a->score < b->score) return a->score > b->score ? -1 : 1;
  if (!isnan(a->score) != !isnan(b->score)) return isnan(a->score) ? 1 : -1;
  return (a->index > b->index) - (a->index < b->index);
}

rp_ranked *rp_rank(rp_task *task, const float *scores, size_t *count, float threshold) {
  rp_ranked *ranked = rp_arena_take(&task->results, *count, sizeof *ranked);
  if (!ranked) return NULL;
  size_t kept = 0;
  for (size_t i = 0; i < *count; i++) {
    if (!(scores[i] < threshold)) ranked[kept++] = (rp_ranked){scores[i], (int)i};
  }
  qsort(ranked, kept, sizeof *ranked, compare_ranked);
  *count = kept;
  return ranked;
}
