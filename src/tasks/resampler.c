#include "tasks/resampler.h"

#include <math.h>

#include "base/memory.h"
#include "tasks/vectors.h"

/* With Kaiser's window these pass 88% of the lower rate's band, and keep 115 dB out above it. */
enum { HALF_WIDTH = 64, BETA = 12 };
static const double cutoff = 0.94;

enum { MOST_CHANNELS = 64, MOST_RATIO = 1024, MOST_PHASES = 1024, TABLE_FLOATS = 1 << 19 };
enum { STEP = 16, MOST_QUEUED = 1 << 28, LOUDEST = 16 };

struct rp_resampler {
  int from_rate, from_channels, channels;
  /* An output is `down` / `up` inputs after the last, and lies `phase` / `up` after an input. */
  uint64_t up, down, phase;
  size_t taps, phases; /* no taps if the rates are equal */
  float *table;        /* a row of taps for each phase, and one more */
  /* Each channel has `capacity` floats. The next output's first tap is at `start`. */
  float *queue;
  size_t start, count, capacity;
  bool has_ended;
};

static double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; term > 1e-12 * sum; k++) sum += term *= x * x / (4.0 * k * k);
  return sum;
}

static rp_status make_table(rp_resampler *self) {
  const double stretch = fmax((double)self->down / (double)self->up, 1);
  self->taps = rp_round_up((size_t)ceil(2 * HALF_WIDTH * stretch), STEP);
  self->phases = (size_t)RP_MIN(self->up, RP_CLAMP(TABLE_FLOATS / self->taps, 4, MOST_PHASES));
  RP_HAVE(self->table = rp_allocate_zeroed(self->phases + 1, self->taps * sizeof(float)));
  const double half = (double)self->taps / 2, gain = cutoff / stretch / bessel_i0(BETA);
  for (size_t row = 0; row <= self->phases; row++) {
    for (size_t i = 0; i < self->taps; i++) {
      const double at = (double)i + 1 - half - (double)row / (double)self->phases;
      const double angle = M_PI * cutoff * at / stretch;
      self->table[row * self->taps + i] =
          (float)(gain * (angle != 0 ? sin(angle) / angle : 1) *
                  bessel_i0(BETA * sqrt(fmax(1 - at * at / (half * half), 0))));
    }
  }
  return RP_OK;
}

/* Adds `frames` of silence, after dropping what has been read. */
static rp_status extend(rp_resampler *self, size_t frames) {
  const size_t kept = self->count - self->start, needed = rp_size_add(kept, frames);
  RP_CHECK(needed <= MOST_QUEUED, "more than %d samples wait for the model", MOST_QUEUED);
  if (self->count + frames > self->capacity) {
    const size_t capacity = needed + needed / 2;
    float *queue = rp_allocate_zeroed(capacity, (size_t)self->channels * sizeof *queue);
    RP_HAVE(queue);
    for (size_t c = 0; kept && c < (size_t)self->channels; c++)
      memcpy(queue + c * capacity, self->queue + c * self->capacity + self->start,
             kept * sizeof *queue);
    rp_free(self->queue);
    self->queue = queue;
    self->capacity = capacity;
    self->start = 0;
    self->count = kept;
  }
  self->count += frames;
  return RP_OK;
}

rp_status rp_resampler_create(const rp_sound *first, int channels, int sample_rate,
                              rp_resampler **created) {
  RP_CHECK(first->channels > 0 && first->sample_rate > 0, "the sound has %d channels at %d Hz",
           first->channels, first->sample_rate);
  RP_CHECK(channels <= MOST_CHANNELS &&
               (channels == first->channels || channels == 1 || first->channels == 1),
           "it has %d channels, and the model takes %d", first->channels, channels);
  RP_CHECK(first->sample_rate / sample_rate < MOST_RATIO &&
               sample_rate / first->sample_rate < MOST_RATIO,
           "its %d Hz are too far from the model's %d Hz", first->sample_rate, sample_rate);
  rp_resampler *self = *created = rp_allocate_zeroed(1, sizeof *self);
  RP_HAVE(self);
  int common = sample_rate;
  for (int rest = first->sample_rate, next; rest; common = rest, rest = next) next = common % rest;
  *self = (rp_resampler){first->sample_rate, first->channels, channels,
                         .up = (uint64_t)(sample_rate / common),
                         .down = (uint64_t)(first->sample_rate / common)};
  if (self->up == self->down) return RP_OK;
  RP_TRY(make_table(self));
  return extend(self, self->taps / 2 - 1);
}

void rp_resampler_destroy(rp_resampler *self) {
  if (!self) return;
  rp_free(self->table);
  rp_free(self->queue);
  rp_free(self);
}

rp_status rp_resampler_add(rp_resampler *self, const rp_sound *sound) {
  RP_CHECK(sound->sample_rate == self->from_rate && sound->channels == self->from_channels,
           "the sound changes its rate or its channels");
  RP_CHECK(sound->samples || !sound->frames, "the sound's samples are NULL");
  const size_t given = (size_t)sound->channels, channels = (size_t)self->channels;
  for (size_t i = 0; i < sound->frames * given; i++)
    RP_CHECK(fabsf(sound->samples[i]) <= LOUDEST, "a sample is %g, but they must be from -1 to 1",
             sound->samples[i]);
  const size_t tail = sound->has_more ? 0 : self->taps / 2;
  RP_TRY(extend(self, sound->frames + tail));
  for (size_t c = 0; sound->frames && c < channels; c++) {
    float *to = self->queue + c * self->capacity + self->count - tail - sound->frames;
    const size_t first = given == channels ? c : 0, mixed = given == channels ? 1 : given;
    for (size_t i = 0; i < sound->frames; i++) {
      float sum = 0;
      for (size_t from = 0; from < mixed; from++) sum += sound->samples[i * given + first + from];
      to[i] = sum / (float)mixed;
    }
  }
  self->has_ended = !sound->has_more;
  return RP_OK;
}

bool rp_resampler_has_ended(const rp_resampler *self) { return self->has_ended; }

size_t rp_resampler_available(const rp_resampler *self) {
  const size_t queued = self->count - self->start;
  if (!self->taps) return queued;
  if (queued < self->taps) return 0;
  const uint64_t span = (queued - self->taps + 1) * self->up - self->phase;
  return (size_t)RP_MIN((span + self->down - 1) / self->down, INT32_MAX);
}

static float dot(const float *a, const float *b, size_t count) {
  rp_f32x4 s0 = {0}, s1 = {0}, s2 = {0}, s3 = {0};
  for (const float *end = a + count; a < end; a += STEP, b += STEP) {
    s0 += rp_load_f32x4(a) * rp_load_f32x4(b);
    s1 += rp_load_f32x4(a + 4) * rp_load_f32x4(b + 4);
    s2 += rp_load_f32x4(a + 8) * rp_load_f32x4(b + 8);
    s3 += rp_load_f32x4(a + 12) * rp_load_f32x4(b + 12);
  }
  const rp_f32x4 sum = (s0 + s1) + (s2 + s3);
  return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

/* A ratio with more phases than the table interpolates between two of its rows. */
static float filter(const rp_resampler *self, const float *input) {
  const uint64_t place = self->phase * self->phases, rest = place % self->up;
  const float *row = self->table + (size_t)(place / self->up) * self->taps;
  const float first = dot(input, row, self->taps);
  return rest ? first + (dot(input, row + self->taps, self->taps) - first) * (float)rest /
                            (float)self->up
              : first;
}

void rp_resampler_read(rp_resampler *self, float *samples, size_t frames) {
  for (size_t i = 0; i < frames; i++) {
    for (size_t c = 0; c < (size_t)self->channels; c++) {
      const float *input = self->queue + c * self->capacity + self->start;
      const float sample = self->taps ? filter(self, input) : *input;
      *samples++ = RP_CLAMP(sample, -1, 1);
    }
    self->phase += self->down;
    self->start += (size_t)(self->phase / self->up);
    self->phase %= self->up;
  }
}
