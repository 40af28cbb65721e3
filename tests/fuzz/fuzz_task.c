/* Bundles, and models with packed files: the zip reader, and every family's decoder. */
#include "task_exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  exercise_task(data, size);
  return 0;
}
