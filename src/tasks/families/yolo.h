/* What yolo.c, which reads the boxes, needs of its two helpers. */
#ifndef RP_TASKS_FAMILIES_YOLO_H
#define RP_TASKS_FAMILIES_YOLO_H

#include "tasks/families/families.h"

/* What Ultralytics packs at the end of a model. */
typedef struct rp_yolo_metadata {
  bool is_present;
  char task[16]; /* "detect", "segment", "pose", "classify" and so on; "" from YOLOv5 */
  int32_t side, point_count, point_length;
  rp_names names;
} rp_yolo_metadata;

rp_status rp_read_yolo_metadata(rp_task *task, rp_yolo_metadata *metadata);

/* The planes that each object's mask is a weighted sum of. */
typedef struct rp_prototypes {
  const float *values;
  int width, height;
  size_t count, pixel_stride, plane_stride;
} rp_prototypes;

/* False unless the shape is of such planes, for an input of this size. Leaves `values` NULL. */
bool rp_find_prototypes(const rp_shape *shape, int width, int height, rp_prototypes *found);

/* Sets the mask of a result that has its box. */
rp_status rp_make_instance_mask(rp_task *task, const rp_prototypes *planes, const float *weights,
                                size_t weight_stride, rp_result *result);

#endif
