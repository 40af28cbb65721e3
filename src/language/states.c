#include "language/states.h"

#include "tasks/elements.h"
#include "text/text_file.h"

enum { PREFILL, DECODE };

static bool is_named(rp_string name, const char *text) {
  return name.size == strlen(text) && rp_starts_with(name, text);
}

static const rp_state_buffer *find_entry(const rp_llm_metadata *metadata,
                                         const char *decode_input) {
  const rp_state_buffer *entries = metadata->states.items;
  for (size_t i = 0; i < metadata->states.count; i++) {
    if (is_named(entries[i].input_names[DECODE], decode_input)) return &entries[i];
  }
  return NULL;
}

static int find_name(const char *const *names, int count, rp_string wanted) {
  while (count-- > 0 && !is_named(wanted, names[count])) {
  }
  return count;
}

static bool is_named_as_cache(const char *name) {
  const rp_string text = rp_string_from(name);
  return rp_starts_with(text, "kv_cache_k_") || rp_starts_with(text, "kv_cache_v_") ||
         rp_starts_with(text, "k_cache_") || rp_starts_with(text, "v_cache_");
}

/* Without metadata, keys and values are known by their names, and a ring by being shorter than the
 * mask. */
static bool looks_global(const char *name, const rp_tensor *view, size_t capacity) {
  bool has_all_slots = capacity == 0;
  for (int axis = 0; axis < view->shape.rank; axis++)
    has_all_slots |= (size_t)view->shape.dims[axis] == capacity;
  return has_all_slots && is_named_as_cache(name);
}

static rp_status write_state(const rp_llm_state *state, void *data) {
  if (state->buffer)
    return rp_device_buffer_write(state->buffer,
                                  &(rp_address){sizeof(rp_address), RP_DEVICE_HOST, data, 0},
                                  state->view.bytes);
  if (data != state->view.data) memcpy(state->view.data, data, state->view.bytes);
  return RP_OK;
}

static rp_status fill(const rp_llm_states *states, const rp_llm_state *state) {
  if (!states->fill) memset(state->view.data, 0, state->view.bytes);
  for (size_t i = 0; states->fill && i < rp_shape_count(&state->view.shape); i++)
    rp_store_number(&state->view, i, (double)states->fill);
  return write_state(state, state->view.data);
}

rp_status rp_create_states(rp_arena *arena, rp_interpreter *interpreter,
                           const rp_llm_metadata *metadata, const rp_llm_signature *decode,
                           rp_llm_states *states) {
  const rp_stored_signature *stored = &decode->stored;
  *states =
      (rp_llm_states){rp_arena_take(arena, (size_t)stored->inputs.count, sizeof(rp_llm_state)), 0,
                      metadata->cache_fill, !decode->ring};
  RP_HAVE(states->all);
  for (int i = 0; i < stored->inputs.count; i++) {
    const char *name = stored->input_names[i];
    if (rp_port_named(name) != RP_LLM_PORTS) continue;
    const rp_state_buffer *entry = find_entry(metadata, name);
    const rp_tensor *view = rp_runner_input(decode->runner, i);
    RP_SUPPORT(find_name(stored->output_names, stored->outputs.count,
                         entry ? entry->output_names[DECODE] : rp_string_from(name)) >= 0,
               "Redpoll does not know its input \"%.80s\", which no output updates; a split cache "
               "for an NPU has such inputs",
               name);
    RP_SUPPORT(rp_holds_plain_numbers(view->type), "its state \"%.80s\" has the type %s", name,
               rp_type_name(view->type));
    rp_llm_state *state = &states->all[states->count];
    *state = (rp_llm_state){
        name, *view,
        .is_global = entry ? entry->is_global : looks_global(name, view, decode->capacity)};
    state->view.data = NULL;
    states->count++;
    states->can_rewind &= state->is_global;
    if (rp_interpreter_device(interpreter) && (state->is_global || is_named_as_cache(name)))
      RP_TRY(rp_device_buffer_create(interpreter, view->bytes, &state->buffer));
    if (!state->buffer || !state->is_global || states->fill)
      RP_HAVE(state->view.data = rp_allocate_untouched(view->bytes));
    if (states->fill) RP_TRY(fill(states, state));
  }
  return RP_OK;
}

static rp_status bind_tensor(const rp_llm_state *state, rp_runner *runner, int number) {
  return state->buffer ? rp_runner_bind_device(runner, number, state->buffer)
                       : rp_runner_bind(runner, number, state->view.data, state->view.bytes);
}

static rp_status bind_state(const rp_llm_state *state, const rp_llm_signature *signature, int input,
                            int output) {
  const rp_tensor *view = rp_runner_input(signature->runner, input);
  RP_CHECK(view->type == state->view.type && view->bytes == state->view.bytes,
           "its state \"%.80s\" is not as decode has it", state->name);
  RP_TRY(bind_tensor(state, signature->runner, signature->stored.inputs.numbers[input]));
  return output < 0
             ? RP_OK
             : bind_tensor(state, signature->runner, signature->stored.outputs.numbers[output]);
}

rp_status rp_bind_states(const rp_llm_states *states, const rp_llm_metadata *metadata,
                         const rp_llm_signature *signature, bool is_prefill) {
  const rp_stored_signature *stored = &signature->stored;
  const int side = is_prefill ? PREFILL : DECODE;
  int unbound = stored->inputs.count;
  for (int port = 0; port < RP_LLM_PORTS; port++) unbound -= signature->inputs[port] >= 0;
  for (const rp_llm_state *state = states->all; state < states->all + states->count; state++) {
    const rp_state_buffer *entry = find_entry(metadata, state->name);
    const rp_string own = rp_string_from(state->name);
    const int input = find_name(stored->input_names, stored->inputs.count,
                                entry ? entry->input_names[side] : own);
    if (input < 0) continue;
    RP_CHECK(rp_port_named(stored->input_names[input]) == RP_LLM_PORTS,
             "its metadata takes \"%s\" for a state", stored->input_names[input]);
    RP_TRY(bind_state(state, signature, input,
                      find_name(stored->output_names, stored->outputs.count,
                                entry ? entry->output_names[side] : own)));
    unbound--;
  }
  RP_SUPPORT(unbound == 0, "it has %d inputs that Redpoll does not know", unbound);
  return RP_OK;
}

rp_status rp_clear_states(const rp_llm_states *states) {
  for (const rp_llm_state *state = states->all; state < states->all + states->count; state++) {
    if (!state->is_global) RP_TRY(fill(states, state));
  }
  return RP_OK;
}

rp_status rp_save_states(const rp_llm_states *states) {
  for (rp_llm_state *state = states->all; state < states->all + states->count; state++) {
    if (state->is_global) continue;
    if (!state->saved) RP_HAVE(state->saved = rp_allocate(state->view.bytes));
    if (state->buffer)
      RP_TRY(rp_device_buffer_read(state->buffer, state->saved, state->view.bytes));
    if (!state->buffer) memcpy(state->saved, state->view.data, state->view.bytes);
  }
  return RP_OK;
}

rp_status rp_restore_states(const rp_llm_states *states) {
  for (const rp_llm_state *state = states->all; state < states->all + states->count; state++) {
    if (state->saved) RP_TRY(write_state(state, state->saved));
  }
  return RP_OK;
}

void rp_free_states(rp_llm_states *states) {
  for (size_t i = 0; i < states->count; i++) {
    rp_free(states->all[i].view.data);
    rp_free(states->all[i].saved);
    rp_device_buffer_release(states->all[i].buffer);
  }
}
