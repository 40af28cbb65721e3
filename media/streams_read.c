#include <libavdevice/avdevice.h>
#include <libavutil/avstring.h>
#include <libavutil/display.h>
#include <libavutil/intreadwrite.h>

#include "streams.h"

typedef struct reader {
  AVIOContext *file;
  AVFormatContext *format;
  AVCodecContext *decoder;
  AVPacket *packet;
  AVFrame *frame;
  const AVStream *stream;
  sender out;
  int64_t first_time;
  double seconds;
  int frames, skipped;
} reader;

void start_library(void) {
  av_log_set_level(AV_LOG_QUIET);
  avdevice_register_all();
}

const char *serve(const media_message *request, const char *bytes) {
  return request->kind <= MEDIA_OPEN_SOUND ? read_stream((media_kind)request->kind, bytes)
                                           : write_video(request, bytes);
}

static const char *open_camera(reader *self, const char *number) {
  const AVInputFormat *driver = av_find_input_format("v4l2");
  char device[64];
  snprintf(device, sizeof device, driver ? "/dev/video%s" : "%s", number);
  if (!driver) driver = av_find_input_format("avfoundation");
  if (!driver) return "this FFmpeg has no driver for cameras";
  const int result = avformat_open_input(&self->format, device, driver, NULL);
  return result < 0 ? reason("%s: %s", device, av_err2str(result)) : NULL;
}

/* The format is told by the contents alone. No protocol is allowed, so that a playlist cannot lead
 * to another file or to a server. Leaves `format` NULL for a foreign file. */
static const char *open_file(reader *self, const char *path) {
  char *address = av_asprintf("file:%s", path);
  HAVE(address);
  const int opened = avio_open(&self->file, address, AVIO_FLAG_READ);
  av_free(address);
  CHECK(opened);
  const AVInputFormat *kind = NULL;
  if (av_probe_input_buffer2(self->file, &kind, "", NULL, 0, 0) < 0 ||
      av_match_name(kind->name, "hls,dash,concat,sdp,imf,tty") ||
      (strstr(kind->name, "_pipe") && strcmp(kind->name, "bmp_pipe") != 0))
    return NULL;
  HAVE(self->format = avformat_alloc_context());
  self->format->pb = self->file;
  HAVE(self->format->protocol_whitelist = av_strdup("none"));
  CHECK(avformat_open_input(&self->format, "", kind, NULL));
  return NULL;
}

static int quarter_turns_of(const AVStream *stream) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  const AVPacketSideData *found =
      av_packet_side_data_get(stream->codecpar->coded_side_data,
                              stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const void *matrix = found ? found->data : NULL;
#else
  const void *matrix = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
  const double degrees = matrix ? av_display_rotation_get(matrix) : 0;
  return isnan(degrees) ? 0 : (int)lround(-degrees / 90) & 3;
}

static const char *open_decoder(reader *self, bool wants_sound) {
  CHECK(avformat_find_stream_info(self->format, NULL));
  const AVCodec *codec;
  const int index = av_find_best_stream(
      self->format, wants_sound ? AVMEDIA_TYPE_AUDIO : AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
  if (index == AVERROR_STREAM_NOT_FOUND ||
      (index >= 0 && self->format->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC))
    return wants_sound ? "it has no sound, which the model takes"
                       : "it has no picture, which the model takes";
  CHECK(index);
  self->stream = self->format->streams[index];
  self->out.quarter_turns = quarter_turns_of(self->stream);
  HAVE((self->decoder = avcodec_alloc_context3(codec)) && (self->packet = av_packet_alloc()) &&
       (self->frame = av_frame_alloc()));
  CHECK(avcodec_parameters_to_context(self->decoder, self->stream->codecpar));
  self->decoder->pkt_timebase = self->stream->time_base;
  self->decoder->max_pixels = MEDIA_MOST_PIXELS;
  self->decoder->thread_count = 0;
  CHECK(avcodec_open2(self->decoder, codec, NULL));
  return NULL;
}

/* A packet that cannot be decoded, such as the tag between two joined MP3s, is counted and skipped.
 */
static const char *decode(reader *self, const AVPacket *packet, double frame_rate) {
  /* FFmpeg would take a BMP that is cut short for one without padding. */
  if (packet && self->decoder->codec_id == AV_CODEC_ID_BMP && packet->size > 6 &&
      AV_RL32(packet->data + 2) > (uint32_t)packet->size)
    return "it is cut short";
  int result = avcodec_send_packet(self->decoder, packet);
  while (result >= 0 && (result = avcodec_receive_frame(self->decoder, self->frame)) >= 0) {
    const int64_t time = self->frame->best_effort_timestamp;
    if (self->first_time == AV_NOPTS_VALUE) self->first_time = time;
    self->seconds = time != AV_NOPTS_VALUE ? ((double)time - (double)self->first_time) *
                                                 av_q2d(self->stream->time_base)
                                           : self->frames / frame_rate;
    self->frames += self->frames < INT_MAX;
    const char *problem = self->frame->nb_samples
                              ? send_samples(&self->out, self->frame)
                              : send_frame(&self->out, self->frame, self->seconds);
    if (problem) return problem;
  }
  self->skipped += result != AVERROR(EAGAIN) && result != AVERROR_EOF;
  return NULL;
}

static const char *send_all(reader *self, bool wants_sound) {
  const AVRational guessed = av_guess_frame_rate(self->format, (AVStream *)self->stream, NULL);
  const double frame_rate =
      guessed.num > 0 && guessed.den > 0 ? fmin(fmax(av_q2d(guessed), 0.001), 1000) : 25;
  const bool is_video = !wants_sound && !strstr(self->format->iformat->name, "_pipe");
  answer((media_message){MEDIA_OPENED, is_video, (int32_t)lround(1000 * frame_rate), 0,
                         fmax((double)self->format->duration / AV_TIME_BASE, 0)},
         NULL);
  const char *problem = NULL;
  int result = 0;
  while (!problem && (result = av_read_frame(self->format, self->packet)) >= 0) {
    if (self->packet->stream_index == self->stream->index)
      problem = decode(self, self->packet, frame_rate);
    av_packet_unref(self->packet);
  }
  if (!problem && result != AVERROR_EOF) CHECK(result);
  if (!problem) problem = decode(self, NULL, frame_rate);
  if (!problem && wants_sound) problem = send_samples(&self->out, NULL);
  if (!problem && !self->frames) problem = self->skipped ? "it is damaged" : "it is empty";
  if (!problem) answer((media_message){MEDIA_DONE, .first = self->skipped}, NULL);
  return problem;
}

const char *read_stream(media_kind request, const char *path) {
  reader self = {.first_time = AV_NOPTS_VALUE};
  const char *problem = (request == MEDIA_OPEN_CAMERA ? open_camera : open_file)(&self, path);
  if (!problem && !self.format) answer((media_message){.kind = MEDIA_FOREIGN}, NULL);
  if (!problem && self.format) problem = open_decoder(&self, request == MEDIA_OPEN_SOUND);
  if (!problem && self.format) problem = send_all(&self, request == MEDIA_OPEN_SOUND);
  release_sender(&self.out);
  av_frame_free(&self.frame);
  av_packet_free(&self.packet);
  avcodec_free_context(&self.decoder);
  avformat_close_input(&self.format);
  avio_closep(&self.file);
  return problem;
}
