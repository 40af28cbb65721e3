/* Implements --draw. */
#ifndef CLI_DRAWING_H
#define CLI_DRAWING_H

#include "session.h"

/* Zero it first. It needs media_close on `writer` in the end. */
typedef struct drawing {
  media_client writer;
  atomic_file file;
} drawing;

/* Adds the latest sample with its answers. The first starts a picture or a video, in the folder
 * --draw names if there is an `entry`. */
exit_code draw_sample(drawing *self, session *opened, const char *entry);

/* Completes the file. atomic_file_close then puts it in place. */
exit_code finish_drawing(drawing *self);

#endif
