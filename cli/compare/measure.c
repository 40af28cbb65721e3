#include "measure.h"

#include <math.h>

#include "../elements.h"

bool find_range(const rp_tensor *tensor, double *least, double *most) {
  if (is_floating(tensor->type) || !(tensor->scale > 0) || tensor->quantization->count != 1)
    return false;
  integer_range(tensor->type, least, most);
  *least = tensor->scale * (*least - tensor->zero_point);
  *most = tensor->scale * (*most - tensor->zero_point);
  return true;
}

/* A range is a step short of its nominal end, as 255/256 is for a probability. */
static void add_clipping(clipping *sums, const rp_tensor *tensor, const rp_tensor *reference) {
  double least, most;
  if (!find_range(tensor, &least, &most)) return;
  const double slack = 1.5 * tensor->scale;
  for (size_t i = 0, count = rp_shape_count(&reference->shape); i < count; i++, sums->count++) {
    const double value = value_at(reference, i);
    sums->clipped += value < least - slack || value > most + slack;
    sums->least = sums->count ? fmin(sums->least, value) : value;
    sums->most = sums->count ? fmax(sums->most, value) : value;
  }
}

/* Equal infinities, as in an attention mask, are no error. */
static void add_deviation(deviation *sums, const rp_tensor *tensor, const rp_tensor *reference) {
  for (size_t i = 0, count = rp_shape_count(&reference->shape); i < count; i++) {
    const double got = value_at(tensor, i), wanted = value_at(reference, i);
    if (got != wanted) sums->of_error += (got - wanted) * (got - wanted);
    if (isfinite(wanted)) sums->of_reference += wanted * wanted;
  }
}

static void copy_values(const rp_tensor *to, const rp_tensor *from) {
  for (size_t i = 0, count = rp_shape_count(&from->shape); i < count; i++)
    store_value(to, i, value_at(from, i));
}

/* Converters may order the inputs differently. */
static const rp_tensor *twin_input(const comparison *state, int index) {
  const rp_runner *reference = state->reference->runner;
  const char *name = rp_runner_input_name(state->tested->runner, index);
  for (int i = 0; i < rp_runner_input_count(reference); i++) {
    const int other = (index + i) % rp_runner_input_count(reference);
    if (strcmp(rp_runner_input_name(reference, other), name) == 0)
      return rp_runner_input(reference, other);
  }
  return rp_runner_input(reference, index);
}

static exit_code pass_inputs(comparison *state) {
  rp_runner *runner = state->tested->runner;
  for (int i = 0; i < rp_runner_input_count(runner); i++)
    TRY(check(rp_runner_resize(runner, i, &twin_input(state, i)->shape), BAD_INPUT));
  TRY(check(rp_runner_prepare(runner), BAD_INPUT));
  for (int i = 0; i < rp_runner_input_count(runner); i++) {
    const rp_tensor *from = twin_input(state, i), *to = rp_runner_input(runner, i);
    if (holds_plain_numbers(from->type) && holds_plain_numbers(to->type) &&
        (from->type != to->type || to->scale > 0)) {
      copy_values(to, from);
    } else {
      TRY(check(rp_runner_set_input(runner, i, from->type, from->data, from->bytes), BAD_INPUT));
    }
  }
  return SUCCESS;
}

/* A model with float inputs clips them in the QUANTIZE nodes that read them. */
static void add_input_clipping(comparison *state, int index) {
  const session *tested = state->tested;
  int number = tested->inputs.numbers[index];
  for (int i = 0, count = stored_graph(tested->model, tested->subgraph).node_count; i < count;
       i++) {
    const rp_stored_node node = stored_node(tested->model, tested->subgraph, i);
    const bool is_float =
        is_floating(stored_tensor(tested->model, tested->subgraph, number).view->type);
    if (is_float && !strcmp(node.op, "QUANTIZE") && node.inputs.numbers[0] == number)
      number = node.outputs.numbers[0];
  }
  checked_input *input = &state->inputs[index];
  input->stored = stored_tensor(tested->model, tested->subgraph, number).view;
  if (holds_plain_numbers(input->stored->type))
    add_clipping(&input->range, input->stored, twin_input(state, index));
}

typedef struct pass {
  comparison *state;
  bool isolates; /* each layer's result is replaced by the float model's */
  size_t next;
} pass;

/* Nodes run in order. A layer that was evaluated while planning is passed over. */
static void observe(int node, void *user) {
  pass *self = user;
  const layer_list *layers = &self->state->layers;
  while (self->next < layers->count && layers->items[self->next].node < node) self->next++;
  layer *each = &layers->items[self->next];
  const rp_tensor *got, *wanted;
  if (self->next == layers->count || each->node != node ||
      rp_runner_tensor(self->state->tested->runner, each->tensor, &got) != RP_OK ||
      rp_runner_tensor(self->state->reference->runner, each->reference, &wanted) != RP_OK ||
      !same_shape(&got->shape, &wanted->shape))
    return;
  add_deviation(self->isolates ? &each->own : &each->total, got, wanted);
  if (!self->isolates) return;
  each->is_measured = true;
  add_clipping(&each->range, got, wanted);
  if (!got->is_constant) copy_values(got, wanted);
}

exit_code measure_sample(comparison *state) {
  rp_interpreter_reset(state->reference->interpreter);
  TRY(check(rp_runner_invoke(state->reference->runner), RUN_FAILURE));
  for (int isolates = 0; isolates < 2; isolates++) {
    rp_interpreter_reset(state->tested->interpreter);
    TRY(pass_inputs(state));
    rp_runner_observe(state->tested->runner, observe, &(pass){state, isolates, 0});
    const rp_status status = rp_runner_invoke(state->tested->runner);
    rp_runner_observe(state->tested->runner, NULL, NULL);
    TRY(check(status, RUN_FAILURE));
  }
  for (int i = 0; i < state->tested->inputs.count; i++) add_input_clipping(state, i);
  state->samples++;
  return SUCCESS;
}
