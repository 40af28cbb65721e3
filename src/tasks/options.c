#include "tasks/options.h"

#include <math.h>

#include "api/sized_struct.h"
#include "base/farmhash.h"
#include "text/text_file.h"

enum { LONGEST_SIDE = 16384 };

static const struct {
  const char *names[RP_SPELL_CAMEL_CASE + 1];
  const char *why_unused;
} table[RP_OPTION_COUNT] = {
    {{"mean", "--mean", "mean"}, "no input is a picture that is scaled"},
    {{"std", "--std", "std"}, "no input is a picture that is scaled"},
    {{"size", "--size", "size"}, "no input is a picture of free size"},
    {{"sample_rate", "--sample-rate", "sampleRate"}, "no input is a sound"},
    {{"vocabulary", "--vocabulary", "vocabulary"}, "no input is a text that becomes tokens"},
    {{"labels", "--labels", "labels"}, "no output is read as a list of scores, boxes or a mask"},
    {{"locale", "--locale", "locale"}, "the model's own labels are not in use"},
    {{"top", "--top", "top"}, "no output is read as a list of results"},
    {{"threshold", "--threshold", "threshold"}, "no output is read as scores"},
    {{"output_range", "--output-range", "outputRange"}, "no output is read as a picture"},
    {{"blendshapes", "--blendshapes", "blendshapes"}, "the model gives no blendshapes"},
    {{"confidences", "--confidences", "confidences"}, "no output is read as a mask with scores"},
    {{"kind", "--kind", "kind"}, "no output has the shape for it"},
};

static _Thread_local rp_cause latest_cause;

void rp_set_cause(rp_cause cause) { latest_cause = cause; }
rp_cause rp_task_error_cause(void) { return latest_cause; }

const char *rp_kind_name(rp_kind kind) {
  static const char *const names[] = {NULL,   "tensor",    "classes",   "detections",
                                      "mask", "landmarks", "embedding", "picture"};
  return (size_t)kind < RP_LENGTH(names) ? names[kind] : NULL;
}

static rp_status keep_bytes(rp_arena *arena, rp_string *bytes) {
  RP_CHECK(bytes->size <= RP_MOST_TEXT_BYTES, "a list of names has more than %d bytes",
           RP_MOST_TEXT_BYTES);
  if (bytes->data) RP_HAVE(bytes->data = rp_copy_text(arena, *bytes));
  return RP_OK;
}

static rp_status keep_text(rp_arena *arena, const char **text, const char *otherwise) {
  if (*text) RP_HAVE(*text = rp_copy_text(arena, rp_string_from(*text)));
  if (!*text) *text = otherwise;
  return RP_OK;
}

static rp_status check_values(const rp_task_options *given) {
  RP_CHECK((size_t)given->spelling <= RP_SPELL_CAMEL_CASE, "spelling is %d", given->spelling);
  RP_CHECK(!given->kind || rp_kind_name(given->kind), "kind is %d", given->kind);
  RP_CHECK(given->mean_count >= 0 && given->mean_count <= 4 && given->std_count >= 0 &&
               given->std_count <= 4,
           "mean and std may have up to 4 values");
  for (int i = 0; i < 4; i++)
    RP_CHECK(isfinite(given->mean[i]) && isfinite(given->std[i]) &&
                 (i >= given->std_count || given->std[i] != 0),
             "mean and std must be finite, and std must not be 0");
  RP_CHECK(given->width >= 0 && given->width <= LONGEST_SIDE && given->height >= 0 &&
               given->height <= LONGEST_SIDE && !given->width == !given->height,
           "the size is %d x %d, but each side must be from 1 to %d", given->width, given->height,
           LONGEST_SIDE);
  RP_CHECK(given->sample_rate >= 0 && given->top >= 0, "the sample rate and top must be positive");
  RP_CHECK(!isnan(given->threshold), "the threshold is NaN");
  const float *range = given->output_range;
  RP_CHECK(isfinite(range[1] - range[0]) && (range[0] != range[1] || range[0] == 0),
           "the output's range is from %g to %g", range[0], range[1]);
  return RP_OK;
}

rp_status rp_read_settings(const rp_task_options *options, rp_arena *arena, rp_settings *settings) {
  rp_task_options *given = &settings->given;
  RP_TRY(RP_READ_SIZED(rp_task_options, "options", options, given));
  RP_TRY(check_values(given));
  RP_TRY(keep_bytes(arena, &given->labels));
  RP_TRY(keep_bytes(arena, &given->vocabulary));
  RP_TRY(keep_text(arena, &given->labels_name, "the list of labels"));
  RP_TRY(keep_text(arena, &given->vocabulary_name, "the vocabulary"));
  RP_TRY(keep_text(arena, &given->signature, NULL));
  return keep_text(arena, &given->locale, NULL);
}

bool rp_has_option(const rp_settings *settings, rp_option option) {
  const rp_task_options *given = &settings->given;
  switch (option) {
    case RP_OPTION_MEAN: return given->mean_count;
    case RP_OPTION_STD: return given->std_count;
    case RP_OPTION_SIZE: return given->width;
    case RP_OPTION_SAMPLE_RATE: return given->sample_rate;
    case RP_OPTION_VOCABULARY: return given->vocabulary.data;
    case RP_OPTION_LABELS: return given->labels.data;
    case RP_OPTION_LOCALE: return given->locale;
    case RP_OPTION_TOP: return given->top;
    case RP_OPTION_THRESHOLD: return given->has_threshold;
    case RP_OPTION_OUTPUT_RANGE: return given->output_range[0] != given->output_range[1];
    case RP_OPTION_BLENDSHAPES: return given->no_blendshapes;
    case RP_OPTION_CONFIDENCES: return given->confidences;
    default: return given->kind > RP_KIND_TENSOR;
  }
}

bool rp_use_option(rp_settings *settings, rp_option option) {
  settings->used |= 1U << option;
  return rp_has_option(settings, option);
}

const char *rp_option_name(const rp_settings *settings, rp_option option) {
  return table[option].names[settings->given.spelling];
}

rp_status rp_check_options_used(const rp_settings *settings, rp_option end) {
  for (rp_option option = RP_OPTION_MEAN; option < end; option++) {
    if (rp_has_option(settings, option) && !(settings->used >> option & 1))
      return RP_BAD_OPTION("%s has no effect: %s", rp_option_name(settings, option),
                           table[option].why_unused);
  }
  return RP_OK;
}

void rp_note(rp_settings *settings, const char *format, ...) {
  if (!settings->given.note) return;
  char text[RP_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  const uint64_t hash = rp_fingerprint64(text, strlen(text));
  for (size_t i = 0; i < RP_REMEMBERED_NOTES; i++) {
    if (settings->notes[i] == hash) return;
  }
  settings->notes[settings->note_count++ % RP_REMEMBERED_NOTES] = hash;
  settings->given.note(text, settings->given.user);
}
