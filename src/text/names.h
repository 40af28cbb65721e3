/* Lists of names, for labels and vocabularies, in the forms in which people publish them.
 * docs/tasks.md lists those. Results are in the arena. */
#ifndef RP_TEXT_NAMES_H
#define RP_TEXT_NAMES_H

#include "text/context.h"
#include "text/document.h"

typedef struct rp_name {
  const char *text;
  int32_t number; /* its position, unless the list is numbered */
} rp_name;

typedef struct rp_names {
  rp_name *items; /* in the file's order */
  size_t count;
  bool is_numbered;
  bool is_plain;        /* they are the file's lines, which may hold numbers or be empty */
  bool counts_from_one; /* by its format's convention, in which 0 is the background */
} rp_names;

/* The file's name helps to tell its syntax. */
rp_status rp_read_names(rp_arena *arena, const char *file, rp_string contents, rp_names *names);

/* The readers of each syntax. They take cleaned text. */
rp_status rp_names_from_lines(rp_arena *arena, rp_string text, rp_names *names);
rp_status rp_names_from_tree(rp_arena *arena, const cJSON *root, rp_names *names);
rp_status rp_names_from_csv(rp_arena *arena, rp_string text, rp_names *names);
rp_status rp_names_from_label_map(rp_arena *arena, rp_string text, rp_names *names);

/* Headings and keys, as alternatives of a pattern, the best first. */
#define RP_NAME_HEADINGS                                                                   \
  "display[ _]?name|common[ _]?name|class[ _]?name|label[ _]?name|category[ _]?name|name|" \
  "label|class|category|word|token|description"
#define RP_NUMBER_HEADINGS \
  "index|idx|class[ _]?id|class[ _]?index|label[ _]?id|category[ _]?id|token[ _]?id|id|number|no"

#endif
