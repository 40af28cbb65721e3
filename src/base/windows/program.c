/* The command's manifest makes UTF-8 its code page, so the narrow functions serve here. */
#include "base/program.h"

#include <direct.h>
#include <errno.h>
#include <io.h>
#include <stdlib.h>

#include "base/windows/win32.h"

/* This needs <windows.h> first. */
#include <psapi.h>

static UINT earlier_code_page;

static void restore_code_page(void) {
  fflush(NULL);
  SetConsoleOutputCP(earlier_code_page);
}

static void take_sequences(DWORD stream) {
  DWORD mode;
  if (GetConsoleMode(GetStdHandle(stream), &mode))
    SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void rp_prepare_terminal(void) {
  earlier_code_page = GetConsoleOutputCP();
  if (earlier_code_page && SetConsoleOutputCP(CP_UTF8)) atexit(restore_code_page);
  take_sequences(STD_OUTPUT_HANDLE);
  take_sequences(STD_ERROR_HANDLE);
}

static bool set_errno(void) {
  const DWORD code = GetLastError();
  errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
  return false;
}

bool rp_make_folder(const char *path) { return _mkdir(path) == 0; }

bool rp_flush_to_disk(FILE *file) { return fflush(file) == 0 && _commit(_fileno(file)) == 0; }

bool rp_rename_over(const char *from, const char *to) {
  return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) || set_errno();
}

bool rp_is_link(const char *path) {
  const DWORD attributes = GetFileAttributesA(path);
  return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

void rp_expand_pattern(const char *pattern, bool (*visit)(const char *path, void *user),
                       void *user) {
  int folder = (int)strlen(pattern);
  while (folder && !strchr(RP_SEPARATORS ":", pattern[folder - 1])) folder--;
  WIN32_FIND_DATAA found;
  HANDLE search = FindFirstFileA(pattern, &found);
  if (search == INVALID_HANDLE_VALUE) return; /* NOLINT(performance-no-int-to-ptr) */
  char path[RP_PATH_BYTES];
  do snprintf(path, sizeof path, "%.*s%s", folder, pattern, found.cFileName);
  while ((found.cFileName[0] == '.' || visit(path, user)) && FindNextFileA(search, &found));
  FindClose(search);
}

static HANDLE inheritable(FILE *file) {
  HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file)); /* NOLINT(performance-no-int-to-ptr) */
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

/* CreateProcess alone would look in the working folder first, where anybody may have put a file. */
bool rp_run_filter(const char *const *words, FILE *input, FILE *output, bool *has_succeeded) {
  char path[RP_PATH_BYTES], line[RP_PATH_BYTES] = "";
  const char *folders = getenv("PATH");
  SetLastError(ERROR_FILE_NOT_FOUND);
  if (!folders || !SearchPathA(folders, words[0], ".exe", sizeof path, path, NULL))
    return set_errno();
  for (const char *const *word = words; *word; word++)
    snprintf(line + strlen(line), sizeof line - strlen(line), "%s ", *word);
  STARTUPINFOA start = {.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = inheritable(input),
                        .hStdOutput = inheritable(output),
                        .hStdError = inheritable(stderr)};
  PROCESS_INFORMATION child;
  if (!CreateProcessA(path, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
    return set_errno();
  DWORD code;
  WaitForSingleObject(child.hProcess, INFINITE);
  *has_succeeded = GetExitCodeProcess(child.hProcess, &code) && code == 0;
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return true;
}

uint64_t rp_peak_memory(void) {
  PROCESS_MEMORY_COUNTERS counters;
  return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters)
             ? counters.PeakWorkingSetSize
             : 0;
}
