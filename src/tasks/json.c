#include "tasks/json.h"

#include <inttypes.h>
#include <math.h>

#include "tasks/elements.h"
#include "tasks/stored.h"
#include "text/escape.h"
#include "text/text_file.h"

void rp_write_json_number(FILE *file, double number, int digits) {
  if (isfinite(number)) {
    fprintf(file, "%.*g", digits, number);
  } else {
    fputs("null", file);
  }
}

static void write_field(FILE *file, const char *key, double number, int digits) {
  fprintf(file, ", \"%s\": ", key);
  rp_write_json_number(file, number, digits);
}

static void write_list(FILE *file, const float *numbers, size_t count) {
  fputc('[', file);
  for (size_t i = 0; i < count; i++) {
    if (i) fputs(", ", file);
    rp_write_json_number(file, numbers[i], 6);
  }
  fputc(']', file);
}

static void write_element(FILE *file, const rp_tensor *tensor, size_t index) {
  const rp_type type = tensor->type;
  if (type == RP_STRING) {
    rp_print_json_string(file, rp_tensor_string(tensor, index));
  } else if (rp_is_floating(type)) {
    rp_write_json_number(file, rp_stored_real(tensor, index),
                         type == RP_FLOAT64 || type == RP_COMPLEX128 ? 17 : 9);
  } else if (type == RP_VARIANT) {
    fputs("null", file);
  } else if (type == RP_BOOL) {
    fputs(rp_stored_integer(tensor, index) ? "true" : "false", file);
  } else if (type == RP_UINT64) {
    fprintf(file, "%" PRIu64, (uint64_t)rp_stored_integer(tensor, index));
  } else {
    fprintf(file, "%" PRId64, rp_stored_integer(tensor, index));
  }
}

static void write_tensor(FILE *file, const rp_tensor *tensor) {
  const size_t parts = tensor->type == RP_COMPLEX64 || tensor->type == RP_COMPLEX128 ? 2 : 1;
  fprintf(file, ", \"type\": \"%s\", \"shape\": %s", rp_type_name(tensor->type),
          RP_SHAPE_STRING(&tensor->shape));
  if (tensor->quantization && tensor->quantization->count == 1 &&
      !tensor->quantization->block_shape) {
    write_field(file, "scale", tensor->scale, 9);
    fprintf(file, ", \"zero_point\": %" PRId32, tensor->zero_point);
  }
  fputs(", \"values\": [", file);
  for (size_t i = 0, count = rp_shape_count(&tensor->shape) * parts; i < count; i++) {
    if (i) fputs(", ", file);
    write_element(file, tensor, i);
  }
  fputc(']', file);
}

static void write_points(FILE *file, const char *key, const rp_point *points, int count) {
  fprintf(file, ", \"%s\": [", key);
  for (int i = 0; i < count; i++) {
    if (i) fputs(", ", file);
    write_list(file, (float[]){points[i].x, points[i].y, points[i].z}, 3);
  }
  fputc(']', file);
}

static void write_landmarks(FILE *file, const rp_result *result) {
  write_points(file, "points", result->points, result->point_count);
  bool has_scores = false;
  for (int i = 0; i < result->point_count; i++) has_scores |= result->points[i].score != 1;
  for (int i = 0; has_scores && i < result->point_count; i++) {
    fputs(i ? ", " : ", \"visibility\": [", file);
    rp_write_json_number(file, result->points[i].score, 6);
  }
  if (has_scores) fputc(']', file);
  if (result->world_points)
    write_points(file, "world_points", result->world_points, result->point_count);
  for (int i = 0; i < result->blendshape_count; i++) {
    fprintf(file, "%s\"%s\": ", i ? ", " : ", \"blendshapes\": {", result->blendshape_names[i]);
    rp_write_json_number(file, result->blendshapes[i], 6);
  }
  if (result->blendshape_count) fputc('}', file);
}

/* The lengths of runs of pixels outside and inside the object, in turn. */
static void write_mask(FILE *file, const rp_result *result) {
  const int *box = result->mask_box;
  fprintf(file, ", \"mask\": {\"box\": [%d, %d, %d, %d], \"runs\": [", box[0], box[1], box[2],
          box[3]);
  const size_t count = (size_t)(box[2] - box[0]) * (size_t)(box[3] - box[1]);
  for (size_t at = 0, start = 0, runs = 0; at < count; start = at, runs++) {
    while (at < count && result->mask[at] == runs % 2) at++;
    fprintf(file, "%s%zu", runs ? ", " : "", at - start);
  }
  fputs("]}", file);
}

static void write_result(FILE *file, const rp_answer *whole, const rp_result *result) {
  fputc('{', file);
  if (whole->rows > 1) fprintf(file, "\"row\": %d, ", result->row);
  fprintf(file, "\"class\": %d, \"label\": %s", result->class_index, result->label ? "" : "null");
  if (result->label) rp_print_json_string(file, rp_string_from(result->label));
  write_field(file, whole->kind == RP_KIND_MASK ? "share" : "score", result->score, 6);
  if (whole->windows > 1) {
    write_field(file, "peak", result->peak, 6);
    write_field(file, "peak_time", result->peak_seconds, 9);
  }
  if (whole->kind == RP_KIND_DETECTIONS || whole->kind == RP_KIND_LANDMARKS) {
    fputs(", \"box\": ", file);
    write_list(file, result->box, 4);
  }
  if (result->point_count) write_landmarks(file, result);
  if (result->mask) write_mask(file, result);
  fputc('}', file);
}

static void write_answer(FILE *file, const rp_answer *answer, bool with_tensors) {
  fputs("{\"name\": ", file);
  rp_print_json_string(file, rp_string_from(answer->name));
  fprintf(file, ", \"kind\": \"%s\"", rp_kind_name(answer->kind));
  if (answer->width)
    fprintf(file, ", \"width\": %d, \"height\": %d", answer->width, answer->height);
  if (answer->kind == RP_KIND_TENSOR || answer->kind == RP_KIND_PICTURE) {
    if (with_tensors) write_tensor(file, answer->tensor);
  } else if (answer->kind == RP_KIND_EMBEDDING) {
    const rp_shape flat = {1, {(int32_t)answer->length}};
    if (with_tensors)
      write_tensor(file, &(rp_tensor){RP_FLOAT32,
                                      rp_shape_count(&answer->tensor->shape) == answer->length
                                          ? answer->tensor->shape
                                          : flat,
                                      .data = (void *)answer->embedding});
  } else {
    fputs(", \"results\": [", file);
    for (size_t i = 0; i < answer->count; i++) {
      if (i) fputs(", ", file);
      write_result(file, answer, answer->results[i]);
    }
    fputc(']', file);
  }
  fputc('}', file);
}

void rp_write_answers(FILE *file, const rp_task *task, bool with_tensors) {
  fputc('[', file);
  for (int i = 0; i < rp_task_answer_count(task); i++) {
    if (i) fputs(", ", file);
    write_answer(file, rp_task_answer(task, i), with_tensors);
  }
  fputc(']', file);
}
