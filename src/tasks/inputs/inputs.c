#include "tasks/inputs/inputs.h"

rp_status rp_enter_input(rp_task *task, int input) {
  rp_set_cause(RP_CAUSE_INPUT);
  RP_CHECK(task, "the task is NULL");
  RP_CHECK(input >= 0 && input < task->network->input_count,
           "there is no input %d; the model has %d", input, task->network->input_count);
  rp_arena_rewind(&task->scratch);
  return RP_OK;
}

rp_status rp_refuse_medium(const rp_port *port, const char *what) {
  return RP_FAIL(RP_INVALID, "input \"%s\" is %s %s, which is no %s", port->name,
                 rp_type_name(port->tensor->type), RP_SHAPE_STRING(&port->signature), what);
}

rp_medium rp_task_input_medium(const rp_task *task, int input) {
  if (!task || input < 0 || input >= task->network->input_count) return RP_MEDIUM_TENSOR;
  const rp_port *port = &task->network->inputs[input];
  if (rp_takes_text(task, port)) return RP_MEDIUM_TEXT;
  const bool holds_sound = rp_find_time_axis(port) >= 0;
  rp_picture_layout layout;
  if (!rp_find_picture_layout(port, &layout))
    return holds_sound ? RP_MEDIUM_SOUND : RP_MEDIUM_TENSOR;
  /* A batch of waveforms with a last axis of 1 has the shape of a grey picture. */
  const bool is_sound =
      port->metadata.content == RP_AUDIO ||
      (port->metadata.content != RP_IMAGE && port->shape.rank == 3 && layout.channels == 1);
  return holds_sound && is_sound ? RP_MEDIUM_SOUND : RP_MEDIUM_PICTURE;
}

rp_status rp_task_resize(rp_task *task, int input, const rp_shape *shape) {
  RP_TRY(rp_enter_input(task, input));
  rp_set_cause(RP_CAUSE_OPTION);
  RP_CHECK(shape && shape->rank >= 0 && shape->rank <= RP_MAX_RANK,
           "the shape is NULL or has a wrong rank");
  RP_CHECK(!task->is_bundle, "the models of a bundle cannot be resized");
  rp_shape least = *shape;
  for (int axis = 0; axis < least.rank; axis++) {
    if (least.dims[axis] == RP_UNKNOWN) least.dims[axis] = 1;
  }
  RP_TRY(rp_shape_input(task->network, input, &least));
  task->network->inputs[input].shape = least;
  task->network->inputs[input].signature = *shape;
  return RP_OK;
}
