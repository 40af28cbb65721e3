/* The boxes, classes and scores of a detector. */
#include <math.h>

#include "../elements.h"
#include "readings.h"

static const double usual_threshold = 0.5;

static void read_box(const reading *in, const rp_tensor *boxes, const tensor_notes *notes,
                     size_t index, double box[4]) {
  for (int i = 0; i < 4; i++)
    box[i] =
        value_at(boxes, 4 * index + (size_t)(notes->content == BOXES ? notes->box_order[i] : i));
  for (int axis = 0; axis < 2; axis++) {
    if (notes->form == CENTRE) box[axis] -= box[axis + 2] / 2;
    if (notes->form == CENTRE || notes->form == UPPER_LEFT) box[axis + 2] += box[axis];
  }
  for (int i = 0; in->picture && i < 4; i++) {
    const int seen = i % 2 ? in->picture->size.height : in->picture->size.width;
    const int whole = i % 2 ? in->picture->original.height : in->picture->original.width;
    box[i] = whole * fmin(fmax(notes->is_in_pixels ? box[i] / seen : box[i], 0), 1);
  }
}

exit_code read_detections(const reading *in, answer *result) {
  const int *parts = in->roles->detector;
  const rp_tensor *tensors = in->outputs->tensors, *boxes = &tensors[parts[BOX_PART]],
                  *classes = &tensors[parts[CLASS_PART]], *scores = &tensors[parts[SCORE_PART]],
                  *found = parts[COUNT_PART] >= 0 ? &tensors[parts[COUNT_PART]] : NULL;
  size_t count = rp_shape_count(&scores->shape);
  if (!holds_plain_numbers(boxes->type) || !holds_plain_numbers(classes->type) ||
      !holds_plain_numbers(scores->type) || rp_shape_count(&boxes->shape) != 4 * count ||
      rp_shape_count(&classes->shape) != count ||
      (found && (!holds_plain_numbers(found->type) || rp_shape_count(&found->shape) != 1)))
    return SUCCESS;
  if (found) count = (size_t)fmin(fmax(value_at(found, 0), 0), (double)count);
  output_role *roles = in->roles->each, *named = &roles[parts[CLASS_PART]];
  output_role *scored = &roles[parts[SCORE_PART]];
  TRY(load_labels(in->opened, named, named->class_count));
  TRY(load_calibration(in->opened, scored, named->class_count));
  if (!named->names.classes) note("the model has no names for its classes (see --labels)");

  *result = (answer){
      .kind = DETECTIONS, .tensor = boxes, .findings = allocate(count, sizeof(finding)), .rows = 1};
  if (!result->findings) return SYSTEM_FAILURE;
  for (size_t i = 0; i < count; i++) {
    finding *each = &result->findings[i];
    each->class_index = (size_t)fmin(fmax(round(value_at(classes, i)), 0), INT32_MAX);
    each->label = label_of(&named->names, each->class_index);
    each->score =
        calibrated(&scored->curves, &scored->notes, each->class_index, value_at(scores, i));
    read_box(in, boxes, &roles[parts[BOX_PART]].notes, i, each->box);
  }
  result->count =
      rank_findings(in, &scored->notes, usual_threshold, count, result->findings, count);
  return SUCCESS;
}
