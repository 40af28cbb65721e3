/* Instance masks. */
#include "tasks/families/yolo.h"

static bool has_proportions(const int32_t *sides, int width, int height) {
  return sides[0] > 0 && sides[1] > 0 && height % sides[0] == 0 &&
         (int64_t)sides[1] * (height / sides[0]) == width;
}

bool rp_find_prototypes(const rp_shape *shape, int width, int height, rp_prototypes *found) {
  const int32_t *dims = shape->dims;
  if (shape->rank != 4 || dims[0] != 1) return false;
  const bool is_planar = !has_proportions(dims + 1, width, height);
  const int32_t *sides = dims + 1 + is_planar;
  const size_t count = (size_t)dims[is_planar ? 1 : 3];
  *found = (rp_prototypes){NULL,
                           sides[1],
                           sides[0],
                           count,
                           is_planar ? 1 : count,
                           is_planar ? (size_t)sides[0] * (size_t)sides[1] : 1};
  return count && has_proportions(sides, width, height);
}

/* Where one of the picture's columns or rows lies among the prototypes'. */
typedef struct tap {
  int first, second;
  float share;
} tap;

static tap *find_taps(rp_task *task, int start, int end, float origin, float step, int length) {
  tap *taps = rp_arena_take(&task->results, (size_t)(end - start), sizeof *taps);
  for (int i = start; taps && i < end; i++) {
    const float at = fminf(fmaxf(((float)i + 0.5F - origin) / step - 0.5F, 0), (float)(length - 1));
    taps[i - start] = (tap){(int)at, RP_MIN((int)at + 1, length - 1), at - floorf(at)};
  }
  return taps;
}

static float logit_at(const rp_prototypes *planes, const float *weights, size_t weight_stride,
                      size_t pixel) {
  const float *own = planes->values + pixel * planes->pixel_stride;
  float sum = 0;
  for (size_t i = 0; i < planes->count; i++)
    sum += weights[i * weight_stride] * own[i * planes->plane_stride];
  return sum;
}

static float between(const float *row, tap at) {
  return row[at.first] + (row[at.second] - row[at.first]) * at.share;
}

rp_status rp_make_instance_mask(rp_task *task, const rp_prototypes *planes, const float *weights,
                                size_t weight_stride, rp_result *result) {
  int *box = result->mask_box;
  for (int i = 0; i < 4; i++) box[i] = RP_MAX((int)lroundf(result->box[i]), i < 2 ? 0 : box[i - 2]);
  const int width = box[2] - box[0], height = box[3] - box[1];
  const rp_frame *frame = &task->frame;
  const tap *columns = find_taps(task, box[0], box[2], frame->place.x,
                                 frame->place.xu * (float)frame->width / (float)planes->width,
                                 planes->width),
            *rows = find_taps(task, box[1], box[3], frame->place.y,
                              frame->place.yv * (float)frame->height / (float)planes->height,
                              planes->height);
  rp_arena_rewind(&task->scratch);
  const size_t pitch = (size_t)planes->width;
  float *logits = rp_arena_take(&task->scratch, pitch, (size_t)planes->height * sizeof *logits);
  uint8_t *mask = rp_arena_take(&task->results, (size_t)width, (size_t)height);
  RP_HAVE(columns && rows && logits && mask);
  result->mask = mask;
  if (!width || !height) return RP_OK;
  for (size_t y = (size_t)rows->first; y <= (size_t)rows[height - 1].second; y++) {
    for (size_t x = (size_t)columns->first; x <= (size_t)columns[width - 1].second; x++)
      logits[y * pitch + x] = logit_at(planes, weights, weight_stride, y * pitch + x);
  }
  for (int y = 0; y < height; y++) {
    const float *upper = logits + (size_t)rows[y].first * pitch,
                *lower = logits + (size_t)rows[y].second * pitch;
    for (int x = 0; x < width; x++)
      *mask++ = between(upper, columns[x]) * (1 - rows[y].share) +
                    between(lower, columns[x]) * rows[y].share >
                0;
  }
  return RP_OK;
}
