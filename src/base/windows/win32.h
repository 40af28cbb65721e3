/* What the Windows sources share. */
#ifndef RP_BASE_WINDOWS_WIN32_H
#define RP_BASE_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/files.h"

/* Makes GetLastError the message, and returns RP_SYSTEM_ERROR. */
rp_status rp_windows_error(void);

typedef wchar_t rp_wide_text[RP_PATH_BYTES];

/* Between UTF-8 and UTF-16. The narrow side holds RP_PATH_BYTES. */
rp_status rp_widen(const char *text, rp_wide_text wide);
rp_status rp_narrow(const wchar_t *wide, char *text);

/* An absolute path, in the form that may be longer than MAX_PATH if it needs that. */
rp_status rp_widen_path(const char *path, rp_wide_text wide);

#endif
