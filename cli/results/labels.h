/* The names of classes. docs/cli.md gives the forms of a label file. */
#ifndef CLI_LABELS_H
#define CLI_LABELS_H

#include "../text_file.h"

/* A zeroed struct is an empty list. */
typedef struct labels {
  file_bytes text;
  line_list lines;
  size_t *classes; /* of each line, ascending */
} labels;

typedef struct label_use {
  size_t class_count; /* 0 if the model does not give it */
  bool is_packed;     /* in the model, where a line is a name even if it starts with a number */
  bool is_for_boxes;  /* whose classes have no background among them */
} label_use;

/* Parses `text`, which the caller has set. */
exit_code labels_parse(labels *self, const char *name, label_use use);

/* NULL if the class has no name. */
const char *label_of(const labels *self, size_t class_index);

void labels_release(labels *self);

#endif
