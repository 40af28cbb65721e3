/* Outputs that have a score for each class. */
#include <math.h>

#include "../elements.h"
#include "readings.h"

enum { USUAL_TOP = 5 };

/* A batch has one row for each sample, and a sound one for each window or frame. */
static bool is_rows_of_scores(const rp_tensor *tensor, size_t windows) {
  const rp_shape *shape = &tensor->shape;
  if (!holds_plain_numbers(tensor->type) || shape->rank < 1 + (windows > 1) ||
      rp_shape_count(shape) == 0)
    return false;
  for (int axis = 1 + (windows > 1); axis < shape->rank - 1; axis++) {
    if (shape->dims[axis] != 1) return false;
  }
  return true;
}

/* --labels names the output that the model itself marks as classes, or else its first. */
static bool is_for_given_labels(const reading *in, int output) {
  for (int i = 0; i < in->roles->count; i++) {
    const output_role *role = &in->roles->each[i];
    if (role->notes.label_file || role->is_probability) return i == output;
  }
  return output == 0;
}

static bool has_sound(const session *opened) {
  for (int i = 0; i < opened->inputs.count; i++) {
    if (opened->sources[i].kind == AUDIO) return true;
  }
  return false;
}

exit_code read_classes(const reading *in, int output, answer *result) {
  const rp_tensor *scores = result->tensor;
  output_role *role = &in->roles->each[output];
  const settings *chosen = in->opened->chosen;
  if (!is_rows_of_scores(scores, in->outputs->windows)) return SUCCESS;
  const size_t classes = (size_t)scores->shape.dims[scores->shape.rank - 1];
  const bool is_asked_for = (chosen->labels || chosen->top) && is_for_given_labels(in, output);
  if (!is_asked_for && !role->notes.label_file &&
      !(role->is_probability && in->has_media && classes > 1))
    return SUCCESS;
  if (is_asked_for || !chosen->labels) TRY(load_labels(in->opened, role, classes));
  TRY(load_calibration(in->opened, role, classes));
  if (!role->names.classes) note("the model has no names for its classes (see --labels)");

  const size_t count = rp_shape_count(&scores->shape);
  result->kind = CLASSES;
  result->rows = has_sound(in->opened) ? 1 : count / classes;
  const size_t averaged = count / classes / result->rows;
  if (averaged > 1) note("scores are means over the windows of the sound");
  result->findings = allocate(result->rows, classes * sizeof(finding));
  if (!result->findings) return SYSTEM_FAILURE;
  for (size_t row = 0; row < result->rows; row++) {
    finding *all = result->findings + result->count;
    for (size_t i = 0; i < classes; i++) {
      all[i] = (finding){.row = row, .class_index = i, .label = label_of(&role->names, i)};
      for (size_t part = 0; part < averaged; part++)
        all[i].score += calibrated(&role->curves, &role->notes, i,
                                   value_at(scores, (row + part) * classes + i)) /
                        (double)averaged;
    }
    result->count += rank_findings(in, &role->notes, -INFINITY, USUAL_TOP, all, classes);
  }
  return SUCCESS;
}
