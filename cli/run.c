/* redpoll run: runs a model on files, folders, videos or a camera, and shows the results. */
#include <signal.h>
#include <stdlib.h>

#include "commands.h"
#include "drawing.h"
#include "inputs.h"
#include "printing.h"
#include "saving.h"

typedef struct job {
  session *opened;
  drawing canvas;
  atomic_file archive; /* for --output */
  npz_writer arrays;
  bool has_explained;
  /* The first embedding, which later ones are compared with. */
  float *embedding;
  size_t length;
  char embedded[RP_PATH_BYTES];
} job;

static volatile sig_atomic_t is_interrupted;

static void interrupt(int number) {
  is_interrupted = 1;
  signal(number, SIG_DFL);
}

static exit_code write_arrays(job *work, const char *entry, bool has_time) {
  const char *folder = work->opened->chosen->output_dir;
  char part[RP_PATH_BYTES], path[RP_PATH_BYTES];
  const int length = snprintf(part, sizeof part, "%.4000s", entry ? entry : "");
  if (has_time)
    snprintf(part + length, sizeof part - (size_t)length, "%s%06zu", entry ? "/" : "",
             work->opened->samples - 1);
  if (work->arrays.file) TRY(archive_outputs(work->opened->task, part, &work->arrays));
  if (folder) TRY(join_path(path, folder, part, ""));
  return folder ? save_outputs(work->opened->task, *part ? path : folder) : SUCCESS;
}

static exit_code compare_embedding(job *work, caption *about) {
  const rp_answer *answer;
  for (int i = 0; (answer = rp_task_answer(work->opened->task, i)) && !answer->embedding;) i++;
  if (answer && !work->embedding && about->file) {
    work->embedding = allocate(work->length = answer->length, sizeof(float));
    if (!work->embedding) return SYSTEM_FAILURE;
    memcpy(work->embedding, answer->embedding, work->length * sizeof(float));
    snprintf(work->embedded, sizeof work->embedded, "%s", about->file);
  } else if (answer && answer->length == work->length) {
    about->compared = work->embedded;
    about->similarity = rp_similarity(work->embedding, answer->embedding, work->length);
  }
  return SUCCESS;
}

static exit_code deliver(job *work, const char *entry, bool has_time) {
  session *opened = work->opened;
  caption about = {
      opened->network->input_count ? opened->sources[RP_MAX(opened->varying, 0)].path : NULL,
      entry != NULL, has_time, .has_picture = opened->task->frame.input >= 0};
  if (opened->chosen->drawing) TRY(draw_sample(&work->canvas, opened, entry));
  TRY(write_arrays(work, entry, has_time));
  TRY(compare_embedding(work, &about));
  clear_progress();
  (opened->chosen->as_json ? print_answers_as_json : print_answers)(opened->task, &about);
  if (has_time) fflush(stdout);
  return SUCCESS;
}

/* A frame's answers are shown at once. A sound's wait for its end, without --timeline. */
static exit_code run_samples(job *work, const char *entry) {
  session *opened = work->opened;
  TRY(open_inputs(opened));
  bool is_delivered = false;
  for (bool has_sample; !is_interrupted;) {
    TRY(load_sample(opened, &has_sample));
    if (!has_sample) break;
    TRY(check_task(rp_task_run(opened->task), NULL));
    const bool is_frame = opened->task->frame.input >= 0 && opened->task->frame.picture.is_frame;
    if (opened->chosen->has_timeline && !is_frame && !opened->task->has_window)
      return FAIL(BAD_USAGE, "--timeline has no effect: no input is a sound");
    is_delivered = is_frame || opened->chosen->has_timeline;
    if (is_delivered) TRY(deliver(work, entry, true));
  }
  if (!is_delivered && opened->task->summed_windows)
    TRY(check_task(rp_task_summarize(opened->task), NULL));
  const rp_answer *first = rp_task_answer(opened->task, 0);
  if (first && first->windows > 1 && first->kind != RP_KIND_TENSOR && !work->has_explained) {
    report("scores are means over the windows of the sound (see --timeline)");
    work->has_explained = true;
  }
  if (!is_delivered && opened->samples) TRY(deliver(work, entry, false));
  return finish_drawing(&work->canvas);
}

static exit_code run_file(const char *entry, void *user) {
  job *work = user;
  return atomic_file_close(&work->canvas.file, run_samples(work, entry));
}

/* Any other name may have an archive's contents, but these would mislead. */
static exit_code check_output_name(const char *path) {
  static const char *const suffixes[] = {".png", ".jpg", ".jpeg", ".npy", ".json",
                                         ".csv", ".txt", ".wav",  NULL};
  for (const char *const *suffix = suffixes; path && *suffix; suffix++) {
    if (rp_has_suffix(path, *suffix))
      return FAIL(BAD_USAGE,
                  "--output writes an .npz file, and not %s; see --draw, --json and --output-dir",
                  *suffix);
  }
  return SUCCESS;
}

static exit_code run(session *opened) {
  const settings *chosen = opened->chosen;
  TRY(check_output_name(chosen->output_file));
  TRY(session_open(opened, chosen));
  if (opened->task->is_bundle && (chosen->output_file || chosen->output_dir))
    return FAIL(BAD_USAGE, "a bundle has no outputs to save, only answers; see --json");
  TRY(assign_inputs(opened, true));
  /* Ctrl-C is how a camera's stream ends, and what was recorded is then completed. */
  for (int i = 0; i < opened->network->input_count; i++) {
    if (opened->varying < 0 && rp_task_input_medium(opened->task, i) == RP_MEDIUM_PICTURE &&
        camera_number(opened->sources[i].path))
      signal(SIGINT, interrupt);
  }
  job work = {.opened = opened};
  if (chosen->output_file) TRY(atomic_file_open(&work.archive, chosen->output_file));
  work.arrays.file = work.archive.file;
  bool has_finished;
  const exit_code code = visit_files(opened, run_file, &work, &has_finished);
  if (has_finished && work.arrays.file) npz_finish(&work.arrays);
  const exit_code saved = atomic_file_close(&work.archive, has_finished ? SUCCESS : code);
  npz_release(&work.arrays);
  media_close(&work.canvas.writer);
  free(work.embedding);
  return saved == SUCCESS ? code : saved;
}

const command run_command = {
    .name = "run",
    .summary = "show what a model makes of pictures, video, sound, text or arrays",
    .operands = "MODEL [NAME=]INPUT...",
    .description =
        "The model is a .tflite file or a .task bundle. An input is a picture, a video, "
        "\"camera\", a\n"
        "sound, a text or its file, or a .npy or .npz file. Inputs without a name fill the model's "
        "in\n"
        "order, and the last may be several files, folders or patterns. The model's metadata "
        "gives\n"
        "sizes, scaling and labels, and the options override it.\n",
    .examples =
        "  redpoll run yolo11n.tflite street.jpg --draw boxes.png\n"
        "  redpoll run face_landmarker.task clip.mp4 --draw mesh.mp4 --json\n"
        "  redpoll run sentiment.tflite \"What a fine film\"\n"
        "  redpoll run model.tflite --signature encode ids=ids.npy mask=mask.npy --output "
        "out.npz\n",
    .options = MODEL_OPTIONS | RUNNING_OPTIONS | INPUT_OPTIONS | RESULT_OPTIONS,
    .run = run,
};
