#include "task_glue.h"

#include <math.h>
#include <stdlib.h>

#include "tasks/json.h"
#include "text/document.h"

/* An instance of the module holds one task. */
static char notes[RP_MESSAGE_BYTES];

static void keep_note(const char *text, void *user) {
  (void)user;
  snprintf(notes + strlen(notes), sizeof notes - strlen(notes), "%s\n", text);
}

const char *js_take_notes(void) {
  static char taken[sizeof notes];
  memcpy(taken, notes, sizeof notes);
  *notes = '\0';
  return taken;
}

static int integer_of(const cJSON *value) { return cJSON_IsNumber(value) ? value->valueint : 0; }

static int read_floats(const cJSON *list, float *values, int most) {
  const int count = cJSON_GetArraySize(list);
  for (int i = 0; i < count && i < most; i++)
    values[i] = (float)cJSON_GetNumberValue(cJSON_GetArrayItem(list, i));
  return count;
}

rp_status js_open_task(const void *bytes, size_t size, const uint64_t *limits, const char *choices,
                       const char *labels, const char *vocabulary, rp_task **task) {
  cJSON *root;
  RP_TRY(rp_parse_json((rp_string){choices, strlen(choices)}, &root));
  const rp_limits bounds = {sizeof bounds, limits[0], limits[1], limits[2],
                            limits[3],     limits[4], limits[5], NULL};
  const rp_options running = {.size = sizeof running,
                              .threads = integer_of(rp_member(root, "threads"))};
  rp_task_options options = {
      .size = sizeof options,
      .interpreter = &running,
      .limits = &bounds,
      .signature = cJSON_GetStringValue(rp_member(root, "signature")),
      .kind = (rp_kind)integer_of(rp_member(root, "kind")),
      .labels = {labels, (size_t)integer_of(rp_member(root, "labelsSize"))},
      .vocabulary = {vocabulary, (size_t)integer_of(rp_member(root, "vocabularySize"))},
      .labels_name = cJSON_GetStringValue(rp_member(root, "labelsName")),
      .vocabulary_name = cJSON_GetStringValue(rp_member(root, "vocabularyName")),
      .locale = cJSON_GetStringValue(rp_member(root, "locale")),
      .width = integer_of(cJSON_GetArrayItem(rp_member(root, "size"), 0)),
      .height = integer_of(cJSON_GetArrayItem(rp_member(root, "size"), 1)),
      .sample_rate = integer_of(rp_member(root, "sampleRate")),
      .top = integer_of(rp_member(root, "top")),
      .no_blendshapes = cJSON_IsFalse(rp_member(root, "blendshapes")),
      .confidences = cJSON_IsTrue(rp_member(root, "confidences")),
      .note = keep_note,
      .spelling = RP_SPELL_CAMEL_CASE};
  options.mean_count = read_floats(rp_member(root, "mean"), options.mean, 4);
  options.std_count = read_floats(rp_member(root, "std"), options.std, 4);
  options.has_threshold = read_floats(rp_member(root, "threshold"), &options.threshold, 1);
  read_floats(rp_member(root, "outputRange"), options.output_range, 2);
  const rp_status status = rp_task_from_buffer(bytes, size, &options, task);
  cJSON_Delete(root);
  return status;
}

/* A canvas may be transparent, and the other clients lay such a picture over white. */
rp_status js_set_picture(rp_task *task, void *pixels, int width, int height, double seconds) {
  for (uint8_t *at = pixels, *end = at + 4 * (size_t)width * (size_t)height; at < end; at += 4) {
    for (int c = 0; at[3] != 255 && c < 3; c++)
      at[c] = (uint8_t)((at[c] * at[3] + 255 * (255 - at[3]) + 127) / 255);
  }
  if (isnan(seconds)) rp_task_reset(task);
  const rp_picture picture = {sizeof picture,
                              pixels,
                              width,
                              height,
                              0,
                              RP_RGBX,
                              !isnan(seconds),
                              isnan(seconds) ? 0 : seconds};
  return rp_task_set_picture(task, 0, &picture);
}

rp_status js_set_text(rp_task *task, const char *text, size_t size) {
  rp_task_reset(task);
  return rp_task_set_text(task, RP_REMAINING_INPUTS, (rp_string){text, size});
}

rp_status js_run_sound(rp_task *task, const float *samples, size_t frames, int channels,
                       int sample_rate) {
  rp_task_reset(task);
  RP_TRY(rp_task_add_sound(
      task, 0,
      &(rp_sound){sizeof(rp_sound), samples, frames, channels, .sample_rate = sample_rate}));
  for (bool has_window;;) {
    RP_TRY(rp_task_next_window(task, &has_window));
    if (!has_window) return rp_task_summarize(task);
    RP_TRY(rp_task_run(task));
  }
}

const char *js_answers(const rp_task *task) {
  static char *text;
  free(text);
  text = NULL;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  if (!file) return NULL;
  rp_write_answers(file, task, false);
  const bool is_whole = !ferror(file);
  return fclose(file) == 0 && is_whole ? text : NULL;
}

const uintptr_t *js_answer_arrays(const rp_task *task, int index) {
  static uintptr_t words[8];
  const rp_answer *answer = rp_task_answer(task, index);
  memcpy(words,
         (uintptr_t[]){(uintptr_t)answer->tensor, (uintptr_t)answer->edges,
                       (uintptr_t)answer->edge_count, (uintptr_t)answer->classes,
                       (uintptr_t)answer->confidences, (uintptr_t)answer->pixels,
                       (uintptr_t)answer->embedding, answer->length},
         sizeof words);
  return words;
}
