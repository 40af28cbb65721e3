/* The commands. Each lives in the file of its name and has a line in main.c's list. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "session.h"

typedef struct command {
  const char *name;
  const char *summary;
  const char *operands, *description, *examples; /* for its help */
  unsigned options;
  exit_code (*run)(session *opened); /* which has only its settings so far */
} command;

extern const command run_command, inspect_command, bench_command, verify_command, compare_command,
    chat_command, serve_command;

#endif
