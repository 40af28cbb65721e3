#include "base/program.h"

#include <errno.h>
#include <glob.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): not every <unistd.h> has it */

void rp_prepare_terminal(void) {}

bool rp_make_folder(const char *path) { return mkdir(path, 0777) == 0; }

bool rp_flush_to_disk(FILE *file) { return fflush(file) == 0 && fsync(fileno(file)) == 0; }

bool rp_rename_over(const char *from, const char *to) { return rename(from, to) == 0; }

bool rp_is_link(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

void rp_expand_pattern(const char *pattern, bool (*visit)(const char *path, void *user),
                       void *user) {
  glob_t found = {0};
  bool goes_on = glob(pattern, 0, NULL, &found) == 0;
  for (size_t i = 0; goes_on && i < found.gl_pathc; i++) goes_on = visit(found.gl_pathv[i], user);
  globfree(&found);
}

bool rp_run_filter(const char *const *words, FILE *input, FILE *output, bool *has_succeeded) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  pid_t child;
  const int error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error) return false;
  int status;
  *has_succeeded =
      waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return true;
}

#if defined(__APPLE__)
uint64_t rp_peak_memory(void) {
  struct rusage usage;
  return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss : 0;
}
#else
/* On Linux, getrusage would count the memory of the program that started this one. */
uint64_t rp_peak_memory(void) {
  static const char key[] = "VmHWM:";
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) return 0;
  uint64_t kilobytes = 0;
  for (char line[256]; fgets(line, sizeof line, status);) {
    if (strncmp(line, key, strlen(key)) == 0) kilobytes = strtoull(line + strlen(key), NULL, 10);
  }
  fclose(status);
  return kilobytes * 1024;
}
#endif
