/* Shows a task's answers on stdout. */
#ifndef CLI_PRINTING_H
#define CLI_PRINTING_H

#include "session.h"

/* What the answers are for. */
typedef struct caption {
  const char *file; /* may be NULL */
  bool names_file;  /* in plain text too */
  bool has_time, has_picture;
  const char *compared; /* the file that `similarity` is to, or NULL */
  float similarity;
} caption;

void print_answers(const rp_task *task, const caption *about);
void print_answers_as_json(const rp_task *task, const caption *about);

#endif
