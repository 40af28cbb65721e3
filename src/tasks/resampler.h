/* A queue of sound that comes out mixed and at another rate, through a polyphase windowed-sinc
 * filter. */
#ifndef RP_TASKS_RESAMPLER_H
#define RP_TASKS_RESAMPLER_H

#include "base/status.h"
#include "redpoll/tasks.h"

typedef struct rp_resampler rp_resampler;

/* For sound like `first`. One of the two sides must be mono, unless they have the same channels. */
rp_status rp_resampler_create(const rp_sound *first, int channels, int sample_rate,
                              rp_resampler **created);
void rp_resampler_destroy(rp_resampler *self);

rp_status rp_resampler_add(rp_resampler *self, const rp_sound *sound);
bool rp_resampler_has_ended(const rp_resampler *self);

/* The frames that can be read now. */
size_t rp_resampler_available(const rp_resampler *self);

/* Takes at most that many, interleaved and clipped to -1 to 1. */
void rp_resampler_read(rp_resampler *self, float *samples, size_t frames);

#endif
