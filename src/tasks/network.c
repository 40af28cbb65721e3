#include "tasks/network.h"

#include "tasks/elements.h"
#include "text/text_file.h"

/* False if the model lacks the signature. */
static bool find_signature(const rp_model *model, const char *name, rp_stored_signature *found) {
  const rp_stored_graph graph = rp_graph_at(model, 0);
  *found = (rp_stored_signature){sizeof *found, .inputs = graph.inputs, .outputs = graph.outputs};
  for (int i = 0; name && i < rp_model_signature_count(model); i++) {
    if (strcmp(name, rp_model_signature_name(model, i)) == 0)
      return rp_model_signature(model, i, found) == RP_OK;
  }
  return !name;
}

/* Metadata lists the main graph's tensors in their order, which a signature need not keep. */
static rp_tensor_metadata describe(const rp_network *self, int number, bool is_output,
                                   const char *locale) {
  const rp_stored_graph graph = rp_graph_at(self->model, 0);
  const rp_tensor_list list = is_output ? graph.outputs : graph.inputs;
  for (int position = 0; self->subgraph == 0 && position < list.count; position++) {
    if (list.numbers[position] == number)
      return rp_describe_tensor(self->metadata, position, is_output, locale);
  }
  return (rp_tensor_metadata){0};
}

static void read_ports(rp_network *self, rp_tensor_list list, bool is_output, const char *locale) {
  for (int i = 0; i < list.count; i++) {
    const rp_stored_tensor stored = rp_tensor_at(self->model, self->subgraph, list.numbers[i]);
    (is_output ? self->outputs : self->inputs)[i] = (rp_port){
        .number = list.numbers[i],
        .name = (is_output ? rp_runner_output_name : rp_runner_input_name)(self->runner, i),
        .tensor = (is_output ? rp_runner_output : rp_runner_input)(self->runner, i),
        .shape = stored.view->shape,
        .signature = stored.shape_signature,
        .metadata = describe(self, list.numbers[i], is_output, locale)};
  }
}

/* The end of a large file is mapped, so what was read from it may be another model's. */
static rp_status if_file_is_unchanged(const rp_network *self, rp_status status) {
  RP_TRY(rp_blame(RP_CAUSE_MODEL,
                  rp_model_check_file(self->model, rp_model_contents(self->model).data)));
  return status;
}

static rp_status read_description(rp_network *self, const rp_stored_signature *signature,
                                  rp_settings *settings, rp_arena *arena) {
  rp_string entry = rp_model_metadata(self->model, "TFLITE_METADATA");
  if (entry.data) RP_HAVE(entry.data = rp_copy_text(arena, entry));
  self->metadata = rp_open_metadata(entry, &self->is_damaged);
  for (;;) {
    read_ports(self, signature->inputs, false, NULL);
    read_ports(self, signature->outputs, true, settings->given.locale);
    if (!self->is_damaged) break;
    rp_note(settings, "the model's metadata is damaged; ignoring it");
    self->metadata = rp_open_metadata((rp_string){0}, &self->is_damaged);
  }
  const rp_status status = rp_zip_open(arena, rp_model_contents(self->model), &self->files);
  if (status == RP_INVALID)
    rp_note(settings, "the model's packed files are damaged; ignoring them");
  return if_file_is_unchanged(self, status == RP_INVALID ? RP_OK : status);
}

rp_status rp_network_open(rp_network *self, rp_settings *settings, rp_arena *arena) {
  const rp_task_options *given = &settings->given;
  RP_TRY(rp_blame(RP_CAUSE_OPTION,
                  rp_interpreter_create(self->model, given->interpreter, &self->interpreter)));
  rp_stored_signature signature;
  const bool is_found = find_signature(self->model, given->signature, &signature);
  RP_TRY(rp_blame(is_found ? RP_CAUSE_MODEL : RP_CAUSE_OPTION,
                  rp_interpreter_runner(self->interpreter, given->signature, &self->runner)));
  self->subgraph = signature.subgraph;
  RP_HAVE(self->inputs = rp_arena_take(arena, (size_t)signature.inputs.count, sizeof(rp_port)));
  RP_HAVE(self->outputs = rp_arena_take(arena, (size_t)signature.outputs.count, sizeof(rp_port)));
  self->input_count = signature.inputs.count;
  self->output_count = signature.outputs.count;
  return read_description(self, &signature, settings, arena);
}

void rp_network_close(rp_network *self) {
  rp_interpreter_destroy(self->interpreter);
  rp_model_release(self->model);
}

rp_status rp_read_packed_file(rp_network *self, const char *name, rp_arena *arena,
                              rp_string *contents) {
  const rp_zip_member *member = rp_zip_find(&self->files, name);
  RP_CHECK(member, "the model's metadata names %s, which is not among its packed files", name);
  RP_SUPPORT(member->size <= RP_MOST_TEXT_BYTES, "%s has %llu bytes, and the limit is %d", name,
             (unsigned long long)member->size, RP_MOST_TEXT_BYTES);
  rp_status status = rp_zip_read(&self->files, member, arena, contents);
  if (status == RP_OK) RP_HAVE(contents->data = rp_copy_text(arena, *contents));
  return if_file_is_unchanged(self, status);
}

const char *rp_producer_of(const rp_network *self, const rp_port *output) {
  int result;
  return rp_find_producer(self->model, self->subgraph, output->number, &result).op;
}

const rp_port *rp_output_with(const rp_network *self, size_t count, int skipped) {
  for (const rp_port *each = self->outputs; each < self->outputs + self->output_count; each++) {
    if (rp_shape_count(&each->shape) == count && rp_holds_plain_numbers(each->tensor->type) &&
        skipped-- == 0)
      return each;
  }
  return NULL;
}
