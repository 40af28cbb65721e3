#include "base/files.h"

#include <stdio.h>
#include <wchar.h>

#include "base/arithmetic.h"
#include "base/system.h"
#include "base/windows/win32.h"

bool rp_is_folder(const char *path) {
  rp_wide_text wide;
  if (rp_widen_path(path, wide) != RP_OK) return false;
  const DWORD attributes = GetFileAttributesW(wide);
  return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

rp_status rp_absolute_path(const char *path, char *absolute) {
  rp_wide_text given, full;
  RP_TRY(rp_widen(path, given));
  const DWORD length = GetFullPathNameW(given, RP_PATH_BYTES, full, NULL);
  if (length == 0) return rp_windows_error();
  RP_CHECK(length < RP_PATH_BYTES, "the path is too long");
  return rp_narrow(full, absolute);
}

rp_status rp_real_path(const char *path, char *real) {
  rp_wide_text wide;
  RP_TRY(rp_widen_path(path, wide));
  HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                            OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (file == INVALID_HANDLE_VALUE) return rp_windows_error();
  const DWORD length = GetFinalPathNameByHandleW(file, wide, RP_PATH_BYTES, FILE_NAME_NORMALIZED);
  const rp_status status = length ? RP_OK : rp_windows_error();
  CloseHandle(file);
  RP_TRY(status);
  RP_CHECK(length < RP_PATH_BYTES, "the path is too long");
  return rp_narrow(wide, real);
}

bool rp_user_cache_folder(char *folder) {
  const char *base = rp_setting("LOCALAPPDATA");
  return base && snprintf(folder, RP_PATH_BYTES, "%s\\redpoll", base) < RP_PATH_BYTES;
}

static void make_folders(wchar_t *path) {
  for (wchar_t *end = wcschr(path + 1, L'\\'); end; end = wcschr(end + 1, L'\\')) {
    *end = 0;
    CreateDirectoryW(path, NULL);
    *end = L'\\';
  }
}

/* A name beside `path` that nothing else has. */
static rp_status make_name(const char *path, rp_wide_text wide) {
  char name[RP_PATH_BYTES];
  unsigned long long random;
  RP_TRY(rp_entropy(&random, sizeof random));
  RP_CHECK(snprintf(name, sizeof name, "%s.%016llx", path, random) < RP_PATH_BYTES,
           "the path is too long");
  return rp_widen_path(name, wide);
}

static rp_status open_draft(const char *path, rp_wide_text draft, HANDLE *file) {
  RP_TRY(make_name(path, draft));
  make_folders(draft);
  *file = CreateFileW(draft, GENERIC_WRITE, 0, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
  return *file == INVALID_HANDLE_VALUE ? rp_windows_error() : RP_OK;
}

static rp_status write_parts(HANDLE file, const rp_string *parts, size_t count) {
  for (const rp_string *part = parts; part < parts + count; part++) {
    DWORD written;
    for (size_t done = 0; done < part->size; done += written) {
      if (!WriteFile(file, part->data + done, (DWORD)RP_MIN(part->size - done, 1U << 30), &written,
                     NULL))
        return rp_windows_error();
    }
  }
  return RP_OK;
}

/* A file that is mapped cannot be replaced, but it can be renamed, and be marked to vanish with its
 * last handle. A reader may find no file for a moment, but never half of one. */
static rp_status move_into_place(const wchar_t *draft, const char *path) {
  rp_wide_text target, aside;
  RP_TRY(rp_widen_path(path, target));
  if (MoveFileExW(draft, target, MOVEFILE_REPLACE_EXISTING)) return RP_OK;
  RP_CHECK(!rp_is_folder(path), "a folder has that name");
  RP_TRY(make_name(path, aside));
  if (!MoveFileExW(target, aside, 0)) return rp_windows_error();
  HANDLE old = CreateFileW(aside, DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                           NULL, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL);
  if (old != INVALID_HANDLE_VALUE) CloseHandle(old);
  return MoveFileExW(draft, target, 0) ? RP_OK : rp_windows_error();
}

/* A file this young has no stamp yet; see watched_file.c. */
rp_status rp_replace_file(const char *path, const rp_string *parts, size_t count,
                          rp_file_stamp *stamp) {
  rp_wide_text draft;
  HANDLE file;
  RP_TRY(open_draft(path, draft, &file));
  rp_status status = write_parts(file, parts, count);
  if (status == RP_OK && stamp && !FlushFileBuffers(file)) status = rp_windows_error();
  CloseHandle(file);
  if (status == RP_OK) status = move_into_place(draft, path);
  if (status != RP_OK) DeleteFileW(draft);
  if (stamp) *stamp = 0;
  return status;
}

rp_status rp_check_writable(const char *path) {
  rp_wide_text draft;
  HANDLE file;
  RP_TRY(open_draft(path, draft, &file));
  CloseHandle(file);
  DeleteFileW(draft);
  return RP_OK;
}

void rp_list_folder(const char *folder, void (*visit)(const rp_folder_entry *, void *),
                    void *user) {
  char name[RP_PATH_BYTES];
  rp_wide_text pattern;
  WIN32_FIND_DATAW found;
  if (snprintf(name, sizeof name, "%s\\*", folder) >= RP_PATH_BYTES ||
      rp_widen_path(name, pattern) != RP_OK)
    return;
  HANDLE listing = FindFirstFileW(pattern, &found);
  if (listing == INVALID_HANDLE_VALUE) return;
  do {
    const FILETIME time = found.ftLastWriteTime;
    if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) &&
        rp_narrow(found.cFileName, name) == RP_OK)
      visit(&(rp_folder_entry){name, (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                               (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime},
            user);
  } while (FindNextFileW(listing, &found));
  FindClose(listing);
}

bool rp_remove_file(const char *path) {
  rp_wide_text wide;
  return rp_widen_path(path, wide) == RP_OK && DeleteFileW(wide);
}

FILE *rp_open_ordinary_file(const char *path) {
  rp_wide_text wide;
  return rp_widen_path(path, wide) == RP_OK ? _wfopen(wide, L"rbN") : NULL;
}
