/* The files that describe classes, as the command reads them: labels and score calibration. */
#include <stdlib.h>

#include "fuzzer.h"
#include "results/calibration.h"
#include "results/labels.h"

enum { MOST_CLASSES = 5 };

static file_bytes copy_of(const uint8_t *data, size_t size) {
  const file_bytes text = {calloc(size + 1, 1), size};
  if (!text.data) abort();
  if (size) memcpy(text.data, data, size);
  return text;
}

static void read_labels(const uint8_t *data, size_t size, label_use use) {
  labels names = {.text = copy_of(data, size)};
  const bool is_read = labels_parse(&names, "labels", use) == SUCCESS;
  for (size_t i = 0; is_read && i <= MOST_CLASSES; i++) {
    const char *label = label_of(&names, i);
    touch(label, label ? strlen(label) : 0);
  }
  labels_release(&names);
}

static void read_curves(const uint8_t *data, size_t size, size_t classes) {
  file_bytes text = copy_of(data, size);
  calibration curves = {0};
  const bool is_read = calibration_parse(&curves, "curves", &text, classes) == SUCCESS;
  for (size_t i = 0; is_read && i <= MOST_CLASSES; i++) {
    const double score = calibrated(&curves, &(tensor_notes){.transformation = LOG}, i, 0.5);
    touch(&score, sizeof score);
  }
  free(curves.curves);
  free(text.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  for (size_t classes = 0; classes <= MOST_CLASSES; classes++) {
    read_labels(data, size, (label_use){classes, .is_for_boxes = size % 2});
    read_curves(data, size, classes);
  }
  return 0;
}
