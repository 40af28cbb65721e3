/* Inputs from pictures. */
#include <math.h>

#include "tasks/elements.h"
#include "tasks/inputs/inputs.h"

enum { COLOURS = 3 };

static bool is_channel_count(int32_t length) { return length == 1 || length == 3 || length == 4; }

bool rp_find_picture_layout(const rp_port *port, rp_picture_layout *layout) {
  const int rank = port->shape.rank, last = rank - 1, first = rank - 3;
  const int32_t *dims = port->shape.dims, *varying = port->signature.dims;
  if (rank < 3 || rank > 4 || !rp_holds_plain_numbers(port->tensor->type)) return false;
  const bool is_planar = !is_channel_count(dims[last]) || varying[last] == RP_UNKNOWN;
  const int height = first + is_planar;
  *layout = (rp_picture_layout){height, dims[height + 1], dims[height],
                                dims[is_planar ? first : last], is_planar};
  return is_channel_count(layout->channels) && layout->width > 0 && layout->height > 0 &&
         (layout->height > 1 || varying[height] == RP_UNKNOWN) &&
         (layout->width > 1 || varying[height + 1] == RP_UNKNOWN);
}

static void choose_size(rp_task *task, const rp_port *port, const rp_picture *picture,
                        rp_picture_layout *layout) {
  rp_settings *settings = &task->settings;
  int width = task->usual_side ? task->usual_side : port->metadata.default_width,
      height = task->usual_side ? task->usual_side : port->metadata.default_height;
  if (rp_use_option(settings, RP_OPTION_SIZE)) {
    layout->width = settings->given.width;
    layout->height = settings->given.height;
  } else if (layout->width == 1 || layout->height == 1) {
    if (!width || !height)
      rp_note(settings, "input \"%s\" has no fixed size; keeping the picture's (see %s)",
              port->name, rp_option_name(settings, RP_OPTION_SIZE));
    if (layout->width == 1) layout->width = width && height ? width : picture->width;
    if (layout->height == 1) layout->height = width && height ? height : picture->height;
  }
}

static rp_status check_channels(const rp_settings *settings, const rp_channel_values *list,
                                int channels) {
  if (list->count == 1 || list->count == channels || (list->count == COLOURS && channels > COLOURS))
    return RP_OK;
  return RP_BAD_OPTION("there are %d means or deviations for %d channel%s; see %s and %s",
                       list->count, channels, channels == 1 ? "" : "s",
                       rp_option_name(settings, RP_OPTION_MEAN),
                       rp_option_name(settings, RP_OPTION_STD));
}

/* Gives the input the layout's size, and folds the scaling and the quantisation into one step. */
static rp_status make_target(rp_task *task, const rp_network *network, int input,
                             rp_picture_layout layout, const rp_scaling *scaling,
                             rp_pixel_target *target) {
  RP_TRY(check_channels(&task->settings, &scaling->mean, layout.channels));
  RP_TRY(check_channels(&task->settings, &scaling->deviation, layout.channels));
  rp_shape shape = network->inputs[input].shape;
  if (shape.rank == 4) shape.dims[0] = 1;
  shape.dims[layout.height_axis] = layout.height;
  shape.dims[layout.height_axis + 1] = layout.width;
  RP_TRY(rp_shape_input(network, input, &shape));
  const rp_tensor *tensor = network->inputs[input].tensor;
  const bool is_quantized = tensor->scale > 0 && !rp_is_floating(tensor->type);
  const double step = is_quantized ? tensor->scale : 1,
               zero = is_quantized ? tensor->zero_point : 0;
  *target = (rp_pixel_target){tensor,          layout.width,     layout.height,
                              layout.channels, layout.is_planar, .offset[COLOURS] = (float)zero};
  for (int c = 0; c < RP_MIN(layout.channels, COLOURS); c++) {
    const double scale =
        1 / (scaling->deviation.values[scaling->deviation.count > 1 ? c : 0] * step);
    target->scale[c] = (float)scale;
    target->offset[c] =
        (float)(zero - scaling->mean.values[scaling->mean.count > 1 ? c : 0] * scale);
  }
  return RP_OK;
}

static rp_status stretch(rp_task *task, const rp_picture *picture, const rp_pixel_target *target,
                         rp_affine *place) {
  int width = picture->width, height = picture->height;
  if (task->fit == RP_FIT_CROP) {
    const double scale = fmin((double)width / target->width, (double)height / target->height);
    width = (int)fmax(round(scale * target->width), 1);
    height = (int)fmax(round(scale * target->height), 1);
  }
  const int left = (picture->width - width) / 2, top = (picture->height - height) / 2;
  *place = (rp_affine){.xu = (float)width / (float)target->width,
                       .x = (float)left,
                       .yv = (float)height / (float)target->height,
                       .y = (float)top};
  return rp_resize_picture(picture, (rp_rectangle){left, top, left + width, top + height}, target,
                           &task->scratch);
}

/* The detectors that want this were trained on pictures that OpenCV had shrunk, without a filter.
 */
static rp_status letterbox(rp_task *task, const rp_picture *picture, const rp_pixel_target *target,
                           rp_affine *place) {
  const double scale =
      fmin((double)target->width / picture->width, (double)target->height / picture->height);
  const int width = (int)fmax(round(scale * picture->width), 1),
            height = (int)fmax(round(scale * picture->height), 1);
  const int left = (target->width - width) / 2, top = (target->height - height) / 2;
  const float across = (float)picture->width / (float)width,
              down = (float)picture->height / (float)height;
  *place =
      (rp_affine){.xu = across, .x = (float)-left * across, .yv = down, .y = (float)-top * down};
  rp_warp warp = {
      *place, {left, top, left + width, top + height}, task->fill, .repeats_border = true};
  warp.source.x += (across - 1) / 2;
  warp.source.y += (down - 1) / 2;
  return rp_warp_picture(picture, &warp, target, &task->scratch);
}

rp_region rp_region_over(const rp_picture *picture, int width, int height) {
  const float scale =
      fmaxf((float)picture->width / (float)width, (float)picture->height / (float)height);
  return (rp_region){(float)picture->width / 2, (float)picture->height / 2, scale * (float)width,
                     scale * (float)height, 0};
}

/* MediaPipe puts the region's corner at the first pixel's centre, and its results expect that. */
static rp_status warp_region(rp_task *task, const rp_picture *picture, rp_region region,
                             bool repeats_border, const rp_pixel_target *target, rp_affine *place) {
  const float c = cosf(region.angle), s = sinf(region.angle),
              across = region.width / (float)target->width,
              down = region.height / (float)target->height;
  *place =
      (rp_affine){c * across, -s * down, region.x - (c * region.width - s * region.height) / 2,
                  s * across, c * down,  region.y - (s * region.width + c * region.height) / 2};
  const rp_warp warp = {*place, {0, 0, target->width, target->height}, 0, repeats_border};
  return rp_warp_picture(picture, &warp, target, &task->scratch);
}

rp_status rp_set_region(rp_task *task, const rp_network *network, const rp_scaling *scaling,
                        rp_region region, bool repeats_border, rp_affine *place) {
  rp_picture_layout layout;
  rp_pixel_target target;
  if (!rp_find_picture_layout(network->inputs, &layout))
    return rp_refuse_medium(network->inputs, "picture");
  RP_TRY(make_target(task, network, 0, layout, scaling, &target));
  rp_arena_rewind(&task->scratch);
  return warp_region(task, &task->frame.picture, region, repeats_border, &target, place);
}

static rp_status fill_input(rp_task *task, rp_picture_layout layout, rp_frame *frame) {
  const rp_picture *picture = &frame->picture;
  choose_size(task, &task->network->inputs[frame->input], picture, &layout);
  frame->width = layout.width;
  frame->height = layout.height;
  rp_pixel_target target;
  RP_TRY(make_target(task, task->network, frame->input, layout, &task->inputs[frame->input].scaling,
                     &target));
  if (task->fit == RP_FIT_LETTERBOX) return letterbox(task, picture, &target, &frame->place);
  if (task->fit != RP_FIT_REGION) return stretch(task, picture, &target, &frame->place);
  return warp_region(task, picture, rp_region_over(picture, layout.width, layout.height), false,
                     &target, &frame->place);
}

rp_status rp_task_set_picture(rp_task *task, int input, const rp_picture *picture) {
  RP_TRY(rp_enter_input(task, input));
  rp_frame frame = {.input = input};
  RP_TRY(rp_read_picture(picture, &frame.picture));
  const rp_port *port = &task->network->inputs[input];
  rp_input_state *state = &task->inputs[input];
  rp_picture_layout layout;
  if (!rp_find_picture_layout(port, &layout)) return rp_refuse_medium(port, "picture");
  if (layout.channels > COLOURS)
    rp_note(&task->settings, "input \"%s\" has a fourth channel; leaving it 0", port->name);
  if (!state->scaling.mean.count)
    RP_TRY(rp_choose_scaling(task, task->network, input, task->usual_scaling, &state->scaling));
  /* While a bundle tracks what it has found, its detector does not run. */
  if (!task->is_bundle) RP_TRY(fill_input(task, layout, &frame));
  rp_forget_sound(state);
  state->given = RP_MEDIUM_PICTURE;
  state->is_set = true;
  if (task->frame.input < 0 || input <= task->frame.input) task->frame = frame;
  return RP_OK;
}
