#include "tasks/calibration.h"

#include <float.h>
#include <math.h>

#include "base/system.h"
#include "text/text_file.h"

enum { SCALE, SLOPE, OFFSET, LEAST_SCORE, FIELDS };

typedef struct rp_calibration_curve {
  int count; /* of its numbers */
  double numbers[FIELDS];
} curve;

static bool parse_curve(const char *line, curve *parsed) {
  if (!*line) return true;
  for (const char *end; parsed->count < FIELDS; line = end + 1) {
    double *number = &parsed->numbers[parsed->count++];
    end = line;
    if (rp_read_real(&end, number) != RP_OK || end == line || !(fabs(*number) <= FLT_MAX))
      return false;
    end += strspn(end, " \t");
    if (*end != ',') return !*end && parsed->count > OFFSET && parsed->numbers[SCALE] >= 0;
  }
  return false;
}

rp_status rp_read_calibration(rp_string text, size_t class_count, rp_arena *arena,
                              rp_calibration *self) {
  const char **lines;
  size_t count;
  RP_TRY(rp_clean_text(arena, &text));
  RP_TRY(rp_split_lines(arena, text, &lines, &count));
  RP_CHECK(!class_count || count <= class_count, "it has %zu lines, but the model has %zu classes",
           count, class_count);
  curve *curves = rp_arena_take(arena, count, sizeof *curves);
  RP_HAVE(curves);
  for (size_t i = 0; i < count; i++)
    RP_CHECK(parse_curve(lines[i], &curves[i]), "line %zu is not a scale, a slope and an offset",
             i + 1);
  self->curves = curves;
  self->count = count;
  return RP_OK;
}

/* The Task Library has this floor too. */
static double bounded_log(double x) { return log(x < 1e-16 ? 1e-16 : x); }

float rp_calibrated(const rp_calibration *self, size_t class_index, float score) {
  if (!self->curves) return score;
  const curve *own = class_index < self->count ? &self->curves[class_index] : &(curve){0};
  if (!own->count || (own->count > LEAST_SCORE && score < (float)own->numbers[LEAST_SCORE]))
    return self->default_score;
  const double x = self->transformation == RP_SCORE_ITSELF ? score
                   : self->transformation == RP_SCORE_LOG
                       ? bounded_log(score)
                       : bounded_log(score) - bounded_log(1 - score);
  return (float)(own->numbers[SCALE] /
                 (1 + exp(-(own->numbers[SLOPE] * x + own->numbers[OFFSET]))));
}
