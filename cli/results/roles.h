/* What each output of a model is for, by its metadata and by the operator that makes it. */
#ifndef CLI_RESULTS_ROLES_H
#define CLI_RESULTS_ROLES_H

#include "../session.h"
#include "calibration.h"
#include "labels.h"

/* In the order of TFLite_Detection_PostProcess's results. */
enum { BOX_PART, CLASS_PART, SCORE_PART, COUNT_PART, DETECTOR_PARTS, NO_PART = -1 };

typedef struct output_role {
  tensor_notes notes;
  int detector_part;
  bool is_probability; /* it comes from SOFTMAX or LOGISTIC */
  labels names;        /* read when they are first needed */
  calibration curves;  /* likewise */
  size_t class_count;  /* as a detector's operator states it, or 0 */
} output_role;

typedef struct output_roles {
  int count;
  output_role *each;
  int detector[DETECTOR_PARTS]; /* the output with each part, or -1; only the count may be missing
                                 */
} output_roles;

/* Needs release_roles even after a failure. */
exit_code find_roles(const session *opened, output_roles *roles);
void release_roles(output_roles *roles);

/* Reads --labels or the model's file, if there is one and it has not been read. */
exit_code load_labels(session *opened, output_role *role, size_t class_count);

/* Reads the model's score calibration in the same way. */
exit_code load_calibration(session *opened, output_role *role, size_t class_count);

#endif
