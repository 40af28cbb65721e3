/* The rest of watched_file.h, on systems where the contents cannot change. */
#include "base/watched_file.h"

rp_status rp_watched_file_detach(rp_watched_file *file, const rp_extent *extents, size_t count) {
  (void)file, (void)extents, (void)count;
  return RP_OK;
}

rp_status rp_watched_file_check(const rp_watched_file *file) {
  (void)file;
  return RP_OK;
}

rp_status rp_watched_file_begin(const rp_watched_file *file, rp_file_reading *reading) {
  *reading = (rp_file_reading){0};
  return rp_watched_file_check(file);
}

rp_status rp_watched_file_end(const rp_watched_file *file, rp_file_reading reading) {
  (void)reading;
  return rp_watched_file_check(file);
}
