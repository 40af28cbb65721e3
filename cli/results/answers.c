#include <math.h>
#include <stdlib.h>

#include "readings.h"

/* NaN goes last. */
static int compare_findings(const void *left, const void *right) {
  const finding *a = left, *b = right;
  if (a->score > b->score || a->score < b->score) return a->score > b->score ? -1 : 1;
  if (!isnan(a->score) != !isnan(b->score)) return isnan(a->score) ? 1 : -1;
  return (a->class_index > b->class_index) - (a->class_index < b->class_index);
}

size_t rank_findings(const reading *in, const tensor_notes *notes, double threshold, size_t most,
                     finding *findings, size_t count) {
  const settings *chosen = in->opened->chosen;
  if (notes->has_threshold) threshold = notes->threshold;
  if (!isnan(chosen->threshold)) threshold = chosen->threshold;
  if (chosen->top) most = (size_t)chosen->top;
  qsort(findings, count, sizeof *findings, compare_findings);
  size_t shown = 0;
  while (shown < count && shown < most && !(findings[shown].score < threshold)) shown++;
  return shown;
}

static exit_code read_outputs(const reading *in, answer_list *answers) {
  const bool is_raw = in->opened->chosen->is_raw;
  answer *first = answers->items;
  if (!is_raw && in->roles->detector[BOX_PART] >= 0) {
    answers->count = 1;
    TRY(read_detections(in, first));
  }
  const bool has_detections = first->kind == DETECTIONS;
  answers->count = has_detections;
  for (int i = 0; i < in->outputs->count; i++) {
    if (has_detections && in->roles->each[i].detector_part != NO_PART) continue;
    answer *next = &answers->items[answers->count++];
    next->tensor = &in->outputs->tensors[i];
    if (is_raw || has_detections) continue;
    TRY(read_mask(in, i, next));
    if (next->kind == TENSOR) TRY(read_classes(in, i, next));
  }
  return SUCCESS;
}

exit_code interpret(session *opened, output_roles *roles, const output_list *outputs,
                    answer_list *answers) {
  reading in = {opened, roles, outputs, NULL, false};
  for (int i = opened->inputs.count - 1; i >= 0; i--) {
    if (opened->sources[i].kind == PICTURE) in.picture = &opened->sources[i];
    in.has_media |= opened->sources[i].kind > ARRAY;
  }
  *answers = (answer_list){allocate((size_t)outputs->count, sizeof(answer)), 0, in.picture};
  if (!answers->items) return SYSTEM_FAILURE;
  TRY(read_outputs(&in, answers));
  bool has_classes = false;
  for (int i = 0; i < answers->count; i++) has_classes |= answers->items[i].kind != TENSOR;
  if (opened->chosen->labels && !opened->chosen->is_raw && !has_classes)
    return FAIL(BAD_USAGE,
                "--labels has no effect: no output is a list of scores, boxes or a mask");
  return SUCCESS;
}

void release_answers(answer_list *answers) {
  for (int i = 0; i < answers->count; i++) {
    free(answers->items[i].findings);
    free(answers->items[i].mask);
  }
  free(answers->items);
}
