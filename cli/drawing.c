#include "drawing.h"

static exit_code check_writing(rp_status status, const drawing *self) {
  if (status != RP_OK) rp_error_prefix("cannot write %s: ", self->file.path);
  return check(status, SYSTEM_FAILURE);
}

static exit_code start(drawing *self, const char *given, const char *entry, int frame_rate) {
  static const char *const pictures[] = {".png", ".jpg", ".jpeg", ".webp", NULL},
                           *const videos[] = {".mp4", ".mov", ".mkv", ".webm", NULL};
  const char *const *suffix = frame_rate ? videos : pictures;
  while (!entry && *suffix && !rp_has_suffix(given, *suffix)) suffix++;
  if (!*suffix)
    return FAIL(BAD_USAGE, "--draw is \"%s\"; give a name that ends in %s", given,
                frame_rate ? ".mp4, .mov, .mkv or .webm" : ".png, .jpg or .webp");
  char path[RP_PATH_BYTES];
  if (entry) {
    TRY(join_path(path, given, entry, *suffix));
    char *slash = strrchr(path, '/');
    *slash = '\0';
    TRY(make_folders(path));
    *slash = '/';
  }
  TRY(atomic_file_open(&self->file, entry ? path : given));
  return check_writing(media_create(&self->writer, self->file.own_path, *suffix, frame_rate), self);
}

exit_code draw_sample(drawing *self, session *opened, const char *entry) {
  const input_source *source =
      opened->task->frame.input >= 0 ? &opened->sources[opened->task->frame.input] : NULL;
  rp_picture canvas = source ? source->picture : (rp_picture){0};
  const rp_answer *made = NULL;
  for (int i = rp_task_answer_count(opened->task); i-- > 0;) {
    if (rp_task_answer(opened->task, i)->pixels) made = rp_task_answer(opened->task, i);
  }
  if (!source && !made) return FAIL(BAD_USAGE, "--draw needs a picture as an input or as a result");
  if (!self->file.exists)
    TRY(start(self, opened->chosen->drawing, entry,
              canvas.is_frame ? source->reader.file.second : 0));
  if (made)
    canvas = (rp_picture){sizeof canvas, (void *)made->pixels, made->width, made->height,
                          .seconds = canvas.seconds};
  if (!made)
    TRY(check_task(rp_task_draw(opened->task, &canvas, media_typeset, &self->writer), NULL));
  return check_writing(media_put(&self->writer, &canvas), self);
}

exit_code finish_drawing(drawing *self) {
  if (!self->file.exists) return SUCCESS;
  TRY(check_writing(media_finish(&self->writer), self));
  return atomic_file_finish(&self->file);
}
