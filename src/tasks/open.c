/* Opens a model or a bundle, and finds its family. */
#include <errno.h>

#include "base/files.h"
#include "tasks/families/families.h"
#include "text/text_file.h"

/* The first to recognise a model has it. */
static const rp_family *const families[] = {&rp_landmarker_family, &rp_anchored_family,
                                            &rp_ssd_family,        &rp_yolo_family,
                                            &rp_blaze_family,      &rp_movenet_family};

/* MediaPipe puts two zeros before the archive, which aligns the models in it. */
static bool is_bundle(rp_string start) {
  return rp_starts_with(start, "PK\3\4") ||
         (start.size >= 6 && memcmp(start.data, "\0\0PK\3\4", 6) == 0);
}

static rp_status open_member(rp_task *task, rp_zip *bundle, const rp_zip_member *member) {
  RP_SUPPORT(task->network_count < RP_MOST_NETWORKS,
             "the bundle has more than the %d models of a landmarker", RP_MOST_NETWORKS);
  rp_string contents;
  RP_TRY(rp_zip_read(bundle, member, &task->memory, &contents));
  rp_network *network = &task->networks[task->network_count++];
  rp_status status = rp_model_from_buffer_within(contents.data, contents.size,
                                                 task->settings.given.limits, &network->model);
  if (status == RP_OK) status = rp_network_open(network, &task->settings, &task->memory);
  if (status != RP_OK) rp_error_prefix("%.200s: ", member->name);
  return status;
}

static rp_status open_bundle(rp_task *task, rp_string bytes) {
  const rp_task_options *given = &task->settings.given;
  rp_zip bundle;
  RP_TRY(rp_zip_open(&task->memory, bytes, &bundle));
  RP_CHECK(bundle.count, "it is a zip archive that is cut short");
  if (given->limits && given->limits->size >= sizeof(rp_limits) && given->limits->memory_bytes)
    bundle.allowance = RP_MIN(bundle.allowance, given->limits->memory_bytes);
  for (const rp_zip_member *each = bundle.members; each < bundle.members + bundle.count; each++) {
    RP_SUPPORT(!rp_has_suffix(each->name, ".task"),
               "the bundle holds another, %.200s; unzip it, and give that", each->name);
    RP_SUPPORT(!rp_starts_with(rp_string_from(each->name), "TF_LITE_"),
               "it is the bundle of a language model");
    if (rp_has_suffix(each->name, ".tflite") &&
        !rp_starts_with(rp_string_from(each->name), "__MACOSX/"))
      RP_TRY(open_member(task, &bundle, each));
  }
  RP_CHECK(task->network_count,
           "it is a zip archive without a .tflite model, as .keras and PyTorch files are");
  task->is_bundle = task->network_count > 1;
  if (task->is_bundle && given->kind && given->kind != RP_KIND_LANDMARKS)
    return RP_BAD_OPTION(
        "it is a bundle of %d models, which give landmarks together; for anything else, unzip it "
        "and give one of them",
        task->network_count);
  return RP_OK;
}

static rp_status finish(rp_task *task) {
  for (size_t i = 0; i < (task->is_bundle ? 1 : RP_LENGTH(families)) && !task->family; i++)
    RP_TRY(families[i]->recognize(task));
  RP_SUPPORT(task->family || !task->is_bundle,
             "the bundle is no landmarker of faces, hands or poses");
  const rp_network *network = task->network;
  RP_HAVE(task->inputs =
              rp_arena_take(&task->memory, (size_t)network->input_count, sizeof *task->inputs));
  RP_HAVE(task->outputs =
              rp_arena_take(&task->memory, (size_t)network->output_count, sizeof *task->outputs));
  RP_HAVE(task->answers = rp_arena_take(&task->memory, (size_t)network->output_count + 1,
                                        sizeof *task->answers));
  for (int i = 0; i < network->output_count; i++)
    task->outputs[i].producer = rp_producer_of(network, &network->outputs[i]);
  return RP_OK;
}

static rp_status open_bytes(rp_task *task, rp_string bytes) {
  if (bytes.data && is_bundle(bytes)) return open_bundle(task, bytes);
  task->network_count = 1;
  RP_TRY(rp_model_from_buffer_within(bytes.data, bytes.size, task->settings.given.limits,
                                     &task->network->model));
  return rp_network_open(task->network, &task->settings, &task->memory);
}

/* Leaves the bytes NULL unless the file is a bundle. */
static rp_status read_if_bundle(rp_task *task, FILE *file, rp_string *bytes) {
  char start[6];
  if (!is_bundle((rp_string){start, fread(start, 1, sizeof start, file)})) return RP_OK;
  const off_t size = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
  RP_SUPPORT(size <= INT32_MAX, "it is a zip archive of more than 2 GB");
  if (size < 0 || fseeko(file, 0, SEEK_SET) != 0)
    return RP_FAIL(RP_SYSTEM_ERROR, "%s", strerror(errno));
  RP_HAVE(task->file = rp_allocate((size_t)size));
  *bytes = (rp_string){task->file, fread(task->file, 1, (size_t)size, file)};
  return ferror(file) ? RP_FAIL(RP_SYSTEM_ERROR, "%s", strerror(errno)) : RP_OK;
}

static rp_status open_path(rp_task *task, const char *path) {
  RP_CHECK(path, "the path is NULL");
  rp_string bytes = {0};
  FILE *file = rp_open_ordinary_file(path);
  rp_status status = file ? read_if_bundle(task, file, &bytes) : RP_OK;
  if (file) fclose(file);
  if (status == RP_OK && bytes.data) status = open_bundle(task, bytes);
  if (status != RP_OK) rp_error_prefix("%s: ", path);
  if (status != RP_OK || bytes.data) return status;
  task->network_count = 1;
  RP_TRY(rp_model_open_within(path, task->settings.given.limits, &task->network->model));
  return rp_network_open(task->network, &task->settings, &task->memory);
}

static rp_status create(const rp_task_options *options, rp_task **task) {
  rp_set_cause(RP_CAUSE_OPTION);
  RP_HAVE(*task = rp_allocate_zeroed(1, sizeof **task));
  (*task)->network = (*task)->networks;
  (*task)->frame.input = -1;
  RP_TRY(rp_read_settings(options, &(*task)->memory, &(*task)->settings));
  rp_set_cause(RP_CAUSE_MODEL);
  return RP_OK;
}

static rp_status conclude(rp_status status, rp_task **task) {
  if (status == RP_OK) status = finish(*task);
  if (status == RP_OK) return RP_OK;
  rp_task_destroy(*task);
  *task = NULL;
  return status;
}

rp_status rp_task_open(const char *path, const rp_task_options *options, rp_task **task) {
  RP_CHECK(task, "task is NULL");
  const rp_status status = create(options, task);
  return conclude(status == RP_OK ? open_path(*task, path) : status, task);
}

rp_status rp_task_from_buffer(const void *bytes, size_t size, const rp_task_options *options,
                              rp_task **task) {
  RP_CHECK(task, "task is NULL");
  const rp_status status = create(options, task);
  return conclude(status == RP_OK ? open_bytes(*task, (rp_string){bytes, size}) : status, task);
}

void rp_task_destroy(rp_task *task) {
  if (!task) return;
  for (int i = 0; task->inputs && i < task->network->input_count; i++)
    rp_forget_sound(&task->inputs[i]);
  rp_forget_summary(task);
  for (int i = 0; i < task->network_count; i++) rp_network_close(&task->networks[i]);
  rp_arena_release(&task->memory);
  rp_arena_release(&task->scratch);
  rp_arena_release(&task->results);
  rp_free(task->file);
  rp_free(task);
}

rp_runner *rp_task_runner(const rp_task *task) { return task ? task->network->runner : NULL; }
