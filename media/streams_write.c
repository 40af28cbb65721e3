/* Writes a video in its container's usual codec, at the first frame's size. */
#include <libavutil/avstring.h>

#include "streams.h"

/* Frames keep their times, in milliseconds. */
enum { TICKS = 1000 };

typedef struct writer {
  AVFormatContext *format;
  AVCodecContext *encoder;
  AVFrame *frame;
  AVPacket *packet;
  struct SwsContext *scaler;
  AVRational frame_rate;
  int64_t next_time;
} writer;

static void release(writer *self) {
  if (self->format) avio_closep(&self->format->pb);
  avformat_free_context(self->format);
  avcodec_free_context(&self->encoder);
  av_frame_free(&self->frame);
  av_packet_free(&self->packet);
  sws_freeContext(self->scaler);
  *self = (writer){0};
}

static const char *create(writer *self, const char *path, int frames_in_1000_seconds) {
  release(self);
  self->frame_rate = (AVRational){frames_in_1000_seconds, 1000};
  CHECK(avformat_alloc_output_context2(&self->format, NULL, NULL, path + strlen(path) + 1));
  char *address = av_asprintf("file:%s", path);
  HAVE(address);
  const int opened = avio_open(&self->format->pb, address, AVIO_FLAG_WRITE);
  av_free(address);
  CHECK(opened);
  return NULL;
}

/* Players want 4:2:0, which needs even sides. */
static const char *start(writer *self, int width, int height) {
  const AVCodec *codec = avcodec_find_encoder(self->format->oformat->video_codec);
  if (!codec) return "this FFmpeg has no encoder for such a file";
  AVStream *stream = avformat_new_stream(self->format, NULL);
  AVCodecContext *encoder = self->encoder = avcodec_alloc_context3(codec);
  HAVE(stream && encoder && (self->frame = av_frame_alloc()) && (self->packet = av_packet_alloc()));
  self->frame->width = encoder->width = width + width % 2;
  self->frame->height = encoder->height = height + height % 2;
  self->frame->format = encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->colorspace = AVCOL_SPC_SMPTE170M;
  stream->time_base = encoder->time_base = (AVRational){1, TICKS};
  stream->avg_frame_rate = encoder->framerate = self->frame_rate;
  encoder->thread_count = 0;
  if (self->format->oformat->flags & AVFMT_GLOBALHEADER)
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  AVDictionary *speed = NULL;
  av_dict_parse_string(&speed, "preset=veryfast:deadline=realtime:cpu-used=8", "=", ":", 0);
  const int opened = avcodec_open2(encoder, codec, &speed);
  av_dict_free(&speed);
  CHECK(opened);
  CHECK(avcodec_parameters_from_context(stream->codecpar, encoder));
  CHECK(av_frame_get_buffer(self->frame, 0));
  CHECK(avformat_write_header(self->format, NULL));
  return NULL;
}

static const char *encode(writer *self, const AVFrame *frame) {
  CHECK(avcodec_send_frame(self->encoder, frame));
  int result;
  while ((result = avcodec_receive_packet(self->encoder, self->packet)) >= 0) {
    self->packet->duration = av_rescale_q(1, av_inv_q(self->frame_rate), self->encoder->time_base);
    av_packet_rescale_ts(self->packet, self->encoder->time_base,
                         self->format->streams[0]->time_base);
    CHECK(av_interleaved_write_frame(self->format, self->packet));
  }
  if (result != AVERROR(EAGAIN) && result != AVERROR_EOF) CHECK(result);
  return NULL;
}

static const char *put(writer *self, const media_message *given, const uint8_t *pixels) {
  const char *problem = self->encoder ? NULL : start(self, given->first, given->second);
  if (problem) return problem;
  AVFrame *frame = self->frame;
  CHECK(av_frame_make_writable(frame));
  HAVE(self->scaler = sws_getCachedContext(self->scaler, given->first, given->second,
                                           AV_PIX_FMT_RGB24, frame->width, frame->height,
                                           AV_PIX_FMT_YUV420P, SWS_BILINEAR, NULL, NULL, NULL));
  CHECK(sws_scale(self->scaler, (const uint8_t *[4]){pixels}, (int[4]){3 * given->first}, 0,
                  given->second, frame->data, frame->linesize));
  frame->pts = FFMAX(llround(given->seconds * TICKS), self->next_time);
  self->next_time = frame->pts + 1;
  return encode(self, frame);
}

static const char *finish(writer *self) {
  const char *problem = self->encoder ? encode(self, NULL) : "it would have no frames";
  if (problem) return problem;
  CHECK(av_write_trailer(self->format));
  CHECK(avio_closep(&self->format->pb));
  return NULL;
}

const char *write_video(const media_message *request, const char *bytes) {
  static writer self;
  const char *problem = request->kind == MEDIA_CREATE ? create(&self, bytes, request->second)
                        : !self.format                ? "no video is open"
                        : request->kind == MEDIA_PUT  ? put(&self, request, (const uint8_t *)bytes)
                                                      : finish(&self);
  if (problem || request->kind == MEDIA_FINISH) release(&self);
  if (!problem) answer((media_message){.kind = MEDIA_DONE}, NULL);
  return problem;
}
