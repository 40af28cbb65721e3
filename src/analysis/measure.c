#include "analysis/measure.h"

#include <math.h>

#include "tasks/elements.h"

/* A range is a step short of its nominal end, as 255/256 is for a probability. */
static void add_clipping(rp_clipping *sums, const rp_tensor *tensor, const rp_tensor *reference) {
  double least, most;
  if (!rp_quantized_range(tensor, &least, &most)) return;
  const double slack = 1.5 * tensor->scale;
  for (size_t i = 0, count = rp_shape_count(&reference->shape); i < count; i++, sums->count++) {
    const double value = rp_value_at(reference, i);
    sums->clipped += value < least - slack || value > most + slack;
    sums->least = sums->count ? fmin(sums->least, value) : value;
    sums->most = sums->count ? fmax(sums->most, value) : value;
  }
}

/* Equal infinities, as in an attention mask, are no error. */
static void add_deviation(rp_deviation *sums, const rp_tensor *tensor, const rp_tensor *reference) {
  for (size_t i = 0, count = rp_shape_count(&reference->shape); i < count; i++) {
    const double got = rp_value_at(tensor, i), wanted = rp_value_at(reference, i);
    if (got != wanted) sums->of_error += (got - wanted) * (got - wanted);
    if (isfinite(wanted)) sums->of_reference += wanted * wanted;
  }
}

static void copy_values(const rp_tensor *to, const rp_tensor *from) {
  for (size_t i = 0, count = rp_shape_count(&from->shape); i < count; i++)
    rp_store_value(to, i, rp_value_at(from, i));
}

/* Converters may order the inputs differently. */
static const rp_tensor *twin_input(const rp_comparison *state, int index) {
  const rp_runner *reference = state->reference->runner;
  const char *name = rp_runner_input_name(state->tested->runner, index);
  for (int i = 0; i < rp_runner_input_count(reference); i++) {
    const int other = (index + i) % rp_runner_input_count(reference);
    if (strcmp(rp_runner_input_name(reference, other), name) == 0)
      return rp_runner_input(reference, other);
  }
  return rp_runner_input(reference, index);
}

static rp_status pass_inputs(rp_comparison *state) {
  rp_runner *runner = state->tested->runner;
  for (int i = 0; i < rp_runner_input_count(runner); i++)
    RP_TRY(rp_blame(RP_CAUSE_INPUT, rp_runner_resize(runner, i, &twin_input(state, i)->shape)));
  RP_TRY(rp_blame(RP_CAUSE_INPUT, rp_runner_prepare(runner)));
  for (int i = 0; i < rp_runner_input_count(runner); i++) {
    const rp_tensor *from = twin_input(state, i), *to = rp_runner_input(runner, i);
    if (rp_holds_plain_numbers(from->type) && rp_holds_plain_numbers(to->type) &&
        (from->type != to->type || to->scale > 0)) {
      copy_values(to, from);
    } else {
      RP_TRY(rp_blame(RP_CAUSE_INPUT,
                      rp_runner_set_input(runner, i, from->type, from->data, from->bytes)));
    }
  }
  return RP_OK;
}

/* A model with float inputs clips them in the QUANTIZE nodes that read them. */
static void add_input_clipping(rp_comparison *state, int index) {
  const rp_network *tested = state->tested;
  int number = tested->inputs[index].number;
  for (int i = 0, count = rp_graph_at(tested->model, tested->subgraph).node_count; i < count; i++) {
    const rp_stored_node node = rp_node_at(tested->model, tested->subgraph, i);
    const bool is_float =
        rp_is_floating(rp_tensor_at(tested->model, tested->subgraph, number).view->type);
    if (is_float && !strcmp(node.op, "QUANTIZE") && node.inputs.numbers[0] == number)
      number = node.outputs.numbers[0];
  }
  rp_checked_input *input = &state->inputs[index];
  input->stored = rp_tensor_at(tested->model, tested->subgraph, number).view;
  if (rp_holds_plain_numbers(input->stored->type))
    add_clipping(&input->range, input->stored, twin_input(state, index));
}

typedef struct pass {
  rp_comparison *state;
  bool isolates; /* each layer's result is replaced by the float model's */
  size_t next;
} pass;

/* Nodes run in order. A layer that was evaluated while planning is passed over. */
static void observe(int node, void *user) {
  pass *self = user;
  const rp_layer_list *layers = &self->state->layers;
  while (self->next < layers->count && layers->items[self->next].node < node) self->next++;
  rp_compared_layer *each = &layers->items[self->next];
  const rp_tensor *got, *wanted;
  if (self->next == layers->count || each->node != node ||
      rp_runner_tensor(self->state->tested->runner, each->tensor, &got) != RP_OK ||
      rp_runner_tensor(self->state->reference->runner, each->reference, &wanted) != RP_OK ||
      !rp_same_shape(&got->shape, &wanted->shape))
    return;
  add_deviation(self->isolates ? &each->own : &each->total, got, wanted);
  if (!self->isolates) return;
  each->is_measured = true;
  add_clipping(&each->range, got, wanted);
  if (!got->is_constant) copy_values(got, wanted);
}

rp_status rp_measure_sample(rp_comparison *state) {
  rp_interpreter_reset(state->reference->interpreter);
  RP_TRY(rp_blame(RP_CAUSE_RUN, rp_runner_invoke(state->reference->runner)));
  for (int isolates = 0; isolates < 2; isolates++) {
    rp_interpreter_reset(state->tested->interpreter);
    RP_TRY(pass_inputs(state));
    rp_runner_observe(state->tested->runner, observe, &(pass){state, isolates, 0});
    const rp_status status = rp_runner_invoke(state->tested->runner);
    rp_runner_observe(state->tested->runner, NULL, NULL);
    RP_TRY(rp_blame(RP_CAUSE_RUN, status));
  }
  for (int i = 0; i < state->tested->input_count; i++) add_input_clipping(state, i);
  state->samples++;
  return RP_OK;
}
