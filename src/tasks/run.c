/* Runs a task, and hands each output to the reader of its kind. */
#include "tasks/families/families.h"

static const struct {
  rp_kind kind;
  rp_status (*read)(rp_task *task, int output);
} readers[] = {{RP_KIND_MASK, rp_read_mask},
               {RP_KIND_PICTURE, rp_read_picture_output},
               {RP_KIND_CLASSES, rp_read_classes},
               {RP_KIND_EMBEDDING, rp_read_embedding}};

static bool is_for_family(const rp_task *task) {
  const rp_kind kind = task->settings.given.kind;
  return task->family && (task->frame.input >= 0 || !task->family->needs_picture) &&
         (!kind || kind == RP_KIND_DETECTIONS || kind == RP_KIND_LANDMARKS);
}

static rp_status read_outputs(rp_task *task) {
  if (is_for_family(task)) RP_TRY(task->family->read(task));
  const rp_kind kind = task->answer_count ? RP_KIND_TENSOR : task->settings.given.kind;
  for (int i = 0; i < task->network->output_count; i++) {
    for (size_t at = 0; at < RP_LENGTH(readers) && !task->outputs[i].is_read; at++) {
      if (!kind || kind == readers[at].kind) RP_TRY(readers[at].read(task, i));
    }
    if (!task->outputs[i].is_read) rp_add_answer(task, RP_KIND_TENSOR, i);
  }
  return rp_check_options_used(&task->settings, RP_OPTION_COUNT);
}

static rp_status check_inputs(rp_task *task) {
  for (int i = 0; i < task->network->input_count; i++) {
    const rp_input_state *input = &task->inputs[i];
    RP_CHECK(input->is_set, "input \"%s\" has been given nothing", task->network->inputs[i].name);
    RP_CHECK(!input->sound || input->windows,
             "no window of the sound is loaded; call rp_task_next_window");
  }
  RP_CHECK(!task->is_bundle || task->frame.picture.pixels,
           "a bundle needs its picture for each run");
  return rp_check_options_used(&task->settings, RP_OPTION_LABELS);
}

static rp_status run(rp_task *task) {
  const rp_network *network = task->network;
  RP_TRY(check_inputs(task));
  rp_set_cause(RP_CAUSE_RUN);
  if (!task->is_bundle) RP_TRY(rp_runner_invoke(network->runner));
  if (!task->has_window) {
    task->seconds = task->frame.input >= 0 ? task->frame.picture.seconds : 0;
    task->duration = 0;
  }
  for (int i = 0; i < network->output_count; i++) {
    rp_output_state *state = &task->outputs[i];
    state->view = *network->outputs[i].tensor;
    state->view.name = network->outputs[i].name;
    state->is_read = false;
    state->vector_kind = RP_KIND_ANY;
    state->length = 0;
  }
  RP_TRY(read_outputs(task));
  return task->has_window && !task->is_live ? rp_add_to_summary(task) : RP_OK;
}

rp_status rp_task_run(rp_task *task) {
  rp_set_cause(RP_CAUSE_INPUT);
  RP_CHECK(task, "the task is NULL");
  rp_arena_rewind(&task->results);
  task->answer_count = 0;
  task->has_window = false;
  for (int i = 0; i < task->network->input_count; i++)
    task->has_window |= task->inputs[i].windows > 0;
  const rp_status status = run(task);
  task->frame.picture.pixels = NULL;
  if (status != RP_OK) task->answer_count = 0;
  return status;
}

void rp_task_reset(rp_task *task) {
  if (!task) return;
  for (int i = 0; i < task->network_count; i++) rp_interpreter_reset(task->networks[i].interpreter);
  for (int i = 0; i < task->network->input_count; i++) {
    rp_forget_sound(&task->inputs[i]);
    task->inputs[i].is_set = false;
  }
  rp_forget_summary(task);
  if (task->family && task->family->reset) task->family->reset(task);
  task->answer_count = 0;
  task->frame.input = -1;
}

int rp_task_answer_count(const rp_task *task) { return task ? task->answer_count : 0; }

const rp_answer *rp_task_answer(const rp_task *task, int index) {
  return index >= 0 && index < rp_task_answer_count(task) ? &task->answers[index] : NULL;
}

const rp_tensor *rp_task_output(const rp_task *task, int index) {
  const bool has_outputs = rp_task_answer_count(task) && !task->is_bundle;
  return has_outputs && index >= 0 && index < task->network->output_count
             ? &task->outputs[index].view
             : NULL;
}
