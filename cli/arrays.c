/* Inputs from .npy and .npz files. */
#include "inputs.h"
#include "npy.h"

static exit_code set_array(session *opened, int input, const npy_array *array, rp_arena *memory) {
  const size_t count = array->type == RP_STRING ? rp_shape_count(&array->shape) : 0;
  rp_string *items = rp_arena_take(memory, count, sizeof *items);
  if (!items) return check(RP_OUT_OF_MEMORY, BAD_INPUT);
  for (size_t i = 0; i < count; i++) {
    items[i] = (rp_string){array->data + i * array->width, array->width};
    while (items[i].size > 0 && items[i].data[items[i].size - 1] == '\0') items[i].size--;
  }
  const exit_code code =
      check_task(rp_task_set_tensor(opened->task, input, array->type, &array->shape,
                                    count ? (void *)items : array->data),
                 opened->sources[input].path);
  const rp_port *port = &opened->network->inputs[input];
  if (code != BAD_INPUT || !array->shape.rank || !strstr(rp_error_message(), "it has shape"))
    return code;
  char list[RP_SHAPE_STRING_BYTES] = "";
  for (int axis = array->shape.rank + 1 == port->shape.rank ? -1 : 0; axis < array->shape.rank;
       axis++)
    snprintf(list + strlen(list), sizeof list - strlen(list), ",%d",
             axis < 0 ? 1 : array->shape.dims[axis]);
  return FAIL(
      code,
      "if the model is meant to run on that shape, add --input_layer %s --input_layer_shape %s",
      port->name, list + 1);
}

static rp_status read_member(rp_string *bytes, const char *input, int position, rp_arena *memory) {
  rp_zip arrays;
  RP_TRY(rp_zip_open(memory, *bytes, &arrays));
  RP_CHECK(arrays.count && arrays.members, "it is a zip archive that is cut short");
  /* Unlike a model's, a user's own array of zeros may well be packed a thousand to one. */
  arrays.allowance = MOST_FILE_BYTES;
  char name[RP_PATH_BYTES];
  snprintf(name, sizeof name, "%s.npy", input);
  const rp_zip_member *member = rp_zip_find(&arrays, name);
  snprintf(name, sizeof name, "arr_%d.npy", position);
  if (!member)
    member = position < 0 && arrays.count == 1 ? arrays.members : rp_zip_find(&arrays, name);
  if (member) return rp_zip_read(&arrays, member, memory, bytes);
  rp_error_set("it has no array named \"%s\", like the input; it has", input);
  for (size_t i = 0; i < RP_MIN(arrays.count, 20); i++)
    rp_error_append("%s %s", i ? "," : "", arrays.members[i].name);
  return RP_INVALID;
}

exit_code load_array(session *opened, int input, rp_string bytes) {
  const input_source *source = &opened->sources[input];
  rp_arena memory = {0};
  npy_array array = {0};
  rp_status status = rp_starts_with(bytes, "PK")
                         ? read_member(&bytes, opened->network->inputs[input].name,
                                       source->shared_position, &memory)
                         : RP_OK;
  if (status != RP_OK) rp_error_prefix("%s: ", source->path);
  if (status == RP_OK) status = npy_decode(source->path, bytes, &array);
  const exit_code code =
      status == RP_OK ? set_array(opened, input, &array, &memory) : check(status, BAD_INPUT);
  rp_free(array.data);
  rp_arena_release(&memory);
  return code;
}
