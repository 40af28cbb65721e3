/* Keeps a name that a model gives within the folder that the application has named. */
#include "base/files.h"

/* Such a name is refused before the system sees it, so that it tells nothing of what lies outside.
 * Windows has drives and streams after a colon, and drops the dots and spaces at a part's end. */
static bool is_plainly_relative(const char *name) {
  for (const char *part = name;;) {
    const size_t length = strcspn(part, "/\\");
    const bool is_current = length == 1 && *part == '.';
    if (!is_current && strspn(part, ". ") >= length) return false;
    if (!part[length]) return !strchr(name, ':');
    part += length + 1;
  }
}

rp_status rp_find_within(const char *folder, const char *name, char *real) {
  RP_CHECK(is_plainly_relative(name), "it is no name within the folder");
  char root[RP_PATH_BYTES], joined[RP_PATH_BYTES];
  RP_TRY(rp_real_path(folder, root));
  RP_CHECK(snprintf(joined, sizeof joined, "%s/%s", folder, name) < RP_PATH_BYTES,
           "the path is too long");
  RP_TRY(rp_real_path(joined, real));
  size_t length = strlen(root);
  length -= strchr(RP_SEPARATORS, root[length - 1]) != NULL;
  RP_CHECK(strncmp(real, root, length) == 0 && strspn(real + length, RP_SEPARATORS) > 0,
           "it is a link that leads out of the folder");
  return RP_OK;
}

/* The last part is not followed, since a replacement renames over a link. */
rp_status rp_place_within(const char *folder, const char *name, char *real) {
  RP_CHECK(is_plainly_relative(name) && strlen(name) < RP_PATH_BYTES,
           "it is no name within the folder");
  while (name[0] == '.' && name[1] && strchr("/\\", name[1])) name += 2;
  size_t start = strlen(name);
  while (start > 0 && !strchr("/\\", name[start - 1])) start--;
  char parent[RP_PATH_BYTES], found[RP_PATH_BYTES];
  snprintf(parent, sizeof parent, "%.*s", (int)start - (start > 0), name);
  RP_TRY(start > 0 ? rp_find_within(folder, parent, found) : rp_real_path(folder, found));
  RP_CHECK(snprintf(real, RP_PATH_BYTES, "%s/%s", found, name + start) < RP_PATH_BYTES,
           "the path is too long");
  return RP_OK;
}
