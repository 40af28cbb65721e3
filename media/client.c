#include "client.h"

#include <errno.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/system.h"

static const char *const programs[MEDIA_HELPERS] = {"redpoll-pictures", "redpoll-streams"};

static void end_helper(media_client *self, int helper) {
  rp_process_end(self->helpers[helper]);
  self->helpers[helper] = NULL;
  self->is_reading = false;
}

/* A wheel's launcher names its Python and its helper, on two lines. */
static rp_status start_helper(media_client *self, int helper) {
  char lines[2 * RP_PATH_BYTES];
  const char *setting = rp_setting("REDPOLL_MEDIA_HELPER"),
             *words[] = {programs[helper], NULL, NULL};
  if (setting) {
    snprintf(lines, sizeof lines, "%s", setting);
    words[0] = strtok(lines, "\n");
    words[1] = strtok(NULL, "\n");
  }
  self->helpers[helper] = words[0] ? rp_process_start(words) : NULL;
  RP_SUPPORT(self->helpers[helper],
             "cannot start %s, which reads and writes %s: %s. It is built with the command where "
             "%s is installed; a wheel needs its media extra",
             words[0] ? words[0] : "a helper",
             helper == MEDIA_PICTURES ? "pictures" : "sound and video", strerror(errno),
             helper == MEDIA_PICTURES ? "libvips" : "FFmpeg");
  return RP_OK;
}

static rp_status report_crash(media_client *self, int helper) {
  end_helper(self, helper);
  return RP_FAIL(RP_INVALID, "%s has crashed on it", programs[helper]);
}

static rp_status receive(media_client *self, int helper) {
  media_message *last = &self->last;
  if (!rp_process_read(self->helpers[helper], last, sizeof *last) ||
      last->size > 3U * MEDIA_MOST_PIXELS)
    return report_crash(self, helper);
  if (last->size > self->capacity) {
    rp_free(self->bytes);
    self->bytes = rp_allocate(last->size);
    self->capacity = self->bytes ? last->size : 0;
    if (!self->bytes) end_helper(self, helper);
    RP_HAVE(self->bytes);
  }
  if (!rp_process_read(self->helpers[helper], self->bytes, last->size))
    return report_crash(self, helper);
  if (last->kind != MEDIA_FAILED && last->kind != MEDIA_LACKING) return RP_OK;
  self->is_reading = false;
  return RP_FAIL(last->kind == MEDIA_FAILED ? RP_INVALID : RP_UNSUPPORTED, "%.*s", (int)last->size,
                 self->bytes ? (char *)self->bytes : "");
}

static rp_status ask(media_client *self, int helper, media_message request, const void *bytes) {
  if (!self->helpers[helper]) RP_TRY(start_helper(self, helper));
  if (!rp_process_write(self->helpers[helper], &request, sizeof request) ||
      !rp_process_write(self->helpers[helper], bytes, request.size))
    return report_crash(self, helper);
  return receive(self, helper);
}

rp_status media_open(media_client *self, media_kind request, const char *path) {
  if (self->is_reading) end_helper(self, self->current);
  for (self->current = request == MEDIA_OPEN_PICTURES ? MEDIA_PICTURES : MEDIA_STREAMS;;
       self->current++) {
    RP_TRY(
        ask(self, self->current, (media_message){request, .size = (uint32_t)strlen(path)}, path));
    if (self->last.kind == MEDIA_OPENED) break;
    RP_CHECK(self->current == MEDIA_PICTURES, "it is no %s file, nor a .npy or .npz file",
             request == MEDIA_OPEN_SOUND ? "sound" : "picture or video");
  }
  self->file = self->last;
  self->is_reading = true;
  return RP_OK;
}

rp_status media_next(media_client *self) {
  RP_TRY(receive(self, self->current));
  self->is_reading = self->last.kind != MEDIA_DONE;
  return RP_OK;
}

rp_picture media_picture(const media_client *self) {
  const bool is_whole = self->last.kind == MEDIA_FRAME &&
                        (int64_t)self->last.first * self->last.second == self->last.size / 3;
  return (rp_picture){
      sizeof(rp_picture), is_whole ? self->bytes : NULL, self->last.first,
      self->last.second,  .is_frame = self->file.first,  .seconds = self->last.seconds};
}

rp_sound media_sound(const media_client *self) {
  const int channels = self->last.second;
  return (rp_sound){sizeof(rp_sound),
                    self->bytes,
                    channels > 0 ? self->last.size / sizeof(float) / (size_t)channels : 0,
                    channels,
                    self->last.first,
                    .has_more = true};
}

rp_status media_create(media_client *self, const char *path, const char *suffix,
                       int frames_in_1000_seconds) {
  char names[RP_PATH_BYTES + 16];
  const int size = snprintf(names, sizeof names, "%s%c%s", path, '\0', suffix);
  self->current = frames_in_1000_seconds ? MEDIA_STREAMS : MEDIA_PICTURES;
  return ask(self, self->current,
             (media_message){MEDIA_CREATE, 0, frames_in_1000_seconds, (uint32_t)size, 0}, names);
}

rp_status media_put(media_client *self, const rp_picture *picture) {
  const uint32_t size = 3U * (uint32_t)picture->width * (uint32_t)picture->height;
  return ask(self, self->current,
             (media_message){MEDIA_PUT, picture->width, picture->height, size, picture->seconds},
             picture->pixels);
}

rp_status media_finish(media_client *self) {
  return ask(self, self->current, (media_message){.kind = MEDIA_FINISH}, NULL);
}

bool media_typeset(const char *text, int height, rp_picture *ink, void *user) {
  media_client *self = user;
  if (ask(self, MEDIA_PICTURES,
          (media_message){MEDIA_TYPESET, height, .size = (uint32_t)strlen(text)}, text) != RP_OK)
    return false;
  *ink = (rp_picture){sizeof *ink, self->bytes, self->last.first, self->last.second,
                      .format = RP_GREY};
  return (int64_t)ink->width * ink->height == self->last.size;
}

void media_close(media_client *self) {
  for (int i = 0; i < MEDIA_HELPERS; i++) end_helper(self, i);
  rp_free(self->bytes);
  *self = (media_client){0};
}
