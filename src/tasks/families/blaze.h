/* MediaPipe's detectors of faces, palms and bodies, which give a box and some keypoints for each
 * anchor. */
#ifndef RP_TASKS_FAMILIES_BLAZE_H
#define RP_TASKS_FAMILIES_BLAZE_H

#include "tasks/families/families.h"

/* By the number of keypoints. */
enum { RP_BODY_KEYPOINTS = 4, RP_FACE_KEYPOINTS = 6, RP_PALM_KEYPOINTS = 7 };

typedef struct rp_blaze {
  const rp_port *boxes, *scores;
  int width, height, point_count;
  size_t count;
  float (*anchors)[2]; /* in the input's pixels; NULL if the model is none of these */
  rp_scaling scaling;
} rp_blaze;

rp_status rp_recognize_blaze(const rp_network *network, rp_arena *arena, rp_blaze *found);

/* Reads the outputs, the best first. Boxes that overlap by more than `overlap` are averaged. None
 * is clipped to the picture. */
rp_status rp_read_blaze(rp_task *task, const rp_blaze *self, const rp_affine *place, float overlap,
                        rp_result **results, size_t *count);

#endif
