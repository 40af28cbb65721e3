/* redpoll run: runs a model on some files, or on each file in a folder, and shows the results. */
#include <stdlib.h>

#include "commands.h"
#include "inputs/inputs.h"
#include "results/drawing.h"
#include "results/printing.h"
#include "results/saving.h"

typedef struct job {
  session *opened;
  output_roles roles;
  archive *arrays;       /* for --output */
  input_source *varying; /* the input that was given a folder, or NULL */
  const char *entry;     /* the name of the folder's current file, or NULL */
} job;

static exit_code start_drawing(const job *work, const answer_list *answers, atomic_file *drawing) {
  const char *given = work->opened->chosen->drawing;
  char path[RP_PATH_BYTES];
  if (work->entry) {
    TRY(make_folders(given));
    TRY(join_path(path, given, work->entry, ".png"));
  }
  TRY(atomic_file_open(drawing, work->entry ? path : given));
  TRY(draw_answers(answers, drawing));
  return atomic_file_finish(drawing);
}

static exit_code write_arrays(const job *work, const output_list *outputs) {
  const char *folder = work->opened->chosen->output_dir;
  char path[RP_PATH_BYTES];
  if (work->arrays) TRY(archive_outputs(outputs, work->entry, work->arrays));
  if (folder && work->entry) TRY(join_path(path, folder, work->entry, ""));
  if (folder) TRY(save_outputs(outputs, work->entry ? path : folder));
  return work->arrays && !work->entry ? archive_commit(work->arrays) : SUCCESS;
}

static exit_code deliver(const job *work, const output_list *outputs, const answer_list *answers) {
  const session *opened = work->opened;
  atomic_file drawing = {0};
  exit_code code = opened->chosen->drawing ? start_drawing(work, answers, &drawing) : SUCCESS;
  if (code == SUCCESS) code = write_arrays(work, outputs);
  TRY(atomic_file_close(&drawing, code));
  clear_progress();
  const char *file = work->varying ? work->varying->path : NULL;
  if (opened->chosen->as_json) {
    print_answers_as_json(file || opened->inputs.count == 0 ? file : opened->sources[0].path,
                          answers);
  } else {
    print_answers(file, answers);
  }
  return SUCCESS;
}

static exit_code run_once(job *work) {
  TRY(load_inputs(work->opened));
  output_list outputs;
  answer_list answers = {0};
  exit_code code = call_model(work->opened, &outputs);
  if (code == RUN_FAILURE && work->varying)
    report("%s: the model failed on it", work->varying->path);
  if (code == SUCCESS) code = interpret(work->opened, &work->roles, &outputs, &answers);
  if (code == SUCCESS) code = deliver(work, &outputs, &answers);
  release_answers(&answers);
  release_outputs(&outputs);
  return code;
}

/* An error in one file is reported, and the remaining files are still run. */
static exit_code run_entries(job *work, const char *folder, char **entries, size_t count) {
  size_t tried = 0, failed = 0;
  exit_code last_failure = SUCCESS;
  static char path[RP_PATH_BYTES];
  for (size_t i = 0; i < count; i++) {
    show_progress(i, count);
    work->entry = entries[i];
    TRY(join_path(path, folder, work->entry, ""));
    if (rp_is_folder(path)) {
      report("%s: skipping this folder", path);
      continue;
    }
    /* One file may fill several inputs. */
    for (int at = 0; at < work->opened->inputs.count; at++) {
      if (work->opened->sources[at].path == folder) work->opened->sources[at].path = path;
    }
    rp_interpreter_reset(work->opened->interpreter);
    const exit_code code = run_once(work);
    tried++;
    if (code == SUCCESS) continue;
    if (code != BAD_INPUT && code != RUN_FAILURE) return code;
    failed++;
    last_failure = code;
  }
  clear_progress();
  if (tried == 0) return FAIL(BAD_INPUT, "%s: there are no files in it", folder);
  if (work->arrays) TRY(archive_commit(work->arrays));
  return failed ? FAIL(last_failure, "%zu of %zu files failed", failed, tried) : SUCCESS;
}

static exit_code run_folder(job *work) {
  const char *folder = work->varying->path;
  name_list entries;
  exit_code code = list_folder(folder, &entries);
  if (code == SUCCESS) code = run_entries(work, folder, entries.names, entries.count);
  name_list_free(&entries);
  return code;
}

static exit_code find_folder(job *work) {
  for (int i = 0; i < work->opened->inputs.count; i++) {
    input_source *source = &work->opened->sources[i];
    if (!rp_is_folder(source->path)) continue;
    if (work->varying && work->varying->path != source->path)
      return FAIL(BAD_USAGE, "only one input may be a folder");
    if (!work->varying) work->varying = source;
  }
  const char *drawing = work->opened->chosen->drawing;
  if (drawing && !work->varying && !has_suffix(drawing, ".png") && !has_suffix(drawing, ".jpg") &&
      !has_suffix(drawing, ".jpeg"))
    return FAIL(BAD_USAGE, "--draw is \"%s\"; give a name that ends in .png or .jpg", drawing);
  return SUCCESS;
}

/* Any other name may have an archive's contents, but these would mislead. */
static exit_code check_output_name(const char *path) {
  static const char *const suffixes[] = {".png", ".jpg", ".jpeg", ".npy", ".json",
                                         ".csv", ".txt", ".wav",  NULL};
  for (const char *const *suffix = suffixes; path && *suffix; suffix++) {
    if (has_suffix(path, *suffix))
      return FAIL(BAD_USAGE,
                  "--output writes an .npz file, and not %s; see --draw, --json and --output-dir",
                  *suffix);
  }
  return SUCCESS;
}

static exit_code run(session *opened) {
  TRY(check_output_name(opened->chosen->output_file));
  TRY(session_open_runner(opened));
  TRY(assign_inputs(opened, true));
  TRY(resize_layers(opened));
  job work = {.opened = opened};
  TRY(find_folder(&work));
  exit_code code = find_roles(opened, &work.roles);
  if (code == SUCCESS && opened->chosen->output_file)
    code = archive_create(opened->chosen->output_file, &work.arrays);
  if (code == SUCCESS) code = work.varying ? run_folder(&work) : run_once(&work);
  archive_close(work.arrays);
  release_roles(&work.roles);
  return code;
}

const command run_command = {
    .name = "run",
    .summary = "show what a model makes of pictures, sound, text or arrays",
    .operands = "MODEL [NAME=]INPUT...",
    .description =
        "An input is a JPEG or PNG picture, a sound file, a text or its file, a .npy or .npz "
        "file,\n"
        "or a folder of such files. Inputs without a name fill the model's in order. The model's\n"
        "metadata gives sizes, scaling and labels, and the options override it.\n",
    .examples =
        "  redpoll run model.tflite photo.jpg\n"
        "  redpoll run detector.tflite photos/ --draw drawn/ --json\n"
        "  redpoll run sentiment.tflite \"What a fine film\"\n"
        "  redpoll run model.tflite --signature encode ids=ids.npy mask=mask.npy --output "
        "out.npz\n",
    .options = MODEL_OPTIONS | RUNNING_OPTIONS | INPUT_OPTIONS | RESULT_OPTIONS,
    .run = run,
};
