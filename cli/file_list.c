/* Goes through the files that several words, folders and patterns stand for. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "inputs.h"
#include "text/context.h"

typedef struct file_list {
  rp_text_context context;
  rp_list paths;
  const char *common; /* the first `common_length` bytes of this are all files' folder */
  size_t common_length;
  exit_code code;
} file_list;

static exit_code add_copy(file_list *self, rp_list *list, const char *text) {
  const char *copy = rp_copy_text(self->context.arena, rp_string_from(text));
  return check(copy ? rp_list_extend(&self->context.op, list, (const void *)&copy, 1, sizeof copy)
                    : RP_OUT_OF_MEMORY,
               SYSTEM_FAILURE);
}

static int by_name(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Without hidden files, and those in which Windows describes folders. */
static exit_code read_names(file_list *self, DIR *entries, const char *folder, rp_list *paths) {
  for (char path[RP_PATH_BYTES];;) {
    errno = 0;
    const struct dirent *entry = readdir(entries);
    if (!entry) return errno ? FAIL(BAD_INPUT, "%s: %s", folder, strerror(errno)) : SUCCESS;
    if (entry->d_name[0] == '.' || !strcmp(entry->d_name, "Thumbs.db") ||
        !strcmp(entry->d_name, "desktop.ini"))
      continue;
    TRY(join_path(path, folder, entry->d_name, ""));
    TRY(add_copy(self, paths, path));
  }
}

static exit_code add_folder(file_list *self, const char *folder) {
  rp_list paths = {0};
  DIR *entries = opendir(folder);
  if (!entries) return FAIL(BAD_INPUT, "%s: %s", folder, strerror(errno));
  const exit_code code = read_names(self, entries, folder, &paths);
  closedir(entries);
  TRY(code);
  if (paths.count) qsort(paths.items, paths.count, sizeof(char *), by_name);
  for (size_t i = 0; i < paths.count; i++) {
    const char *path = ((const char **)paths.items)[i];
    if (rp_is_folder(path) && rp_is_link(path)) {
      report("%s: skipping this link to a folder", path);
    } else {
      TRY(rp_is_folder(path) ? add_folder(self, path) : add_copy(self, &self->paths, path));
    }
  }
  return SUCCESS;
}

static bool add_path(const char *path, void *user) {
  file_list *self = user;
  char own[RP_PATH_BYTES];
  const bool is_folder = rp_is_folder(path);
  self->code = is_folder ? join_path(own, path, "", "") : SUCCESS;
  if (self->code != SUCCESS) return false;
  const size_t count = self->paths.count;
  self->code = is_folder ? add_folder(self, path) : add_copy(self, &self->paths, path);
  if (self->code != SUCCESS || self->paths.count == count) return self->code == SUCCESS;
  const char *start = is_folder ? own : path;
  size_t length = self->common ? 0 : strlen(start);
  while (self->common && length < self->common_length && self->common[length] == start[length])
    length++;
  while (length && !strchr(RP_SEPARATORS, start[length - 1])) length--;
  self->common = *(const char **)self->paths.items;
  self->common_length = length;
  return true;
}

/* A text may end in a question mark. */
static bool is_pattern(const session *opened, int input, const char *word) {
  const bool takes_text = rp_task_input_medium(opened->task, input) == RP_MEDIUM_TEXT;
  return access(word, F_OK) != 0 &&
         (takes_text ? strstr(word, "*.") || strstr(word, "/*") : strpbrk(word, "*?[") != NULL);
}

static exit_code list_files(const session *opened, file_list *self) {
  for (int i = -1; i < opened->extra_count && self->code == SUCCESS; i++) {
    const char *word = i < 0 ? opened->sources[opened->varying].path : opened->extra_words[i];
    const size_t count = self->paths.count;
    if (is_pattern(opened, opened->varying, word)) rp_expand_pattern(word, add_path, self);
    if (self->code == SUCCESS && self->paths.count == count) add_path(word, self);
    if (self->code == SUCCESS && self->paths.count == count)
      return FAIL(BAD_INPUT, "%s: there are no files in it", word);
  }
  return self->code;
}

/* Results are written under this name, so it must not lead out of their folder. */
static void make_entry(const char *below, char entry[RP_PATH_BYTES]) {
  snprintf(entry, RP_PATH_BYTES, "%s", below + strspn(below, RP_SEPARATORS));
  for (char *part = entry; *part; part += strspn(part, RP_SEPARATORS)) {
    const size_t length = strcspn(part, RP_SEPARATORS);
    if (length == 2 && (part[1] == ':' || !strncmp(part, "..", 2))) part[1] = '_';
    part += length;
  }
}

static exit_code visit_each(session *opened, const file_list *self, file_visitor *visit, void *user,
                            bool *has_finished) {
  size_t failed = 0;
  exit_code last_failure = SUCCESS;
  for (size_t i = 0; i < self->paths.count; i++) {
    const char *path = ((const char **)self->paths.items)[i],
               *before = opened->sources[opened->varying].path;
    /* One file may fill several inputs. */
    for (int at = 0; at < opened->network->input_count; at++) {
      if (opened->sources[at].path == before) opened->sources[at].path = path;
    }
    char entry[RP_PATH_BYTES];
    make_entry(path + self->common_length, entry);
    show_progress(i, self->paths.count, "");
    const exit_code code = visit(entry, user);
    if (code == RUN_FAILURE) report("%s: the model failed on it", path);
    if (code != SUCCESS && code != BAD_INPUT && code != RUN_FAILURE) return code;
    failed += code != SUCCESS;
    if (code != SUCCESS) last_failure = code;
  }
  clear_progress();
  *has_finished = failed < self->paths.count;
  return failed ? FAIL(last_failure, "%zu of %zu files failed", failed, self->paths.count)
                : SUCCESS;
}

exit_code visit_files(session *opened, file_visitor *visit, void *user, bool *has_finished) {
  *has_finished = false;
  for (int i = 0; i < opened->network->input_count; i++) {
    const char *path = opened->sources[i].path;
    if (!rp_is_folder(path) && !is_pattern(opened, i, path)) continue;
    if (opened->varying >= 0 && opened->sources[opened->varying].path != path)
      return FAIL(BAD_USAGE, "only one input may be a folder, a pattern or several files");
    if (opened->varying < 0) opened->varying = i;
  }
  if (opened->varying < 0) {
    TRY(visit(NULL, user));
    *has_finished = true;
    return SUCCESS;
  }
  rp_arena memory = {0};
  file_list files = {.context = rp_text_context_in(&memory)};
  exit_code code = list_files(opened, &files);
  if (code == SUCCESS) code = visit_each(opened, &files, visit, user, has_finished);
  rp_arena_release(&memory);
  return code;
}
