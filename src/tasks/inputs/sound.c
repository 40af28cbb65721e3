/* Inputs from sound. */
#include "api/sized_struct.h"
#include "tasks/elements.h"
#include "tasks/inputs/inputs.h"

enum { NO_AXIS = -1, USUAL_RATE = 16000 };

/* The lengths of the windows of well-known families, whose files often lack metadata. */
static const struct {
  size_t window;
  int rate;
  const char *family;
} known_windows[] = {
    {15600, 16000, "YAMNet"},      {16000, 16000, "a second of speech"},
    {43844, 22050, "Basic Pitch"}, {44032, 44100, "Teachable Machine"},
    {144000, 48000, "BirdNET"},
};

static int channels_of(const rp_port *port) { return RP_MAX(port->metadata.channels, 1); }

/* A waveform has one long or free axis, and interleaves its channels along it or after it. */
int rp_find_time_axis(const rp_port *port) {
  const rp_tensor *tensor = port->tensor;
  const int channels = channels_of(port);
  int rank = port->shape.rank, found = NO_AXIS;
  if (!rp_holds_plain_numbers(tensor->type) ||
      (!rp_is_floating(tensor->type) && tensor->type != RP_INT16 && tensor->scale <= 0))
    return NO_AXIS;
  if (channels > 1 && rank > 1 && port->shape.dims[rank - 1] == channels) rank--;
  for (int axis = 0; axis < rank; axis++) {
    if (port->shape.dims[axis] <= 1) continue;
    if (found != NO_AXIS) return NO_AXIS;
    found = axis;
  }
  for (int axis = rank - 1; axis >= 0 && found == NO_AXIS; axis--) {
    if (port->signature.dims[axis] == RP_UNKNOWN) found = axis;
  }
  return rp_shape_count(&port->shape) ? found : NO_AXIS;
}

static rp_status choose_rate(rp_settings *settings, const rp_port *port, int *rate) {
  const char *option = rp_option_name(settings, RP_OPTION_SAMPLE_RATE);
  *rate = rp_use_option(settings, RP_OPTION_SAMPLE_RATE) ? settings->given.sample_rate
                                                         : port->metadata.sample_rate;
  for (size_t i = 0; !*rate && i < RP_LENGTH(known_windows); i++) {
    if (rp_shape_count(&port->shape) != known_windows[i].window) continue;
    *rate = known_windows[i].rate;
    rp_note(settings, "the model has no sample rate; assuming %d Hz, as for %s (see %s)", *rate,
            known_windows[i].family, option);
  }
  if (!*rate && settings->given.guess) *rate = USUAL_RATE;
  return *rate ? RP_OK
               : RP_BAD_OPTION(
                     "the model does not say which sample rate it takes; give %s, such as %d",
                     option, USUAL_RATE);
}

void rp_forget_sound(rp_input_state *input) {
  rp_resampler_destroy(input->sound);
  input->sound = NULL;
  input->windows = input->frames = 0;
}

static rp_status start_sound(rp_task *task, int input, const rp_sound *first) {
  const rp_port *port = &task->network->inputs[input];
  rp_input_state *state = &task->inputs[input];
  if (task->is_bundle || rp_find_time_axis(port) == NO_AXIS)
    return rp_refuse_medium(port, "waveform");
  RP_TRY(choose_rate(&task->settings, port, &state->sample_rate));
  task->is_live = first->is_live;
  state->given = RP_MEDIUM_SOUND;
  state->is_set = true;
  if (task->frame.input == input) task->frame.input = -1;
  const rp_status status =
      rp_resampler_create(first, channels_of(port), state->sample_rate, &state->sound);
  if (status != RP_OK) rp_forget_sound(state);
  return status;
}

rp_status rp_task_add_sound(rp_task *task, int input, const rp_sound *sound) {
  RP_TRY(rp_enter_input(task, input));
  rp_sound part;
  RP_TRY(RP_READ_SIZED(rp_sound, "sound", sound, &part));
  rp_input_state *state = &task->inputs[input];
  RP_CHECK(!state->sound || !rp_resampler_has_ended(state->sound),
           "the sound has ended; call rp_task_reset before another");
  if (!state->sound) RP_TRY(start_sound(task, input, &part));
  RP_TRY(rp_resampler_add(state->sound, &part));
  RP_CHECK(part.has_more || state->windows || rp_resampler_available(state->sound),
           "it has no samples");
  return RP_OK;
}

/* An input of free length takes the whole sound. */
static rp_shape window_shape(const rp_port *port, const rp_input_state *state) {
  rp_shape shape = port->shape;
  const int axis = rp_find_time_axis(port);
  if (axis != NO_AXIS && port->signature.dims[axis] == RP_UNKNOWN) {
    shape.dims[axis] = 1;
    const size_t samples =
        rp_size_multiply(rp_resampler_available(state->sound), (size_t)channels_of(port));
    shape.dims[axis] = rp_resampler_has_ended(state->sound)
                           ? (int32_t)RP_CLAMP(samples / rp_shape_count(&shape), 1, INT32_MAX)
                           : INT32_MAX;
  }
  return shape;
}

static rp_status fill_window(rp_task *task, int input) {
  const rp_port *port = &task->network->inputs[input];
  rp_input_state *state = &task->inputs[input];
  const rp_shape shape = window_shape(port, state);
  RP_TRY(rp_shape_input(task->network, input, &shape));
  const size_t length = rp_shape_count(&shape),
               frames =
                   RP_MIN(length / (size_t)channels_of(port), rp_resampler_available(state->sound));
  float *samples = rp_arena_take(&task->scratch, length, sizeof *samples);
  RP_HAVE(samples);
  rp_resampler_read(state->sound, samples, frames);
  const double full_scale = port->tensor->type == RP_INT16 && port->tensor->scale <= 0 ? 32768 : 1;
  if (port->tensor->type == RP_FLOAT32) memcpy(port->tensor->data, samples, port->tensor->bytes);
  for (size_t i = 0; port->tensor->type != RP_FLOAT32 && i < length; i++)
    rp_store_value(port->tensor, i, full_scale * samples[i]);
  if (frames) {
    task->seconds = (double)state->frames / state->sample_rate;
    task->duration = (double)frames / state->sample_rate;
  }
  state->frames += frames;
  state->windows++;
  return RP_OK;
}

rp_status rp_task_next_window(rp_task *task, bool *has_window) {
  RP_TRY(rp_enter_input(task, 0));
  RP_CHECK(has_window, "has_window is NULL");
  *has_window = false;
  bool has_sound = false;
  for (int i = 0; i < task->network->input_count; i++) {
    const rp_port *port = &task->network->inputs[i];
    const rp_input_state *state = &task->inputs[i];
    if (!state->sound) continue;
    const rp_shape shape = window_shape(port, state);
    const size_t wanted = RP_MAX(rp_shape_count(&shape) / (size_t)channels_of(port), 1),
                 frames = rp_resampler_available(state->sound);
    if (frames < wanted && !rp_resampler_has_ended(state->sound)) return RP_OK;
    /* A last window that is mostly padding is dropped, since it would be classified as silence. */
    has_sound |= frames && (!state->windows || frames >= wanted - wanted / 2);
  }
  for (int i = 0; has_sound && i < task->network->input_count; i++) {
    if (task->inputs[i].sound) RP_TRY(fill_window(task, i));
  }
  *has_window = has_sound;
  return RP_OK;
}
