/* What MediaPipe's landmarkers of faces, hands and poses differ in. Each model looks at a region
 * around one subject, and the numbers here are those that it was trained for. */
#ifndef RP_TASKS_FAMILIES_SUBJECTS_H
#define RP_TASKS_FAMILIES_SUBJECTS_H

#include "tasks/families/blaze.h"

/* The landmark model has run, and `place` leads from its input to the picture. */
typedef struct rp_sighting {
  rp_task *task;
  const rp_network *network;
  rp_affine place;
  rp_result result;
  rp_point *points;
  rp_region next; /* where to look in the next frame */
} rp_sighting;

typedef struct rp_subject {
  const char *name;
  int detector_points; /* as rp_blaze has them */
  float overlap;       /* for rp_read_blaze */
  int usual_count, point_count;
  bool is_smoothed;
  const int (*edges)[2];
  int edge_count;
  /* The sizes of the outputs that its model has, and 0. The first holds the points. */
  size_t outputs[5];
  rp_region (*region_of)(const rp_result *detection);
  /* Sets the result, whose score tells if the subject is there, its points, and `next`. */
  rp_status (*read)(rp_sighting *seen);
} rp_subject;

extern const rp_subject rp_face, rp_face_with_irises, rp_hand, rp_pose;

/* The real values of the `skipped`-th output of this size. */
rp_status rp_sighted_values(const rp_sighting *seen, size_t count, int skipped,
                            const float **values);

/* Turns points in metres, which the model gives for its upright input, to lie as in the picture. */
rp_status rp_read_world_points(rp_sighting *seen, size_t count, int skipped);

/* The angle by which to turn a region, so that the line between two points rises at `target`. */
static inline float rp_angle_for(rp_point from, rp_point to, float target) {
  return target - atan2f(from.y - to.y, to.x - from.x);
}

/* A square on the longer side of a box, times `scale`, moved down its own axis by `shift` heights.
 */
static inline rp_region rp_square_around(const float box[4], float angle, float scale,
                                         float shift) {
  const float height = box[3] - box[1], side = scale * fmaxf(box[2] - box[0], height);
  return (rp_region){(box[0] + box[2]) / 2 - height * shift * sinf(angle),
                     (box[1] + box[3]) / 2 + height * shift * cosf(angle), side, side, angle};
}

/* Whether this is the model that makes blendshapes of a face's points. The second runs it. */
bool rp_makes_blendshapes(const rp_network *network);
rp_status rp_find_blendshapes(rp_task *task, const rp_network *network, rp_result *face);

#endif
