/* Inputs that are given as they are. */
#include <math.h>

#include "tasks/elements.h"
#include "tasks/inputs/inputs.h"

static bool fits(const rp_shape *shape, const rp_shape *signature) {
  for (int axis = 0; shape->rank == signature->rank && axis < shape->rank; axis++) {
    const int32_t fixed = signature->dims[axis];
    if (fixed != RP_UNKNOWN && fixed != shape->dims[axis]) return false;
  }
  return shape->rank == signature->rank;
}

/* The given shape, with the batch axis if only that is missing. */
static rp_status choose_shape(const rp_port *port, const rp_shape *given, rp_shape *shape) {
  RP_CHECK(given && given->rank >= 0 && given->rank <= RP_MAX_RANK,
           "the shape is NULL or has a wrong rank");
  *shape = *given;
  if (given->rank + 1 == port->signature.rank) {
    *shape = (rp_shape){.rank = given->rank + 1, .dims = {1}};
    memcpy(shape->dims + 1, given->dims, (size_t)given->rank * sizeof *given->dims);
  }
  RP_CHECK(fits(shape, &port->signature), "it has shape %s, but input \"%s\" takes %s",
           RP_SHAPE_STRING(given), port->name, RP_SHAPE_STRING(&port->signature));
  return RP_OK;
}

/* Floats are real values, which are quantised if need be. Integers are taken as they are stored. */
static rp_status convert(rp_task *task, const rp_tensor *given, const rp_port *port) {
  const rp_tensor *input = port->tensor;
  RP_CHECK(rp_holds_plain_numbers(given->type) && rp_holds_plain_numbers(input->type),
           "it holds %s, but input \"%s\" takes %s", rp_type_name(given->type), port->name,
           rp_type_name(input->type));
  const bool takes_reals = rp_is_floating(input->type),
             quantizes = rp_is_floating(given->type) && !takes_reals && input->scale > 0;
  double least, most;
  rp_stored_range(input->type, &least, &most);
  if (quantizes) rp_note(&task->settings, "quantising the floats for input \"%s\"", port->name);
  for (size_t i = 0, count = rp_shape_count(&input->shape); i < count; i++) {
    const double value = rp_value_at(given, i);
    const bool is_held =
        value == floor(value) && value >= least && value <= most && fabs(value) < 0x1p53;
    RP_CHECK(quantizes ? !isnan(value) : takes_reals || is_held,
             "element %zu is %g, but input \"%s\" takes %s", i, value, port->name,
             rp_type_name(input->type));
    (quantizes ? rp_store_value : rp_store_number)(input, i, value);
  }
  return RP_OK;
}

rp_status rp_task_set_tensor(rp_task *task, int input, rp_type type, const rp_shape *shape,
                             const void *data) {
  RP_TRY(rp_enter_input(task, input));
  RP_CHECK(!task->is_bundle, "a bundle takes a picture, and no tensor");
  const rp_port *port = &task->network->inputs[input];
  rp_tensor given = {.type = type, .data = (void *)data};
  RP_TRY(choose_shape(port, shape, &given.shape));
  RP_TRY(rp_shape_input(task->network, input, &given.shape));
  const size_t count = rp_shape_count(&given.shape);
  RP_CHECK(data || !count, "the data is NULL");
  rp_forget_sound(&task->inputs[input]);
  task->inputs[input].given = RP_MEDIUM_TENSOR;
  task->inputs[input].is_set = true;
  if (task->frame.input == input) task->frame.input = -1;
  if (type != port->tensor->type) return convert(task, &given, port);
  return type == RP_STRING
             ? rp_runner_set_strings(task->network->runner, input, data, count)
             : rp_runner_set_input(task->network->runner, input, type, data, port->tensor->bytes);
}
