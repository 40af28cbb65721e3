#include "saving.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_NAME = 100, NAME_BYTES = LONGEST_NAME + 16 };

/* The name comes from the model, so it keeps only letters, digits and dashes. */
static void make_safe_name(const rp_task *task, int index, char safe[NAME_BYTES]) {
  snprintf(safe, NAME_BYTES, "%d_%.*s", index, LONGEST_NAME, rp_task_output(task, index)->name);
  for (char *letter = safe; *letter; letter++) {
    if (!isalnum((unsigned char)*letter) && *letter != '-') *letter = '_';
  }
}

static int count_outputs(const rp_task *task) {
  return rp_runner_output_count(rp_task_runner(task));
}

static exit_code check_type(const rp_tensor *output) {
  if (output->type != RP_VARIANT) return SUCCESS;
  return FAIL(UNSUPPORTED_MODEL, "cannot write output \"%s\": NumPy has no type for a variant",
              output->name);
}

static exit_code write_pending(const rp_task *task, int index, const char *folder,
                               atomic_file *to) {
  char name[NAME_BYTES], path[RP_PATH_BYTES];
  make_safe_name(task, index, name);
  TRY(join_path(path, folder, name, ".npy"));
  TRY(atomic_file_open(to, path));
  TRY(check_type(rp_task_output(task, index)));
  npy_write(to->file, rp_task_output(task, index));
  return atomic_file_finish(to);
}

exit_code save_outputs(const rp_task *task, const char *folder) {
  TRY(make_folders(folder));
  atomic_file *files = allocate((size_t)count_outputs(task), sizeof *files);
  if (!files) return SYSTEM_FAILURE;
  exit_code code = SUCCESS;
  for (int i = 0; code == SUCCESS && i < count_outputs(task); i++)
    code = write_pending(task, i, folder, &files[i]);
  for (int i = 0; i < count_outputs(task); i++) code = atomic_file_close(&files[i], code);
  free(files);
  return code;
}

/* Whether an output's name is unique, and cannot cause a path traversal when unzipped. */
static bool suits_an_archive(const rp_task *task, int index) {
  const char *name = rp_task_output(task, index)->name;
  for (int i = 0; i < index; i++) {
    if (strcmp(name, rp_task_output(task, i)->name) == 0) return false;
  }
  for (const char *letter = name; *letter; letter++) {
    if (!isprint((unsigned char)*letter) || *letter == '\\') return false;
  }
  return *name && *name != '/' && !strstr(name, "..") && strlen(name) <= LONGEST_NAME;
}

exit_code archive_outputs(const rp_task *task, const char *prefix, npz_writer *arrays) {
  for (int i = 0; i < count_outputs(task); i++) {
    char safe[NAME_BYTES], member[RP_PATH_BYTES];
    make_safe_name(task, i, safe);
    snprintf(member, sizeof member, "%s%s%s.npy", prefix, *prefix ? "/" : "",
             suits_an_archive(task, i) ? rp_task_output(task, i)->name : safe);
    TRY(check_type(rp_task_output(task, i)));
    TRY(check(npz_add(arrays, member, rp_task_output(task, i)), SYSTEM_FAILURE));
  }
  return SUCCESS;
}
