/* Detectors that give boxes, classes and scores after their own suppression: SSD and EfficientDet.
 */
#include "format/flexbuffer.h"
#include "tasks/elements.h"
#include "tasks/families/families.h"
#include "text/text_file.h"

/* In the order of TFLite_Detection_PostProcess's results. */
enum { BOXES, CLASSES, SCORES, COUNT, PARTS, NONE = -1 };

typedef struct detector {
  int parts[PARTS];     /* the output with each; only the count may be missing */
  int described[PARTS]; /* the output whose metadata speaks of each */
  rp_tensor_metadata boxes;
  size_t class_count;
} detector;

/* Without the background, which a detector's classes leave out. */
static size_t count_classes(const rp_stored_node *node) {
  rp_arena memory = {0};
  rp_attr_value value;
  const bool is_given =
      rp_flex_find(node->custom_options, rp_string_from("num_classes"), &memory, &value) == RP_OK &&
      value.form == RP_VALUE_SINGLE && value.items->kind == RP_ATTR_INT && value.items->integer > 0;
  const size_t count = is_given ? (size_t)RP_MIN(value.items->integer, INT32_MAX) : 0;
  rp_arena_release(&memory);
  return count;
}

static int part_by_metadata(const rp_tensor_metadata *metadata) {
  static const char *const names[] = {"location", "category", "score", "number of detections"};
  if (metadata->content == RP_BOXES) return BOXES;
  for (int part = 0; metadata->name && part < PARTS; part++) {
    if (strcmp(metadata->name, names[part]) == 0) return part;
  }
  return NONE;
}

static bool is_complete(const int parts[PARTS]) {
  return parts[BOXES] != NONE && parts[CLASSES] != NONE && parts[SCORES] != NONE;
}

/* Converters order a detector's outputs in two ways, and metadata often describes the wrong one. So
 * the operator decides which output is which, and metadata entries are matched by name. */
static rp_status recognize(rp_task *task) {
  const rp_network *network = task->network;
  detector found = {
      .parts = {NONE, NONE, NONE, NONE},
      .described = {NONE, NONE, NONE, NONE},
      .boxes = {.content = RP_BOXES, .form = RP_BOUNDARIES, .box_order = {1, 0, 3, 2}}};
  for (int i = network->output_count - 1, result; i >= 0; i--) {
    const rp_stored_node node =
        rp_find_producer(network->model, network->subgraph, network->outputs[i].number, &result);
    if (strcmp(node.op, "TFLite_Detection_PostProcess") == 0 && result < PARTS) {
      found.parts[result] = i;
      found.class_count = count_classes(&node);
    }
    const int part = part_by_metadata(&network->outputs[i].metadata);
    if (part != NONE) found.described[part] = i;
  }
  if (is_complete(found.parts)) {
    task->usual_scaling = rp_scaling_to(-1, 1);
  } else if (is_complete(found.described)) {
    memcpy(found.parts, found.described, sizeof found.parts);
    found.boxes = network->outputs[found.parts[BOXES]].metadata;
  } else {
    return RP_OK;
  }
  for (int part = CLASSES; part <= SCORES; part++) {
    if (found.described[part] == NONE ||
        (part == CLASSES && !rp_has_own_labels(task, found.described[part])))
      found.described[part] = found.parts[part];
  }
  detector *self = rp_join_family(task, &rp_ssd_family, sizeof *self);
  RP_HAVE(self);
  *self = found;
  return RP_OK;
}

/* Without a picture, boxes stay in the model's own units. */
static void read_box(const rp_task *task, const rp_tensor_metadata *form, const float *stored,
                     float box[4]) {
  for (int i = 0; i < 4; i++) box[i] = stored[form->content == RP_BOXES ? form->box_order[i] : i];
  for (int axis = 0; axis < 2; axis++) {
    if (form->form == RP_CENTRE) box[axis] -= box[axis + 2] / 2;
    if (form->form == RP_CENTRE || form->form == RP_UPPER_LEFT) box[axis + 2] += box[axis];
  }
  if (task->frame.input < 0) return;
  const float width = form->is_in_pixels ? 1 : (float)task->frame.width,
              height = form->is_in_pixels ? 1 : (float)task->frame.height;
  rp_place_box(&task->frame.place,
               (rp_box){box[1] * height, box[0] * width, box[3] * height, box[2] * width}, box);
  rp_clip_box(task, box);
}

/* Leaves the boxes NULL if the outputs are not those of a detector after all. */
static rp_status read_parts(rp_task *task, const float *values[PARTS], size_t *count) {
  const detector *self = task->family_state;
  *count = rp_shape_count(&task->outputs[self->parts[SCORES]].view.shape);
  const size_t wanted[PARTS] = {4 * *count, *count, *count, 1};
  for (int part = self->parts[COUNT] == NONE ? SCORES : COUNT; part >= BOXES; part--) {
    const rp_tensor *tensor = &task->outputs[self->parts[part]].view;
    if (!rp_holds_plain_numbers(tensor->type) || rp_shape_count(&tensor->shape) != wanted[part])
      return RP_OK;
    RP_HAVE(values[part] = rp_values_of(tensor, &task->results));
  }
  if (values[COUNT]) *count = (size_t)fmin(fmax(*values[COUNT], 0), (double)*count);
  return RP_OK;
}

static int class_at(const float *classes, size_t index) {
  return (int)fmin(fmax(roundf(classes[index]), 0), INT32_MAX);
}

static rp_status read_boxes(rp_task *task) {
  const detector *self = task->family_state;
  const float *values[PARTS] = {0};
  size_t count;
  RP_TRY(read_parts(task, values, &count));
  if (!values[BOXES]) return RP_OK;
  const int named = self->described[CLASSES], scored = self->described[SCORES];
  RP_TRY(rp_load_labels(task, named, self->class_count, true));
  RP_TRY(rp_load_calibration(task, scored, self->class_count));
  if (!task->outputs[named].labels.count)
    rp_note(&task->settings, "the model has no names for its classes (see %s)",
            rp_option_name(&task->settings, RP_OPTION_LABELS));

  float *scores = rp_arena_take(&task->results, count, sizeof *scores);
  rp_result *results = rp_arena_take(&task->results, count, sizeof *results);
  RP_HAVE(scores && results);
  for (size_t i = 0; i < count; i++)
    scores[i] = rp_calibrated(&task->outputs[scored].calibration,
                              (size_t)class_at(values[CLASSES], i), values[SCORES][i]);
  const rp_ranked *ranked =
      rp_rank(task, scores, &count,
              rp_choose_threshold(task, &task->network->outputs[scored].metadata, 0.5F));
  RP_HAVE(ranked);
  count = RP_MIN(count, rp_choose_top(task, count));
  for (size_t i = 0; i < count; i++) {
    const int class_index = class_at(values[CLASSES], (size_t)ranked[i].index);
    results[i] = (rp_result){0, class_index, rp_label_of(&task->outputs[named].labels, class_index),
                             .score = ranked[i].score};
    read_box(task, &self->boxes, values[BOXES] + 4 * (size_t)ranked[i].index, results[i].box);
  }
  for (int part = 0; part < PARTS; part++) {
    if (self->parts[part] != NONE) task->outputs[self->parts[part]].is_read = true;
  }
  return rp_set_results(task, rp_add_answer(task, RP_KIND_DETECTIONS, self->parts[BOXES]), results,
                        count);
}

const rp_family rp_ssd_family = {.recognize = recognize, .read = read_boxes};
