/* redpoll compare: finds where a quantised model leaves the float model that it was made from. */
#include <stdlib.h>

#include "analysis/measure.h"
#include "commands.h"
#include "inputs.h"
#include "tasks/elements.h"

/* A calibration by percentiles clips a few values on purpose. */
static const double notable_share = 1e-3;

static double clipped_share(rp_clipping range) {
  return range.count ? (double)range.clipped / (double)range.count : 0;
}

typedef struct job {
  session *reference;
  rp_comparison *state;
} job;

static exit_code measure_file(const char *entry, void *user) {
  (void)entry;
  const job *work = user;
  TRY(open_inputs(work->reference));
  for (bool has_sample;;) {
    TRY(load_sample(work->reference, &has_sample));
    if (!has_sample) return SUCCESS;
    TRY(check_task(rp_measure_sample(work->state), NULL));
  }
}

static void print_clipping(const rp_tensor *tensor, rp_clipping range) {
  double least = 0, most = 0;
  rp_quantized_range(tensor, &least, &most);
  printf(
      "%.3g%% of its values are clipped: it holds %.4g to %.4g, and the float model has %.4g to "
      "%.4g.\n",
      100 * clipped_share(range), least, most, range.least, range.most);
}

static void print_table(const rp_layer_list *layers) {
  printf("%s%5s  %-24s %9s %9s %9s%s\n", style("\33[1m"), "node", "operator", "own", "total",
         "clipped", style("\33[0m"));
  for (const rp_compared_layer *each = layers->items; each < layers->items + layers->count;
       each++) {
    const int length = (int)strlen(each->op);
    printf("%5d  ", each->node);
    rp_print_text(stdout, each->op);
    printf("%*s %8.1f%% %8.1f%% %8.1f%%\n", length < 24 ? 24 - length : 0, "",
           100 * rp_relative_error(each->own), 100 * rp_relative_error(each->total),
           100 * clipped_share(each->range));
  }
  if (layers->unpaired) printf("%zu layers have no twin in the float model.\n", layers->unpaired);
}

static exit_code print_verdict(const rp_comparison *state) {
  bool clips_inputs = false;
  for (int i = 0; i < state->tested->input_count; i++) {
    if (clipped_share(state->inputs[i].range) < notable_share) continue;
    clips_inputs = true;
    fputs("Input \"", stdout);
    rp_print_text(stdout, rp_runner_input_name(state->tested->runner, i));
    fputs("\": ", stdout);
    print_clipping(state->inputs[i].stored, state->inputs[i].range);
  }
  if (clips_inputs)
    puts(
        "The model was calibrated on other data, or the input is scaled wrongly (see --mean and "
        "--std).");
  const rp_compared_layer *last = &state->layers.items[state->layers.count - 1], *wrong = NULL;
  for (size_t i = state->layers.count; i-- > 0;) {
    if (state->layers.items[i].is_wrong) wrong = &state->layers.items[i];
  }
  if (wrong) {
    printf("Node %d (", wrong->node);
    rp_print_text(stdout, wrong->op);
    printf(") is the first that goes wrong: it alone adds an error of %.0f%%.\n",
           100 * rp_relative_error(wrong->own));
    if (clipped_share(wrong->range) >= notable_share) print_clipping(wrong->stored, wrong->range);
  } else {
    printf("No layer alone puts an error above %g%% into an output.\n", 100 * RP_TOLERATED_ERROR);
  }
  printf("The last layer is off by %.1f%%, over %zu sample%s.\n",
         100 * rp_relative_error(last->total), state->samples, state->samples == 1 ? "" : "s");
  return wrong || clips_inputs ? RESULTS_DIFFER : SUCCESS;
}

static exit_code compare_sessions(session *reference, rp_comparison *state) {
  if (state->reference->input_count != state->tested->input_count)
    return FAIL(BAD_USAGE,
                "the first model has %d inputs and the second %d; they must be one network",
                state->reference->input_count, state->tested->input_count);
  TRY(check_task(rp_pair_layers(state->reference, state->tested, &state->layers), NULL));
  state->inputs = allocate((size_t)state->reference->input_count, sizeof *state->inputs);
  if (!state->inputs) return SYSTEM_FAILURE;
  TRY(assign_inputs(reference, true));
  bool has_finished;
  TRY(visit_files(reference, measure_file, &(job){reference, state}, &has_finished));
  TRY(check_task(rp_judge_layers(state->tested, &state->layers), NULL));
  if (reference->chosen->plot) {
    atomic_file plot = {0};
    TRY(atomic_file_open(&plot, reference->chosen->plot));
    rp_plot_layers(plot.file, &state->layers);
    TRY(atomic_file_close(&plot, SUCCESS));
  }
  print_table(&state->layers);
  return print_verdict(state);
}

/* The second operand is the quantised model, and the rest are the float model's inputs. */
static exit_code compare(session *opened) {
  static settings for_reference, for_tested;
  for_reference = *opened->chosen;
  if (!for_reference.input_count)
    return FAIL(BAD_USAGE, "give the float model, and then the quantised one; see --help");
  if (for_reference.plot && !rp_has_suffix(for_reference.plot, ".svg"))
    return FAIL(BAD_USAGE, "--plot is \"%s\"; give a name that ends in .svg", for_reference.plot);
  for_reference.keeps_tensors = true;
  for_tested = for_reference;
  for_tested.model = *for_reference.inputs++;
  for_reference.input_count--;
  TRY(session_open(opened, &for_reference));
  session tested;
  exit_code code = session_open(&tested, &for_tested);
  rp_comparison state = {.reference = opened->network, .tested = tested.network};
  if (code == SUCCESS) code = compare_sessions(opened, &state);
  rp_free(state.layers.items);
  free(state.inputs);
  session_close(&tested);
  return code;
}

const command compare_command = {
    .name = "compare",
    .summary = "find the layer where a quantised model leaves the float one",
    .operands = "FLOAT_MODEL QUANTISED_MODEL [NAME=]INPUT...",
    .description =
        "Gives each layer's error, names the first that goes wrong, and tells of clipped values.\n"
        "The inputs are the float model's, and may be a folder. Use real data.\n",
    .examples = "  redpoll compare float.tflite int8.tflite photos --plot errors.svg\n",
    .options = MODEL_OPTIONS | INPUT_OPTIONS | COMPARE_OPTIONS,
    .run = compare,
};
