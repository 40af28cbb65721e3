#include "api/detach.h"
#include "api/handles.h"
#include "api/model_limits.h"
#include "format/model_reader.h"

const char *rp_version(void) { return RP_VERSION; }

const rp_model_def *rp_model_definition(const rp_model *model) { return &model->def; }

static rp_status read_definition(rp_model *model, const void *bytes, size_t size,
                                 const rp_limits *limits) {
  rp_file_reading reading;
  RP_TRY(rp_watched_file_begin(&model->file, &reading));
  rp_status status = rp_read_model(bytes, size, limits, &model->memory, &model->def);
  if (status == RP_OK && model->file.watch)
    status = rp_detach_definition(&model->def, bytes, &model->file, &model->memory);
  RP_TRY(rp_watched_file_end(&model->file, reading));
  return status;
}

static rp_status read_within(rp_model *model, const void *bytes, size_t size,
                             const rp_limits *given) {
  rp_limits limits;
  RP_TRY(rp_choose_limits(given, &limits));
  model->budget = rp_budget_create(limits.memory_bytes);
  RP_HAVE(model->budget);
  rp_budget *callers = rp_budget_switch(model->budget);
  const rp_status status = read_definition(model, bytes, size, &limits);
  rp_budget_switch(callers);
  return status;
}

/* Takes over the file. */
static rp_status make_model(rp_watched_file file, const void *bytes, size_t size,
                            const rp_limits *limits, rp_model **model) {
  rp_model *made = rp_allocate_zeroed(1, sizeof *made);
  if (!made) rp_watched_file_close(&file);
  RP_HAVE(made);
  atomic_init(&made->references, 1);
  made->file = file;
  rp_weight_cache_init(&made->weights, &made->file, size);
  const rp_status status = read_within(made, bytes, size, limits);
  if (status != RP_OK) {
    rp_model_release(made);
    return status;
  }
  *model = made;
  return RP_OK;
}

/* `size` is NULL for the whole file. */
static rp_status open_file(const char *path, uint64_t offset, const uint64_t *size,
                           const rp_limits *limits, rp_model **model) {
  rp_watched_file file;
  RP_TRY(rp_watched_file_open(path, &file));
  const rp_mapping all = file.contents;
  if (!size) return make_model(file, all.bytes, all.size, limits, model);
  if (*size && offset <= all.size && *size <= all.size - offset)
    return make_model(file, all.bytes + offset, (size_t)*size, limits, model);
  rp_watched_file_close(&file);
  return RP_FAIL(RP_INVALID, "its %zu bytes hold no part of %llu from byte %llu on", all.size,
                 (unsigned long long)*size, (unsigned long long)offset);
}

static rp_status open_path(const char *path, uint64_t offset, const uint64_t *size,
                           const rp_limits *limits, rp_model **model) {
  RP_CHECK(model, "rp_model_open: model is NULL");
  *model = NULL;
  RP_CHECK(path, "rp_model_open: path is NULL");
  const rp_status status = open_file(path, offset, size, limits, model);
  if (status != RP_OK) rp_error_prefix("%.400s: ", path);
  return status;
}

rp_status rp_model_open_within(const char *path, const rp_limits *limits, rp_model **model) {
  return open_path(path, 0, NULL, limits, model);
}

rp_status rp_model_open_part(const char *path, uint64_t offset, uint64_t size,
                             const rp_limits *limits, rp_model **model) {
  return open_path(path, offset, &size, limits, model);
}

rp_status rp_model_from_buffer_within(const void *bytes, size_t size, const rp_limits *limits,
                                      rp_model **model) {
  RP_NEED(model);
  *model = NULL;
  if (size > 0) RP_NEED(bytes);
  return make_model((rp_watched_file){0}, bytes, size, limits, model);
}

rp_status rp_model_open(const char *path, rp_model **model) {
  return rp_model_open_within(path, NULL, model);
}

rp_status rp_model_from_buffer(const void *bytes, size_t size, rp_model **model) {
  return rp_model_from_buffer_within(bytes, size, NULL, model);
}

rp_status rp_model_check_file(const rp_model *model, const void *data) {
  RP_NEED(model);
  return rp_watched_file_maps(&model->file, data) ? rp_watched_file_check(&model->file) : RP_OK;
}

void rp_model_release(rp_model *model) {
  if (!model || atomic_fetch_sub(&model->references, 1) > 1) return;
  rp_weight_cache_release(&model->weights);
  rp_arena_release(&model->memory);
  rp_watched_file_close(&model->file);
  rp_budget_release(model->budget);
  rp_free(model);
}
