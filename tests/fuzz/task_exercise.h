#ifndef TESTS_TASK_EXERCISE_H
#define TESTS_TASK_EXERCISE_H

#include "fuzzer.h"

/* Opens a task, gives each input what it takes, runs it, and writes and draws the answers. */
void exercise_task(const uint8_t *data, size_t size);

#endif
