/* BlazePose. After its 33 points come two that frame the body, and four that nothing uses. */
#include "tasks/families/subjects.h"

enum {
  POINTS = 33,
  ALL_POINTS = 39,
  FIELDS = 5,
  VALUES = ALL_POINTS * FIELDS,
  HEATMAP_SIDE = 64,
  REACH = 3
};
enum { HEATMAP_VALUES = HEATMAP_SIDE * HEATMAP_SIDE * ALL_POINTS };

static const int edges[][2] = {
    {7, 3},   {3, 2},   {2, 1},   {1, 0},   {0, 4},   {4, 5},   {5, 6},   {6, 8},   {9, 10},
    {11, 12}, {12, 24}, {24, 23}, {23, 11}, {11, 13}, {13, 15}, {15, 17}, {17, 19}, {19, 15},
    {15, 21}, {12, 14}, {14, 16}, {16, 18}, {18, 20}, {20, 16}, {16, 22}, {23, 25}, {25, 27},
    {27, 29}, {29, 31}, {31, 27}, {24, 26}, {26, 28}, {28, 30}, {30, 32}, {32, 28}};

/* The first point lies between the hips, and the second on a circle around the whole body. */
static rp_region region_around(rp_point centre, rp_point edge) {
  const float side = 1.25F * 2 * hypotf(edge.x - centre.x, edge.y - centre.y);
  return (rp_region){centre.x, centre.y, side, side, rp_angle_for(centre, edge, (float)M_PI_2)};
}

static rp_region region_of(const rp_result *detection) {
  return region_around(detection->points[0], detection->points[1]);
}

/* Moves a point, in the heatmap's cells, to the centre of the heat around it, if there is enough.
 */
static void refine(const float *heatmap, float *x, float *y) {
  if (!(*x > -1 && *x<HEATMAP_SIDE && * y> - 1 && *y < HEATMAP_SIDE)) return;
  float total = 0, across = 0, down = 0, most = 0;
  for (int row = RP_MAX((int)*y - REACH, 0); row <= RP_MIN((int)*y + REACH, HEATMAP_SIDE - 1);
       row++) {
    for (int column = RP_MAX((int)*x - REACH, 0);
         column <= RP_MIN((int)*x + REACH, HEATMAP_SIDE - 1); column++) {
      const float heat = rp_sigmoid(heatmap[(size_t)(row * HEATMAP_SIDE + column) * ALL_POINTS]);
      total += heat;
      across += heat * (float)column;
      down += heat * (float)row;
      most = RP_MAX(most, heat);
    }
  }
  if (most < 0.5F) return;
  *x = across / total;
  *y = down / total;
}

static rp_status read_pose(rp_sighting *seen) {
  const float *values, *presence, *heatmap;
  RP_TRY(rp_sighted_values(seen, VALUES, 0, &values));
  RP_TRY(rp_sighted_values(seen, 1, 0, &presence));
  RP_TRY(rp_sighted_values(seen, HEATMAP_VALUES, 0, &heatmap));
  rp_picture_layout layout;
  rp_find_picture_layout(seen->network->inputs, &layout);
  const float cell = (float)layout.width / HEATMAP_SIDE;
  rp_point all[POINTS + 2];
  for (int i = 0; i < POINTS + 2; i++, values += FIELDS) {
    float x = values[0] / cell, y = values[1] / cell;
    refine(heatmap + i, &x, &y);
    all[i] = rp_place_point(&seen->place, x * cell, y * cell, values[2], rp_sigmoid(values[3]));
  }
  memcpy(seen->points, all, POINTS * sizeof *all);
  seen->result.label = "person";
  seen->result.score = *presence;
  seen->next = region_around(all[POINTS], all[POINTS + 1]);
  return rp_read_world_points(seen, 3 * (size_t)ALL_POINTS, 0);
}

const rp_subject rp_pose = {.name = "pose",
                            .detector_points = RP_BODY_KEYPOINTS,
                            .overlap = 0.5F,
                            .usual_count = 1,
                            .point_count = POINTS,
                            .is_smoothed = true,
                            .edges = edges,
                            .edge_count = RP_LENGTH(edges),
                            .outputs = {VALUES, 1, HEATMAP_VALUES},
                            .region_of = region_of,
                            .read = read_pose};
