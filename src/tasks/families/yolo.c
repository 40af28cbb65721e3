/* Ultralytics' YOLO. A prediction is one of these, followed by any mask weights or keypoints:
 *   v5            centre, size, objectness, a score for each class
 *   v8 and 11     centre, size, a score for each class
 *   end to end    corners, score, class, as from 26 or an export with its own suppression
 * Exports differ in whether predictions are rows or columns, and in pixels or from 0 to 1. */
#include "tasks/families/yolo.h"

#include "tasks/elements.h"
#include "tasks/vectors.h"

enum { GREY = 114, USUAL_MOST = 300, COCO_POINTS = 17, END_TO_END_LENGTH = 6, SAMPLES = 64 };

typedef struct predictions {
  int output, prototype_output; /* the second is -1 without masks */
  rp_prototypes prototypes;
  size_t count, length, stride, field_stride;
  size_t finest; /* how many belong to the finest grid; 0 if that is not known */
  bool has_objectness, is_end_to_end;
  size_t classes, first_extra; /* no classes if they are not known */
  size_t point_count, point_length;
  const float *values;
  float box_unit[2], point_unit[2]; /* in the input's pixels */
} predictions;

static float field_of(const predictions *self, size_t index, size_t field) {
  return self->values[index * self->stride + field * self->field_stride];
}

/* The grids have these strides, and each cell has one prediction, or three with objectness. */
static bool match_grids(size_t count, int width, int height, predictions *found) {
  static const int strides[][2] = {{8, 32}, {8, 64}, {4, 32}, {16, 32}};
  for (size_t i = 0; i < RP_LENGTH(strides) && width % 32 == 0 && height % 32 == 0; i++) {
    size_t cells = 0, finest = 0;
    for (int stride = strides[i][1]; stride >= strides[i][0]; stride /= 2)
      cells += finest = (size_t)(width / stride) * (size_t)(height / stride);
    if (count != cells && count != 3 * cells) continue;
    found->has_objectness = count != cells;
    found->finest = finest * (count / cells);
    return true;
  }
  return false;
}

static bool has_own_selection(const rp_network *network) {
  return rp_has_operator(network->model, network->subgraph, "TOPK_V2") ||
         rp_has_operator(network->model, network->subgraph, "NON_MAX_SUPPRESSION_V4") ||
         rp_has_operator(network->model, network->subgraph, "NON_MAX_SUPPRESSION_V5");
}

/* Without metadata, keypoints look like classes, unless they are COCO's or are asked for. */
static void count_points(const rp_task *task, const rp_yolo_metadata *metadata, size_t length,
                         predictions *found) {
  const rp_task_options *given = &task->settings.given;
  if (strcmp(metadata->task, "pose") == 0 && metadata->point_count &&
      (metadata->point_length | 1) == 3) {
    found->point_count = (size_t)metadata->point_count;
    found->point_length = (size_t)metadata->point_length;
  } else if (given->kind == RP_KIND_LANDMARKS || strcmp(metadata->task, "pose") == 0 ||
             (!metadata->is_present && !given->kind && !given->labels.data &&
              length == 3 * (size_t)COCO_POINTS)) {
    found->point_count = length % 3 ? 0 : length / 3;
    found->point_length = 3;
  }
}

static bool find_fields(const rp_task *task, const rp_yolo_metadata *metadata, predictions *found) {
  const size_t least = found->is_end_to_end ? END_TO_END_LENGTH : 5 + found->has_objectness;
  if (found->length < least || !found->count) return false;
  if (found->prototype_output < 0) count_points(task, metadata, found->length - least, found);
  const size_t extras =
      found->prototypes.count + rp_size_multiply(found->point_count, found->point_length);
  if (extras > found->length - least) return false;
  found->first_extra = found->length - extras;
  found->classes = found->is_end_to_end ? metadata->names.count : found->first_extra - least + 1;
  return !found->is_end_to_end || found->first_extra == END_TO_END_LENGTH;
}

/* By the declared shapes, or by those of the latest run. */
static bool find_predictions(const rp_task *task, const rp_yolo_metadata *metadata, int width,
                             int height, bool has_run, predictions *found) {
  const rp_network *network = task->network;
  *found = (predictions){.output = -1, .prototype_output = -1};
  const rp_shape *shape = NULL;
  for (int i = 0; i < network->output_count; i++) {
    const rp_shape *own = has_run ? &network->outputs[i].tensor->shape : &network->outputs[i].shape;
    if (!rp_holds_plain_numbers(network->outputs[i].tensor->type)) return false;
    if (own->rank == 3 && own->dims[0] == 1 && !shape) {
      found->output = i;
      shape = own;
    } else if (found->prototype_output < 0 &&
               rp_find_prototypes(own, width, height, &found->prototypes)) {
      found->prototype_output = i;
    } else {
      return false;
    }
  }
  if (!shape) return false;
  const size_t rows = (size_t)shape->dims[1], columns = (size_t)shape->dims[2];
  const bool is_by_column = match_grids(columns, width, height, found);
  found->is_end_to_end = !is_by_column && !match_grids(rows, width, height, found);
  if (found->is_end_to_end && !metadata->is_present && !has_own_selection(network)) return false;
  found->count = is_by_column ? columns : rows;
  found->length = is_by_column ? rows : columns;
  found->stride = is_by_column ? 1 : columns;
  found->field_stride = is_by_column ? columns : 1;
  return find_fields(task, metadata, found);
}

static bool has_task(const rp_yolo_metadata *metadata, const char *name) {
  return strcmp(metadata->task, name) == 0;
}

static rp_status recognize(rp_task *task) {
  rp_picture_layout layout;
  rp_yolo_metadata metadata;
  predictions found;
  if (!rp_takes_one_picture(task->network, &layout)) return RP_OK;
  RP_TRY(rp_read_yolo_metadata(task, &metadata));
  if (!metadata.is_present &&
      !find_predictions(task, &metadata, layout.width, layout.height, false, &found))
    return RP_OK;
  rp_yolo_metadata *kept = rp_join_family(task, &rp_yolo_family, sizeof *kept);
  RP_HAVE(kept);
  *kept = metadata;
  if (metadata.is_present) task->usual_labels = &kept->names;
  /* YOLOv5's classifiers, whose metadata names no task, take ImageNet's scaling. */
  if (*metadata.task || !task->network->output_count || task->network->outputs->shape.rank != 2)
    task->usual_scaling = rp_scaling_to(0, 1);
  const bool is_dense = has_task(&metadata, "semantic") || has_task(&metadata, "depth");
  task->fit = has_task(&metadata, "classify") ? RP_FIT_CROP
              : is_dense                      ? RP_FIT_STRETCH
                                              : RP_FIT_LETTERBOX;
  task->fill = GREY;
  task->usual_side = metadata.side;
  return RP_OK;
}

static float mean_of(const predictions *self, size_t field, size_t first, size_t end) {
  const size_t step = rp_divide_up(end - first, SAMPLES);
  float sum = 0, count = 0;
  for (size_t i = first; i < end; i += step) {
    sum += field_of(self, i, field);
    count++;
  }
  return sum / count;
}

/* Predictions cover the picture, so only pixels have a mean above 2. An export with its own
 * suppression has zeros after its first rows. */
static void find_units(const rp_task *task, const predictions *self, size_t field, float unit[2]) {
  const bool is_in_pixels = mean_of(self, field, 0, self->count) > 2 ||
                            (self->is_end_to_end && field_of(self, 0, field) > 2);
  unit[0] = is_in_pixels ? 1 : (float)task->frame.width;
  unit[1] = is_in_pixels ? 1 : (float)task->frame.height;
}

/* YOLOX and others have the same shape, with offsets from each cell in place of centres. */
static rp_status check_centres(const rp_task *task, const predictions *self) {
  const size_t part = rp_divide_up(self->finest, 8);
  const float rise =
      mean_of(self, 1, self->finest - part, self->finest) - mean_of(self, 1, 0, part);
  if (rise * self->box_unit[1] > 0.25F * (float)task->frame.height) return RP_OK;
  return rp_blame(
      RP_CAUSE_MODEL,
      RP_FAIL(
          RP_UNSUPPORTED,
          "the output has a YOLO's shape, but not Ultralytics' boxes; %s tensor gives its values",
          rp_option_name(&task->settings, RP_OPTION_KIND)));
}

/* Sets each prediction's highest class score. */
static void find_best_scores(const predictions *self, float *best) {
  const float *scores = self->values + (4 + self->has_objectness) * self->field_stride;
  size_t i = 0;
  for (; self->stride == 1 && i + 16 <= self->count; i += 16) {
    rp_f32x4 a = {0}, b = {0}, c = {0}, d = {0};
    for (const float *row = scores + i; row < scores + self->classes * self->field_stride;
         row += self->field_stride) {
      a = rp_max_f32x4(rp_load_f32x4(row), a);
      b = rp_max_f32x4(rp_load_f32x4(row + 4), b);
      c = rp_max_f32x4(rp_load_f32x4(row + 8), c);
      d = rp_max_f32x4(rp_load_f32x4(row + 12), d);
    }
    memcpy(best + i, (rp_f32x4[]){a, b, c, d}, 16 * sizeof *best);
  }
  for (; i < self->count; i++) {
    const float *row = scores + i * self->stride;
    rp_f32x4 most = {0};
    size_t c = 0;
    for (; self->field_stride == 1 && c + 4 <= self->classes; c += 4)
      most = rp_max_f32x4(rp_load_f32x4(row + c), most);
    best[i] = RP_MAX(RP_MAX(most[0], most[1]), RP_MAX(most[2], most[3]));
    for (; c < self->classes; c++) best[i] = RP_MAX(best[i], row[c * self->field_stride]);
  }
}

static int32_t class_of(const predictions *self, size_t index) {
  if (self->is_end_to_end)
    return (int32_t)fmin(fmax(roundf(field_of(self, index, 5)), 0), INT32_MAX);
  const size_t first = 4 + self->has_objectness;
  size_t best = first;
  for (size_t field = first + 1; field < self->first_extra; field++) {
    if (field_of(self, index, field) > field_of(self, index, best)) best = field;
  }
  return (int32_t)(best - first);
}

static rp_status find_candidates(rp_task *task, const predictions *self, rp_candidates *queue) {
  float *best = rp_arena_take(&task->results, self->count, sizeof *best);
  *queue = (rp_candidates){rp_arena_take(&task->results, self->count, sizeof(rp_candidate)), 0};
  RP_HAVE(best && queue->items);
  if (!self->is_end_to_end) find_best_scores(self, best);
  const float threshold = rp_choose_threshold(task, NULL, 0.25F);
  for (size_t i = 0; i < self->count; i++) {
    const float score = self->is_end_to_end    ? field_of(self, i, 4)
                        : self->has_objectness ? best[i] * field_of(self, i, 4)
                                               : best[i];
    if (score >= threshold && score > 0)
      queue->items[queue->count++] = (rp_candidate){score, class_of(self, i), (int32_t)i, 0};
  }
  return RP_OK;
}

static rp_box box_of(const void *user, int index) {
  const predictions *self = user;
  float own[4];
  for (size_t i = 0; i < 4; i++) own[i] = field_of(self, (size_t)index, i) * self->box_unit[i % 2];
  return self->is_end_to_end ? (rp_box){own[1], own[0], own[3], own[2]}
                             : rp_box_around(own[0], own[1], own[2], own[3]);
}

static rp_status read_extras(rp_task *task, const predictions *self, size_t index,
                             rp_result *result) {
  if (self->prototypes.values)
    return rp_make_instance_mask(
        task, &self->prototypes,
        self->values + index * self->stride + self->first_extra * self->field_stride,
        self->field_stride, result);
  if (!self->point_count) return RP_OK;
  rp_point *points = rp_arena_take(&task->results, self->point_count, sizeof *points);
  RP_HAVE(points);
  for (size_t i = 0, field = self->first_extra; i < self->point_count;
       i++, field += self->point_length)
    points[i] =
        rp_place_point(&task->frame.place, field_of(self, index, field) * self->point_unit[0],
                       field_of(self, index, field + 1) * self->point_unit[1], 0,
                       self->point_length == 3 ? field_of(self, index, field + 2) : 1);
  result->points = points;
  result->point_count = (int)self->point_count;
  return RP_OK;
}

static rp_status load_values(rp_task *task, const rp_yolo_metadata *metadata, predictions *self) {
  rp_settings *settings = &task->settings;
  RP_HAVE(self->values = rp_values_of(&task->outputs[self->output].view, &task->results));
  if (self->prototype_output >= 0)
    RP_HAVE(self->prototypes.values =
                rp_values_of(&task->outputs[self->prototype_output].view, &task->results));
  find_units(task, self, self->is_end_to_end ? 2 : 0, self->box_unit);
  if (self->point_count) find_units(task, self, self->first_extra, self->point_unit);
  if (!metadata->is_present) {
    if (self->finest) RP_TRY(check_centres(task, self));
    rp_note(settings,
            "the model has no metadata; assuming from its shapes that it is a YOLO%s (see %s)",
            self->point_count ? " for poses" : "", rp_option_name(settings, RP_OPTION_KIND));
  }
  RP_TRY(rp_load_labels(task, self->output, self->classes, true));
  if (!task->outputs[self->output].labels.count)
    rp_note(settings, "the model has no names for its classes (see %s)",
            rp_option_name(settings, RP_OPTION_LABELS));
  return RP_OK;
}

static rp_status read_objects(rp_task *task) {
  const rp_yolo_metadata *metadata = task->family_state;
  const bool has_boxes = !*metadata->task || has_task(metadata, "detect") ||
                         has_task(metadata, "segment") || has_task(metadata, "pose");
  if (has_task(metadata, "obb") || has_task(metadata, "RT-DETR"))
    return rp_blame(RP_CAUSE_MODEL,
                    RP_FAIL(RP_UNSUPPORTED,
                            "Ultralytics' %s models are not decoded; %s tensor gives their values",
                            metadata->task, rp_option_name(&task->settings, RP_OPTION_KIND)));
  predictions self;
  if (!has_boxes ||
      !find_predictions(task, metadata, task->frame.width, task->frame.height, true, &self))
    return RP_OK;
  RP_TRY(load_values(task, metadata, &self));
  rp_candidates queue;
  rp_result *results;
  RP_TRY(find_candidates(task, &self, &queue));
  const rp_suppression how = {box_of, &self,
                              self.is_end_to_end    ? INFINITY
                              : self.has_objectness ? 0.45F
                                                    : 0.7F,
                              true, rp_choose_top(task, USUAL_MOST)};
  RP_TRY(rp_suppress(task, &how, &queue, &results));
  for (size_t i = 0; i < queue.count; i++) {
    results[i].label = rp_label_of(&task->outputs[self.output].labels, results[i].class_index);
    RP_TRY(read_extras(task, &self, (size_t)queue.items[i].box, &results[i]));
  }
  rp_answer *answer = rp_add_whole_answer(
      task, self.point_count ? RP_KIND_LANDMARKS : RP_KIND_DETECTIONS, self.output);
  if (self.point_count == COCO_POINTS) rp_set_coco_skeleton(answer);
  return rp_set_results(task, answer, results, queue.count);
}

const rp_family rp_yolo_family = {
    .recognize = recognize, .read = read_objects, .needs_picture = true};
