/* Opens each input's file by its contents and by what the input takes, and reads streams. */
#include "inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "npy.h"

const char *camera_number(const char *word) {
  int32_t number;
  if (!rp_starts_with(rp_string_from(word), "camera") || access(word, F_OK) == 0) return NULL;
  word += strlen("camera");
  return !*word ? "0" : *word == ':' && rp_read_index(word + 1, &number) ? word + 1 : NULL;
}

/* A mistyped file name must not be fed to a text model as if it were a sentence. */
static bool is_text_itself(const char *word) {
  if (access(word, F_OK) == 0) return false;
  const char *dot = strrchr(word, '.');
  const bool has_extension =
      dot && dot[1] && !dot[1 + strspn(dot + 1, "abcdefghijklmnopqrstuvwxyzTX")];
  return !has_extension && (strchr(word, ' ') || !strpbrk(word, RP_SEPARATORS));
}

static exit_code set_text(session *opened, int input, rp_string text) {
  const input_source *source = &opened->sources[input];
  if (source->shared_position > 0) return SUCCESS;
  return check_task(
      rp_task_set_text(opened->task, source->shared_position ? input : RP_REMAINING_INPUTS, text),
      *source->path ? source->path : "\"\"");
}

static exit_code check_media(rp_status status, const input_source *source) {
  if (status != RP_OK) rp_error_prefix("%s: ", source->path);
  return check(status, BAD_INPUT);
}

static exit_code read_media(input_source *source) {
  TRY(check_media(media_next(&source->reader), source));
  const media_message *last = &source->reader.last;
  if (last->kind == MEDIA_DONE && last->first)
    report("%s: skipped %d damaged packets", source->path, last->first);
  if (last->kind == MEDIA_FRAME) source->picture = media_picture(&source->reader);
  if (last->kind == MEDIA_SAMPLES) source->sound = media_sound(&source->reader);
  return SUCCESS;
}

static exit_code open_media(session *opened, int input, media_kind request, const char *path) {
  input_source *source = &opened->sources[input];
  const rp_port *port = &opened->network->inputs[input];
  const rp_status status = media_open(&source->reader, request, path);
  if (status == RP_INVALID && source->reader.last.kind == MEDIA_FOREIGN)
    rp_error_append(", as input \"%s\" of shape %s needs", port->name,
                    RP_SHAPE_STRING(&port->signature));
  TRY(check_media(status, source));
  if (request == MEDIA_OPEN_SOUND || source->reader.file.first) return SUCCESS;
  while (source->reader.is_reading) TRY(read_media(source));
  return check_task(rp_task_set_picture(opened->task, input, &source->picture), source->path);
}

/* A helper cannot open this program's pipes, and many formats need to seek. */
static exit_code spool(input_source *source, rp_string bytes) {
  const char *folder = rp_setting("TMPDIR") ? rp_setting("TMPDIR") : rp_setting("TEMP");
  if (*source->spool) remove(source->spool);
  TRY(join_path(source->spool, folder ? folder : "/tmp", "redpoll.XXXXXX", ""));
  const int descriptor = mkstemp(source->spool);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
  const bool is_written = file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
  return file && fclose(file) == 0 && is_written
             ? SUCCESS
             : FAIL(SYSTEM_FAILURE, "cannot write %s: %s", source->spool, strerror(errno));
}

/* Of an ordinary file, `contents` has only the start, until more is needed. */
static exit_code open_file(session *opened, int input, file_bytes *contents) {
  input_source *source = &opened->sources[input];
  const rp_medium medium = rp_task_input_medium(opened->task, input);
  char head[32];
  FILE *file = rp_open_ordinary_file(source->path);
  const bool is_whole = !file;
  rp_string bytes = {head, file ? fread(head, 1, sizeof head, file) : 0};
  if (file) fclose(file);
  if (is_whole) TRY(read_file(source->path, contents));
  if (is_whole) bytes = view_of(*contents);
  if (rp_starts_with(bytes, "version https://git-lfs"))
    return FAIL(BAD_INPUT, "%s: it is a Git LFS pointer; `git lfs pull` fetches the file",
                source->path);
  const bool is_array = rp_starts_with(bytes, "PK\3\4") || rp_starts_with(bytes, NPY_MAGIC) ||
                        rp_has_suffix(source->path, ".npy");
  if (is_array || medium == RP_MEDIUM_TEXT) {
    if (!is_whole) TRY(read_file(source->path, contents));
    return (is_array ? load_array : set_text)(opened, input, view_of(*contents));
  }
  const rp_port *port = &opened->network->inputs[input];
  if (!bytes.size) return FAIL(BAD_INPUT, "%s: it is empty", source->path);
  if (medium == RP_MEDIUM_TENSOR)
    return FAIL(
        BAD_INPUT,
        "%s: input \"%s\" is %s %s, which is no picture, waveform or text; give it a .npy file",
        source->path, port->name, rp_type_name(port->tensor->type),
        RP_SHAPE_STRING(&port->signature));
  if (is_whole) TRY(spool(source, bytes));
  return open_media(opened, input,
                    medium == RP_MEDIUM_SOUND ? MEDIA_OPEN_SOUND : MEDIA_OPEN_PICTURES,
                    is_whole ? source->spool : source->path);
}

static exit_code open_input(session *opened, int input) {
  input_source *source = &opened->sources[input];
  const rp_medium medium = rp_task_input_medium(opened->task, input);
  if (source->reader.is_reading) media_close(&source->reader);
  source->reader.file = (media_message){0};
  source->picture = (rp_picture){0};
  source->sound = (rp_sound){0};
  if (medium == RP_MEDIUM_TEXT && is_text_itself(source->path))
    return set_text(opened, input, rp_string_from(source->path));
  if (medium == RP_MEDIUM_PICTURE && camera_number(source->path))
    return open_media(opened, input, MEDIA_OPEN_CAMERA, camera_number(source->path));
  file_bytes contents = {0};
  const exit_code code = open_file(opened, input, &contents);
  free(contents.data);
  return code;
}

/* What fills the remaining inputs comes last. */
exit_code open_inputs(session *opened) {
  rp_task_reset(opened->task);
  opened->samples = 0;
  for (int is_shared = 0; is_shared < 2; is_shared++) {
    for (int i = 0; i < opened->network->input_count; i++) {
      if (opened->sources[i].path && (opened->sources[i].shared_position >= 0) == is_shared)
        TRY(open_input(opened, i));
    }
  }
  return SUCCESS;
}

static bool is_sound(const session *opened, int input) {
  return opened->sources[input].reader.file.kind &&
         rp_task_input_medium(opened->task, input) == RP_MEDIUM_SOUND;
}

static exit_code load_window(session *opened, bool *has_window) {
  for (bool has_read = true; has_read;) {
    TRY(check_task(rp_task_next_window(opened->task, has_window), NULL));
    has_read = false;
    for (int i = 0; !*has_window && i < opened->network->input_count; i++) {
      input_source *source = &opened->sources[i];
      if (!is_sound(opened, i) || !source->reader.is_reading) continue;
      has_read = true;
      TRY(read_media(source));
      if (!source->reader.is_reading)
        source->sound = (rp_sound){sizeof(rp_sound), .channels = source->sound.channels,
                                   .sample_rate = source->sound.sample_rate};
      source->sound.is_live = opened->chosen->has_timeline;
      TRY(check_task(rp_task_add_sound(opened->task, i, &source->sound), source->path));
    }
  }
  return SUCCESS;
}

exit_code load_sample(session *opened, bool *has_sample) {
  bool has_sound = false, has_video = false;
  double seconds = 0, duration = 0;
  *has_sample = true;
  for (int i = 0; i < opened->network->input_count && *has_sample; i++) {
    input_source *source = &opened->sources[i];
    has_sound |= is_sound(opened, i);
    duration = RP_MAX(duration, source->reader.file.seconds);
    if (!source->reader.file.first) continue;
    has_video = true;
    TRY(read_media(source));
    seconds = source->picture.seconds;
    *has_sample = source->reader.is_reading;
    if (*has_sample)
      TRY(check_task(rp_task_set_picture(opened->task, i, &source->picture), source->path));
  }
  if (has_sound && *has_sample) TRY(load_window(opened, has_sample));
  if (!has_sound && !has_video) *has_sample = opened->samples == 0;
  if (!*has_sample) return SUCCESS;
  if (opened->samples++ && duration >= 1 && duration < INT32_MAX)
    show_progress((size_t)RP_CLAMP(has_video ? seconds : opened->task->seconds, 0, duration),
                  (size_t)duration, " s");
  return session_prepare(opened);
}
