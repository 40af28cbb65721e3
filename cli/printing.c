#include "printing.h"

#include <math.h>

#include "tasks/json.h"
#include "tensor_text.h"

static void print_time(double seconds) {
  const double rounded = round(seconds * 1000) / 1000;
  printf("%.0f:%06.3f", floor(rounded / 60), fmod(rounded, 60));
}

static void print_blendshapes(const rp_result *face) {
  enum { SHOWN = 3 };
  float limit = INFINITY;
  for (int shown = 0; shown < RP_MIN(SHOWN, face->blendshape_count); shown++) {
    int best = -1;
    for (int i = 0; i < face->blendshape_count; i++) {
      if (face->blendshapes[i] < limit &&
          (best < 0 || face->blendshapes[i] > face->blendshapes[best]))
        best = i;
    }
    if (best >= 0)
      printf(", %s %.2f", face->blendshape_names[best], limit = face->blendshapes[best]);
  }
}

static void print_result(const rp_answer *whole, size_t index, bool has_picture) {
  const rp_result *result = whole->results[index];
  const bool starts_row = index == 0 || whole->results[index - 1]->row != result->row,
             has_box = whole->kind == RP_KIND_DETECTIONS || whole->kind == RP_KIND_LANDMARKS;
  if (starts_row && whole->rows > 1) printf("row %d\n", result->row);
  if (has_box) printf("%2zu. ", index + 1);
  printf(whole->kind == RP_KIND_MASK ? "%5.1f%%  %s" : "%6.3f  %s",
         (whole->kind == RP_KIND_MASK ? 100.0 : 1) * result->score,
         starts_row ? style("\33[1m") : "");
  if (result->label) rp_print_text(stdout, result->label);
  if (!result->label) printf("class %d", result->class_index);
  fputs(starts_row ? style("\33[0m") : "", stdout);
  const int digits = has_picture ? 0 : 3;
  const float *box = result->box;
  if (has_box)
    printf("  from (%.*f, %.*f) to (%.*f, %.*f)", digits, box[0], digits, box[1], digits, box[2],
           digits, box[3]);
  if (whole->kind == RP_KIND_LANDMARKS) printf("  %d points", result->point_count);
  print_blendshapes(result);
  if (whole->windows > 1) {
    printf("  (%.3f at ", result->peak);
    print_time(result->peak_seconds);
    putchar(')');
  }
  putchar('\n');
}

static void print_answer(const rp_answer *answer, bool is_alone, const caption *about) {
  const bool has_results = answer->kind != RP_KIND_TENSOR && answer->kind < RP_KIND_EMBEDDING;
  if (answer->kind == RP_KIND_TENSOR || (!is_alone && answer->kind != RP_KIND_DETECTIONS))
    print_heading(stdout, answer->name, answer->tensor);
  if (answer->kind == RP_KIND_TENSOR) print_leading_values(answer->tensor);
  if (answer->kind == RP_KIND_PICTURE)
    printf("a picture of %d x %d (see --draw)\n", answer->width, answer->height);
  if (answer->kind == RP_KIND_EMBEDDING && !about->compared) {
    printf("an embedding of %zu values\n", answer->length);
    print_leading_values(&(rp_tensor){
        RP_FLOAT32, {1, {(int32_t)answer->length}}, .data = (void *)answer->embedding});
  }
  if (has_results && answer->count == 0) puts("nothing reaches the threshold (see --threshold)");
  for (size_t i = 0; i < answer->count; i++) print_result(answer, i, about->has_picture);
}

void print_answers(const rp_task *task, const caption *about) {
  if (about->names_file || about->has_time) {
    fputs(style("\33[36m"), stdout);
    if (about->names_file) rp_print_text(stdout, about->file);
    if (about->names_file && about->has_time) fputs("  ", stdout);
    if (about->has_time) print_time(task->seconds);
    printf("%s\n", style("\33[0m"));
  }
  for (int i = 0; i < rp_task_answer_count(task); i++)
    print_answer(rp_task_answer(task, i), rp_task_answer_count(task) == 1, about);
  if (!about->compared) return;
  printf("%6.3f  similarity to ", about->similarity);
  rp_print_text(stdout, about->compared);
  putchar('\n');
}

void print_answers_as_json(const rp_task *task, const caption *about) {
  fputs(about->file ? "{\"file\": " : "{\"file\": null", stdout);
  if (about->file) rp_print_json_string(stdout, rp_string_from(about->file));
  if (about->has_time) printf(", \"time\": %.9g", task->seconds);
  if (task->duration > 0) printf(", \"duration\": %.9g", task->duration);
  if (about->compared) {
    fputs(", \"similarity\": ", stdout);
    rp_write_json_number(stdout, about->similarity, 6);
  }
  fputs(", \"outputs\": ", stdout);
  rp_write_answers(stdout, task, true);
  puts("}");
}
