/* redpoll verify: compares the result of every node with that of the plain kernels. */
#include <math.h>

#include "commands.h"
#include "inputs.h"
#include "tasks/elements.h"
#include "tensor_text.h"

/* The tolerances are fractions of a tensor's largest value. */
static const double float32_tolerance = 1e-3, float16_tolerance = 5e-2;

typedef struct comparison {
  const session *tested, *reference;
  double tolerance;
  int compared, on_device;
  exit_code verdict;
} comparison;

static double number_at(const rp_tensor *tensor, size_t index) {
  return rp_is_floating(tensor->type) ? rp_stored_real(tensor, index)
                                      : (double)rp_stored_integer(tensor, index);
}

/* Rounding may move a quantised value by a step; other integers are exact. */
static double allowed_error(const comparison *state, const rp_tensor *wanted, size_t count) {
  if (!rp_is_floating(wanted->type)) return wanted->quantization ? 1 : 0;
  double largest = 0;
  for (size_t i = 0; i < count; i++) {
    if (isfinite(rp_stored_real(wanted, i)))
      largest = fmax(largest, fabs(rp_stored_real(wanted, i)));
  }
  return state->tolerance * largest;
}

/* Writes what differs into `text`, or returns false. */
static bool differs(const comparison *state, const rp_tensor *got, const rp_tensor *wanted,
                    char text[256]) {
  if (wanted->type == RP_VARIANT) return false;
  if (!rp_same_shape(&got->shape, &wanted->shape) || got->bytes != wanted->bytes) {
    snprintf(text, 256, "its shape or size is another than with the plain kernels");
    return true;
  }
  if (got->bytes == 0 || memcmp(got->data, wanted->data, got->bytes) == 0) return false;
  snprintf(text, 256, "its strings are others than with the plain kernels");
  if (wanted->type == RP_STRING) return true;
  const size_t parts = wanted->type == RP_COMPLEX64 || wanted->type == RP_COMPLEX128 ? 2 : 1;
  const size_t count = rp_shape_count(&wanted->shape) * parts;
  const double allowed = allowed_error(state, wanted, count);
  for (size_t i = 0; i < count; i++) {
    const double ours = number_at(got, i), theirs = number_at(wanted, i);
    if (ours == theirs || fabs(ours - theirs) <= allowed || (isnan(ours) && isnan(theirs)))
      continue;
    snprintf(text, 256,
             "element %zu is %.9g, but %.9g with the plain kernels; they may differ by %.3g",
             i / parts, ours, theirs, allowed);
    return true;
  }
  return false;
}

static exit_code refuse_nan(int node, const char *op, int output, const rp_tensor *got) {
  const size_t count = rp_is_floating(got->type) ? rp_shape_count(&got->shape) : 0;
  for (size_t i = 0; i < count; i++) {
    if (isnan(rp_stored_real(got, i)))
      return FAIL(RESULTS_DIFFER,
                  "node %d (%s) gives the first NaN, with the plain kernels too: element %zu of "
                  "output %d (%.80s)",
                  node, op, i, output, got->name);
  }
  return SUCCESS;
}

/* The reference continues from the tested results, so that each node shows only its own error.
 * Otherwise a last bit can flip a rounding to 8 bits, and such flips accumulate without bound. */
static exit_code compare_node(const comparison *state, int number) {
  const rp_stored_node node =
      rp_node_at(state->tested->network->model, state->tested->network->subgraph, number);
  for (int i = 0; i < node.outputs.count; i++) {
    const rp_tensor *got, *wanted;
    char difference[256];
    TRY(check(rp_runner_tensor(state->tested->runner, node.outputs.numbers[i], &got), RUN_FAILURE));
    TRY(check(rp_runner_tensor(state->reference->runner, node.outputs.numbers[i], &wanted),
              RUN_FAILURE));
    if (differs(state, got, wanted, difference))
      return FAIL(RESULTS_DIFFER,
                  "node %d (%s) is the first that differs: in output %d (%.80s), %s", number,
                  node.op, i, got->name, difference);
    TRY(refuse_nan(number, node.op, i, got));
    const bool has_own_numbers =
        wanted->type != RP_VARIANT && !wanted->is_constant && wanted->bytes;
    if (has_own_numbers && memcmp(wanted->data, got->data, got->bytes) != 0)
      memcpy(wanted->data, got->data, got->bytes);
  }
  return SUCCESS;
}

static void observe_node(int number, void *user) {
  comparison *state = user;
  if (state->verdict == SUCCESS) state->verdict = compare_node(state, number);
}

/* A node that is evaluated while planning is never observed. */
static void compare_if_folded(const rp_node_info *node, void *user) {
  if (!node->runs) observe_node(node->node, user);
}

static void count_node(const rp_node_info *node, void *user) {
  comparison *state = user;
  state->compared++;
  state->on_device += node->is_on_device;
}

static exit_code call_once(session *opened) {
  TRY(fill_inputs(opened));
  return check(rp_runner_invoke(opened->runner), RUN_FAILURE);
}

/* Keeping every tensor stops fusion, so the outputs of the model as it really runs come last. */
static exit_code compare(session *fused, session *separate, session *reference) {
  const settings *chosen = fused->chosen;
  static settings unfused, plain;
  unfused = *chosen;
  unfused.keeps_tensors = true;
  plain = unfused;
  plain.backend = RP_BACKEND_CPU;
  plain.is_plain = true;
  TRY(session_open(separate, &unfused));
  TRY(session_open(reference, &plain));
  comparison state = {.tested = separate,
                      .reference = reference,
                      .tolerance = chosen->allows_float16 ? float16_tolerance : float32_tolerance};
  TRY(call_once(separate));
  TRY(call_once(fused));
  TRY(print_placement(fused));
  rp_runner_observe(reference->runner, observe_node, &state);
  TRY(call_once(reference));
  TRY(check(rp_runner_nodes(reference->runner, compare_if_folded, &state), RUN_FAILURE));
  TRY(check(rp_runner_nodes(separate->runner, count_node, &state), RUN_FAILURE));
  TRY(state.verdict);
  for (int i = 0; i < rp_runner_output_count(fused->runner); i++) {
    char difference[256];
    if (differs(&state, rp_runner_output(fused->runner, i), rp_runner_output(reference->runner, i),
                difference))
      return FAIL(RESULTS_DIFFER, "each node agrees, but once they are fused, in output \"%s\", %s",
                  rp_runner_output_name(fused->runner, i), difference);
  }
  printf("All %d nodes agree with the plain kernels", state.compared);
  if (rp_interpreter_device(fused->network->interpreter))
    printf("; %d of them ran on the device", state.on_device);
  puts(".");
  return SUCCESS;
}

static exit_code verify(session *opened) {
  TRY(session_open(opened, opened->chosen));
  if (opened->chosen->backend > RP_BACKEND_CPU &&
      !rp_interpreter_device(opened->network->interpreter))
    return FAIL(UNSUPPORTED_MODEL,
                "there is no such device; the back end's name with -only tells why");
  session separate = {0}, reference = {0};
  const exit_code code = compare(opened, &separate, &reference);
  session_close(&separate);
  session_close(&reference);
  return code;
}

const command verify_command = {
    .name = "verify",
    .summary = "compare the fast kernels, or a device, with the plain ones",
    .operands = "MODEL [[NAME=]INPUT...]",
    .description =
        "Names the first node that gives a NaN, or drifts from the plain kernels' result.\n"
        "An input without a file keeps the model's shape and gets made-up values.\n",
    .examples =
        "  redpoll verify model.tflite photo.jpg\n"
        "  redpoll verify model.tflite --backend gpu\n",
    .options = MODEL_OPTIONS | RUNNING_OPTIONS | INPUT_OPTIONS,
    .run = verify,
};
