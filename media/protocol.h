/* How the command talks to a media helper, over that program's standard input and output. The
 * helpers are redpoll-pictures and redpoll-streams, or in a wheel python/redpoll/_media_helper.py.
 * So the command starts quickly, needs no media library itself, and survives a decoder's crash.
 *
 * A message is this header, in the machine's byte order, and `size` bytes. Any request may be
 * answered by FAILED or LACKING, whose bytes are the reason.
 *
 *   OPEN_PICTURES path, OPEN_CAMERA device, OPEN_SOUND path
 *       FOREIGN if the file is in none of its formats. Otherwise OPENED, with `first` true for a
 * video, `second` its frames in 1000 seconds, and `seconds` the length, or 0. Then each FRAME
 * (width, height, time, RGB) or run of SAMPLES (rate, channels, floats), and DONE, whose `first`
 *       counts the packets that could not be decoded.
 *   CREATE path NUL suffix (`second` as above), PUT (like FRAME), FINISH
 *       DONE for each.
 *   TYPESET text (`first` is its height)
 *       FRAME, with a byte of ink for each pixel. */
#ifndef MEDIA_PROTOCOL_H
#define MEDIA_PROTOCOL_H

#include <stdint.h>

typedef enum media_kind {
  MEDIA_OPEN_PICTURES,
  MEDIA_OPEN_CAMERA,
  MEDIA_OPEN_SOUND,
  MEDIA_CREATE,
  MEDIA_PUT,
  MEDIA_FINISH,
  MEDIA_TYPESET,
  MEDIA_OPENED,
  MEDIA_FOREIGN,
  MEDIA_FRAME,
  MEDIA_SAMPLES,
  MEDIA_DONE,
  MEDIA_FAILED,
  MEDIA_LACKING
} media_kind;

enum { MEDIA_MOST_PIXELS = 1 << 28 };

typedef struct media_message {
  int32_t kind, first, second;
  uint32_t size;
  double seconds;
} media_message;

#endif
