#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/program.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): not every <unistd.h> has it */

struct rp_process {
  pid_t child;
  int input, output; /* of the child */
};

/* Where there is no /proc, it is left to the search path. */
static const char *beside_this_program(const char *name, char path[RP_PATH_BYTES]) {
  const ssize_t length =
      strchr(name, '/') ? -1 : readlink("/proc/self/exe", path, RP_PATH_BYTES - 1);
  if (length <= 0) return name;
  path[length] = '\0';
  char *slash = strrchr(path, '/');
  if (slash) snprintf(slash + 1, (size_t)(path + RP_PATH_BYTES - slash - 1), "%s", name);
  return slash && access(path, X_OK) == 0 ? path : name;
}

static int spawn(const char *const *words, int input, int output, pid_t *child) {
  char path[RP_PATH_BYTES];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  const int error = posix_spawnp(child, beside_this_program(words[0], path), &actions, NULL,
                                 (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

rp_process *rp_process_start(const char *const *words) {
  int ends[4] = {-1, -1, -1, -1};
  rp_process *process = malloc(sizeof *process);
  int error = process && pipe(ends) == 0 && pipe(ends + 2) == 0 ? 0 : errno;
  for (int i = 0; i < 4; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
  pid_t child = 0;
  if (!error) error = spawn(words, ends[0], ends[3], &child);
  close(ends[0]);
  close(ends[3]);
  if (!error && process) {
    *process = (rp_process){child, ends[1], ends[2]};
    return process;
  }
  close(ends[1]);
  close(ends[2]);
  free(process);
  errno = error;
  return NULL;
}

/* A closed standard output should still end this program, so the signal is ignored only here. */
bool rp_process_write(rp_process *process, const void *bytes, size_t size) {
  void (*const before)(int) = signal(SIGPIPE, SIG_IGN);
  while (size) {
    const ssize_t count = write(process->input, bytes, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    bytes = (const char *)bytes + count;
    size -= (size_t)count;
  }
  signal(SIGPIPE, before);
  return size == 0;
}

bool rp_process_read(rp_process *process, void *bytes, size_t size) {
  while (size) {
    const ssize_t count = read(process->output, bytes, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    bytes = (char *)bytes + count;
    size -= (size_t)count;
  }
  return size == 0;
}

void rp_process_end(rp_process *process) {
  if (!process) return;
  kill(process->child, SIGKILL);
  close(process->input);
  close(process->output);
  while (waitpid(process->child, NULL, 0) < 0 && errno == EINTR) {
  }
  free(process);
}
