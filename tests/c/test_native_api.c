/* redpoll.h as a user calls it, rightly and wrongly. */
#include <fenv.h>
#include <float.h>

#include "opened.h"
#include "tiny_model.h"

enum { TABLE, INDICES };

static void assert_gathers(rp_runner *runner) {
  const float table[] = {10, 20, 30}, want[] = {30, 10};
  const int32_t indices[] = {2, 0};
  assert_ok(rp_runner_set_input(runner, TABLE, RP_FLOAT32, table, sizeof table));
  assert_ok(rp_runner_set_input(runner, INDICES, RP_INT32, indices, sizeof indices));
  assert_ok(rp_runner_invoke(runner));
  assert_int_equal(rp_runner_output(runner, 0)->bytes, sizeof want);
  assert_memory_equal(rp_runner_output(runner, 0)->data, want, sizeof want);
}

TEST(a_model_describes_itself) {
  rp_model *model;
  rp_interpreter *interpreter;
  rp_runner *runner;
  assert_ok(rp_model_open(DEMO_MODEL, &model));
  assert_int_equal(rp_model_signature_count(model), 1);
  assert_string_equal(rp_model_signature_name(model, 0), "serving_default");
  assert_ok(rp_interpreter_create(model, NULL, &interpreter));
  assert_ok(rp_interpreter_runner(interpreter, "serving_default", &runner));
  assert_int_equal(rp_runner_input_count(runner), 1);
  assert_int_equal(rp_runner_output_count(runner), 1);
  assert_string_equal(rp_runner_input_name(runner, 0), "picture");
  const rp_tensor *input = rp_runner_input(runner, 0);
  assert_string_equal(rp_type_name(input->type), "int8");
  assert_int_equal(input->shape.rank, 4);
  assert_memory_equal(input->shape.dims, ((int32_t[]){1, 8, 8, 1}), 4 * sizeof(int32_t));
  assert_true(input->scale == 1.0F / 255 && input->zero_point == -128);
  rp_interpreter_destroy(interpreter);
  rp_model_release(model);
}

TEST(null_handles_give_errors_or_nothing) {
  rp_interpreter *interpreter;
  rp_runner *runner;
  const rp_tensor *tensor;
  assert_fails(rp_interpreter_create(NULL, NULL, &interpreter), RP_INVALID, "model is NULL");
  assert_null(interpreter);
  assert_fails(rp_interpreter_runner(NULL, NULL, &runner), RP_INVALID, "interpreter is NULL");
  assert_null(runner);
  assert_fails(rp_runner_prepare(NULL), RP_INVALID, "runner is NULL");
  assert_fails(rp_runner_invoke(NULL), RP_INVALID, "runner is NULL");
  assert_fails(rp_runner_resize(NULL, 0, &(rp_shape){0}), RP_INVALID, "runner is NULL");
  assert_fails(rp_runner_set_input(NULL, 0, RP_INT8, "", 1), RP_INVALID, "runner is NULL");
  assert_fails(rp_runner_set_strings(NULL, 0, NULL, 0), RP_INVALID, "runner is NULL");
  assert_fails(rp_runner_tensor(NULL, 0, &tensor), RP_INVALID, "runner is NULL");
  assert_fails(rp_runner_profile(NULL, NULL, NULL), RP_INVALID, "runner is NULL");
  assert_int_equal(rp_model_signature_count(NULL), 0);
  assert_int_equal(rp_runner_input_count(NULL), 0);
  assert_int_equal(rp_runner_output_count(NULL), 0);
  assert_null(rp_model_signature_name(NULL, 0));
  assert_null(rp_interpreter_isa(NULL));
  assert_null(rp_runner_input(NULL, 0));
  assert_null(rp_runner_output_name(NULL, 0));
  rp_interpreter_reset(NULL);
  rp_interpreter_destroy(NULL);
  rp_model_release(NULL);
}

TEST(other_null_arguments_give_errors) {
  const opened it = open_model(gather_model(RP_FLOAT32), NULL);
  rp_model *model = it.model;
  assert_fails(rp_model_open(NULL, &model), RP_INVALID, "path is NULL");
  assert_null(model);
  assert_fails(rp_model_open(DEMO_MODEL, NULL), RP_INVALID, "model is NULL");
  assert_fails(rp_model_from_buffer(NULL, 100, &model), RP_INVALID, "bytes is NULL");
  assert_fails(rp_model_from_buffer(NULL, 0, &model), RP_INVALID, "it is empty");
  assert_fails(rp_interpreter_create(it.model, NULL, NULL), RP_INVALID, "interpreter is NULL");
  assert_fails(rp_interpreter_runner(it.interpreter, NULL, NULL), RP_INVALID, "runner is NULL");
  assert_fails(rp_runner_resize(it.runner, 0, NULL), RP_INVALID, "shape is NULL");
  assert_fails(rp_runner_set_input(it.runner, TABLE, RP_FLOAT32, NULL, 12), RP_INVALID, "is NULL");
  assert_fails(rp_runner_tensor(it.runner, 0, NULL), RP_INVALID, "tensor is NULL");
  assert_fails(rp_runner_profile(it.runner, NULL, NULL), RP_INVALID, "visit is NULL");
  assert_gathers(it.runner);
  close_model(&it);
}

TEST(numbers_out_of_range_give_errors_or_nothing) {
  const opened it = open_model(gather_model(RP_FLOAT32), NULL);
  static const int numbers[] = {INT32_MIN, -1, 3, INT32_MAX};
  for (int i = 0; i < 4; i++) {
    const int number = numbers[i];
    const rp_tensor *tensor;
    assert_null(rp_model_signature_name(it.model, number));
    assert_null(rp_runner_input(it.runner, number));
    assert_null(rp_runner_input_name(it.runner, number));
    assert_null(rp_runner_output(it.runner, number));
    assert_null(rp_runner_output_name(it.runner, number));
    assert_fails(rp_runner_set_input(it.runner, number, RP_INT8, "", 1), RP_INVALID, "no input");
    assert_fails(rp_runner_resize(it.runner, number, &(rp_shape){0}), RP_INVALID, "no input");
    assert_fails(rp_runner_tensor(it.runner, number, &tensor), RP_INVALID, "no tensor");
  }
  assert_null(rp_runner_input(it.runner, 2));
  assert_null(rp_runner_output(it.runner, 1));
  assert_string_equal(rp_type_name((rp_type)99), "unknown");
  assert_gathers(it.runner);
  close_model(&it);
}

TEST(a_runner_works_after_a_wrong_input) {
  const opened it = open_model(gather_model(RP_FLOAT32), NULL);
  const int32_t data[] = {0, 5, 0};
  assert_fails(rp_runner_set_input(it.runner, TABLE, RP_INT32, data, 12), RP_INVALID,
               "input 0 (table): got int32, but the model takes float32");
  assert_fails(rp_runner_set_input(it.runner, INDICES, RP_INT32, data, 12), RP_INVALID,
               "input 1 (indices): got 12 bytes, but int32 [2] takes 8");
  assert_fails(rp_runner_set_strings(it.runner, TABLE, NULL, 0), RP_INVALID, "got strings");
  assert_gathers(it.runner);
  assert_ok(rp_runner_set_input(it.runner, INDICES, RP_INT32, data, 8));
  assert_fails(rp_runner_invoke(it.runner), RP_INVALID, "node 0 (GATHER): index 5");
  assert_gathers(it.runner);
  close_model(&it);
}

TEST(a_runner_works_after_a_wrong_shape) {
  const opened it = open_model(gather_model(RP_FLOAT32), NULL);
  static const rp_shape shapes[] = {
      {-2, {0}}, {RP_MAX_RANK + 1, {0}}, {1, {-1}}, {2, {1 << 16, 1 << 16}}};
  for (int i = 0; i < 4; i++) {
    assert_int_not_equal(rp_runner_resize(it.runner, TABLE, &shapes[i]), RP_OK);
    assert_contains(rp_error_message(), "input 0 (table): ");
    assert_gathers(it.runner);
  }
  assert_ok(rp_runner_resize(it.runner, TABLE, &(rp_shape){0}));
  assert_fails(rp_runner_prepare(it.runner), RP_INVALID, "node 0 (GATHER)");
  assert_ok(rp_runner_resize(it.runner, TABLE, &(rp_shape){1, {3}}));
  assert_gathers(it.runner);
  close_model(&it);
}

TEST(a_resize_clears_its_input_and_keeps_the_others_and_the_views) {
  const opened it = open_model(gather_model(RP_FLOAT32), NULL);
  const rp_tensor *output = rp_runner_output(it.runner, 0);
  assert_gathers(it.runner);
  assert_ok(rp_runner_resize(it.runner, INDICES, &(rp_shape){2, {1, 3}}));
  assert_ok(rp_runner_prepare(it.runner));
  assert_ptr_equal(rp_runner_output(it.runner, 0), output);
  assert_int_equal(output->shape.rank, 2);
  ((int32_t *)rp_runner_input(it.runner, INDICES)->data)[2] = 1;
  assert_ok(rp_runner_invoke(it.runner));
  assert_memory_equal(output->data, ((float[]){10, 10, 20}), 3 * sizeof(float));
  close_model(&it);
}

TEST(strings_go_in_and_out) {
  const opened it = open_model(gather_model(RP_STRING), NULL);
  const rp_string items[] = {{"a\0b", 3}, {NULL, 0}, {"cd", 2}, {NULL, 1}};
  assert_fails(rp_runner_set_strings(it.runner, TABLE, items, 2), RP_INVALID, "got 2 strings");
  assert_fails(rp_runner_set_strings(it.runner, TABLE, items + 1, 3), RP_INVALID,
               "string 2 is NULL");
  assert_fails(rp_runner_set_input(it.runner, TABLE, RP_STRING, "not a block", 11), RP_INVALID,
               "input 0 (table): ");
  assert_ok(rp_runner_set_strings(it.runner, TABLE, items, 3));
  assert_ok(rp_runner_set_input(it.runner, INDICES, RP_INT32, (int32_t[]){1, 0}, 8));
  assert_ok(rp_runner_invoke(it.runner));
  const rp_tensor *output = rp_runner_output(it.runner, 0);
  assert_int_equal(rp_tensor_string(output, 0).size, 0);
  assert_int_equal(rp_tensor_string(output, 1).size, 3);
  assert_memory_equal(rp_tensor_string(output, 1).data, "a\0b", 3);
  close_model(&it);
}

static void count_calls(const rp_node_time *time, void *user) { *(uint64_t *)user += time->calls; }

TEST(options_may_be_shorter_or_longer) {
  uint64_t calls = 0;
  const rp_options all = {.size = offsetof(rp_options, profile), .threads = 2, .profile = true};
  const bytes older = copy_bytes(&all, all.size);
  opened it = open_model(gather_model(RP_FLOAT32), (const rp_options *)older.data);
  free(older.data);
  assert_fails(rp_runner_profile(it.runner, count_calls, &calls), RP_INVALID,
               "without the profile");
  close_model(&it);

  struct {
    rp_options known;
    size_t added;
  } newer = {.known = {.size = sizeof newer, .profile = true}};
  it = open_model(gather_model(RP_FLOAT32), &newer.known);
  assert_gathers(it.runner);
  assert_gathers(it.runner);
  assert_ok(rp_runner_profile(it.runner, count_calls, &calls));
  assert_int_equal(calls, 2);
  newer.added = 1;
  rp_interpreter *other;
  assert_fails(rp_interpreter_create(it.model, &newer.known, &other), RP_UNSUPPORTED,
               "newer Redpoll");
  close_model(&it);
}

TEST(wrong_options_are_named) {
  static const struct {
    rp_options options;
    const char *message;
  } cases[] = {{{.size = 0}, "size is 0"},
               {{.size = sizeof(rp_options), .threads = -1}, "threads is -1"},
               {{.size = sizeof(rp_options), .threads = 257}, "threads is 257"},
               {{.size = sizeof(rp_options), .op_count = 1}, "ops is NULL"}};
  for (int i = 0; i < 4; i++) {
    opened it;
    assert_fails(try_to_open(gather_model(RP_FLOAT32), &cases[i].options, &it), RP_INVALID,
                 cases[i].message);
    assert_null(it.interpreter);
    close_model(&it);
  }
}

TEST(redpoll_isa_caps_the_isa_or_is_refused) {
  set_variable("REDPOLL_ISA", "portable");
  const opened it = open_model(gather_model(RP_FLOAT32), NULL);
  set_variable("REDPOLL_ISA", "sse9");
  rp_interpreter *other;
  const rp_status status = rp_interpreter_create(it.model, NULL, &other);
  set_variable("REDPOLL_ISA", NULL);
  assert_fails(status, RP_INVALID, "REDPOLL_ISA is \"sse9\"");
  assert_string_equal(rp_interpreter_isa(it.interpreter), "portable");
  close_model(&it);
}

enum { PIXELS = 64, CLASSES = 10 };

typedef struct reading {
  rp_interpreter *interpreter;
  rp_status status;
  int8_t scores[CLASSES];
} reading;

static void read_stripes(reading *job) {
  int8_t picture[PIXELS];
  for (int i = 0; i < PIXELS; i++) picture[i] = (int8_t)(i % 7 * 40 - 128);
  rp_runner *runner;
  job->status = rp_interpreter_runner(job->interpreter, NULL, &runner);
  if (job->status == RP_OK) job->status = rp_runner_set_input(runner, 0, RP_INT8, picture, PIXELS);
  if (job->status == RP_OK) job->status = rp_runner_invoke(runner);
  if (job->status == RP_OK) memcpy(job->scores, rp_runner_output(runner, 0)->data, CLASSES);
  rp_interpreter_destroy(job->interpreter);
}

static reading start_reading(rp_model *model) {
  reading job = {0};
  assert_ok(rp_interpreter_create(model, NULL, &job.interpreter));
  return job;
}

static void assert_same_reading(const reading *got, const reading *want) {
  assert_int_equal(got->status, RP_OK);
  assert_int_equal(want->status, RP_OK);
  assert_memory_equal(got->scores, want->scores, CLASSES);
}

TEST(a_buffer_may_start_at_any_address) {
  const bytes file = read_file(DEMO_MODEL);
  uint8_t *memory = malloc(file.size + 8);
  REQUIRE(memory, "out of memory");
  reading jobs[8];
  for (int shift = 0; shift < 8; shift++) {
    rp_model *model;
    assert_ok(
        rp_model_from_buffer(memcpy(memory + shift, file.data, file.size), file.size, &model));
    jobs[shift] = start_reading(model);
    rp_model_release(model);
    read_stripes(&jobs[shift]);
    assert_same_reading(&jobs[shift], &jobs[0]);
  }
  free(memory);
  free(file.data);
}

/* By arithmetic, since fegetround may ask the x87 unit alone. */
static bool rounds_up_and_keeps_subnormals(void) {
  volatile float one = 1, least = FLT_MIN;
  volatile float sum = one + least, half = least / 2;
  return sum > one && half * 2 == least;
}

TEST(the_callers_floating_point_mode_is_kept_and_changes_no_result) {
  rp_model *model;
  assert_ok(rp_model_open(DEMO_MODEL, &model));
  reading upward = start_reading(model), usual = start_reading(model);
  rp_model_release(model);
  const opened failing = open_model(gather_model(RP_FLOAT32), NULL);
  assert_ok(rp_runner_set_input(failing.runner, INDICES, RP_INT32, (int32_t[]){9, 9}, 8));
  assert_false(rounds_up_and_keeps_subnormals());

  fesetround(FE_UPWARD);
  read_stripes(&upward);
  const rp_status status = rp_runner_invoke(failing.runner);
  const bool is_kept = rounds_up_and_keeps_subnormals();
  fesetround(FE_TONEAREST);

  assert_true(is_kept);
  assert_int_equal(status, RP_INVALID);
  read_stripes(&usual);
  assert_same_reading(&upward, &usual);
  close_model(&failing);
}

int main(void) { return run_tests(); }
