#include "api/handles.h"
#include "api/model_limits.h"
#include "format/model_reader.h"

const char *rp_version(void) { return RP_VERSION; }

static rp_status read_within(rp_model *model, const void *bytes, size_t size,
                             const rp_limits *given) {
  rp_limits limits;
  RP_TRY(rp_choose_limits(given, &limits));
  model->budget = rp_budget_create(limits.memory_bytes);
  RP_HAVE(model->budget);
  rp_budget *callers = rp_budget_switch(model->budget);
  const rp_status status = rp_read_model(bytes, size, &limits, &model->memory, &model->def);
  rp_budget_switch(callers);
  return status;
}

/* Takes over the mapping. */
static rp_status make_model(rp_mapping mapping, const void *bytes, size_t size,
                            const rp_limits *limits, rp_model **model) {
  rp_model *made = rp_allocate_zeroed(1, sizeof *made);
  if (!made) rp_unmap_file(&mapping);
  RP_HAVE(made);
  atomic_init(&made->references, 1);
  made->mapping = mapping;
  rp_weight_cache_init(&made->weights, &made->mapping);
  const rp_status status = read_within(made, bytes, size, limits);
  if (status != RP_OK) {
    rp_model_release(made);
    return status;
  }
  *model = made;
  return RP_OK;
}

rp_status rp_model_open_within(const char *path, const rp_limits *limits, rp_model **model) {
  RP_NEED(model);
  *model = NULL;
  RP_NEED(path);
  rp_mapping mapping;
  rp_status status = rp_map_file(path, &mapping);
  if (status == RP_OK) status = make_model(mapping, mapping.bytes, mapping.size, limits, model);
  if (status != RP_OK) rp_error_prefix("%.400s: ", path);
  return status;
}

rp_status rp_model_from_buffer_within(const void *bytes, size_t size, const rp_limits *limits,
                                      rp_model **model) {
  RP_NEED(model);
  *model = NULL;
  if (size > 0) RP_NEED(bytes);
  return make_model((rp_mapping){0}, bytes, size, limits, model);
}

rp_status rp_model_open(const char *path, rp_model **model) {
  return rp_model_open_within(path, NULL, model);
}

rp_status rp_model_from_buffer(const void *bytes, size_t size, rp_model **model) {
  return rp_model_from_buffer_within(bytes, size, NULL, model);
}

void rp_model_release(rp_model *model) {
  if (!model || atomic_fetch_sub(&model->references, 1) > 1) return;
  rp_weight_cache_release(&model->weights);
  rp_arena_release(&model->memory);
  rp_unmap_file(&model->mapping);
  rp_budget_release(model->budget);
  rp_free(model);
}
