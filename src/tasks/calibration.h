/* Score calibration: a sigmoid for each class, from a file that the model carries. */
#ifndef RP_TASKS_CALIBRATION_H
#define RP_TASKS_CALIBRATION_H

#include "tasks/metadata.h"

/* A zeroed struct leaves scores as they are. */
typedef struct rp_calibration {
  struct rp_calibration_curve *curves;
  size_t count;
  rp_score_form transformation;
  float default_score;
} rp_calibration;

/* Sets the curves. Each line is "SCALE,SLOPE,OFFSET" with an optional ",LEAST_SCORE", or is empty
 * for a class that always gets the default score. `class_count` is 0 if the model does not give it.
 */
rp_status rp_read_calibration(rp_string text, size_t class_count, rp_arena *arena,
                              rp_calibration *self);

float rp_calibrated(const rp_calibration *self, size_t class_index, float score);

#endif
