/* What the WebAssembly modules export beside tasks.h. A text that is returned lasts until the next.
 */
#ifndef JS_TASK_GLUE_H
#define JS_TASK_GLUE_H

#include "redpoll/tasks.h"

/* `choices` is JSON, as src/task.ts writes it, and holds the lengths of the files, which may be
 * NULL. `limits` is as for js_open. */
rp_status js_open_task(const void *bytes, size_t size, const uint64_t *limits, const char *choices,
                       const char *labels, const char *vocabulary, rp_task **task);

/* RGBA. It is a frame unless `seconds` is NaN. */
rp_status js_set_picture(rp_task *task, void *pixels, int width, int height, double seconds);
rp_status js_set_text(rp_task *task, const char *text, size_t size);
rp_status js_run_sound(rp_task *task, const float *samples, size_t frames, int channels,
                       int sample_rate);

/* What the task has assumed since the last call, a line each. */
const char *js_take_notes(void);

/* As JSON, without arrays. NULL if memory is short. */
const char *js_answers(const rp_task *task);

/* An answer's arrays and their lengths, in the order of src/answers.ts. */
const uintptr_t *js_answer_arrays(const rp_task *task, int index);

#endif
