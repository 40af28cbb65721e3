#include "base/files.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/descriptors.h"
#include "base/system.h"

static void make_folders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = 0;
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
}

/* A new file beside `path`, whose name `draft` receives. */
static rp_status open_draft(const char *path, char draft[RP_PATH_BYTES], FILE **file) {
  RP_CHECK(snprintf(draft, RP_PATH_BYTES, "%s.XXXXXX", path) < RP_PATH_BYTES,
           "the path is too long");
  make_folders(draft);
  const int descriptor = mkstemp(draft);
  if (descriptor < 0) return rp_system_error();
  *file = fdopen(descriptor, "wb");
  if (*file) return RP_OK;
  const rp_status status = rp_system_error();
  close(descriptor);
  unlink(draft);
  return status;
}

/* The clock that stamps files moves in ticks, so a write just after this one would leave the same
 * time. The file is therefore dated back. */
static bool make_lasting(int descriptor) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0) return false;
  facts.st_mtim.tv_sec -= 3;
  return futimens(descriptor, (struct timespec[]){facts.st_atim, facts.st_mtim}) == 0 &&
         fsync(descriptor) == 0;
}

rp_status rp_replace_file(const char *path, const rp_string *parts, size_t count,
                          rp_file_stamp *stamp) {
  char draft[RP_PATH_BYTES];
  FILE *file = NULL;
  RP_TRY(open_draft(path, draft, &file));
  size_t written = 0;
  while (written < count &&
         fwrite(parts[written].data, 1, parts[written].size, file) == parts[written].size)
    written++;
  struct stat facts;
  const bool is_done = written == count && fflush(file) == 0 &&
                       (!stamp || make_lasting(fileno(file))) && rename(draft, path) == 0 &&
                       fstat(fileno(file), &facts) == 0;
  const rp_status status = is_done ? RP_OK : rp_system_error();
  if (is_done && stamp) *stamp = rp_stamp_of(&facts);
  if (!is_done) unlink(draft);
  fclose(file);
  return status;
}

rp_status rp_check_writable(const char *path) {
  char draft[RP_PATH_BYTES];
  FILE *file = NULL;
  RP_TRY(open_draft(path, draft, &file));
  fclose(file);
  unlink(draft);
  return RP_OK;
}

void rp_list_folder(const char *folder, void (*visit)(const rp_folder_entry *, void *),
                    void *user) {
  DIR *listing = opendir(folder);
  if (!listing) return;
  for (const struct dirent *entry; (entry = readdir(listing));) {
    struct stat facts;
    if (fstatat(dirfd(listing), entry->d_name, &facts, 0) == 0 && S_ISREG(facts.st_mode))
      visit(&(rp_folder_entry){entry->d_name, (uint64_t)facts.st_size, (uint64_t)facts.st_mtime},
            user);
  }
  closedir(listing);
}

bool rp_remove_file(const char *path) { return unlink(path) == 0; }

bool rp_is_folder(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

rp_status rp_absolute_path(const char *path, char *absolute) {
  char folder[RP_PATH_BYTES] = "";
  if (path[0] != '/' && !getcwd(folder, sizeof folder)) return rp_system_error();
  RP_CHECK(
      snprintf(absolute, RP_PATH_BYTES, "%s%s%s", folder, *folder ? "/" : "", path) < RP_PATH_BYTES,
      "the path is too long");
  return RP_OK;
}

rp_status rp_real_path(const char *path, char *real) {
  _Static_assert(RP_PATH_BYTES >= PATH_MAX, "realpath may write PATH_MAX bytes");
  return realpath(path, real) ? RP_OK : rp_system_error();
}

bool rp_user_cache_folder(char *folder) {
#if defined(__APPLE__)
  const char *within = "/Library/Caches";
#else
  const char *within = "/.cache";
#endif
  const char *base = rp_setting("XDG_CACHE_HOME");
  if (base) within = "";
  if (!base) base = rp_setting("HOME");
  return base && snprintf(folder, RP_PATH_BYTES, "%s%s/redpoll", base, within) < RP_PATH_BYTES;
}

FILE *rp_open_ordinary_file(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rbe") : NULL;
}
