/* redpoll bench: times the start-up and the calls of a model. */
#include <stdlib.h>

#include "base/program.h"
#include "commands.h"
#include "inputs.h"
#include "language.h"
#include "tensor_text.h"
#include "trace.h"

/* A run with a time limit also stops after MOST_TIMED_CALLS, which a tiny model reaches within
 * seconds. */
enum { WARM_UP_NANOSECONDS = 20 * 1000 * 1000, MOST_TIMED_CALLS = 10 * 1000 * 1000 };

typedef struct measurement {
  uint64_t first_call;
  uint64_t *times; /* of the calls after the warm-up, sorted in the end */
  size_t count;
  uint64_t peak_bytes;
  uint64_t all_calls, all_nanoseconds; /* the calls in the profile, including the warm-up */
} measurement;

static exit_code time_call(rp_runner *runner, measurement *result, uint64_t *time) {
  const uint64_t began = rp_nanoseconds();
  const rp_status status = rp_runner_invoke(runner);
  *time = rp_nanoseconds() - began;
  if (result->all_calls++ == 0) result->first_call = *time;
  result->all_nanoseconds += *time;
  return check(status, RUN_FAILURE);
}

static int compare_times(const void *left, const void *right) {
  const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static bool needs_warming(const settings *chosen, const measurement *result) {
  return chosen->warm_up_runs >= 0 ? result->all_calls < (uint64_t)chosen->warm_up_runs
                                   : result->all_nanoseconds < WARM_UP_NANOSECONDS;
}

static exit_code measure(rp_runner *runner, const settings *chosen, measurement *result) {
  for (uint64_t time; needs_warming(chosen, result);) TRY(time_call(runner, result, &time));
  const size_t most = chosen->runs ? (size_t)chosen->runs : MOST_TIMED_CALLS;
  result->times = allocate(most, sizeof *result->times);
  if (!result->times) return SYSTEM_FAILURE;
  const uint64_t deadline =
      rp_nanoseconds() + (uint64_t)((chosen->seconds > 0 ? chosen->seconds : 1) * 1e9);
  do {
    TRY(time_call(runner, result, &result->times[result->count++]));
    if (result->count == 1)
      result->peak_bytes = rp_peak_memory(); /* before the times array grows */
  } while (result->count < most && (chosen->runs || rp_nanoseconds() < deadline));
  qsort(result->times, result->count, sizeof *result->times, compare_times);
  return SUCCESS;
}

/* The shortest time that `percent` of the calls did not exceed. */
static uint64_t percentile(const measurement *result, uint64_t percent) {
  return result->times[(result->count * percent + 99) / 100 - 1];
}

static void print_time(const char *label, uint64_t nanoseconds) {
  printf("%-17s%.4f ms\n", label, (double)nanoseconds / 1e6);
}

static void print_summary(const session *opened, const settings *chosen,
                          const measurement *result) {
  for (int i = 0; i < rp_runner_input_count(opened->runner); i++) {
    printf("%-17s", "input");
    print_heading(stdout, rp_runner_input_name(opened->runner, i),
                  rp_runner_input(opened->runner, i));
  }
  printf("%-17s%s\n", "instruction set", rp_interpreter_isa(opened->network->interpreter));
  printf("%-17s%d\n", "threads", chosen->threads);
  print_time("start-up", opened->startup_nanoseconds);
  print_time("first call", result->first_call);
  printf("%-17s%zu\n", "timed calls", result->count);
  print_time("fastest", result->times[0]);
  print_time("median", percentile(result, 50));
  print_time("90th percentile", percentile(result, 90));
  print_time("99th percentile", percentile(result, 99));
  print_time("slowest", percentile(result, 100));
  if (result->peak_bytes) printf("%-17s%s\n", "peak memory", BYTES_TEXT(result->peak_bytes));
}

static void print_node(const rp_node_time *time, void *user) {
  const measurement *result = user;
  const double calls = (double)result->all_calls, nanoseconds = (double)time->nanoseconds;
  printf("%8d %5d %7.4g %10.4f %5.1f%%  ", time->subgraph, time->node, (double)time->calls / calls,
         nanoseconds / calls / 1e6, 100 * nanoseconds / (double)result->all_nanoseconds);
  if (time->kernel && nanoseconds > 0) {
    printf("%7.1f  %-19s", (double)time->multiply_adds * (double)time->calls / nanoseconds,
           time->kernel);
  } else {
    printf("%7s  %-19s", "-", "-");
  }
  rp_print_text(stdout, time->op);
  putchar('\n');
}

static exit_code print_profile(const rp_runner *runner, measurement *result) {
  printf("\n%8s %5s %7s %10s %6s  %7s  %-19s%s\n", "subgraph", "node", "runs", "ms", "share",
         "GMAC/s", "kernel", "operator");
  return check(rp_runner_profile(runner, print_node, result), RUN_FAILURE);
}

static exit_code bench(session *opened) {
  const settings *chosen = opened->chosen;
  if (rp_is_language_bundle(chosen->model)) return bench_language_model(chosen);
  TRY(refuse_other_options(chosen, bench_command.options & ~(unsigned)TOKEN_BENCH_OPTIONS,
                           "anything but a language model's bundle"));
  TRY(session_open(opened, opened->chosen));
  TRY(fill_inputs(opened));
  measurement result = {0};
  exit_code code = measure(opened->runner, chosen, &result);
  if (code == RUN_FAILURE && chosen->input_count < rp_runner_input_count(opened->runner))
    report("the made-up inputs may not suit this model; give real ones");
  if (code == SUCCESS) code = print_placement(opened);
  if (code == SUCCESS) print_summary(opened, chosen, &result);
  if (code == SUCCESS && chosen->profiles) code = print_profile(opened->runner, &result);
  if (code == SUCCESS && chosen->trace) code = write_trace(opened);
  free(result.times);
  return code;
}

const command bench_command = {
    .name = "bench",
    .summary = "time a model's start-up and calls",
    .operands = "MODEL [[NAME=]INPUT...]",
    .description =
        "Times the start-up and the first call, warms up, and then times call after call.\n"
        "An input without a file keeps the model's shape and gets made-up values.\n"
        "A language model's bundle gives its tokens a second.\n"
        "The options from --graph on are those of TensorFlow Lite's benchmark_model.\n",
    .examples =
        "  redpoll bench model.tflite --threads 2\n"
        "  redpoll bench model.tflite --runs 100 --profile --trace trace.json\n"
        "  redpoll bench model.litertlm --prefill 256 --decode 128 --json\n"
        "  redpoll bench --graph=model.tflite --num_threads=4 --use_gpu=true\n",
    .options =
        MODEL_OPTIONS | RUNNING_OPTIONS | INPUT_OPTIONS | BENCH_OPTIONS | TOKEN_BENCH_OPTIONS,
    .run = bench,
};
