/* Save, Restore, SaveV2 and RestoreV2. They reach only the folder that the application has named.
 */
#include "base/files.h"
#include "format/checkpoint.h"
#include "ops/support/builtin.h"

enum { PATH, NAMES, SLICES };
enum { ONE_FILE, BUNDLE };

static const char index_suffix[] = ".index", data_suffix[] = ".data-00000-of-00001";

static rp_string path_of(const rp_op_context *context) {
  return rp_tensor_string(context->inputs[PATH], 0);
}

/* Programs often give a whole path, which counts if it starts with the folder. */
static rp_status name_file(const rp_op_context *context, const char *suffix,
                           char name[RP_PATH_BYTES]) {
  const char *folder = rp_environment_of(context)->checkpoint_folder;
  RP_CHECK(folder,
           "a model reaches no file unless the application names a checkpoint_folder, or "
           "REDPOLL_CHECKPOINT_FOLDER does");
  rp_string path = path_of(context);
  size_t length = strlen(folder);
  length -= strchr(RP_SEPARATORS, folder[length - 1]) != NULL;
  RP_CHECK(!memchr(path.data, '\0', path.size) && path.size + strlen(suffix) < RP_PATH_BYTES,
           "it is no name of a file");
  if (path.size > length && memcmp(path.data, folder, length) == 0 &&
      strchr(RP_SEPARATORS, path.data[length]))
    path = (rp_string){path.data + length + 1, path.size - length - 1};
  snprintf(name, RP_PATH_BYTES, "%.*s%s", (int)path.size, path.data, suffix);
  return RP_OK;
}

/* Asking for the stamp puts the file on the disk before this returns. */
static rp_status write_file(const rp_op_context *context, const char *suffix,
                            const rp_string *parts, size_t count) {
  char name[RP_PATH_BYTES], path[RP_PATH_BYTES];
  rp_file_stamp stamp;
  RP_TRY(name_file(context, suffix, name));
  RP_TRY(rp_place_within(rp_environment_of(context)->checkpoint_folder, name, path));
  return rp_replace_file(path, parts, count, &stamp);
}

static rp_status open_file(const rp_op_context *context, const char *suffix, FILE **file) {
  char name[RP_PATH_BYTES], path[RP_PATH_BYTES];
  RP_TRY(name_file(context, suffix, name));
  RP_TRY(rp_find_within(rp_environment_of(context)->checkpoint_folder, name, path));
  *file = rp_open_ordinary_file(path);
  return *file ? RP_OK : RP_FAIL(RP_SYSTEM_ERROR, "it is not a file that can be read");
}

static rp_status check_names(const rp_op_context *context, size_t count) {
  RP_TRY(rp_expect_count(context->inputs[PATH], "the path", 1));
  RP_TRY(rp_expect_count(context->inputs[NAMES], "the names", count));
  for (size_t i = 0; rp_variant(context) == BUNDLE && i < rp_count(context->inputs[SLICES]); i++)
    RP_SUPPORT(rp_tensor_string(context->inputs[SLICES], i).size == 0,
               "slices of tensors are not supported");
  return RP_OK;
}

static rp_status blame_file(const rp_op_context *context, rp_status status) {
  const rp_string path = path_of(context);
  if (status != RP_OK)
    rp_error_prefix("checkpoint \"%.*s\": ", (int)RP_MIN(path.size, 400), path.data);
  return status;
}

static rp_status save(rp_op_context *context, rp_named_tensors all) {
  const bool is_bundle = rp_variant(context) == BUNDLE;
  bool has_failed = false;
  rp_writer table = {.memory = &rp_environment_of(context)->temporaries, .has_failed = &has_failed};
  RP_TRY((is_bundle ? rp_write_bundle_index : rp_write_checkpoint)(&table, all));
  const rp_string whole = rp_written(&table);
  if (!is_bundle) return write_file(context, "", &whole, 1);
  rp_string *parts = rp_op_allocate(context, all.count, sizeof *parts);
  RP_HAVE(parts);
  for (size_t i = 0; i < all.count; i++)
    parts[i] =
        (rp_string){all.tensors[i]->bytes ? all.tensors[i]->data : "", all.tensors[i]->bytes};
  RP_TRY(write_file(context, data_suffix, parts, all.count));
  return write_file(context, index_suffix, &whole, 1);
}

static rp_status invoke_save(rp_op_context *context) {
  const int first = SLICES + (rp_variant(context) == BUNDLE);
  const rp_named_tensors all = {context->inputs[NAMES], context->inputs + first,
                                (size_t)(context->input_count - first)};
  RP_TRY(check_names(context, all.count));
  return blame_file(context, save(context, all));
}

/* `data` is NULL unless it is a bundle. */
static rp_status restore(rp_op_context *context, int index, FILE *table, FILE *data) {
  const rp_string name = rp_tensor_string(context->inputs[NAMES], (size_t)index);
  const rp_tensor *output = context->outputs[index];
  rp_arena *memory = &rp_environment_of(context)->temporaries;
  rp_tensor stored;
  rp_status status = data ? rp_read_bundle(table, data, name, memory, &stored)
                          : rp_read_checkpoint(table, name, memory, &stored);
  if (status == RP_OK) status = rp_expect_type(&stored, "what is stored", output->type);
  if (status != RP_OK) rp_error_prefix("tensor \"%.*s\": ", (int)RP_MIN(name.size, 200), name.data);
  RP_TRY(status);
  if (stored.type == RP_STRING)
    return rp_op_write_strings(context, index, &stored.shape, stored.data);
  RP_TRY(rp_op_allocate_output(context, index, &stored.shape));
  if (stored.bytes) memcpy(output->data, stored.data, stored.bytes);
  return RP_OK;
}

static rp_status invoke_restore(rp_op_context *context) {
  const bool is_bundle = rp_variant(context) == BUNDLE;
  FILE *table = NULL, *data = NULL;
  RP_TRY(check_names(context, (size_t)context->output_count));
  rp_status status = open_file(context, is_bundle ? index_suffix : "", &table);
  if (status == RP_OK && is_bundle) status = open_file(context, data_suffix, &data);
  for (int i = 0; status == RP_OK && i < context->output_count; i++)
    status = restore(context, i, table, data);
  if (table) fclose(table);
  if (data) fclose(data);
  return blame_file(context, status);
}

#define OPERATOR(op_name, format, declared_attrs, more_inputs, declared_outputs, callback) \
  {                                                                                        \
    .op = {.name = (op_name),                                                              \
           .attrs = (declared_attrs),                                                      \
           .inputs = "path: string; names: string" more_inputs,                            \
           .outputs = (declared_outputs),                                                  \
           .invoke = (callback)},                                                          \
    .flags = RP_OP_STATEFUL, .variant = (format),                                          \
    .notes = "It reaches only the [checkpoint folder](training.md#checkpoints)."           \
  }

const rp_operator rp_op_save =
    OPERATOR("Save", ONE_FILE, "T: list(type)", "; data: T", NULL, invoke_save);
const rp_operator rp_op_restore = OPERATOR("Restore", ONE_FILE, NULL, "", "tensor", invoke_restore);
const rp_operator rp_op_save_v2 = OPERATOR("SaveV2", BUNDLE, "dtypes: list(type)",
                                           "; slices: string; tensors: dtypes", NULL, invoke_save);
const rp_operator rp_op_restore_v2 =
    OPERATOR("RestoreV2", BUNDLE, "dtypes: list(type)", "; slices: string", "tensors: dtypes",
             invoke_restore);
