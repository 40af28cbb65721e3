#include <errno.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/program.h"
#include "base/windows/win32.h"

enum { PIPE_BYTES = 1 << 20 };

struct rp_process {
  HANDLE child, input, output; /* of the child */
};

/* CreateProcess alone would look in the working folder too, where anybody may have put a file. */
static bool find_program(const char *name, char path[RP_PATH_BYTES]) {
  if (strpbrk(name, RP_SEPARATORS))
    return snprintf(path, RP_PATH_BYTES, "%s", name) < RP_PATH_BYTES;
  char *slash = GetModuleFileNameA(NULL, path, RP_PATH_BYTES) ? strrchr(path, '\\') : NULL;
  if (slash) snprintf(slash + 1, (size_t)(path + RP_PATH_BYTES - slash - 1), "%s.exe", name);
  return slash != NULL;
}

static HANDLE spawn(const char *const *words, HANDLE input, HANDLE output) {
  char path[RP_PATH_BYTES], line[3 * RP_PATH_BYTES] = "";
  for (const char *const *word = words; *word; word++)
    snprintf(line + strlen(line), sizeof line - strlen(line), "\"%s\" ", *word);
  STARTUPINFOA start = {.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = input,
                        .hStdOutput = output,
                        .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION child;
  if (!find_program(words[0], path) ||
      !CreateProcessA(path, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
    return NULL;
  CloseHandle(child.hThread);
  return child.hProcess;
}

rp_process *rp_process_start(const char *const *words) {
  rp_process *process = calloc(1, sizeof *process);
  HANDLE input = NULL, output = NULL;
  if (process && CreatePipe(&input, &process->input, NULL, PIPE_BYTES) &&
      CreatePipe(&process->output, &output, NULL, PIPE_BYTES))
    process->child = spawn(words, input, output);
  if (input) CloseHandle(input);
  if (output) CloseHandle(output);
  if (process && process->child) return process;
  rp_process_end(process);
  errno = ENOENT;
  return NULL;
}

bool rp_process_write(rp_process *process, const void *bytes, size_t size) {
  for (DWORD count;
       size && WriteFile(process->input, bytes, (DWORD)RP_MIN(size, PIPE_BYTES), &count, NULL);
       size -= count)
    bytes = (const char *)bytes + count;
  return size == 0;
}

bool rp_process_read(rp_process *process, void *bytes, size_t size) {
  for (DWORD count;
       size && ReadFile(process->output, bytes, (DWORD)RP_MIN(size, PIPE_BYTES), &count, NULL) &&
       count;
       size -= count)
    bytes = (char *)bytes + count;
  return size == 0;
}

void rp_process_end(rp_process *process) {
  if (!process) return;
  if (process->input) CloseHandle(process->input);
  if (process->output) CloseHandle(process->output);
  if (process->child) {
    TerminateProcess(process->child, 0);
    WaitForSingleObject(process->child, INFINITE);
    CloseHandle(process->child);
  }
  free(process);
}
