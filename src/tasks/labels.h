/* Matches a list of names to a model's classes. docs/tasks.md gives the rules. */
#ifndef RP_TASKS_LABELS_H
#define RP_TASKS_LABELS_H

#include "tasks/options.h"
#include "text/names.h"

/* A zeroed struct has no names. */
typedef struct rp_labels {
  const char **names;
  size_t count;
} rp_labels;

typedef struct rp_label_use {
  const char *file;
  size_t class_count; /* 0 if the model does not give it */
  bool is_packed;     /* in the model, where a line is a name even if it starts with a number */
  bool is_for_boxes;  /* whose classes have no background among them */
} rp_label_use;

/* It may change the list, whose texts the labels then point to. */
rp_status rp_match_labels(rp_names *list, rp_label_use use, rp_settings *settings, rp_arena *arena,
                          rp_labels *labels);

/* NULL if the class has no name. */
static inline const char *rp_label_of(const rp_labels *labels, int class_index) {
  return (size_t)class_index < labels->count ? labels->names[class_index] : NULL;
}

#endif
