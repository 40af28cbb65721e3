/* The 1€ filter of Casiez, Roussel and Vogel (2012), which removes jitter from slow points and lets
 * fast ones through. */
#ifndef RP_TASKS_FAMILIES_SMOOTHING_H
#define RP_TASKS_FAMILIES_SMOOTHING_H

#include "redpoll/tasks.h"

typedef struct rp_smoothed {
  float given, value, speed;
} rp_smoothed;

/* `state` has three for each point. `size` is the subject's, in pixels. A time that is not positive
 * starts afresh. */
void rp_smooth_points(rp_smoothed *state, rp_point *points, int count, float size,
                      double elapsed_seconds);

#endif
