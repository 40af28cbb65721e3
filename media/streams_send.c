/* Converts decoded frames to upright RGB, and decoded sound to floats. */
#include <libswresample/swresample.h>

#include "streams.h"

enum { COLOURS = 3, SENT_BYTES = 1 << 18 };

static void copy_turned(const AVFrame *rgb, int quarter_turns, uint8_t *to) {
  const int width = quarter_turns % 2 ? rgb->height : rgb->width,
            height = quarter_turns % 2 ? rgb->width : rgb->height;
  const ptrdiff_t row = rgb->linesize[0], across[] = {COLOURS, -row, -COLOURS, row};
  const ptrdiff_t step = across[quarter_turns], down = across[(quarter_turns + 3) % 4];
  const uint8_t *corner =
      rgb->data[0] + (step < 0 ? -step * (width - 1) : 0) + (down < 0 ? -down * (height - 1) : 0);
  for (int y = 0; y < height; y++, to += (size_t)width * COLOURS) {
    if (!quarter_turns) memcpy(to, corner + y * down, (size_t)width * COLOURS);
    for (ptrdiff_t x = 0; quarter_turns && x < width; x++)
      memcpy(to + x * COLOURS, corner + y * down + x * step, COLOURS);
  }
}

const char *send_frame(sender *self, const AVFrame *frame, double seconds) {
  const char *problem = check_size(frame->width, frame->height);
  if (problem) return problem;
  if (!self->converted || self->converted->width != frame->width ||
      self->converted->height != frame->height) {
    av_frame_free(&self->converted);
    HAVE(self->converted = av_frame_alloc());
    self->converted->width = frame->width;
    self->converted->height = frame->height;
    self->converted->format = AV_PIX_FMT_RGB24;
    CHECK(av_frame_get_buffer(self->converted, 0));
  }
  HAVE(self->scaler = sws_getCachedContext(
           self->scaler, frame->width, frame->height, (enum AVPixelFormat)frame->format,
           frame->width, frame->height, AV_PIX_FMT_RGB24, SWS_BILINEAR, NULL, NULL, NULL));
  const int *matrix = sws_getCoefficients((int)frame->colorspace), one = 1 << 16;
  sws_setColorspaceDetails(self->scaler, matrix, frame->color_range == AVCOL_RANGE_JPEG, matrix, 1,
                           0, one, one);
  CHECK(sws_scale(self->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                  frame->height, self->converted->data, self->converted->linesize));
  const uint32_t size = (uint32_t)frame->width * (uint32_t)frame->height * COLOURS;
  av_fast_malloc((void *)&self->bytes, &self->capacity, size);
  HAVE(self->bytes);
  copy_turned(self->converted, self->quarter_turns, self->bytes);
  const bool is_across = self->quarter_turns % 2;
  answer((media_message){MEDIA_FRAME, is_across ? frame->height : frame->width,
                         is_across ? frame->width : frame->height, size, seconds},
         self->bytes);
  return NULL;
}

/* The whole sound keeps the rate and the channels that it starts with. */
static const char *convert_samples(sender *self, AVFrame *frame) {
  AVFrame *floats = self->converted;
  const int rate = floats->sample_rate ? floats->sample_rate : frame->sample_rate;
  const int channels =
      floats->sample_rate ? floats->ch_layout.nb_channels : frame->ch_layout.nb_channels;
  av_frame_unref(floats);
  floats->format = AV_SAMPLE_FMT_FLT;
  floats->sample_rate = rate;
  av_channel_layout_default(&floats->ch_layout, channels);
  /* Channels are only ever averaged, so their places do not matter, and must not be remixed. */
  const int given = frame->ch_layout.nb_channels;
  av_channel_layout_uninit(&frame->ch_layout);
  av_channel_layout_default(&frame->ch_layout, given);
  int result = swr_convert_frame(self->converter, floats, frame);
  if (result == AVERROR_INPUT_CHANGED) {
    swr_close(self->converter);
    result = swr_convert_frame(self->converter, floats, frame);
  }
  CHECK(result);
  const unsigned size = (unsigned)floats->nb_samples * (unsigned)channels * sizeof(float);
  uint8_t *grown = av_fast_realloc(self->bytes, &self->capacity, self->size + size + 1);
  HAVE(grown);
  self->bytes = grown;
  if (size) memcpy(self->bytes + self->size, floats->data[0], size);
  self->size += size;
  return NULL;
}

const char *send_samples(sender *self, AVFrame *frame) {
  if (!self->converter)
    HAVE((self->converter = swr_alloc()) && (self->converted = av_frame_alloc()));
  const char *problem = frame ? convert_samples(self, frame) : NULL;
  if (problem || !self->size || (frame && self->size < SENT_BYTES)) return problem;
  answer((media_message){MEDIA_SAMPLES, self->converted->sample_rate,
                         self->converted->ch_layout.nb_channels, self->size, 0},
         self->bytes);
  self->size = 0;
  return NULL;
}

void release_sender(sender *self) {
  sws_freeContext(self->scaler);
  swr_free(&self->converter);
  av_frame_free(&self->converted);
  av_free(self->bytes);
}
