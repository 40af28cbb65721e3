/* Answers as JSON, for the command and for JavaScript. docs/cli.md gives its form. It is not part
 * of the API, since it needs the C locale. */
#ifndef RP_TASKS_JSON_H
#define RP_TASKS_JSON_H

#include <stdio.h>

#include "redpoll/tasks.h"

/* An array with an object for each of the task's answers. Only `with_tensors` does it have the
 * values of tensors, embeddings and pictures. */
void rp_write_answers(FILE *file, const rp_task *task, bool with_tensors);

/* JSON has neither NaN nor infinity, so those become null. */
void rp_write_json_number(FILE *file, double number, int digits);

#endif
