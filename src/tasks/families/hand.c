/* A hand: the wrist, and then four points of each finger from the thumb on. */
#include "tasks/families/subjects.h"

enum {
  POINTS = 21,
  VALUES = 3 * POINTS,
  WRIST = 0,
  INDEX_KNUCKLE = 5,
  MIDDLE_KNUCKLE = 9,
  RING_KNUCKLE = 13
};

static const int edges[][2] = {{0, 1},  {1, 2},   {2, 3},   {3, 4},   {0, 5},   {5, 6},   {6, 7},
                               {7, 8},  {9, 10},  {10, 11}, {11, 12}, {13, 14}, {14, 15}, {15, 16},
                               {0, 17}, {17, 18}, {18, 19}, {19, 20}, {5, 9},   {9, 13},  {13, 17}};

/* Keypoint 2 is the middle knuckle. MediaPipe's bundles are run with a target of 90 radians here,
 * where degrees were meant. That moves the points by pixels, so we do the same. */
static rp_region region_of(const rp_result *detection) {
  return rp_square_around(detection->box,
                          rp_angle_for(detection->points[WRIST], detection->points[2], 90), 2.6F,
                          -0.5F);
}

/* The region follows the palm and the lower joints, since the fingertips move too quickly. */
static rp_region next_region(const rp_point *points) {
  static const int steady[] = {0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18};
  const rp_point knuckles = {
      .x = (points[INDEX_KNUCKLE].x + points[RING_KNUCKLE].x + 2 * points[MIDDLE_KNUCKLE].x) / 4,
      .y = (points[INDEX_KNUCKLE].y + points[RING_KNUCKLE].y + 2 * points[MIDDLE_KNUCKLE].y) / 4};
  const float angle = rp_angle_for(points[WRIST], knuckles, (float)M_PI_2), c = cosf(angle),
              s = sinf(angle);
  const rp_affine upright = {c, s, 0, -s, c, 0}, back = {c, -s, 0, s, c, 0};
  rp_point turned[RP_LENGTH(steady)];
  for (size_t i = 0; i < RP_LENGTH(steady); i++)
    turned[i] = rp_place_point(&upright, points[steady[i]].x, points[steady[i]].y, 0, 0);
  float box[4];
  rp_bound_points(turned, RP_LENGTH(steady), box);
  const rp_region square = rp_square_around(box, 0, 2, -0.1F);
  const rp_point centre = rp_place_point(&back, square.x, square.y, 0, 0);
  return (rp_region){centre.x, centre.y, square.width, square.height, angle};
}

static rp_status read_hand(rp_sighting *seen) {
  static const float depth_unit = 0.4F;
  const float *values, *presence, *is_right;
  RP_TRY(rp_sighted_values(seen, VALUES, 0, &values));
  RP_TRY(rp_sighted_values(seen, 1, 0, &presence));
  RP_TRY(rp_sighted_values(seen, 1, 1, &is_right));
  for (int i = 0; i < POINTS; i++, values += 3)
    seen->points[i] = rp_place_point(&seen->place, values[0], values[1], values[2] / depth_unit, 1);
  seen->result.class_index = *is_right < 0.5F;
  seen->result.label = seen->result.class_index ? "left hand" : "right hand";
  seen->result.score = *presence;
  seen->next = next_region(seen->points);
  return rp_read_world_points(seen, VALUES, 1);
}

const rp_subject rp_hand = {.name = "hand",
                            .detector_points = RP_PALM_KEYPOINTS,
                            .overlap = 0.3F,
                            .usual_count = 2,
                            .point_count = POINTS,
                            .edges = edges,
                            .edge_count = RP_LENGTH(edges),
                            .outputs = {VALUES, 1, 1},
                            .region_of = region_of,
                            .read = read_hand};
