/* Outputs that give each pixel a class. */
#include <math.h>
#include <stdlib.h>

#include "../elements.h"
#include "readings.h"

enum { MOST_CLASSES = UINT16_MAX + 1 };

typedef struct mask_layout {
  picture_size size;
  size_t channels, pixel_stride, channel_stride;
} mask_layout;

static bool is_size(const int32_t *dims, picture_size size) {
  return dims[0] == size.height && dims[1] == size.width;
}

/* Without labels, only an output of the input's size counts, and three channels are a picture. */
static bool find_layout(const rp_tensor *tensor, picture_size input, bool has_labels,
                        mask_layout *found) {
  const int32_t *dims = tensor->shape.dims;
  const int rank = tensor->shape.rank;
  if (!holds_plain_numbers(tensor->type) || rank < 3 || rank > 4 || dims[0] != 1) return false;
  const bool is_planar = rank == 4 && !is_size(dims + 1, input) && is_size(dims + 2, input);
  const int32_t *sides = dims + 1 + is_planar;
  const size_t channels = rank == 3 ? 1 : (size_t)dims[is_planar ? 1 : 3];
  *found = (mask_layout){{sides[1], sides[0]},
                         channels,
                         is_planar ? 1 : channels,
                         is_planar ? (size_t)sides[0] * (size_t)sides[1] : 1};
  if (channels < 1 || channels > MOST_CLASSES || sides[0] < 2 || sides[1] < 2) return false;
  return (has_labels && rank == 4) || (is_size(sides, input) && (has_labels || channels != 3));
}

static uint16_t class_at(const rp_tensor *tensor, const mask_layout *layout, size_t pixel,
                         double threshold) {
  const size_t first = pixel * layout->pixel_stride;
  const double value = value_at(tensor, first);
  if (layout->channels == 1) {
    const bool is_score = is_floating(tensor->type) || tensor->scale > 0;
    return is_score ? value >= threshold : (uint16_t)fmin(fmax(value, 0), UINT16_MAX);
  }
  size_t best = 0;
  for (size_t i = 1; i < layout->channels; i++) {
    if (value_at(tensor, first + i * layout->channel_stride) >
        value_at(tensor, first + best * layout->channel_stride))
      best = i;
  }
  return (uint16_t)best;
}

static int compare_shares(const void *left, const void *right) {
  const finding *a = left, *b = right;
  if (a->score != b->score) return a->score > b->score ? -1 : 1;
  return a->class_index < b->class_index ? -1 : 1;
}

exit_code read_mask(const reading *in, int output, answer *result) {
  output_role *role = &in->roles->each[output];
  const settings *chosen = in->opened->chosen;
  mask_layout layout;
  if (!in->picture || !find_layout(result->tensor, in->picture->size,
                                   role->notes.label_file || chosen->labels, &layout))
    return SUCCESS;
  TRY(load_labels(in->opened, role, layout.channels > 1 ? layout.channels : 0));
  const size_t pixels = (size_t)layout.size.width * (size_t)layout.size.height;
  result->kind = MASK;
  result->mask_size = layout.size;
  result->mask = allocate(pixels, sizeof *result->mask);
  finding *shares = result->findings = allocate(MOST_CLASSES, sizeof *shares);
  if (!result->mask || !shares) return SYSTEM_FAILURE;
  double threshold = isnan(chosen->threshold) ? 0.5 : chosen->threshold;
  /* An activation keeps the order of values, so it is enough to undo it on the threshold. */
  if (role->notes.activation == SIGMOID)
    threshold = threshold <= 0   ? -INFINITY
                : threshold >= 1 ? INFINITY
                                 : log(threshold / (1 - threshold));
  for (size_t i = 0; i < pixels; i++) {
    result->mask[i] = class_at(result->tensor, &layout, i, threshold);
    shares[result->mask[i]].score++;
  }
  /* A single score, with a single name, is that of class 1. */
  const size_t unnamed = layout.channels == 1 && role->names.lines.count == 1;
  for (size_t i = 0; i < MOST_CLASSES; i++) {
    if (shares[i].score == 0) continue;
    shares[result->count++] =
        (finding){.class_index = i,
                  .label = i < unnamed ? NULL : label_of(&role->names, i - unnamed),
                  .score = shares[i].score / (double)pixels};
  }
  qsort(shares, result->count, sizeof *shares, compare_shares);
  if (chosen->top && result->count > (size_t)chosen->top) result->count = (size_t)chosen->top;
  return SUCCESS;
}
