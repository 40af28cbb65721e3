/* Score calibration: a sigmoid for each class, from a file that the model carries. */
#ifndef CLI_RESULTS_CALIBRATION_H
#define CLI_RESULTS_CALIBRATION_H

#include "../metadata.h"
#include "../text_file.h"

/* A zeroed struct leaves scores as they are. The owner frees `curves`. */
typedef struct calibration {
  struct calibration_curve *curves;
  size_t count;
} calibration;

/* Each line is "SCALE,SLOPE,OFFSET" with an optional ",LEAST_SCORE", or is empty for a class that
 * always gets the default score. `class_count` is 0 if the model does not give it. */
exit_code calibration_parse(calibration *self, const char *name, file_bytes *text,
                            size_t class_count);

double calibrated(const calibration *self, const tensor_notes *notes, size_t class_index,
                  double score);

#endif
