#include "task_exercise.h"

#include "tasks/json.h"
#include "tasks/state.h"

enum { WIDTH = 13, HEIGHT = 7, LARGEST_INPUT = 1 << 16 };

static rp_status feed(rp_task *task, int input, const rp_picture *picture) {
  static const float samples[40] = {0.5F, -0.25F};
  const rp_port *port = &task->network->inputs[input];
  if (rp_shape_count(&port->shape) > LARGEST_INPUT ||
      (int64_t)port->metadata.default_width * port->metadata.default_height > LARGEST_INPUT ||
      task->usual_side > 256 || port->metadata.sample_rate % 100)
    return RP_UNSUPPORTED;
  switch (rp_task_input_medium(task, input)) {
    case RP_MEDIUM_PICTURE: return rp_task_set_picture(task, input, picture);
    case RP_MEDIUM_TEXT:
      return rp_task_set_text(task, RP_REMAINING_INPUTS, (rp_string){"red finch", 9});
    case RP_MEDIUM_SOUND:
      return rp_task_add_sound(task, input,
                               &(rp_sound){sizeof(rp_sound), samples, 40, 1, .sample_rate = 16000});
    default: return RP_UNSUPPORTED;
  }
}

void exercise_task(const uint8_t *data, size_t size) {
  static FILE *sink;
  if (!sink) sink = fopen("/dev/null", "w");
  uint8_t pixels[3 * WIDTH * HEIGHT] = {200, 100, 50};
  const rp_picture picture = {sizeof picture, pixels, WIDTH, .height = HEIGHT};
  const rp_limits limits = {sizeof limits, .memory_bytes = 16 << 20, .milliseconds = 200};
  rp_task *task;
  if (rp_task_from_buffer(
          data, size, &(rp_task_options){sizeof(rp_task_options), .limits = &limits, .guess = true},
          &task) != RP_OK)
    return;
  rp_status status = RP_OK;
  for (int i = 0; status == RP_OK && i < task->network->input_count; i++)
    status = feed(task, i, &picture);
  bool has_window = false;
  for (int runs = 0; status == RP_OK && runs < 3; runs++) {
    if (rp_task_next_window(task, &has_window) == RP_OK && runs && !has_window) break;
    status = rp_task_run(task);
  }
  if (status == RP_OK && task->summed_windows) status = rp_task_summarize(task);
  if (status == RP_OK) rp_write_answers(sink, task, true);
  if (status == RP_OK) rp_task_draw(task, &picture, NULL, NULL);
  rp_task_destroy(task);
}
