#include "language/signature.h"

#include <float.h>

#include "tasks/elements.h"

static const char *const port_names[RP_LLM_PORTS][3] = {
    {"tokens", "token_ids"},  {"embeddings"},
    {"per_layer_embeddings"}, {"input_pos", "positions"},
    {"mask", "attn_mask"},    {"local_mask", "attn_mask_local", "local_attn_mask"},
    {"param_tensor"}};

rp_llm_port rp_port_named(const char *name) {
  for (int port = 0; port < RP_LLM_PORTS; port++) {
    for (size_t i = 0; i < RP_LENGTH(*port_names) && port_names[port][i]; i++) {
      if (!strcmp(name, port_names[port][i])) return (rp_llm_port)port;
    }
  }
  return RP_LLM_PORTS;
}

static size_t count_of(const rp_tensor *tensor) { return rp_shape_count(&tensor->shape); }

/* Only a mask's last axis, and one axis of each cache, stand for the slots. */
static rp_status resize_dynamic_input(const rp_model *model, const rp_llm_signature *self,
                                      int index, size_t length, size_t capacity) {
  rp_stored_tensor stored = {.size = sizeof stored};
  RP_TRY(
      rp_model_tensor(model, self->stored.subgraph, self->stored.inputs.numbers[index], &stored));
  const rp_llm_port port = rp_port_named(self->stored.input_names[index]);
  rp_shape shape = stored.view->shape;
  for (int axis = 0; axis < shape.rank; axis++) {
    const bool has_slots = port == RP_LLM_PORTS || (port == RP_PORT_MASK && axis == shape.rank - 1);
    if (stored.shape_signature.dims[axis] == RP_UNKNOWN)
      shape.dims[axis] = (int32_t)(has_slots ? capacity : length);
  }
  return rp_runner_resize(self->runner, index, &shape);
}

/* Sets the width of a mask, which has a row for each token. */
static rp_status check_mask(const rp_llm_signature *self, rp_llm_port port, size_t *width) {
  const rp_tensor *mask = rp_port_of(self, port);
  if (!mask) return RP_OK;
  *width = mask->shape.rank ? (size_t)mask->shape.dims[mask->shape.rank - 1] : 0;
  RP_CHECK(*width && count_of(mask) % *width == 0 && count_of(mask) / *width == self->length,
           "a mask has not one row for each token");
  RP_SUPPORT(mask->type == RP_BOOL || mask->type == RP_FLOAT32 || mask->type == RP_FLOAT16,
             "a mask has the type %s", rp_type_name(mask->type));
  return RP_OK;
}

static rp_status check_inputs(bool is_prefill, rp_llm_signature *self) {
  const rp_tensor *positions = rp_port_of(self, RP_PORT_POSITIONS),
                  *tokens = rp_port_of(self, RP_PORT_TOKENS);
  RP_SUPPORT(positions, "it takes no positions");
  RP_SUPPORT(tokens || rp_port_of(self, RP_PORT_EMBEDDINGS),
             "it takes neither tokens nor embeddings");
  self->length = count_of(positions);
  RP_CHECK(self->length && (is_prefill || self->length == 1), "it takes %zu positions",
           self->length);
  RP_SUPPORT(!tokens || count_of(tokens) == self->length, "it takes a batch of sequences");
  for (int port = 0; port < RP_LLM_PORTS; port++) {
    const rp_tensor *input = rp_port_of(self, (rp_llm_port)port);
    RP_SUPPORT(!input || rp_holds_plain_numbers(input->type), "its input %s has the type %s",
               *port_names[port], rp_type_name(input->type));
  }
  RP_TRY(check_mask(self, RP_PORT_MASK, &self->capacity));
  RP_TRY(check_mask(self, RP_PORT_LOCAL_MASK, &self->ring));
  /* In prefill the chunk's own keys follow those of the ring. */
  const size_t own_keys = self->ring && self->length > 1 ? self->length : 0;
  RP_CHECK(!own_keys || self->ring > own_keys,
           "its local mask is narrower than a ring and a chunk");
  self->ring -= own_keys;
  return RP_OK;
}

rp_status rp_fit_signature(const rp_model *model, bool is_prefill, size_t length, size_t capacity,
                           rp_llm_signature *self) {
  for (int port = 0; port < RP_LLM_PORTS; port++) self->inputs[port] = -1;
  for (int i = 0; i < self->stored.inputs.count; i++) {
    const rp_llm_port port = rp_port_named(self->stored.input_names[i]);
    if (port < RP_LLM_PORTS) self->inputs[port] = i;
    RP_TRY(resize_dynamic_input(model, self, i, length, capacity));
  }
  RP_TRY(check_inputs(is_prefill, self));
  self->open_columns = self->capacity;
  return RP_OK;
}

/* ---- Filling ---- */

/* What closes a key leaves room for the model to add a score or another mask to it. Half precision
 * has no such number that attention could trust, so there it is infinite. */
static void set_keys(const rp_tensor *mask, size_t first, size_t end, bool are_open) {
  enum { HALF_MINUS_INFINITY = 0xFC00 };
  if (mask->type == RP_BOOL) {
    memset((char *)mask->data + first, are_open, end - first);
  } else if (mask->type == RP_FLOAT16) {
    for (size_t i = first; i < end; i++)
      ((uint16_t *)mask->data)[i] = are_open ? 0 : HALF_MINUS_INFINITY;
  } else {
    for (size_t i = first; i < end; i++) ((float *)mask->data)[i] = are_open ? 0 : -0.7F * FLT_MAX;
  }
}

/* A row of padding sees the first key. One that saw none would be spread over all of them. */
static void fill_causal_mask(rp_llm_signature *self, const rp_chunk *chunk) {
  const rp_tensor *mask = rp_port_of(self, RP_PORT_MASK);
  for (size_t row = 0, at = 0; row < self->length; row++, at += self->capacity) {
    const size_t open = row < chunk->count ? chunk->start + row + 1 : 1;
    set_keys(mask, at, at + open, true);
    set_keys(mask, at + open, at + RP_MAX(open, self->open_columns), false);
  }
  self->open_columns = chunk->start + chunk->count;
}

/* Position p lies in slot p % ring. Decode writes its key before it attends, and prefill
 * afterwards. */
static void fill_ring_mask(const rp_llm_signature *self, const rp_chunk *chunk) {
  const rp_tensor *mask = rp_port_of(self, RP_PORT_LOCAL_MASK);
  const size_t width = (size_t)mask->shape.dims[mask->shape.rank - 1],
               written = chunk->start + (width == self->ring),
               window =
                   chunk->sliding_window ? RP_MIN(chunk->sliding_window, self->ring) : self->ring;
  set_keys(mask, 0, count_of(mask), false);
  for (size_t row = 0; row < self->length; row++) {
    const size_t end = chunk->start + (row < chunk->count ? row : 0) + 1;
    for (size_t key = row < chunk->count ? end - RP_MIN(end, window) : end - 1; key < end; key++) {
      const size_t at =
          row * width + (key < written ? key % self->ring : self->ring + key - written);
      set_keys(mask, at, at + 1, true);
    }
  }
}

/* Exports tell padding by its token, or else by a position that does not rise. */
void rp_fill_signature(rp_llm_signature *self, const rp_chunk *chunk) {
  const rp_tensor *tokens = rp_port_of(self, RP_PORT_TOKENS),
                  *positions = rp_port_of(self, RP_PORT_POSITIONS),
                  *extent = rp_port_of(self, RP_PORT_EXTENT);
  for (size_t i = 0; i < self->length; i++) {
    if (tokens) rp_store_number(tokens, i, i < chunk->count ? chunk->tokens[i] : chunk->padding);
    rp_store_number(positions, i, i < chunk->count ? (double)(chunk->start + i) : 0);
  }
  for (size_t i = 0; extent && i < 3 && i < count_of(extent); i++)
    rp_store_number(extent, i, (double)(chunk->start + (i ? chunk->count : 0)));
  if (self->capacity) fill_causal_mask(self, chunk);
  if (self->ring) fill_ring_mask(self, chunk);
}
