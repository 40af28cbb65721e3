#include "support.h"

#if defined(_WIN32)
#include <windows.h>

/* This needs <windows.h> first. */
#include <tlhelp32.h>
#elif defined(__APPLE__)
#include <mach/mach.h>
#include <unistd.h>
#else
#include <dirent.h>
#include <unistd.h>
#endif

static test *tests;

void register_test(test *added) {
  test **link = &tests;
  while (*link && (*link)->line < added->line) link = &(*link)->next;
  added->next = *link;
  *link = added;
}

int run_tests(void) {
  REQUIRE(tests, "there are no tests");
  for (const test *each = tests; each; each = each->next) {
    fprintf(stderr, "%s\n", each->name);
    each->run();
  }
  return EXIT_SUCCESS;
}

/* Other threads may still be running, so nothing is torn down. */
void fail_test(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "FAILED at %s:%d: ", file, line);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  fflush(NULL);
  _Exit(EXIT_FAILURE);
}

static bytes make_bytes(size_t size) {
  const bytes made = {malloc(size ? size : 1), size};
  REQUIRE(made.data, "cannot allocate %zu bytes", size);
  return made;
}

bytes read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  REQUIRE(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
  const bytes contents = make_bytes((size_t)ftell(file));
  rewind(file);
  assert_int_equal(fread(contents.data, 1, contents.size, file), contents.size);
  fclose(file);
  return contents;
}

bytes copy_bytes(const void *data, size_t size) {
  const bytes copy = make_bytes(size);
  memcpy(copy.data, data, size);
  return copy;
}

uint32_t random_below(uint64_t *state, size_t limit) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((*state >> 32) % limit);
}

#if defined(_WIN32)

void set_variable(const char *name, const char *value) {
  assert_int_equal(_putenv_s(name, value ? value : ""), 0);
}

void sleep_milliseconds(int count) { Sleep((DWORD)count); }

int count_threads(void) {
  int count = 0;
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
  THREADENTRY32 entry = {.dwSize = sizeof entry};
  for (BOOL has_one = Thread32First(all, &entry); has_one; has_one = Thread32Next(all, &entry))
    count += entry.th32OwnerProcessID == GetCurrentProcessId();
  CloseHandle(all);
  return count;
}

#else

void set_variable(const char *name, const char *value) {
  assert_int_equal(value ? setenv(name, value, 1) : unsetenv(name), 0);
}

void sleep_milliseconds(int count) { usleep((useconds_t)count * 1000); }

int count_threads(void) {
#if defined(__APPLE__)
  thread_act_array_t threads;
  mach_msg_type_number_t count;
  assert_int_equal(task_threads(mach_task_self(), &threads, &count), KERN_SUCCESS);
#else
  int count = 0;
  DIR *tasks = opendir("/proc/self/task");
  REQUIRE(tasks, "there is no list of threads");
  for (const struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
  closedir(tasks);
#endif
  return (int)count;
}

#endif
