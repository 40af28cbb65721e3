#include "calibration.h"

#include <math.h>
#include <stdlib.h>

enum { SCALE, SLOPE, OFFSET, LEAST_SCORE, FIELDS };

typedef struct calibration_curve {
  int count; /* of its numbers */
  float numbers[FIELDS];
} curve;

static bool parse_curve(const char *line, curve *parsed) {
  if (!*line) return true;
  for (char *end; parsed->count < FIELDS; line = end + 1) {
    const float number = parsed->numbers[parsed->count++] = strtof(line, &end);
    if (end == line || !isfinite(number)) return false;
    end += strspn(end, " \t");
    if (*end != ',') return !*end && parsed->count > OFFSET && parsed->numbers[SCALE] >= 0;
  }
  return false;
}

static exit_code parse_lines(calibration *self, const char *name, const line_list *lines,
                             size_t class_count) {
  if (class_count && lines->count > class_count)
    return FAIL(BAD_MODEL, "%s has %zu lines, but the model has %zu classes", name, lines->count,
                class_count);
  self->curves = allocate(lines->count, sizeof *self->curves);
  if (!self->curves) return SYSTEM_FAILURE;
  for (; self->count < lines->count; self->count++) {
    if (!parse_curve(lines->items[self->count], &self->curves[self->count]))
      return FAIL(BAD_MODEL, "%s: line %zu is not a scale, a slope and an offset", name,
                  self->count + 1);
  }
  return SUCCESS;
}

exit_code calibration_parse(calibration *self, const char *name, file_bytes *text,
                            size_t class_count) {
  line_list lines;
  exit_code code = split_lines(name, text, &lines);
  if (code == SUCCESS) code = parse_lines(self, name, &lines, class_count);
  free(lines.items);
  return code == BAD_INPUT ? BAD_MODEL : code;
}

/* The Task Library has this floor too. */
static double bounded_log(double x) { return log(x < 1e-16 ? 1e-16 : x); }

double calibrated(const calibration *self, const tensor_notes *notes, size_t class_index,
                  double score) {
  if (!self->curves) return score;
  const curve *own = class_index < self->count ? &self->curves[class_index] : &(curve){0};
  if (!own->count || (own->count > LEAST_SCORE && score < own->numbers[LEAST_SCORE]))
    return notes->default_score;
  const double x = notes->transformation == IDENTITY ? score
                   : notes->transformation == LOG    ? bounded_log(score)
                                                     : bounded_log(score) - bounded_log(1 - score);
  return own->numbers[SCALE] / (1 + exp(-(own->numbers[SLOPE] * x + own->numbers[OFFSET])));
}
