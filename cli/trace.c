/* The library adds up each node's time, so a call's share is the growth of that sum. Its nodes are
 * laid end to end, on a track for each subgraph. */
#include "trace.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TRACED_CALLS = 10 };

typedef struct node_sum {
  uint64_t calls, nanoseconds;
} node_sum;

typedef struct tracer {
  FILE *file;     /* NULL while only the sums are taken */
  node_sum *sums; /* in the order of the visits */
  size_t count, visited;
  uint64_t *track_ends; /* for each subgraph */
} tracer;

static void start_event(FILE *file, const char *name, int track, uint64_t start, uint64_t length) {
  fputs(",\n{\"name\": ", file);
  rp_print_json_string(file, rp_string_from(name));
  fprintf(file, ", \"ph\": \"X\", \"pid\": 1, \"tid\": %d, \"ts\": %.3f, \"dur\": %.3f", track + 1,
          (double)start / 1e3, (double)length / 1e3);
}

static void count_node(const rp_node_time *time, void *user) {
  (void)time;
  ((tracer *)user)->count++;
}

static void trace_node(const rp_node_time *time, void *user) {
  tracer *state = user;
  if (state->visited == state->count) return;
  node_sum *sum = &state->sums[state->visited++];
  /* A loop's body that is planned again starts its sums afresh. */
  const node_sum before =
      time->calls > sum->calls && time->nanoseconds >= sum->nanoseconds ? *sum : (node_sum){0};
  *sum = (node_sum){time->calls, time->nanoseconds};
  if (!state->file) return;
  const uint64_t length = sum->nanoseconds - before.nanoseconds;
  start_event(state->file, time->op, time->subgraph, state->track_ends[time->subgraph], length);
  fprintf(state->file,
          ", \"args\": {\"node\": %d, \"runs\": %" PRIu64
          ", \"kernel\": \"%s\", \"multiply-adds\": %" PRIu64 "}}",
          time->node, sum->calls - before.calls, time->kernel ? time->kernel : "",
          time->multiply_adds);
  state->track_ends[time->subgraph] += length;
}

static exit_code trace_calls(const session *opened, tracer *state, FILE *file) {
  const int tracks = rp_model_subgraph_count(opened->network->model);
  TRY(check(rp_runner_profile(opened->runner, trace_node, state), RUN_FAILURE));
  state->file = file;
  fputs(
      "{\"traceEvents\": [\n{\"name\": \"process_name\", \"ph\": \"M\", \"pid\": 1, \"args\": "
      "{\"name\": \"redpoll\"}}",
      file);
  for (int i = 0; i < tracks; i++)
    fprintf(file,
            ",\n{\"name\": \"thread_name\", \"ph\": \"M\", \"pid\": 1, \"tid\": %d, \"args\": "
            "{\"name\": \"subgraph %d\"}}",
            i + 1, i);
  const uint64_t origin = rp_nanoseconds();
  for (int call = 0; call < TRACED_CALLS; call++) {
    const uint64_t start = rp_nanoseconds() - origin;
    TRY(check(rp_runner_invoke(opened->runner), RUN_FAILURE));
    start_event(file, "call", opened->network->subgraph, start, rp_nanoseconds() - origin - start);
    fputc('}', file);
    for (int i = 0; i < tracks; i++) state->track_ends[i] = start;
    state->visited = 0;
    TRY(check(rp_runner_profile(opened->runner, trace_node, state), RUN_FAILURE));
  }
  fputs("\n]}\n", file);
  return SUCCESS;
}

exit_code write_trace(const session *opened) {
  tracer state = {0};
  TRY(check(rp_runner_profile(opened->runner, count_node, &state), RUN_FAILURE));
  atomic_file result = {0};
  TRY(atomic_file_open(&result, opened->chosen->trace));
  state.sums = allocate(state.count, sizeof *state.sums);
  state.track_ends =
      allocate((size_t)rp_model_subgraph_count(opened->network->model), sizeof *state.track_ends);
  const exit_code code =
      state.sums && state.track_ends ? trace_calls(opened, &state, result.file) : SYSTEM_FAILURE;
  free(state.sums);
  free(state.track_ends);
  return atomic_file_close(&result, code);
}
