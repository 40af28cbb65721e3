/* redpoll-streams: reads sound, video and cameras, and writes video, with FFmpeg. */
#ifndef MEDIA_STREAMS_H
#define MEDIA_STREAMS_H

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

#include "helper.h"

/* Returns FFmpeg's words for a negative result. */
#define CHECK(call)                                            \
  do {                                                         \
    const int result_ = (call);                                \
    if (result_ < 0) return reason("%s", av_err2str(result_)); \
  } while (0)

#define HAVE(pointer) CHECK((pointer) ? 0 : AVERROR(ENOMEM))

/* These serve the requests that open something, and those that write. */
const char *read_stream(media_kind request, const char *path);
const char *write_video(const media_message *request, const char *bytes);

/* What turns decoded frames into messages. Zero it first. */
typedef struct sender {
  struct SwsContext *scaler;
  struct SwrContext *converter;
  AVFrame *converted;
  uint8_t *bytes;
  unsigned capacity, size; /* of the samples that wait */
  int quarter_turns;       /* clockwise */
} sender;

const char *send_frame(sender *self, const AVFrame *frame, double seconds);
const char *send_samples(sender *self, AVFrame *frame); /* NULL sends what waits */
void release_sender(sender *self);

#endif
