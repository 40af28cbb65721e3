#include "base/windows/win32.h"

#include <wchar.h>

/* The system's sentences end in a full stop and a space, and ours are parts of longer ones. */
rp_status rp_windows_error(void) {
  const DWORD code = GetLastError();
  wchar_t wide[512];
  char text[RP_PATH_BYTES];
  DWORD length = FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      NULL, code, 0, wide, ARRAYSIZE(wide), NULL);
  while (length > 0 && wcschr(L". \r\n", wide[length - 1])) wide[--length] = 0;
  if (length == 0 || rp_narrow(wide, text) != RP_OK)
    return RP_FAIL(RP_SYSTEM_ERROR, "Windows error %lu", code);
  return RP_FAIL(RP_SYSTEM_ERROR, "%s", text);
}

rp_status rp_widen(const char *text, rp_wide_text wide) {
  RP_CHECK(strlen(text) < RP_PATH_BYTES, "the path is too long");
  RP_CHECK(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, RP_PATH_BYTES),
           "the path is not UTF-8");
  return RP_OK;
}

rp_status rp_narrow(const wchar_t *wide, char *text) {
  RP_CHECK(WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, RP_PATH_BYTES, NULL, NULL),
           "the path is too long");
  return RP_OK;
}

/* A folder's path must leave room for a short file name within MAX_PATH. */
rp_status rp_widen_path(const char *path, rp_wide_text wide) {
  enum { LONGEST_PLAIN = MAX_PATH - 13, PREFIX_ROOM = 8 };
  rp_wide_text given;
  RP_TRY(rp_widen(path, given));
  const DWORD length = GetFullPathNameW(given, RP_PATH_BYTES - PREFIX_ROOM, wide, NULL);
  if (length == 0) return rp_windows_error();
  RP_CHECK(length < RP_PATH_BYTES - PREFIX_ROOM, "the path is too long");
  const bool is_on_server = wcsncmp(wide, L"\\\\", 2) == 0;
  if (length <= LONGEST_PLAIN || (is_on_server && wcschr(L"?.", wide[2]))) return RP_OK;
  const wchar_t *prefix = is_on_server ? L"\\\\?\\UNC" : L"\\\\?\\";
  wmemmove(wide + wcslen(prefix), wide + is_on_server, length + 1 - is_on_server);
  wmemcpy(wide, prefix, wcslen(prefix));
  return RP_OK;
}
