/* Opens a bundle's models, and chooses their signatures. */
#include "api/sized_struct.h"
#include "language/network.h"
#include "tasks/elements.h"
#include "text/text_file.h"

/* For a model with dynamic shapes. */
enum { USUAL_CHUNK = 128, USUAL_CONTEXT = 4096 };

static rp_status open_model(const rp_network_source *source, const char *role, rp_model **model) {
  const rp_bundle *bundle = source->bundle;
  const rp_section *section = rp_find_section(bundle, RP_SECTION_MODEL, role);
  RP_SUPPORT(section || !rp_find_section(bundle, RP_SECTION_EMBEDDING_METADATA, NULL),
             "it holds an embedding model, which Redpoll runs only from a .tflite file");
  RP_CHECK(section, "it has no model of the type %s", role);
  RP_SUPPORT(
      !rp_find_section(bundle, RP_SECTION_WEIGHTS, role),
      "the weights of its %s model are in a section of their own, which Redpoll does not read",
      role);
  if (!rp_watched_file_maps(&bundle->file, section->bytes.data))
    return rp_model_from_buffer_within(section->bytes.data, section->bytes.size,
                                       source->options->limits, model);
  return rp_model_open_part(source->path, (size_t)(section->bytes.data - bundle->bytes.data),
                            section->bytes.size, source->options->limits, model);
}

/* The model lasts as long as the interpreter. */
static rp_status open_interpreter(const rp_network_source *source, const char *role,
                                  const rp_options *options, rp_interpreter **interpreter,
                                  const rp_model **model) {
  rp_model *opened;
  RP_TRY(open_model(source, role, &opened));
  const rp_status status = rp_interpreter_create(opened, options, interpreter);
  *model = opened;
  rp_model_release(opened);
  return status;
}

/* A signature's numbers are not checked yet, so one that is wrong has no elements. */
static rp_shape shape_of_input(const rp_model *model, int signature, rp_llm_port port) {
  rp_stored_signature stored = {.size = sizeof stored};
  rp_stored_tensor tensor = {.size = sizeof tensor};
  for (int i = 0; rp_model_signature(model, signature, &stored) == RP_OK && i < stored.inputs.count;
       i++) {
    if ((port == RP_LLM_PORTS || rp_port_named(stored.input_names[i]) == port) &&
        rp_model_tensor(model, stored.subgraph, stored.inputs.numbers[i], &tensor) == RP_OK)
      return tensor.view->shape;
  }
  return (rp_shape){1, {0}};
}

static int mask_width(const rp_model *model, int signature) {
  const rp_shape shape = shape_of_input(model, signature, RP_PORT_MASK);
  return shape.rank ? shape.dims[shape.rank - 1] : 0;
}

static bool is_named(const rp_model *model, int signature, const char *start) {
  return rp_starts_with(rp_string_from(rp_model_signature_name(model, signature)), start);
}

/* A lookup takes microseconds, so the signature for the fewest tokens serves every chunk. */
static rp_status open_embedder(const rp_network_source *source, const char *role,
                               const rp_tensor *wanted, rp_embedder *self) {
  const rp_model *model;
  RP_TRY(open_interpreter(source, role,
                          &(rp_options){sizeof(rp_options), .backend = RP_BACKEND_CPU},
                          &self->interpreter, &model));
  const char *name = NULL;
  size_t fewest = SIZE_MAX;
  for (int i = 0; i < rp_model_signature_count(model); i++) {
    const rp_shape shape = shape_of_input(model, i, RP_LLM_PORTS);
    if (rp_shape_count(&shape) < fewest) name = rp_model_signature_name(model, i);
    fewest = RP_MIN(fewest, rp_shape_count(&shape));
  }
  RP_TRY(rp_interpreter_runner(self->interpreter, name, &self->runner));
  RP_TRY(rp_runner_prepare(self->runner));
  const rp_tensor *input = rp_runner_input(self->runner, 0),
                  *output = rp_runner_output(self->runner, 0);
  RP_CHECK(rp_runner_input_count(self->runner) == 1 && input->type == RP_INT32 && input->bytes &&
               output && output->type == wanted->type && output->bytes >= wanted->bytes,
           "its %s does not make what decode takes", role);
  return RP_OK;
}

static rp_status fit_signature(const rp_network_source *source, const rp_model *model, int index,
                               rp_llm_network *network, rp_llm_signature *self) {
  const bool is_prefill = self != &network->decode;
  const int given = source->options->context_length ? source->options->context_length
                                                    : source->metadata->context_length;
  const size_t capacity = given ? (size_t)given : USUAL_CONTEXT;
  self->stored.size = sizeof self->stored;
  RP_TRY(rp_model_signature(model, index, &self->stored));
  RP_TRY(rp_interpreter_runner(network->interpreter, self->name, &self->runner));
  return rp_fit_signature(model, is_prefill, is_prefill ? RP_MIN(USUAL_CHUNK, capacity) : 1,
                          capacity, self);
}

static rp_status find_logits(rp_llm_network *self) {
  for (self->logits = rp_runner_output_count(self->decode.runner) - 1; self->logits >= 0;
       self->logits--) {
    if (strcmp(rp_runner_output_name(self->decode.runner, self->logits), "logits") != 0) continue;
    const rp_tensor *logits = rp_runner_output(self->decode.runner, self->logits);
    self->vocabulary_size = rp_shape_count(&logits->shape);
    RP_CHECK(rp_holds_plain_numbers(logits->type) && self->vocabulary_size &&
                 self->vocabulary_size <= INT32_MAX,
             "its logits are no list of numbers");
    return RP_OK;
  }
  return RP_FAIL(RP_UNSUPPORTED, "it gives no logits");
}

/* Without a mask the caches tell their length, whose axis is the second in such exports. */
static rp_status find_context_length(const rp_network_source *source, rp_llm_network *self) {
  const rp_shape *first = self->states.count ? &self->states.all->view.shape : NULL;
  self->capacity = self->decode.capacity;
  if (!self->capacity && first && first->rank == 4) self->capacity = (size_t)first->dims[1];
  RP_SUPPORT(self->capacity, "it does not tell how many positions its caches hold");
  const size_t wanted = (size_t)source->options->context_length,
               noted = (size_t)source->metadata->context_length;
  RP_CHECK(wanted <= self->capacity,
           "the context length is %zu, but the model was exported with a cache of %zu", wanted,
           self->capacity);
  self->context_length = wanted ? wanted : noted ? RP_MIN(noted, self->capacity) : self->capacity;
  return RP_OK;
}

static rp_status open_decode(rp_arena *arena, const rp_network_source *source,
                             const rp_model *model, int index, rp_llm_network *self) {
  static const char *const roles[] = {"embedder", "per_layer_embedder"};
  RP_TRY(fit_signature(source, model, index, self, &self->decode));
  RP_TRY(
      rp_create_states(arena, self->interpreter, source->metadata, &self->decode, &self->states));
  RP_TRY(rp_bind_states(&self->states, source->metadata, &self->decode, false));
  RP_TRY(find_logits(self));
  for (int i = 0; i < 2; i++) {
    const rp_tensor *wanted = rp_port_of(&self->decode, (rp_llm_port)(RP_PORT_EMBEDDINGS + i));
    if (wanted) RP_TRY(open_embedder(source, roles[i], wanted, &self->embedders[i]));
  }
  return find_context_length(source, self);
}

static rp_status open_prefill(const rp_network_source *source, const rp_model *model, int index,
                              rp_llm_network *network, rp_llm_signature *self) {
  RP_TRY(fit_signature(source, model, index, network, self));
  RP_CHECK(self->ring == network->decode.ring &&
               (!self->capacity || self->capacity == network->capacity),
           "its masks are not as decode has them");
  for (int port = RP_PORT_EMBEDDINGS; port <= RP_PORT_LAYER_EMBEDDINGS; port++) {
    const rp_tensor *own = rp_port_of(self, (rp_llm_port)port),
                    *single = rp_port_of(&network->decode, (rp_llm_port)port);
    RP_CHECK(!own || (single && own->type == single->type &&
                      own->bytes == rp_size_multiply(single->bytes, self->length)),
             "its embeddings are not as decode has them");
  }
  RP_TRY(rp_bind_states(&network->states, source->metadata, self, true));
  for (int i = 0; i < self->stored.outputs.count; i++) {
    if (!strcmp(self->stored.output_names[i], "logits"))
      RP_TRY(rp_runner_drop_output(self->runner, i));
  }
  /* A chunk that is longer than a ring would overwrite its own keys. */
  network->prefill_count += self->length <= (self->ring ? self->ring : network->capacity);
  return RP_OK;
}

static rp_status blame(const rp_llm_signature *signature, rp_status status) {
  if (status != RP_OK) rp_error_prefix("signature %.80s: ", signature->name);
  return status;
}

/* An export may have its signatures for several lengths of cache. The longest is taken. */
static rp_status open_signatures(rp_arena *arena, const rp_network_source *source,
                                 const rp_model *model, rp_llm_network *self) {
  const int count = rp_model_signature_count(model);
  int decode = -1;
  for (int i = 0; i < count; i++) {
    if (is_named(model, i, "decode") &&
        (decode < 0 || mask_width(model, i) > mask_width(model, decode)))
      decode = i;
  }
  RP_SUPPORT(decode >= 0, "its model has no decode signature");
  self->decode.name = rp_model_signature_name(model, decode);
  RP_TRY(blame(&self->decode, open_decode(arena, source, model, decode, self)));
  RP_HAVE(self->prefills = rp_arena_take(arena, (size_t)count, sizeof *self->prefills));
  for (int i = 0; i < count; i++) {
    if (!is_named(model, i, "prefill") || mask_width(model, i) != mask_width(model, decode))
      continue;
    rp_llm_signature *prefill = &self->prefills[self->prefill_count];
    *prefill = (rp_llm_signature){.name = rp_model_signature_name(model, i)};
    RP_TRY(blame(prefill, open_prefill(source, model, i, self, prefill)));
  }
  return RP_OK;
}

rp_status rp_open_llm_network(rp_arena *arena, const rp_network_source *source,
                              rp_llm_network *network) {
  rp_options options;
  RP_TRY(RP_READ_SIZED(rp_options, "interpreter", source->options->interpreter, &options));
  options.size = sizeof options;
  options.skips_masked_keys = true;
  network->sliding_window = (size_t)source->metadata->sliding_window;
  const rp_model *model;
  RP_TRY(open_interpreter(source, "prefill_decode", &options, &network->interpreter, &model));
  return open_signatures(arena, source, model, network);
}

void rp_close_llm_network(rp_llm_network *network) {
  rp_interpreter_destroy(network->interpreter);
  for (size_t i = 0; i < RP_LENGTH(network->embedders); i++)
    rp_interpreter_destroy(network->embedders[i].interpreter);
  rp_free_states(&network->states);
}
