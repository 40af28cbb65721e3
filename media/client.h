/* The command's side of protocol.h. A zeroed client is ready, and starts each helper when it is
 * needed. */
#ifndef MEDIA_CLIENT_H
#define MEDIA_CLIENT_H

#include "base/program.h"
#include "protocol.h"
#include "redpoll/tasks.h"

enum { MEDIA_PICTURES, MEDIA_STREAMS, MEDIA_HELPERS };

typedef struct media_client {
  rp_process *helpers[MEDIA_HELPERS];
  int current;        /* the helper that has the open file */
  bool is_reading;    /* and it has not come to the end */
  media_message file; /* its OPENED */
  media_message last;
  void *bytes; /* of the last message, until the next call */
  size_t capacity;
} media_client;

/* A file that a helper refuses is RP_INVALID, and a helper that is missing RP_UNSUPPORTED. */
rp_status media_open(media_client *self, media_kind request, const char *path);

/* Gets the next FRAME or SAMPLES, or DONE, after which it is no longer reading. */
rp_status media_next(media_client *self);

/* The last message, as a picture or a sound. */
rp_picture media_picture(const media_client *self);
rp_sound media_sound(const media_client *self);

/* The suffix tells the format. A rate of 0 is for a single picture, which must be RP_RGB without
 * gaps. */
rp_status media_create(media_client *self, const char *path, const char *suffix,
                       int frames_in_1000_seconds);
rp_status media_put(media_client *self, const rp_picture *picture);
rp_status media_finish(media_client *self);

/* An rp_typesetter, whose user is a client. */
bool media_typeset(const char *text, int height, rp_picture *ink, void *user);

void media_close(media_client *self);

#endif
