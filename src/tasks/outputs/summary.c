/* One answer for all the windows of a sound. */
#include "tasks/elements.h"
#include "tasks/outputs/answers.h"

typedef struct element {
  double sum, peak_seconds;
  float peak;
} element;

typedef struct rp_summary {
  rp_kind kind;
  size_t length;
  rp_tensor window; /* like the first window's output, with the data of all */
  size_t capacity;  /* in windows */
  element elements[];
} summary;

void rp_forget_summary(rp_task *task) {
  for (int i = 0; task->outputs && i < task->network->output_count; i++) {
    summary **own = &task->outputs[i].summary;
    if (*own) rp_free((*own)->window.data);
    rp_free(*own);
    *own = NULL;
  }
  task->summed_windows = 0;
}

static rp_status join(summary *self, const rp_tensor *output, size_t window) {
  const bool is_whole_bytes = rp_holds_plain_numbers(output->type) || rp_is_floating(output->type);
  RP_CHECK(!window || (is_whole_bytes && output->shape.rank < RP_MAX_RANK &&
                       rp_shape_count(&output->shape) <= INT32_MAX / (window + 1)),
           "output \"%s\" cannot be joined over %zu windows; give a shorter sound", output->name,
           window + 1);
  RP_CHECK(output->bytes == self->window.bytes,
           "output \"%s\" changes size between windows; give a shorter sound", output->name);
  if (window == self->capacity) {
    char *grown = rp_allocate(rp_size_multiply(2 * window + 1, output->bytes));
    RP_HAVE(grown);
    if (window) memcpy(grown, self->window.data, window * output->bytes);
    rp_free(self->window.data);
    self->window.data = grown;
    self->capacity = 2 * window + 1;
  }
  if (output->bytes)
    memcpy((char *)self->window.data + window * output->bytes, output->data, output->bytes);
  return RP_OK;
}

static rp_status add_output(rp_task *task, rp_output_state *state) {
  const size_t window = task->summed_windows;
  if (!state->summary) {
    RP_HAVE(state->summary = rp_allocate_zeroed(
                1, rp_size_add(sizeof(summary), rp_size_multiply(state->length, sizeof(element)))));
    *state->summary = (summary){state->vector_kind, state->length, .window = state->view};
    state->summary->window.data = NULL;
  }
  summary *self = state->summary;
  RP_CHECK(self->kind == state->vector_kind && self->length == state->length,
           "output \"%s\" changes size between windows; give a shorter sound", state->view.name);
  for (size_t i = 0; i < self->length; i++) {
    element *each = &self->elements[i];
    each->sum += state->vector[i];
    if (!window || state->vector[i] > each->peak)
      *each = (element){each->sum, task->seconds, state->vector[i]};
  }
  return !self->kind || task->settings.given.keep_outputs ? join(self, &state->view, window)
                                                          : RP_OK;
}

rp_status rp_add_to_summary(rp_task *task) {
  for (int i = 0; i < task->network->output_count; i++) {
    const rp_status status = add_output(task, &task->outputs[i]);
    if (status != RP_OK) rp_forget_summary(task);
    RP_TRY(rp_blame(RP_CAUSE_INPUT, status));
  }
  task->summed_windows++;
  return RP_OK;
}

static rp_status summarize_output(rp_task *task, int output) {
  rp_output_state *state = &task->outputs[output];
  const summary *self = state->summary;
  if (self->window.data) {
    const rp_shape *shape = &self->window.shape;
    state->view = self->window;
    state->view.bytes *= task->summed_windows;
    state->view.shape = (rp_shape){shape->rank + 1, {(int32_t)task->summed_windows}};
    memcpy(state->view.shape.dims + 1, shape->dims, (size_t)shape->rank * sizeof *shape->dims);
  }
  if (!self->kind) {
    rp_add_answer(task, RP_KIND_TENSOR, output);
    return RP_OK;
  }
  float *means = rp_arena_take(&task->results, self->length, sizeof *means);
  RP_HAVE(means);
  for (size_t i = 0; i < self->length; i++)
    means[i] = (float)(self->elements[i].sum / (double)task->summed_windows);
  state->vector = means;
  if (self->kind == RP_KIND_EMBEDDING) return rp_answer_embedding(task, output);
  rp_result *results;
  RP_TRY(rp_answer_classes(task, output, 1, &results));
  for (size_t i = 0; i < task->answers[task->answer_count - 1].count; i++) {
    results[i].peak = self->elements[results[i].class_index].peak;
    results[i].peak_seconds = self->elements[results[i].class_index].peak_seconds;
  }
  return RP_OK;
}

rp_status rp_task_summarize(rp_task *task) {
  rp_set_cause(RP_CAUSE_INPUT);
  RP_CHECK(task && task->summed_windows, "no window of a sound has been kept to summarise");
  if (task->summed_windows == 1) return RP_OK;
  task->answer_count = 0;
  task->duration += task->seconds;
  task->seconds = 0;
  for (int i = 0; i < task->network->output_count; i++) RP_TRY(summarize_output(task, i));
  for (int i = 0; i < task->answer_count; i++) task->answers[i].windows = task->summed_windows;
  return RP_OK;
}
