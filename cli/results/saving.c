#include "saving.h"

#include <ctype.h>
#include <stdlib.h>

#include "../npy.h"

enum { LONGEST_NAME = 100, NAME_BYTES = LONGEST_NAME + 16 };

/* The name comes from the model, so it keeps only letters, digits and dashes. */
static void make_safe_name(const output_list *outputs, int index, char safe[NAME_BYTES]) {
  snprintf(safe, NAME_BYTES, "%d_%.*s", index, LONGEST_NAME, outputs->tensors[index].name);
  for (char *letter = safe; *letter; letter++) {
    if (!isalnum((unsigned char)*letter) && *letter != '-') *letter = '_';
  }
}

static exit_code write_array(FILE *file, const rp_tensor *output) {
  if (output->type == RP_VARIANT)
    return FAIL(UNSUPPORTED_MODEL, "cannot write output \"%s\": NumPy has no type for a variant",
                output->name);
  npy_write(file, output);
  return SUCCESS;
}

static exit_code write_pending(const output_list *outputs, int index, const char *folder,
                               atomic_file *to) {
  char name[NAME_BYTES], path[RP_PATH_BYTES];
  make_safe_name(outputs, index, name);
  TRY(join_path(path, folder, name, ".npy"));
  TRY(atomic_file_open(to, path));
  TRY(write_array(to->file, &outputs->tensors[index]));
  return atomic_file_finish(to);
}

exit_code save_outputs(const output_list *outputs, const char *folder) {
  TRY(make_folders(folder));
  atomic_file *files = allocate((size_t)outputs->count, sizeof *files);
  if (!files) return SYSTEM_FAILURE;
  exit_code code = SUCCESS;
  for (int i = 0; code == SUCCESS && i < outputs->count; i++)
    code = write_pending(outputs, i, folder, &files[i]);
  for (int i = 0; i < outputs->count; i++) code = atomic_file_close(&files[i], code);
  free(files);
  return code;
}

/* Whether an output's name is unique, and cannot cause a path traversal when unzipped. */
static bool suits_an_archive(const output_list *outputs, int index) {
  const char *name = outputs->tensors[index].name;
  for (int i = 0; i < index; i++) {
    if (strcmp(name, outputs->tensors[i].name) == 0) return false;
  }
  for (const char *letter = name; *letter; letter++) {
    if (!isprint((unsigned char)*letter) || *letter == '\\') return false;
  }
  return *name && *name != '/' && !strstr(name, "..") && strlen(name) <= LONGEST_NAME;
}

exit_code archive_outputs(const output_list *outputs, const char *prefix, archive *arrays) {
  for (int i = 0; i < outputs->count; i++) {
    char safe[NAME_BYTES], member[RP_PATH_BYTES];
    make_safe_name(outputs, i, safe);
    snprintf(member, sizeof member, "%s%s%s.npy", prefix ? prefix : "", prefix ? "/" : "",
             suits_an_archive(outputs, i) ? outputs->tensors[i].name : safe);
    TRY(archive_add(arrays, member, write_array, &outputs->tensors[i]));
  }
  return SUCCESS;
}
