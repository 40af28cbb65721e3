/* Threads that share a model or an interpreter. `make sanitize-threads` runs this under
 * ThreadSanitizer. Further models may be given as arguments. */
#include <pthread.h>
#include <stdatomic.h>

#include "opened.h"
#include "tflite_client.h"

enum { PIXELS = 64, THREADS = 4, ROUNDS = 2, CLASHES = 3000 };

static char **models;

static void run_threads(void *(*work)(void *), void *jobs, size_t job_size) {
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, work, (char *)jobs + i * job_size), 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

typedef struct reading {
  rp_interpreter *interpreter;
  rp_status status;
  uint64_t digest;
} reading;

static rp_status read_stripes(reading *job) {
  rp_runner *runner;
  rp_status status = rp_interpreter_runner(job->interpreter, NULL, &runner);
  if (status != RP_OK) return status;
  const rp_tensor *picture = rp_runner_input(runner, 0), *scores = rp_runner_output(runner, 0);
  for (size_t i = 0; i < picture->bytes; i++) ((uint8_t *)picture->data)[i] = (uint8_t)(i % 7 * 10);
  for (int round = 0; round < ROUNDS && status == RP_OK; round++) status = rp_runner_invoke(runner);
  for (size_t i = 0; status == RP_OK && i < scores->bytes; i++)
    job->digest = job->digest * 31 + ((const uint8_t *)scores->data)[i];
  return status;
}

static void *read_and_end(void *argument) {
  reading *job = argument;
  job->status = read_stripes(job);
  rp_interpreter_destroy(job->interpreter);
  return NULL;
}

/* They race to pack the weights, and to be the last that holds the model. */
TEST(interpreters_on_several_threads_outlive_their_model) {
  for (char **path = models; *path; path++) {
    rp_model *model;
    assert_ok(rp_model_open(*path, &model));
    reading jobs[THREADS] = {0};
    for (int i = 0; i < THREADS; i++) {
      const rp_options options = {.size = sizeof options, .threads = 1 + i % 3};
      assert_ok(rp_interpreter_create(model, &options, &jobs[i].interpreter));
    }
    rp_model_release(model);
    run_threads(read_and_end, jobs, sizeof *jobs);
    for (int i = 0; i < THREADS; i++) {
      assert_int_equal(jobs[i].status, RP_OK);
      assert_int_equal(jobs[i].digest, jobs[0].digest);
    }
  }
}

typedef struct intrusion {
  opened it;
  int refusals;
} intrusion;

static void *intrude(void *argument) {
  intrusion *self = argument;
  rp_runner *runner = self->it.runner, *other;
  int8_t picture[PIXELS] = {0};
  const rp_status statuses[] = {rp_runner_invoke(runner),
                                rp_runner_prepare(runner),
                                rp_runner_resize(runner, 0, &(rp_shape){1, {1}}),
                                rp_runner_set_input(runner, 0, RP_INT8, picture, PIXELS),
                                rp_runner_bind(runner, 0, picture, PIXELS),
                                rp_interpreter_runner(self->it.interpreter, NULL, &other)};
  for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
    self->refusals += statuses[i] == RP_INVALID && strstr(rp_error_message(), "busy");
  return NULL;
}

static void intrude_after_the_first_node(int node, void *user) {
  pthread_t thread;
  if (node == 0 && pthread_create(&thread, NULL, intrude, user) == 0) pthread_join(thread, NULL);
}

TEST(a_second_thread_in_an_interpreter_gets_an_error) {
  intrusion self = {open_model(read_file(DEMO_MODEL),
                               &(rp_options){.size = sizeof(rp_options), .keep_tensors = true}),
                    0};
  rp_runner_observe(self.it.runner, intrude_after_the_first_node, &self);
  assert_ok(rp_runner_invoke(self.it.runner));
  assert_int_equal(self.refusals, 6);
  rp_runner_observe(self.it.runner, NULL, NULL);
  assert_ok(rp_runner_invoke(self.it.runner));
  close_model(&self.it);
}

__attribute__((format(printf, 2, 0))) static void count_other_errors(void *count,
                                                                     const char *format,
                                                                     va_list arguments) {
  char message[MESSAGE_BYTES];
  vsnprintf(message, sizeof message, format, arguments);
  *(atomic_int *)count += !strstr(message, "busy");
}

static void *clash(void *interpreter) {
  for (int i = 0; i < CLASHES; i++) {
    TfLiteInterpreterResizeInputTensor(interpreter, INDICES, (int[]){1 + i % 500}, 1);
    TfLiteInterpreterAllocateTensors(interpreter);
    TfLiteInterpreterInvoke(interpreter);
    TfLiteInterpreterResetVariableTensors(interpreter);
  }
  return NULL;
}

TEST(threads_that_clash_in_the_tflite_api_leave_it_whole) {
  atomic_int other_errors = 0;
  client it = {.file = gather_model(RP_FLOAT32)};
  TfLiteModel *model = TfLiteModelCreate(it.file.data, it.file.size);
  TfLiteInterpreterOptions *options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetErrorReporter(options, count_other_errors, &other_errors);
  it.interpreter = TfLiteInterpreterCreate(model, options);
  TfLiteInterpreterOptionsDelete(options);
  TfLiteModelDelete(model);
  assert_true(input(&it, INDICES) && output(&it));
  run_threads(clash, it.interpreter, 0);
  assert_int_equal(other_errors, 0);
  assert_done(TfLiteInterpreterResizeInputTensor(it.interpreter, INDICES, (int[]){2}, 1));
  assert_gathers(&it);
  close_client(&it);
}

int main(int count, char **arguments) {
  static char *by_default[] = {DEMO_MODEL, NULL};
  models = count > 1 ? arguments + 1 : by_default;
  return run_tests();
}
