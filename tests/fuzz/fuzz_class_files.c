/* The files that describe classes: labels in each syntax, and score calibration. */
#include "fuzzer.h"
#include "tasks/calibration.h"
#include "tasks/labels.h"

enum { MOST_CLASSES = 4 };

static void read_labels(rp_arena *arena, rp_string text, rp_label_use use) {
  rp_names list;
  rp_labels labels;
  if (rp_read_names(arena, use.file, text, &list) != RP_OK ||
      rp_match_labels(&list, use, &(rp_settings){0}, arena, &labels) != RP_OK)
    return;
  for (int i = 0; i <= MOST_CLASSES; i++) {
    const char *label = rp_label_of(&labels, i);
    touch(label, label ? strlen(label) : 0);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const files[] = {"a.txt", "a.json", "a.yaml", "a.csv", "a.pbtxt"};
  const rp_string text = {(const char *)data, size};
  const size_t classes = size % (MOST_CLASSES + 1);
  rp_arena arena = {0};
  for (size_t i = 0; i < RP_LENGTH(files); i++)
    read_labels(&arena, text, (rp_label_use){files[i], classes, .is_for_boxes = size % 2});
  rp_calibration curves = {.transformation = RP_SCORE_LOG};
  const bool is_read = rp_read_calibration(text, classes, &arena, &curves) == RP_OK;
  for (size_t i = 0; is_read && i <= MOST_CLASSES; i++)
    touch(&(float){rp_calibrated(&curves, i, 0.5F)}, sizeof(float));
  rp_arena_release(&arena);
  return 0;
}
