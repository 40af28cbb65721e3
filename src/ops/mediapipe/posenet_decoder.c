/* PosenetDecoderOp: the greedy decoder of Papandreou and others, "PersonLab". Each peak of the heat
 * maps, the highest first, starts a pose unless one has that keypoint nearby. Offsets then lead
 * along the skeleton to the other keypoints. Positions count cells of the maps until they are
 * written out. */
#include <math.h>
#include <stdlib.h>

#include "ops/portable/portable.h"

enum { HEAT_MAPS, SHORT_OFFSETS, MID_OFFSETS };
enum { POINTS, POINT_SCORES, POSE_SCORES, POSE_COUNT };
enum { KEYPOINTS = 17, EDGES = 16, REFINEMENTS = 5, MAX_POSES = 1000 };

/* A tree over COCO's keypoints, from the nose outwards. The mid offsets have the edges' y and x in
 * this direction, and then those for the way back. */
static const uint8_t edges[EDGES][2] = {{0, 1},  {1, 3},  {0, 2},   {2, 4},   {0, 5}, {5, 7},
                                        {7, 9},  {5, 11}, {11, 13}, {13, 15}, {0, 6}, {6, 8},
                                        {8, 10}, {6, 12}, {12, 14}, {14, 16}};

typedef struct point {
  float y, x;
} point;

typedef struct pose {
  point points[KEYPOINTS];
  float scores[KEYPOINTS];
} pose;

/* A peak's element, or a pose's number, with its score. */
typedef struct ranked {
  float score;
  size_t index;
} ranked;

typedef struct decoder {
  const rp_tensor *const *maps;
  int32_t height, width, stride, most_poses;
  float threshold, radius;
} decoder;

static int by_falling_score(const void *left, const void *right) {
  const ranked *a = left, *b = right;
  return a->score != b->score ? (a->score < b->score) - (a->score > b->score)
                              : (a->index > b->index) - (a->index < b->index);
}

static float value_at(const decoder *self, int map, int32_t y, int32_t x, int channel) {
  const rp_tensor *tensor = self->maps[map];
  const size_t at = ((size_t)y * (size_t)self->width + (size_t)x) * (size_t)tensor->shape.dims[3] +
                    (size_t)channel;
  const float unit = map == HEAT_MAPS ? 1 : 1 / (float)self->stride;
  if (tensor->type == RP_FLOAT32) return rp_tensor_floats(tensor)[at] * unit;
  return (float)(rp_integer_at(tensor, at) - tensor->zero_point) * (tensor->scale * unit);
}

static float sample(const decoder *self, int map, point at, int channel) {
  const int32_t top = RP_MIN((int32_t)at.y, self->height - 1),
                left = RP_MIN((int32_t)at.x, self->width - 1);
  const int32_t bottom = RP_MIN(top + 1, self->height - 1),
                right = RP_MIN(left + 1, self->width - 1);
  const float down = at.y - (float)top, across = at.x - (float)left;
  return (1 - down) * ((1 - across) * value_at(self, map, top, left, channel) +
                       across * value_at(self, map, top, right, channel)) +
         down * ((1 - across) * value_at(self, map, bottom, left, channel) +
                 across * value_at(self, map, bottom, right, channel));
}

/* The result stays within the maps, even after a NaN. */
static point follow(const decoder *self, int map, point from, int y_channel, int x_channel) {
  return (point){
      fminf(fmaxf(from.y + sample(self, map, from, y_channel), 0), (float)self->height - 1),
      fminf(fmaxf(from.x + sample(self, map, from, x_channel), 0), (float)self->width - 1)};
}

static point refine(const decoder *self, point at, int keypoint) {
  return follow(self, SHORT_OFFSETS, at, keypoint, KEYPOINTS + keypoint);
}

/* Places a keypoint, and all that lie beyond it as seen from `source`. */
static void grow(const decoder *self, int keypoint, point at, int source, pose *found) {
  found->points[keypoint] = at;
  found->scores[keypoint] = 1 / (1 + expf(-sample(self, HEAT_MAPS, at, keypoint)));
  for (int way = 0; way < 2 * EDGES; way++) {
    const int is_back = way / EDGES, next = edges[way % EDGES][!is_back],
              channel = way + is_back * EDGES;
    if (edges[way % EDGES][is_back] != keypoint || next == source) continue;
    point reached = follow(self, MID_OFFSETS, at, channel, channel + EDGES);
    for (int i = 0; i < REFINEMENTS; i++) reached = refine(self, reached, next);
    grow(self, next, reached, keypoint, found);
  }
}

static bool is_peak(const decoder *self, int32_t y, int32_t x, int keypoint, float logit) {
  for (int32_t i = RP_MAX(y - 1, 0); i < RP_MIN(y + 2, self->height); i++) {
    for (int32_t j = RP_MAX(x - 1, 0); j < RP_MIN(x + 2, self->width); j++) {
      if (value_at(self, HEAT_MAPS, i, j, keypoint) > logit) return false;
    }
  }
  return true;
}

static rp_status find_peaks(rp_op_context *context, const decoder *self, rp_list *peaks) {
  const float least = -logf(1 / (self->threshold + 1e-6F) - 1);
  for (size_t at = 0; at < rp_count(self->maps[HEAT_MAPS]); at++) {
    const int32_t cell = (int32_t)(at / KEYPOINTS), y = cell / self->width, x = cell % self->width;
    const ranked peak = {value_at(self, HEAT_MAPS, y, x, (int)(at % KEYPOINTS)), at};
    if (peak.score >= least && is_peak(self, y, x, (int)(at % KEYPOINTS), peak.score))
      RP_TRY(rp_list_extend(context, peaks, &peak, 1, sizeof peak));
  }
  if (peaks->count) qsort(peaks->items, peaks->count, sizeof(ranked), by_falling_score);
  return RP_OK;
}

/* Whether one of the first poses in `order` has this keypoint near the point. */
static bool is_taken(const decoder *self, const pose *poses, const ranked *order, size_t count,
                     int keypoint, point at) {
  for (size_t i = 0; i < count; i++) {
    const point other = poses[order[i].index].points[keypoint];
    if ((other.y - at.y) * (other.y - at.y) + (other.x - at.x) * (other.x - at.x) <=
        self->radius * self->radius)
      return true;
  }
  return false;
}

/* The mean of a pose's scores, in which the keypoints that those poses have taken count as 0. */
static float score_of(const decoder *self, const pose *own, const pose *poses, const ranked *order,
                      size_t count) {
  float sum = 0;
  for (int k = 0; k < KEYPOINTS; k++)
    sum += is_taken(self, poses, order, count, k, own->points[k]) ? 0 : own->scores[k];
  return sum / KEYPOINTS;
}

static size_t find_poses(const rp_op_context *context, const decoder *self, const rp_list *peaks,
                         pose *poses, ranked *order) {
  size_t count = 0;
  for (size_t i = 0;
       i < peaks->count && count < (size_t)self->most_poses && !rp_op_must_stop(context); i++) {
    const size_t at = ((const ranked *)peaks->items)[i].index;
    const int32_t cell = (int32_t)(at / KEYPOINTS), row = cell / self->width,
                  keypoint = (int32_t)(at % KEYPOINTS);
    const point root = refine(self, (point){(float)row, (float)(cell % self->width)}, keypoint);
    if (is_taken(self, poses, order, count, keypoint, root)) continue;
    grow(self, keypoint, root, -1, &poses[count]);
    order[count] = (ranked){score_of(self, &poses[count], poses, order, 0), count};
    count += order[count].score >= self->threshold;
  }
  qsort(order, count, sizeof *order, by_falling_score);
  for (size_t i = 0; i < count; i++)
    order[i].score = score_of(self, &poses[order[i].index], poses, order, i);
  qsort(order, count, sizeof *order, by_falling_score);
  while (count > 0 && order[count - 1].score < self->threshold) count--;
  return count;
}

static rp_status init(rp_op_context *context) {
  decoder *self = context->state;
  RP_TRY(rp_read_bounded(context, "max_detections", 1, MAX_POSES, &self->most_poses));
  RP_TRY(rp_read_bounded(context, "stride", 1, INT32_MAX, &self->stride));
  RP_TRY(rp_op_attr_float(context, "nms_radius", &self->radius));
  self->radius /= (float)self->stride;
  return rp_op_attr_float(context, "score_threshold", &self->threshold);
}

static rp_status infer(rp_op_context *context) {
  static const int32_t channels[] = {KEYPOINTS, 2 * KEYPOINTS, 4 * EDGES};
  decoder *self = context->state;
  if (!rp_inputs_are_known(context)) return RP_OK;
  self->height = rp_tensor_dim(context->inputs[HEAT_MAPS], 1);
  self->width = rp_tensor_dim(context->inputs[HEAT_MAPS], 2);
  for (int i = HEAT_MAPS; i <= MID_OFFSETS; i++) {
    RP_OP_CHECK(context,
                rp_shape_equal(&context->inputs[i]->shape,
                               &(rp_shape){4, {1, self->height, self->width, channels[i]}}),
                "input %d must be one map of %d channels, as large as the first", i, channels[i]);
  }
  for (int i = POINTS; i <= POSE_SCORES; i++) {
    rp_shape shape = {4 - i, {1, self->most_poses, KEYPOINTS, 2}};
    RP_TRY(rp_op_set_shape(context, i, &shape));
  }
  return rp_op_set_shape(context, POSE_COUNT, &(rp_shape){1, {1}});
}

static rp_status invoke(rp_op_context *context) {
  decoder *self = context->state;
  rp_list peaks = {0};
  pose *poses = rp_op_allocate(context, (size_t)self->most_poses, sizeof *poses);
  ranked *order = rp_op_allocate(context, (size_t)self->most_poses, sizeof *order);
  RP_HAVE(poses && order);
  self->maps = context->inputs;
  RP_TRY(find_peaks(context, self, &peaks));
  const size_t count = find_poses(context, self, &peaks, poses, order);
  float *outputs[POSE_COUNT + 1];
  for (int i = POINTS; i <= POSE_COUNT; i++)
    outputs[i] = memset(context->outputs[i]->data, 0, context->outputs[i]->bytes);
  *outputs[POSE_COUNT] = (float)count;
  for (size_t i = 0; i < count; i++) {
    const pose *each = &poses[order[i].index];
    outputs[POSE_SCORES][i] = order[i].score;
    for (int k = 0; k < KEYPOINTS; k++) {
      *outputs[POINTS]++ = each->points[k].y * (float)self->stride;
      *outputs[POINTS]++ = each->points[k].x * (float)self->stride;
      *outputs[POINT_SCORES]++ = each->scores[k];
    }
  }
  return RP_OK;
}

const rp_operator rp_op_posenet_decoder = {
    .op = {.size = sizeof(rp_op),
           .name = "PosenetDecoderOp",
           .attrs = "max_detections: int; stride: int; nms_radius: float; score_threshold: float; "
                    "T: {float, uint8}",
           .inputs = "heat_maps: T; short_offsets: T; mid_offsets: T",
           .outputs = "points: float; point_scores: float; pose_scores: float; pose_count: float",
           .state_size = sizeof(decoder),
           .init = init,
           .infer = infer,
           .invoke = invoke},
    .types = RP_T(FLOAT32) | RP_T(UINT8),
    .notes =
        "Of equal peaks the first starts a pose. The form with masks, of BodyPix, is not "
        "supported.",
};
