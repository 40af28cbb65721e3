/* Outputs that are a picture, as those of style transfer and super-resolution are. */
#include "tasks/elements.h"
#include "tasks/outputs/answers.h"

enum { COLOURS = 3 };

typedef struct planes {
  int width, height;
  size_t pixels, channels, pixel_stride, channel_stride;
  const float *values;
  float least, most;
} planes;

/* Unless a picture is asked for, it has three channels, and is the input's size or a multiple. */
static bool find_layout(const rp_tensor *tensor, const rp_frame *frame, bool is_chosen,
                        planes *found) {
  const int rank = tensor->shape.rank;
  if (!rp_holds_plain_numbers(tensor->type) || rank < 3 || rank > 4 ||
      (rank == 4 && tensor->shape.dims[0] != 1))
    return false;
  const int32_t *dims = tensor->shape.dims + rank - 3;
  const bool is_planar = dims[2] != COLOURS && dims[2] != 1;
  const int32_t *sides = dims + is_planar;
  const size_t channels = (size_t)dims[is_planar ? 0 : 2],
               pixels = (size_t)sides[0] * (size_t)sides[1];
  *found = (planes){sides[1],
                    sides[0],
                    pixels,
                    channels,
                    is_planar ? 1 : channels,
                    .channel_stride = is_planar ? pixels : 1};
  if (!pixels || is_chosen) return pixels && (channels == 1 || channels == COLOURS);
  return frame->input >= 0 && channels == COLOURS && found->width % frame->width == 0 &&
         (int64_t)(found->width / frame->width) * frame->height == found->height;
}

static void find_extremes(planes *self) {
  self->least = INFINITY;
  self->most = -INFINITY;
  for (size_t i = 0; i < self->pixels * self->channels; i++) {
    self->least = RP_MIN(self->least, self->values[i]);
    self->most = RP_MAX(self->most, self->values[i]);
  }
}

/* A network overshoots at edges, but not by the whole range, and does not use a mere 1% of it. */
static bool suits(const planes *self, const rp_scaling *scaling) {
  const float darkest = self->least * scaling->deviation.values[0] + scaling->mean.values[0],
              brightest = self->most * scaling->deviation.values[0] + scaling->mean.values[0];
  return darkest > -200 && brightest < 455 &&
         !(scaling->deviation.values[0] == 1 && self->most > 0 && self->most < 2);
}

/* False if the values fit nothing that is known of the model. */
static bool choose_scaling(rp_task *task, int output, const planes *self, rp_scaling *scaling) {
  rp_settings *settings = &task->settings;
  const rp_tensor_metadata *noted = &task->network->outputs[output].metadata;
  const rp_output_state *state = &task->outputs[output];
  const char *option = rp_option_name(settings, RP_OPTION_OUTPUT_RANGE);
  if (rp_has_option(settings, RP_OPTION_OUTPUT_RANGE)) {
    *scaling = rp_scaling_to(settings->given.output_range[0], settings->given.output_range[1]);
  } else if (noted->mean.count && noted->deviation.count && state->view.type != RP_UINT8) {
    *scaling = (rp_scaling){noted->mean, noted->deviation};
  } else if (!rp_is_floating(state->view.type) && !(state->view.scale > 0)) {
    *scaling = rp_scaling_to(0, 255);
  } else if (noted->least.count && noted->most.count && state->view.type != RP_UINT8) {
    *scaling = rp_scaling_to(noted->least.values[0], noted->most.values[0]);
  } else if (!strcmp(state->producer, "LOGISTIC") || !strcmp(state->producer, "TANH")) {
    *scaling = rp_scaling_to(*state->producer == 'T' ? -1 : 0, 1);
  } else if (self->channels == 1) {
    *scaling = rp_scaling_to(self->least, self->most);
    rp_note(settings, "stretching each result from black to white (see %s)", option);
  } else {
    if (task->frame.input >= 0) *scaling = task->inputs[task->frame.input].scaling;
    if (task->frame.input < 0 || !suits(self, scaling)) return false;
    rp_note(settings, "assuming that the picture comes out scaled as it went in (see %s)", option);
  }
  return true;
}

static void convert(const planes *self, const rp_scaling *scaling, uint8_t *pixels) {
  for (size_t c = 0; c < COLOURS; c++) {
    const float *values = self->values + (self->channels > 1 ? c : 0) * self->channel_stride;
    const float mean = scaling->mean.values[scaling->mean.count > 1 ? c : 0],
                deviation = scaling->deviation.values[scaling->deviation.count > 1 ? c : 0];
    for (size_t i = 0; i < self->pixels; i++) {
      const float level = values[i * self->pixel_stride] * deviation + mean;
      /* NOLINTNEXTLINE(bugprone-incorrect-roundings): the level is positive. */
      pixels[i * COLOURS + c] = level > 0 ? (uint8_t)(RP_MIN(level, 255) + 0.5F) : 0;
    }
  }
}

/* The picture was stretched on its way in. Its longer side keeps the pixels that the model made. */
static rp_status restore_proportions(rp_task *task, rp_answer *answer) {
  const rp_picture *original = &task->frame.picture;
  const double scale =
      fmin((double)answer->width / original->width, (double)answer->height / original->height);
  const int width = (int)fmax(round(scale * original->width), 1),
            height = (int)fmax(round(scale * original->height), 1);
  if (width == answer->width && height == answer->height) return RP_OK;
  const rp_tensor resized = {
      .type = RP_UINT8,
      .data = rp_arena_take(&task->results, (size_t)width * (size_t)height, COLOURS)};
  RP_HAVE(resized.data);
  const rp_picture made = {sizeof made, (void *)answer->pixels, answer->width, answer->height,
                           .row_bytes = (size_t)answer->width * COLOURS};
  const rp_pixel_target target = {&resized, width, height, COLOURS, .scale = {1, 1, 1}};
  RP_TRY(rp_resize_picture(&made, (rp_rectangle){0, 0, made.width, made.height}, &target,
                           &task->results));
  answer->pixels = resized.data;
  answer->width = width;
  answer->height = height;
  return RP_OK;
}

rp_status rp_read_picture_output(rp_task *task, int output) {
  rp_settings *settings = &task->settings;
  const rp_output_state *state = &task->outputs[output];
  const bool is_chosen =
      settings->given.kind == RP_KIND_PICTURE || rp_has_option(settings, RP_OPTION_OUTPUT_RANGE);
  planes self;
  if (!find_layout(&state->view, &task->frame, is_chosen, &self)) return RP_OK;
  RP_HAVE(self.values = rp_values_of(&state->view, &task->results));
  find_extremes(&self);
  rp_scaling scaling;
  if (!choose_scaling(task, output, &self, &scaling))
    return RP_BAD_OPTION(
        "output \"%s\" has values from %g to %g; give %s if it is a picture, or else %s",
        state->view.name, self.least, self.most, rp_option_name(settings, RP_OPTION_OUTPUT_RANGE),
        rp_option_name(settings, RP_OPTION_KIND));
  rp_use_option(settings, RP_OPTION_OUTPUT_RANGE);
  uint8_t *pixels = rp_arena_take(&task->results, self.pixels, COLOURS);
  RP_HAVE(pixels);
  convert(&self, &scaling, pixels);
  rp_answer *answer = rp_add_answer(task, RP_KIND_PICTURE, output);
  answer->width = self.width;
  answer->height = self.height;
  answer->pixels = pixels;
  return task->frame.input >= 0 ? restore_proportions(task, answer) : RP_OK;
}
