#include "api/handles.h"
#include "gpu/backend.h"
#include "gpu/device_buffer.h"
#include "graph/shape.h"
#include "graph/string_block.h"
#include "runtime/bound_memory.h"
#include "runtime/sequence.h"

static rp_value *listed_value(const rp_runner *runner, rp_tensor_list list, int index) {
  return index >= 0 && index < list.count ? &runner->plan->graph.values[list.numbers[index]] : NULL;
}

static rp_block_pool *blocks_of(const rp_runner *runner) {
  return &runner->interpreter->runtime.environment.blocks;
}

int rp_runner_input_count(const rp_runner *runner) { return runner ? runner->inputs.count : 0; }

int rp_runner_output_count(const rp_runner *runner) { return runner ? runner->outputs.count : 0; }

const rp_tensor *rp_runner_input(const rp_runner *runner, int index) {
  return runner ? (const rp_tensor *)listed_value(runner, runner->inputs, index) : NULL;
}

const rp_tensor *rp_runner_output(const rp_runner *runner, int index) {
  return runner ? (const rp_tensor *)listed_value(runner, runner->outputs, index) : NULL;
}

const char *rp_runner_input_name(const rp_runner *runner, int index) {
  const rp_tensor *input = rp_runner_input(runner, index);
  if (!input) return NULL;
  return runner->signature ? runner->signature->input_names[index] : input->name;
}

const char *rp_runner_output_name(const rp_runner *runner, int index) {
  const rp_tensor *output = rp_runner_output(runner, index);
  if (!output) return NULL;
  return runner->signature ? runner->signature->output_names[index] : output->name;
}

/* Finds the input and then does rp_enter. Success must be followed by leave_input. */
static rp_status enter_input(rp_runner *runner, int index, rp_value **input) {
  RP_CHECK(runner, "the runner is NULL");
  *input = listed_value(runner, runner->inputs, index);
  RP_CHECK(*input, "there is no input %d; the model has %d", index, runner->inputs.count);
  return rp_enter(runner->interpreter);
}

static rp_status leave_input(const rp_runner *runner, int index, rp_status status) {
  if (status != RP_OK)
    rp_error_prefix("input %d (%.80s): ", index, rp_runner_input_name(runner, index));
  return rp_leave(runner->interpreter, status);
}

static rp_status resize(rp_runner *runner, rp_value *input, const rp_shape *shape) {
  RP_TRY(rp_shape_check(shape));
  RP_TRY(rp_check_rank(shape->rank, &runner->interpreter->model->def.limits));
  if (rp_shape_equal(&input->view.shape, shape)) return RP_OK;
  /* Made aside, so that a failure leaves the input as it was. */
  rp_value resized = *input;
  resized.block = NULL;
  rp_value_set_shape(&resized, shape);
  RP_TRY(rp_plan_initialize_value(runner->plan, &resized));
  rp_plan_discard(runner->plan);
  rp_value_clear(input);
  *input = resized;
  rp_block_pool_trim(blocks_of(runner));
  return RP_OK;
}

rp_status rp_runner_resize(rp_runner *runner, int index, const rp_shape *shape) {
  RP_NEED(shape);
  rp_value *input;
  RP_TRY(enter_input(runner, index, &input));
  return leave_input(runner, index, resize(runner, input, shape));
}

static rp_status copy_into(rp_runner *runner, rp_value *input, rp_type type, const void *data,
                           size_t bytes) {
  const rp_tensor *view = &input->view;
  RP_CHECK(type == view->type, "got %s, but the model takes %s", rp_type_name(type),
           rp_type_name(view->type));
  RP_CHECK(data || bytes == 0, "the data is NULL");
  RP_CHECK(!input->device_buffer, "it is bound to a device buffer, so write that");
  if (type == RP_STRING) {
    RP_TRY(rp_string_block_check(data, bytes, rp_shape_count(&view->shape)));
    if (bytes == 0 || data == view->data) return RP_OK;
    const rp_value source = {.view = {.data = (void *)data, .bytes = bytes}};
    return rp_value_take_data(input, blocks_of(runner), &source);
  }
  RP_CHECK(bytes == view->bytes, "got %zu bytes, but %s %s takes %zu", bytes, rp_type_name(type),
           RP_SHAPE_TEXT(&view->shape), view->bytes);
  if (bytes) memmove(view->data, data, bytes);
  return RP_OK;
}

rp_status rp_runner_set_input(rp_runner *runner, int index, rp_type type, const void *data,
                              size_t bytes) {
  rp_value *input;
  RP_TRY(enter_input(runner, index, &input));
  return leave_input(runner, index, copy_into(runner, input, type, data, bytes));
}

static rp_status copy_strings_into(rp_runner *runner, rp_value *input, const rp_string *items,
                                   size_t count) {
  const rp_tensor *view = &input->view;
  RP_CHECK(view->type == RP_STRING, "got strings, but the model takes %s",
           rp_type_name(view->type));
  RP_CHECK(count == rp_shape_count(&view->shape), "got %zu strings for shape %s", count,
           RP_SHAPE_TEXT(&view->shape));
  for (size_t i = 0; i < count; i++)
    RP_CHECK(items && (items[i].data || items[i].size == 0), "string %zu is NULL", i);
  return rp_value_write_strings(input, blocks_of(runner), items);
}

rp_status rp_runner_set_strings(rp_runner *runner, int index, const rp_string *items,
                                size_t count) {
  rp_value *input;
  RP_TRY(enter_input(runner, index, &input));
  return leave_input(runner, index, copy_strings_into(runner, input, items, count));
}

static rp_status set_length(rp_plan *plan, const rp_value *input, size_t length) {
  RP_CHECK(length <= rp_sequence_positions(&input->view), "the length %zu is beyond its shape %s",
           length, RP_SHAPE_TEXT(&input->view.shape));
  plan->sequence = input;
  plan->sequence_length = length;
  return RP_OK;
}

rp_status rp_runner_set_length(rp_runner *runner, int index, size_t length) {
  rp_value *input;
  RP_TRY(enter_input(runner, index, &input));
  return leave_input(runner, index, set_length(runner->plan, input, length));
}

rp_status rp_runner_drop_output(rp_runner *runner, int index) {
  RP_NEED(runner);
  rp_value *output = listed_value(runner, runner->outputs, index);
  RP_CHECK(output, "there is no output %d; the model has %d", index, runner->outputs.count);
  RP_CHECK(!output->bound.data && !output->device_buffer, "output %d is bound", index);
  RP_TRY(rp_enter(runner->interpreter));
  rp_plan_discard(runner->plan);
  output->is_output = output->is_kept = false;
  return rp_leave(runner->interpreter, RP_OK);
}

static rp_status find_value(const rp_runner *runner, int number, rp_value **value) {
  RP_CHECK(runner, "the runner is NULL");
  const rp_graph *graph = &runner->plan->graph;
  const int count = runner->interpreter->model->def.subgraphs[graph->subgraph].tensor_count;
  RP_CHECK(number >= 0 && number < count, "there is no tensor %d; the subgraph has %d", number,
           count);
  *value = &graph->values[number];
  return RP_OK;
}

/* It is made aside, so that a failure leaves the input as it was. */
static rp_status give_own_memory(rp_plan *plan, rp_value *value) {
  if (!value->is_input || value->block) return RP_OK;
  rp_value own = *value;
  RP_TRY(rp_plan_initialize_value(plan, &own));
  *value = own;
  return RP_OK;
}

static rp_status bind(rp_plan *plan, rp_value *value, void *data, size_t bytes) {
  const size_t alignment = RP_CLAMP(rp_type_bits(value->view.type) / 8, 1, sizeof(double));
  RP_SUPPORT(rp_type_bits(value->view.type) && !value->def->is_variable &&
                 (value->is_input || !value->def->view.is_constant),
             "a constant, a variable, or a type without a fixed size cannot be bound");
  RP_CHECK(!data || !value->device_buffer, "it is bound to a device buffer");
  RP_CHECK((uintptr_t)data % alignment == 0, "the memory is not aligned to %zu bytes", alignment);
  if (data && plan->is_built && value->bound.data && !value->view.is_constant &&
      bytes >= value->view.bytes) {
    if (rp_lies_in_bound_memory(value)) value->view.data = data;
    plan->is_rebound |= data != value->bound.data;
    value->bound.data = data;
    value->bound.bytes = bytes;
    return RP_OK;
  }
  rp_plan_discard(plan);
  if (value->is_input && data && bytes >= value->view.bytes) {
    /* Its own memory goes at once: every signature has some for the same large caches. */
    rp_value_clear(value);
    value->view.data = data;
    rp_block_pool_trim(&plan->runtime->environment.blocks);
  } else {
    RP_TRY(give_own_memory(plan, value));
  }
  value->bound = (struct rp_bound_memory){data, bytes, false};
  value->is_kept |= !value->is_input;
  return RP_OK;
}

rp_status rp_runner_bind(rp_runner *runner, int number, void *data, size_t bytes) {
  rp_value *value;
  RP_TRY(find_value(runner, number, &value));
  RP_TRY(rp_enter(runner->interpreter));
  const rp_status status = bind(runner->plan, value, data, bytes);
  if (status != RP_OK) rp_error_prefix("tensor %d (%.80s): ", number, value->view.name);
  return rp_leave(runner->interpreter, status);
}

/* What is kept only as an input of the last node would have to come down in every call. */
static void release_inner_tensors(const rp_plan *plan) {
  for (int i = 0; !plan->runtime->keeps_tensors && i < plan->opened.value_count; i++) {
    rp_value *value = &plan->opened.values[i];
    value->is_kept &= value->is_output || value->bound.data;
  }
}

static rp_status bind_device(rp_plan *plan, rp_value *value, rp_device_buffer *buffer) {
  if (buffer == value->device_buffer) return RP_OK;
  if (buffer) {
    RP_SUPPORT((value->is_input || value->is_output) && rp_type_bits(value->view.type) &&
                   !value->def->is_variable,
               "only an input or an output of a type with a fixed size can stay on a device");
    RP_CHECK(!value->bound.data, "it is bound to the host's memory");
    RP_CHECK(buffer->device == rp_device_of(plan->runtime->backend),
             "the buffer is another interpreter's");
    atomic_fetch_add(&buffer->references, 1);
  }
  rp_plan_discard(plan);
  if (!buffer) RP_TRY(give_own_memory(plan, value));
  if (buffer && value->is_input) {
    rp_value_clear(value);
    rp_block_pool_trim(&plan->runtime->environment.blocks);
  }
  rp_device_buffer_release(value->device_buffer);
  value->device_buffer = buffer;
  if (buffer && value->is_output) release_inner_tensors(plan);
  return RP_OK;
}

rp_status rp_runner_bind_device(rp_runner *runner, int number, rp_device_buffer *buffer) {
  rp_value *value;
  RP_TRY(find_value(runner, number, &value));
  RP_TRY(rp_enter(runner->interpreter));
  const rp_status status = bind_device(runner->plan, value, buffer);
  if (status != RP_OK) rp_error_prefix("tensor %d (%.80s): ", number, value->view.name);
  return rp_leave(runner->interpreter, status);
}

rp_runner_details rp_runner_describe(const rp_runner *runner) {
  const rp_plan *plan = runner->plan;
  return (rp_runner_details){plan->graph.subgraph, runner->inputs, runner->outputs, plan->is_built};
}

void rp_runner_keep_tensor(rp_runner *runner, int number) {
  rp_value *value = &runner->plan->graph.values[number];
  if (value->is_kept || value->state == RP_VALUE_MUTABLE || value->constancy == RP_FIXED_FOR_MODEL)
    return;
  if (runner->plan->is_built) rp_plan_discard(runner->plan);
  value->is_kept = true;
}

void rp_runner_reset_variables(rp_runner *runner) {
  if (!runner || rp_enter(runner->interpreter) != RP_OK) return;
  rp_plan_reset_variables(runner->plan);
  rp_leave(runner->interpreter, RP_OK);
}

rp_status rp_runner_shape(const rp_runner *runner, int number, rp_shape *shape) {
  RP_NEED(shape);
  rp_value *value;
  RP_TRY(find_value(runner, number, &value));
  *shape = value->view.shape;
  return RP_OK;
}

rp_status rp_runner_tensor(const rp_runner *runner, int number, const rp_tensor **tensor) {
  RP_NEED(tensor);
  rp_value *value;
  RP_TRY(find_value(runner, number, &value));
  RP_CHECK(rp_value_is_readable(value),
           "tensor %d (%.80s) is fused away or overwritten; set keep_tensors to read it", number,
           value->view.name);
  RP_CHECK(!value->device_buffer, "tensor %d (%.80s) is bound to a device buffer, so read that",
           number, value->view.name);
  *tensor = &value->view;
  return RP_OK;
}
