/* The families of models, each in the file of its name, and what detectors share. */
#ifndef RP_TASKS_FAMILIES_FAMILIES_H
#define RP_TASKS_FAMILIES_FAMILIES_H

#include "ops/vision/suppression.h"
#include "tasks/inputs/inputs.h"
#include "tasks/outputs/answers.h"

extern const rp_family rp_yolo_family, rp_ssd_family, rp_anchored_family, rp_blaze_family,
    rp_movenet_family, rp_landmarker_family;

/* Makes the task one of this family, with zeroed state that lasts as long as it does. */
void *rp_join_family(rp_task *task, const rp_family *family, size_t state_bytes);

/* False unless the model has one input, which takes a picture. */
bool rp_takes_one_picture(const rp_network *network, rp_picture_layout *layout);

/* Adds an answer that stands for all the outputs. */
rp_answer *rp_add_whole_answer(rp_task *task, rp_kind kind, int output);

/* A point or a box of the model's input, in the picture. z is scaled as x is. */
rp_point rp_place_point(const rp_affine *place, float x, float y, float z, float score);
void rp_place_box(const rp_affine *place, rp_box box, float placed[4]);

/* Keeps the box within the picture, if there is one. */
void rp_clip_box(const rp_task *task, float box[4]);

/* The box around the points. */
void rp_bound_points(const rp_point *points, int count, float box[4]);

static inline rp_box rp_box_around(float x, float y, float width, float height) {
  return (rp_box){y - height / 2, x - width / 2, y + height / 2, x + width / 2};
}

typedef struct rp_suppression {
  rp_box (*box_of)(const void *user, int index);
  const void *user;
  float overlap; /* a box that has more IoU than this with a better one goes */
  bool is_by_class;
  size_t most;
} rp_suppression;

/* Non-maximum suppression. Makes a result, with its class, score and box, for each candidate that
 * is left, and puts those candidates, the best first, in place of the queue. */
rp_status rp_suppress(rp_task *task, const rp_suppression *how, rp_candidates *queue,
                      rp_result **results);

/* The lines of COCO's 17 keypoints. */
void rp_set_coco_skeleton(rp_answer *answer);

#endif
