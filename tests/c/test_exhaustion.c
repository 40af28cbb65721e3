/* Fails each allocation and each start of a thread in turn, through the life of a model.
 *
 *   test_exhaustion [MODEL...]
 *
 * The call that meets the failure must say so and work on the next try, the results must be those
 * of an undisturbed run, and nothing may leak. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "tiny_model.h"
#include "wrapping.h"

static atomic_long requests_left = -1, live_blocks;
static atomic_bool has_refused, is_counting;
static char **arguments;

static bool refuses(void) {
  if (!is_counting || requests_left-- != 0) return false;
  has_refused = true;
  return true;
}

DECLARE_WRAPPER(void *, calloc, (size_t count, size_t size));
void *wrapped_calloc(size_t count, size_t size) {
  void *memory = refuses() ? NULL : real_calloc(count, size);
  live_blocks += is_counting && memory;
  return memory;
}

DECLARE_WRAPPER(int, posix_memalign, (void **memory, size_t alignment, size_t size));
int wrapped_posix_memalign(void **memory, size_t alignment, size_t size) {
  const int error = refuses() ? ENOMEM : real_posix_memalign(memory, alignment, size);
  live_blocks += is_counting && !error;
  return error;
}

DECLARE_WRAPPER(void, free, (void *memory));
void wrapped_free(void *memory) {
  live_blocks -= is_counting && memory;
  real_free(memory);
}

typedef void *thread_body(void *);
DECLARE_WRAPPER(int, pthread_create,
                (pthread_t * thread, const pthread_attr_t *kind, thread_body *body,
                 void *argument));
int wrapped_pthread_create(pthread_t *thread, const pthread_attr_t *kind, thread_body *body,
                           void *argument) {
  return refuses() ? EAGAIN : real_pthread_create(thread, kind, body, argument);
}

typedef struct life {
  bytes file;
  rp_model *model;
  rp_interpreter *interpreter;
  rp_runner *runner;
  rp_shape stored_shape;
} life;

static rp_status load(life *it) {
  return rp_model_from_buffer(it->file.data, it->file.size, &it->model);
}

static rp_status create(life *it) {
  return rp_interpreter_create(it->model, &(rp_options){.size = sizeof(rp_options), .threads = 3},
                               &it->interpreter);
}

static rp_status open_runner(life *it) {
  return rp_interpreter_runner(it->interpreter, NULL, &it->runner);
}

static rp_status prepare(life *it) { return rp_runner_prepare(it->runner); }

static rp_status resize_away(life *it) {
  if (rp_runner_input_count(it->runner) == 0) return RP_OK;
  it->stored_shape = rp_runner_input(it->runner, 0)->shape;
  return rp_runner_resize(it->runner, 0, &(rp_shape){2, {7, 11}});
}

static rp_status resize_back(life *it) {
  return rp_runner_input_count(it->runner) ? rp_runner_resize(it->runner, 0, &it->stored_shape)
                                           : RP_OK;
}

/* A call that fails halfway may have changed the model's state. Zeros would hide missing weights.
 */
static rp_status call_afresh(life *it) {
  rp_interpreter_reset(it->interpreter);
  for (int index = 0; index < rp_runner_input_count(it->runner); index++) {
    const rp_tensor *input = rp_runner_input(it->runner, index);
    for (size_t i = 0; i < rp_shape_count(&input->shape); i++) {
      if (input->type == RP_FLOAT32) ((float *)input->data)[i] = (float)(i % 7 + 1) / 8;
      if (input->type == RP_INT8 || input->type == RP_UINT8)
        ((uint8_t *)input->data)[i] = i % 7 * 9 + 1;
    }
  }
  return rp_runner_invoke(it->runner);
}

static uint64_t hash_outputs(const rp_runner *runner) {
  uint64_t hash = 1;
  for (int index = 0; index < rp_runner_output_count(runner); index++) {
    const rp_tensor *output = rp_runner_output(runner, index);
    for (size_t i = 0; output->type != RP_VARIANT && i < output->bytes; i++)
      hash = hash * 1099511628211U + ((const uint8_t *)output->data)[i];
  }
  return hash;
}

/* The hash of the outputs, or 0 if the model fails by itself. */
static uint64_t live_through(bytes file, const char *name, long failing_request) {
  static rp_status (*const steps[])(life *) = {
      load, create, open_runner, prepare, call_afresh, resize_away, resize_back, call_afresh, NULL};
  life it = {.file = file};
  rp_status status = RP_OK;
  requests_left = failing_request;
  live_blocks = 0;
  is_counting = true;
  for (size_t i = 0; steps[i] && status == RP_OK; i++) {
    has_refused = false;
    status = steps[i](&it);
    if (status == RP_OK || !has_refused) continue;
    const char *message = rp_error_message();
    REQUIRE((status == RP_OUT_OF_MEMORY && strstr(message, "out of memory")) ||
                (status == RP_SYSTEM_ERROR && strstr(message, "cannot start")),
            "%s, request %ld: status %d: %s", name, failing_request, status, message);
    status = steps[i](&it);
  }
  const uint64_t hash = status == RP_OK ? hash_outputs(it.runner) : 0;
  rp_interpreter_destroy(it.interpreter);
  rp_model_release(it.model);
  is_counting = false;
  REQUIRE(live_blocks == 0, "%s, request %ld: %ld blocks leak", name, failing_request,
          (long)live_blocks);
  return hash;
}

static long fail_each_request(bytes file, const char *name) {
  const uint64_t wanted = live_through(file, name, -1);
  const long requests = -1 - requests_left;
  const bool is_repeatable = live_through(file, name, -1) == wanted;
  for (long request = 0; request < requests; request++) {
    const uint64_t got = live_through(file, name, request);
    REQUIRE(is_repeatable ? got == wanted : got != 0,
            "%s, request %ld: another result; the last error was: %s", name, request,
            rp_error_message());
  }
  free(file.data);
  return wanted ? requests : 0;
}

TEST(each_failure_is_survived) {
  assert_true(fail_each_request(read_file(DEMO_MODEL), "the demo") > 10);
  assert_true(fail_each_request(gather_model(RP_STRING), "strings") > 10);
  long requests = 0, models = 0;
  for (char **path = arguments; *path; path++) {
    const long counted = fail_each_request(read_file(*path), *path);
    requests += counted;
    models += counted > 0;
  }
  if (*arguments)
    fprintf(stderr, "%ld failures in %ld models that ran to their end\n", requests, models);
}

int main(int argc, char **argv) {
  arguments = argv + (argc > 0);
  return run_tests();
}
