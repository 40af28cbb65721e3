/* What every reader of outputs needs. Memory for answers comes from the task's `results`. */
#ifndef RP_TASKS_OUTPUTS_ANSWERS_H
#define RP_TASKS_OUTPUTS_ANSWERS_H

#include <math.h>

#include "tasks/state.h"

/* Adds an answer without results, and marks the output as read. */
rp_answer *rp_add_answer(rp_task *task, rp_kind kind, int output);

rp_status rp_set_results(rp_task *task, rp_answer *answer, const rp_result *results, size_t count);

/* The option, or else what the metadata says, which may be NULL, or else the usual value. */
float rp_choose_threshold(rp_task *task, const rp_tensor_metadata *metadata, float usual);
size_t rp_choose_top(rp_task *task, size_t usual);

/* Whether there are names for an output's classes, apart from the option. */
bool rp_has_own_labels(const rp_task *task, int output);

/* Sets the output's labels from the option or from the model, once. Likewise its calibration.
 * `class_count` is 0 if the model does not give it. */
rp_status rp_load_labels(rp_task *task, int output, size_t class_count, bool is_for_boxes);
rp_status rp_load_calibration(rp_task *task, int output, size_t class_count);

typedef struct rp_ranked {
  float score;
  int index;
} rp_ranked;

/* The scores that are not below the threshold, the best first and NaN last. NULL without memory. */
rp_ranked *rp_rank(rp_task *task, const float *scores, size_t *count, float threshold);

static inline float rp_sigmoid(float x) { return 1 / (1 + expf(-x)); }

/* Each adds an answer if the output is of its kind, or if that is the kind asked for and the output
 * can be read as such. */
rp_status rp_read_picture_output(rp_task *task, int output);
rp_status rp_read_mask(rp_task *task, int output);
rp_status rp_read_classes(rp_task *task, int output);
rp_status rp_read_embedding(rp_task *task, int output);

/* Add the answer for the output's `vector`. For classes, that has `rows` of them. */
rp_status rp_answer_classes(rp_task *task, int output, int rows, rp_result **results);
rp_status rp_answer_embedding(rp_task *task, int output);

/* Adds this run to what rp_task_summarize will give. */
rp_status rp_add_to_summary(rp_task *task);
void rp_forget_summary(rp_task *task);

#endif
