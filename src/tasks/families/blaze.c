#include "tasks/families/blaze.h"

#include "tasks/elements.h"

/* The files do not list their anchors, but their number tells which of these grids they have. */
typedef struct level {
  int stride, per_cell;
} level;

static const level grids[][3] = {
    {{8, 2}, {16, 6}},
    {{16, 2}, {32, 6}},
    {{8, 2}, {16, 2}, {32, 6}},
    {{4, 1}},
};

/* `anchors` may be NULL. */
static size_t make_anchors(const level *grid, int width, int height, float (*anchors)[2]) {
  size_t count = 0;
  for (const level *each = grid; each < grid + 3 && each->stride; each++) {
    const size_t columns = rp_divide_up((size_t)width, (size_t)each->stride),
                 rows = rp_divide_up((size_t)height, (size_t)each->stride),
                 added = columns * rows * (size_t)each->per_cell;
    for (size_t i = 0; anchors && i < added; i++) {
      const size_t cell = i / (size_t)each->per_cell, row = cell / columns;
      anchors[count + i][0] = ((float)(cell % columns) + 0.5F) * (float)width / (float)columns;
      anchors[count + i][1] = ((float)row + 0.5F) * (float)height / (float)rows;
    }
    count += added;
  }
  return count;
}

rp_status rp_recognize_blaze(const rp_network *network, rp_arena *arena, rp_blaze *found) {
  *found = (rp_blaze){0};
  rp_picture_layout layout;
  if (network->output_count != 2 || !rp_takes_one_picture(network, &layout)) return RP_OK;
  for (size_t i = 0; i < RP_LENGTH(grids) * (RP_PALM_KEYPOINTS + 1); i++) {
    const int points = (int)(i % (RP_PALM_KEYPOINTS + 1));
    const level *grid = grids[i / (RP_PALM_KEYPOINTS + 1)];
    const size_t count = make_anchors(grid, layout.width, layout.height, NULL);
    const rp_port *boxes = rp_output_with(network, count * (size_t)(4 + 2 * points), 0),
                  *scores = rp_output_with(network, count, 0);
    if (!boxes || !scores || (points != RP_BODY_KEYPOINTS && points < RP_FACE_KEYPOINTS)) continue;
    *found =
        (rp_blaze){boxes,
                   scores,
                   layout.width,
                   layout.height,
                   points,
                   count,
                   rp_arena_take(arena, count, sizeof *found->anchors),
                   rp_scaling_to(points == RP_PALM_KEYPOINTS && layout.width != 256 ? 0 : -1, 1)};
    RP_HAVE(found->anchors);
    make_anchors(grid, layout.width, layout.height, found->anchors);
    break;
  }
  return RP_OK;
}

static rp_box box_at(const rp_blaze *self, const float *offsets, int index) {
  const float *own = offsets + (size_t)index * (size_t)(4 + 2 * self->point_count),
              *anchor = self->anchors[index];
  return rp_box_around(own[0] + anchor[0], own[1] + anchor[1], own[2], own[3]);
}

/* Averages, by score, the first candidate and all that overlap it, and takes those out. */
static void merge_first(const rp_blaze *self, const float *offsets, float overlap,
                        rp_ranked *ranked, size_t *count, float *mean) {
  const int length = 4 + 2 * self->point_count;
  const rp_box best = box_at(self, offsets, ranked->index);
  float total = 0;
  size_t left = 0;
  for (size_t i = 0; i < *count; i++) {
    const rp_ranked each = ranked[i];
    const rp_box box = box_at(self, offsets, each.index);
    if (i > 0 && !(rp_box_iou(&best, &box) > overlap)) {
      ranked[left++] = each;
      continue;
    }
    const float weight = rp_sigmoid(fmaxf(each.score, -80)),
                *own = offsets + (size_t)each.index * (size_t)length;
    total += weight;
    for (int at = 0; at < length; at++)
      mean[at] += weight * (own[at] + (at / 2 == 1 ? 0 : self->anchors[each.index][at % 2]));
  }
  for (int at = 0; at < length; at++) mean[at] /= total;
  *count = left;
}

rp_status rp_read_blaze(rp_task *task, const rp_blaze *self, const rp_affine *place, float overlap,
                        rp_result **results, size_t *count) {
  if (rp_shape_count(&self->scores->tensor->shape) != self->count ||
      rp_shape_count(&self->boxes->tensor->shape) !=
          self->count * (size_t)(4 + 2 * self->point_count))
    return RP_BAD_OPTION("the detector's anchors are for a picture of %d x %d", self->width,
                         self->height);
  const float *offsets = rp_values_of(self->boxes->tensor, &task->results),
              *logits = rp_values_of(self->scores->tensor, &task->results);
  RP_HAVE(offsets && logits);
  const float threshold = rp_choose_threshold(task, NULL, 0.5F);
  size_t left = threshold < 1 ? self->count : 0;
  rp_ranked *ranked =
      rp_rank(task, logits, &left, threshold > 0 ? logf(threshold / (1 - threshold)) : -INFINITY);
  *results = rp_arena_take(&task->results, left, sizeof **results);
  rp_point *points =
      rp_arena_take(&task->results, left, (size_t)self->point_count * sizeof *points);
  RP_HAVE(ranked && *results && points);
  for (*count = 0; left && !isnan(ranked->score); ++*count, points += self->point_count) {
    rp_result *result = &(*results)[*count];
    *result = (rp_result){.score = rp_sigmoid(ranked->score),
                          .point_count = self->point_count,
                          .points = points,
                          .label = self->point_count == RP_FACE_KEYPOINTS   ? "face"
                                   : self->point_count == RP_PALM_KEYPOINTS ? "palm"
                                                                            : "person"};
    float mean[4 + 2 * RP_PALM_KEYPOINTS] = {0};
    merge_first(self, offsets, overlap, ranked, &left, mean);
    rp_place_box(place, rp_box_around(mean[0], mean[1], mean[2], mean[3]), result->box);
    for (int i = 0; i < self->point_count; i++)
      points[i] = rp_place_point(place, mean[4 + 2 * i], mean[5 + 2 * i], 0, 1);
  }
  return RP_OK;
}

static rp_status recognize(rp_task *task) {
  rp_blaze found;
  RP_TRY(rp_recognize_blaze(task->network, &task->memory, &found));
  if (!found.anchors) return RP_OK;
  rp_blaze *self = rp_join_family(task, &rp_blaze_family, sizeof *self);
  RP_HAVE(self);
  *self = found;
  task->usual_scaling = found.scaling;
  task->fit = RP_FIT_REGION;
  return RP_OK;
}

static rp_status read_boxes(rp_task *task) {
  const rp_blaze *self = task->family_state;
  rp_result *results;
  size_t count;
  RP_TRY(rp_read_blaze(task, self, &task->frame.place, 0.3F, &results, &count));
  count = RP_MIN(count, rp_choose_top(task, count));
  const int output = (int)(self->boxes - task->network->outputs);
  if (task->settings.given.labels.data) RP_TRY(rp_load_labels(task, output, 1, true));
  for (size_t i = 0; i < count; i++) {
    rp_clip_box(task, results[i].box);
    if (task->settings.given.labels.data)
      results[i].label = rp_label_of(&task->outputs[output].labels, 0);
  }
  return rp_set_results(task, rp_add_whole_answer(task, RP_KIND_DETECTIONS, output), results,
                        count);
}

const rp_family rp_blaze_family = {
    .recognize = recognize, .read = read_boxes, .needs_picture = true};
