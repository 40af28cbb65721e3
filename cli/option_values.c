#include "option_values.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SECONDS = 24 * 60 * 60, LONGEST_SIDE = 16384 };

static exit_code refuse(const option *entry, const char *text, const char *wanted) {
  return FAIL(BAD_USAGE, "%s is \"%s\"; give %s", entry->name, text, wanted);
}

exit_code read_word(const option *entry, const char *text, void *field) {
  (void)entry;
  *(const char **)field = text;
  return SUCCESS;
}

exit_code read_count(const option *entry, const char *text, void *field) {
  char *end;
  const long value = strtol(text, &end, 10);
  if (!*text || *end || value < entry->least || value > entry->most)
    return FAIL(BAD_USAGE, "%s is \"%s\"; give a whole number from %d to %d", entry->name, text,
                entry->least, entry->most);
  *(int *)field = (int)value;
  return SUCCESS;
}

exit_code read_seconds(const option *entry, const char *text, void *field) {
  char *end;
  const double seconds = *(double *)field = strtod(text, &end);
  if (!*end && seconds > 0 && seconds <= MOST_SECONDS) return SUCCESS;
  return FAIL(BAD_USAGE, "%s is \"%s\"; give a number above 0, up to %d", entry->name, text,
              MOST_SECONDS);
}

exit_code read_score(const option *entry, const char *text, void *field) {
  char *end;
  const double score = *(double *)field = strtod(text, &end);
  return *text && !*end && isfinite(score) ? SUCCESS : refuse(entry, text, "a number, such as 0.3");
}

exit_code read_switch(const option *entry, const char *text, void *field) {
  const bool is_on = *(bool *)field = !text || strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
  if (is_on || strcmp(text, "false") == 0 || strcmp(text, "0") == 0) return SUCCESS;
  return refuse(entry, text, "true or false");
}

exit_code read_backend(const option *entry, const char *text, void *field) {
  static const char *const names[] = {[RP_BACKEND_CPU] = "cpu",
                                      [RP_BACKEND_OPENCL] = "opencl",
                                      [RP_BACKEND_OPENCL_ONLY] = "opencl-only",
                                      [RP_BACKEND_GPU] = "gpu",
                                      [RP_BACKEND_GPU_ONLY] = "gpu-only",
                                      [RP_BACKEND_CUDA] = "cuda",
                                      [RP_BACKEND_CUDA_ONLY] = "cuda-only"};
  for (rp_backend_choice each = RP_BACKEND_CPU; each <= RP_BACKEND_CUDA_ONLY; each++) {
    *(rp_backend_choice *)field = each;
    if (names[each] && strcmp(text, names[each]) == 0) return SUCCESS;
  }
  return refuse(entry, text, "cpu, gpu, cuda or opencl, the last three maybe with -only");
}

exit_code read_size(const option *entry, const char *text, void *field) {
  char *end;
  const long width = strtol(text, &end, 10),
             height = *end == 'x' ? strtol(end + 1, &end, 10) : width;
  if (*end || width < 1 || height < 1 || width > LONGEST_SIDE || height > LONGEST_SIDE)
    return refuse(entry, text, "a width and a height up to 16384, such as 640x480");
  *(picture_size *)field = (picture_size){(int)width, (int)height};
  return SUCCESS;
}

exit_code read_kind(const option *entry, const char *text, void *field) {
  rp_kind *kind = field;
  for (*kind = RP_KIND_TENSOR; rp_kind_name(*kind); ++*kind) {
    if (strcmp(text, rp_kind_name(*kind)) == 0) return SUCCESS;
  }
  return refuse(entry, text, "classes, detections, mask, landmarks, embedding, picture or tensor");
}

exit_code read_means(const option *entry, const char *text, void *field) {
  rp_channel_values *list = field;
  list->count = 0;
  for (const char *rest = text; list->count < RP_MOST_CHANNELS;) {
    char *end;
    const float value = list->values[list->count++] = strtof(rest, &end);
    if (end == rest || !isfinite(value) || (*end && *end != ',')) break;
    if (!*end) return SUCCESS;
    rest = end + 1;
  }
  return refuse(entry, text, "a number, or one for each channel with commas between them");
}

exit_code read_deviations(const option *entry, const char *text, void *field) {
  const rp_channel_values *list = field;
  TRY(read_means(entry, text, field));
  for (int i = 0; i < list->count; i++) {
    if (list->values[i] == 0) return refuse(entry, text, "no zero");
  }
  return SUCCESS;
}

exit_code read_range(const option *entry, const char *text, void *field) {
  const rp_channel_values *list = field;
  TRY(read_means(entry, text, field));
  return list->count == 2 && list->values[0] != list->values[1]
             ? SUCCESS
             : refuse(entry, text, "two numbers, such as 0,1");
}

exit_code read_repeated(const option *entry, const char *text, void *field) {
  word_list *list = field;
  if (list->count == MOST_REPEATS)
    return FAIL(BAD_USAGE, "%s is given more than %d times", entry->name, MOST_REPEATS);
  list->words[list->count++] = text;
  return SUCCESS;
}
