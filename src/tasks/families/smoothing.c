#include "tasks/families/smoothing.h"

#include <math.h>

/* MediaPipe's choices: cutoffs in Hz, and how the first rises with a speed in sizes a second. */
static const float least_cutoff = 0.05F, speed_cutoff = 1, rise = 80;

static float share_of_new(float cutoff, float seconds) {
  return 1 / (1 + 1 / (2 * (float)M_PI * cutoff * seconds));
}

static void smooth(rp_smoothed *state, float *value, float size, float seconds) {
  if (!(seconds > 0 && size > 0)) {
    *state = (rp_smoothed){*value, *value, 0};
    return;
  }
  state->speed += ((*value - state->given) / (size * seconds) - state->speed) *
                  share_of_new(speed_cutoff, seconds);
  state->given = *value;
  *value = state->value +=
      (*value - state->value) * share_of_new(least_cutoff + rise * fabsf(state->speed), seconds);
}

void rp_smooth_points(rp_smoothed *state, rp_point *points, int count, float size,
                      double elapsed_seconds) {
  const float seconds = (float)fmin(fmax(elapsed_seconds, 0), 3600);
  for (int i = 0; i < count; i++) {
    smooth(state++, &points[i].x, size, seconds);
    smooth(state++, &points[i].y, size, seconds);
    smooth(state++, &points[i].z, size, seconds);
  }
}
