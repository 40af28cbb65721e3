/* Picks the command, and answers --help and --version. */
#include <errno.h>

#include "base/program.h"
#include "commands.h"

static const command *const commands[] = {
    &run_command,     &inspect_command, &bench_command, &verify_command,
    &compare_command, &chat_command,    &serve_command, NULL};

static void print_help(FILE *stream) {
  fputs("Usage: redpoll COMMAND MODEL ...\n\nRuns TensorFlow Lite models.\n\nCommands:\n", stream);
  for (const command *const *entry = commands; *entry; entry++)
    fprintf(stream, "  %-9s%s\n", (*entry)->name, (*entry)->summary);
  fputs("\nExamples:\n", stream);
  for (const command *const *entry = commands; *entry; entry++) fputs((*entry)->examples, stream);
  fputs(
      "\n`redpoll COMMAND --help` lists a command's options; `redpoll --version` gives the "
      "version.\n"
      "REDPOLL_ISA caps the instruction set, as in REDPOLL_ISA=avx2, neon or portable.\n"
      "REDPOLL_LIMITS=memory_bytes=512M,milliseconds=2000 caps what a model may take.\n"
      "\nExit codes:\n"
      "  0  success\n"
      "  1  out of memory or threads, or a plug-in cannot be opened or a result written\n"
      "  2  wrong command line\n"
      "  3  the model cannot be read or is invalid\n"
      "  4  the model or an input needs something that Redpoll lacks\n"
      "  5  an input cannot be read or does not fit the model\n"
      "  6  the model failed while running\n"
      "  7  verify found a difference or a NaN, or compare a wrong layer or a clipped input\n",
      stream);
}

static void print_command_help(const command *chosen) {
  printf("Usage: redpoll %s %s [OPTION...]\n\n%s\nOptions:\n", chosen->name, chosen->operands,
         chosen->description);
  print_options(chosen->options);
  printf("\nExamples:\n%s", chosen->examples);
}

static exit_code carry_out(const command *entry, int count, char **words) {
  settings chosen;
  TRY(read_settings(count, words, entry->options, &chosen));
  if (chosen.wants_help) {
    print_command_help(entry);
    return SUCCESS;
  }
  session opened = {.chosen = &chosen};
  const exit_code code = entry->run(&opened);
  session_close(&opened);
  return code;
}

static exit_code dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return BAD_USAGE;
  }
  const char *name = argv[1];
  if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
    print_help(stdout);
    return SUCCESS;
  }
  if (strcmp(name, "--version") == 0) {
    printf("redpoll %s\n", rp_version());
    return SUCCESS;
  }
  for (const command *const *entry = commands; *entry; entry++) {
    if (strcmp(name, (*entry)->name) == 0) return carry_out(*entry, argc - 2, argv + 2);
  }
  return FAIL(BAD_USAGE, "there is no command \"%s\"; see redpoll --help", name);
}

int main(int argc, char **argv) {
  rp_prepare_terminal();
  const exit_code code = dispatch(argc, argv);
  if (fflush(stdout) == 0 && !ferror(stdout)) return code;
  return FAIL(SYSTEM_FAILURE, "cannot write the results: %s", strerror(errno));
}
