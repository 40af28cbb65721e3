/* Reads the value of an option into its field of the settings. */
#ifndef CLI_OPTION_VALUES_H
#define CLI_OPTION_VALUES_H

#include "settings.h"

typedef struct option option;

typedef exit_code option_reader(const option *entry, const char *text, void *field);

struct option {
  unsigned groups;
  const char *name;
  const char *value_name; /* NULL if it needs no value */
  option_reader *read;    /* NULL for a flag, which takes none */
  size_t offset;
  const char *help;
  int least, most; /* for read_count */
};

/* The readers, whose fields have these types, in order: const char *, int, double, double, bool,
 * rp_backend_choice, picture_size, rp_kind, rp_channel_values three times, and word_list.
 */
option_reader read_word, read_count, read_seconds, read_score, read_switch, read_backend, read_size,
    read_kind, read_means, read_deviations, read_range, read_repeated;

#endif
