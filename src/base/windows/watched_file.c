/* A large file is mapped and held open against writers, so it cannot change. One that a writer has
 * open already is read instead, and so is one on a server, whose loss would be a crash. */
#include "base/watched_file.h"

#include "base/farmhash.h"
#include "base/memory.h"
#include "base/pages.h"
#include "base/windows/win32.h"

enum { LARGEST_READ_BYTES = 256 * 1024 };

typedef struct rp_file_watch {
  HANDLE handle;
  rp_file_stamp stamp;
} watch;

static uint64_t join_halves(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

/* The clock that stamps files moves in ticks of up to two seconds, and counts in tenths of a
 * microsecond. A younger file could be written again, and keep its times. */
static rp_file_stamp stamp_of(HANDLE handle, size_t size) {
  enum { LEAST_AGE = 3 * 10 * 1000 * 1000 };
  BY_HANDLE_FILE_INFORMATION facts;
  FILE_BASIC_INFO times;
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  if (!GetFileInformationByHandle(handle, &facts) ||
      !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times))
    return 0;
  const int64_t changed = RP_MAX(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart);
  if ((int64_t)join_halves(now.dwHighDateTime, now.dwLowDateTime) - changed < LEAST_AGE) return 0;
  const uint64_t numbers[] = {facts.dwVolumeSerialNumber,
                              join_halves(facts.nFileIndexHigh, facts.nFileIndexLow), size,
                              (uint64_t)times.LastWriteTime.QuadPart, (uint64_t)changed};
  return rp_fingerprint64(numbers, sizeof numbers) | 1;
}

static rp_status read_whole(HANDLE handle, size_t size, rp_watched_file *file) {
  if (size == 0) return RP_OK;
  uint8_t *bytes = rp_map_pages(size);
  if (!bytes) return rp_windows_error();
  file->contents = (rp_mapping){bytes, size};
  FILETIME before, after;
  if (!GetFileTime(handle, NULL, NULL, &before)) return rp_windows_error();
  size_t done = 0;
  for (DWORD count = 1; done < size && count > 0; done += count) {
    if (!ReadFile(handle, bytes + done, (DWORD)RP_MIN(size - done, 1U << 30), &count, NULL))
      return rp_windows_error();
  }
  if (!GetFileTime(handle, NULL, NULL, &after)) return rp_windows_error();
  RP_CHECK(done == size && CompareFileTime(&before, &after) == 0,
           "the file changed while it was being read");
  return RP_OK;
}

/* The file takes over the handle, unless it is left without a watch. */
static rp_status map_whole(HANDLE handle, size_t size, rp_watched_file *file) {
  file->watch = rp_allocate_zeroed(1, sizeof *file->watch);
  RP_HAVE(file->watch);
  *file->watch = (watch){handle, stamp_of(handle, size)};
  HANDLE section = CreateFileMappingW(handle, NULL, PAGE_READONLY, 0, 0, NULL);
  if (!section) return rp_windows_error();
  file->contents = (rp_mapping){MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0), size};
  const rp_status status = file->contents.bytes ? RP_OK : rp_windows_error();
  CloseHandle(section);
  return status;
}

static rp_status take_contents(HANDLE handle, bool has_no_writer, rp_watched_file *file) {
  RP_CHECK(GetFileType(handle) == FILE_TYPE_DISK, "not a regular file");
  LARGE_INTEGER size;
  if (!GetFileSizeEx(handle, &size)) return rp_windows_error();
  RP_SUPPORT((uint64_t)size.QuadPart <= PTRDIFF_MAX, "too large for this address space");
  FILE_REMOTE_PROTOCOL_INFO remote;
  const bool maps =
      has_no_writer && size.QuadPart > LARGEST_READ_BYTES &&
      !GetFileInformationByHandleEx(handle, FileRemoteProtocolInfo, &remote, sizeof remote);
  return (maps ? map_whole : read_whole)(handle, (size_t)size.QuadPart, file);
}

static HANDLE open_shared(const wchar_t *path, DWORD more) {
  return CreateFileW(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE | more, NULL,
                     OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
}

rp_status rp_watched_file_open(const char *path, rp_watched_file *file) {
  *file = (rp_watched_file){0};
  rp_wide_text wide;
  RP_TRY(rp_widen_path(path, wide));
  RP_CHECK(!rp_is_folder(path), "a folder, not a model file");
  HANDLE handle = open_shared(wide, 0);
  const bool has_no_writer = handle != INVALID_HANDLE_VALUE;
  if (!has_no_writer) handle = open_shared(wide, FILE_SHARE_WRITE);
  if (handle == INVALID_HANDLE_VALUE) return rp_windows_error();
  const rp_status status = take_contents(handle, has_no_writer, file);
  if (!file->watch) CloseHandle(handle);
  if (status != RP_OK) rp_watched_file_close(file);
  return status;
}

void rp_watched_file_close(rp_watched_file *file) {
  if (file->watch) {
    if (file->contents.bytes) UnmapViewOfFile(file->contents.bytes);
    CloseHandle(file->watch->handle);
    rp_free(file->watch);
  } else if (file->contents.bytes) {
    rp_unmap_pages((void *)file->contents.bytes, file->contents.size);
  }
  *file = (rp_watched_file){0};
}

rp_file_stamp rp_watched_file_stamp(const rp_watched_file *file) {
  return file->watch ? file->watch->stamp : 0;
}

/* Unlocking pages that are not locked takes them out of the working set. */
void rp_watched_file_evict(const rp_watched_file *file, const void *data, size_t bytes) {
  const size_t page = rp_page_bytes(), lead = -(uintptr_t)data % page;
  if (rp_watched_file_maps(file, data) && bytes >= lead + page)
    VirtualUnlock((char *)data + lead, (bytes - lead) / page * page);
}
